//! Every decal of a world, and the pictures that they need. It bakes nothing, and is quick.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::cells::{Cells, Lone};
use super::crowds::crowds;
use super::drape::{Extent, Face, Look, Scrap};
use super::palette::palette;
use super::picture::{Picture, Subject};
use super::quad::Quad;
use super::tiles::{Tiler, texels_of};
use crate::Error;
use crate::export::marks::MarkList;
use crate::export::options::Options;
use crate::export::ways::Way;
use crate::geometry::Bounds;
use crate::world::relief::Relief;
use crate::world::{NodeId, World};

/// In texels: for all cells, and for all tiles.
const CELL_BUDGET: f64 = 8e6;
const TILE_BUDGET: f64 = 16e6;
/// Of tiles' texels, with each counted for every mark on it. This bounds the time.
const WORK_BUDGET: f64 = 300e6;
/// Pictures that this many rounds of coarsening leave past the budget are too many, and not too large.
const MOST_ROUNDS: usize = 24;
/// The ground's look is the mean of this many places across a mark, and as many along it.
const LOOKS_IN_ROW: u32 = 6;

pub struct Decal<'a> {
    /// The node that its marks are hidden with, if a portal hides one.
    pub holder: Option<NodeId>,
    pub quad: Quad,
    pub picture: usize,
    /// What it shows of that, in the picture's metres.
    pub part: [DVec2; 2],
    pub scraps: Vec<Scrap<'a>>,
    /// From 0 to 1. Those that overlap lie apart by it, since a path tracer draws faces that coincide black.
    pub layer: f64,
}

pub struct Plan<'a> {
    pub world: &'a World,
    pub list: MarkList,
    /// The cells, and then the tiles.
    pub pictures: Vec<Picture>,
    /// In the order to draw them.
    pub decals: Vec<Decal<'a>>,
    /// For each mark that has one.
    pub cells: Vec<Option<usize>>,
    pub warnings: Vec<String>,
    /// For each node.
    holders: Vec<Option<NodeId>>,
}

/// A lone mark on the ground of one material.
struct Draft<'a> {
    mark: usize,
    lone: Lone,
    look: Look,
    scraps: Vec<Scrap<'a>>,
}

/// For each node: the nearest at or above it, in its room, that a portal hides.
fn holders(world: &World) -> Vec<Option<NodeId>> {
    let hidden: HashSet<_> =
        world.portals.iter().flat_map(|portal| &portal.portal.hides).filter_map(|name| world.id(name)).collect();
    let mut holders = Vec::<Option<NodeId>>::with_capacity(world.nodes.len());
    for (id, placed) in world.nodes.iter().enumerate() {
        let parent = placed.parent.filter(|&parent| world.nodes[parent].room == placed.room);
        holders.push(hidden.contains(&id).then_some(id).or_else(|| holders[parent?]));
    }
    holders
}

fn mean_look(quad: Quad, faces: &[Face]) -> Look {
    let look_at = |index: u32| {
        let place =
            (glam::uvec2(index % LOOKS_IN_ROW, index / LOOKS_IN_ROW).as_dvec2() + 0.5) / f64::from(LOOKS_IN_ROW);
        let point = quad.point_at(place);
        Some(faces.iter().find(|face| face.height_at(point).is_some())?.look_at(point))
    };
    let looks = Vec::from_iter((0..LOOKS_IN_ROW * LOOKS_IN_ROW).filter_map(look_at));
    match looks.len() {
        0 => faces[0].look_at(faces[0].corners.iter().sum::<DVec3>().xz() / 3.0),
        count => looks.into_iter().sum::<Look>() / count as f32,
    }
}

/// The pictures at the finest texel, from `texel` up, that keeps them within the budget.
fn within(
    budget: f64,
    mut texel: f64,
    pictures_at: impl Fn(f64) -> Vec<Picture>,
) -> Result<(Vec<Picture>, f64), Error> {
    for _ in 0..MOST_ROUNDS {
        let pictures = pictures_at(texel);
        let excess = texels_of(&pictures) / budget;
        if excess <= 1.0 {
            return Ok((pictures, texel));
        }
        texel *= excess.sqrt().max(1.06);
    }
    Err(Error::new(
        "there are too many different or overlapping marks for decals; export fewer, or export them live in Godot",
    ))
}

impl<'a> Plan<'a> {
    pub fn new(world: &'a World, options: Options) -> Result<Self, Error> {
        let mut plan = Self::empty(world, options);
        let family = |mark: usize| {
            let node = plan.list.get(mark).0.node;
            world.nodes[node].visible.then_some((world.nodes[node].room, plan.holders[node]))
        };
        let crowds = crowds(&plan.list, &plan.relief(0..plan.list.marks.len()), family);
        let crowded: HashSet<usize> = crowds.iter().flatten().copied().collect();
        let lone = Vec::from_iter(
            (0..plan.list.marks.len()).filter(|mark| family(*mark).is_some() && !crowded.contains(mark)),
        );
        plan.add_cells(&lone, options.texel / 1000.0)?;
        plan.add_tiles(&crowds, options.texel / 1000.0)?;
        Ok(plan)
    }

    /// With a cell for every mark, as if none touched another.
    pub fn of_cells(world: &'a World, options: Options) -> Result<Self, Error> {
        let mut plan = Self::empty(world, options);
        plan.add_cells(&Vec::from_iter(0..plan.list.marks.len()), options.texel / 1000.0)?;
        Ok(plan)
    }

