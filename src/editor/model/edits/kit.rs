use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::editor::model::kit::KitPiece;
use crate::editor::model::workspace::Workspace;
use crate::scene::{Kind, Node, Object, Shape};

/// Sets a piece down at each of `places`, in the room in view. Several make a group, which a portal can hide by one name.
pub fn place_pieces(workspace: &mut Workspace, piece: &KitPiece, places: &[DVec3]) {
    let (parent, file) = (workspace.entered.clone(), workspace.document.path_to(&piece.file));
    let object = Object { ground: piece.is_ground, ..Object::new(Shape::Mesh { file, part: piece.part.clone() }) };
    let world_from_parent = workspace.world.frame_of(parent.as_deref());
    let node = |name: String, kind: Kind, parent_from_node: DAffine3| {
        let mut node = Node::with(name, kind);
        node.set_transform(parent_from_node);
        Arc::new(node)
    };
    let added = workspace.edit(&format!("Place {}", piece.name), |scene| {
        let (mut holder, mut frame) = (parent.clone(), world_from_parent);
        if let [first, _, ..] = *places {
            frame = DAffine3::from_translation(first);
            let name = format!("{} {}", piece.name, if piece.is_ground { "area" } else { "row" });
            holder = scene.add([node(name, Kind::Group, world_from_parent.inverse() * frame)], parent.as_deref()).pop();
        }
        let mut names = Vec::new();
        for &place in places {
            let placed = frame.inverse() * piece.frame_at(place) * DAffine3::from_translation(-piece.pivot);
            names = scene.add([node(piece.name.clone(), Kind::Object(object.clone()), placed)], holder.as_deref());
        }
        if holder == parent { names } else { Vec::from_iter(holder) }
    });
    if let Some(names) = added {
        workspace.select(names);
    }
}
