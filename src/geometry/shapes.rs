//! The meshes of the built-in shapes, centred on the origin.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Heightfield, Mesh, MeshData};

/// A lattice of vertices, each given as a position and a normal. UVs run from 0 to 1, and the front is the side on
/// which U runs to the right while V runs down.
fn lattice(columns: usize, rows: usize, vertex: impl Fn(usize, usize, Vec2) -> (Vec3, Vec3)) -> MeshData {
    let mut mesh = MeshData::default();
    for row in 0..rows {
        for column in 0..columns {
            let uv = Vec2::new(column as f32 / (columns - 1) as f32, row as f32 / (rows - 1) as f32);
            let (position, normal) = vertex(column, row, uv);
            mesh.positions.push(position);
            mesh.normals.push(normal);
            mesh.uvs.push(uv);
            if column + 1 < columns && row + 1 < rows {
                let (here, below) = ((row * columns + column) as u32, ((row + 1) * columns + column) as u32);
                mesh.triangles.extend([[here, below, here + 1], [here + 1, below, below + 1]]);
            }
        }
    }
    mesh
}

fn listed_plane() -> MeshData {
    lattice(2, 2, |_, _, uv| (Vec3::new(uv.x - 0.5, 0.0, uv.y - 0.5), Vec3::Y))
}

fn listed_cube() -> MeshData {
    let mut mesh = MeshData::default();
    let walls = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| (normal, Vec3::NEG_Y));
    for (normal, down) in walls.into_iter().chain([(Vec3::Y, Vec3::Z), (Vec3::NEG_Y, Vec3::NEG_Z)]) {
        let right = normal.cross(down);
        let face = lattice(2, 2, |_, _, uv| (normal / 2.0 + right * (uv.x - 0.5) + down * (uv.y - 0.5), normal));
        mesh.append(&face, &glam::DAffine3::IDENTITY);
        mesh.uvs.extend(face.uvs);
    }
    mesh
}

fn listed_sphere() -> MeshData {
    const SEGMENTS: usize = 96;
    const RINGS: usize = 48;
    let mut mesh = lattice(SEGMENTS + 1, RINGS + 1, |column, row, uv| {
        // The seam and the poles repeat their vertices exactly, so that the surface is closed.
        let around = TAU * (column % SEGMENTS) as f32 / SEGMENTS as f32;
        let ring = if row % RINGS == 0 { 0.0 } else { (PI * uv.y).sin() };
        let normal = Vec3::new(-around.sin() * ring, (PI * uv.y).cos(), -around.cos() * ring);
        (normal, normal)
    });
    let at = |vertex: u32| mesh.positions[vertex as usize];
    mesh.triangles.retain(|&[a, b, c]| at(a) != at(c) && at(b) != at(c));
    mesh
}

pub fn plane(size: Vec2) -> Mesh {
    static UNIT: LazyLock<Arc<Mesh>> = LazyLock::new(|| Arc::new(Mesh::new(listed_plane())));
    Mesh::stretched(UNIT.clone(), Vec3::new(size.x, 1.0, size.y), false)
}

/// With `uvs_in_metres` a texture keeps one scale on all faces; without, each face shows it once.
pub fn cuboid(size: Vec3, uvs_in_metres: bool) -> Mesh {
    static UNIT: LazyLock<Arc<Mesh>> = LazyLock::new(|| Arc::new(Mesh::new(listed_cube())));
    Mesh::stretched(UNIT.clone(), size, uvs_in_metres)
}

pub fn sphere(radius: f32) -> Mesh {
    static UNIT: LazyLock<Arc<Mesh>> = LazyLock::new(|| Arc::new(Mesh::new(listed_sphere())));
    Mesh::stretched(UNIT.clone(), Vec3::splat(radius), false)
}

/// One of the three shapes above at its size. `pieces.wgsl` does the same.
pub(super) fn stretched(unit: &MeshData, size: Vec3, uvs_in_metres: bool) -> MeshData {
    let mut mesh = MeshData { positions: unit.positions.iter().map(|point| point * size).collect(), ..unit.clone() };
    for (uv, normal) in mesh.uvs.iter_mut().zip(&unit.normals).filter(|_| uvs_in_metres) {
        *uv *= if normal.x != 0.0 {
            size.zy()
        } else if normal.y != 0.0 {
            size.xz()
        } else {
            size.xy()
        };
    }
    mesh
}

/// A vertex for each height. `terrain.wgsl` does the same.
pub(super) fn heightfield(field: &Heightfield) -> MeshData {
    lattice(field.map.columns, field.map.rows(), |column, row, _| {
        let here = UVec2::new(column as u32, row as u32);
        (field.point(here), field.normal(here, 1))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_triangle_faces_the_way_of_its_normals() {
        let map = crate::geometry::Heightmap::new(3, vec![0.0, 0.1, 0.0, 0.2, 0.3, 0.1]);
        let bump = Mesh::of_heights(Heightfield::new(Arc::new(map), Vec3::ONE));
        for mesh in [plane(Vec2::ONE), cuboid(Vec3::new(1.0, 2.0, 3.0), false), sphere(2.0), bump] {
            for (index, triangle) in mesh.triangles.iter().enumerate() {
                let [a, b, c] = mesh.corners(index as u32);
                assert!((b - a).cross(c - a).normalize().as_vec3().dot(mesh.normals[triangle[0] as usize]) > 0.8);
            }
        }
    }
}
