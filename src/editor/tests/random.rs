use egui::{Event, Key, Modifiers, Pos2, accesskit::Role};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::DVec3;

use super::{Document, Session};
use crate::editor::actions::Action;
use crate::editor::actions::Dock;
use crate::editor::actions::Tab;
use crate::editor::model::{Primitive, edits};
use crate::editor::tools::Tool;
use crate::render::Pass;
use crate::scene;
use crate::testing::EVERY_FIELD;

fn random_action(rng: &mut fastrand::Rng, node: Option<String>) -> Action {
    use Action::*;
    let mut actions = vec![
        Undo,
        Undo,
        Redo,
        Cut,
        Duplicate,
        Delete,
        Group,
        SelectAll,
        ToggleVisible,
        ToggleLocked,
        DropToGround,
        ReversePath,
        ToggleClosed,
        AddCamera,
        AddRail,
        ToggleRecording(crate::editor::model::Record::Rail),
        ToggleRecording(crate::editor::model::Record::Trail),
        Escape,
        FrameSelection,
        FrameAll,
        ToggleOrthographic,
        MoveCameraToView,
        DrawPrefab,
        ViewFrom(DVec3::Y),
        Enter(node.clone()),
        Enter(None),
        PickHidden(node),
        ShowDock(Dock::Timeline),
        ShowDock(Dock::History),
        Inspect(Tab::Style, None),
        Inspect(Tab::Prefab, None),
        Inspect(Tab::Scene, None),
    ];
    actions.extend([Primitive::Box, Primitive::Sphere, Primitive::Ground, Primitive::Group].map(Add));
    actions.extend(Tool::ALL.into_iter().chain([Tool::Path; 3]).map(UseTool));
    rng.choice(actions).unwrap()
}

/// Half the time on the selection, where the anchors and the gizmo are.
fn random_place(rng: &mut fastrand::Rng, session: &Session) -> Pos2 {
    let (projection, workspace) = (session.harness.state().viewport.projection.unwrap(), session.workspace());
    let anchor =
        workspace.active_path().and_then(|path| rng.choice(0..path.anchors.len()).map(|index| path.point(index)));
    let point = anchor.or(workspace.active().map(|id| workspace.world.nodes[id].world_from_node.translation));
    let aimed =
        point.and_then(|point| projection.project(point)).map(|at| at + egui::vec2(rng.f32(), -rng.f32()) * 12.0);
    aimed
        .filter(|at| projection.rect.contains(*at) && rng.bool())
        .unwrap_or(projection.rect.lerp_inside([rng.f32(), rng.f32()]))
}

fn act(rng: &mut fastrand::Rng, session: &mut Session) {
    let modifiers = [Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND][rng.usize(..4)];
    let node = rng.choice(session.scene().walk().map(|node| node.name.clone()).collect::<Vec<_>>());
    let projection = session.harness.state().viewport.projection.unwrap().rect;
    let is_in_inspector = |rect: &egui::Rect| rect.left() > projection.right() && rect.bottom() < 690.0;
    let is_control =
        |role| matches!(role, Role::SpinButton | Role::Slider | Role::CheckBox | Role::ComboBox | Role::Button);
    let controls = session
        .harness
        .query_all_by(|node| is_control(node.role()))
        .map(|node| (node.rect(), node.accesskit_node().role()));
    let control = rng.choice(controls.filter(|(rect, _)| is_in_inspector(rect)).collect::<Vec<_>>());
    match (rng.u8(..12), control) {
        (0..4, _) => {
            session.editor().perform(random_action(rng, node));
        }
        (4, _) => session.editor().workspace.select(node),
        (5, _) => edits::reparent(&mut session.editor().workspace, node.as_deref().filter(|_| rng.bool()), None),
        (6 | 7, _) => session.click_at(random_place(rng, session), modifiers),
        (8 | 9, _) | (_, None) => {
            session.drag_between(random_place(rng, session), random_place(rng, session), modifiers)
        }
        (_, Some((rect, role))) => {
            session.click_at(rect.center(), Modifiers::NONE);
            if role == Role::SpinButton {
                session.harness.event(Event::Text(["0", "-2", "0.4", "3", "nan", "x"][rng.usize(..6)].to_owned()));
                session.harness.key_press(Key::Enter);
            } else if role == Role::ComboBox {
                session.click_at(rect.center() + egui::vec2(0.0, 24.0 * f32::from(rng.u8(1..4))), Modifiers::NONE);
            }
        }
    }
    session.editor().flows.dialog = None;
    session.harness.run_steps(2);
}

#[test]
fn after_a_thousand_random_actions_undoing_everything_restores_the_first_scene() {
    let seed = std::env::var("STENCILFOOT_SEED").map_or(13, |seed| seed.parse().unwrap());
    // Software Vulkan would spend most of the time on the hill's 130,000 triangles, in each window and shadow map.
    let hill = r#"Heightmap(file: "builtin:terrain/drifts.png", size: (20.0, 10.0), height: 3.0)"#;
    let mut session =
        Session::new(Document::example(&EVERY_FIELD.replace(hill, "Plane(size: (20.0, 10.0))"))).with_foreign_text();
    let (mut rng, first) = (fastrand::Rng::with_seed(seed), session.scene());
    for number in 0..1000 {
        // The finished picture takes many samples, and software Vulkan is slow.
        session.editor().viewport.options.pass = if number % 10 == 0 { Pass::Color } else { Pass::Depth };
        act(&mut rng, &mut session);
    }
    let (last, steps) = (session.scene(), session.steps().len());
    assert!(steps > 150, "only {steps} actions changed the scene");
    assert_eq!(scene::parse(&scene::to_ron(&last).unwrap()).unwrap(), last);
    assert_eq!(session.editor().graphics.renderer.gpu.check(), Ok(()));
    let workspace = &mut session.editor().workspace;
    for _ in 0..steps {
        workspace.undo();
    }
    assert!(*workspace.scene() == first && !workspace.document.is_modified());
    for _ in 0..steps {
        workspace.redo();
    }
    assert_eq!(*workspace.scene(), last);
}
