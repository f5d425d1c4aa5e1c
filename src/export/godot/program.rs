//! The user's Godot, run on a project.

use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::project::{OLDEST_GODOT, parse_version};
use crate::progress::Progress;
use crate::{Error, files};

pub const NO_GODOT: &str = "Godot was not found; put it on the PATH, or name it in the variable GODOT";
/// A run is taken to hang when it has said nothing for the first, or has gone on for the second.
const LONGEST_SILENCE: Duration = Duration::from_secs(if cfg!(test) { 10 } else { 60 });
const LONGEST_RUN: Duration = Duration::from_secs(20 * 60);
const MOST_BYTES_SAID: u64 = 64 << 20;
const MOST_LINES_SHOWN: usize = 8;

/// The one that the variable `GODOT` names, or else one on the PATH.
pub fn find_godot() -> Option<PathBuf> {
    let named = std::env::var_os("GODOT").filter(|name| !name.is_empty());
    named
        .map(PathBuf::from)
        .or_else(|| ["godot", "godot4", "Godot"].into_iter().find_map(|name| which::which(name).ok()))
}

pub struct Godot<'a> {
    program: &'a Path,
    project: &'a Path,
    progress: &'a Progress,
}

pub struct Ending {
    pub status: ExitStatus,
    said: String,
}

impl Ending {
    /// The first of its errors, each on a line of its own.
    pub fn errors(&self) -> String {
        let errors = self.said.lines().filter(|line| line.contains("ERROR"));
        let shown: String = errors.take(MOST_LINES_SHOWN).flat_map(|line| ["\n    ", line.trim()]).collect();
        if shown.is_empty() { format!(" ({})", self.status) } else { shown }
    }
}

impl<'a> Godot<'a> {
    /// An older Godot would rewrite the project's settings and imports in its own way, and is refused.
    pub fn new(program: &'a Path, project: &'a Path, progress: &'a Progress) -> Result<Self, Error> {
        let godot = Self { program, project, progress };
        let version = godot.run(["--version"])?.said.lines().find_map(parse_version);
        if let Some((major, minor)) = version.filter(|version| *version < OLDEST_GODOT) {
            return Err(godot.error(format!("this is Godot {major}.{minor}, and Stencilfoot needs 4.5 or newer")));
        }
        Ok(godot)
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::in_file(self.program, cause)
    }

    fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(self.program);
        command.arg("--path").arg(self.project).args(arguments).stdin(Stdio::null());
        // CREATE_NO_WINDOW, for Godot's console build.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        command
    }

    /// It returns at once.
    pub fn start(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<(), Error> {
        let mut game =
            self.command(arguments).spawn().map_err(|cause| self.error(format!("cannot be started: {cause}")))?;
        std::thread::spawn(move || game.wait());
        Ok(())
    }

    /// It waits for the end, and stops a run that hangs or is cancelled.
    pub fn run(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Ending, Error> {
        let cannot_start = |cause| self.error(format!("cannot be started: {cause}"));
        let mut log = tempfile::tempfile().map_err(cannot_start)?;
        let mut command = self.command(arguments);
        command.stdout(log.try_clone().map_err(cannot_start)?).stderr(log.try_clone().map_err(cannot_start)?);
        let mut child = command.spawn().map_err(cannot_start)?;
        let started = Instant::now();
        let mut last_heard = (0, started);
        let status = loop {
            if let Some(status) = child.try_wait().map_err(cannot_start)? {
                break status;
            }
            let length = log.metadata().map_or(0, |metadata| metadata.len());
            if length != last_heard.0 {
                last_heard = (length, Instant::now());
            }
            let hangs =
                last_heard.1.elapsed() > LONGEST_SILENCE || started.elapsed() > LONGEST_RUN || length > MOST_BYTES_SAID;
            if hangs || self.progress.is_cancelled() {
                // It may have ended meanwhile.
                let _ = child.kill().and_then(|()| child.wait());
                self.progress.reach(0.0)?;
                let seconds = started.elapsed().as_secs();
                return Err(self.error(format!(
                    "it hangs, and was stopped after {seconds} s; a script of the project may never end"
                )));
            }
            std::thread::sleep(Duration::from_millis(10));
        };
        let mut said = Vec::new();
        log.rewind().and_then(|()| log.read_to_end(&mut said)).map_err(cannot_start)?;
        Ok(Ending { status, said: files::lossy_text(&said).into_owned() })
    }

    /// As Godot's editor does when it opens the project.
    pub fn import(&self) -> Result<Ending, Error> {
        self.run(["--headless", "--import"])
    }
}
