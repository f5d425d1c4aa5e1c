use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::editor::model::kit::KitPiece;
use crate::editor::model::workspace::Workspace;
use crate::scene::{Kind, Node, Object, Shape};

/// Sets a piece down at each of `places`, in the room in view.
pub fn place_pieces(workspace: &mut Workspace, piece: &KitPiece, places: &[DVec3]) {
    let (parent, file) = (workspace.entered.clone(), workspace.document.path_to(&piece.file));
    let object = Object { ground: piece.is_ground, ..Object::new(Shape::Mesh { file, part: piece.part.clone() }) };
    let parent_from_world = workspace.world.frame_of(parent.as_deref()).inverse();
    let node = |&place: &DVec3| {
        let mut node = Node::with(&piece.name, Kind::Object(object.clone()));
        node.set_transform(parent_from_world * piece.frame_at(place) * DAffine3::from_translation(-piece.pivot));
        Arc::new(node)
    };
    let added = workspace.edit(&format!("Place {}", piece.name), |scene| {
        places.iter().flat_map(|place| scene.add([node(place)], parent.as_deref())).collect::<Vec<_>>()
    });
    if let Some(names) = added {
        workspace.select(names);
    }
}
