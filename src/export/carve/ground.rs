//! Cuts the holes into the ground's meshes. A triangle that no hole touches stays as it is.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use glam::DVec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rayon::prelude::*;

use super::carving::Carving;
use super::faces::{Faces, Neighbour};
use super::section::{Cut, Patch, Plane, Triangle, clipped_to};
use super::stitch::stitch;
use super::unite::united;
use super::{closed, open, soft};
use crate::Error;
use crate::export::holes::Hole;
use crate::export::marks::shown_marks;
use crate::export::options::Options;
use crate::export::ways::{Way, Ways};
use crate::geometry::cast::Solid;
use crate::geometry::outline_grid::OutlineGrid;
use crate::geometry::{Bounds, Mesh, Outline, Revision, Ring};
use crate::progress::Progress;
use crate::scene::limits;
use crate::world::{Cutter, Form, NodeId, World};

/// A piece of the world, and one of its triangles.
type TriangleId = (usize, u32);

/// A ground triangle in the frame of a cut.
struct Near {
    id: TriangleId,
    corners: Triangle,
    /// By the prism's own box.
    is_touched: bool,
}

/// The walls and floor of one hole in one body, or in all open ground.
struct Lining {
    cut: usize,
    piece: usize,
    cover: Vec<(u32, Triangle)>,
    patches: Vec<Patch>,
}

/// What is left of a triangle.
struct Rest {
    id: TriangleId,
    patch: Patch,
    is_cut: bool,
}

/// What all the holes of one prefab share.
struct Opening {
    outline: Outline,
    grid: OutlineGrid,
    /// Fills the outline.
    cap: Patch,
}

impl Opening {
    fn new(cutter: &Cutter) -> Self {
        let (outline, plane) = (cutter.carved_opening(), Plane::new(DVec3::ZERO, DVec3::Y).expect("up is a direction"));
        let flatten = |ring: &Ring| plane.flatten(ring.iter().map(|&[x, z]| DVec3::new(x, 0.0, z)));
        let cap = plane.triangles(&Vec::from_iter(outline.rings().map(flatten)), &[]);
        Self { grid: OutlineGrid::new(&outline), outline, cap }
    }
}

impl Opening {
    /// A corner adds one triangle to the ground, and in a volume two to a wall and one to the floor.
    fn triangles(&self, cutter: &Cutter) -> usize {
        self.cap.points.len() * if matches!(cutter.form, Form::Volume(_)) { 4 } else { 1 }
    }
}

/// Of a hard print that touches no other.
pub fn triangles_of_hole(cutter: &Cutter) -> usize {
    Opening::new(cutter).triangles(cutter)
}

/// By each cutter's revision. Holes that no file could hold are refused here, before any work.
fn openings_of(holes: &[&Hole]) -> Result<BTreeMap<Revision, Opening>, Error> {
    let (mut openings, mut triangles) = (BTreeMap::new(), 0);
    for hole in holes {
        let opening = openings.entry(hole.cutter.revision).or_insert_with(|| Opening::new(hole.cutter));
        triangles += opening.triangles(hole.cutter);
    }
    if triangles > limits::CARVED_TRIANGLES {
        return Err(Error::new(format!(
            "carving {} hard prints would take about {} million triangles, and the limit is {} million; use a simpler foot, export fewer, or export them as decals, live in Godot, or as stencil holes",
            holes.len(),
            triangles.div_ceil(1_000_000),
            limits::CARVED_TRIANGLES / 1_000_000
        )));
    }
    Ok(openings)
}

/// A mesh prefab brings its own interior, so only its opening is cut, through all ground down to its bottom.
fn cut_of<'a>(hole: &Hole, Opening { outline, grid, .. }: &'a Opening) -> Cut<'a> {
    let ((min, max), prefab) = (outline.extent(), &hole.cutter.prefab);
    let depth = if matches!(hole.cutter.form, Form::Volume(_)) {
        prefab.depth * hole.depth_scale
    } else {
        (-hole.cutter.bounds.min.y * hole.depth_scale).max(1e-3)
    };
    let extent =
        Bounds { min: DVec3::new(min.x, -depth, min.y), max: DVec3::new(max.x, prefab.height.max(1e-5), max.y) };
    let world_from_cut = hole.world_from_prefab;
    Cut {
        outline,
        grid,
        world_from_cut,
        cut_from_world: world_from_cut.inverse(),
        extent,
        bounds: extent.transformed(&world_from_cut),
    }
}

