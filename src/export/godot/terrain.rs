//! Large heightmaps, thinned to what Godot can import, draw and collide with.

use std::collections::HashMap;

use glam::{DVec3, UVec2, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter, simplify_with_locks};
use rayon::prelude::*;

use crate::Error;
use crate::export::holes::holes_of;
use crate::geometry::{Bounds, Heightfield, Mesh, MeshData};
use crate::import::Library;
use crate::progress::Progress;
use crate::world::{Piece, World};

/// As many as a heightmap of 1,025 a side has. The tests' terrains are small.
const MOST_TRIANGLES: usize = if cfg!(test) { 1 << 15 } else { 1 << 21 };
/// Each square of 2 to the power of this many cells is thinned alone, and keeps its border.
const BLOCK_LEVEL: u32 = if cfg!(test) { 6 } else { 8 };
/// In metres. What strays less than this goes even where there is room for it.
const UNSEEN: f32 = 0.0002;
/// Cells under more objects than this would leave no triangles for the rest.
const MOST_OBJECTS: usize = 50_000;

/// A flag for each vertex, row by row.
struct Kept {
    columns: usize,
    flags: Vec<bool>,
}

impl Kept {
    /// Under every print and groove, and where objects and portals stand.
    fn of(world: &World, piece: &Piece, field: &Heightfield) -> Self {
        let room = world.nodes[piece.node].room;
        let is_here = |node: usize| node != piece.node && world.nodes[node].room == room && world.nodes[node].visible;
        let marks = world.marks().filter(|(node, _)| is_here(*node)).flat_map(|(_, marks)| &marks.list);
        let holes = holes_of(world);
        let prints = holes.iter().filter(|hole| is_here(hole.node)).map(|hole| hole.bounds());
        let standing = (0..world.nodes.len()).filter(|&node| is_here(node) && !world.nodes[node].is_of_ground);
        let boxes = standing.map(|node| world.nodes[node].bounds).filter(|bounds| !bounds.is_empty());
        let feet = boxes.take(MOST_OBJECTS).map(|bounds| Bounds::around([bounds.centre().with_y(bounds.min.y)]));
        let (columns, mesh_from_world) = (field.map.columns, piece.solid.world_from_mesh.inverse());
        let mut flags = vec![false; field.map.heights.len()];
        for bounds in marks.map(|mark| mark.bounds).chain(prints).chain(feet) {
            let [first, last] = field.vertices_under(bounds.transformed(&mesh_from_world));
            for row in first.y..=last.y {
                flags[row as usize * columns..][first.x as usize..=last.x as usize].fill(true);
            }
        }
        Self { columns, flags }
    }

    fn has(&self, vertex: UVec2) -> bool {
        self.flags[vertex.y as usize * self.columns + vertex.x as usize]
    }
}

/// Thinning leaves triangles that stand on edge, with their corners in a row from above, and those would be tiny walls.
/// Each gives its middle corner to the triangle beyond its long side.
fn lay_flat(triangles: &mut [[u32; 3]], vertices: &[UVec2]) {
    let at = |corner: u32| vertices[corner as usize].as_i64vec2();
    let is_on_edge = |[a, b, c]: [u32; 3]| (at(b) - at(a)).perp_dot(at(c) - at(a)) == 0;
    let turns = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let sides = |place: usize, triangle: [u32; 3]| turns(triangle).map(|[a, b, c]| ((a, b), (place, c)));
    let mut beside: HashMap<_, _> = triangles.iter().enumerate().flat_map(|(place, &own)| sides(place, own)).collect();
    let mut left = Vec::from_iter((0..triangles.len()).filter(|&place| is_on_edge(triangles[place])));
    // One that leans on another has to wait for it.
    let mut count = usize::MAX;
    while left.len() < count {
        count = left.len();
        left.retain(|&place| {
            let length = |&[a, _, c]: &[u32; 3]| at(a).distance_squared(at(c));
            let [a, middle, c] = turns(triangles[place]).into_iter().max_by_key(length).expect("there are three");
            let beyond = beside.get(&(a, c)).filter(|(other, _)| !is_on_edge(triangles[*other]));
            let Some(&(other, far)) = beyond else { return true };
            (triangles[place], triangles[other]) = ([a, middle, far], [middle, c, far]);
            beside.remove(&(a, c));
            beside.remove(&(c, a));
            beside.extend([place, other].into_iter().flat_map(|place| sides(place, triangles[place])));
            false
        });
    }
}

