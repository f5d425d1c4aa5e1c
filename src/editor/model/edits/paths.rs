//! Edits of the selected path.

use std::collections::BTreeSet;

use glam::DVec3;

use super::add::add;
use crate::editor::model::path::{ActivePath, Hold};
use crate::editor::model::workspace::{NoticeLevel, Workspace};
use crate::scene::{Anchor, HandleMode, Kind, RailKey, path};

/// `change` gives the anchors to select afterwards.
fn edit_path(
    workspace: &mut Workspace,
    name: &str,
    change: impl FnOnce(&mut ActivePath, BTreeSet<usize>) -> BTreeSet<usize>,
) {
    let Some(mut path) = workspace.active_path() else { return };
    let selected = change(&mut path, workspace.selection.anchors.clone());
    if workspace.edit(name, |scene| *scene = path.stored_in(scene)).is_some() {
        (workspace.selection.anchors, workspace.selection.print) = (selected, None);
    }
}

/// Adds anchors at the path's end, or at its start while only its first anchor is selected. With no path
/// selected they begin a new node of that kind.
pub fn extend_path(workspace: &mut Workspace, points: &[DVec3], new: &Kind) {
    let Some(&first) = points.first() else { return };
    let is_new = workspace.active_path().is_none();
    let revision = workspace.document.revision;
    if is_new {
        add(workspace, crate::scene::Node::with(new.label().to_lowercase(), new.clone()).at(first));
    }
    edit_path(workspace, if points.len() == 1 { "Add anchor" } else { "Draw path" }, |path, selected| {
        let is_at_start = !path.closed && path.anchors.len() > 1 && selected == BTreeSet::from([0]);
        for &point in points {
            let neighbour = if is_at_start { path.anchors.front() } else { path.anchors.back() };
            let anchor =
                Anchor { pace: neighbour.map_or(1.0, |anchor| anchor.pace), ..Anchor::auto(path.local(point)) };
            path.anchors.insert(if is_at_start { 0 } else { path.anchors.len() }, anchor);
        }
        let added = if is_at_start { 0..points.len() } else { path.anchors.len() - points.len()..path.anchors.len() };
        path.follow_ground(&added.collect());
        BTreeSet::from([if is_at_start { 0 } else { path.anchors.len() - 1 }])
    });
    if is_new && workspace.document.revision == revision + 2 {
        workspace.document.join_last_steps();
    }
}

pub fn split_path(workspace: &mut Workspace, segment: usize, t: f64) {
    edit_path(workspace, "Split curve", |path, _| {
        BTreeSet::from([path::split(&mut path.anchors, path.closed, segment, t)])
    });
}

pub fn delete_anchors(workspace: &mut Workspace) {
    edit_path(workspace, "Delete anchors", |path, selected| {
        for &index in selected.iter().rev() {
            path.set_hold(index, Hold::Free);
            path.anchors.remove(index);
        }
        let neighbour = selected.first().filter(|_| !path.anchors.is_empty()).map(|first| first.saturating_sub(1));
        neighbour.into_iter().collect()
    });
}

pub fn reverse_path(workspace: &mut Workspace) {
    let had_tweaks = workspace.active_path().and_then(|path| path.trail).is_some_and(|trail| !trail.tweaks.is_empty());
    edit_path(workspace, "Reverse path", |path, _| {
        path::reverse(&mut path.anchors, path.closed);
        let end = path.keys.last().map_or(0.0, |last| last.time);
        let backwards = |key: &RailKey| {
            let [time, along] = [end - key.time, 1.0 - key.along].map(|value| (value * 1e6).round() / 1e6);
            RailKey { time, along, ..*key }
        };
        path.keys = path.keys.iter().rev().map(backwards).collect();
        if let Some(trail) = &mut path.trail {
            trail.tweaks.clear();
        }
        BTreeSet::new()
    });
    if had_tweaks {
        workspace.say(NoticeLevel::Warning, "Every print has moved, so those that were nudged or skipped are reset.");
    }
}

pub fn toggle_closed(workspace: &mut Workspace) {
    edit_path(workspace, "Open or close path", |path, _| {
        path.closed = !path.closed || path.is_outline();
        path.follow_ground(&(0..path.anchors.len().min(1)).collect());
        BTreeSet::new()
    });
}

pub fn set_handle_mode(workspace: &mut Workspace, mode: HandleMode) {
    edit_path(workspace, "Change handle mode", |path, selected| {
        for &index in selected.iter() {
            path::set_mode(&mut path.anchors, path.closed, index, mode);
        }
        selected
    });
}

pub fn set_hold(workspace: &mut Workspace, hold: Hold) {
    edit_path(workspace, "Change pin or stop", |path, selected| {
        for &index in selected.iter() {
            path.set_hold(index, hold);
        }
        selected
    });
}

/// The selected anchors, or all of them.
pub fn drop_anchors(workspace: &mut Workspace, dropped: &ActivePath) {
    let all: BTreeSet<usize> = (0..dropped.anchors.len()).collect();
    edit_path(workspace, "Drop to ground", |path, selected| {
        let indices = if selected.is_empty() { &all } else { &selected };
        for &index in indices {
            let point = path.point(index);
            if let Some(floor) = path.floor_near(point - DVec3::Y * path.lift()) {
                path.anchors[index].position = path.local(point.with_y(floor + path.lift()));
            }
        }
        let moved = path.follow_ground(indices);
        if selected.is_empty() { selected } else { moved }
    });
}
