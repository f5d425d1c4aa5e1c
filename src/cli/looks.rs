use std::path::PathBuf;

use glam::UVec2;

use super::{Outcome, open_with_camera, output, parse_size};
use crate::render::{Canvas, Renderer, Shot};
use crate::scene::{Color, Edge, Halo, Kernel, Method, Shaping, Source, Style, limits, presets};
use crate::{Error, files, pictures};

const COLUMNS: u32 = 3;
const TIMED_FRAMES: usize = 5;

/// Draw a scene with every kernel and preset on one contact sheet, and list what each costs
#[derive(clap::Args)]
pub struct Looks {
    scene: PathBuf,
    /// [default: the scene's first camera]
    #[arg(long)]
    camera: Option<String>,
    /// Of each tile
    #[arg(long, value_name = "WxH", default_value = "480x270", value_parser = parse_size)]
    size: UVec2,
    /// A .png; without it, only the costs are listed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn looks() -> Vec<(String, Style)> {
    let on_white = |edges| Style { edges, paper: Some(Color::WHITE), paper_opacity: 0.8, ..Style::new() };
    let kernels = Kernel::NAMED.map(|(kernel, name)| {
        let edges = [Source::Depth, Source::Normal].map(|source| Edge { kernel, ..Edge::new(source) });
        (name.to_owned(), on_white(edges.to_vec()))
    });
    let methods = [
        ("Angular", Method::Angular, Shaping::Power { power: 1.0 }),
        ("Difference", Method::Difference, Shaping::Linear { min: 0.04, scale: 10.0 }),
        ("Magnitude, power 8", Method::Magnitude, Shaping::Power { power: 8.0 }),
    ]
    .map(|(name, method, shape)| {
        (format!("Normals: {name}"), on_white(vec![Edge { method, shape, ..Edge::new(Source::Normal) }]))
    });
    let halos = [2.0, 16.0, 64.0].map(|width| {
        let halo = Halo { width, color: Color::hex(0xff9d2e), ..Halo::new() };
        (format!("Halo, {width} px"), Style { halo: Some(halo), ..Style::new() })
    });
    let presets = presets().into_iter().map(|(name, style)| (name.to_owned(), style));
    kernels.into_iter().chain(methods).chain(halos).chain(presets).collect()
}

/// The least GPU time of the line passes over a few frames, in milliseconds.
fn cost(renderer: &mut Renderer, canvas: &mut Canvas, shot: &Shot) -> Result<f64, Error> {
    (0..TIMED_FRAMES).try_fold(f64::INFINITY, |least, _| {
        renderer.draw(canvas, shot, 0);
        let passes = renderer.timer.read(&renderer.gpu)?.into_iter();
        Ok(least.min(passes.filter(|(name, _)| ["lines", "halos"].contains(name)).map(|(_, time)| time).sum()))
    })
}

impl Looks {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        if let Some(file) = &self.output {
            if files::extension(file) != "png" {
                return Err(Error::in_file(file, "the output must be a .png"));
            }
            if self.size.max_element() > limits::TILE_SIDE {
                return Err(Error::new(format!("a tile's --size is at most {} pixels a side", limits::TILE_SIDE)));
            }
        }
        let (world, library, rig) = open_with_camera(&self.scene, self.camera.as_deref())?;
        let guard = library.guard(&world.scene, Some(&self.scene));
        self.output.iter().try_for_each(|file| guard.check(file))?;
        let (mut renderer, mut canvas) = (Renderer::headless()?, Canvas::default());
        renderer.timer.set_running(&renderer.gpu.clone(), true);
        let (looks, mut tiles, mut lines) = (looks(), Vec::new(), vec![renderer.gpu.adapter.name.clone()]);
        for (name, style) in output::progress_bar("Drawing", looks.len()).wrap_iter(looks.iter()) {
            let shot = Shot { tried_style: Some(style), ..Shot::new(&world, rig.viewpoint(0.0), self.size) };
            lines.push(format!("{name:30}{:8.2} ms", cost(&mut renderer, &mut canvas, &shot)?));
            if self.output.is_some() {
                tiles.push((name.as_str(), renderer.picture(&mut canvas, &shot)?));
            }
        }
        self.output
            .iter()
            .try_for_each(|file| pictures::save(super::sheet::contact_sheet(&tiles, COLUMNS), file, &guard))?;
        output::lines(lines).map(|()| Outcome::Passed)
    }
}
