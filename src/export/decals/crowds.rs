//! Which marks lie on each other.

use std::collections::BTreeMap;

use glam::{Mat2, Vec2};
use rayon::prelude::*;

use super::cells::Lone;
use super::quad::Quad;
use crate::export::marks::MarkList;
use crate::world::Imprint;
use crate::world::relief::{Mark, Relief};

/// The share of a mark's margin that holds its wall and its rim's crest. Beyond that, two decals can simply blend.
const CREST: f32 = 0.3;
/// The cosine between pieces of one track that run together, and can be strips on top of each other.
const TOGETHER: f32 = 0.9;
/// So many are enough to tie a mark to its crowd.
const MOST_NEIGHBOURS: usize = 64;

fn core(imprint: &Imprint, mark: &Mark) -> Quad {
    let (recipe, pose) = (&imprint.recipe, &mark.pose);
    let margin = recipe.margin(pose);
    let corners = if imprint.field.is_some() {
        let half = recipe.half + CREST * margin / pose.scale;
        let to_ground = Mat2::from_cols(pose.axes[0], pose.axes[1]).inverse();
        [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
            .map(|side| to_ground * (recipe.centre + half * Vec2::from(side)))
    } else {
        mark.corners(imprint, (CREST - 1.0) * margin)
    };
    Quad::of_corners(mark.origin, corners)
}

/// A strip has no round end, and cannot bend more tightly than it is wide.
fn needs_a_tile(imprint: &Imprint, mark: &Mark) -> bool {
    imprint.field.is_none() && (mark.pose.ends != 0 || !Lone::new(imprint, mark).extent.quad.is_convex())
}

fn root_of(parents: &mut [usize], mut place: usize) -> usize {
    while parents[place] != place {
        parents[place] = parents[parents[place]];
        place = parents[place];
    }
    place
}

/// Each is the places of its marks, from old to fresh. `relief` has the list's marks, and only those of one `family` meet.
pub fn crowds<F: PartialEq>(
    list: &MarkList,
    relief: &Relief,
    family: impl Fn(usize) -> Option<F> + Sync,
) -> Vec<Vec<usize>> {
    let cores = Vec::from_iter(list.marks.iter().map(|(group, mark)| core(&list.groups[*group].imprint, mark)));
    let run_together = |places: [usize; 2]| {
        let [(group, mark), (others, other)] = places.map(|place| list.get(place));
        group.node == others.node
            && mark.pose.run.normalize_or_zero().dot(other.pose.run.normalize_or_zero()) > TOGETHER
    };
    let neighbours_of = |place: usize| {
        let ((group, mark), own) = (list.get(place), family(place));
        let meets = |&other: &usize| {
            other != place && own.is_some() && family(other) == own && cores[place].overlaps(cores[other])
        };
        let near = Vec::from_iter(relief.places_in(mark.bounds).filter(meets).take(MOST_NEIGHBOURS));
        let is_crowded = near.iter().any(|&other| !run_together([place, other]));
        (own.is_some() && (is_crowded || needs_a_tile(&group.imprint, mark))).then_some(near)
    };
    let neighbours: Vec<_> = (0..cores.len()).into_par_iter().map(neighbours_of).collect();
    let mut parents = Vec::from_iter(0..cores.len());
    for (place, near) in neighbours.iter().enumerate() {
        for &other in near.iter().flatten().filter(|&&other| neighbours[other].is_some()) {
            let roots = [place, other].map(|each| root_of(&mut parents, each));
            parents[roots[0].max(roots[1])] = roots[0].min(roots[1]);
        }
    }
    let mut crowds = BTreeMap::<usize, Vec<usize>>::new();
    for place in (0..cores.len()).filter(|&place| neighbours[place].is_some()) {
        crowds.entry(root_of(&mut parents, place)).or_default().push(place);
    }
    crowds.into_values().collect()
}
