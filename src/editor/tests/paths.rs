use egui::{Key, Modifiers};
use glam::DVec3;

use super::{Document, Session, assert_near};

const BEND: [[f64; 3]; 3] = [[-3.0, 0.0, 1.0], [0.0, 0.0, -1.0], [3.0, 0.0, 1.0]];

fn anchor(session: &Session, index: usize) -> DVec3 {
    session.workspace().active_path().unwrap().point(index)
}

#[test]
fn draw_drag_undo_save_and_reopen() {
    let mut session = Session::with_nodes("");
    session.draw_trail(&BEND);
    assert!(session.shows("Path: click the ground to add an anchor"));
    let (drawn, prints) = (session.scene(), session.workspace().world.print_count());
    assert_eq!((session.steps().len(), prints), (3, 11));

    let to = session.on_screen([0.0, 0.0, -4.0]);
    session.pull(session.on_screen(BEND[1]), to, Modifiers::NONE);
    assert!(session.workspace().world.print_count() > prints + 3, "the prints follow while the button is down");
    session.release(to, Modifiers::NONE);
    assert_near(anchor(&session, 1), [0.0, 0.0, -4.0]);
    assert_eq!(session.steps()[3..], ["Move anchors"]);

    let dragged = session.scene();
    session.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(session.scene(), drawn);
    session.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    let folder = tempfile::tempdir().unwrap();
    session.save_as(&folder.path().join("walk"));
    assert!(!session.workspace().document.is_modified());
    assert_eq!(*Document::open(&folder.path().join("walk.ron")).unwrap().scene(), dragged);
}

#[test]
fn escape_cancels_a_drag_and_shift_drags_vertically() {
    let mut session = Session::with_nodes("");
    session.draw_trail(&BEND);
    let (before, from, to) = (session.scene(), session.on_screen(BEND[1]), session.on_screen([0.0, 0.5, -1.0]));
    session.pull(from, to, Modifiers::NONE);
    assert_ne!(session.scene(), before);
    session.key(Modifiers::NONE, Key::Escape);
    session.release(to, Modifiers::NONE);
    assert_eq!((session.scene(), session.steps().len()), (before, 3));
    session.drag_between(from, to, Modifiers::SHIFT);
    assert_near(anchor(&session, 1), [0.0, 0.5, -1.0]);
}

#[test]
fn split_delete_reverse_close_and_drag_a_handle() {
    let mut session = Session::with_nodes("");
    session.draw_trail(&BEND);
    let length = |session: &Session| session.workspace().world.trails[0].length;
    let before = length(&session);
    session.click(session.workspace().active_path().unwrap().cubics()[0].point(0.5));
    assert!(session.trail().anchors.len() == 4 && (length(&session) - before).abs() < 1e-4);

    let (_, tip) = session.workspace().active_path().unwrap().handle_tips(1)[1];
    session.drag(tip, tip + DVec3::Z);
    let bent = session.trail().anchors[1];
    assert_near(anchor(&session, 1) + bent.handle_out, (tip + DVec3::Z).to_array());
    assert!(bent.handle_in.normalize().dot(bent.handle_out.normalize()) < -0.9999);

    session.key(Modifiers::NONE, Key::Delete);
    session.press("Reverse");
    session.press("Close");
    assert!(session.trail().closed && session.trail().anchors.len() == 3);
    assert_near(anchor(&session, 0), BEND[2]);
}

#[test]
fn a_freehand_stroke_becomes_a_few_anchors_in_one_step() {
    let mut session = Session::with_nodes("");
    session.key(Modifiers::NONE, Key::T);
    let wave = |step: u8| f64::from(step) / 5.0 - 4.0;
    let stroke: Vec<_> = (0..=40).map(wave).map(|x| session.on_screen([x, 0.0, x.sin()])).collect();
    session.button(stroke[0], true, Modifiers::NONE);
    for &at in stroke.iter() {
        session.harness.hover_at(at);
    }
    session.release(stroke[40], Modifiers::NONE);
    assert!((4..=8).contains(&session.trail().anchors.len()) && session.steps().len() == 1);
    let world = &session.workspace().world;
    assert!(world.trails[0].prints().all(|(_, print)| (print.position.z - print.position.x.sin()).abs() < 0.35));
}