    fn empty(world: &'a World, options: Options) -> Self {
        let mut list = MarkList::new(world, options, Way::Decal);
        list.marks.retain(|(_, mark)| mark.bounds.size().is_finite() && mark.bounds.size().xz().min_element() > 0.0);
        let cells = vec![None; list.marks.len()];
        Self {
            world,
            list,
            cells,
            pictures: Vec::new(),
            decals: Vec::new(),
            warnings: Vec::new(),
            holders: holders(world),
        }
    }

    /// Of the marks at those rising places.
    pub(super) fn relief(&self, places: impl IntoIterator<Item = usize>) -> Relief<'_> {
        let marks = places.into_iter().map(|place| self.list.get(place));
        Relief::in_order(marks.map(|(group, mark)| (self.world.name(group.node), &*group.imprint, mark)))
    }

    pub fn texels(&self) -> f64 {
        texels_of(&self.pictures)
    }

    pub fn triangle_count(&self) -> usize {
        self.decals.iter().flat_map(|decal| &decal.scraps).map(Scrap::triangle_count).sum()
    }

    /// The node that a scrap shows and hides with: what a portal hides, or else the portal that it is inside.
    pub fn holder_of(&self, decal: &Decal, scrap: &Scrap) -> Option<NodeId> {
        let (world, ground) = (self.world, scrap.piece.node);
        let portal = world.nodes[ground].room.checked_sub(1).map(|portal| world.portals[portal].node);
        decal.holder.or(self.holders[ground]).or(portal)
    }

    fn drafts(&self, place: usize) -> Vec<Draft<'a>> {
        let (group, mark) = self.list.get(place);
        let lone = Lone::new(&group.imprint, mark);
        let faces = lone.extent.faces(self.world, self.world.nodes[group.node].room);
        let draft = |faces: &[Face<'a>]| Draft {
            mark: place,
            lone,
            look: mean_look(lone.extent.quad, faces),
            scraps: lone.extent.drape(faces),
        };
        let by_material = faces.chunk_by(|a, b| Arc::ptr_eq(&a.piece.material, &b.piece.material));
        by_material.map(draft).filter(|draft| !draft.scraps.is_empty()).collect()
    }

    fn add_cells(&mut self, marks: &[usize], texel: f64) -> Result<(), Error> {
        let drafts: Vec<_> = marks.par_iter().flat_map_iter(|&mark| self.drafts(mark)).collect();
        let (looks, places) = palette(&Vec::from_iter(drafts.iter().map(|draft| draft.look)));
        let mut cells = Cells::default();
        for (Draft { mark, lone, scraps, .. }, look) in drafts.into_iter().zip(places) {
            let group = self.list.marks[mark].0;
            let picture = cells.place_of(&self.list.groups[group].imprint, group, &lone, look);
            let holder = self.holders[self.list.groups[group].node];
            self.cells[mark].get_or_insert(picture);
            // Only the strips of a vehicle's wheels overlap here, and their seeds rise by 8.
            let layer = f64::from(self.list.marks[mark].1.pose.seed / 8 % 8) / 8.0;
            self.decals.push(Decal { holder, quad: lone.extent.quad, picture, part: lone.part, scraps, layer });
        }
        let (pictures, used) = within(CELL_BUDGET, texel, |texel| cells.pictures(&looks, texel))?;
        self.pictures = pictures;
        self.warn_if_coarser("there are so many kinds of print that they have", used, texel);
        Ok(())
    }

    fn add_tiles(&mut self, crowds: &[Vec<usize>], texel: f64) -> Result<(), Error> {
        let (world, list) = (self.world, &self.list);
        let area: f64 =
            crowds.iter().flatten().map(|&mark| list.get(mark).1.bounds.size().xz().element_product()).sum();
        let tiles_at = |texel: f64| {
            let tiles = |crowd: &Vec<usize>| {
                Tiler { list, room: world.nodes[list.get(crowd[0]).0.node].room, texel }.tiles(crowd)
            };
            crowds.par_iter().flat_map_iter(tiles).collect()
        };
        let (tiles, used) = within(TILE_BUDGET, texel.max((area / WORK_BUDGET).sqrt()), tiles_at)?;
        let decal = |(index, tile): (usize, &Picture)| {
            let Subject::Tile { room, heights: [low, high], marks } = &tile.subject else { return None };
            let part @ [min, max] = tile.area_and_scale().0;
            let extent =
                Extent::of_bounds(Bounds { min: DVec3::new(min.x, *low, min.y), max: DVec3::new(max.x, *high, max.y) });
            let (holder, picture) = (self.holders[list.get(marks[0]).0.node], self.pictures.len() + index);
            let scraps = extent.drape(&extent.faces(world, *room));
            Some(Decal { holder, quad: extent.quad, picture, part, scraps, layer: 1.0 })
        };
        let decals: Vec<_> = tiles.par_iter().enumerate().filter_map(decal).collect();
        self.decals.extend(decals);
        self.pictures.extend(tiles);
        self.warn_if_coarser("there is so much trampled ground that it has", used, texel);
        Ok(())
    }

    fn warn_if_coarser(&mut self, what: &str, used: f64, asked: f64) {
        if used > asked {
            let [used, asked] = [used, asked].map(|texel| (texel * 1e4).round() / 10.0);
            self.warnings.push(format!(
                "{what} coarser texels, of {used} mm in place of {asked}, to keep within the decals' budget"
            ));
        }
    }
}
