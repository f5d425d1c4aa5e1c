//! The meshes of the built-in shapes, centred on the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::MeshData;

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

pub fn plane(size: Vec2) -> MeshData {
    lattice(2, 2, |_, _, uv| (Vec3::new((uv.x - 0.5) * size.x, 0.0, (uv.y - 0.5) * size.y), Vec3::Y))
}

/// With `uvs_in_metres` a texture keeps one scale on all faces; without, each face shows it once.
pub fn cuboid(size: Vec3, uvs_in_metres: bool) -> MeshData {
    let mut mesh = MeshData::default();
    let walls = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| (normal, Vec3::NEG_Y));
    for (normal, down) in walls.into_iter().chain([(Vec3::Y, Vec3::Z), (Vec3::NEG_Y, Vec3::NEG_Z)]) {
        let right = normal.cross(down);
        let face =
            lattice(2, 2, |_, _, uv| ((normal / 2.0 + right * (uv.x - 0.5) + down * (uv.y - 0.5)) * size, normal));
        let extent = if uvs_in_metres { Vec2::new(right.dot(size), down.dot(size)).abs() } else { Vec2::ONE };
        mesh.append(&face, &glam::DAffine3::IDENTITY);
        mesh.uvs.extend(face.uvs.iter().map(|&uv| uv * extent));
    }
    mesh
}

pub fn sphere(radius: f32) -> MeshData {
    const SEGMENTS: usize = 96;
    const RINGS: usize = 48;
    let mut mesh = lattice(SEGMENTS + 1, RINGS + 1, |column, row, uv| {
        // The seam and the poles repeat their vertices exactly, so that the surface is closed.
        let around = TAU * (column % SEGMENTS) as f32 / SEGMENTS as f32;
        let ring = if row % RINGS == 0 { 0.0 } else { (PI * uv.y).sin() };
        let normal = Vec3::new(-around.sin() * ring, (PI * uv.y).cos(), -around.cos() * ring);
        (normal * radius, normal)
    });
    let at = |vertex: u32| mesh.positions[vertex as usize];
    mesh.triangles.retain(|&[a, b, c]| at(a) != at(c) && at(b) != at(c));
    mesh
}

/// A vertex for each of `heights`, which run from 0 to 1, row by row from -Z.
pub fn heightfield(heights: &[f32], columns: usize, size: Vec3) -> MeshData {
    let rows = heights.len() / columns;
    let point = |column: usize, row: usize| {
        let share = |index: usize, count: usize| index as f64 / (count - 1) as f64 - 0.5;
        let unit = glam::DVec3::new(share(column, columns), heights[row * columns + column].into(), share(row, rows));
        (unit * size.as_dvec3()).as_vec3()
    };
    lattice(columns, rows, |column, row, _| {
        let east = point((column + 1).min(columns - 1), row) - point(column.saturating_sub(1), row);
        let south = point(column, (row + 1).min(rows - 1)) - point(column, row.saturating_sub(1));
        (point(column, row), south.cross(east).normalize_or(Vec3::Y))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_triangle_faces_the_way_of_its_normals() {
        let bump = heightfield(&[0.0, 0.1, 0.0, 0.2, 0.3, 0.1], 3, Vec3::ONE);
        for mesh in [plane(Vec2::ONE), cuboid(Vec3::new(1.0, 2.0, 3.0), false), sphere(2.0), bump] {
            for (index, triangle) in mesh.triangles.iter().enumerate() {
                let [a, b, c] = mesh.corners(index as u32);
                assert!((b - a).cross(c - a).normalize().as_vec3().dot(mesh.normals[triangle[0] as usize]) > 0.8);
            }
        }
    }
}
