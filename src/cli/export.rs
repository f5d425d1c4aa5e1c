use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::{Outcome, output};
use crate::export::{self, Holes, Options};
use crate::progress::Progress;
use crate::scene::{TEXEL, TOLERANCE, fields};
use crate::{Error, files};

/// Write a scene for an engine
#[derive(clap::Args)]
pub struct Export {
    scene: PathBuf,
    #[arg(long, value_enum, default_value_t, ignore_case = true, requires = "output")]
    holes: Holes,
    /// With stencil holes, use EXT_mesh_gpu_instancing, which Godot and Bevy ignore
    #[arg(long, requires = "output")]
    instanced: bool,
    /// How far soft prints and tracks may stray from the picture. More gives fewer triangles
    #[arg(long, value_name = "MM", default_value_t = TOLERANCE, value_parser = |text: &str| millimetres(text, &fields::TOLERANCE.valid), requires = "output")]
    tolerance: f64,
    /// The ground that a texel of a decal spans. More gives smaller files
    #[arg(long, value_name = "MM", default_value_t = TEXEL, value_parser = |text: &str| millimetres(text, &fields::TEXEL.valid), requires = "output")]
    texel: f64,
    /// With decals and a baked file, point the normals' green down, as Unreal does
    #[arg(long, requires = "output")]
    flip_green: bool,
    /// A .glb or a .gltf, a .tscn in a Godot project, or a baked .json or .ron [default: all that the scene remembers]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace what is in the way: another scene, its export, or a file that Stencilfoot did not export
    #[arg(long)]
    force: bool,
}

/// Copy a scene and every file that it uses into one folder
#[derive(clap::Args)]
pub struct Pack {
    scene: PathBuf,
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace what is in the way: another scene, or a file that was edited in the pack
    #[arg(long)]
    force: bool,
}

/// Put the add-on alone into a Godot project, for live prints in a game that has no exported level
#[derive(clap::Args)]
pub struct Addon {
    /// The folder that has project.godot
    project: PathBuf,
}

fn millimetres(text: &str, valid: &RangeInclusive<f64>) -> Result<f64, String> {
    let millimetres = text.parse().ok().filter(|value| valid.contains(value));
    millimetres.ok_or_else(|| format!("give millimetres, from {} to {}", valid.start(), valid.end()))
}

fn advise_force(error: Error) -> Error {
    if error.can_be_forced() { Error::new(format!("{error}; choose another name, or use --force")) } else { error }
}

impl Export {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        if self.instanced && self.holes != Holes::Stencil {
            return Err(Error::new("--instanced needs --holes stencil"));
        }
        let is_baked =
            self.output.as_ref().is_some_and(|file| ["json", "ron"].contains(&files::extension(file).as_str()));
        if self.flip_green && !(is_baked && self.holes == Holes::Decals) {
            return Err(Error::new(
                "--flip-green needs --holes decals and a baked file; glTF's normals always point green up",
            ));
        }
        let (world, library) = super::open(&self.scene)?;
        if self.output.is_none() && world.scene.exports.is_empty() {
            return Err(Error::in_file(&self.scene, "it remembers no `exports`; name a file with --output"));
        }
        let options = Options {
            instanced: self.instanced,
            tolerance: self.tolerance,
            texel: self.texel,
            flip_green: self.flip_green,
            ..Options::with(self.holes)
        };
        output::warnings(&self.scene, &world);
        let guard = library.guard(&world.scene, Some(&self.scene)).forced(self.force);
        let work = |progress: &Progress| match &self.output {
            Some(file) => export::export(&world, &library, file, options, &guard, progress),
            None => export::export_again(&world, &library, &world.scene.exports, &guard, progress),
        };
        let report = output::watching("Writing", work).map_err(advise_force)?;
        if self.output.is_none() {
            output::lines(world.scene.exports.iter().map(|export| format!("Exported {}.", export.file)))?;
        }
        for warning in &report.warnings {
            output::warning(&self.scene, warning);
        }
        output::lines(report.summary().map(|summary| summary + "."))?;
        Ok(Outcome::Passed)
    }
}

impl Pack {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        let ((world, library), packed) =
            (super::open(&self.scene)?, self.output.join(self.scene.file_name().unwrap_or_default()));
        let guard = library.guard(&world.scene, Some(&self.scene)).forced(self.force);
        output::watching("Writing", |progress| export::pack(&world.scene, &library, &packed, &guard, progress))
            .map_err(advise_force)?;
        Ok(Outcome::Passed)
    }
}

impl Addon {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        for warning in export::install_addon(&self.project)? {
            output::warning(&self.project, warning);
        }
        output::lines(["Installed addons/stencilfoot.".to_owned()])?;
        Ok(Outcome::Passed)
    }
}
