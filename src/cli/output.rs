//! Results go to standard output; messages and progress go to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Error;
use crate::progress::Progress;
use crate::world::World;

fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut stdout = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        // A reader such as `head` may stop when it has enough.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the result: {cause}")))
        }
        _ => Ok(()),
    }
}

pub fn json(value: &impl serde::Serialize) -> Result<(), Error> {
    to_stdout(|stdout| {
        serde_json::to_writer(&mut *stdout, value).map_err(io::Error::from).and_then(|()| writeln!(stdout))
    })
}

pub fn lines(lines: impl IntoIterator<Item = impl Display>) -> Result<(), Error> {
    to_stdout(|stdout| lines.into_iter().try_for_each(|line| writeln!(stdout, "{line}")))
}

pub fn note(message: impl Display) {
    // There is nowhere left to report a failure to write this.
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warning(scene: &Path, warning: impl std::fmt::Display) {
    note(format_args!("warning: {}: {warning}", scene.display()));
}

/// Other than those that opening it has given.
pub fn warnings(scene: &Path, world: &World) {
    for problem in world.problems().iter().filter(|problem| !world.stale_levels.contains(problem)) {
        warning(scene, problem);
    }
}

/// Drawn only on a terminal.
pub fn progress_bar(label: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%  {eta} left").expect("the template is valid");
    ProgressBar::new(steps as u64).with_style(style).with_message(label).with_finish(ProgressFinish::AndClear)
}

/// Shows a task's progress while it runs.
pub fn watching<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, bar) = (&Progress::default(), progress_bar(label, 100));
    std::thread::scope(|scope| {
        let (done, waiting) = mpsc::channel::<()>();
        scope.spawn(move || {
            while waiting.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_position((progress.share() * 100.0) as u64);
            }
        });
        let result = work(progress);
        drop(done);
        result
    })
}
