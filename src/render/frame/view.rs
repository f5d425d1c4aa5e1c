//! One view of a frame: the camera's own, or that through a portal.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4, IVec3, Mat4, UVec2, Vec3, Vec4, Vec4Swizzles};

use super::shot::Shot;
use crate::geometry::{Bounds, cell};
use crate::render::device::{padded, shader_struct};
use crate::scene::Color;
use crate::world::{Lens, RoomId};

/// Matches `windows.wgsl`.
const NEAREST_WINDOW: f64 = 1e-5;

/// Pixels from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: UVec2,
    pub max: UVec2,
}

impl Rect {
    pub fn size(self) -> UVec2 {
        self.max - self.min
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn scissor(self, pass: &mut wgpu::RenderPass) {
        pass.set_scissor_rect(self.min.x, self.min.y, self.size().x, self.size().y);
    }
}

/// Planes in world space, with the inside on their positive side.
pub struct Frustum(Vec<DVec4>);

impl FromIterator<DVec4> for Frustum {
    fn from_iter<I: IntoIterator<Item = DVec4>>(planes: I) -> Self {
        Self(planes.into_iter().map(|plane| plane / plane.xyz().length()).collect())
    }
}

impl Frustum {
    /// How far a point lies inside the nearest plane.
    pub fn depth_of(&self, point: DVec3) -> f64 {
        let inside = self.0.iter().map(|plane| plane.dot(point.extend(1.0)));
        inside.fold(f64::INFINITY, |least, inside| if inside < least { inside } else { least })
    }

    pub fn meets(&self, bounds: Bounds) -> bool {
        let (centre, reach) = (bounds.centre().extend(1.0), bounds.size() / 2.0);
        !bounds.is_empty() && self.0.iter().all(|plane| plane.dot(centre) + plane.xyz().abs().dot(reach) >= 0.0)
    }
}

pub struct View {
    /// `None` where the recursion ends.
    pub room: Option<RoomId>,
    pub world_from_view: DAffine3,
    pub view_from_world: DAffine3,
    pub clip_plane: Option<DVec4>,
    pub rect: Rect,
    /// Whether the frame draws only a part of the picture.
    pub is_of_part: bool,
    pub frustum: Frustum,
    pub level: u32,
    pub links: u32,
    pub background: Option<Color>,
    /// The portal that this view is seen through, as a place in the world's portals.
    pub portal: Option<usize>,
    /// The style of its background, as the shaders number it.
    pub style: u32,
    /// Places in the list of views: the one that holds its window, and those that it holds, nearest first.
    pub parent: usize,
    pub windows: Vec<usize>,
    pub lens: Lens,
    pub size: DVec2,
}

shader_struct! {
    #[derive(Default)]
    pub struct ViewUniform as "View" {
        pub clip_from_view: Mat4,
        pub view_from_world: [Vec4; 3],
        pub eye: Vec3,
        pub index: u32,
        pub eye_cell: IVec3,
        pub sample: u32,
        pub clip_plane: Vec4,
        pub near: f32,
        pub ortho_range: f32,
        pub texture_blur: f32,
        pub skips_back_faces: u32,
    }
}

shader_struct! {
    #[derive(Default)]
    pub struct DrawUniform as "Draw" {
        pub world_from_window: Mat4,
        pub color: Vec4,
        pub sole: Vec4,
        pub style: u32,
        pub depth: f32,
        pub height: f32,
        pub padding: u32,
        pub window_cell: IVec3,
        pub width: f32,
    }
}

impl View {
    pub fn new(shot: &Shot, world_from_view: DAffine3, rect: Rect, clip_plane: Option<DVec4>) -> Self {
        let (lens, size, view_from_world) = (shot.viewpoint.lens, shot.size.as_dvec2(), world_from_view.inverse());
        let extent = |pixel: DVec2| (pixel - size / 2.0) * DVec2::new(2.0, -2.0) / size.y * lens.half_height(1.0);
        let (top_left, bottom_right) = (extent(rect.min.as_dvec2() - 1.0), extent(rect.max.as_dvec2() + 1.0));
        // In perspective a side's offset grows with depth.
        let side = |axis: DVec2, offset: f64| match lens {
            Lens::Perspective { .. } => DVec4::new(axis.x, axis.y, offset, 0.0),
            Lens::Orthographic { .. } => DVec4::new(axis.x, axis.y, 0.0, -offset),
        };
        let sides = [
            side(DVec2::X, top_left.x),
            side(-DVec2::X, -bottom_right.x),
            side(DVec2::Y, bottom_right.y),
            side(-DVec2::Y, -top_left.y),
        ];
        let planes =
            sides.into_iter().chain([DVec4::NEG_Z]).map(|plane| DMat4::from(view_from_world).transpose() * plane);
        Self {
            room: Some(shot.viewpoint.room),
            world_from_view,
            view_from_world,
            clip_plane,
            rect,
            is_of_part: false,
            frustum: planes.chain(clip_plane).collect(),
            level: 0,
            links: 0,
            background: shot.world.scene.background,
            portal: None,
            style: 0,
            parent: 0,
            windows: Vec::new(),
            lens,
            size,
        }
    }

