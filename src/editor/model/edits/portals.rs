//! Setting a portal on a wall that is not flat.

use glam::{DAffine3, DVec2, DVec3};

use super::add::{add, face};
use crate::editor::model::workspace::Workspace;
use crate::geometry::cast::Hit;
use crate::scene::path::tidy;
use crate::scene::{Color, Kind, Node, Portal};
use crate::world::Room;

pub const NEW_BACKGROUND: u32 = 0x3b2f63;
const DOOR: DVec2 = DVec2::new(1.2, 2.2);
/// What stands further out than this is not part of the wall.
const ROUGHEST: f64 = 0.25;
const GAP: f64 = 0.002;

fn is_wall(normal: DVec3) -> bool {
    normal.y.abs() < 0.7
}

/// Where rays along a frame's -Z, over a rectangle around its origin, meet objects within [`ROUGHEST`] of its plane.
fn probe(room: &Room, frame: DAffine3, size: DVec2) -> Vec<Hit> {
    let counts = (size / 0.025).ceil().clamp(DVec2::ONE, DVec2::splat(200.0)).as_uvec2();
    let places = (0..counts.y).flat_map(|y| (0..counts.x).map(move |x| DVec2::new(x.into(), y.into())));
    let cast = |place: DVec2| {
        let from = frame.transform_point3((((place + 0.5) / counts.as_dvec2() - 0.5) * size).extend(ROUGHEST));
        room.solids.cast(from, -frame.matrix3.z_axis, 2.0 * ROUGHEST, |solid| room.owners[solid].1.is_some())
    };
    places.filter_map(cast).map(|(_, hit)| hit).collect()
}

fn frame_facing(front: DVec3, at: DVec3) -> DAffine3 {
    let (right, up) = front.any_orthonormal_pair();
    DAffine3::from_cols(right, up, front, at)
}

/// The way that most of the surface around a click faces. The click itself may be on a brick's side or bevel.
fn main_normal(room: &Room, hit: &Hit, towards_viewer: DVec3) -> DVec3 {
    let around = |front: DVec3| probe(room, frame_facing(front, hit.point), DVec2::splat(0.4));
    let commonest = |hits: &[Hit], front: DVec3| {
        let area = |hit: &Hit| 1.0 / hit.normal.dot(front).max(0.2);
        let alike = |normal: DVec3| hits.iter().filter(|hit| hit.normal.dot(normal) > 0.9998).map(area).sum::<f64>();
        let whole: f64 = hits.iter().map(area).sum();
        let shares = hits.iter().map(|hit| (hit.normal, alike(hit.normal) / whole));
        let most = shares.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, share)| *share > 0.25);
        // Rubble and round towers have no such side.
        most.map(|(normal, _)| normal)
            .or_else(|| hits.iter().map(|hit| hit.normal * area(hit)).sum::<DVec3>().try_normalize())
    };
    // The second look is head-on.
    (0..2).fold(towards_viewer, |front, _| commonest(&around(front), front).unwrap_or(hit.normal))
}

/// How far a window must come forward to stand clear of its wall.
fn clearance(room: &Room, frame: DAffine3, size: DVec2) -> Option<f64> {
    let hits = probe(room, frame, size).into_iter().filter(|hit| is_wall(hit.normal));
    hits.map(|hit| ROUGHEST - hit.along + GAP).reduce(f64::max)
}

/// Flat on a wall, or standing on the ground and facing the viewer.
pub fn add_portal(workspace: &mut Workspace, hit: &Hit, towards_viewer: DVec3) {
    let room = &workspace.world.rooms[workspace.room()];
    let wall = Some(main_normal(room, hit, towards_viewer)).filter(|&normal| is_wall(normal));
    let front = wall.unwrap_or(towards_viewer.with_y(0.0).normalize_or(DVec3::Z));
    let occluders =
        workspace.scene().known_layers().into_iter().filter(|&layer| layer == "walls").map(str::to_owned).collect();
    let portal = Portal { occluders, background: Some(Color::hex(NEW_BACKGROUND)), ..Portal::new(DOOR) };
    let mut node = Node::with("portal", Kind::Portal(portal)).at(hit.point);
    face(&mut node, -front, DVec3::Y);
    if wall.is_none() {
        return add(workspace, node.at(hit.point + DVec3::Y * DOOR.y / 2.0));
    }
    let before = hit.point + front * (ROUGHEST + 0.05);
    let floors = [room.ground.cast_down(before, DOOR.y), room.solids.cast_down(before, DOOR.y)];
    if let Some(floor) = floors.into_iter().flatten().next() {
        node.position -= DVec3::Y.reject_from(front).normalize() * (hit.point.y - floor.point.y - DOOR.y / 2.0);
    }
    node.position += front * clearance(room, node.parent_from_node(), DOOR).unwrap_or(GAP).max(GAP);
    add(workspace, node);
}

/// The selected portal, which may have been moved or widened since it was placed.
pub fn clear_the_wall(workspace: &mut Workspace) {
    let world = &workspace.world;
    let Some(portal) = workspace.active().and_then(|id| Some(&world.portals[world.portal_index(id)?])) else { return };
    let (axes, room) = (portal.window.world_from_mesh.matrix3, &world.rooms[world.nodes[portal.node].room]);
    let forward = clearance(room, portal.frame, DVec2::new(axes.x_axis.length(), axes.y_axis.length())).unwrap_or(0.0);
    let centre = portal.centre() + portal.normal() * forward.max(0.0);
    let position = tidy(world.world_from_parent(portal.node).inverse().transform_point3(centre));
    let name = world.name(portal.node).to_owned();
    workspace.edit_node("Clear the wall", &name, |node| node.position = position);
}
