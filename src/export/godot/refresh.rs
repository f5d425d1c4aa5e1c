//! Has Godot read one of its own levels, and keeps what it found as that level's copy.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use include_dir::{Dir, include_dir};
use serde_json::{Map, Value};

use super::addon::{FOLDER, addon_files};
use super::program::Godot;
use super::project::Project;
use crate::files::{Batch, Guard};
use crate::import::gltf::json::list;
use crate::import::godot::{GodotLevel, checksum_of, project_of};
use crate::import::{Library, Model, Reader, gltf};
use crate::progress::Progress;
use crate::scene::{COPY_EXTENSION, limits};
use crate::{Error, files};

static READER: Dir = include_dir!("$CARGO_MANIFEST_DIR/godot/reader");
/// Matches `read_level.gd`.
const NEEDS_IMPORT: i32 = 3;

/// As they lie in `godot/`, since the reader uses a script of the add-on.
fn unpack_reader(folder: &Path) -> Result<(), Error> {
    let guard = Guard::default();
    let mut batch = Batch::new(&guard);
    for file in READER.files().filter(|file| files::extension(file.path()) == "gd") {
        batch.provide(&folder.join("reader").join(file.path()), file.contents())?;
    }
    for (name, bytes) in addon_files().into_iter().filter(|(name, _)| name == "level/drawn.gd") {
        batch.provide(&folder.join(FOLDER).join(name), bytes)?;
    }
    batch.commit()
}

/// Gives the time at which the reading began.
fn read_into(folder: &Path, godot: &Godot, level: &str, progress: &Progress) -> Result<SystemTime, Error> {
    let [script, log] = ["reader/read_level.gd", "godot.log"].map(|name| folder.join(name));
    // It needs three frames, and would never end after an error in its script. The game's own logs are left alone.
    let flags = ["--headless", "--quit-after", "100", "--log-file"].map(OsStr::new);
    let read =
        [&flags[..], &[log.as_ref(), "-s".as_ref(), script.as_ref(), "--".as_ref(), level.as_ref(), folder.as_ref()]]
            .concat();
    let mut began = SystemTime::now();
    let mut ending = godot.run(&read)?;
    if ending.status.code() == Some(NEEDS_IMPORT) {
        progress.reach(0.3)?;
        godot.import()?;
        progress.reach(0.6)?;
        began = SystemTime::now();
        ending = godot.run(read.into_iter().chain(["imported".as_ref()]))?;
    }
    if !folder.join("copy.json").exists() {
        return Err(godot.error(format!("could not load {level}{}", ending.errors())));
    }
    Ok(began)
}

/// A file that was saved while Godot was reading gets no checksum that it could match.
fn checksums(project: &Project, uses: &Value, began: SystemTime) -> Map<String, Value> {
    let entry = |resource: &str| {
        let mut reader = Reader::default();
        let checksum = checksum_of(&project.folder, resource, &mut reader);
        let mut saved = reader.sources.iter().filter_map(|(_, seen)| Some(seen.as_ref()?.1));
        let is_newer = saved.any(|time| (began..SystemTime::now()).contains(&time));
        (resource.to_owned(), if is_newer { u64::MAX.into() } else { checksum.into() })
    };
    list(uses).iter().filter_map(Value::as_str).map(entry).collect()
}

fn copy_from(folder: &Path, project: &Project, began: SystemTime) -> Result<Vec<u8>, Error> {
    let read = |name| files::read(&folder.join(name), limits::ASSET_BYTES).map_err(Error::new);
    let mut json: Value = serde_json::from_slice(&read("copy.json")?).map_err(Error::new)?;
    json["extras"]["uses"] = checksums(project, &json["extras"]["uses"], began).into();
    json["extras"]["copy"] = GodotLevel::COPY_VERSION.into();
    gltf::glb(json.to_string().into_bytes(), Some(read("copy.bin")?)).map_err(Error::new)
}

/// For the level that a scene names by `path`. Gives a line on what was read. A failure keeps the last copy.
pub fn refresh(program: &Path, library: &Library, path: &str, progress: &Progress) -> Result<String, Error> {
    let level = files::resolved(&library.locate(path));
    if !level.is_file() {
        return Err(Error::in_file(&level, "the file is missing"));
    }
    if project_of(&level).is_none() {
        return Err(Error::in_file(&level, "it is not in a Godot project: no folder above it has a project.godot"));
    }
    let project = Project::around(&level)?;
    let godot = Godot::new(program, &project.folder, progress)?;
    let scratch = tempfile::tempdir().map_err(Error::new)?;
    unpack_reader(scratch.path())?;
    progress.reach(0.1)?;
    let began = read_into(scratch.path(), &godot, &project.resource(&level), progress)?;
    let bytes = copy_from(scratch.path(), &project, began).map_err(|cause| Error::in_file(&level, cause))?;

    let trial = format!("level.{COPY_EXTENSION}");
    Guard::default().write(&scratch.path().join(&trial), &bytes)?;
    let model = Library::new(scratch.path()).get::<Model>(&trial).map_err(|cause| Error::in_file(&level, cause))?;
    progress.reach(0.95)?;
    let copy = library.file_of(path);
    if fs::read(&copy).ok().as_ref() != Some(&bytes) {
        Guard::default().write(&copy, &bytes)?;
    }
    Ok(format!("Read {path}: {}", GodotLevel::summary(&model)))
}
