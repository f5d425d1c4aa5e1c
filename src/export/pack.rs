//! A scene and all that it uses, copied into one folder.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::relink::{Copies, relinked};
use crate::files::{Batch, Guard, Receipt};
use crate::import::{Library, is_built_in};
use crate::progress::Progress;
use crate::scene::{self, Scene, is_level};
use crate::{Error, files};

const RECEIPT: &str = "checksum.txt";
/// The receipt's name for the scene itself.
const SCENE: &str = "";

fn safe_stem(file: &Path) -> String {
    files::safe_name(&file.file_stem().unwrap_or_default().to_string_lossy()).trim_end().to_owned()
}

/// The places in `home` for an asset's files, of which the first is its own. What lies in or below that one's folder
/// keeps its place. The rest goes beside it, so that no name of a folder outside comes along.
fn copies_of(sources: &[PathBuf], home: &Path) -> Copies {
    let own = files::resolved(&sources[0]);
    let inner_path =
        |source: &Path| Some(files::resolved(source).strip_prefix(files::folder_of(&own)).ok()?.to_owned());
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut taken: HashSet<String> =
        sources.iter().filter_map(|source| inner_path(source)).map(|path| folded(&path)).collect();
    let mut copies = Copies::new();
    for source in sources {
        let free_name = || {
            let name = source.file_name().unwrap_or_default().to_string_lossy();
            let names = std::iter::once(name.to_string()).chain((2..).map(|number| format!("{number}-{name}")));
            names.map(PathBuf::from).find(|name| taken.insert(folded(name))).unwrap_or_default()
        };
        copies
            .entry(files::resolved(source))
            .or_insert_with(|| home.join(inner_path(source).unwrap_or_else(free_name)));
    }
    copies
}

/// What an earlier pack wrote, and what this one has so far.
struct Packer<'a> {
    batch: Batch<'a>,
    earlier: Receipt,
    written: Receipt,
    is_forced: bool,
}

impl Packer<'_> {
    fn write(&mut self, name: &str, file: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.written.note(name, bytes);
        let is_somebodys =
            |old: Vec<u8>| !self.earlier.vouches_for(name, &old) && !self.written.vouches_for(name, &old);
        if !self.is_forced && fs::read(files::real(file)).is_ok_and(is_somebodys) {
            return Err(Error::in_the_way(file, "this file is not as a pack left it"));
        }
        self.batch.provide(file, bytes)
    }

    /// Takes out what the scene no longer uses, unless somebody has edited it.
    fn finish(mut self, assets: &Path) -> Result<(), Error> {
        for name in self.earlier.checksums.keys().filter(|name| !self.written.checksums.contains_key(*name)) {
            let file = assets.join(name);
            if fs::read(&file).is_ok_and(|old| self.earlier.vouches_for(name, &old)) {
                self.batch.remove(&file);
            }
        }
        self.batch.provide(&assets.join(RECEIPT), self.written.to_string().as_bytes())?;
        self.batch.commit()
    }
}

/// Writes the scene to `packed`, with each asset in a folder of its own under `assets/` beside it.
pub fn pack(scene: &Scene, library: &Library, packed: &Path, guard: &Guard, progress: &Progress) -> Result<(), Error> {
    let folder = files::folder_of(packed);
    if files::real(folder) == files::real(&library.folder) && library.folder != Path::new("") {
        return Err(Error::in_file(folder, "this is the scene's own folder; pack into another"));
    }
    // Several scenes may share a folder.
    let within = Path::new("assets").join(files::unreserved(&safe_stem(packed)));
    let mut scene = scene.clone();
    let mut assets = BTreeMap::<String, (Vec<PathBuf>, Copies)>::new();
    scene.change_asset_paths(|path| {
        if is_built_in(path) {
            return;
        }
        let home = PathBuf::from(format!("{}-{}", assets.len() + 1, safe_stem(&library.locate(path))));
        let (sources, copies) = assets.entry(path.clone()).or_insert_with(|| {
            // Of a Godot level, only the copy comes along, and the packed scene names that.
            let sources = if is_level(path) { vec![library.file_of(path)] } else { library.sources_of(path) };
            let copies = copies_of(&sources, &home);
            (sources, copies)
        });
        *path = files::relative(&within.join(&copies[&files::resolved(&sources[0])]), None);
    });
    // They lead to places beside the original.
    (scene.exports, scene.export_on_save) = Default::default();

    let assets_folder = folder.join(within);
    // The packer spares every file that is not its own, scenes among them.
    let sources_only = guard.forced(true);
    let mut packer = Packer {
        batch: Batch::new(&sources_only),
        earlier: Receipt::load(&assets_folder.join(RECEIPT)),
        written: Receipt::default(),
        is_forced: guard.is_forced,
    };
    packer.write(SCENE, packed, scene::to_ron(&scene).map_err(Error::new)?.as_bytes())?;
    for (done, (sources, copies)) in assets.values().enumerate() {
        for source in sources {
            progress.reach(done as f64 / assets.len() as f64)?;
            let copy = &copies[&files::resolved(source)];
            let bytes = relinked(source, copies).map_err(|cause| Error::in_file(source, cause))?;
            packer.write(&files::relative(copy, None), &assets_folder.join(copy), &bytes)?;
        }
    }
    progress.reach(1.0)?;
    packer.finish(&assets_folder)
}
