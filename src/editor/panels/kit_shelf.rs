//! A folder's models or a file's parts, as thumbnails to build with.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use egui::{Align2, Sense, Ui, vec2};
use glam::{DVec3, UVec2};
use image::RgbImage;

use crate::Error;
use crate::editor::actions::{Action, FilePurpose, Requests};
use crate::editor::job::Job;
use crate::editor::model::NoticeLevel;
use crate::editor::model::kit::{self, KitPiece};
use crate::editor::theme::ERROR;
use crate::editor::tools::Carried;
use crate::editor::widgets::{texture_of, tile};
use crate::import::{Library, Model};
use crate::progress::Progress;
use crate::render::{Canvas, Gpu, Renderer, Shot};
use crate::scene::{Color, Kind, Node, Object, Scene, Shape};
use crate::world::{Lens, Viewpoint, World};

const SIDE: f32 = 88.0;
const MOST_PARTS: usize = 1000;

struct Item {
    file: PathBuf,
    /// With its thumbnail, or why there is none.
    piece: Result<(KitPiece, egui::TextureHandle), String>,
    parts: usize,
}

#[derive(Default)]
pub struct KitShelf {
    /// A folder or a model, and then any model in it that was opened for its parts.
    pub sources: Vec<PathBuf>,
    pub job: Option<Job<()>>,
    listed: Option<PathBuf>,
    items: Vec<Item>,
    arrivals: Option<mpsc::Receiver<Item>>,
    search: String,
}

fn thumbnail(
    renderer: &mut Renderer,
    canvas: &mut Canvas,
    library: &Library,
    piece: &KitPiece,
) -> Result<RgbImage, Error> {
    let shape = Shape::Mesh { file: piece.file.to_string_lossy().into_owned(), part: piece.part.clone() };
    let node = Node::with("piece", Kind::Object(Object::new(shape))).at(-piece.pivot);
    let mut scene =
        Scene { nodes: [Arc::new(node)].into(), background: Some(Color::hex(0x4a505c)), ..Scene::default() };
    scene.light.shadows = false;
    let (world, radius) = (World::new(&scene, library), piece.bounds.radius().max(1e-6));
    let from = DVec3::new(0.55, 0.55, 1.0).normalize();
    let viewpoint = Viewpoint {
        position: piece.bounds.centre() + from * 4.0 * radius,
        orientation: Viewpoint::facing(-from, DVec3::Y).unwrap_or_default(),
        lens: Lens::Perspective { fov: 28.0 },
        near: radius,
        room: 0,
    };
    renderer.draw(canvas, &Shot::new(&world, viewpoint, UVec2::splat(2 * SIDE as u32)), 0);
    canvas.read_picture(&renderer.gpu)
}

/// One model at a time, so that a large kit is never in memory at once.
fn stock(
    source: &Path,
    gpu: Gpu,
    context: &egui::Context,
    shelf: &mpsc::Sender<Item>,
    progress: &Progress,
) -> Result<(), Error> {
    let files = if source.is_dir() { kit::models_in(source) } else { vec![source.to_owned()] };
    let (mut renderer, mut canvas) = (Renderer::new(gpu), Canvas::default());
    for (done, file) in files.iter().enumerate() {
        let library = Library::new("");
        let model = library.get::<Model>(&file.to_string_lossy());
        let parts = model.as_ref().map_or(Vec::new(), |model| kit::parts_of(model));
        let is_opened = file == source && !parts.is_empty();
        let shown = if is_opened { parts.iter().copied().map(Some).take(MOST_PARTS).collect() } else { vec![None] };
        for (index, &part) in shown.iter().enumerate() {
            progress.reach((done as f64 + index as f64 / shown.len() as f64) / files.len() as f64)?;
            let piece = model.as_ref().map_err(ToString::to_string).and_then(|model| {
                let piece = KitPiece::of(file, model, part).ok_or("It has nothing to see.")?;
                let picture =
                    thumbnail(&mut renderer, &mut canvas, &library, &piece).map_err(|error| error.to_string())?;
                Ok((piece, texture_of(context, &picture)))
            });
            // Nobody listens once another kit is opened.
            let _ = shelf.send(Item { file: file.clone(), piece, parts: if is_opened { 0 } else { parts.len() } });
        }
    }
    Ok(())
}

