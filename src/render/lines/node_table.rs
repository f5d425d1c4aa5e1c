//! What the screen passes know of each node. It is kept until the hiding, the selection or the scene's structure changes.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::geometry::Revision;
use crate::render::device::shader_struct;
use crate::render::frame::{Shot, style_number};
use crate::scene::{Kind, Style};
use crate::world::NodeId;

const SHOWS_BEHIND: u32 = 64;
pub const STYLE_OF_MARK: u32 = 63;

shader_struct! {
    #[derive(Default)]
    pub struct NodeData as "Node" {
        /// For the styles' halos, and for the selection's.
        pub marks: [u32; 2],
        is_ghost: u32,
        is_ground: u32,
        tried_style: u32,
        cuts_ground: u32,
    }
}

impl NodeData {
    /// Whether it must be known even where something is in front of it, or a portal hides it.
    pub fn needs_xray(&self) -> bool {
        self.is_ghost != 0 || self.marks.iter().any(|mark| mark & SHOWS_BEHIND != 0)
    }
}

#[derive(PartialEq)]
struct Inputs {
    structure: Revision,
    hidden: Vec<bool>,
    selected: Vec<NodeId>,
    tried_on: Vec<NodeId>,
    ghosts: bool,
    scene_style: u32,
    /// For each style with a halo, whether that shows behind things.
    halos: Vec<Option<bool>>,
}

pub struct NodeTable {
    inputs: Inputs,
    pub revision: Revision,
    /// Nothing, then the world's nodes.
    pub nodes: Vec<NodeData>,
    /// The nodes that have each of the two marks.
    pub marked: [Vec<NodeId>; 2],
    /// The styles that nodes ask for.
    pub own_styles: BTreeSet<u32>,
    pub has_ghosts: bool,
    pub needs_xray: bool,
}

impl NodeTable {
    /// The selection's style is the last.
    pub fn of(shot: &Shot, styles: &[&Style], scene_style: u32, last: &mut Option<Arc<Self>>) -> Arc<Self> {
        let inputs = Inputs {
            structure: shot.world.structure,
            hidden: shot.hidden.clone(),
            selected: shot.overlay.selected.clone(),
            tried_on: shot.tried_on.to_vec(),
            ghosts: shot.overlay.ghosts,
            scene_style,
            halos: styles.iter().map(|style| Some(style.halo?.behind_color.is_some())).collect(),
        };
        last.take_if(|last| last.inputs != inputs);
        last.get_or_insert_with(|| Arc::new(Self::new(shot, inputs))).clone()
    }

    fn new(shot: &Shot, inputs: Inputs) -> Self {
        let (world, mut own_styles) = (shot.world, BTreeSet::new());
        let mut nodes = vec![NodeData::default(); world.nodes.len() + 1];
        let mark = |group: NodeId, style: u32| {
            let halo = style.checked_sub(1).and_then(|index| inputs.halos[index as usize]);
            halo.map_or(0, |shows_behind| {
                (group as u32 + 1) << 8 | if shows_behind { SHOWS_BEHIND | style } else { style }
            })
        };
        let tried_on = BTreeSet::from_iter(&inputs.tried_on);
        // All that is below a node with a style shares one outline.
        let mut bearers: HashMap<NodeId, NodeId> = HashMap::new();
        for (id, placed) in world.nodes.iter().enumerate() {
            let (is_ground, is_tried_on) = (placed.is_of_ground, tried_on.contains(&id));
            let inherited = placed.parent.filter(|_| placed.node.style.is_none() && !is_tried_on);
            let tried_style = match inherited {
                _ if is_tried_on => world.scene.styles.len() as u32 + 1,
                Some(parent) => nodes[parent + 1].tried_style,
                None => 0,
            };
            let own = if tried_style == 0 { style_number(world, id) } else { tried_style };
            let above = inherited.filter(|&parent| own != 0 && world.nodes[parent].room == placed.room);
            let bearer = above.and_then(|parent| bearers.get(&parent).copied()).unwrap_or(id);
            if own != 0 {
                own_styles.insert(own);
                bearers.extend((!matches!(placed.node.kind, Kind::Portal(_))).then_some((id, bearer)));
            }
            let style = if own == 0 && !is_ground { inputs.scene_style } else { own };
            let is_ghost = inputs.ghosts && placed.visible && !shot.shows(id);
            let halo = if shot.shows(id) { mark(bearer, style) } else { 0 };
            nodes[id + 1] = NodeData {
                marks: [halo, 0],
                is_ghost: is_ghost.into(),
                is_ground: is_ground.into(),
                tried_style,
                cuts_ground: placed.node.kind.cuts_ground().into(),
            };
        }
        for &selected in &inputs.selected {
            let family =
                world.nodes[selected].family.clone().filter(|&id| world.nodes[id].room == world.nodes[selected].room);
            for id in family {
                nodes[id + 1].marks[1] = mark(selected, inputs.halos.len() as u32);
            }
        }
        Self {
            revision: Revision::fresh(),
            marked: [0, 1].map(|which| (0..world.nodes.len()).filter(|id| nodes[id + 1].marks[which] != 0).collect()),
            has_ghosts: nodes.iter().any(|node| node.is_ghost != 0),
            needs_xray: nodes.iter().any(NodeData::needs_xray),
            inputs,
            nodes,
            own_styles,
        }
    }
}
