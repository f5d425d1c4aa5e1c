//! What carving does to one mesh, told so that any attribute can follow.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::section::{Cut, Patch, Triangle};
use crate::export::holes::pressed;
use crate::geometry::cast::Solid;
use crate::geometry::{Mesh, MeshData};

#[derive(Default)]
pub struct Carving {
    /// The triangles that go, in order.
    pub gone: Vec<u32>,
    pub vertices: Vec<NewVertex>,
    /// The new vertices are numbered after the mesh's own.
    pub triangles: Vec<[u32; 3]>,
    /// Hard prints are cut into the mesh that soft ones leave.
    pub then: Option<(Arc<Mesh>, Box<Carving>)>,
}

pub struct NewVertex {
    /// In the mesh's own frame, as is the normal.
    pub position: DVec3,
    /// The mesh's triangle that it lies in or under, and the weights of that one's corners.
    pub triangle: u32,
    pub weights: Vec3,
    /// Of a wall or a floor.
    pub normal: Option<Vec3>,
    /// The colour is multiplied by the first, and then the second is added.
    pub shade: Vec3,
    pub paint: Vec3,
}

/// Of a point's shadow on a triangle, cast along `direction`.
pub(super) fn weights([a, b, c]: Triangle, point: DVec3, direction: DVec3) -> DVec3 {
    let parts = DVec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).cross(point - from).dot(direction)));
    Some(parts / parts.element_sum()).filter(|weights| weights.abs().max_element() < 1e6).unwrap_or(DVec3::X)
}

/// Near zero, single precision would keep the last bits in which neighbours differ.
fn rounded(point: DVec3) -> DVec3 {
    const STEPS_PER_METRE: f64 = (1 << 24) as f64;
    /// Of a step. Round numbers, which levels are full of, must not lie where the rounding tips over.
    const OFFSET: f64 = 0.123;
    (point * STEPS_PER_METRE + OFFSET).floor() / STEPS_PER_METRE
}

impl Carving {
    /// `vertex` gives one of the mesh's own vertices, or a new one, for a point in the world and in the mesh.
    fn add(&mut self, solid: &Solid, patch: &Patch, vertex: impl Fn(DVec3, DVec3) -> Result<u32, NewVertex>) {
        let (mesh_from_world, is_mirrored) =
            (solid.world_from_mesh.matrix3.inverse(), solid.world_from_mesh.matrix3.determinant() < 0.0);
        let mut number =
            |&point: &DVec3| match vertex(point, mesh_from_world * (point - solid.world_from_mesh.translation)) {
                Ok(own) => (own, solid.mesh.positions[own as usize]),
                Err(new) => {
                    let numbered = ((solid.mesh.positions.len() + self.vertices.len()) as u32, new.position.as_vec3());
                    self.vertices.push(new);
                    numbered
                }
            };
        let numbered: Vec<(u32, Vec3)> = patch.points.iter().map(&mut number).collect();
        for [a, b, c] in patch.triangles.iter().map(|triangle| triangle.map(|corner| numbered[corner as usize])) {
            if a.1 != b.1 && b.1 != c.1 && c.1 != a.1 {
                self.triangles.push(if is_mirrored { [a.0, c.0, b.0] } else { [a.0, b.0, c.0] });
            }
        }
    }

    /// Puts what is left of a triangle in its place.
    pub fn replace(&mut self, solid: &Solid, triangle: u32, rest: &Patch) {
        let (corners @ [a, b, c], in_world) = (solid.mesh.corners(triangle), solid.corners(triangle));
        self.gone.push(triangle);
        self.add(solid, rest, |point, position| {
            match in_world.iter().position(|corner| corner.distance(point) < 1e-9) {
                Some(corner) => Ok(solid.mesh.triangles[triangle as usize][corner]),
                None => Err(NewVertex {
                    position: rounded(position),
                    triangle,
                    weights: weights(corners, position, (b - a).cross(c - a)).as_vec3(),
                    normal: None,
                    shade: Vec3::ONE,
                    paint: Vec3::ZERO,
                }),
            }
        });
    }

    /// Adds a wall or a floor. Each of its points takes after the triangle of `cover` that lies over it.
    pub fn line(&mut self, solid: &Solid, cut: &Cut, cover: &[(u32, Triangle)], patch: &Patch) {
        let normal = solid.world_from_mesh.matrix3.mul_transpose_vec3(patch.normal).normalize().as_vec3();
        self.add(solid, patch, |point, position| {
            let in_cut = cut.cut_from_world.transform_point3(point);
            let over = cover.iter().map(|&(triangle, corners)| (triangle, corners, weights(corners, in_cut, DVec3::Y)));
            let (triangle, corners, weights) =
                over.max_by(|a, b| a.2.min_element().total_cmp(&b.2.min_element())).expect("a lining has a cover");
            let sunk = (weights.dot(corners.map(|corner| corner.y).into()) - in_cut.y)
                * cut.world_from_cut.matrix3.y_axis.length();
            let own = (0..3).find(|&corner| {
                corners[corner].xz().distance(in_cut.xz()) + (corners[corner].y - in_cut.y).abs() < 1e-9
            });
            let position = own.map_or(rounded(position), |corner| solid.mesh.corners(triangle)[corner]);
            Err(NewVertex {
                position,
                triangle,
                weights: weights.as_vec3(),
                normal: Some(normal),
                shade: Vec3::splat(pressed(sunk)),
                paint: Vec3::ZERO,
            })
        });
    }

    pub fn triangles_after(&self, before: &[[u32; 3]]) -> Vec<[u32; 3]> {
        let mut gone = self.gone.iter().copied().peekable();
        let kept = (0..).zip(before).filter(|(number, _)| gone.next_if_eq(number).is_none());
        kept.map(|(_, triangle)| triangle).chain(&self.triangles).copied().collect()
    }

    /// The positions and triangles that it leaves.
    pub fn shape_after(&self, before: &MeshData) -> MeshData {
        let positions =
            before.positions.iter().copied().chain(self.vertices.iter().map(|vertex| vertex.position.as_vec3()));
        MeshData {
            positions: positions.collect(),
            triangles: self.triangles_after(&before.triangles),
            ..MeshData::default()
        }
    }

    pub fn added_triangles(&self) -> usize {
        self.triangles.len().saturating_sub(self.gone.len())
            + self.then.as_ref().map_or(0, |(_, then)| then.added_triangles())
    }

    /// Adds another's work, which was done after this one's.
    pub fn append(&mut self, other: Self, own_vertices: usize) {
        let moved =
            |vertex: u32| if vertex as usize >= own_vertices { vertex + self.vertices.len() as u32 } else { vertex };
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(moved)));
        self.gone.extend(other.gone);
        self.vertices.extend(other.vertices);
    }
}
