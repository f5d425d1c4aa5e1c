//! Files that are written beside their destinations, and then put in place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use super::paths::{folder_of, real};
use crate::Error;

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
    pub(super) fn new(file: &Path, fill: impl FnOnce(&mut fs::File) -> io::Result<()>) -> Result<Self, Error> {
        let stage = || {
            // Through a symbolic link, it is the target that is replaced.
            let destination = real(file);
            let existing = fs::metadata(&destination).ok();
            if existing.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
                return Err(io::Error::other("it is read-only, or not a file"));
            }
            let (mut output, staged) = {
                let (mut temporaries, create) = (temporaries(), |path: &Path| fs::File::create_new(path));
                let made = tempfile::Builder::new().prefix(".stencilfoot-").make_in(folder_of(&destination), create)?;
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

    /// Ctrl-C does not come between them.
    pub fn commit(all: impl IntoIterator<Item = Self>) -> Result<(), Error> {
        let all = Vec::from_iter(all);
        let mut temporaries = temporaries();
        for Self { temporary, destination } in &all {
            fs::rename(temporary, destination).map_err(|cause| cannot_write(destination, cause))?;
            temporaries.remove(temporary);
            log::info!("wrote {}", destination.display());
        }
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
