use std::path::Path;

use egui::{Event, Key, Modifiers};
use glam::DVec3;

use super::{Session, assert_near};

fn block(name: &str, min: [f64; 3], max: [f64; 3]) -> String {
    let corners = crate::geometry::Bounds { min: min.into(), max: max.into() }.corners();
    let vertices: String = corners.iter().map(|corner| format!("v {} {} {}\n", corner.x, corner.y, corner.z)).collect();
    let faces = [[8, 7, 5, 6], [4, 3, 1, 2], [8, 7, 3, 4], [6, 5, 1, 2], [8, 6, 2, 4], [7, 5, 1, 3]];
    format!("o {name}\n{vertices}{}", faces.map(|[a, b, c, d]| format!("f -{a} -{b} -{c} -{d}\n")).concat())
}

fn write_kit(folder: &Path) {
    let props =
        block("barrel", [20.0, 5.0, 0.0], [20.6, 6.0, 0.6]) + &block("crate", [30.0, 0.0, 0.0], [31.0, 1.0, 1.0]);
    for (name, text) in [
        ("wall.obj", block("wall", [0.0, 0.0, -0.1], [2.0, 2.5, 0.1])),
        ("Tile.OBJ", block("tile", [-1.0, -0.1, -1.0], [1.0, 0.0, 1.0])),
        ("props.obj", props),
        ("broken.glb", "not a model".to_owned()),
    ] {
        std::fs::write(folder.join(name), text).unwrap();
    }
}

fn with_kit(folder: &Path) -> Session {
    write_kit(folder);
    let mut session = Session::with_nodes("");
    session.press("Kit");
    session.press("Open a folder…");
    session.enter(folder.to_str().unwrap());
    session.settle();
    session
}

fn bounds(session: &Session, name: &str) -> [DVec3; 2] {
    let bounds = session.workspace().world.placed(name).unwrap().bounds;
    [bounds.min, bounds.max]
}

#[test]
fn a_room_is_built_with_clicks_and_drags_on_a_grid_and_the_view_stays() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = with_kit(folder.path());
    let view = session.editor().viewport.navigator;
    assert!(session.shows("Piece broken"));
    session.press("Piece Tile");
    session.drag([-2.05, 0.0, -1.1], [2.2, 0.1, 1.2]);
    session.press("Piece wall");
    session.key(Modifiers::NONE, Key::R);
    session.click([2.45, 0.1, 1.55]);
    session.settle();
    assert_eq!(session.steps(), ["Place Tile", "Place wall"]);
    let world = &session.workspace().world;
    assert_eq!(world.nodes.iter().filter(|placed| placed.node.kind.is_ground()).count(), 1 + 6);
    assert_near(bounds(&session, "Tile")[0], [-3.0, 0.0, -2.0]);
    assert_near(bounds(&session, "wall")[0], [2.4, 0.1, -0.5]);
    assert!(!session.kind("wall").is_ground() && session.editor().viewport.navigator == view);
}

#[test]
fn a_part_is_dragged_from_the_shelf_and_stands_where_it_is_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = with_kit(folder.path());
    session.press("2 parts");
    let (from, to) = (session.widget("Piece barrel").rect().center(), session.on_screen([1.0, 0.0, -2.0]));
    session.drag_between(from, to, Modifiers::NONE);
    session.settle();
    assert_near(bounds(&session, "barrel")[0], [0.7, 0.0, -2.3]);
    session.press("Back");
    assert!(session.shows("Piece wall") && session.steps().len() == 1);
}

#[test]
fn a_pasted_prop_is_imported_into_the_view_and_is_not_ground() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::with_nodes(""));
    std::fs::write(folder.path().join("oak keg.obj"), block("keg", [20.0, 5.0, 0.0], [20.6, 6.0, 0.6])).unwrap();
    let view = session.editor().viewport.navigator;
    session.harness.event(Event::Paste(format!("file://{}/oak%20keg.obj\r\n", folder.path().display())));
    session.settle();
    session.press("Import");
    assert_near(bounds(&session, "oak keg")[0], [-0.3, 0.0, -0.3]);
    assert!(!session.kind("oak keg").is_ground() && session.editor().viewport.navigator == view);
}
