//! Setting a portal in a doorway, on the ground, or on a wall that may not be flat.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::add::{add, face};
use crate::editor::model::doorway::{Doorway, is_wall};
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

/// Flat on a wall, or standing on the ground and facing the viewer. `grid` is in metres and in degrees.
pub fn opening_on(room: &Room, hit: &Hit, towards_viewer: DVec3, grid: Option<(f64, f64)>) -> Doorway {
    let on_grid = grid.map_or(hit.point, |(metres, _)| (hit.point / metres).round() * metres);
    let Some(front) = Some(main_normal(room, hit, towards_viewer)).filter(|&normal| is_wall(normal)) else {
        let (turn, step) = (towards_viewer.x.atan2(towards_viewer.z), grid.map(|(_, degrees)| degrees.to_radians()));
        let turn = step.map_or(turn, |step| (turn / step).round() * step);
        let (foot, rise) = (on_grid.with_y(hit.point.y), 2.0 * on_grid.xz().distance(hit.point.xz()));
        let foot = room.solids.cast_down(foot + DVec3::Y * rise, 2.0 * rise).map_or(foot, |floor| floor.point);
        return Doorway {
            centre: foot + DVec3::Y * DOOR.y / 2.0,
            front: DVec3::new(turn.sin(), 0.0, turn.cos()),
            size: DOOR,
        };
    };
    let mut centre = hit.point + (on_grid - hit.point).reject_from_normalized(front);
    let up = DVec3::Y.reject_from(front).normalize();
    let before = centre.with_y(hit.point.y) + front * (ROUGHEST + 0.05);
    let floors = [room.ground.cast_down(before, DOOR.y), room.solids.cast_down(before, DOOR.y)];
    if let Some(floor) = floors.into_iter().flatten().next() {
        centre -= up * (centre.y - floor.point.y - DOOR.y / 2.0);
    }
    let forward = clearance(room, DAffine3::from_cols(up.cross(front), up, front, centre), DOOR);
    Doorway { centre: centre + front * forward.unwrap_or(GAP).max(GAP), front, size: DOOR }
}

pub fn add_portal(workspace: &mut Workspace, &Doorway { centre, front, size }: &Doorway) {
    let occluders =
        workspace.scene().known_layers().into_iter().filter(|&layer| layer == "walls").map(str::to_owned).collect();
    let plain = Portal::new(tidy(size.extend(0.0)).xy());
    let portal = Portal { occluders, background: Some(Color::hex(NEW_BACKGROUND)), ..plain };
    let mut node = Node::with("portal", Kind::Portal(portal)).at(tidy(centre));
    face(&mut node, -front, DVec3::Y);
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
