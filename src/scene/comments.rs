//! A hand-written scene's comments. Each node holds its own, so they move, are copied and are undone with it.
//!
//! A comment knows its place as a path from its node, or from the scene. Where that place is gone, it stands before
//! the nearest field above it that is left.

use std::sync::Arc;

use super::syntax::{Item, outline};

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Field(String),
    /// A map's key.
    Entry(String),
    /// In a list. An anchor is known by its position while it has that, since others come and go before it.
    Place(usize, Option<[f64; 3]>),
    /// After the last item.
    End,
}

#[derive(Clone, Debug, PartialEq)]
struct Comment {
    path: Vec<Step>,
    text: String,
    /// The field that it stood before, as it was written. A save leaves out a field that has its default.
    field: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comments(Option<Arc<[Comment]>>);

/// A scene or a node, as the owner of comments.
pub(super) trait Commented {
    /// The field that holds its nodes.
    const NODES: &'static str;

    fn comments(&self) -> &Comments;
    fn nodes(&self) -> &super::Nodes;
    fn parts_mut(&mut self) -> (&mut Comments, &mut super::Nodes);
}

fn position_of(item: &Item, text: &str) -> Option<[f64; 3]> {
    let field = item.field("position")?;
    ron::from_str(&text[field.value_start..field.span.end]).ok()
}

fn step_to(item: &Item, place: usize, text: &str) -> Step {
    match item.key {
        Some(key) if key.ends_with(['"', '#']) => Step::Entry(ron::from_str(key).unwrap_or_default()),
        Some(name) => Step::Field(name.to_owned()),
        None => Step::Place(place, position_of(item, text)),
    }
}

/// Those of an item and all within it, but not of the items in its field `nodes`.
fn collect(item: &Item, text: &str, nodes: &str, path: &mut Vec<Step>, found: &mut Vec<Comment>) {
    let mut keep = |comments: &[&str], path: &[Step], field: Option<&str>| {
        found.extend(comments.iter().map(|comment| Comment {
            path: path.to_vec(),
            text: comment.trim_end().to_owned(),
            field: field.map(str::to_owned),
        }));
    };
    let is_short = item.key.is_some() && !text[item.span.clone()].contains(['\n', '/']);
    keep(&item.comments, path, is_short.then(|| &text[item.span.clone()]));
    let Some(inner) = &item.inner else { return };
    keep(&inner.comments, &[path, &[Step::End][..]].concat(), None);
    if path.len() == 1 && item.key == Some(nodes) {
        return;
    }
    for (place, below) in inner.items.iter().enumerate() {
        if has_comments(below) {
            path.push(step_to(below, place, text));
            collect(below, text, nodes, path, found);
            path.pop();
        }
    }
}

fn has_comments(item: &Item) -> bool {
    let has_inner =
        |inner: &super::syntax::Brackets| !inner.comments.is_empty() || inner.items.iter().any(has_comments);
    !item.comments.is_empty() || item.inner.as_ref().is_some_and(has_inner)
}

fn take_from<T: Commented>(owner: &mut T, item: &Item, text: &str) {
    let mut found = Vec::new();
    collect(item, text, T::NODES, &mut Vec::new(), &mut found);
    let (comments, nodes) = owner.parts_mut();
    *comments = Comments((!found.is_empty()).then(|| found.into()));
    for (node, item) in nodes.iter_mut().zip(item.field(T::NODES).map_or(&[][..], Item::items)) {
        if has_comments(item) {
            take_from(Arc::make_mut(node), item, text);
        }
    }
}

/// Gives a scene the comments of the text that it was parsed from.
pub(super) fn read(scene: &mut super::Scene, text: &str) {
    if !text.contains("//") && !text.contains("/*") {
        return;
    }
    let mut file = outline(text);
    let Some(item) = file.items.first_mut() else { return };
    if let Some(inner) = &mut item.inner {
        inner.comments.append(&mut file.comments);
    }
    take_from(scene, item, text);
}

fn follow<'a, 'b>(item: &'b Item<'a>, step: &Step, text: &str) -> Option<&'b Item<'a>> {
    let items = item.items();
    match step {
        Step::Place(place, position) => {
            let is_there = |item: &&Item| position.is_some() && position_of(item, text) == *position;
            items.get(*place).filter(is_there).or_else(|| items.iter().find(is_there)).or(items.get(*place))
        }
        Step::End => None,
        named => items.iter().find(|item| item.key.is_some() && step_to(item, 0, text) == *named),
    }
}

/// Text to put into a saved scene.
struct Insertion<'a> {
    at: usize,
    comment: &'a str,
    /// A field to write after it.
    field: Option<&'a str>,
    is_at_end: bool,
}

