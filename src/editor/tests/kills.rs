use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use super::Document;
use crate::scene::{self, Scene};

/// Set in the copy of this test that does the saving.
const FILE_TO_SAVE: &str = "STENCILFOOT_TEST_FILE";

/// Long names make the writing, not the encoding, the slow part.
fn versions() -> [Scene; 2] {
    ["a", "bb"].map(|word| Scene { layers: vec![word.repeat(60_000)], ..Scene::default() })
}

fn save_until_killed(file: &Path) {
    let mut document = Document::open(file).unwrap();
    println!("\nsaving");
    for scene in versions().iter().cycle().take(100_000) {
        document.change("Edit", scene.clone()).unwrap();
        document.save_as(file, &Default::default()).unwrap();
    }
}

#[test]
fn a_hundred_kills_in_mid_save_leave_the_file_whole() {
    if let Some(file) = std::env::var_os(FILE_TO_SAVE) {
        return save_until_killed(file.as_ref());
    }
    let (mut rng, folder) = (fastrand::Rng::with_seed(14), tempfile::tempdir().unwrap());
    let file = folder.path().join("level.ron");
    scene::save(&versions()[0], &file, &Default::default()).unwrap();
    // A kill counts only if it left its temporary file behind.
    let files = || std::fs::read_dir(folder.path()).unwrap().count();
    let mut attempts = 0..5000;
    while files() <= 100 {
        let before = files();
        attempts.next().expect("too few kills fell inside a save");
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["a_hundred_kills", "--nocapture"]).env(FILE_TO_SAVE, &file).stdout(Stdio::piped());
        let mut saver = command.spawn().unwrap();
        assert!(BufReader::new(saver.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap() == "saving"));
        while files() == before {
            assert!(saver.try_wait().unwrap().is_none(), "it has stopped saving");
        }
        std::thread::sleep(std::time::Duration::from_micros(rng.u64(..200)));
        saver.kill().unwrap();
        saver.wait().unwrap();
        assert!(versions().contains(&scene::load(&file).unwrap()));
    }
}