#[test]
fn a_drag_within_one_frame_is_not_lost() {
    let mut session = Session::with_nodes("");
    session.draw_trail(&[[-3.0, 0.0, 0.0], [0.0; 3]]);
    let [from, to] = [0.0, 3.0].map(|x| session.on_screen([x, 0.0, 0.0]));
    let button = |pos, pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    session.harness.input_mut().events.extend([button(from, true), egui::Event::PointerMoved(to), button(to, false)]);
    session.settle();
    assert!((session.workspace().world.trails[0].length - 6.0).abs() < 0.02);
}

#[test]
fn a_curve_clicked_over_a_hill_gets_all_its_prints() {
    let hill = r#"(name: "hill", position: (0, -3, 0), kind: Object(shape: Sphere(radius: 5), ground: true))"#;
    let mut session = Session::with_nodes(hill);
    session.draw_trail(&[[-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]]);
    let trail = &session.workspace().world.trails[0];
    assert_eq!(trail.misses().count(), 0);
    let height = |point: DVec3| ((25.0 - point.with_y(0.0).length_squared()).sqrt() - 3.0).max(0.0);
    assert!(
        trail.prints > 14 && trail.prints().all(|(_, print)| (print.position.y - height(print.position)).abs() < 0.02)
    );
}

#[test]
fn a_print_is_nudged_and_skipped_and_a_field_changes_the_stride() {
    let mut session = Session::with_nodes("");
    session.draw_trail(&[[-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]]);
    session.key(Modifiers::NONE, Key::Enter);
    let print = |session: &Session| session.workspace().world.trails[0].prints().nth(6).unwrap().1.position;
    let before = print(&session);
    session.click(before);
    session.drag(before, before - DVec3::Z * 0.5);
    assert_near(print(&session), (before - DVec3::Z * 0.5).to_array());
    session.key(Modifiers::NONE, Key::Delete);
    assert_eq!(session.workspace().world.print_count(), 8);
    session.fill("Spacing", "0.4");
    assert_eq!((session.trail().spacing, session.steps().last()), (0.4, Some(&"Change spacing")));
}

#[test]
fn a_foot_is_drawn_with_the_path_tool_and_sunk_by_a_click() {
    let mut session = Session::with_nodes("");
    session.press("Prefabs");
    session.press("Draw a foot");
    for corner in [[0.0, 0.0, -0.15], [0.08, 0.0, 0.1], [-0.08, 0.0, 0.1]] {
        session.click(session.position("foot") + DVec3::from(corner));
    }
    session.key(Modifiers::NONE, Key::Enter);
    session.key(Modifiers::NONE, Key::O);
    session.click([0.3, 0.0, 0.0]);
    let holes = &session.workspace().world.holes;
    assert!(holes.len() == 2 && (0.02..0.06).contains(&holes[1].cutter.opening().area()));
}

#[test]
fn a_pin_shields_the_prints_beyond_it_from_its_neighbour() {
    let mut session = Session::with_nodes("");
    session.draw_trail(&BEND);
    session.click(BEND[1]);
    session.press("Pinned");
    let beyond = |session: &Session| session.workspace().world.trails[0].stretches[1].batches[0].prints.clone();
    let before = beyond(&session);
    session.drag(BEND[0], [-4.0, 0.0, -3.0]);
    assert_near(anchor(&session, 0), [-4.0, 0.0, -3.0]);
    assert_eq!(beyond(&session), before);
}

#[test]
fn an_anchor_behind_a_hill_cannot_be_grabbed_and_a_prefabs_thumbnail_leaves_the_tab_alone() {
    let mut session = Session::with_nodes(
        r#"(name: "hill", position: (0, 0, -3), kind: Object(shape: Sphere(radius: 4), ground: true)),
        (name: "trail", kind: Trail(anchors: [(position: (-6, 0, 2)), (position: (-7, 0, -12)), (position: (0, 0, -12))]))"#,
    );
    session.press("trail");
    session.click([-7.0, 0.0, -12.0]);
    assert_eq!(session.workspace().selection.anchors, [1].into());
    session.press("Prefabs");
    session.press("Prefab paw");
    assert!(session.trail().prefab == "paw" && session.editor().inspector.tab == crate::editor::actions::Tab::Node);
    session.click([0.0, 0.0, -12.0]);
    assert_eq!(session.workspace().selection.nodes, ["hill"]);
}
