use std::sync::Arc;

use crate::editor::model::workspace::{NoticeLevel, Workspace};
use crate::files;
use crate::scene::{self, Node, Scene};
use crate::world::NodeId;

/// The selection as a scene of its own, with the styles, prefabs and media that it uses.
pub fn copy(workspace: &Workspace) -> Option<String> {
    let placed = |id: NodeId| {
        let mut node = Node::clone(&workspace.world.nodes[id].node);
        node.set_transform(workspace.world.nodes[id].world_from_node);
        Arc::new(node)
    };
    let mut copied = Scene { nodes: workspace.selected_roots().into_iter().map(placed).collect(), ..Scene::default() };
    let (mut styles, mut prefabs) = (workspace.scene().styles.clone(), workspace.scene().prefabs.clone());
    styles.retain(|name, _| copied.walk().any(|node| node.style.as_ref() == Some(name)));
    prefabs.retain(|name, _| copied.walk().any(|node| node.kind.uses_prefab(name)));
    let mut media = workspace.scene().media.clone();
    media.retain(|name, _| copied.walk().any(|node| node.kind.uses_medium(name)));
    (copied.styles, copied.prefabs, copied.media) = (styles, prefabs, media);
    copied.change_asset_paths(|path| {
        if !files::is_foreign(path) {
            *path = files::relative(&workspace.library.locate(path), None);
        }
    });
    scene::to_ron(&copied).ok().filter(|_| !copied.nodes.is_empty())
}

pub fn paste(workspace: &mut Workspace, text: &str) {
    let Ok(mut pasted) = scene::parse(text) else {
        return workspace.say(NoticeLevel::Warning, "The clipboard holds no nodes.");
    };
    pasted.change_asset_paths(|path| *path = workspace.document.path_from("".as_ref(), path));
    let (parent, parent_from_world) =
        (workspace.entered.clone(), workspace.world.frame_of(workspace.entered.as_deref()).inverse());
    for node in pasted.nodes.iter_mut().map(Arc::make_mut) {
        node.set_transform(parent_from_world * node.parent_from_node());
    }
    let added = workspace.edit("Paste", |scene| {
        for (name, style) in pasted.styles {
            scene.styles.entry(name).or_insert(style);
        }
        for (name, prefab) in pasted.prefabs {
            scene.prefabs.entry(name).or_insert(prefab);
        }
        for (name, medium) in pasted.media {
            scene.media.entry(name).or_insert(medium);
        }
        let names = scene.add(pasted.nodes, parent.as_deref());
        scene.drop_dangling_references();
        names
    });
    if let Some(names) = added {
        workspace.select(names);
    }
}
