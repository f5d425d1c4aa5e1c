//! Changes to the node tree that keep names and references in step. Each copies only the nodes that it touches.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::{Kind, Node, Nodes, Scene};

/// A place in each list from the top down to a node.
type Route = Vec<usize>;

/// Moves what is wanted of each node from its name to its route, in one walk.
fn find<T>(nodes: &Nodes, route: &mut Route, wanted: &mut BTreeMap<&str, T>, found: &mut Vec<(Route, T)>) {
    for (index, node) in nodes.iter().enumerate() {
        if wanted.is_empty() {
            return;
        }
        route.push(index);
        found.extend(wanted.remove(node.name.as_str()).map(|value| (route.clone(), value)));
        if !node.children.is_empty() {
            find(&node.children, route, wanted, found);
        }
        route.pop();
    }
}

fn visit(nodes: &mut Nodes, change: &mut impl FnMut(&mut Node)) {
    if nodes.is_empty() {
        return;
    }
    for (index, shared) in nodes.clone().iter().enumerate() {
        let mut node = Node::clone(shared);
        change(&mut node);
        visit(&mut node.children, change);
        if node != **shared {
            nodes.set(index, Arc::new(node));
        }
    }
}

fn replace(name: &mut String, old: &str, new: &str) {
    if name == old {
        new.clone_into(name);
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}

fn numbered(wanted: &str, numbers: impl Iterator<Item = u64>, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = numbers.map(|number| format!("{} {number}", stem(wanted)));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// `wanted`, or else the first of "wanted 2", "wanted 3" and so on that is not taken.
pub fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    numbered(wanted, 2.., is_taken)
}

impl Scene {
    pub fn change_nodes(&mut self, mut change: impl FnMut(&mut Node)) {
        visit(&mut self.nodes, &mut change);
    }

    fn routes<'n, T>(&self, wanted: impl IntoIterator<Item = (&'n str, T)>) -> Vec<(Route, T)> {
        let mut found = Vec::new();
        find(&self.nodes, &mut Route::new(), &mut wanted.into_iter().collect(), &mut found);
        found
    }

    fn children_at(&mut self, route: &[usize]) -> &mut Nodes {
        route.iter().fold(&mut self.nodes, |nodes, &index| &mut Arc::make_mut(&mut nodes[index]).children)
    }

    fn node_at(&mut self, route: &[usize]) -> &mut Node {
        let (&place, parent) = route.split_last().expect("a route ends at a node");
        Arc::make_mut(&mut self.children_at(parent)[place])
    }

    pub fn node_mut(&mut self, name: &str) -> Option<&mut Node> {
        let (route, ()) = self.routes([(name, ())]).pop()?;
        Some(self.node_at(&route))
    }

    /// Changes any number of nodes, each with a value of its own, for the price of finding one.
    pub fn change_each<'n, T>(
        &mut self,
        wanted: impl IntoIterator<Item = (&'n str, T)>,
        mut change: impl FnMut(&mut Node, T),
    ) {
        for (route, value) in self.routes(wanted) {
            change(self.node_at(&route), value);
        }
    }

    pub fn change_named(&mut self, names: &[String], mut change: impl FnMut(&mut Node)) {
        self.change_each(names.iter().map(|name| (name.as_str(), ())), |node, ()| change(node));
    }

    /// Puts nodes under `parent`, or at the top, ahead of the child named `before` or else last.
    pub fn attach(&mut self, nodes: impl IntoIterator<Item = Arc<Node>>, parent: Option<&str>, before: Option<&str>) {
        let (route, ()) = self.routes(parent.map(|parent| (parent, ()))).pop().unwrap_or_default();
        let siblings = self.children_at(&route);
        match before.and_then(|before| siblings.iter().position(|sibling| sibling.name == before)) {
            None => siblings.extend(nodes),
            Some(place) => {
                let all = || siblings.iter().cloned();
                *siblings = all().take(place).chain(nodes).chain(all().skip(place)).collect();
            }
        }
    }

    /// Takes nodes out and leaves references to them alone.
    pub fn detach<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        let mut lists: BTreeMap<Route, BTreeSet<usize>> = BTreeMap::new();
        for (mut route, ()) in self.routes(names.into_iter().map(|name| (name, ()))) {
            let place = route.pop();
            lists.entry(route).or_default().extend(place);
        }
        // Inner lists go first, while their routes still hold.
        for (parent, places) in lists.into_iter().rev() {
            let siblings = self.children_at(&parent);
            let kept = siblings.iter().enumerate().filter(|(place, _)| !places.contains(place));
            *siblings = kept.map(|(_, node)| node.clone()).collect();
        }
    }

    /// Those nodes under names that are free here, keeping their references to each other.
    pub fn renamed_to_fit(&self, nodes: impl IntoIterator<Item = Arc<Node>>) -> Nodes {
        let mut nodes = Nodes::from_iter(nodes);
        let mut taken: HashSet<String> = self.walk().map(|node| node.name.clone()).collect();
        let (mut renamed, mut untried) = (HashMap::new(), HashMap::new());
        visit(&mut nodes, &mut |node| {
            let numbers = untried.entry(stem(&node.name).to_owned()).or_insert(2..);
            let name = numbered(&node.name, numbers, |name| taken.contains(name));
            taken.insert(name.clone());
            renamed.insert(std::mem::replace(&mut node.name, name.clone()), name);
        });
        visit(&mut nodes, &mut |node| {
            for reference in node.kind.references_mut().nodes {
                if let Some(name) = renamed.get(reference) {
                    name.clone_into(reference);
                }
            }
        });
        nodes
    }

    /// Adds nodes under names that are free, and gives those names.
    pub fn add(&mut self, nodes: impl IntoIterator<Item = Arc<Node>>, parent: Option<&str>) -> Vec<String> {
        let nodes = self.renamed_to_fit(nodes);
        let names = nodes.iter().map(|node| node.name.clone()).collect();
        self.attach(nodes, parent, None);
        names
    }

    /// Drops references to nodes that are gone, and says what each was.
    pub fn drop_dangling_references(&mut self) -> Vec<String> {
        let names: HashSet<String> = self.walk().map(|node| node.name.clone()).collect();
        let mut dropped = Vec::new();
        self.change_nodes(|node| {
            let Kind::Portal(portal) = &mut node.kind else { return };
            for hidden in portal.hides.extract_if(.., |hidden| !names.contains(hidden)) {
                dropped.push(format!("\"{}\" no longer hides \"{hidden}\"", node.name));
            }
            if let Some(link) = portal.link.take_if(|link| !names.contains(link)) {
                dropped.push(format!("\"{}\" no longer links to \"{link}\"", node.name));
            }
        });
        dropped
    }

    pub fn rename_node(&mut self, old: &str, new: &str) {
        self.change_nodes(|node| {
            replace(&mut node.name, old, new);
            for name in node.kind.references_mut().nodes {
                replace(name, old, new);
            }
        });
    }

    pub fn rename_layer(&mut self, old: &str, new: &str) {
        for name in self.layers.iter_mut() {
            replace(name, old, new);
        }
        self.change_nodes(|node| {
            if let Some(name) = &mut node.layer {
                replace(name, old, new);
            }
            for name in node.kind.references_mut().layers.into_iter().flatten() {
                replace(name, old, new);
            }
        });
    }

    pub fn remove_layer(&mut self, layer: &str) {
        self.layers.retain(|name| name != layer);
        self.change_nodes(|node| {
            node.layer.take_if(|name| name == layer);
            if let Some(list) = node.kind.references_mut().layers {
                list.retain(|name| name != layer);
            }
        });
    }

    pub fn rename_style(&mut self, old: &str, new: &str) {
        if let Some(style) = self.styles.remove(old) {
            self.styles.insert(new.to_owned(), style);
            self.comments.rename("styles", old, new);
        }
        if let Some(name) = &mut self.style {
            replace(name, old, new);
        }
        self.change_nodes(|node| {
            if let Some(name) = &mut node.style {
                replace(name, old, new);
            }
        });
    }

    pub fn remove_style(&mut self, style: &str) {
        self.styles.remove(style);
        self.style.take_if(|name| name == style);
        self.change_nodes(|node| drop(node.style.take_if(|name| name == style)));
    }

    pub fn rename_prefab(&mut self, old: &str, new: &str) {
        if let Some(prefab) = self.prefabs.remove(old) {
            self.prefabs.insert(new.to_owned(), prefab);
            self.comments.rename("prefabs", old, new);
        }
        self.change_nodes(|node| {
            for name in node.kind.references_mut().prefabs {
                replace(name, old, new);
            }
        });
    }

    pub fn rename_medium(&mut self, old: &str, new: &str) {
        if let Some(medium) = self.media.remove(old) {
            self.media.insert(new.to_owned(), medium);
            self.comments.rename("media", old, new);
        }
        self.change_nodes(|node| {
            for name in node.kind.references_mut().media {
                replace(name, old, new);
            }
        });
    }

    pub fn asset_paths(&self) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        self.clone().change_asset_paths(|path| _ = paths.insert(path.clone()));
        paths
    }

    /// Visits the path of every file that the scene names.
    pub fn change_asset_paths(&mut self, mut change: impl FnMut(&mut String)) {
        for file in self.prefabs.values_mut().filter_map(|prefab| prefab.shape.file_mut()) {
            change(file);
        }
        self.change_nodes(|node| {
            for file in node.kind.references_mut().files {
                change(file);
            }
        });
    }
}