/// Pieces that may be closed together: the primitives of one mesh.
struct Bodies<'a> {
    world: &'a World,
    is_closed: Vec<OnceLock<bool>>,
    /// The pieces that soft prints have changed.
    softened: &'a BTreeMap<usize, Solid>,
}

impl Bodies<'_> {
    fn solid(&self, piece: usize) -> &Solid {
        self.softened.get(&piece).unwrap_or(&self.world.pieces[piece].solid)
    }

    /// The pieces of the closed body that one belongs to.
    fn closed(&self, piece: usize) -> Option<Range<usize>> {
        let placed = &self.world.nodes[self.world.pieces[piece].node];
        let pieces = placed.imported.as_ref().map_or(piece..piece + 1, |imported| {
            let (parts, first) = (imported.parts(), placed.pieces.start);
            let own = (parts[piece - first].node, parts[piece - first].instance);
            first + parts.partition_point(|part| (part.node, part.instance) < own)
                ..first + parts.partition_point(|part| (part.node, part.instance) <= own)
        });
        let meshes = self.world.pieces[pieces.clone()].iter().map(|piece| &*piece.solid.mesh);
        self.is_closed[pieces.start].get_or_init(|| closed::is_closed(meshes)).then_some(pieces)
    }

    /// The triangles of some pieces that lie in a box in the frame of a cut.
    fn near(&self, pieces: impl Iterator<Item = usize>, cut: &Cut, space: Bounds) -> Vec<Near> {
        let (wanted, mut found) = (space.transformed(&cut.world_from_cut), Vec::new());
        for (piece, solid) in pieces.map(|piece| (piece, self.solid(piece))) {
            for triangle in solid.candidates(|bounds| bounds.intersects(wanted)) {
                let corners = solid.corners(triangle).map(|corner| cut.cut_from_world.transform_point3(corner));
                if Bounds::around(corners).intersects(space) {
                    found.push(Near {
                        id: (piece, triangle),
                        corners,
                        is_touched: clipped_to(&corners, cut.extent.grown(5e-6)).len() > 2,
                    });
                }
            }
        }
        found.sort_by_key(|near| near.id);
        found
    }

    /// The open ground around a cut, and for each closed body there, all of it that lies over the cut's floor.
    fn around(&self, hole: &Hole, cut: &Cut) -> (Vec<Near>, Vec<Vec<Near>>) {
        let (room, wanted) =
            (&self.world.rooms[self.world.nodes[hole.node].room], open::reach(cut).transformed(&cut.world_from_cut));
        let (mut open, mut bodies) = (Vec::new(), BTreeMap::new());
        room.solids.visit(
            |bounds| bounds.intersects(wanted),
            |index, _| {
                let Some(piece) = room.owners[index].1.filter(|&piece| self.world.pieces[piece].ground) else { return };
                match self.closed(piece) {
                    Some(body) => _ = bodies.insert(body.start, body),
                    None => open.push(piece),
                }
            },
        );
        let column = |body: Range<usize>| {
            let bounds: Bounds = body.clone().map(|piece| self.solid(piece).bounds).collect();
            let top = bounds.transformed(&cut.cut_from_world).max.y.max(cut.extent.max.y);
            self.near(body, cut, Bounds { max: cut.extent.max.with_y(top), ..cut.extent }.grown(1e-5))
        };
        (self.near(open.into_iter(), cut, open::reach(cut)), bodies.into_values().map(column).collect())
    }

    /// A lining takes after the most level triangle that the hole cuts, and those joined to it without a seam.
    fn cover(&self, ground: &[Near]) -> Option<(usize, Vec<(u32, Triangle)>)> {
        let levelness = |[a, b, c]: Triangle| (b - a).cross(c - a).normalize_or_zero().y.abs();
        let rank = |near: &&Near| {
            ((levelness(near.corners) * 4.0).round(), near.corners.iter().map(|corner| corner.y).sum::<f64>())
        };
        let touched = ground.iter().filter(|near| near.is_touched);
        let first =
            touched.clone().max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))?;
        let vertices = |near: &Near| self.solid(near.id.0).mesh.triangles[near.id.1 as usize];
        let mut others: Vec<_> = touched
            .filter(|near| near.id.0 == first.id.0 && near.id != first.id && levelness(near.corners) > 0.1)
            .collect();
        let (mut cover, mut reached) = (vec![(first.id.1, first.corners)], HashSet::from(vertices(first)));
        loop {
            let joined: Vec<_> =
                others.extract_if(.., |near| vertices(near).iter().any(|vertex| reached.contains(vertex))).collect();
            if joined.is_empty() {
                return Some((first.id.0, cover));
            }
            reached.extend(joined.iter().flat_map(|near| vertices(near)));
            cover.extend(joined.iter().map(|near| (near.id.1, near.corners)));
        }
    }

    /// The triangles that a hole touches, and its linings.
    fn line(&self, index: usize, hole: &Hole, faces: &Faces) -> (Vec<TriangleId>, Vec<Lining>) {
        let (open, bodies) = self.around(hole, faces.cut);
        let touched =
            open.iter().chain(bodies.iter().flatten()).filter(|near| near.is_touched).map(|near| near.id).collect();
        let corners = |ground: &Vec<Near>| Vec::from_iter(ground.iter().map(|near| near.corners));
        let lined = |ground: &[Near], patches: &dyn Fn() -> Vec<Patch>| {
            let (piece, cover) = self.cover(ground).filter(|_| matches!(hole.cutter.form, Form::Volume(_)))?;
            Some(Lining { cut: index, piece, cover, patches: patches() })
        };
        let (mut linings, mut lined_bodies) = (Vec::new(), Vec::new());
        for (body, triangles) in bodies.iter().map(|body| (body, corners(body))) {
            if let Some(lining) = lined(body, &|| closed::lining(faces, &triangles)) {
                linings.push(lining);
                lined_bodies.push(triangles);
            }
        }
        linings.extend(lined(&open, &|| open::lining(faces, &corners(&open), &lined_bodies)));
        (touched, linings)
    }

    fn pierce<'a>(&self, id: TriangleId, cuts: impl Iterator<Item = &'a Cut<'a>>) -> Option<Rest> {
        let solid = self.solid(id.0);
        let corners @ [a, b, c] = solid.corners(id.1);
        let plane = Plane::new(a, (b - a).cross(c - a) * solid.world_from_mesh.matrix3.determinant())?;
        let removed = united(cuts.map(|cut| plane.section(cut, -plane.tie_with(cut))));
        let patch = plane.triangles(&[plane.flatten(corners)], &removed);
        let is_cut = patch.triangles.len() != 1 || patch.area() < (b - a).cross(c - a).length() / 2.0 * (1.0 - 1e-9);
        Some(Rest { id, patch, is_cut })
    }

    fn stitch(&self, rests: &mut [Rest], linings: &mut [Lining]) {
        let mut bodies: BTreeMap<usize, (Vec<&mut Patch>, Vec<TriangleId>)> = BTreeMap::new();
        for rest in rests {
            let Some(body) = self.closed(rest.id.0) else { continue };
            let (patches, triangles) = bodies.entry(body.start).or_default();
            triangles.push(rest.id);
            patches.push(&mut rest.patch);
        }
        for lining in linings {
            let Some(body) = self.closed(lining.piece) else { continue };
            bodies.entry(body.start).or_default().0.extend(&mut lining.patches);
        }
        bodies.into_par_iter().for_each(|(_, (patches, triangles))| {
            stitch(patches, triangles.into_iter().flat_map(|(piece, triangle)| self.solid(piece).corners(triangle)));
        });
    }
}

