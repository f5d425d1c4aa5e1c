//! Selecting, and dragging what is selected: the states of the Move, Rotate and Scale tools.

use std::marker::PhantomData;

use egui::{CursorIcon, Modifiers, Pos2};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::faces::{Block, Face, FaceDrag};
use super::gizmo::{Gizmo, GizmoHandle, GizmoKind};
use super::handles::{Handle, HandleDrag, paint_handles};
use super::settings::Settings;
use super::state::{Context, Event, Motion, Reply, ToolState, adds};
use crate::editor::model::{AnchorDrag, PrintId, Workspace};
use crate::editor::viewport::{Marks, Projection};
use crate::scene::path::tidy;
use crate::scene::{Kind, Scene};

#[derive(Clone, Copy)]
pub enum Target {
    Handle(Handle),
    Gizmo(GizmoHandle),
    Face(Face),
    Print(PrintId),
    Scene,
}

pub enum TransformTool<K> {
    /// With what the pointer is over.
    Ready(Option<Target>),
    Pressed(Target),
    Dragging(Target, Box<Drag>, PhantomData<K>),
}

pub enum Drag {
    Handle(HandleDrag),
    Face(FaceDrag),
    /// With each node's name, and its own and its parent's frame.
    Nodes {
        gizmo: Gizmo,
        handle: GizmoHandle,
        scene: Scene,
        nodes: Vec<(String, DAffine3, DAffine3)>,
    },
    Anchors {
        gizmo: Gizmo,
        handle: GizmoHandle,
        drag: AnchorDrag,
    },
    Nudge {
        print: PrintId,
        place: DVec3,
        heading: DVec2,
        scene: Scene,
        name: String,
    },
}

impl Drag {
    fn by_gizmo(workspace: &Workspace, gizmo: Gizmo, handle: GizmoHandle) -> Option<Self> {
        if !workspace.selection.anchors.is_empty() {
            return Some(Self::Anchors { gizmo, handle, drag: workspace.begin_anchor_drag()? });
        }
        let world = &workspace.world;
        let movable = workspace.selected_roots().into_iter().filter(|&id| !world.nodes[id].locked);
        let nodes = movable
            .map(|id| (world.name(id).to_owned(), world.nodes[id].world_from_node, world.world_from_parent(id)))
            .collect();
        Some(Self::Nodes { gizmo, handle, scene: workspace.scene().clone(), nodes })
    }

    fn of_print(workspace: &Workspace) -> Option<Self> {
        let (id, print) = (workspace.sole()?, workspace.selection.print?);
        let stretch = workspace.world.trail(id)?.stretches.get(print.stretch as usize)?;
        let heading = stretch.curve.nearest_heading(stretch.distance(print.step as usize))?;
        Some(Self::Nudge {
            print,
            place: workspace.selected_print_place()?.0,
            heading,
            scene: workspace.scene().clone(),
            name: workspace.world.name(id).to_owned(),
        })
    }

    /// Gives the drag's size in words, where it has one.
    fn follow<K: GizmoKind>(&self, context: &mut Context, motion: &Motion) -> Option<String> {
        let (projection, Motion { from, to, .. }) = (context.projection, *motion);
        let (name, shown, words) = match self {
            Self::Handle(drag) => return drag.follow(context, motion),
            Self::Face(drag) => return drag.follow(context, motion),
            Self::Nodes { gizmo, handle, scene, nodes } => {
                let ((transform, words), mut scene) = (K::dragged(gizmo, &projection, *handle, motion)?, scene.clone());
                let moved = nodes.iter().map(|(name, world_from_node, world_from_parent)| {
                    (name.as_str(), world_from_parent.inverse() * transform * *world_from_node)
                });
                scene.change_each(moved, K::apply);
                (K::NAME, (scene, Default::default()), Some(words))
            }
            Self::Anchors { gizmo, handle, drag } => {
                let (transform, words) = K::dragged(gizmo, &projection, *handle, motion)?;
                ("Move anchors", drag.transformed(transform), Some(words))
            }
            Self::Nudge { print, place, heading, scene, name } => {
                let (shift, mut scene) =
                    ((projection.on_level(to, *place)? - projection.on_level(from, *place)?).xz(), scene.clone());
                let Kind::Trail(trail) = &mut scene.node_mut(name)?.kind else { return None };
                let mut tweak = trail.tweak(*print);
                tweak.nudge =
                    tidy((tweak.nudge + DVec2::new(shift.dot(heading.perp()), shift.dot(*heading))).extend(0.0)).xy();
                trail.set_tweak(*print, tweak);
                ("Nudge print", (scene, Default::default()), None)
            }
        };
        context.show(name, shown);
        words
    }
}

impl<K: GizmoKind> TransformTool<K> {
    fn gizmo(workspace: &Workspace, projection: &Projection, settings: &Settings) -> Option<Gizmo> {
        Gizmo::of(workspace, projection, settings.is_local || K::IS_ALWAYS_LOCAL)
    }