/// The corners of what is left of the triangles between two vertices. Cells whose corners are all kept stay as they are.
fn thinned_block(field: &Heightfield, kept: &Kept, [first, last]: [UVec2; 2], share: f64, metres: Vec3) -> Vec<UVec2> {
    let vertices = Vec::from_iter((first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| UVec2::new(x, y))));
    let points = Vec::from_iter(vertices.iter().map(|&vertex| (field.point(vertex) - field.point(first)) * metres));
    let locks = Vec::from_iter(vertices.iter().map(|&vertex| kept.has(vertex)));
    let (columns, mut exact, mut free) = (last.x - first.x + 1, Vec::new(), Vec::new());
    for here in (0..).zip(&vertices).filter(|(_, vertex)| vertex.cmplt(last).all()).map(|(here, _)| here) {
        let cell = [here, here + columns, here + 1, here + 1, here + columns, here + columns + 1];
        if cell.iter().all(|&corner| locks[corner as usize]) { exact.extend(cell) } else { free.extend(cell) }
    }
    let points = VertexDataAdapter::new(bytemuck::cast_slice(&points), size_of::<Vec3>(), 0).expect("they are whole");
    let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Regularize;
    // Joining a kept vertex to coarser ground takes a few triangles too.
    let most = (free.len() as f64 * share) as usize + 3 * locks.iter().filter(|&&is_kept| is_kept).count();
    let mut left = simplify_with_locks(&free, &points, &locks, 0, UNSEEN, options, None);
    if left.len() > most {
        left = simplify_with_locks(&left, &points, &locks, most, f32::MAX, options, None);
    }
    lay_flat(left.as_chunks_mut().0, &vertices);
    exact.into_iter().chain(left).map(|corner| vertices[corner as usize]).collect()
}

fn thinned(world: &World, piece: &Piece, field: &Heightfield, progress: &Progress) -> Result<Mesh, Error> {
    let (kept, share) = (Kept::of(world, piece, field), MOST_TRIANGLES as f64 / field.triangle_count() as f64);
    let metres = Vec3::from([0, 1, 2].map(|axis| piece.solid.world_from_mesh.matrix3.col(axis).length() as f32));
    let blocks = Vec::from_iter(field.map.blocks(BLOCK_LEVEL).map(|block| field.map.corners_of(block)));
    let thin = |&block: &[UVec2; 2]| progress.reach(0.0).map(|()| thinned_block(field, &kept, block, share, metres));
    let corners = blocks.par_iter().map(thin).collect::<Result<Vec<_>, _>>()?;
    // Sparse vertices would each show one bump's slope.
    let (mut mesh, mut numbers, apart) = (MeshData::default(), HashMap::new(), (0.5 / share.sqrt()).ceil() as u32);
    for triangle in corners.iter().flat_map(|corners| corners.as_chunks::<3>().0) {
        let numbered = triangle.map(|vertex| {
            *numbers.entry(vertex).or_insert_with(|| {
                mesh.positions.push(field.point(vertex));
                mesh.normals.push(field.normal(vertex, if kept.has(vertex) { 1 } else { apart }));
                mesh.uvs.push(vertex.as_vec2() / field.map.cells().as_vec2());
                mesh.positions.len() as u32 - 1
            })
        });
        mesh.triangles.push(numbered);
    }
    Ok(Mesh::new(mesh))
}

/// In metres, at the middles of the new triangles.
fn furthest_stray(piece: &Piece, field: &Heightfield, thinned: &Mesh) -> f64 {
    let whole = crate::geometry::cast::Solid::new(piece.solid.mesh.clone(), glam::DAffine3::IDENTITY);
    let top = field.bounds().max.y + 1.0;
    let stray = |triangle: u32| {
        let middle = thinned.corners(triangle).iter().sum::<DVec3>() / 3.0;
        whole.cast_down(middle.with_y(top), f64::MAX).map_or(0.0, |hit| (hit.point.y - middle.y).abs())
    };
    let furthest = (0..thinned.triangle_count() as u32).into_par_iter().map(stray).reduce(|| 0.0, f64::max);
    furthest * piece.solid.world_from_mesh.matrix3.y_axis.length()
}

