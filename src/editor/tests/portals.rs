use egui::{Key, Modifiers, pos2};
use glam::DVec2;

use super::{Kind, Session, assert_near};
use crate::State;
use crate::editor::preview::PreviewMode;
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
    session.workspace().world.space().hidden_names(&session.harness.state().viewport.sight)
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
    let pops = session.editor().preview.pops.pops();
    assert!(pops.len() == 2 && pops.iter().all(|pop| pop.percent > 3.0));
    session.press("Play");
    assert!(session.editor().preview.time > first.time);
    session.key(Modifiers::NONE, Key::Escape);
    assert_eq!(session.editor().preview.mode, PreviewMode::Off);
    session.press("From outside");
    session.press("History");
    assert_eq!(session.editor().preview.mode, PreviewMode::Off);
}

#[test]
fn a_handle_resizes_a_portal_and_its_coverage_is_mapped() {
    let mut session = with_portal();
    session.drag([-0.6, 1.1, -2.0], [-1.4, 1.1, -2.0]);
    assert_eq!(portal(&session).size, DVec2::new(2.0, 2.2));
    assert_near(session.position("portal"), [-0.4, 1.1, -2.0]);
    session.press("Coverage map");
    let map = session.editor().preview.coverage.clone().unwrap();
    let has = |wanted| map.cells.iter().any(|cell| cell[0].is_some_and(|storey| storey.state == wanted));
    assert!(has(State::Clear) && has(State::Behind) && map.worst_pop.is_none());
    session.press("Pick nodes");
    session.press("house");
    session.press("Pop map");
    assert!(session.editor().preview.coverage.as_ref().unwrap().worst_pop.unwrap().1 > 10.0);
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
fn a_pop_names_what_jumps_goes_stale_with_an_edit_and_is_cured_by_a_click() {
    let door = r#"(name: "portal", position: (0, 1.1, -1.998), kind: Portal(size: (1.2, 2.2), hides: ["house"], max_distance: 8))"#;
    let mut session = Session::with_nodes(&format!("{YARD}, {door}"));
    session.press("Timeline");
    session.press("Find pops");
    let before = session.editor().preview.pops.pops()[0].percent;
    session.press(&format!("5.28 s  portal: clear to far. {before:.1}% of the picture jumps"));
    assert!(before > 5.0 && session.shows("house ") && session.shows("Red: objects"));
    let cures = session.editor().preview.pops.cures.clone().unwrap();
    let cure = cures.iter().find(|cure| matches!(cure.remedy, crate::pops::Remedy::Blend { .. })).unwrap();
    session.click_at(session.widget(&format!("Apply: {}", cure.remedy)).rect().center(), Modifiers::NONE);
    assert!(portal(&session).blend > 0.0 && session.steps() == [cure.remedy.to_string()]);
    session.settle();
    let watch = &session.editor().preview.pops;
    assert!(!watch.is_stale && watch.opened_pop().unwrap().percent == cure.percent && cure.percent < 0.5);

    session.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    session.harness.step();
    assert!(session.shows("Stale") && session.editor().preview.pops.pops()[0].percent == cure.percent);
    session.settle();
    assert!(!session.shows("Stale") && session.editor().preview.pops.pops()[0].percent == before);
}

#[test]
fn a_portal_stands_clear_of_the_bricks_that_stick_out_whichever_face_is_clicked() {
    let brick = |x: f64, y: f64, depth: f64| {
        format!(
            r#"(name: "brick {x}", position: ({x}, {y}, -2), kind: Object(shape: Box(size: (0.2, 0.08, {depth}))))"#
        )
    };
    let bricks = [brick(0.0, 1.0, 0.08), brick(0.4, 1.9, 0.14), brick(1.5, 0.5, 0.2)].join(",");
    for click in [[0.0, 1.4, -2.0], [0.0, 1.04, -1.98]] {
        let mut session = Session::with_nodes(&format!("{YARD}, {bricks}"));
        session.key(Modifiers::NONE, Key::P);
        session.click(click);
        let node = session.scene().node("portal").unwrap().clone();
        assert!(node.position.distance([0.0, 1.1, -1.928].into()) < 1e-3 && node.rotation.length() == 0.0, "{node:?}");
        session.drag([0.6, 1.1, -1.928], [2.0, 1.1, -1.928]);
        session.press("Clear the wall");
        assert!((session.position("portal").z + 1.898).abs() < 1e-3);
    }
}
