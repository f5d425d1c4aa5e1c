//! What an edit changed, found in a time that follows the edit and not the scene.

use std::mem::discriminant;
use std::sync::Arc;

use super::{Node, Nodes, Scene};

/// `None` if the lists differ in more than their nodes' fields.
fn edited<'a>(before: &Nodes, after: &'a Nodes, found: &mut Vec<&'a Arc<Node>>) -> Option<()> {
    if before.len() != after.len() {
        return None;
    }
    let (mut old_runs, mut old_run) = (before.leaves(), &[][..]);
    for mut run in after.leaves() {
        while !run.is_empty() {
            while old_run.is_empty() {
                old_run = old_runs.next()?;
            }
            let count = run.len().min(old_run.len());
            let (olds, news) = (old_run.split_off(..count)?, run.split_off(..count)?);
            if std::ptr::eq(olds, news) {
                continue;
            }
            for (old, new) in olds.iter().zip(news).filter(|(old, new)| !Arc::ptr_eq(old, new)) {
                if old.name != new.name || discriminant(&old.kind) != discriminant(&new.kind) {
                    return None;
                }
                found.push(new);
                edited(&old.children, &new.children, found)?;
            }
        }
    }
    Some(())
}

fn lists_differ(one: &Nodes, other: &Nodes) -> bool {
    let own = |node: &Node| Node { children: Nodes::new(), ..node.clone() };
    let differ = |(a, b): (&Arc<Node>, &Arc<Node>)| {
        !Arc::ptr_eq(a, b) && (own(a) != own(b) || lists_differ(&a.children, &b.children))
    };
    one.len() != other.len() || one.leaves().flatten().zip(other.leaves().flatten()).any(differ)
}

impl Scene {
    /// The same as `!=`, without reading the nodes that the two share.
    pub fn differs_from(&self, other: &Self) -> bool {
        lists_differ(&self.nodes, &other.nodes) || self.settings_differ_from(other)
    }

    /// In anything but their nodes.
    pub fn settings_differ_from(&self, other: &Self) -> bool {
        let rest = |scene: &Self| Self { nodes: Nodes::new(), ..scene.clone() };
        rest(self) != rest(other)
    }

    /// The nodes that were edited since `before`, and those above them, in the order of the file. `None` if a node,
    /// style, prefab or medium has come, gone, or changed its name or its kind, or if the tree has another shape.
    pub fn edited_since(&self, before: &Self) -> Option<Vec<&Arc<Node>>> {
        let has_same_names = self.styles.keys().eq(before.styles.keys())
            && self.prefabs.keys().eq(before.prefabs.keys())
            && self.media.keys().eq(before.media.keys());
        let mut found = Vec::new();
        has_same_names.then(|| edited(&before.nodes, &self.nodes, &mut found))?.map(|()| found)
    }
}