/// Given the node and the box of all that is to be carved.
fn refuse_references(
    world: &World,
    ways: Ways,
    mut carved: impl Iterator<Item = (NodeId, Bounds)>,
) -> Result<(), Error> {
    let Some((node, ground)) = carved.find_map(|(node, bounds)| Some((node, ways.reference_under(node, bounds)?)))
    else {
        return Ok(());
    };
    Err(Error::new(format!(
        "node \"{}\" cannot be carved into \"{}\", which is a reference and is not exported; export it as decals, or live in Godot",
        world.name(node),
        world.name(ground)
    )))
}

/// For each piece that changes, and with warnings.
pub fn carve(
    world: &World,
    holes: &[Hole],
    options: Options,
    progress: &Progress,
) -> Result<(BTreeMap<usize, Carving>, Vec<String>), Error> {
    let ways = Ways::new(world, options);
    let marks = shown_marks(world, ways, |way| way == Way::Carved);
    let marks = Vec::from_iter(marks.iter().map(|(node, marks)| (*node, marks)));
    let is_cut = |hole: &&Hole| !hole.is_soft() && world.nodes[hole.node].visible && ways.of_hole(hole) == Way::Carved;
    let hard = Vec::from_iter(holes.iter().filter(is_cut));
    let soft = marks.iter().flat_map(|(node, marks)| marks.list.iter().map(|mark| (*node, mark.bounds)));
    refuse_references(world, ways, soft.chain(hard.iter().map(|hole| (hole.node, hole.bounds()))))?;
    let openings = openings_of(&hard)?;
    let (mut carvings, warnings) = soft::press(world, &marks, options.tolerance / 1000.0, progress)?;
    let softened = carvings.iter().filter(|_| !hard.is_empty()).map(|(&piece, carving)| {
        let solid = &world.pieces[piece].solid;
        (piece, Solid::new(Arc::new(Mesh::new(carving.shape_after(&solid.mesh))), solid.world_from_mesh))
    });
    let softened: BTreeMap<_, _> = softened.collect();
    for (piece, carving) in cut(world, &hard, &openings, &softened, progress)? {
        match carvings.get_mut(&piece) {
            Some(soft) => soft.then = Some((softened[&piece].mesh.clone(), Box::new(carving))),
            None => _ = carvings.insert(piece, carving),
        }
    }
    // A print on other ground may reach one that lies below.
    carvings.retain(|&piece, _| !world.nodes[world.pieces[piece].node].node.kind.is_reference());
    Ok((carvings, warnings))
}

