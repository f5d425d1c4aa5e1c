use std::path::PathBuf;
use std::time::Instant;

use glam::{DQuat, DVec3, UVec2};
use serde_json::json;

use super::{Outcome, output, parse_size};
use crate::Error;
use crate::editor::{AnchorDrag, Workspace, duplicate};
use crate::render::{Canvas, Renderer, Shot};
use crate::scene::{Kind, Scene};
use crate::world::{Rig, Viewpoint, World};

const DRAG_STEPS: u32 = 41;
const WARM_UP_FRAMES: u32 = 3;

/// Time editing, loading and drawing
#[derive(clap::Args)]
pub struct Bench {
    scene: PathBuf,
    /// [default: the scene's first camera]
    #[arg(long)]
    camera: Option<String>,
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: UVec2,
    /// How many frames to time [default: 120, or 12 on a software adapter]
    #[arg(long, value_name = "N", value_parser = super::frame_count())]
    frames: Option<u32>,
    /// Draw no holes, portals or lines, as a baseline
    #[arg(long)]
    bare: bool,
    /// Also time duplicating every node
    #[arg(long)]
    duplicate: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1e3, result)
}

fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() * percent / 100).map_or(0.0, |value| (value * 1e3).round() / 1e3)
}

fn median(values: Vec<f64>) -> f64 {
    percentile(values, 50)
}

impl Bench {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        let (load_ms, opened) = milliseconds(|| super::open(&self.scene));
        let (world, library) = opened?;
        let rig = world.find_rig(self.camera.as_deref()).map_err(|cause| Error::in_file(&self.scene, cause))?;
        let (prints, triangles) = (world.print_count(), world.triangle_count());
        let mut workspace = Workspace::resuming(world, library);
        let drag_ms = median(drag(&mut workspace, 1, DRAG_STEPS, |_| Ok(()))?);
        if self.bare {
            workspace.edit("Bare", strip);
        }

        let (mut renderer, mut canvas) = (Renderer::headless()?, Canvas::default());
        let frames = self.frames.unwrap_or(if renderer.gpu.is_software() { 12 } else { 120 });
        let flight = self.fly((&mut renderer, &mut canvas), &workspace.world, &rig, frames)?;
        let frame_ms = median(flight.into_iter().map(|frame| frame.whole).collect());
        let mut draw = |world: &World| {
            renderer.redraw(&mut canvas, &Shot::new(world, rig.viewpoint(0.0), self.size));
            renderer.gpu.wait()
        };
        draw(&workspace.world)?;
        let edits = (0..3).map(|halves| drag(&mut workspace, halves, frames.div_ceil(3), &mut draw));
        let edit_ms = percentile(edits.collect::<Result<Vec<_>, _>>()?.concat(), 95);
        // Timestamps split the frame up, so they get a flight of their own.
        renderer.timer.set_running(&renderer.gpu.clone(), true);
        let flight = self.fly((&mut renderer, &mut canvas), &workspace.world, &rig, frames)?;
        let timed: Vec<_> = flight.into_iter().flat_map(|frame| frame.passes).collect();
        let mut passes = serde_json::Map::new();
        for (name, _) in &timed {
            let mut times: Vec<f64> = timed.iter().filter(|(other, _)| other == name).map(|(_, time)| *time).collect();
            times.resize(frames as usize, 0.0);
            passes.insert((*name).to_owned(), median(times).into());
        }
        let mut totals =
            vec![("edit", edit_ms), ("drag", drag_ms), ("load", median(vec![load_ms])), ("frame", frame_ms)];
        if self.duplicate {
            workspace.select(Vec::from_iter(workspace.scene().nodes.iter().map(|node| node.name.clone())));
            totals.push(("duplicate", median(vec![milliseconds(|| duplicate(&mut workspace)).0])));
            if let Some((_, refusal)) = workspace.notice {
                return Err(Error::in_file(&self.scene, refusal));
            }
        }
        let adapter = &renderer.gpu.adapter.name;
        if self.json {
            let mut report = json!({ "adapter": adapter, "prints": prints, "triangles": triangles });
            for (name, time) in totals {
                report[format!("{name}_ms")] = time.into();
            }
            report["passes"] = passes.into();
            output::json(&report)?;
        } else {
            let totals = totals.iter().map(|(name, time)| format!("{name:14}{time:9.2} ms"));
            let passes =
                passes.iter().map(|(name, time)| format!("  {name:12}{:9.2} ms", time.as_f64().unwrap_or_default()));
            output::lines(
                [format!("{adapter}: {prints} prints on {triangles} triangles")]
                    .into_iter()
                    .chain(totals)
                    .chain(passes),
            )?;
        }
        Ok(Outcome::Passed)
    }

    /// Moves the camera forwards at a run, turning its head.
    fn fly(
        &self,
        (renderer, canvas): (&mut Renderer, &mut Canvas),
        world: &World,
        rig: &Rig,
        frames: u32,
    ) -> Result<Vec<FrameTimes>, Error> {
        let start = rig.viewpoint(0.0);
        let mut frame = |number: u32| {
            let seconds = f64::from(number) / 60.0;
            let orientation = DQuat::from_rotation_y(0.1 * (seconds * 3.0).sin()) * start.orientation;
            let viewpoint = Viewpoint {
                position: start.position + start.forward().with_y(0.0) * 3.0 * seconds,
                orientation,
                ..start
            };
            let (whole, done) = milliseconds(|| {
                renderer.draw(canvas, &Shot::new(world, viewpoint, self.size), 0);
                renderer.gpu.wait()
            });
            done.and(renderer.timer.read(&renderer.gpu)).map(|passes| FrameTimes { whole, passes })
        };
        (0..WARM_UP_FRAMES).try_for_each(|_| frame(0).map(drop))?;
        (1..=frames).map(frame).collect()
    }
}

struct FrameTimes {
    whole: f64,
    passes: Vec<(&'static str, f64)>,
}

/// Times each step of the editor's own drag of an anchor, `halves` of the way along the first trail, and takes it back.
fn drag(
    workspace: &mut Workspace,
    halves: usize,
    steps: u32,
    mut draw: impl FnMut(&World) -> Result<(), Error>,
) -> Result<Vec<f64>, Error> {
    let drag = workspace.world.trails.first().and_then(|trail| {
        let count = trail.inputs.trail.anchors.len();
        AnchorDrag::of_trail(&workspace.world, trail.node, (count * halves / 2).min(count.checked_sub(1)?))
    });
    let Some(drag) = drag else { return Ok(Vec::new()) };
    let step = |step: u32| {
        let angle = f64::from(step) * 0.3;
        let (time, drawn) = milliseconds(|| {
            workspace.show("Drag", drag.slid(DVec3::new(angle.cos(), 0.0, angle.sin())).0);
            draw(&workspace.world)
        });
        drawn.map(|()| time)
    };
    let times = (0..steps).map(step).collect();
    workspace.cancel();
    draw(&workspace.world).and(times)
}

fn strip(scene: &mut Scene) {
    scene.style = None;
    scene.change_nodes(|node| {
        node.style = None;
        node.visible &= !node.kind.cuts_ground() && !matches!(node.kind, Kind::Portal(_));
    });
}
