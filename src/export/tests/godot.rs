//! The files of a Godot export. `scripts/check_exports godot` runs them in Godot itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{every_field, trodden};
use crate::Error;
use crate::export::{Options, export};
use crate::progress::Progress;
use crate::testing::FLOOR;
use crate::world::World;

fn project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("project.godot"), "").unwrap();
    folder
}

fn export_into(folder: &Path, world: &World) -> Result<Vec<String>, Error> {
    export(world, &folder.join("levels/a.tscn"), Options::default(), &Default::default(), &Progress::default())
        .map(|report| report.warnings)
}

/// Each file's time, which is then set long ago.
fn take_times(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let files =
        walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let take = |entry: walkdir::DirEntry| {
        let time = entry.metadata().unwrap().modified().unwrap();
        std::fs::File::options().write(true).open(entry.path()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        (entry.path().strip_prefix(folder).unwrap().to_owned(), time)
    };
    files.map(take).collect()
}

#[test]
fn a_second_export_touches_only_what_changed_and_nothing_of_godots() {
    let folder = project();
    export_into(folder.path(), &trodden(FLOOR, "")).unwrap();
    let settings = folder.path().join("levels/a.stencilfoot/geometry.glb.import");
    std::fs::write(&settings, "Godot's own").unwrap();
    let sources = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/export/godot/addon")).unwrap().count();
    assert_eq!(take_times(folder.path()).keys().filter(|file| file.starts_with("addons/stencilfoot")).count(), sources);
    export_into(folder.path(), &trodden(FLOOR, "spacing: 0.5")).unwrap();
    let touched =
        take_times(folder.path()).into_iter().filter(|(_, time)| *time != SystemTime::UNIX_EPOCH).map(|(file, _)| file);
    assert_eq!(Vec::from_iter(touched), [Path::new("levels/a.stencilfoot/geometry.glb")]);
}

#[test]
fn it_needs_a_project_and_spares_a_scene_from_elsewhere() {
    let (bare, folder, world) = (tempfile::tempdir().unwrap(), project(), trodden(FLOOR, ""));
    assert!(export_into(bare.path(), &world).unwrap_err().to_string().contains("project.godot"));
    std::fs::create_dir(folder.path().join("levels")).unwrap();
    std::fs::write(folder.path().join("levels/a.tscn"), "[gd_scene format=3]").unwrap();
    assert!(export_into(folder.path(), &world).unwrap_err().to_string().contains("would destroy it"));
    assert_eq!([take_times(bare.path()).len(), take_times(folder.path()).len()], [0, 2]);
}

#[test]
fn what_godot_cannot_show_is_named() {
    let warnings = export_into(project().path(), &every_field()).unwrap().concat();
    assert!(warnings.contains("its style \"glow\" is left out"), "{warnings}");
    let styled = crate::testing::world_of(
        r#"style: "s", styles: {"s": (edges: [(source: Mask), (source: Color)], soften: 1, halo: ())}"#,
    );
    let warnings = export_into(project().path(), &styled).unwrap().concat();
    assert!(["`Mask`", "`Color`", "`halo`", "`soften`"].iter().all(|name| warnings.contains(name)), "{warnings}");
    assert_eq!(export_into(project().path(), &trodden(FLOOR, "")).unwrap(), [""; 0]);
}

#[test]
fn godot_is_asked_for_no_extension_that_it_could_refuse() {
    let folder = project();
    let model = serde_json::json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_mesh_quantization"],
        "extensionsRequired": ["KHR_mesh_quantization"],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "componentType": 5123, "count": 3, "type": "VEC3" }],
    });
    let scene = r#"nodes: [(name: "keg", kind: Object(shape: Mesh(file: "keg.gltf")))]"#;
    export_into(folder.path(), &crate::testing::world_with(&[("keg.gltf", model.to_string().as_bytes())], scene))
        .unwrap();
    let written = std::fs::read(folder.path().join("levels/a.stencilfoot/geometry.glb")).unwrap();
    let text = String::from_utf8_lossy(&written);
    assert!(text.contains("KHR_mesh_quantization") && !text.contains("extensionsRequired"));
}
