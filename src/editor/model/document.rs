//! A scene, its history, and the file that it belongs to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::labels::labelled;
use super::step::{Step, subject_of};
use crate::import::{Fingerprint, fingerprint, is_built_in};
use crate::scene::{self, Camera, Color, Export, Kind, Node, Object, Scene, Shape};
use crate::world::refuse_errors;
use crate::{Error, files};

const MOST_STEPS: usize = 2000;

pub const EXAMPLES: [(&str, &str); 7] = [
    ("Winter", include_str!("../../../scenes/winter.ron")),
    ("The poacher", include_str!("../../../scenes/poacher.ron")),
    ("The farmyard", include_str!("../../../scenes/farmyard.ron")),
    ("Feet", include_str!("../../../scenes/feet.ron")),
    ("Doorways", include_str!("../../../scenes/doorways.ron")),
    ("Endless corridor", include_str!("../../../scenes/corridor.ron")),
    ("Still life", include_str!("../../../scenes/still-life.ron")),
];

/// Where the editor's own camera is. It is kept with unsaved work, and never in the scene's file.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Outlook {
    pub position: DVec3,
    pub yaw: f64,
    pub pitch: f64,
    pub distance: f64,
    pub fov: f64,
    pub is_orthographic: bool,
    pub entered: Option<String>,
}

#[derive(Clone)]
pub struct Document {
    scene: Scene,
    pub file: Option<PathBuf>,
    /// Grows with each change to the scene.
    pub revision: u64,
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    /// The edit that is under way, with the scene from before it.
    gesture: Option<Step>,
    /// `None` when no file holds anything like the scene.
    pub(super) saved: Option<Scene>,
    is_modified: bool,
    /// The file as it was when last read or written.
    pub on_disk: Fingerprint,
    pub outlook: Option<Outlook>,
}

pub fn plain_ground() -> Node {
    let mut object = Object { ground: true, ..Object::new(Shape::Plane { size: DVec2::splat(40.0) }) };
    object.material.color = Color::hex(0xd9d2c3);
    Node::with("ground", Kind::Object(object))
}

/// Its texture gives a sense of size and of movement, and new prints are at home in it.
fn starter_ground() -> Node {
    let mut object = Object { ground: true, ..Object::new(Shape::Plane { size: DVec2::splat(40.0) }) };
    (object.material.texture, object.material.tile) = (Some("builtin:textures/snow.png".to_owned()), Some(2.5));
    Node::with("ground", Kind::Object(object))
}

pub fn starter_camera() -> Node {
    Node::with("main", Kind::Camera(Camera { look_at: Some(DVec3::ZERO), ..Camera::new() }))
        .at(DVec3::new(3.0, 4.0, 7.0))
}

impl Document {
    pub(super) fn new(scene: Scene, file: Option<PathBuf>) -> Self {
        Self {
            saved: Some(scene.clone()),
            on_disk: file.as_deref().and_then(fingerprint),
            scene,
            file,
            revision: 0,
            done: Vec::new(),
            undone: Vec::new(),
            gesture: None,
            is_modified: false,
            outlook: None,
        }
    }

    /// Ground to draw on, and a camera.
    pub fn starter() -> Self {
        let mut scene =
            Scene { nodes: imbl::vector![Arc::new(starter_ground()), Arc::new(starter_camera())], ..Scene::default() };
        scene.light.shading = scene::Shading::Full;
        Self::new(scene, None)
    }

    /// Whether the ground is still the plane that a new scene comes with, which nobody has asked for or built on.
    pub fn has_only_starter_ground(&self) -> bool {
        self.file.is_none() && self.scene.nodes == Self::starter().scene.nodes
    }

    pub fn example(text: &str) -> Self {
        Self::new(scene::parse(text).expect("the examples are tested"), None)
    }

    /// `on_disk` is the file as it was when that work began.
    pub fn recovered(scene: Scene, file: Option<PathBuf>, on_disk: Fingerprint) -> Self {
        Self { saved: None, is_modified: true, on_disk, ..Self::new(scene, file) }
    }

