//! Presses soft prints and tracks into the ground's meshes.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::carving::{Carving, NewVertex, weights};
use super::refine::{Point, Refined, Refiner, bits, coarseness};
use crate::Error;
use crate::export::floors::is_floor;
use crate::geometry::Bounds;
use crate::progress::Progress;
use crate::scene::{Kind, limits};
use crate::world::relief::{Mark, Marks};
use crate::world::{NodeId, Piece, World};

/// For each square metre of marks at a tolerance of 1 mm, roughly.
const TRIANGLES: f64 = 30_000.0;

/// A piece of the world, and one of its triangles.
type TriangleId = (usize, u32);

fn refuse_too_many(world: &World, marks: &[(NodeId, &Arc<Marks>)], tolerance: f64) -> Result<(), Error> {
    let triangles = |marks: &Marks| {
        let area = |mark: &Mark| {
            let [a, b, c, _] = mark.corners(&marks.imprint, 0.0).map(|corner| corner.as_dvec2());
            (b - a).perp_dot(c - a).abs() / coarseness(&marks.imprint, mark).powi(2)
        };
        marks.list.iter().map(area).sum::<f64>() * TRIANGLES * 0.001 / tolerance.min(0.01)
    };
    let estimate: f64 = marks.iter().map(|(_, marks)| triangles(marks)).sum();
    let limit = limits::RELIEF_TRIANGLES as f64;
    if estimate <= limit {
        return Ok(());
    }
    let tracks = marks.iter().filter(|(node, _)| matches!(world.nodes[*node].node.kind, Kind::Track(_)));
    // Stencil exports carve their tracks too.
    let is_stencil_enough = tracks.map(|(_, marks)| triangles(marks)).sum::<f64>() <= limit;
    let advice =
        if is_stencil_enough { "as decals, live in Godot, or as stencil holes" } else { "as decals, or live in Godot" };
    Err(Error::new(format!(
        "carving the soft prints and tracks would take about {:.0} million triangles, and the limit is {} million; raise the tolerance, or export them {advice}",
        estimate / 1e6,
        limits::RELIEF_TRIANGLES / 1_000_000
    )))
}

/// A warning for each node whose marks are so wide that they may stray by more than the tolerance.
fn coarse_ones(world: &World, marks: &[(NodeId, &Arc<Marks>)]) -> Vec<String> {
    let is_coarse = |marks: &Marks| marks.list.iter().any(|mark| coarseness(&marks.imprint, mark) > 2.0);
    let nodes = BTreeSet::from_iter(marks.iter().filter(|(_, marks)| is_coarse(marks)).map(|(node, _)| *node));
    let warning =
        |node| format!("node \"{}\": marks this wide are carved without their finest detail", world.name(node));
    nodes.into_iter().map(warning).collect()
}

fn carving_of(piece: &Piece, triangle: u32, refined: &Refined, is_floor: bool) -> Carving {
    let (solid, mesh) = (&piece.solid, &piece.solid.mesh);
    let (to_mesh, in_world, own) =
        (solid.world_from_mesh.matrix3.inverse(), solid.corners(triangle), mesh.triangles[triangle as usize]);
    let corners @ [a, b, c] = mesh.corners(triangle);
    let mut carving = Carving { gone: vec![triangle], ..Carving::default() };
    let mut number = |point: &Point| {
        let corner = in_world.iter().position(|corner| *corner == point.ground);
        if let Some(corner) = corner.filter(|_| !point.is_changed()) {
            return own[corner];
        }
        let uncut =
            corner.map_or(to_mesh * (point.ground - solid.world_from_mesh.translation), |corner| corners[corner]);
        let weights = weights(corners, uncut, (b - a).cross(c - a)).as_vec3();
        let smooth: Option<Vec3> = own
            .iter()
            .zip(weights.to_array())
            .map(|(&vertex, weight)| Some(mesh.normals.get(vertex as usize)? * weight))
            .sum();
        let normal = smooth.filter(|_| is_floor).map(|smooth| {
            let tilted = point.normal(to_mesh.mul_transpose_vec3(smooth.as_dvec3()).normalize_or(DVec3::Y).as_vec3());
            solid.world_from_mesh.matrix3.mul_transpose_vec3(tilted.as_dvec3()).normalize().as_vec3()
        });
        let color = if is_floor { point.sample } else { Default::default() };
        let position = uncut + to_mesh.y_axis * f64::from(point.sample.height);
        carving.vertices.push(NewVertex {
            position,
            triangle,
            weights,
            normal,
            shade: 1.0 - color.cover(),
            paint: color.paint(),
        });
        (mesh.positions.len() + carving.vertices.len() - 1) as u32
    };
    let numbers = Vec::from_iter(refined.points.iter().map(&mut number));
    carving.triangles =
        refined.triangles.iter().map(|triangle| triangle.map(|corner| numbers[corner as usize])).collect();
    carving
}

/// The corners and the sides of the triangles that were pressed.
#[derive(Default)]
struct Seams {
    corners: HashSet<[u64; 3]>,
    sides: HashSet<[[u64; 3]; 2]>,
}

impl Seams {
    fn side(from: DVec3, to: DVec3) -> [[u64; 3]; 2] {
        [bits(from).min(bits(to)), bits(from).max(bits(to))]
    }

