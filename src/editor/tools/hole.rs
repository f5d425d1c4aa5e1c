//! Sinks one print where the ground is clicked.

use glam::DVec3;

use super::settings::Settings;
use super::state::{Context, Event, NO_GROUND, Reply, ToolState};
use crate::editor::model::{NoticeLevel, Workspace, edits};
use crate::geometry::cast::Hit;

#[derive(Clone, Copy)]
pub enum HoleTool {
    Ready,
    /// With the ground there, if there is any.
    Pressed(Option<Hit>),
}

impl ToolState for HoleTool {
    fn handle(&mut self, event: Event, context: &mut Context, settings: &Settings) -> Reply {
        match (std::mem::replace(self, Self::Ready), event) {
            (_, Event::Press(at)) => *self = Self::Pressed(context.ground_at(at, 0.0)),
            (Self::Pressed(Some(hit)), Event::Click(..)) => {
                let heading = (context.projection.viewpoint.orientation * DVec3::new(0.0, 1.0, -1.0)).with_y(0.0);
                let hole = settings.new_hole(&context.workspace.world);
                edits::add(context.workspace, edits::hole_on(&hit, heading, hole));
            }
            (Self::Pressed(None), Event::Click(..)) => context.workspace.say(NoticeLevel::Warning, NO_GROUND),
            (_, Event::BeginDrag(_)) => return Reply::BoxSelect,
            _ => {}
        }
        Reply::Nothing
    }

    fn hint(&self, _: &Workspace) -> String {
        "Hole: click the ground to sink one print of the chosen prefab.".to_owned()
    }
}
