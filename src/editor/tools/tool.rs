//! The list of tools.

use super::hole::HoleTool;
use super::path::PathTool;
use super::place::PlaceTool;
use super::portal::PortalTool;
use super::rotate::Rotate;
use super::scale::Scale;
use super::state::ToolState;
use super::transform::TransformTool;
use super::translate::Move;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Move,
    Rotate,
    Scale,
    Path,
    Hole,
    Portal,
    /// The kit shelf starts it, and it has no button.
    Place,
}

impl Tool {
    pub const ALL: [Self; 6] = [Self::Move, Self::Rotate, Self::Scale, Self::Path, Self::Hole, Self::Portal];

    /// For its button: a label and a tip.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Move => ("Move", "Select and move"),
            Self::Rotate => ("Rotate", "Select and rotate"),
            Self::Scale => ("Scale", "Select and scale"),
            Self::Path => ("Path", "Draw a trail or a track, or the selected camera's rail"),
            Self::Hole => ("Hole", "Place single holes"),
            Self::Portal => ("Portal", "Place a portal"),
            Self::Place => ("Place", "Place the chosen piece of the kit"),
        }
    }

    /// Esc leaves a tool that adds things.
    pub(super) fn adds_things(self) -> bool {
        match self {
            Self::Move | Self::Rotate | Self::Scale => false,
            Self::Path | Self::Hole | Self::Portal | Self::Place => true,
        }
    }

    pub(super) fn start(self) -> Box<dyn ToolState> {
        match self {
            Self::Move => Box::new(TransformTool::<Move>::Ready(None)),
            Self::Rotate => Box::new(TransformTool::<Rotate>::Ready(None)),
            Self::Scale => Box::new(TransformTool::<Scale>::Ready(None)),
            Self::Path => Box::new(PathTool::Ready(None)),
            Self::Hole => Box::new(HoleTool::Ready),
            Self::Portal => Box::new(PortalTool(None)),
            Self::Place => Box::new(PlaceTool::Ready(None)),
        }
    }
}