impl KitShelf {
    pub fn open(&mut self, source: PathBuf) {
        (self.sources, self.listed) = (vec![source], None);
    }

    fn restock(&mut self, ui: &Ui, gpu: &Gpu, requests: &mut Requests) {
        if let Some(source) = self.sources.last().filter(|&source| self.listed.as_ref() != Some(source)).cloned() {
            let ((shelf, arrivals), gpu, context) = (mpsc::channel(), gpu.clone(), ui.ctx().clone());
            (self.listed, self.arrivals, self.items, self.search) =
                (Some(source.clone()), Some(arrivals), Vec::new(), String::new());
            self.job = Some(Job::start(ui.ctx(), move |progress| stock(&source, gpu, &context, &shelf, progress)));
        }
        if let Some(Err(error)) = Job::finish(&mut self.job) {
            requests.say(NoticeLevel::Error, error);
        }
        self.items.extend(self.arrivals.iter().flat_map(mpsc::Receiver::try_iter));
    }

    /// `chosen` is the piece that is being placed.
    pub fn show(&mut self, ui: &mut Ui, gpu: &Gpu, chosen: Option<&KitPiece>) -> Requests {
        let mut requests = Requests::default();
        self.restock(ui, gpu, &mut requests);
        ui.horizontal_wrapped(|ui| {
            for (label, purpose) in
                [("Open a folder…", FilePurpose::KitFolder), ("Open a model's parts…", FilePurpose::KitFile)]
            {
                if ui.button(label).clicked() {
                    requests.act(Action::ChooseFile(purpose));
                }
            }
            if self.sources.len() > 1 && ui.button("Back").clicked() {
                self.sources.pop();
            }
            let Some(source) = &self.listed else {
                ui.weak(
                    "Pick a folder of glTF, GLB or OBJ models. Then click one and click in the view, or drag it there.",
                );
                return;
            };
            ui.add(egui::TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(110.0))
                .accessible_name("Search the kit");
            ui.label(source.file_name().unwrap_or_default().to_string_lossy()).on_hover_text(source.to_string_lossy());
            self.job.take_if(|job| job.show(ui, "Reading"));
            if self.job.is_none() && self.items.is_empty() {
                ui.weak("It has no glTF, GLB or OBJ models.");
            }
        });
        let search = self.search.to_lowercase();
        ui.horizontal_wrapped(|ui| {
            for item in &self.items {
                let name =
                    item.piece.as_ref().map_or_else(|_| kit::name_of(&item.file), |(piece, _)| piece.name.clone());
                if name.to_lowercase().contains(&search) && item.show(ui, &name, chosen, &mut requests) {
                    self.sources.push(item.file.clone());
                }
            }
        });
        requests
    }
}

impl Item {
    /// True if the user asks for its parts.
    fn show(&self, ui: &mut Ui, name: &str, chosen: Option<&KitPiece>, requests: &mut Requests) -> bool {
        let part = self.piece.as_ref().ok().map(|(piece, _)| &piece.part);
        let is_chosen = chosen.is_some_and(|chosen| chosen.file == self.file && Some(&chosen.part) == part);
        let response =
            tile(ui, vec2(SIDE, SIDE), name, &format!("Piece {name}"), is_chosen, |ui, rect| match &self.piece {
                Ok((_, texture)) => egui::Image::new(texture).corner_radius(3.0).paint_at(ui, rect),
                Err(_) => {
                    _ = ui.painter().text(rect.center(), Align2::CENTER_CENTER, "Unreadable", Default::default(), ERROR)
                }
            });
        let piece = match &self.piece {
            Ok((piece, _)) => piece,
            Err(cause) => {
                response.on_hover_text(cause);
                return false;
            }
        };
        let (response, size) = (response.interact(Sense::DRAG), piece.bounds.size());
        response.dnd_set_drag_payload(Carried);
        if response.clicked() || response.drag_started() {
            requests.act(Action::UsePiece(piece.clone().into()));
        }
        let corner = Align2::RIGHT_TOP.align_size_within_rect(vec2(66.0, 17.0), response.rect.shrink(3.0));
        response.on_hover_text(format!("{name}\n{:.2} × {:.2} × {:.2} m", size.x, size.y, size.z));
        self.parts > 1
            && ui.place(corner, egui::Button::new(format!("{} parts", self.parts)).small().truncate()).clicked()
    }
}
