use std::path::PathBuf;

use serde_json::json;

use super::{Outcome, output};
use crate::Error;
use crate::geometry::Bounds;
use crate::level::rounded;
use crate::scene::Kind;

/// Load a scene and its assets, and list its warnings and objects
#[derive(clap::Args)]
pub struct Check {
    scene: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        let (world, _) = super::open(&self.scene)?;
        let objects = world.nodes.iter().filter(|placed| matches!(placed.node.kind, Kind::Object(_))).map(|placed| {
            let solids = world.pieces[placed.pieces.clone()].iter().map(|piece| &piece.solid);
            let bounds: Bounds = solids.clone().map(|solid| solid.mesh.bounds_under(&solid.world_from_mesh)).collect();
            let bounds = if bounds.is_empty() { Bounds::around([placed.world_from_node.translation]) } else { bounds };
            (&placed.node.name, solids.map(|solid| solid.mesh.triangle_count()).sum::<usize>(), bounds)
        });
        if self.json {
            let warnings: Vec<_> = world.problems().iter().map(ToString::to_string).collect();
            let objects = objects.map(|(name, triangles, Bounds { min, max })| {
                json!({ "name": name, "triangles": triangles, "min": min.map(rounded), "max": max.map(rounded) })
            });
            output::json(&json!({ "warnings": warnings, "objects": objects.collect::<Vec<_>>() }))?;
        } else {
            output::warnings(&self.scene, &world);
            let line = |(name, triangles, bounds): (&String, usize, Bounds)| {
                let [x, y, z] = bounds.size().to_array();
                format!("{name}: {triangles} triangles, {x:.2} × {y:.2} × {z:.2} m")
            };
            let summary = format!(
                "{} is valid. Prints: {}. Portals: {}.",
                self.scene.display(),
                world.print_count(),
                world.portals.len()
            );
            output::lines(objects.map(line).chain([summary]))?;
        }
        Ok(Outcome::Passed)
    }
}
