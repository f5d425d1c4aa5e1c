//! The views through each portal that the camera sees, and through those that they see.

use glam::DVec3;

use crate::render::frame::{Rect, Shot, View, style_number};
use crate::scene::{Color, limits};
use crate::world::{Lens, PlacedPortal, RoomId, World};

/// The G-buffer has 12 bits for a view. Past this, further windows show their background.
const MOST_VIEWS: usize = 2048;
/// And past windows that together fill the picture this many times, as links that see each other soon do.
const MOST_PICTURES: u64 = 24;
/// Keeps the wall that holds a linked portal out of the view from it.
const CLIP_MARGIN: f64 = 5e-4;

/// The background of a room, and its style.
fn backdrop(world: &World, room: RoomId) -> (Option<Color>, u32) {
    let background = world.space().holders(room).find_map(|holder| holder.portal.background).or(world.scene.background);
    (background, world.space().holders(room).next().map_or(0, |holder| style_number(world, holder.node)))
}

fn through(view: &View, shot: &Shot, index: usize, portal: &PlacedPortal) -> Option<View> {
    let (world, is_way_out) = (shot.world, view.room == Some(portal.contents));
    let is_from_front = match view.lens {
        Lens::Perspective { .. } => portal.distance_in_front(view.world_from_view.translation) > 0.0,
        Lens::Orthographic { .. } => portal.normal().dot(view.world_from_view.matrix3.z_axis) > 1e-9,
    };
    if is_from_front == is_way_out || !view.frustum.meets(portal.window.bounds) {
        return None;
    }
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
    let rect = view.rect_of_hull(
        &corners.map(|(x, y)| portal.window.world_from_mesh.transform_point3(DVec3::new(x, y, 0.0))),
        0.0,
    )?;
    let plane = |normal: DVec3, point: DVec3| Some(normal.extend(-normal.dot(point) - CLIP_MARGIN));
    let (level, links) = (view.level + 1, view.links + u32::from(portal.link.is_some()));
    let (room, beyond) = match portal.link.map(|link| &world.portals[link]) {
        _ if is_way_out => {
            let plane = plane(portal.normal(), portal.centre());
            (Some(world.nodes[portal.node].room), View::new(shot, view.world_from_view, rect, plane))
        }
        Some(exit) => {
            let carried = portal.transform_to(exit) * view.world_from_view;
            let room = (links <= portal.portal.recursion).then_some(world.nodes[exit.node].room);
            (room, View::new(shot, carried, rect, plane(exit.normal(), exit.centre())))
        }
        // What lies on the plane itself still shows.
        None => {
            let plane = plane(-portal.normal(), portal.centre() + portal.normal() * 1.2 * CLIP_MARGIN);
            (Some(portal.contents), View::new(shot, view.world_from_view, rect, plane))
        }
    };
    let room = room.filter(|_| level <= limits::RECURSION);
    let (background, style) = match (room, portal.link) {
        (Some(room), _) if shot.overlay.is_walked => backdrop(world, room),
        (_, Some(_)) => (portal.portal.background.or(world.scene.background), 0),
        (_, None) => (portal.portal.background.or(view.background), style_number(world, portal.node)),
    };
    Some(View { room, level, links, background, style, portal: Some(index), is_of_part: view.is_of_part, ..beyond })
}

/// The camera's view, then the others level by level, so that the deepest are the ones left out.
pub fn plan_views(shot: &Shot, rect: Rect) -> Vec<View> {
    let world = shot.world;
    let mut root = View::new(shot, shot.viewpoint.world_from_view(), rect, None);
    let (background, style) = backdrop(world, shot.viewpoint.room);
    (root.background, root.style) = (background, if shot.overlay.is_walked { style } else { 0 });
    root.is_of_part = rect.size() != shot.size;
    let mut views = vec![root];
    let mut next = 0;
    let mut pixels = 0;
    while let Some(view) = views.get(next) {
        let is_here =
            |portal: &PlacedPortal| Some(world.nodes[portal.node].room) == view.room && shot.shows(portal.node);
        let is_way_out = |portal: &PlacedPortal| shot.overlay.is_walked && Some(portal.contents) == view.room;
        let here = world.portals.iter().enumerate().filter(|(_, portal)| is_here(portal) || is_way_out(portal));
        let mut found: Vec<_> =
            here.filter_map(|(index, portal)| Some((through(view, shot, index, portal)?, portal))).collect();
        let distance = |portal: &PlacedPortal| portal.window.bounds.distance_to(view.world_from_view.translation);
        found.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        for (mut beyond, _) in found.into_iter().take(2 * MOST_VIEWS - 1 - views.len()) {
            beyond.room = beyond.room.filter(|_| {
                views.len() < MOST_VIEWS && pixels < MOST_PICTURES * shot.size.as_u64vec2().element_product()
            });
            pixels += beyond.rect.size().as_u64vec2().element_product();
            beyond.parent = next;
            let index = views.len();
            views[next].windows.push(index);
            views.push(beyond);
        }
        next += 1;
    }
    views
}
