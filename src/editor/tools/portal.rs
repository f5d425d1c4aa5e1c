//! Places a portal in the doorway, on the wall or on the ground that is clicked.

use egui::{Color32, Pos2, Shape, Stroke};
use glam::DVec3;

use super::settings::Settings;
use super::state::{Context, Event, Reply, ToolState};
use crate::editor::model::doorway::{Doorway, Walls};
use crate::editor::model::{NoticeLevel, Workspace, edits};
use crate::editor::theme::ACCENT;
use crate::editor::viewport::Marks;

/// With where a click would put one.
pub struct PortalTool(pub Option<Doorway>);

fn opening_at(context: &Context, at: Pos2) -> Option<Doorway> {
    let (room, ray) = (&context.workspace.world.rooms[context.workspace.room()], context.projection.ray(at));
    let counts = |solid: usize| room.owners[solid].1.is_some() && context.is_seen(room.owners[solid].0);
    let fitted = (!context.modifiers.shift).then(|| Walls { room, counts: &counts }.doorway(ray)).flatten();
    let grid = context.snapping.map(|snapping| (snapping.metres, snapping.degrees));
    fitted.or_else(|| Some(edits::opening_on(room, &context.solid_at(at)?.1, -ray.1, grid)))
}

impl ToolState for PortalTool {
    fn handle(&mut self, event: Event, context: &mut Context, _: &Settings) -> Reply {
        match (event, self.0.take()) {
            (Event::Hover(Some(at)) | Event::Press(at), _) => self.0 = opening_at(context, at),
            (Event::Click(..), Some(opening)) => {
                edits::add_portal(context.workspace, &opening);
                return Reply::Done;
            }
            (Event::Click(..), None) => {
                context.workspace.say(NoticeLevel::Warning, "Click in a doorway, on a wall or on the ground.");
            }
            (Event::BeginDrag(_), _) => return Reply::BoxSelect,
            (Event::Hover(None) | Event::Drag(_) | Event::EndDrag, _) => {}
        }
        Reply::Nothing
    }

    fn hint(&self, _: &Workspace) -> String {
        "Portal: click a doorway to fill it, or a wall or the ground. Shift: look past doorways.".to_owned()
    }

    fn paint(&self, marks: &mut Marks, _: &Workspace, _: &Settings) {
        let Some(Doorway { centre, front, size }) = self.0 else { return };
        let up = DVec3::Y.reject_from(front).normalize();
        let at = |(x, y): (f64, f64)| centre + up.cross(front) * x * size.x + up * y * size.y;
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)].map(at);
        let seen: Option<Vec<Pos2>> = corners[..4].iter().map(|&corner| marks.projection.project(corner)).collect();
        marks.shapes.extend(seen.map(|seen| Shape::convex_polygon(seen, ACCENT.gamma_multiply(0.3), Stroke::NONE)));
        marks.line(&corners, 1.5, ACCENT);
        marks.label(at((0.0, 0.5)), format!("{:.2} × {:.2} m", size.x, size.y), Color32::WHITE);
    }
}
