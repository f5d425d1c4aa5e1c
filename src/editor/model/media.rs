//! The media and tints that the editor chooses for the user.

use glam::{DVec3, Vec3};

use crate::scene::{Color, FROM_GROUND, Kind, Object, Scene, Tint};
use crate::world::{Piece, RoomId, World};

/// In sRGB, from 0 to 1. Ground this near to a medium's colour passes for that stuff.
const SAME_STUFF: f32 = 0.27;
const SHARE: f64 = 0.85;
/// In metres, above and below a point.
const REACH: f64 = 1.0;

fn has_media(world: &World) -> bool {
    world.rooms.iter().any(|room| !room.ground.surfaces().is_empty())
}

/// What prints can be pressed into.
pub fn choices(world: &World) -> impl Iterator<Item = &str> {
    let follows = world.scene.follows_ground(FROM_GROUND) && has_media(world);
    follows.then_some(FROM_GROUND).into_iter().chain(world.scene.medium_names())
}

/// Prints cannot follow ground that has no medium anywhere, and are then in snow.
pub fn usable<'a>(world: &World, medium: &'a str) -> &'a str {
    if world.scene.follows_ground(medium) && !has_media(world) { "snow" } else { medium }
}

fn ground_near(world: &World, room: RoomId, point: DVec3) -> Option<(&Piece, DVec3)> {
    let room = &world.rooms[room];
    let ground = |solid: usize| room.owners[solid].1.map(|piece| &world.pieces[piece]).filter(|piece| piece.ground);
    let (solid, hit) =
        room.solids.cast(point + DVec3::Y * REACH, DVec3::NEG_Y, 10.0 * REACH, |solid| ground(solid).is_some())?;
    Some((ground(solid)?, hit.point))
}

fn is_made_of(object: &Object, piece: &Piece, medium: &str) -> bool {
    let has_its_texture = object.material.texture.as_deref() == Some(&format!("builtin:textures/{medium}.png"));
    object.medium_of(&piece.material.name) == Some(medium) || (has_its_texture && object.material.color == Color::WHITE)
}

/// What makes a medium look like itself at a point: mud on cement needs mud's colour. `None` where it already does.
pub fn fitting_tint(world: &World, room: RoomId, point: DVec3, name: &str) -> Option<Tint> {
    let medium = world.scene.medium(name).filter(|medium| medium.tint.is_none())?;
    let (piece, point) = ground_near(world, room, point)?;
    let Kind::Object(object) = &world.nodes[piece.node].node.kind else { return None };
    let in_srgb = |color: Vec3| color.map(ecolor::gamma_from_linear);
    let seen = in_srgb(piece.material.color.truncate() * piece.tint_at(point));
    let differs = !is_made_of(object, piece, name) && seen.distance(in_srgb(medium.carried.linear())) > SAME_STUFF;
    differs.then(|| Tint { fade: (SHARE, SHARE), ..Tint::new(medium.carried) })
}

/// Whether [`fitting_tint`] gave it, so that it goes when its medium does.
pub fn is_fitted(scene: &Scene, medium: &str, tint: Tint) -> bool {
    tint.fade == (SHARE, SHARE) && scene.medium(medium).is_some_and(|medium| medium.carried == tint.color)
}

/// For a node that is about to be added at a point.
pub fn fit(kind: &mut Kind, world: &World, room: RoomId, point: DVec3) {
    let fitting = kind.medium().and_then(|medium| fitting_tint(world, room, point, medium));
    match kind {
        Kind::Trail(trail) => trail.tint = trail.tint.or(fitting),
        Kind::Track(track) => track.tint = track.tint.or(fitting),
        Kind::Hole(hole) => hole.tint = hole.tint.or(fitting),
        Kind::Group | Kind::Object(_) | Kind::Portal(_) | Kind::Camera(_) => {}
    }
}
