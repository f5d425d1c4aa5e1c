//! The real window, on a virtual screen of its own, with real mouse and key events.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::{PROGRAM, TestFolder};

pub const SCENE: &str = r#"(version: 1, nodes: [(name: "floor", kind: Object(shape: Plane(size: (90, 90)), ground: true)),
    (name: "main", position: (0, 8, 4), kind: Camera(look_at: (0, 0, 0)))])"#;

const PATIENCE: Duration = Duration::from_secs(180);

pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

impl Running {
    /// Fails at once if the program ends first.
    #[track_caller]
    pub fn wait_until(&mut self, mut is_done: impl FnMut() -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_done() {
            assert_eq!(self.0.try_wait().unwrap(), None, "the editor has ended");
            assert!(Instant::now() < deadline, "it never happened");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    #[track_caller]
    pub fn wait_for_end(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        while self.0.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "it never ended");
            std::thread::sleep(Duration::from_millis(100));
        }
        self.0.wait().unwrap()
    }
}

pub struct Desktop {
    pub display: String,
    _server: Running,
}

impl Desktop {
    pub fn new(folder: &TestFolder) -> Self {
        // Without -noreset the server starts afresh whenever its last client leaves, such as xdotool, and drops any
        // client that is connecting just then.
        let mut server = folder.command("Xvfb", &["-noreset", "-displayfd", "1", "-screen", "0", "1440x900x24"]);
        let server = server.stdout(Stdio::piped()).spawn();
        let mut server = Running(server.expect("this test needs Xvfb and xdotool, which scripts/test installs"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server }
    }

    /// What it printed, if it succeeded.
    pub fn xdotool(&self, script: &str) -> Option<Vec<u8>> {
        let output = Command::new("xdotool").args(script.split(' ')).env("DISPLAY", &self.display).output().unwrap();
        output.status.success().then_some(output.stdout)
    }
}

#[test]
fn a_trail_is_clicked_out_dragged_and_saved() {
    let folder = TestFolder::new();
    folder.write("level.ron", SCENE);
    let desktop = Desktop::new(&folder);
    let mut editor = Running(folder.command(PROGRAM, &["level.ron"]).env("DISPLAY", &desktop.display).spawn().unwrap());
    let xdotool = |script: &str| desktop.xdotool(script).is_some();
    let is_saved = || xdotool("search --onlyvisible --name ^level.ron.-.Stencilfoot$ windowfocus");
    editor.wait_until(is_saved);
    let mut edit_and_save = |script: &str| {
        assert!(xdotool(script));
        editor.wait_until(|| xdotool("search --name ^level.ron[*]"));
        editor.wait_until(|| xdotool("key ctrl+s") && is_saved());
        folder.json(&["place", "level.ron"])["trails"][0]["prints"].as_array().unwrap().len()
    };
    assert_eq!(edit_and_save("mousemove 500 400 key t click 1"), 1);
    let clicked = edit_and_save("mousemove 800 400 click 1");
    let dragged = edit_and_save("mousedown 1 mousemove 900 380 mousemove 1050 350 mouseup 1");
    assert!(clicked > 3 && dragged > clicked + 2, "{clicked} prints, then {dragged}");
    assert!(xdotool("key ctrl+q"));
    assert!(editor.wait_for_end().success());
}
