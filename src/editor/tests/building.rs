//! Blocking out a room: faces, alignment and doorways.

use egui::{Key, Modifiers};
use glam::{DVec2, DVec3};

use super::{Document, Kind, Session, assert_near};
use crate::geometry::Bounds;

fn wall(name: &str, [x, z]: [f64; 2], [wide, deep]: [f64; 2]) -> String {
    format!(r#"(name: "{name}", position: ({x}, 1.25, {z}), kind: Object(shape: Box(size: ({wide}, 2.5, {deep}))))"#)
}

fn bounds(session: &Session, name: &str) -> Bounds {
    session.workspace().world.placed(name).unwrap().bounds
}

#[test]
fn a_face_is_dragged_until_it_meets_a_neighbour_and_the_rest_stays() {
    let long = r#"(name: "long", position: (-1, 1.25, 0), kind: Object(shape: Box(size: (5, 2.5, 0.2))),
        children: [(name: "lamp", position: (0, 1, 0))])"#;
    let mut session = Session::with_nodes(&format!("{long}, {}", wall("side", [3.737, 0.0], [0.8, 3.0])));
    session.press("long");
    session.drag([1.5, 1.25, 0.0], [3.27, 1.25, 0.0]);
    let (long, side) = (bounds(&session, "long"), bounds(&session, "side"));
    assert!((long.max.x - side.min.x).abs() < 1e-5 && (long.min.x + 3.5).abs() < 1e-5, "{long:?}");
    assert_near(session.position("lamp"), [-1.0, 2.25, 0.0]);
    assert_eq!(session.workspace().document.done[0].label(), "Move face: 2 nodes");
    session.key(Modifiers::COMMAND, Key::Z);
    session.drag_between(session.on_screen([1.5, 1.25, 0.0]), session.on_screen([3.27, 1.25, 0.0]), Modifiers::SHIFT);
    assert!((bounds(&session, "long").max.x - 3.27).abs() < 0.011);
}

#[test]
fn nodes_are_aligned_with_the_last_selected_and_distributed_between_the_outer_two() {
    let walls =
        [wall("a", [-4.0, 1.0], [1.0, 1.0]), wall("b", [-2.0, 3.0], [3.0, 0.4]), wall("c", [5.0, -2.0], [2.0, 2.0])];
    let mut session = Session::with_nodes(&walls.join(","));
    session.editor().workspace.select(["a", "c", "b"].map(str::to_owned));
    session.settle();
    session.press("Align Z: Front");
    assert!(["a", "b", "c"].iter().all(|name| (bounds(&session, name).max.z - 3.2).abs() < 1e-5));
    session.press("Distribute X: Centre");
    assert_near(session.position("b"), [0.5, 1.25, 3.0]);
    session.press("Distribute X: Gaps");
    assert_near(session.position("b"), [0.25, 1.25, 3.0]);
    assert!(session.position("a").x == -4.0 && session.position("c").x == 5.0);
    assert_eq!(session.steps(), ["Align", "Distribute", "Distribute"]);
}

#[test]
fn a_portal_fills_the_gap_that_is_pointed_at_and_elsewhere_keeps_to_the_grid() {
    let walls = [wall("left", [0.0, 0.0], [4.0, 0.3]), wall("right", [4.5, 0.0], [2.0, 0.3])];
    let mut session = Session::with_nodes(&walls.join(","));
    session.key(Modifiers::NONE, Key::P);
    session.click([3.0, 1.6, 0.15]);
    let node = session.scene().node("portal").unwrap().clone();
    assert!(matches!(&node.kind, Kind::Portal(portal) if portal.size == DVec2::new(1.5, 2.5)), "{node:?}");
    assert_eq!((node.position, node.rotation), (DVec3::new(2.75, 1.25, 0.14), DVec3::ZERO));
    session.press("Snap");
    session.key(Modifiers::NONE, Key::P);
    session.click([-3.07, 0.0, 2.2]);
    let node = session.scene().node("portal 2").unwrap().clone();
    assert_eq!((node.position, node.rotation), (DVec3::new(-3.0, 1.1, 2.25), DVec3::Y * 30.0));
}

#[test]
fn a_new_trail_is_a_persons_and_selecting_its_anchor_moves_no_row() {
    let mut session = Session::new(Document::starter());
    session.draw_trail(&[[-2.0, 0.0, 1.0], [0.0, 0.0, -1.0], [2.0, 0.0, 0.0]]);
    assert_eq!(crate::scene::WALKERS[0].applied_to(&session.trail()), session.trail());
    let with_anchor = session.widget("Age").rect();
    session.key(Modifiers::NONE, Key::Escape);
    assert!(session.workspace().selection.anchors.is_empty() && session.widget("Age").rect() == with_anchor);
    assert_eq!(session.workspace().document.done.last().unwrap().label(), "Add anchor: trail");
}

#[test]
fn lines_of_a_wheel_zoom_and_with_alt_or_shift_or_for_a_trackpad_they_orbit_and_pan() {
    let mut session = Session::with_nodes("");
    let scroll = |session: &mut Session, modifiers: Modifiers| {
        let before = session.editor().viewport.navigator;
        session.harness.hover_at(session.on_screen(DVec3::ZERO));
        session.harness.event(egui::Event::ModifiersChanged(modifiers));
        let (unit, phase, source) =
            (egui::MouseWheelUnit::Line, egui::TouchPhase::Move, egui::MouseWheelSource::Unknown);
        session.harness.event(egui::Event::MouseWheel { unit, delta: egui::vec2(1.0, 1.0), phase, source, modifiers });
        session.harness.event(egui::Event::ModifiersChanged(Modifiers::NONE));
        session.settle();
        let after = session.editor().viewport.navigator;
        [after.distance < 0.9 * before.distance, after.yaw != before.yaw, after.pivot().distance(before.pivot()) > 0.1]
    };
    assert_eq!(scroll(&mut session, Modifiers::NONE), [true, false, false]);
    assert_eq!(scroll(&mut session, Modifiers::ALT), [false, true, false]);
    assert_eq!(scroll(&mut session, Modifiers::SHIFT), [false, false, true]);
    session.editor().viewport.options.scrolling_orbits = true;
    assert_eq!(scroll(&mut session, Modifiers::NONE), [false, true, false]);
    assert!(scroll(&mut session, Modifiers::COMMAND)[0]);
}
