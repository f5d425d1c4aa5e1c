use egui::{Key, Modifiers, pos2};
use glam::DVec2;

use super::{Kind, Session, assert_near};
use crate::State;
use crate::scene::Portal;

const YARD: &str = r#"(name: "house", position: (0, 1.5, -3), kind: Object(shape: Box(size: (6, 3, 2)))),
    (name: "pillar", position: (3, 1.5, 1), kind: Object(shape: Box(size: (0.6, 3, 0.6)))),
    (name: "rail", kind: Camera(duration: 10, look_at: (0, 1, -2),
        rail: [(position: (0, 1.5, 4)), (position: (10, 1.5, 4))]))"#;

fn portal(session: &Session) -> Portal {
    let Kind::Portal(portal) = session.kind("portal") else { panic!("not a portal") };
    portal
}

fn hidden(session: &Session) -> Vec<String> {
    session.workspace().world.hidden_names(&session.harness.state().viewport.sight)
}

fn with_portal() -> Session {
    let mut session = Session::with_nodes(YARD);
    session.key(Modifiers::NONE, Key::P);
    session.click([0.0, 1.0, -2.0]);
    session
}

#[test]
fn place_a_portal_tick_a_layer_scrub_the_rail_and_find_the_pops() {
    let mut session = with_portal();
    assert_near(session.position("portal"), [0.0, 1.1, -2.0]);
    session.press("Pick nodes");
    session.click([-2.5, 2.0, -2.0]);
    session.press("Done picking");
    assert_eq!(hidden(&session), ["house"]);

    session.press("Add layer");
    session.press("pillar");
    session.press("Layer");
    session.press("walls");
    session.press("portal");
    session.press("walls");
    assert_eq!(portal(&session).occluders, ["walls"]);

    session.press("Timeline");
    let track = session.widget("Rail time").rect();
    for (share, is_hidden) in [(0.2, true), (0.6, false), (0.95, true)] {
        session.click_at(pos2(track.left() + track.width() * share, track.top() + 5.0), Modifiers::NONE);
        assert_eq!(!hidden(&session).is_empty(), is_hidden, "at {share}");
        assert_eq!(session.shows("blocked by pillar (layer walls)"), !is_hidden);
    }
    let first = session.editor().preview.bands.changes[0];
    session.press(&format!("portal: clear to blocked at {:.3} s", first.time));
    assert_eq!((session.editor().preview.time, hidden(&session).len()), (first.time, 0));

    session.press("Find pops");
    let pops = session.editor().preview.pops.as_ref().unwrap();
    assert!(pops.len() == 2 && pops.iter().all(|(pop, _)| pop.percent > 3.0));
    session.press("Play");
    assert!(session.editor().preview.time > first.time);
}

#[test]
fn a_handle_resizes_a_portal_and_its_coverage_is_mapped() {
    let mut session = with_portal();
    session.drag([-0.6, 1.1, -2.0], [-1.4, 1.1, -2.0]);
    assert_eq!(portal(&session).size, DVec2::new(2.0, 2.2));
    assert_near(session.position("portal"), [-0.4, 1.1, -2.0]);
    session.press("Coverage map");
    let map = session.editor().preview.coverage.clone().unwrap();
    let has = |wanted| map.cells.iter().any(|cell| cell[0].is_some_and(|(_, state)| state == wanted));
    assert!(has(State::Clear) && has(State::Behind));
}

#[test]
fn contents_are_dragged_in_and_edited_in_place() {
    let mut session = with_portal();
    let row = |session: &Session, name| session.widget(name).rect().center();
    session.drag_between(row(&session, "pillar"), row(&session, "portal"), Modifiers::NONE);
    assert_near(session.position("pillar"), [3.0, 1.5, 1.0]);
    session.press("portal");
    session.press("Enter portal");
    session.menu("Add", "Ground plane");
    let height = session.position("ground").y;
    session.draw_trail(&[[-2.0, height, -3.0], [2.0, height, -3.0]]);
    let world = &session.workspace().world;
    assert!(["pillar", "ground", "trail"].iter().all(|name| world.placed(name).unwrap().room == 1));
    assert_eq!(world.print_count(), 6);
}

#[test]
fn a_walker_keeps_to_eye_height_and_the_rule_follows() {
    let mut session = with_portal();
    session.press("Pick nodes");
    session.press("house");
    session.press("Walk");
    assert_eq!(hidden(&session), ["house"]);
    session.harness.key_down(Key::W);
    session.wait_until(|editor| editor.viewport.navigator.position.z < -2.1);
    assert!(hidden(&session).is_empty() && (session.editor().viewport.navigator.position.y - 1.7).abs() < 1e-6);
}
