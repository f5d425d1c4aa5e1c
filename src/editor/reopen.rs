//! Starts the program again when its GPU is lost. wgpu cannot close a window whose device is gone, and after its panic
//! the windowing library opens no other.

use std::convert::Infallible;
use std::io::{self, Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use super::model::{Document, Handover};
use crate::{Error, files};

/// How many times in a row the GPU has been lost. With it, the document is on standard input.
const LOSSES: &str = "STENCILFOOT_GPU_LOSSES";
const MOST_LOSSES: u64 = 3;
/// A run this long ends a row of losses.
const SOUND_RUN: Duration = Duration::from_secs(300);

fn losses() -> Option<u64> {
    std::env::var(LOSSES).ok()?.parse().ok()
}

/// What the run before this one left, if it lost its GPU.
pub fn handed_over() -> Option<Result<Document, Error>> {
    // A driver needs a moment to come back.
    std::thread::sleep(Duration::from_secs(losses()?));
    Some(serde_json::from_reader(io::stdin().lock()).map_err(Error::new).and_then(Handover::into_document))
}

/// It returns only if that fails.
pub fn reopen(document: &Document, started: Instant) -> Result<Infallible, Error> {
    let losses = losses().filter(|_| started.elapsed() < SOUND_RUN).unwrap_or(0) + 1;
    if losses > MOST_LOSSES {
        return Err(Error::new("the GPU keeps failing"));
    }
    let bytes = serde_json::to_vec(&Handover::of(document)?).map_err(Error::new)?;
    let start = || -> io::Result<Infallible> {
        let (mut file, mut command) = (tempfile::tempfile()?, Command::new(std::env::current_exe()?));
        file.write_all(&bytes).and_then(|()| file.rewind())?;
        command.env(LOSSES, losses.to_string()).stdin(file);
        files::abandon_all();
        #[cfg(unix)]
        return Err(std::os::unix::process::CommandExt::exec(&mut command));
        #[cfg(not(unix))]
        return command.spawn().map(|_| std::process::exit(0));
    };
    start().map_err(|cause| Error::new(format!("the GPU was lost, and the editor could not start again: {cause}")))
}