/// For each piece that a hard print cuts.
fn cut(
    world: &World,
    holes: &[&Hole],
    openings: &BTreeMap<Revision, Opening>,
    softened: &BTreeMap<usize, Solid>,
    progress: &Progress,
) -> Result<BTreeMap<usize, Carving>, Error> {
    let cuts: Vec<Cut> = holes.iter().map(|hole| cut_of(hole, &openings[&hole.cutter.revision])).collect();
    let aabb = |cut: &Cut| cut.bounds.to_aabb_from(cuts[0].bounds.min);
    let bvh = Bvh::from_iter(BvhBuildStrategy::Binned, cuts.iter().map(aabb).enumerate());
    let (bodies, done) =
        (Bodies { world, softened, is_closed: vec![OnceLock::new(); world.pieces.len()] }, AtomicUsize::new(0));
    let step =
        |share: f64, all: usize| progress.reach(share + 0.4 * done.fetch_add(1, Ordering::Relaxed) as f64 / all as f64);

    let line = |(index, hole): (usize, &&Hole)| {
        step(0.0, holes.len())?;
        let mut others: Vec<usize> = bvh.intersect_aabb(&aabb(&cuts[index])).map(|other| other as usize).collect();
        others.retain(|&other| other != index && world.nodes[holes[other].node].room == world.nodes[hole.node].room);
        let distance = |other: usize| cuts[other].bounds.centre().distance_squared(cuts[index].bounds.centre());
        others.sort_by_cached_key(|&other| (distance(other).to_bits(), other));
        let neighbours =
            others.into_iter().map(|other| Neighbour { cut: &cuts[other], is_earlier: other < index }).collect();
        Ok(bodies.line(
            index,
            hole,
            &Faces { cut: &cuts[index], cap: &openings[&hole.cutter.revision].cap, neighbours },
        ))
    };
    let (mut touching, mut linings) = (BTreeMap::<TriangleId, Vec<&Cut>>::new(), Vec::new());
    for (cut, (touched, lined)) in
        cuts.iter().zip(holes.par_iter().enumerate().map(line).collect::<Result<Vec<_>, Error>>()?)
    {
        for id in touched {
            touching.entry(id).or_default().push(cut);
        }
        linings.extend(lined);
    }

    done.store(0, Ordering::Relaxed);
    let pierce = |(&id, by): (&TriangleId, &Vec<&Cut>)| {
        step(0.4, touching.len()).map(|()| bodies.pierce(id, by.iter().copied()))
    };
    let mut rests: Vec<Rest> =
        touching.par_iter().map(pierce).collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect();
    bodies.stitch(&mut rests, &mut linings);

    let replaced = rests.par_iter().filter(|rest| rest.is_cut || rest.patch.triangles.len() != 1).map(|rest| {
        let mut carving = Carving::default();
        carving.replace(bodies.solid(rest.id.0), rest.id.1, &rest.patch);
        (rest.id.0, carving)
    });
    let lined = linings.par_iter().map(|lining| {
        let mut carving = Carving::default();
        for patch in &lining.patches {
            carving.line(bodies.solid(lining.piece), &cuts[lining.cut], &lining.cover, patch);
        }
        (lining.piece, carving)
    });
    let mut carvings: BTreeMap<usize, Carving> = BTreeMap::new();
    for (piece, part) in replaced.chain(lined).collect::<Vec<_>>() {
        if !part.gone.is_empty() || !part.triangles.is_empty() {
            carvings.entry(piece).or_default().append(part, bodies.solid(piece).mesh.positions.len());
        }
    }
    Ok(carvings)
}
