use std::path::{Path, PathBuf};

use glam::UVec2;

use super::{Outcome, frame_count, open_with_camera, output, parse_non_negative, parse_size};
use crate::render::{Canvas, HoleMode, Pass, Renderer, Shot};
use crate::scene::limits;
use crate::world::frame_times;
use crate::{Error, files, pictures};

/// Draw a picture, or a fly-through, with no display
#[derive(clap::Args)]
pub struct Render {
    scene: PathBuf,
    /// [default: the scene's first camera]
    #[arg(long)]
    camera: Option<String>,
    /// Seconds along the camera's rail
    #[arg(long, default_value_t = 0.0, value_parser = parse_non_negative, conflicts_with = "frames")]
    time: f64,
    /// Draw the whole rail: numbered files, or one animated .gif
    #[arg(long, value_name = "N", value_parser = frame_count())]
    frames: Option<u32>,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// Multiplies the size and all line widths
    #[arg(long, default_value_t = 1.0, value_parser = parse_non_negative)]
    scale: f64,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pass: Pass,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    holes: HoleMode,
    /// A .png, a float .exr, or with --frames a .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Render {
    fn outputs(&self, extension: &str) -> Vec<PathBuf> {
        let Some(frames) = self.frames.filter(|_| extension != "gif") else { return vec![self.output.clone()] };
        let (stem, digits) =
            (self.output.file_stem().unwrap_or_default().to_string_lossy(), frames.to_string().len().max(4));
        (0..frames).map(|number| self.output.with_file_name(format!("{stem}_{number:0digits$}.{extension}"))).collect()
    }

    pub(super) fn run(self) -> Result<Outcome, Error> {
        let size = (self.size.as_dvec2() * self.scale).round().as_uvec2();
        if size.min_element() == 0 || size.max_element() > limits::PICTURE_SIDE || self.scale > 16.0 {
            let limit = limits::PICTURE_SIDE;
            return Err(Error::new(format!(
                "--scale must be at most 16 and give 1 to {limit} pixels a side, but gives {}x{}",
                size.x, size.y
            )));
        }
        let extension = files::extension(&self.output);
        if !["png", "exr"].contains(&extension.as_str()) && (extension != "gif" || self.frames.is_none()) {
            return Err(Error::in_file(&self.output, "the output must be a .png or an .exr, or with --frames a .gif"));
        }
        let (world, library, rig) = open_with_camera(&self.scene, self.camera.as_deref())?;
        let (guard, outputs) = (&library.guard(&world.scene, Some(&self.scene)), self.outputs(&extension));
        outputs.iter().try_for_each(|file| guard.check(file))?;
        let (mut renderer, mut canvas) = (Renderer::headless()?, Canvas::default());
        let shot = |time: f64| Shot {
            scale: self.scale,
            pass: self.pass,
            holes: self.holes,
            ..Shot::new(&world, rig.viewpoint(time), size)
        };
        let mut save = |time: f64, file: &Path| {
            renderer.finish(&mut canvas, &shot(time))?;
            match extension.as_str() {
                "exr" => pictures::save(canvas.read_values(&renderer.gpu)?, file, guard),
                _ => pictures::save(canvas.read_picture(&renderer.gpu)?, file, guard),
            }
        };
        let Some(frames) = self.frames else { return save(self.time, &self.output).map(|()| Outcome::Passed) };

        let times =
            output::progress_bar("Rendering", frames as usize).wrap_iter(frame_times(rig.camera.duration, frames));
        if extension == "gif" {
            let seconds_each = rig.camera.duration / f64::from(frames.max(2) - 1);
            pictures::save_animation(
                times.map(|time| renderer.picture(&mut canvas, &shot(time))),
                seconds_each,
                &self.output,
                guard,
            )?;
        } else {
            times.zip(&outputs).try_for_each(|(time, file)| save(time, file))?;
        }
        Ok(Outcome::Passed)
    }
}