/// The world with its large heightmaps thinned, and a warning for each. `None` if it has none.
pub fn with_playable_terrain(
    world: &World,
    library: &Library,
    progress: &Progress,
) -> Result<Option<(World, Vec<String>)>, Error> {
    let (mut meshes, mut warnings) = (Vec::new(), Vec::new());
    for (place, piece) in world.pieces.iter().enumerate() {
        let is_exported = !world.nodes[piece.node].node.kind.is_reference();
        let is_large = |field: &&Heightfield| is_exported && field.triangle_count() > MOST_TRIANGLES;
        let Some(field) = piece.solid.mesh.heightfield().filter(is_large) else { continue };
        let mesh = thinned(world, piece, field, progress)?;
        warnings.push(format!(
            "node \"{}\": its {} triangles are thinned to {} for Godot, and stray by up to about {:.3} m, but not under prints or objects",
            world.name(piece.node),
            field.triangle_count(),
            mesh.triangle_count(),
            furthest_stray(piece, field, &mesh)
        ));
        meshes.push((place, mesh));
    }
    Ok((!meshes.is_empty()).then(|| (World::new(&world.scene, library).with_meshes(meshes), warnings)))
}

#[cfg(test)]
mod tests {
    use glam::Vec3Swizzles;

    use super::*;
    use crate::scene;

    #[test]
    fn thinned_terrain_has_no_cracks_and_is_exact_under_prints_and_objects() {
        let (folder, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
        let height = |x: u32, y: u32| 30_000.0 + 20_000.0 * (x as f32 / 30.0).sin() * (y as f32 / 41.0).cos();
        let map =
            image::ImageBuffer::from_fn(300, 270, |x, y| image::Luma([(height(x, y) + rng.f32() * 150.0) as u16]));
        map.save(folder.path().join("hills.png")).unwrap();
        let text = r#"(version: 3, nodes: [
            (name: "hills", rotation: (0, 25, 0), kind: Object(shape: Heightmap(file: "hills.png", size: (100, 90), height: 8), ground: true)),
            (name: "post", position: (5, 9, 7), kind: Object(shape: Box(size: (1, 2, 1)))),
            (name: "walk", kind: Trail(medium: "snow", above: 9, anchors: [(position: (-20, 0, 0)), (position: (20, 0, 9))])),
            (name: "run", kind: Trail(above: 9, anchors: [(position: (0, 0, -20)), (position: (3, 0, 20))]))])"#;
        let library = Library::new(folder.path());
        let whole = World::new(&scene::parse(text).unwrap(), &library);
        let (thin, warnings) = with_playable_terrain(&whole, &library, &Progress::default()).unwrap().unwrap();
        let mesh = &thin.pieces[0].solid.mesh;
        assert!(mesh.triangle_count() < MOST_TRIANGLES * 5 / 4 && warnings.len() == 1, "{warnings:?}");
        assert!(!whole.pieces[0].solid.mesh.is_listed() && whole.print_count() > 100);
        let area = |[a, b, c]: [DVec3; 3]| ((b - a).xz().perp_dot((c - a).xz()) / 2.0).abs();
        let covered: f64 = (0..mesh.triangle_count() as u32).map(|triangle| area(mesh.corners(triangle))).sum();
        assert!((0..mesh.triangle_count() as u32).all(|triangle| area(mesh.corners(triangle)) > 0.01));
        assert!((covered - 9000.0).abs() < 0.05, "{covered}");
        let stray = |at: DVec3| {
            let [own, exact] =
                [&thin, &whole].map(|world| world.rooms[0].ground.cast_down(at.with_y(20.0), 40.0).unwrap());
            (own.point.y - exact.point.y).abs()
        };
        let prints = whole.trails.iter().flat_map(|trail| trail.prints()).map(|(_, print)| print.position + 0.04);
        assert!(prints.chain([DVec3::new(5.0, 0.0, 7.0)]).all(|at| stray(at) < 1e-6));
        let furthest = (0..5000).map(|_| stray(crate::testing::random_vector(&mut rng, 30.0))).fold(0.0, f64::max);
        assert!((0.001..0.06).contains(&furthest), "{furthest}");
    }
}
