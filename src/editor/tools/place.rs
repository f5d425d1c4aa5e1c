//! Sets the chosen piece of a kit down on the surface under the pointer: one for a click, a row or a floor for a drag.

use egui::Pos2;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::settings::Settings;
use super::state::{Context, Event, Reply, ToolState};
use crate::editor::model::kit::KitPiece;
use crate::editor::model::{Workspace, edits};
use crate::editor::theme::ACCENT;
use crate::editor::viewport::Marks;

/// Each way.
const MOST_IN_A_DRAG: f64 = 32.0;

const THICKEST_FLOOR: f64 = 0.6;

/// With the places that it would fill.
pub enum PlaceTool {
    Ready(Option<DVec3>),
    Dragging(Vec<DVec3>),
}

/// On a floor it stands, and against a wall it keeps clear. With nothing under the pointer, it goes on the grid.
fn place_at(context: &Context, at: Pos2, piece: &KitPiece) -> Option<DVec3> {
    let snapped = |point: DVec3| context.snapping.map_or(point, |snap| (point / snap.metres).round() * snap.metres);
    let Some((_, hit)) = context.solid_at(at) else {
        // A floor's top is level with the doorway's sill.
        let thickness = Some(piece.bounds.max.y).filter(|&top| piece.is_ground && top < THICKEST_FLOOR).unwrap_or(0.0);
        let height = context.workspace.sill().unwrap_or(0.0) - thickness;
        return Some(snapped(context.projection.on_level(at, DVec3::Y * height)?).with_y(height));
    };
    if hit.normal.y > 0.5 {
        let (place, room) =
            (snapped(hit.point).with_y(hit.point.y), &context.workspace.world.rooms[context.workspace.room()]);
        // On a slope, the snapped place is higher or lower than the pointer's.
        let rise = (place - hit.point).length() * 2.0;
        let landed = room.solids.cast_down(place + DVec3::Y * rise, 2.0 * rise).filter(|_| hit.normal.y < 0.9999);
        return Some(landed.map_or(place, |hit| hit.point));
    }
    let behind =
        piece.turned_bounds().corners().into_iter().map(|corner| -corner.dot(hit.normal)).fold(f64::MIN, f64::max);
    Some(hit.point + (snapped(hit.point) - hit.point).reject_from_normalized(hit.normal) + hit.normal * behind)
}

/// Edge to edge from `first` towards `end`. Ground fills the rectangle, and anything else its longer side.
fn run_of(piece: &KitPiece, first: DVec3, end: DVec3, step: Option<f64>) -> Vec<DVec3> {
    // Trim that sticks out past a kit's grid is meant to overlap.
    let to_grid =
        |length: f64| step.map(|step| (length / step).round() * step).filter(|on| (on - length).abs() < 0.1 * length);
    let size = piece.turned_bounds().size().xz().map(|length| to_grid(length).unwrap_or(length).max(0.05));
    let way = (end - first).xz();
    let along = if piece.is_ground {
        DVec2::ONE
    } else if way.x.abs() > way.y.abs() {
        DVec2::X
    } else {
        DVec2::Y
    };
    let counts = ((way.abs() / size).round() * along).min(DVec2::splat(MOST_IN_A_DRAG - 1.0)).as_uvec2();
    let cells = (0..=counts.y).flat_map(|z| (0..=counts.x).map(move |x| DVec2::new(x.into(), z.into())));
    cells.map(|cell| cell * size * way.signum()).map(|offset| first + DVec3::new(offset.x, 0.0, offset.y)).collect()
}

impl ToolState for PlaceTool {
    fn handle(&mut self, event: Event, context: &mut Context, settings: &Settings) -> Reply {
        let Some(piece) = &settings.piece else { return Reply::Done };
        let mut reply = Reply::Nothing;
        *self = match (std::mem::replace(self, Self::Ready(None)), event) {
            (_, Event::Hover(at)) => Self::Ready(at.and_then(|at| place_at(context, at, piece))),
            (_, Event::Press(at)) => Self::Ready(place_at(context, at, piece)),
            (Self::Ready(Some(place)), Event::BeginDrag(_)) => Self::Dragging(vec![place]),
            (Self::Dragging(places), Event::Drag(motion)) => {
                let (end, step) =
                    (context.projection.on_level(motion.to, places[0]), motion.snapping.map(|snap| snap.metres));
                let places = end.map(|end| run_of(piece, places[0], end, step)).unwrap_or(places);
                reply = Reply::Readout(format!("{} × {}", places.len(), piece.name));
                Self::Dragging(places)
            }
            (Self::Ready(Some(place)), Event::Click(..)) => {
                edits::place_pieces(context.workspace, piece, &[place]);
                Self::Ready(None)
            }
            (Self::Dragging(places), Event::EndDrag) => {
                edits::place_pieces(context.workspace, piece, &places);
                Self::Ready(None)
            }
            _ => Self::Ready(None),
        };
        reply
    }

    fn hint(&self, _: &Workspace) -> String {
        "Place: click a surface, or drag for a row or a floor. R: turn. Ctrl: snap on or off. Esc: done.".to_owned()
    }

    fn paint(&self, marks: &mut Marks, _: &Workspace, settings: &Settings) {
        let places = match self {
            Self::Ready(place) => place.as_slice(),
            Self::Dragging(places) => places,
        };
        for (piece, &place) in settings.piece.iter().flat_map(|piece| places.iter().map(move |place| (piece, place))) {
            marks.cage(piece.bounds, &piece.frame_at(place), ACCENT);
        }
    }
}
