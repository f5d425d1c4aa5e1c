//! The add-on, as the program holds it and as a project gets it.

use std::fs;
use std::path::Path;

use include_dir::{Dir, include_dir};

use super::migrate;
use super::project::Project;
use crate::files::{Batch, Guard, Receipt, checksum};
use crate::{Error, files};

pub const FOLDER: &str = "addons/stencilfoot";
const RECEIPT: &str = "checksums.txt";

static ADDON: Dir = include_dir!("$CARGO_MANIFEST_DIR/godot/addons/stencilfoot");

/// Each with its path from the add-on's folder. Ids and import settings are each project's own.
pub fn addon_files() -> Vec<(String, &'static [u8])> {
    let mut found = Vec::new();
    let mut folders = vec![&ADDON];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        let own = folder.files().filter(|file| !["uid", "import"].contains(&files::extension(file.path()).as_str()));
        found.extend(own.map(|file| (files::relative(file.path(), None), file.contents())));
    }
    found.retain(|(name, _)| name != RECEIPT);
    found.sort();
    found
}

/// Into the project that a folder is, or lies in.
pub fn install_addon(folder: &Path) -> Result<Vec<String>, Error> {
    let inside = if folder.is_file() { folder.to_owned() } else { folder.join(FOLDER) };
    let project = Project::around(&files::resolved(&inside))
        .map_err(|cause| if folder.exists() { cause } else { Error::in_file(folder, "there is no such folder") })?;
    let guard = Guard::default();
    let mut batch = Batch::new(&guard);
    let mut warnings = stage(&mut batch, &project)?;
    warnings.extend(project.warning());
    batch.commit()?;
    Ok(warnings)
}

/// Brings a project's copy up to date, and gives a warning for each file that somebody has edited.
pub fn stage(batch: &mut Batch, project: &Project) -> Result<Vec<String>, Error> {
    let folder = project.folder.join(FOLDER);
    let earlier = migrate::addon_receipt(Receipt::load(&folder.join(RECEIPT)));
    let wanted = addon_files();
    let mut receipt = Receipt::default();
    let mut warnings = Vec::new();
    for (name, bytes) in &wanted {
        let file = folder.join(name);
        receipt.note(name, bytes);
        match fs::read(&file) {
            Ok(old) if checksum(&old) == checksum(bytes) => {}
            Ok(old) if !earlier.vouches_for(name, &old) => {
                // So that the file is known again if the edit is taken back.
                receipt.checksums.extend(earlier.checksums.get(name).map(|&checksum| (name.clone(), checksum)));
                warnings.push(format!("{FOLDER}/{name} was edited and is kept; delete it to get the current one"));
            }
            _ => batch.provide(&file, bytes)?,
        }
    }
    // Godot refuses a second script with the same class.
    for name in earlier.checksums.keys().filter(|name| !receipt.checksums.contains_key(*name)) {
        let file = folder.join(name);
        let Ok(old) = fs::read(&file) else { continue };
        if !earlier.vouches_for(name, &old) {
            let copy = project.resource(&batch.back_up(&file)?);
            warnings.push(format!("{FOLDER}/{name} was edited but is no longer used, and is kept as {copy}"));
        }
        batch.remove(&file.with_added_extension("uid"));
        batch.remove(&file);
    }
    batch.provide(&folder.join(RECEIPT), receipt.to_string().as_bytes())?;
    Ok(warnings)
}