    fn target_at(context: &Context, at: Pos2, settings: &Settings) -> Target {
        let on_gizmo =
            || Self::gizmo(context.workspace, &context.projection, settings)?.handle_at::<K>(&context.projection, at);
        Handle::at(context, at)
            .map(Target::Handle)
            .or_else(|| on_gizmo().map(Target::Gizmo))
            .or_else(|| Block::selected(context.workspace)?.face_at(&context.projection, at).map(Target::Face))
            .or_else(|| context.print_at(at).map(Target::Print))
            .unwrap_or(Target::Scene)
    }

    fn target(&self) -> Option<Target> {
        match *self {
            Self::Ready(target) => target,
            Self::Pressed(target) | Self::Dragging(target, ..) => Some(target),
        }
    }
}

fn click(context: &mut Context, target: Target, at: Pos2, modifiers: Modifiers) {
    match target {
        Target::Handle(handle) => handle.click(context.workspace, modifiers),
        Target::Print(print) if !adds(modifiers) => {
            context.workspace.selection.print = Some(print);
            context.workspace.selection.anchors.clear();
        }
        Target::Gizmo(_) | Target::Face(_) | Target::Print(_) | Target::Scene => match context.name_at(at) {
            Some(name) if adds(modifiers) => context.workspace.selection.toggle(&name),
            None if adds(modifiers) => {}
            found => context.workspace.select(found),
        },
    }
}

impl<K: GizmoKind> ToolState for TransformTool<K> {
    fn handle(&mut self, event: Event, context: &mut Context, settings: &Settings) -> Reply {
        match (std::mem::replace(self, Self::Ready(None)), event) {
            (_, Event::Hover(at)) => *self = Self::Ready(at.map(|at| Self::target_at(context, at, settings))),
            (_, Event::Press(at)) => *self = Self::Pressed(Self::target_at(context, at, settings)),
            (Self::Pressed(target), Event::Click(at, modifiers)) => click(context, target, at, modifiers),
            (Self::Pressed(target), Event::BeginDrag(_)) => {
                let of_face = if let Target::Face(face) = target { FaceDrag::new(context, face) } else { None };
                let workspace = &mut *context.workspace;
                let drag = match target {
                    Target::Face(_) => of_face.map(Drag::Face),
                    Target::Handle(handle) => handle.begin_drag(workspace).map(Drag::Handle),
                    Target::Gizmo(handle) => Self::gizmo(workspace, &context.projection, settings)
                        .and_then(|gizmo| Drag::by_gizmo(workspace, gizmo, handle)),
                    Target::Print(print) if workspace.selection.print == Some(print) => Drag::of_print(workspace),
                    Target::Print(_) | Target::Scene => return Reply::BoxSelect,
                };
                if let Some(drag) = drag {
                    *self = Self::Dragging(target, drag.into(), PhantomData);
                }
            }
            (Self::Dragging(target, drag, kind), Event::Drag(motion)) => {
                let words = drag.follow::<K>(context, &motion);
                *self = Self::Dragging(target, drag, kind);
                return words.map_or(Reply::Nothing, Reply::Readout);
            }
            _ => {}
        }
        Reply::Nothing
    }

    fn hint(&self, workspace: &Workspace) -> String {
        if workspace.selection.print.is_some() {
            "Drag the print to nudge it. Delete: skip it, or bring it back.".to_owned()
        } else if workspace.active_path().is_some_and(|path| !path.anchors.is_empty()) {
            "Drag anchors and handles (Shift: vertically), or box-select them. \
            Click a print to nudge or skip it. T: add anchors."
                .to_owned()
        } else if Block::selected(workspace).is_some() {
            format!(
                "{}: drag the gizmo. Drag a square to move one face until it meets a neighbour (Shift: freely).",
                K::NAME
            )
        } else {
            format!(
                "{}: click or box to select, then drag the gizmo. \
                Middle drag or Alt+drag: orbit, with Shift: pan. Right drag and WASD: fly.",
                K::NAME
            )
        }
    }

    fn cursor(&self) -> CursorIcon {
        if matches!(self.target(), Some(Target::Scene) | None) { CursorIcon::Default } else { CursorIcon::PointingHand }
    }

    fn paint(&self, marks: &mut Marks, workspace: &Workspace, settings: &Settings) {
        let (handle, on_gizmo, face) = match self.target() {
            Some(Target::Handle(handle)) => (Some(handle), None, None),
            Some(Target::Gizmo(handle)) => (None, Some(handle), None),
            Some(Target::Face(face)) => (None, None, Some(face)),
            Some(Target::Print(_) | Target::Scene) | None => (None, None, None),
        };
        paint_handles(marks, workspace, handle);
        if let Some(block) = Block::selected(workspace) {
            block.paint(marks, face);
        }
        if let Some(gizmo) = Self::gizmo(workspace, marks.projection, settings) {
            gizmo.paint::<K>(marks, on_gizmo);
        }
    }
}
