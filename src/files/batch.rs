//! Changes to several files, of which all are made or none.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use super::guard::Guard;
use super::paths::real;
use super::staged::Staged;
use crate::Error;

/// Dropping it leaves every file and folder as it was.
pub struct Batch<'a> {
    pub guard: &'a Guard,
    staged: Vec<Staged>,
    stale: Vec<PathBuf>,
}

impl<'a> Batch<'a> {
    pub fn new(guard: &'a Guard) -> Self {
        Self { guard, staged: Vec::new(), stale: Vec::new() }
    }

    /// Into a folder that exists.
    pub fn write(&mut self, file: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.staged.push(self.guard.stage_bytes(file, bytes)?);
        Ok(())
    }

    /// With any folders that it lacks. A file that has those bytes already is not touched, since engines import again
    /// whatever is.
    pub fn provide(&mut self, file: &Path, bytes: &[u8]) -> Result<(), Error> {
        let destination = real(file);
        if super::read(&destination, bytes.len() as u64).is_ok_and(|old| old == bytes) {
            return self.guard.check(file);
        }
        self.guard.check(file)?;
        let nearest = destination.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
        self.staged.push(Staged::new(file, nearest, |output| output.write_all(bytes))?);
        Ok(())
    }

    /// Copies a file to a free name that ends in `.bak`, and gives that.
    pub fn back_up(&mut self, file: &Path) -> Result<PathBuf, Error> {
        let bytes = fs::read(real(file)).map_err(|cause| Error::in_file(file, cause))?;
        let endings = iter::once("bak".to_owned()).chain((2..).map(|number| format!("{number}.bak")));
        let is_free = |copy: &PathBuf| match fs::read(real(copy)) {
            Ok(old) => old == bytes,
            Err(cause) => cause.kind() == io::ErrorKind::NotFound,
        };
        let copy = endings.take(1000).map(|ending| file.with_added_extension(ending)).find(is_free);
        let copy = copy.ok_or_else(|| Error::in_file(file, "there is no free name for a copy of it"))?;
        self.provide(&copy, &bytes)?;
        Ok(copy)
    }

    /// An earlier output that is no longer needed.
    pub fn remove(&mut self, file: &Path) {
        if self.guard.check(file).is_ok() {
            self.stale.push(file.to_owned());
        }
    }

    pub fn commit(self) -> Result<(), Error> {
        Staged::commit(self.staged)?;
        for file in self.stale {
            // All that was asked for is written. Only an empty folder can be removed this way.
            let _ = fs::remove_file(&file).and_then(|()| fs::remove_dir(super::folder_of(&file)));
        }
        Ok(())
    }
}
