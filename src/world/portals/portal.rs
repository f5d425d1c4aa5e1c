//! A portal in its place, and its opening.

use std::f64::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3};

use crate::geometry::cast::Solid;
use crate::geometry::{Mesh, MeshData, Outline, ring};
use crate::import::{self, Drawing, Library, refuse};
use crate::scene::{Portal, Window};
use crate::world::ground::{NodeId, Placed, Room, RoomId, ShapeCache};

pub struct PlacedPortal {
    pub node: NodeId,
    pub portal: Portal,
    /// The opening.
    pub window: Solid,
    /// At its centre, with +Z out of its front, and no scale.
    pub frame: DAffine3,
    pub contents: RoomId,
    /// A place in [`Space::portals`].
    pub link: Option<usize>,
    /// The families of the `hides` nodes.
    pub hides: Vec<Range<NodeId>>,
}

/// All that portals' rules and a walker read of a world.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub nodes: &'a [Placed],
    pub rooms: &'a [Room],
    pub portals: &'a [PlacedPortal],
}

impl<'a> Space<'a> {
    pub(super) fn name(&self, id: NodeId) -> &str {
        &self.nodes[id].node.name
    }

    /// The portals that a room lies within, from its own outwards.
    pub fn holders(self, room: RoomId) -> impl Iterator<Item = &'a PlacedPortal> {
        let holder = move |room: RoomId| room.checked_sub(1).map(|portal| &self.portals[portal]);
        std::iter::successors(holder(room), move |portal| holder(self.nodes[portal.node].room))
    }
}

impl PlacedPortal {
    pub fn centre(&self) -> DVec3 {
        self.frame.translation
    }

    pub fn normal(&self) -> DVec3 {
        self.frame.matrix3.z_axis
    }

    /// Negative behind it.
    pub fn distance_in_front(&self, point: DVec3) -> f64 {
        (point - self.centre()).dot(self.normal())
    }

    /// Whether a point lies straight in front of the opening, or straight behind it.
    pub fn frames(&self, point: DVec3) -> bool {
        let before = point + self.normal() * (1.0 - self.distance_in_front(point));
        self.window.cast(before, -self.normal(), 2.0).is_some()
    }

    /// Carries what is in front of this portal to behind `exit`, to look out of its front.
    pub fn transform_to(&self, exit: &Self) -> DAffine3 {
        exit.frame * DAffine3::from_rotation_y(PI) * self.frame.inverse()
    }
}

pub fn rigid_frame(world_from_node: &DAffine3) -> DAffine3 {
    let DMat3 { x_axis, y_axis, z_axis } = world_from_node.matrix3;
    let across = x_axis.cross(y_axis).normalize_or(DVec3::Z);
    let (up, front) = (y_axis.normalize_or(DVec3::Y), across * across.dot(z_axis).signum());
    DAffine3::from_cols(up.cross(front), up, front, world_from_node.translation)
}

/// The opening in the XY plane, filling the square from -0.5 to 0.5.
pub fn window_mesh(portal: &Portal, library: &Library, shapes: &mut ShapeCache) -> import::Result<Arc<Mesh>> {
    let arc = |from: f64, to: f64| (0..=48).map(move |i| DVec2::from_angle(from + (to - from) * f64::from(i) / 48.0));
    let mut cached = |name, asset, shape: f32, outline: &dyn Fn() -> Outline| {
        shapes.mesh(name, asset, Vec3::splat(shape), || Mesh::new(stretched(&outline())))
    };
    let polygon = |points: Vec<DVec2>| Outline::new(&[ring(&points)]);
    let mesh = match &portal.window {
        Window::Rectangle => {
            cached("rectangle", None, 0.0, &|| polygon(vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]))
        }
        Window::Ellipse => cached("ellipse", None, 0.0, &|| polygon(arc(0.0, PI).chain(arc(PI, TAU)).collect())),
        Window::Arch => {
            let leg = (2.0 * portal.size.y / portal.size.x - 1.0).max(0.0);
            cached("arch", None, leg as f32, &|| {
                polygon(arc(0.0, PI).chain([DVec2::new(-1.0, -leg), DVec2::new(1.0, -leg)]).collect())
            })
        }
        Window::Polygon { points } if points.len() > crate::scene::limits::OUTLINE_POINTS => {
            refuse!("its window has too many points")
        }
        Window::Polygon { points } => Arc::new(Mesh::new(stretched(&polygon(points.clone())))),
        Window::Svg { file } => {
            let drawing = library.get::<Drawing>(file)?;
            let upright = drawing
                .outline(None, 180.0, true)
                .map_err(|cause| import::ImportError::because(format!("{file}: {cause}")))?;
            cached("drawn window", Some(drawing.revision), 0.0, &|| upright.clone())
        }
    };
    if mesh.triangles.is_empty() {
        refuse!("its `window` has no area");
    }
    Ok(mesh)
}

fn stretched(outline: &Outline) -> MeshData {
    let (min, max) = outline.extent();
    let (points, triangles) = outline.tessellate();
    let positions =
        points.iter().map(|point| ((point.as_dvec2() - min) / (max - min) - 0.5).as_vec2().extend(0.0)).collect();
    MeshData { positions, triangles, ..MeshData::default() }
}
