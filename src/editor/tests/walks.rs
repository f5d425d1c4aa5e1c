use egui::{Key, Modifiers};
use glam::DVec3;

use super::{Document, Kind, Session, assert_near};
use crate::editor::app::Editor;

fn start_walk(portal: &str, more: &str) -> Session {
    let mut session = Session::new(Document::example(&format!(
        r#"(version: 2, light: (shadows: false), nodes: [{}, (name: "main", position: (0, 1.7, 6), kind: Camera()), {more}
        (name: "house", position: (0, 1.5, -1), kind: Object(shape: Box(size: (6, 3, 2)))),
        (name: "door", position: (0, 1.1, 0.002), kind: Portal(size: (1.2, 2.2), hides: ["house"], {portal}), children: [
            (name: "hall", position: (0, -1.1, -10), kind: Object(shape: Plane(size: (20, 20)), ground: true))])])"#,
        crate::testing::FLOOR
    )));
    session.press("Walk");
    session
}

fn hold(session: &mut Session, modifiers: Modifiers, key: Key, until: impl Fn(DVec3) -> bool) {
    session.harness.event(egui::Event::ModifiersChanged(modifiers));
    session.harness.event(egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers });
    session.wait_until(|editor: &Editor| until(editor.viewport.navigator.position));
    session.harness.key_up(key);
    session.harness.event(egui::Event::ModifiersChanged(Modifiers::NONE));
    session.harness.run_steps(2);
}

#[test]
fn a_walk_into_a_portal_and_back_is_recorded_as_a_rail_in_each_room() {
    let mut session = start_walk("", "");
    session.press("Record rail");
    hold(&mut session, Modifiers::NONE, Key::W, |eye| eye.z < -3.0);
    assert_eq!(session.workspace().entered.as_deref(), Some("door"));
    session.key(Modifiers::NONE, Key::R);
    hold(&mut session, Modifiers::NONE, Key::S, |eye| eye.z > 1.0);
    assert!(session.workspace().entered.is_none() && session.steps() == ["Record rail"]);
    let world = &session.workspace().world;
    let [_, inside, outside] = &Vec::from_iter(world.cameras().filter_map(|id| world.rig(id)))[..] else {
        panic!("not two rails")
    };
    assert!(outside.position(0.1).z == 6.0 && (2.0..3.0).contains(&outside.camera.duration), "it starts with a rest");
    assert_near(outside.position(0.0), [0.0, 1.7, 6.0]);
    assert!(outside.position(9.0).z < 0.2 && inside.position(9.0).z < -3.0 && inside.viewpoint(0.0).room == 1);
}

#[test]
fn a_walk_sideways_keeps_its_gaze_and_a_link_turns_the_walker() {
    let exit = r#"(name: "exit", position: (10, 1.1, 0), rotation: (0, 90, 0), kind: Portal(size: (1.2, 2.2))),"#;
    let mut session = start_walk(r#"link: "exit""#, exit);
    session.key(Modifiers::NONE, Key::R);
    hold(&mut session, Modifiers::NONE, Key::D, |eye| eye.x > 2.0);
    hold(&mut session, Modifiers::NONE, Key::A, |eye| eye.x < 0.3);
    session.key(Modifiers::NONE, Key::R);
    let rig = session.workspace().world.find_rig(Some("walk")).unwrap();
    assert!(rig.viewpoint(0.3).forward().z < -0.99 && rig.rail.unwrap().length() > 4.0);
    hold(&mut session, Modifiers::NONE, Key::W, |eye| eye.x > 12.0);
    assert!(session.editor().viewport.navigator.forward().x > 0.99);
}

#[test]
fn a_walker_leaves_a_trail_that_stops_and_runs_on_as_one_step() {
    let mut session = start_walk("", "");
    session.key(Modifiers::NONE, Key::T);
    hold(&mut session, Modifiers::NONE, Key::D, |eye| eye.x > 4.0);
    assert!(session.workspace().world.print_count() > 4, "the prints are there during the walk");
    session.harness.run_steps(20);
    hold(&mut session, Modifiers::SHIFT, Key::D, |eye| eye.x > 12.0);
    session.key(Modifiers::NONE, Key::Escape);
    let Kind::Trail(trail) = session.kind("trail") else { panic!("not a trail") };
    let stops = Vec::from_iter(trail.anchors.iter().filter(|anchor| anchor.stop).map(|anchor| anchor.position.x));
    assert!(matches!(stops[..], [4.0..5.0]) && trail.anchors.back().unwrap().pace > 1.5, "{trail:?}");
    assert_eq!(session.steps(), ["Leave trail"]);
}
