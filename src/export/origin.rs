//! Which scene an export came from, so that no other scene replaces it unasked.
//!
//! An export holds the way from its own folder to its scene. Each name on that way is a checksum, since exports are
//! shipped and the names of a user's folders are not for players.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::files::{self, Guard};

const TAG: &str = "scene@";
/// How a file that Stencilfoot exported begins, less its white space. Other programs write their own generator.
const BAKED: [&str; 2] = [r#"{"baked":"#, "(baked:"];
const GLTF: &str = r#""generator":"Stencilfoot"#;

fn disguised(name: &str) -> String {
    format!("{:08x}", crc32fast::hash(name.as_bytes()))
}

/// For a file in `folder`. None for a scene that has no file.
pub fn origin(guard: &Guard, folder: &Path) -> Option<String> {
    let way = files::relative(guard.scene.as_ref()?, Some(&files::real(folder)));
    let steps = way.split('/').map(|step| if step == ".." { step.to_owned() } else { disguised(step) });
    Some(format!("{TAG}{}", Vec::from_iter(steps).join("/")))
}

/// The scene that a text in `folder` names as its origin, if that is still there.
fn scene_named_in(text: &str, folder: &Path) -> Option<PathBuf> {
    let way = text.split_once(TAG)?.1.split(|c: char| !c.is_ascii_hexdigit() && !"./".contains(c)).next()?;
    let take = |place: PathBuf, step: &str| {
        if step == ".." {
            return place.parent().map(Path::to_owned);
        }
        let mut entries = std::fs::read_dir(place).ok()?.flatten();
        entries.find(|entry| disguised(&entry.file_name().to_string_lossy()) == step).map(|entry| entry.path())
    };
    way.split('/').try_fold(files::real(folder), take).filter(|scene| scene.is_file())
}

/// Refuses to replace `export` if the origin in `record` is another scene.
pub fn spare_other_scenes(export: &Path, record: &Path, guard: &Guard) -> Result<(), Error> {
    let record = files::real(record);
    let owner = scene_named_in(&files::start_of(&record), files::folder_of(&record));
    match owner.filter(|owner| !guard.is_forced && guard.scene != Some(files::real(owner))) {
        Some(owner) => Err(Error::in_the_way(export, format!("this is the export of {}", owner.display()))),
        None => Ok(()),
    }
}

/// Refuses to replace anything but this scene's own glTF or baked file.
pub fn spare_others_files(file: &Path, guard: &Guard) -> Result<(), Error> {
    let target = files::real(file);
    let start = files::start_of(&target);
    let is_export = start.contains(GLTF) || BAKED.iter().any(|baked| start.starts_with(baked));
    if target.exists() && !is_export && !guard.is_forced {
        return Err(Error::in_the_way(file, "Stencilfoot did not export this file"));
    }
    spare_other_scenes(file, file, guard)
}
