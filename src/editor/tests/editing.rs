use egui::{Event, Key, Modifiers, OutputCommand, vec2};
use egui_kittest::kittest::Queryable;
use glam::DVec3;

use super::{Kind, Session, assert_near};

const PROPS: &str = r#"(name: "crate", position: (-2, 0.5, 0), kind: Object(shape: Box(size: (1, 1, 1)))),
    (name: "ball", position: (2, 3, 0), kind: Object(shape: Sphere(radius: 0.5))),
    (name: "door", position: (0, 1, -4), rotation: (0, 180, 0), kind: Portal(size: (1, 2), hides: ["crate"]))"#;

/// A share of the way along one of the gizmo's arms.
fn on_gizmo(session: &Session, origin: DVec3, arm: DVec3) -> DVec3 {
    origin + arm * 80.0 * session.harness.state().viewport.projection.unwrap().metres_per_point(origin)
}

#[test]
fn the_gizmos_move_turn_and_scale_with_snapping() {
    let mut session = Session::with_nodes(PROPS);
    session.click([-2.0, 1.0, 0.0]);
    session.press("Snap");
    let handle = on_gizmo(&session, session.position("crate"), DVec3::X * 0.8);
    session.drag(handle, handle + DVec3::new(1.05, 0.0, 0.0));
    assert_eq!(session.position("crate"), DVec3::new(-1.0, 0.5, 0.0));

    let origin = session.position("crate");
    session.key(Modifiers::NONE, Key::R);
    session.drag(on_gizmo(&session, origin, DVec3::Y * 0.5), on_gizmo(&session, origin, DVec3::Y));
    session.key(Modifiers::NONE, Key::E);
    let on_ring = |x: f64| on_gizmo(&session, origin, DVec3::new(x, 0.0, 0.6));
    let (from, to) = (on_ring(-0.6), on_ring(0.6));
    session.drag(from, to);
    let node = session.scene().node("crate").unwrap().clone();
    assert_eq!(node.scale, DVec3::new(1.0, 2.0, 1.0));
    assert!(node.rotation.y >= 90.0 && node.rotation.y % 15.0 == 0.0, "{}", node.rotation);
    assert_eq!(session.steps(), ["Move", "Scale", "Rotate"]);
}

#[test]
fn box_select_group_duplicate_drop_and_lock() {
    let mut session = Session::with_nodes(PROPS);
    let around = egui::Rect::from_two_pos(session.on_screen([-2.0, 0.5, 0.0]), session.on_screen([2.0, 3.0, 0.0]));
    session.drag_between(around.min - vec2(40.0, 40.0), around.max + vec2(40.0, 40.0), Modifiers::NONE);
    session.click_at(session.widget("door").rect().center(), Modifiers::COMMAND);
    assert_eq!(session.workspace().selection.nodes, ["crate", "ball"]);
    session.key(Modifiers::NONE, Key::End);
    session.key(Modifiers::COMMAND, Key::G);
    session.key(Modifiers::COMMAND, Key::D);
    assert_near(session.position("ball 2"), [2.0, 0.5, 0.0]);
    session.key(Modifiers::NONE, Key::H);
    session.press("group");
    session.key(Modifiers::COMMAND, Key::L);
    session.click([2.0, 0.9, 0.2]);
    assert!(session.workspace().selection.nodes.is_empty());
    session.press("History");
    session.press("Drop to ground: ball");
    assert_eq!(session.steps(), ["Drop to ground"]);
}

#[test]
fn a_rename_carries_references_and_a_delete_says_what_pointed_at_the_node() {
    let mut session = Session::with_nodes(PROPS).with_foreign_text();
    session.press("crate");
    session.key(Modifiers::NONE, Key::F2);
    session.enter("ball");
    assert!(session.shows("another node has the same name") && session.steps().is_empty());
    session.key(Modifiers::NONE, Key::F2);
    session.enter("Kiste 箱");
    assert!(matches!(session.kind("door"), Kind::Portal(portal) if portal.hides == ["Kiste 箱"]));
    session.key(Modifiers::NONE, Key::Delete);
    assert!(session.shows("\"door\" no longer hides \"Kiste 箱\""));

    session.press("Problems (1)");
    session.press("node \"door\": this portal hides nothing");
    assert_eq!(session.workspace().selection.nodes, ["door"]);
    session.fill("Search nodes", "BAL");
    assert!(session.shows("Hide or show ball") && !session.shows("Hide or show door"));
}

#[test]
fn copied_nodes_paste_into_another_scene() {
    let mut session = Session::with_nodes(PROPS);
    session.press("ball");
    session.harness.event(Event::Copy);
    session.harness.step();
    let Some(OutputCommand::CopyText(text)) = session.harness.output().platform_output.commands.last().cloned() else {
        panic!("nothing was copied")
    };
    let ball = session.scene().node("ball").cloned();
    session.key(Modifiers::COMMAND, Key::N);
    session.harness.event(Event::Paste(text));
    session.settle();
    assert_eq!(session.scene().node("ball").cloned(), ball);
}

#[test]
fn a_look_is_applied_by_a_click_and_its_sliders_show_on_the_next_frame() {
    let mut session = Session::with_nodes(PROPS);
    session.press("Looks");
    session.press("blueprint");
    assert_eq!(session.scene().style.as_deref(), Some("blueprint"));
    let slider = session.harness.get_by_role_and_label(egui::accesskit::Role::Slider, "Opacity").rect();
    session.button(slider.center(), true, Modifiers::NONE);
    let frames = session.editor().viewport.picture.frames_drawn;
    session.harness.hover_at(slider.left_center());
    session.harness.step();
    assert_eq!(session.workspace().world.scene.styles["blueprint"].opacity, 0.0);
    assert_eq!(session.editor().viewport.picture.frames_drawn, frames + 1);
    session.release(slider.left_center(), Modifiers::NONE);
    assert_eq!(session.steps(), ["Apply blueprint", "Change opacity"]);
}

#[test]
fn an_idle_editor_draws_nothing_and_asks_for_no_frames() {
    let mut session = Session::with_nodes(PROPS);
    session.harness.run_steps(60);
    let before = (session.editor().viewport.picture.frames_drawn, session.workspace().world.revision);
    session.harness.run_steps(10);
    assert_eq!((session.editor().viewport.picture.frames_drawn, session.workspace().world.revision), before);
    assert!(!session.harness.ctx.has_requested_repaint());
}

#[test]
fn a_window_of_no_size_loses_no_work() {
    let mut session = Session::with_nodes(PROPS);
    session.press("Looks");
    session.menu("Add", "Box");
    let before = session.scene();
    for size in [vec2(1.0, 1.0), vec2(520.0, 90.0), vec2(1280.0, 720.0)] {
        session.harness.set_size(size).run_steps(3);
    }
    assert_eq!((session.scene(), session.editor().graphics.renderer.gpu.check()), (before, Ok(())));
}

#[test]
fn a_field_takes_any_number_that_a_file_may_hold_and_a_drag_keeps_to_the_usual_ones() {
    let mut session = Session::with_nodes("");
    session.draw_trail(&[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]);
    session.key(Modifiers::NONE, Key::Enter);
    session.fill("Print scale", "250");
    assert_eq!(session.trail().print_scale, 250.0);
    let field = session.widget("Spacing").rect().center();
    session.drag_between(field, field - vec2(600.0, 0.0), Modifiers::NONE);
    assert_eq!(session.trail().spacing, 0.01);
}