    pub fn open(file: &Path) -> Result<Self, Error> {
        let (on_disk, text) = (fingerprint(file), scene::read(file)?);
        let scene = scene::parse(&text).map_err(|cause| Error::in_file(file, cause))?;
        refuse_errors(file, &scene::validate(&scene))?;
        let file = files::real(file);
        Ok(Self { on_disk, ..Self::new(scene, Some(file)) })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn is_modified(&self) -> bool {
        self.is_modified
    }

    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn title(&self) -> String {
        self.file
            .as_deref()
            .and_then(Path::file_name)
            .map_or("Untitled".into(), |name| name.to_string_lossy().into_owned())
    }

    /// Where relative paths start. An untitled scene has only absolute ones.
    pub fn folder(&self) -> PathBuf {
        self.file.as_deref().map_or_else(PathBuf::new, |file| files::folder_of(file).to_owned())
    }

    /// How the scene should name a file.
    pub fn path_to(&self, file: &Path) -> String {
        files::relative(&files::resolved(file), self.file.as_deref().map(files::folder_of))
    }

    /// How it should name what a scene in `folder` calls `path`.
    pub fn path_from(&self, folder: &Path, path: &str) -> String {
        let is_fixed = is_built_in(path) || files::is_foreign(path);
        if is_fixed { path.to_owned() } else { self.path_to(&folder.join(path.replace('\\', "/"))) }
    }

    /// A name beside its own that no file has.
    pub fn spare_file(&self, word: &str) -> Option<PathBuf> {
        let file = self.file.as_deref()?;
        let named = |stem: &str| file.with_file_name(format!("{stem}.ron"));
        Some(named(&scene::unused_name(&format!("{} {word}", file.file_stem()?.to_string_lossy()), |stem| {
            named(stem).exists()
        })))
    }

    pub(super) fn show(&mut self, scene: Scene) -> Scene {
        self.revision += 1;
        self.is_modified = self.saved.as_ref().is_none_or(|saved| scene.differs_from(saved));
        std::mem::replace(&mut self.scene, scene)
    }

    /// Changes under one name add up to one step until [`Self::commit`]. A scene that could not be opened again is
    /// refused.
    pub fn change(&mut self, name: &str, scene: Scene) -> Result<(), String> {
        if let Some(error) = scene::first_error(&scene, &self.scene) {
            return Err(labelled(error).to_string());
        }
        if self.gesture.as_ref().is_some_and(|gesture| gesture.name != name) {
            self.commit();
        }
        let before = self.show(scene);
        self.gesture.get_or_insert(Step::new(name.to_owned(), before));
        Ok(())
    }

    pub fn commit(&mut self) {
        if let Some(step) = self.gesture.take().filter(|step| self.scene.differs_from(&step.scene)) {
            self.undone.clear();
            self.done.push(Step { subject: subject_of(&step.scene, &self.scene), ..step });
            self.done.drain(..self.done.len().saturating_sub(MOST_STEPS));
        }
    }

    /// Makes one step of the last two, under the earlier one's name.
    pub fn join_last_steps(&mut self) {
        if self.done.len() > 1 {
            self.done.pop();
        }
    }

    pub fn cancel(&mut self) {
        if let Some(step) = self.gesture.take() {
            self.show(step.scene);
        }
    }

    /// Gives the step's label.
    pub fn undo(&mut self) -> Option<String> {
        self.commit();
        let Step { name, subject, scene, .. } = self.done.pop()?;
        let step = Step { subject, ..Step::new(name, self.show(scene)) };
        Some(self.undone.push_mut(step).label())
    }

    pub fn redo(&mut self) -> Option<String> {
        self.commit();
        let Step { name, subject, scene, .. } = self.undone.pop()?;
        let step = Step { subject, ..Step::new(name, self.show(scene)) };
        Some(self.done.push_mut(step).label())
    }

    /// In the place of any to the same file. It is no step, so undo and redo leave it, and it leaves them.
    pub fn remember_export(&mut self, export: &Export) {
        let remember = |scene: &mut Scene| match scene.exports.iter_mut().find(|known| known.file == export.file) {
            Some(known) => known.clone_from(export),
            None => scene.exports.push(export.clone()),
        };
        if !self.scene.exports.contains(export) {
            self.commit();
            self.done.iter_mut().chain(&mut self.undone).for_each(|step| remember(&mut step.scene));
            let mut scene = self.scene.clone();
            remember(&mut scene);
            self.show(scene);
        }
    }

    /// Takes what the file holds now, as a step that can be undone.
    pub fn reload(&mut self) -> Result<(), Error> {
        let Some(file) = self.file.clone() else { return Ok(()) };
        self.on_disk = fingerprint(&file);
        let fresh = Self::open(&file).inspect_err(|_| self.forget_saved())?;
        self.saved = fresh.saved;
        self.commit();
        self.change("Reload", fresh.scene).map_err(Error::new)?;
        self.commit();
        Ok(())
    }

    /// The file no longer holds what was saved, and that has been noticed.
    pub fn forget_saved(&mut self) {
        (self.saved, self.is_modified, self.on_disk) = (None, true, self.file.as_deref().and_then(fingerprint));
    }

    pub fn is_changed_on_disk(&self) -> bool {
        self.file.as_deref().is_some_and(|file| fingerprint(file) != self.on_disk)
    }

    /// A failure changes nothing. In another folder, asset paths are rewritten, those in the history too. A copy
    /// leaves the exports to its original.
    pub fn save_as(&mut self, file: &Path, guard: &files::Guard) -> Result<(), Error> {
        self.commit();
        let mut saved = Self {
            file: Some(if self.file.as_deref() == Some(file) { file.to_owned() } else { files::real(file) }),
            ..self.clone()
        };
        let (from, to) = (self.folder(), saved.folder());
        let is_copy = self.file.as_deref().is_some_and(|own| own.exists() && files::real(own) != files::real(file));
        let namer = Self::new(Scene::default(), saved.file.clone());
        let steps = saved.done.iter_mut().chain(&mut saved.undone).map(|step| {
            step.asset_paths.take();
            &mut step.scene
        });
        for scene in steps.chain([&mut saved.scene]) {
            if is_copy {
                (scene.exports, scene.export_on_save) = Default::default();
            }
            if from != to {
                for export in &mut scene.exports {
                    export.file = namer.path_from(&from, &export.file);
                }
                scene.change_asset_paths(|path| *path = namer.path_from(&from, path));
            }
        }
        scene::save(&saved.scene, file, &guard.forced(true))?;
        *self = Self {
            saved: Some(saved.scene.clone()),
            is_modified: false,
            on_disk: fingerprint(file),
            revision: self.revision + 1,
            ..saved
        };
        Ok(())
    }
}