    /// A triangle beside pressed ones takes their points, and follows them up and down.
    fn joined(&self, refiner: &Refiner, corners: [DVec3; 3]) -> Option<Refined> {
        let point = |ground: DVec3| refiner.locally(&[ground], |local| local.point(ground));
        let still = |ground: DVec3| Point { ground, sample: Default::default(), slope: Default::default() };
        let points =
            corners.map(|corner| if self.corners.contains(&bits(corner)) { point(corner) } else { still(corner) });
        let mut refined = Refined { points: points.to_vec(), triangles: vec![[0, 1, 2]] };
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let ends = [corners[from as usize], corners[to as usize]];
            if !self.sides.contains(&Self::side(ends[0], ends[1])) {
                continue;
            }
            let mut places = (0..refined.triangles.len()).flat_map(|triangle| [0, 1, 2].map(|side| (triangle, side)));
            let (holder, side) = places.find(|&(triangle, side)| {
                [side, (side + 1) % 3].map(|end| refined.triangles[triangle][end]) == [from, to]
            })?;
            let (apex, first) = (refined.triangles.swap_remove(holder)[(side + 2) % 3], refined.points.len() as u32);
            refined.points.extend(refiner.side(ends).into_iter().skip(1).map(point));
            let run = Vec::from_iter([from].into_iter().chain(first..refined.points.len() as u32).chain([to]));
            refined.triangles.extend(run.windows(2).map(|ends| [ends[0], ends[1], apex]));
        }
        (refined.points.len() > 3 || refined.points.iter().any(|point| point.sample.height != 0.0)).then_some(refined)
    }
}

/// One object's ground. Its pieces may share sides, as the top and the walls of a plinth do.
fn press_object(world: &World, node: NodeId, refiner: &Refiner, progress: &Progress) -> BTreeMap<TriangleId, Carving> {
    let (pieces, ground) = (world.nodes[node].pieces.clone(), &world.rooms[world.nodes[node].room].ground);
    let near = |wanted: &(dyn Fn(Bounds) -> bool + Sync)| {
        let solids = pieces
            .clone()
            .filter(|&piece| world.pieces[piece].ground)
            .map(|piece| (piece, &world.pieces[piece].solid))
            .filter(|(_, solid)| wanted(solid.bounds));
        Vec::from_iter(
            solids.flat_map(|(piece, solid)| solid.candidates(wanted).map(move |triangle| (piece, triangle))),
        )
    };
    let corners = |(piece, triangle): TriangleId| world.pieces[piece].solid.corners(triangle);
    let press = |id @ (piece, triangle): TriangleId| {
        let is_reached =
            refiner.relief.touches(Bounds::around(corners(id))) && is_floor(&world.pieces[piece], triangle, ground);
        let refined = is_reached.then(|| refiner.triangle(corners(id), || !progress.is_cancelled()))?;
        refined
            .points
            .iter()
            .any(Point::is_changed)
            .then(|| (id, carving_of(&world.pieces[piece], triangle, &refined, true)))
    };
    let mut pressed: BTreeMap<_, _> =
        near(&|bounds| refiner.relief.touches(bounds)).into_par_iter().filter_map(press).collect();
    let (mut seams, mut neighbours) = (Seams::default(), BTreeSet::new());
    for triangle @ [a, b, c] in pressed.keys().copied().map(corners) {
        seams.corners.extend(triangle.map(bits));
        seams.sides.extend([(a, b), (b, c), (c, a)].map(|(from, to)| Seams::side(from, to)));
        let around = Bounds::around(triangle).grown(1e-6);
        neighbours.extend(near(&|bounds| bounds.intersects(around)).into_iter().filter(|id| !pressed.contains_key(id)));
    }
    let join = |id @ (piece, triangle): TriangleId| {
        Some((id, carving_of(&world.pieces[piece], triangle, &seams.joined(refiner, corners(id))?, false)))
    };
    pressed.par_extend(neighbours.into_par_iter().filter_map(join));
    pressed
}

/// For each piece that changes, and with warnings. `tolerance` is in metres.
pub fn press(
    world: &World,
    marks: &[(NodeId, &Arc<Marks>)],
    tolerance: f64,
    progress: &Progress,
) -> Result<(BTreeMap<usize, Carving>, Vec<String>), Error> {
    refuse_too_many(world, marks, tolerance)?;
    let mut carvings = BTreeMap::<usize, Carving>::new();
    for room in BTreeSet::from_iter(marks.iter().map(|(node, _)| world.nodes[*node].room)) {
        let relief = world.relief(marks.iter().copied().filter(|(node, _)| world.nodes[*node].room == room));
        for (node, placed) in world.nodes.iter().enumerate() {
            if placed.room != room
                || !placed.visible
                || placed.is_placeholder
                || !placed.node.kind.is_ground()
                || !relief.touches(placed.bounds)
            {
                continue;
            }
            let pressed = press_object(world, node, &Refiner::new(&relief, tolerance), progress);
            progress.reach(0.4 * node as f64 / world.nodes.len() as f64)?;
            for ((piece, _), part) in pressed {
                carvings.entry(piece).or_default().append(part, world.pieces[piece].solid.mesh.positions.len());
            }
        }
    }
    Ok((carvings, coarse_ones(world, marks)))
}
