//! A scene and all that it uses, copied into one folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::relink::relinked;
use crate::files::{Guard, Staged};
use crate::import::{Library, is_built_in};
use crate::progress::Progress;
use crate::scene::{self, Scene};
use crate::{Error, files};

/// An asset's files as it names them, each with the place of its copy. They keep their places relative to each other.
fn copies_of(sources: Vec<PathBuf>, home: &Path) -> Vec<(PathBuf, PathBuf)> {
    let found = Vec::from_iter(sources.iter().map(|source| files::resolved(source)));
    let shared = found[0].ancestors().skip(1).find(|above| found.iter().all(|source| source.starts_with(above)));
    let place = |source: &PathBuf| {
        let rest = shared.and_then(|shared| source.strip_prefix(shared).ok()).unwrap_or(source);
        let part = |part: Component| match part {
            Component::Prefix(drive) => drive.as_os_str().to_string_lossy().replace([':', '\\'], "").into(),
            Component::RootDir => std::ffi::OsString::new(),
            other => other.as_os_str().to_owned(),
        };
        home.join(rest.components().map(part).collect::<PathBuf>())
    };
    sources.into_iter().zip(found.iter().map(place)).collect()
}

/// Git may change the line ends of a scene that nobody has edited.
fn checksum(scene: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(&Vec::from_iter(scene.iter().copied().filter(|&byte| byte != b'\r'))))
}

/// Writes the scene to `packed`, with each asset in a folder of its own under `assets/` beside it.
pub fn pack(scene: &Scene, library: &Library, packed: &Path, guard: &Guard, progress: &Progress) -> Result<(), Error> {
    let (folder, stem) = (files::folder_of(packed), |file: &Path| {
        files::safe_name(&file.file_stem().unwrap_or_default().to_string_lossy())
    });
    if files::real(folder) == files::real(&library.folder) && library.folder != Path::new("") {
        return Err(Error::in_file(folder, "this is the scene's own folder; pack into another"));
    }
    // Several scenes may share a folder.
    let within = Path::new("assets").join(files::unreserved(stem(packed).trim_end()));
    let (mut scene, mut assets) = (scene.clone(), BTreeMap::<String, Vec<(PathBuf, PathBuf)>>::new());
    scene.change_asset_paths(|path| {
        if !is_built_in(path) {
            let home = within.join(format!("{}-{}", assets.len() + 1, stem(&library.locate(path)).trim_end()));
            let copies = assets.entry(path.clone()).or_insert_with(|| copies_of(library.sources_of(path), &home));
            *path = files::relative(&copies[0].1, None);
        }
    });
    // They lead to places beside the original.
    (scene.exports, scene.export_on_save) = Default::default();
    let text = scene::to_ron(&scene).map_err(Error::new)?;

    // A packed scene is an earlier output only until somebody edits it.
    let receipt = folder.join(&within).join("checksum.txt");
    let noted = fs::read_to_string(files::real(&receipt)).unwrap_or_default();
    let guard = guard.replacing_scenes(fs::read(files::real(packed)).is_ok_and(|old| checksum(&old) == noted.trim()));
    let copies =
        Vec::from_iter(assets.values().flat_map(|all| all.iter().map(move |(source, copy)| (source, copy, all))));
    guard.check(packed)?;
    copies.iter().try_for_each(|(_, copy, _)| guard.check(&folder.join(copy)))?;

    // Nothing is put in place until everything has been copied.
    files::create_folder(folder)?;
    let (mut staged, scene_file) = (Vec::new(), guard.stage_bytes(packed, text.as_bytes())?);
    for &(source, copy, all) in &copies {
        progress.reach(staged.len() as f64 / copies.len() as f64)?;
        files::create_folder(files::folder_of(&folder.join(copy)))?;
        staged.push(match relinked(source, copy, all).map_err(|cause| Error::in_file(source, cause))? {
            Some(bytes) => guard.stage_bytes(&folder.join(copy), &bytes)?,
            None => guard
                .stage(&folder.join(copy), |output| std::io::copy(&mut fs::File::open(source)?, output).map(drop))?,
        });
    }
    progress.reach(1.0)?;
    files::create_folder(files::folder_of(&receipt))?;
    staged.extend([scene_file, guard.stage_bytes(&receipt, checksum(text.as_bytes()).as_bytes())?]);
    Staged::commit(staged)
}
