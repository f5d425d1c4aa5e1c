//! A world's soft marks, and its hard prints as reliefs, in one list.

use std::collections::HashMap;
use std::sync::Arc;

use super::holes::holes_of;
use super::options::Options;
use super::ways::{Way, Ways};
use crate::scene::Kind;
use crate::world::relief::{Mark, Marks};
use crate::world::{Imprint, NodeId, Soil, Wear, World};

/// The marks that one node makes with one imprint.
pub struct Group {
    pub node: NodeId,
    pub imprint: Arc<Imprint>,
    /// A prefab or a tread.
    pub foot: String,
    pub medium: Option<String>,
}

pub struct MarkList {
    pub groups: Vec<Group>,
    /// From old to fresh, each with its group.
    pub marks: Vec<(usize, Mark)>,
}

impl MarkList {
    /// Those that leave in that way.
    pub fn new(world: &World, options: Options, way: Way) -> Self {
        let ways = Ways::new(world, options);
        let mut list = Self { groups: Vec::new(), marks: Vec::new() };
        let mut places = HashMap::new();
        let mut add =
            |node: NodeId, imprint: &Arc<Imprint>, marks: &[Mark], names: &dyn Fn() -> (String, Option<String>)| {
                let group = *places.entry((node, imprint.key)).or_insert_with(|| {
                    let (foot, medium) = names();
                    list.groups.push(Group { node, imprint: imprint.clone(), foot, medium });
                    list.groups.len() - 1
                });
                list.marks.extend(marks.iter().map(|mark| (group, *mark)));
            };
        for (node, marks) in world.marks().filter(|(_, marks)| marks.imprint.is_soft) {
            let wanted =
                Vec::from_iter(marks.list.iter().copied().filter(|mark| ways.of_mark(node, true, mark) == way));
            if !wanted.is_empty() {
                add(node, &marks.imprint, &wanted, &|| names_of(world, node, marks));
            }
        }
        let mut sheer = HashMap::new();
        for hole in holes_of(world).iter().filter(|hole| !hole.is_soft() && ways.of_hole(hole) == way) {
            let tint = world.nodes[hole.node].node.kind.tint();
            let imprint =
                sheer.entry((hole.node, hole.cutter.revision)).or_insert_with(|| Imprint::sheer(hole.cutter, tint));
            let Some(imprint) = imprint else { continue };
            let wear = Wear { age: 0.0, ..hole.wear };
            let mark = Mark::print(imprint, &hole.world_from_prefab, (hole.depth_scale as f32, 1.0), wear, 0);
            add(hole.node, imprint, mark.as_slice(), &|| (hole.cutter.name.clone(), None));
        }
        list.marks.sort_by_key(|(group, mark)| mark.order(world.name(list.groups[*group].node)));
        list
    }

    pub fn get(&self, place: usize) -> (&Group, &Mark) {
        let (group, mark) = &self.marks[place];
        (&self.groups[*group], mark)
    }
}

/// The foot and the medium that made a list of marks.
fn names_of(world: &World, node: NodeId, marks: &Marks) -> (String, Option<String>) {
    let place_in = |soil: &Soil| {
        let is_its = |imprint: &Option<Arc<Imprint>>| imprint.as_ref().is_some_and(|own| own.key == marks.imprint.key);
        Some((soil.imprints.iter().position(is_its)?, soil.medium.clone()))
    };
    match &world.nodes[node].node.kind {
        Kind::Trail(trail) => {
            let found = world.trail(node).and_then(|placed| placed.inputs.soils.list.iter().find_map(place_in));
            let (foot, medium) = found.unwrap_or_default();
            ([trail.prefab.as_str(), trail.hind_prefab()][foot].to_owned(), medium)
        }
        Kind::Track(track) => {
            let found = world.track(node).and_then(|placed| placed.soils.list.iter().find_map(place_in));
            (track.tread.clone(), found.unwrap_or_default().1)
        }
        Kind::Hole(hole) => {
            let place = world.holes.binary_search_by_key(&node, |hole| hole.node).ok();
            (hole.prefab.clone(), place.and_then(|place| world.holes[place].soil.as_ref()?.medium.clone()))
        }
        Kind::Group | Kind::Object(_) | Kind::Portal(_) | Kind::Camera(_) => Default::default(),
    }
}

/// The soft marks and the tints of hard prints that show, and leave in a way that is wanted.
pub fn shown_marks(world: &World, ways: Ways, is_wanted: impl Fn(Way) -> bool) -> Vec<(NodeId, Arc<Marks>)> {
    let mut found = Vec::new();
    for (node, marks) in world.marks().filter(|(node, _)| world.nodes[*node].visible) {
        let leaves_so = |mark: &Mark| is_wanted(ways.of_mark(node, marks.imprint.is_soft, mark));
        let wanted = Vec::from_iter(marks.list.iter().copied().filter(leaves_so));
        found.extend(Marks::lists(&marks.imprint, &wanted).into_iter().map(|marks| (node, marks)));
    }
    found
}
