//! The command line: a file for each subcommand.

// It times the editor's own drag.
#[cfg(feature = "editor")]
mod bench;
mod check;
mod console;
mod export;
mod looks;
mod output;
mod place;
mod portals;
mod refresh;
mod render;
mod sheet;
mod snapshot;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use glam::UVec2;

use crate::Error;
use crate::import::Library;
use crate::scene::limits;
use crate::world::{Rig, World};

const EXAMPLES: &str = "\
Examples:
  stencilfoot                                   open the editor on an example
  stencilfoot level.ron                         edit a scene
  stencilfoot render level.ron -o shot.png      draw it from its first camera
  stencilfoot portals level.ron --max-pop 2     fail if over 2% of the picture jumps
  stencilfoot export level.ron -o level.glb     carve the prints into the ground
  stencilfoot snapshot scenes --report report   compare scenes with their references

Exit status: 0 for success, 1 for a failed comparison, 2 for bad input or usage.";

/// A scene editor for footprint trails, stencil holes, portals and outlines
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The scene to edit
    scene: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Refresh(refresh::Refresh),
    Place(place::Place),
    Portals(portals::Portals),
    Render(render::Render),
    Looks(looks::Looks),
    Export(export::Export),
    Addon(export::Addon),
    Pack(export::Pack),
    Snapshot(snapshot::Snapshot),
    #[cfg(feature = "editor")]
    Bench(bench::Bench),
}

/// How a command ended, other than with an error.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Passed,
    Failed,
}

pub fn run() -> ExitCode {
    // A program that calls this may have a logger of its own.
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).try_init();
    let Arguments { scene, command } = Arguments::parse();
    console::tidy_when_interrupted();
    let outcome = match command {
        #[cfg(feature = "editor")]
        None => {
            console::close_own_console();
            crate::editor::run(scene.as_deref(), console::give_up)
                .map(|()| Outcome::Passed)
                .or_else(|error| console::give_up(error))
        }
        #[cfg(not(feature = "editor"))]
        None => {
            let path = scene.unwrap_or_else(|| "a scene".into());
            Err(Error::new(format!("this build has no editor to open {} in: see --help", path.display())))
        }
        Some(Command::Check(check)) => check.run(),
        Some(Command::Refresh(refresh)) => refresh.run(),
        Some(Command::Place(place)) => place.run(),
        Some(Command::Portals(portals)) => portals.run(),
        Some(Command::Render(render)) => render.run(),
        Some(Command::Looks(looks)) => looks.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Addon(addon)) => addon.run(),
        Some(Command::Pack(pack)) => pack.run(),
        Some(Command::Snapshot(snapshot)) => snapshot.run(),
        #[cfg(feature = "editor")]
        Some(Command::Bench(bench)) => bench.run(),
    };
    match outcome {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) => {
            output::note(format_args!("error: {error}"));
            ExitCode::from(2)
        }
    }
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or("write it as WIDTHxHEIGHT, such as 1280x720")?;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limits::PICTURE_SIDE).contains(side));
    side(width)
        .zip(side(height))
        .map(UVec2::from)
        .ok_or_else(|| format!("each side must be from 1 to {} pixels", limits::PICTURE_SIDE))
}

fn parse_non_negative(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value >= 0.0)
        .ok_or_else(|| "it must be a number, 0 or more".to_owned())
}

fn frame_count() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(limits::FRAMES))
}

/// Every command says so when it works on a copy that is out of date.
fn open(scene: &Path) -> Result<(World, Library), Error> {
    let (world, library) = World::open(scene)?;
    for problem in &world.stale_levels {
        output::warning(scene, problem);
    }
    Ok((world, library))
}

fn open_with_camera(scene: &Path, camera: Option<&str>) -> Result<(World, Library, Rig), Error> {
    let (world, library) = open(scene)?;
    let rig = world.find_rig(camera).map_err(|cause| Error::in_file(scene, cause))?;
    Ok((world, library, rig))
}
