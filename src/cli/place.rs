use std::path::PathBuf;

use super::{Outcome, output};
use crate::world::{PlacedTrail, World};
use crate::{Error, Trail};

/// List the prints of every trail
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
}

impl Place {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        let (world, _) = World::open(&self.scene)?;
        if self.json {
            output::json(&Report { trails: world.trails.iter().map(|trail| Trail::new(&world, trail)).collect() })?;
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
            output::lines(world.trails.iter().map(line))?;
        }
        Ok(Outcome::Passed)
    }
}
