use super::state::Context;
use crate::editor::theme::ACCENT;

/// Anchors of the selected path, if the box holds any, or else nodes.
pub fn select(context: &mut Context, rect: egui::Rect, adds: bool) {
    let is_inside = |point| context.projection.project(point).is_some_and(|at| rect.contains(at));
    let anchors: Vec<usize> = context.workspace.active_path().map_or(Vec::new(), |path| {
        (0..path.anchors.len())
            .filter(|&index| is_inside(path.point(index)) && context.shows_anchor(&path, index))
            .collect()
    });
    let mut nodes = context.nodes_within(rect);
    let selection = &mut context.workspace.selection;
    if anchors.is_empty() {
        let kept: Vec<_> = selection.nodes.iter().filter(|name| adds && !nodes.contains(name)).cloned().collect();
        nodes.extend(kept);
        context.workspace.select(nodes);
    } else {
        selection.anchors.retain(|_| adds);
        selection.anchors.extend(anchors);
        selection.print = None;
    }
}

pub fn paint(painter: &egui::Painter, rect: egui::Rect) {
    painter.rect(rect, 0.0, ACCENT.gamma_multiply(0.12), (1.0, ACCENT), egui::StrokeKind::Middle);
}