    /// The least depth of a box; negative if it reaches behind the eye.
    pub fn nearest_depth(&self, bounds: Bounds) -> f64 {
        let forward = -self.world_from_view.matrix3.z_axis;
        forward.dot(bounds.centre() - self.world_from_view.translation) - forward.abs().dot(bounds.size() / 2.0)
    }

    /// In metres.
    pub fn pixel_size(&self, depth: f64) -> f64 {
        2.0 * self.lens.half_height(depth.max(0.0)) / self.size.y
    }

    /// The pixels of this view that a box may cover, with `margin` more on each side.
    pub fn rect_of(&self, bounds: Bounds, margin: f64) -> Option<Rect> {
        self.frustum.meets(bounds).then(|| self.rect_of_hull(&bounds.corners(), margin))?
    }

    pub fn rect_of_hull(&self, corners: &[DVec3], margin: f64) -> Option<Rect> {
        let seen: Vec<_> = corners.iter().map(|&corner| self.view_from_world.transform_point3(corner)).collect();
        let (ahead, behind): (Vec<DVec3>, Vec<DVec3>) = seen.iter().partition(|point| -point.z >= NEAREST_WINDOW);
        let crossings =
            ahead.iter().flat_map(|&a| behind.iter().map(move |&b| a.lerp(b, (-NEAREST_WINDOW - a.z) / (b.z - a.z))));
        let pixel = |point: DVec3| self.size / 2.0 + DVec2::new(point.x, -point.y) / self.pixel_size(-point.z);
        let pixels = ahead.iter().copied().chain(crossings).map(pixel);
        let (min, max) =
            pixels.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), pixel| (min.min(pixel), max.max(pixel)));
        let rect = Rect {
            min: (min - margin - 1.0).as_uvec2().max(self.rect.min),
            max: (max + margin + 2.0).as_uvec2().min(self.rect.max),
        };
        rect.min.cmplt(rect.max).all().then_some(rect)
    }

    pub fn uniform(&self, index: usize, shared: ViewUniform) -> ViewUniform {
        let (eye_cell, eye) = cell::split(self.world_from_view.translation);
        ViewUniform {
            view_from_world: padded(self.view_from_world.matrix3),
            eye,
            eye_cell,
            index: index as u32,
            clip_plane: self
                .clip_plane
                .map_or(Vec4::W, |plane| (DMat4::from(self.world_from_view).transpose() * plane).as_vec4()),
            ..shared
        }
    }
}

/// The projection that all views share. `jitter` is in pixels.
pub fn projection(shot: &Shot, views: &[View], jitter: DVec2) -> ViewUniform {
    let (size, near) = (shot.size.as_dvec2(), shot.viewpoint.near);
    let zoom = DVec2::new(size.y / size.x, 1.0) / shot.viewpoint.lens.half_height(1.0);
    let (depth_row, w_row, ortho_range) = match shot.viewpoint.lens {
        Lens::Perspective { .. } => (DVec4::W * near, DVec4::NEG_Z, 0.0),
        // Orthographic depth is linear, so the range is no longer than it has to be.
        Lens::Orthographic { .. } => {
            let farthest = |view: &View| {
                let in_room = shot.world.nodes.iter().filter(|placed| Some(placed.room) == view.room && placed.visible);
                let bounds: Bounds = in_room.map(|placed| placed.bounds).collect();
                if bounds.is_empty() { 0.0 } else { view.nearest_depth(bounds) + 2.0 * bounds.radius() }
            };
            let range = views.iter().map(farthest).fold(1.0, f64::max) * 1.01;
            (DVec4::new(0.0, 0.0, 1.0 / range, 1.0 + near / range), DVec4::W, range)
        }
    };
    let shift = jitter * DVec2::new(-2.0, 2.0) / size;
    let rows =
        DMat4::from_cols(DVec4::X * zoom.x + w_row * shift.x, DVec4::Y * zoom.y + w_row * shift.y, depth_row, w_row);
    ViewUniform {
        clip_from_view: rows.transpose().as_mat4(),
        near: near as f32,
        ortho_range: ortho_range as f32,
        ..Default::default()
    }
}
