//! Files that are written beside their destinations, and then put in place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use tempfile::TempPath;

use super::paths::{folder_of, real};
use crate::Error;

const PREFIX: &str = ".stencilfoot-";

/// The temporary files that exist now.
fn temporaries() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static ALL: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to be ended. It waits for a commit that has begun, and lets no other write start.
pub fn abandon_all() {
    let temporaries = temporaries();
    for file in temporaries.iter() {
        // There is nobody left to tell.
        let _ = fs::remove_file(file);
    }
    std::mem::forget(temporaries);
}

/// Dropping it leaves the destination as it was. It holds no file open, so there can be thousands.
pub struct Staged {
    temporary: PathBuf,
    destination: PathBuf,
}

impl Staged {
    /// It waits in `folder`, which is the file's own or one above that.
    pub(super) fn new(
        file: &Path,
        folder: &Path,
        fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
    ) -> Result<Self, Error> {
        let stage = || {
            // Through a symbolic link, it is the target that is replaced.
            let destination = real(file);
            let existing = fs::metadata(&destination).ok();
            if existing.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
                return Err(io::Error::other("it is read-only, or not a file"));
            }
            let (mut output, staged) = {
                let (mut temporaries, create) = (temporaries(), |path: &Path| fs::File::create_new(path));
                let made = tempfile::Builder::new().prefix(PREFIX).make_in(folder, create)?;
                let (output, temporary) = made.keep()?;
                temporaries.insert(temporary.clone());
                (output, Self { temporary, destination })
            };
            existing.map_or(Ok(()), |old| output.set_permissions(old.permissions()))?;
            fill(&mut output)?;
            output.sync_all().map(|()| staged)
        };
        stage().map_err(|cause| cannot_write(file, cause))
    }

    /// Puts it in place. If `keeps_earlier`, it gives the file that was there, under another name.
    fn put(&self, keeps_earlier: bool) -> io::Result<Option<TempPath>> {
        let folder = folder_of(&self.destination);
        fs::create_dir_all(folder)?;
        let mut earlier = None;
        if keeps_earlier && self.destination.exists() {
            // Not every file system has hard links.
            let keep = |path: &Path| {
                fs::hard_link(&self.destination, path).or_else(|_| fs::copy(&self.destination, path).map(drop))
            };
            earlier = Some(tempfile::Builder::new().prefix(PREFIX).make_in(folder, keep)?.into_temp_path());
        }
        fs::rename(&self.temporary, &self.destination)?;
        Ok(earlier)
    }

    /// Ctrl-C does not come between them. If one fails, as a file that is open does on Windows, the others are put back.
    pub fn commit(all: impl IntoIterator<Item = Self>) -> Result<(), Error> {
        let all = Vec::from_iter(all);
        let mut temporaries = temporaries();
        let mut done = Vec::new();
        for staged in &all {
            match staged.put(all.len() > 1) {
                Ok(earlier) => done.push((&staged.destination, earlier)),
                Err(cause) => {
                    for (destination, earlier) in done.into_iter().rev() {
                        // The first failure is the one to report.
                        let _ =
                            earlier.map_or_else(|| fs::remove_file(destination), |old| fs::rename(old, destination));
                    }
                    return Err(cannot_write(&staged.destination, cause));
                }
            }
            temporaries.remove(&staged.temporary);
            log::info!("wrote {}", staged.destination.display());
        }
        drop(done);
        drop(temporaries);
        for folder in BTreeSet::from_iter(all.iter().map(|staged| folder_of(&staged.destination))) {
            // This makes the renames survive a power cut. Not every system can sync a folder, and the files are whole anyway.
            let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let mut temporaries = temporaries();
        if temporaries.remove(&self.temporary) {
            // The failure that led here is the one to report.
            let _ = fs::remove_file(&self.temporary);
        }
    }
}

fn cannot_write(file: &Path, cause: io::Error) -> Error {
    Error::in_file(file, format!("cannot be written: {cause}"))
}

pub fn create_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(real(folder)).map_err(|cause| cannot_write(folder, cause))
}

#[test]
fn a_commit_that_fails_halfway_puts_back_what_it_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["old", "new", "blocked"].map(|name| folder.path().join(name));
    fs::write(&files[0], "before").unwrap();
    let staged = files.each_ref().map(|file| super::Guard::default().stage_bytes(file, b"after").unwrap());
    fs::create_dir(&files[2]).unwrap();
    assert!(Staged::commit(staged).is_err());
    assert_eq!(fs::read_to_string(&files[0]).unwrap(), "before");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