fn place<'a, T: Commented>(owner: &'a T, top: &Item, text: &str, insertions: &mut Vec<Insertion<'a>>) {
    for comment in owner.comments().0.iter().flat_map(|all| all.iter()) {
        let mut item = top;
        let mut rest = &comment.path[..];
        while let Some(below) = rest.first().and_then(|step| follow(item, step, text)) {
            item = below;
            rest = &rest[1..];
        }
        let before = Insertion { at: item.span.start, comment: &comment.text, field: None, is_at_end: false };
        insertions.push(match (rest, &item.inner) {
            ([Step::End], Some(inner)) => Insertion { at: inner.end, is_at_end: true, ..before },
            ([Step::Field(_), ..], Some(inner)) => {
                let field = comment.field.as_deref().filter(|_| rest.len() == 1);
                Insertion { at: inner.end, is_at_end: true, field, ..before }
            }
            _ => before,
        });
    }
    for (node, item) in owner.nodes().iter().zip(top.field(T::NODES).map_or(&[][..], Item::items)) {
        place(&**node, item, text, insertions);
    }
}

fn insert(text: &str, insertions: &[Insertion]) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for (index, insertion) in insertions.iter().enumerate() {
        result += &text[copied..insertion.at];
        copied = insertion.at;
        let line = &text[text[..copied].rfind('\n').map_or(0, |end| end + 1)..copied];
        let indent = &line[..line.len() - line.trim_start().len()];
        let is_inside_line = line.len() > indent.len();
        let own_indent =
            if is_inside_line || insertion.is_at_end { format!("{indent}    ") } else { indent.to_owned() };
        result.truncate(result.trim_end_matches(' ').len());
        let is_first_here = index == 0 || insertions[index - 1].at != copied;
        if is_first_here && is_inside_line {
            result += if insertion.is_at_end && !result.ends_with(['(', '[', '{']) { ",\n" } else { "\n" };
        }
        result += &format!("{own_indent}{}\n", insertion.comment);
        let is_repeated =
            insertions.get(index + 1).is_some_and(|next| (next.at, next.field) == (copied, insertion.field));
        if let Some(field) = insertion.field.filter(|_| !is_repeated) {
            result += &format!("{own_indent}{field},\n");
        }
        result += if insertion.is_at_end { indent } else { &own_indent };
    }
    result + &text[copied..]
}

/// `text` is the scene as it is saved, with no comments. `means_the_same` tells whether a text is still that scene.
pub(super) fn written_into(text: String, scene: &super::Scene, means_the_same: impl Fn(&str) -> bool) -> String {
    if scene.comments.0.is_none() && scene.walk().all(|node| node.comments.0.is_none()) {
        return text;
    }
    let file = outline(&text);
    let Some(top) = file.items.first() else { return text };
    let mut insertions = Vec::new();
    place(scene, top, &text, &mut insertions);
    insertions.sort_by_key(|insertion| insertion.at);
    let with_fields = insert(&text, &insertions);
    if insertions.iter().all(|insertion| insertion.field.is_none()) || means_the_same(&with_fields) {
        return with_fields;
    }
    // One of those fields has been set to its default since, so its old value must not come back.
    for insertion in &mut insertions {
        insertion.field = None;
    }
    insert(&text, &insertions)
}

impl Comments {
    /// Follows an entry of one of the scene's maps to its new name.
    pub(super) fn rename(&mut self, map: &str, old: &str, new: &str) {
        let from = [Step::Field(map.to_owned()), Step::Entry(old.to_owned())];
        for comment in self.0.iter_mut().flat_map(Arc::make_mut).filter(|comment| comment.path.starts_with(&from)) {
            comment.path[1] = Step::Entry(new.to_owned());
        }
    }
}

impl Commented for super::Scene {
    const NODES: &'static str = "nodes";

    fn comments(&self) -> &Comments {
        &self.comments
    }

    fn nodes(&self) -> &super::Nodes {
        &self.nodes
    }

    fn parts_mut(&mut self) -> (&mut Comments, &mut super::Nodes) {
        (&mut self.comments, &mut self.nodes)
    }
}

impl Commented for super::Node {
    const NODES: &'static str = "children";

    fn comments(&self) -> &Comments {
        &self.comments
    }

    fn nodes(&self) -> &super::Nodes {
        &self.children
    }

    fn parts_mut(&mut self) -> (&mut Comments, &mut super::Nodes) {
        (&mut self.comments, &mut self.children)
    }
}
