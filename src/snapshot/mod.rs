//! Pictures of a scene's cameras, compared with references that are kept beside it.

mod compare;
mod difference;
mod facts;
mod migrate;
mod objects;
mod rail;
pub mod report;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use image::RgbImage;

use self::difference::Difference;
use self::facts::Facts;
use crate::progress::Progress;
use crate::render::{Canvas, Renderer, Shot};
use crate::world::World;
use crate::{Error, files, pictures};

pub const FOLDER: &str = "snapshots";

/// One camera at one time.
pub struct Case {
    pub name: String,
    /// What is not as in the reference, in words.
    pub differences: Vec<String>,
    /// Its reference records fewer facts than are known.
    pub lacks_facts: bool,
    pub picture_file: PathBuf,
    reference: Option<RgbImage>,
    picture: RgbImage,
    difference: Option<RgbImage>,
    facts: Facts,
}

impl Case {
    pub fn passes(&self) -> bool {
        self.differences.is_empty()
    }

    pub fn pictures(&self) -> impl Iterator<Item = (&'static str, &RgbImage)> {
        let all = [
            ("Reference", self.reference.as_ref()),
            ("New", Some(&self.picture)),
            ("Difference", self.difference.as_ref()),
        ];
        all.into_iter().filter_map(|(caption, picture)| Some((caption, picture?)))
    }

    /// Makes the new picture the reference. A picture that passes is left alone, so that noise does not churn the files.
    pub fn accept(&mut self, guard: &files::Guard) -> Result<(), Error> {
        if !self.passes() {
            files::create_folder(files::folder_of(&self.picture_file))?;
            pictures::save(self.picture.clone(), &self.picture_file, guard)?;
        }
        if !self.passes() || self.lacks_facts {
            self.facts.save(&self.picture_file.with_extension("ron"), guard)?;
        }
        (self.differences, self.lacks_facts) = Default::default();
        Ok(())
    }
}

fn folder_for(scene: &Path) -> PathBuf {
    files::folder_of(scene).join(FOLDER).join(scene.file_stem().unwrap_or_default())
}

fn picture_file(scene: &Path, stem: &str) -> PathBuf {
    let [plain, safe] = [stem, &files::unreserved(stem)].map(|stem| folder_for(scene).join(format!("{stem}.png")));
    migrate::stored_picture(safe, &plain)
}

/// Every camera, at each of its `snapshot_times`.
pub fn compare(renderer: &mut Renderer, scene: &Path, world: &World, progress: &Progress) -> Result<Vec<Case>, Error> {
    let rigs: Vec<_> = world.cameras().filter_map(|id| world.rig(id)).collect();
    if rigs.is_empty() {
        return Err(Error::in_file(scene, "it has no camera, so there is nothing to compare"));
    }
    let (mut cases, mut canvas, mut taken) = (Vec::new(), Canvas::default(), HashSet::new());
    for (number, rig) in rigs.iter().enumerate() {
        let times = if rig.rail.is_some() { rig.camera.snapshot_times.as_slice() } else { &[0.0] };
        let rail = rail::of(world, rig);
        for &time in times {
            progress.reach(number as f64 / rigs.len() as f64)?;
            let when = if time > 0.0 { format!(" at {time:?} s") } else { String::new() };
            let name = format!("{}{when}", world.name(rig.node));
            // Some file systems ignore letter case.
            let stem = format!(
                "{}{}",
                files::safe_name(world.name(rig.node)),
                if time > 0.0 { format!("@{time}s") } else { String::new() }
            );
            let stem = crate::scene::unused_name(&stem, |stem| taken.contains(&stem.to_lowercase()));
            taken.insert(stem.to_lowercase());
            let picture = renderer
                .picture(&mut canvas, &Shot::new(world, rig.viewpoint(time), world.scene.snapshot.size.into()))?;
            let (picture_file, facts) =
                (picture_file(scene, &stem), Facts::of(world, rig.position(time), rail.clone()));
            let mut case = Case {
                name,
                differences: Vec::new(),
                lacks_facts: false,
                picture_file,
                reference: None,
                picture,
                difference: None,
                facts,
            };
            judge(&mut case, world, &when);
            cases.push(case);
        }
    }
    Ok(cases)
}

fn judge(case: &mut Case, world: &World, when: &str) {
    if !case.picture_file.exists() {
        return case.differences.push("there is no reference yet".to_owned());
    }
    match Facts::load(&case.picture_file.with_extension("ron")) {
        Ok(mut before) => {
            case.lacks_facts = migrate::complete(&mut before, &case.facts);
            case.differences = case.facts.changes_from(&before, when);
        }
        Err(error) => case.differences.push(error.to_string()),
    }
    let reference = match image::open(&case.picture_file) {
        Ok(reference) => case.reference.insert(reference.into_rgb8()),
        Err(cause) => return case.differences.push(Error::in_file(&case.picture_file, cause).to_string()),
    };
    let ((width, height), (old_width, old_height)) = (case.picture.dimensions(), reference.dimensions());
    if (width, height) != (old_width, old_height) {
        return case.differences.push(format!("the picture is {width}x{height}, was {old_width}x{old_height}"));
    }
    let tolerance = &world.scene.snapshot;
    let difference = Difference::between(reference, &case.picture, tolerance.color);
    let (pixels, score) = (difference.pixels, difference.score());
    if score > tolerance.pixels || !case.passes() {
        case.differences
            .push(format!("{pixels} pixels differ and count as {score}; the limit is {}", tolerance.pixels));
    }
    case.difference = Some(difference.picture);
}

/// The folders of references, beside `scenes`, whose scene is gone.
pub fn orphaned_references(scenes: &[PathBuf]) -> BTreeSet<PathBuf> {
    let entries = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let folders: BTreeSet<_> = scenes.iter().map(|scene| files::folder_of(scene)).collect();
    let orphans = |folder: &Path| {
        let used: Vec<_> =
            entries(folder).filter(|file| files::extension(file) == "ron").map(|scene| folder_for(&scene)).collect();
        entries(&folder.join(FOLDER)).filter(|kept| kept.is_dir() && !used.contains(kept)).collect::<Vec<_>>()
    };
    folders.into_iter().flat_map(orphans).collect()
}

/// References that none of a scene's cases uses.
pub fn stale_references(scene: &Path, cases: &[Case]) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder_for(scene)).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut stale: Vec<_> = entries
        .filter(|file| files::extension(file) == "png" && cases.iter().all(|case| case.picture_file != *file))
        .collect();
    stale.sort();
    stale
}
