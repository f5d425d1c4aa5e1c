//! The files that an export puts in a Godot project.

use std::fs;
use std::path::Path;

use super::place::Place;
use super::project::read_text;
use super::sections::{Section, sections};
use super::tscn::Tscn;
use super::{addon, mark_set, migrate, scene, stages, terrain};
use crate::export::gltf::{self, Flavor, GltfFile};
use crate::export::options::{Holes, Options, Report, Target};
use crate::export::origin::origin;
use crate::files::{Batch, Receipt};
use crate::import::Library;
use crate::progress::Progress;
use crate::world::World;
use crate::{Error, files};

/// Only for a model that has no import settings yet. Godot's 16-bit positions would round prints on large ground away,
/// and its thinning of keys moves a camera off its rail.
const IMPORT_SETTINGS: &str = r#"[remap]

importer="scene"
importer_version=1
type="PackedScene"

[params]

meshes/force_disable_compression=true
_subresources={"nodes": {"PATH:AnimationPlayer": {"optimizer/enabled": false}}}
"#;

/// It warns of what Godot cannot show, and of edits that it has set aside.
pub fn stage(
    batch: &mut Batch,
    world: &World,
    library: &Library,
    file: &Path,
    options: Options,
    progress: &Progress,
) -> Result<Report, Error> {
    let place = Place::of(file)?;
    let target = if place.project.lacks_compute_shaders { Target::GodotCompatibility } else { Target::Godot };
    let options = Options { instanced: false, target, ..options };
    let thinned = terrain::with_playable_terrain(world, library, progress)?;
    let world = thinned.as_ref().map_or(world, |(thinned, _)| thinned);
    let (model, mut report) = gltf::write(world, options, GltfFile::new(Flavor::Godot, None), progress)?;
    report.warnings.extend(thinned.iter().flat_map(|(_, warnings)| warnings.clone()));
    if options.holes == Holes::Live && target == Target::GodotCompatibility {
        report.warnings.push("the Compatibility renderer cannot draw live prints, so they are decals".to_owned());
    }
    report.warnings.extend(stages::warnings(world));
    report.warnings.extend(place.project.warning());
    report.warnings.extend(addon::stage(batch, &place.project)?);

    let name = Tscn::default().name(&file.file_stem().unwrap_or_default().to_string_lossy());
    let [model_path, marks_path] = [place.model(), place.marks()].map(|file| place.project.resource(&file));
    let generated = scene::tscn(world, &name, options, &model_path, &marks_path);
    batch.provide(&place.marks(), &mark_set::of_level(world, options))?;
    report.warnings.extend(stage_generated(batch, &place, &generated, &model)?);
    report.warnings.extend(stage_users_scene(batch, &place, &name)?);
    Ok(report)
}

/// A scene less its paths and ids, which Godot rewrites when it moves a file.
fn contents(scene: &str) -> String {
    let is_content = |section: &&Section| !["gd_scene", "ext_resource"].contains(&section.kind);
    sections(scene).iter().filter(is_content).map(Section::to_string).collect()
}

fn stage_generated(batch: &mut Batch, place: &Place, scene: &str, model: &[u8]) -> Result<Vec<String>, Error> {
    let earlier = Receipt::load(&place.receipt());
    let old_scene = read_text(&place.generated());
    let (old_contents, new_contents) = (contents(&old_scene), contents(scene));
    let old_model = fs::read(place.model()).unwrap_or_default();
    let mut receipt = Receipt::default();
    let mut warnings = Vec::new();
    for (file, old, new) in
        [(place.generated(), old_contents.as_bytes(), new_contents.as_bytes()), (place.model(), &old_model[..], model)]
    {
        let name = files::relative(&file, Some(&place.folder));
        receipt.note(&name, new);
        let is_edited = earlier.checksums.contains_key(&name) && !earlier.vouches_for(&name, old);
        if is_edited && file.exists() && old != new {
            let copy = batch.back_up(&file)?;
            let [copy, own] = [&copy, &place.scene].map(|file| place.project.resource(file));
            warnings.push(format!("{name} was edited and is now {copy}; edits last only in {own}"));
        }
    }
    // Other scenes may know it by the id that Godot has given it.
    let heading = sections(&old_scene).into_iter().find(|section| section.kind == "gd_scene");
    let uid = heading.and_then(|heading| heading.attribute("uid")).map_or(String::new(), |uid| format!(" uid={uid}"));
    batch.provide(&place.generated(), scene.replacen(']', &format!("{uid}]"), 1).as_bytes())?;
    batch.provide(&place.model(), model)?;
    if !place.import_settings().exists() {
        batch.provide(&place.import_settings(), IMPORT_SETTINGS.as_bytes())?;
    }
    let origin = origin(batch.guard, &place.folder).map_or(String::new(), |origin| origin + ";\n");
    batch.provide(&place.receipt(), format!("{origin}{receipt}").as_bytes())?;
    Ok(warnings)
}

fn stage_users_scene(batch: &mut Batch, place: &Place, name: &str) -> Result<Option<String>, Error> {
    if !place.scene.exists() {
        let mut file = Tscn::default();
        let generated = file.external("PackedScene", &place.project.resource(&place.generated()));
        file.node(name, &format!("instance={generated}"), &Vec::new());
        batch
            .provide(&place.scene, file.finish("Add your own nodes here. Exports leave this file alone.").as_bytes())?;
        return Ok(None);
    }
    let Some(upgraded) = migrate::upgraded_level(&read_text(&place.scene)) else { return Ok(None) };
    let copy = place.project.resource(&batch.back_up(&place.scene)?);
    batch.provide(&place.scene, upgraded.as_bytes())?;
    Ok(Some(format!("the scene now inherits the level, and keeps what was added to it; its earlier form is {copy}")))
}
