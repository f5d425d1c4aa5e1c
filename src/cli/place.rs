use std::path::PathBuf;

use super::{Outcome, output};
use crate::world::PlacedTrail;
use crate::{Error, Track, Trail};

/// List the prints of every trail, and the grooves of every track
#[derive(clap::Args)]
pub struct Place {
    scene: PathBuf,
    /// Print every print as JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Report {
    trails: Vec<Trail>,
    tracks: Vec<Track>,
}

impl Place {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        let (world, _) = super::open(&self.scene)?;
        let tracks: Vec<_> = world.tracks.iter().map(|track| Track::new(&world, track)).collect();
        if self.json {
            output::json(&Report {
                trails: world.trails.iter().map(|trail| Trail::new(&world, trail)).collect(),
                tracks,
            })?;
        } else {
            output::warnings(&self.scene, &world);
            let line = |trail: &PlacedTrail| {
                format!(
                    "{}: {:.2} m, prints: {}, missed: {}",
                    world.name(trail.node),
                    trail.length,
                    trail.prints,
                    trail.misses().count()
                )
            };
            let tracks = tracks
                .iter()
                .map(|track| format!("{}: {:.2} m, grooves: {}", track.name, track.length, track.grooves.len()));
            output::lines(world.trails.iter().map(line).chain(tracks))?;
        }
        Ok(Outcome::Passed)
    }
}
