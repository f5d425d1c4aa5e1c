//! The scene's cameras, and their rails as animations.

use serde_json::json;

use super::file::{Flavor, GltfFile};
use super::godot_names::remove_hints;
use super::links::{ANIMATIONS, CAMERAS, NODES};
use super::nodes::{append, origin_near, placed};
use crate::world::{Lens, NodeId, World, frame_times};

const RAIL_KEYS_PER_SECOND: f64 = 30.0;

/// A node of its own for the top of the scene, since `look_at` and the rail move the lens but not the node's children.
pub fn lens(file: &mut GltfFile, world: &World, id: NodeId) -> Option<usize> {
    let (rig, name) = (world.rig(id)?, world.name(id));
    let viewpoint = rig.viewpoint(0.0);
    let camera = match viewpoint.lens {
        Lens::Perspective { fov } => {
            json!({
                "name": name,
                "type": "perspective",
                "perspective": { "yfov": fov.to_radians(), "znear": viewpoint.near },
            })
        }
        Lens::Orthographic { height } => {
            let (near, ymag) = (viewpoint.near, height / 2.0);
            json!({
                "name": name,
                "type": "orthographic",
                "orthographic": { "xmag": ymag * 16.0 / 9.0, "ymag": ymag, "znear": near, "zfar": near + 1e4 },
            })
        }
    };

    let origin = if rig.rail.is_some() {
        origin_near(viewpoint.world_from_view().translation)
    } else {
        glam::DAffine3::IDENTITY
    };
    let mut item = placed(&format!("{name} lens"), origin.inverse() * viewpoint.world_from_view());
    item["camera"] = file.push(CAMERAS, camera).into();
    let node = file.push(NODES, item);
    if rig.rail.is_some() {
        let times: Vec<f64> =
            frame_times(rig.camera.duration, (rig.camera.duration * RAIL_KEYS_PER_SECOND).ceil() as u32 + 1).collect();
        let keys: Vec<_> = times.iter().map(|&time| origin.inverse() * rig.viewpoint(time).world_from_view()).collect();
        let (input, paths) =
            (file.floats(times.iter().map(|&time| time as f32).collect(), 1), ["translation", "rotation"]);
        let samplers = paths.map(|path| json!({ "input": input, "output": file.track(&keys, path) }));
        let channels =
            [0, 1].map(|sampler| json!({ "sampler": sampler, "target": { "node": node, "path": paths[sampler] } }));
        let mut animation = json!({ "name": name, "samplers": samplers, "channels": channels });
        if file.flavor == Flavor::Godot {
            remove_hints(&mut animation);
        }
        file.push(ANIMATIONS, animation);
    }
    if origin == glam::DAffine3::IDENTITY {
        return Some(node);
    }
    let mut rail = placed(&format!("{name} rail"), origin);
    append(&mut rail, "children", [node]);
    Some(file.push(NODES, rail))
}
