//! Media, tracks, paces and stamps.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use super::Session;
use crate::editor::actions::Action;
use crate::scene::{Kind, PrefabShape};

const LINE: [[f64; 3]; 3] = [[-3.0, 0.0, 1.0], [0.0, 0.0, 1.0], [3.0, 0.0, 1.0]];

#[test]
fn a_new_trail_is_soft_and_one_click_changes_its_medium() {
    let mut session = Session::with_nodes("");
    session.draw_trail(&LINE[1..]);
    assert_eq!(session.trail().medium.as_deref(), Some("snow"));
    session.press("mud");
    assert_eq!(session.trail().medium.as_deref(), Some("mud"));
    session.press("Edit medium");
    session.press("New medium");
    assert_eq!(session.steps().last(), Some(&"Add medium"));
    session.fill("Wall", "0.03");
    assert!(session.shows("Prints in this medium"));
    assert_eq!((session.scene().media["mud 2"].wall, session.scene().media["mud 2"].gloss), (0.03, 0.85));
    for _ in 0..3 {
        session.key(Modifiers::COMMAND, Key::Z);
    }
    assert!(session.scene().media.is_empty() && session.trail().medium.as_deref() == Some("snow"));
}

#[test]
fn pace_and_stop_are_set_in_the_viewport() {
    let mut session = Session::with_nodes("");
    session.draw_trail(&LINE);
    session.click(LINE[1]);
    let (knob, prints) =
        (session.widget("Viewport").rect().center_bottom() - vec2(0.0, 24.0), session.workspace().world.print_count());
    session.drag_between(knob, knob - vec2(30.0, 0.0), Modifiers::NONE);
    assert!(session.trail().anchors[1].pace == 0.5 && session.workspace().world.print_count() > prints + 2);
    session.click_at(knob - vec2(104.0, 0.0), Modifiers::NONE);
    assert!(session.workspace().world.trails[0].prints().any(|(_, print)| print.beside));
    assert_eq!(session.steps()[3..], ["Change pace", "Change pin or stop"]);
    session.click_at(knob + vec2(30.0, 0.0), Modifiers::NONE);
    assert_eq!(session.trail().anchors[1].pace, 2.0);

    let rail = session
        .harness
        .query_all(egui_kittest::kittest::by().role(egui::accesskit::Role::Slider).label("Age"))
        .next()
        .unwrap()
        .rect();
    let (pos, button, modifiers) =
        (rail.left_center() + vec2(70.0, 0.0), egui::PointerButton::Primary, Modifiers::NONE);
    session.harness.hover_at(pos);
    session.settle();
    let tap = [true, false].map(|pressed| egui::Event::PointerButton { pos, button, pressed, modifiers });
    session.harness.input_mut().events.extend(tap);
    session.settle();
    assert!((0.3..0.7).contains(&session.trail().age), "a tap within one frame sets a slider");
}

#[test]
fn the_path_tool_draws_a_track_which_a_click_selects() {
    let mut session = Session::with_nodes("");
    session.editor().perform(Action::DrawPath(Some("car")));
    for point in LINE {
        session.click(point);
    }
    assert!(matches!(session.kind("track"), Kind::Track(track) if track.tread == "tyre" && track.anchors.len() == 3));
    assert!(
        session.workspace().world.tracks[0]
            .grooves
            .iter()
            .flat_map(|groove| &groove.points)
            .all(|point| point.y.abs() < 1e-6)
    );
    session.key(Modifiers::NONE, Key::Escape);
    session.key(Modifiers::NONE, Key::Escape);
    assert!(session.workspace().active().is_none());
    session.click([1.5, 0.0, 1.77]);
    assert_eq!(session.workspace().selection.nodes, ["track"]);
}

#[test]
fn a_picture_with_a_grey_border_is_offered_as_a_stamp() {
    let (mut session, folder) = (Session::with_nodes(""), tempfile::tempdir().unwrap());
    let file = folder.path().join("palm.png");
    std::fs::write(&file, include_bytes!("../../../assets/stamps/hand.png")).unwrap();
    session.key(Modifiers::COMMAND, Key::I);
    session.enter(file.to_str().unwrap());
    session.press("Import");
    assert!(matches!(session.scene().prefabs["palm"].shape, PrefabShape::Stamp { size, .. } if size.x < size.y));
}

#[test]
fn mud_on_pale_ground_gets_a_tint_that_goes_with_it_and_spares_the_users_own() {
    let mut session = Session::with_nodes("");
    session.draw_trail(&LINE[1..]);
    assert_eq!(session.trail().tint, None);
    session.press("mud");
    assert_eq!(session.trail().tint.unwrap().color.to_string(), "#472c15");
    session.press("snow");
    assert_eq!(session.trail().tint, None);
    session.press("Tint");
    let own = session.trail().tint;
    session.press("mud");
    assert!(own.is_some() && session.trail().tint == own);
}

#[test]
fn one_click_gives_a_material_its_medium_and_new_trails_then_follow_the_ground() {
    let tree = r#"(name: "tree", position: (0, 0, -3), kind: Object(shape: Mesh(file: "builtin:models/pine.obj"), ground: true)),"#;
    let mut session = Session::with_nodes(tree);
    session.editor().workspace.select(Some("tree".to_owned()));
    session.harness.run_steps(2);
    let button = session.harness.get_all_by_label("mud").nth(1).unwrap().rect().center();
    session.click_at(button, Modifiers::NONE);
    let Kind::Object(object) = session.scene().node("tree").unwrap().kind.clone() else { panic!() };
    assert_eq!(Vec::from_iter(object.surfaces), [("bark".to_owned(), "mud".to_owned())]);
    let lit = session.harness.state().viewport.lit.clone();
    assert_eq!(
        Vec::from_iter(lit.iter().map(|&piece| &session.workspace().world.pieces[piece].material.name)),
        ["bark"]
    );
    session.draw_trail(&LINE[1..]);
    assert_eq!(session.trail().medium.as_deref(), Some("ground"));
}
