use glam::{DQuat, DVec3, EulerRot, Vec3};

use super::{Picture, SIZE};
use crate::render::{Overlay, Pass, Shot};
use crate::testing::world_of;
use crate::world::{Lens, Viewpoint, World};

const FRONT: &str = "position: (0, 0, 5), kind: Camera(ortho: 2)";

fn card(name: &str, position: &str, side: f64, color: &str) -> String {
    let object =
        format!(r#"Object(shape: Box(size: ({side}, {side}, 0.01)), material: (color: "{color}", unlit: true))"#);
    format!(r#"(name: "{name}", position: {position}, kind: {object})"#)
}

fn stage(nodes: &str, camera: &str) -> World {
    world_of(&format!(r##"background: "#ffffff", nodes: [{nodes}, (name: "eye", {camera})]"##))
}

fn door(window: &str) -> String {
    let (beyond, before) = (card("beyond", "(0, 0, -2)", 9.0, "#ff0000"), card("before", "(0, 0, 1)", 9.0, "#00ff00"));
    format!(r#"(name: "door", kind: Portal(size: (1, 1), window: {window}), children: [{beyond}, {before}])"#)
}

#[test]
fn a_window_of_any_outline_shows_what_lies_behind_its_plane() {
    let triangle = "Polygon(points: [(0, 0), (4, 0), (1, 9)])";
    for (window, pixels) in [("Rectangle", 10_000), ("Ellipse", 7854), ("Arch", 8927), (triangle, 5000)] {
        let picture = Picture::of(&stage(&door(window), FRONT), Pass::Color);
        assert!(picture.count(Vec3::X).abs_diff(pixels) < 30, "{window}: {}", picture.count(Vec3::X));
        assert_eq!(picture.count(Vec3::X) + picture.count(Vec3::ONE), 40_000, "{window}");
    }
    let from_behind = "position: (0, 0, -5), rotation: (0, 180, 0), kind: Camera()";
    assert_eq!(Picture::of(&stage(&door("Rectangle"), from_behind), Pass::Color).count(Vec3::ONE), 40_000);
}

#[test]
fn a_window_fills_the_picture_all_the_way_to_its_plane() {
    for distance in [0.2, 0.05, 0.049, 0.001, 0.0001] {
        let world =
            stage(&door("Rectangle"), &format!("position: (0, 0, {distance}), rotation: (5, 20, 0), kind: Camera()"));
        assert_eq!(Picture::of(&world, Pass::Color).count(Vec3::X), 40_000, "at {distance} m");
    }
}

#[test]
fn three_hundred_overlapping_windows_leave_no_void() {
    let window = |number: u32| {
        let (x, z, color) =
            (f64::from(number) * 0.002 - 0.3, f64::from(number * 7 % 300) * -0.01, ["#ff0000", "#0000ff"]);
        format!(
            r#"(name: "{number}", position: ({x}, 0, {z}), kind: Portal(size: (1, 1), background: "{}"))"#,
            color[usize::from(number == 0)]
        )
    };
    let picture = Picture::of(&stage(&(0..300).map(window).collect::<Vec<_>>().join(","), FRONT), Pass::Color);
    assert_eq!([Vec3::Z, Vec3::X, Vec3::ONE].map(|color| picture.count(color)), [10_000, 6000, 24_000]);
}

#[test]
fn a_window_in_a_window_is_cut_to_the_outer_one() {
    let inner = r##"(name: "inner", position: (0.5, 0, -1), kind: Portal(size: (1, 0.5), background: "#0000ff"))"##;
    let outer = format!(r##"(name: "outer", kind: Portal(size: (1, 1), background: "#ff0000"), children: [{inner}])"##);
    let picture = Picture::of(&stage(&outer, FRONT), Pass::Color);
    assert_eq!([picture.count(Vec3::Z), picture.count(Vec3::X)], [2500, 7500]);
}

#[test]
fn linked_windows_repeat_until_their_limit_and_end_in_the_background() {
    for (recursion, repeats) in [("recursion: 2", 2), ("", 5)] {
        let pair = format!(
            r#"(name: "ahead", kind: Portal(size: (4, 4), link: "back", {recursion})),
            (name: "back", position: (0, 0, 4), rotation: (0, 180, 0), kind: Portal(size: (4, 4))), {}"#,
            card("lamp", "(0.7, 0, 1)", 0.3, "#ff0000")
        );
        let world = stage(&pair, "position: (0, 0, 3.5), kind: Camera()");
        let depth = Picture::of(&world, Pass::Depth);
        let mut lamps: Vec<_> =
            (100..200).map(|x| depth.at(x, 100).x.floor() as u32).filter(|&metres| metres > 0).collect();
        lamps.dedup();
        assert_eq!(lamps, (0..=repeats).rev().map(|repeat| 2 + 4 * repeat).collect::<Vec<_>>());
        assert_eq!(Picture::of(&world, Pass::Color).at(100, 100), Vec3::ONE);
    }
}

#[test]
fn lines_show_through_a_window_and_hidden_nodes_leave_none() {
    let lines = |hides: &str, contents: &str| {
        let world = world_of(&format!(
            r#"styles: {{"s": (edges: [(source: Mask)], halo: ())}}, nodes: [(name: "eye", {FRONT}),
            (name: "styled", style: "s", children: [{}]),
            (name: "door", style: "s", kind: Portal(size: (1, 1), hides: [{hides}]), children: [{contents}])]"#,
            card("shed", "(0.7, 0.7, -1)", 0.2, "#ff0000")
        ));
        Picture::of(&world, Pass::Lines).sum()
    };
    assert!(lines("", "") > 300.0 && lines(r#""shed""#, &card("moon", "(0, 0, -1)", 0.2, "#ff0000")) > 300.0);
    assert_eq!(lines(r#""shed""#, ""), 0.0);
}

#[test]
fn no_line_of_a_windows_contents_is_drawn_outside_it() {
    for style in ["halo: (width: 8)", "edges: [(source: Mask, width: 4)]", "edges: [(source: Mask)], soften: 3"] {
        let world = world_of(&format!(
            r#"styles: {{"s": ({style})}}, nodes: [(name: "eye", {FRONT}),
            (name: "door", kind: Portal(size: (1, 1)), children: [(name: "styled", style: "s", children: [{}])]),
            (name: "next", position: (-1, 0, 0), kind: Portal(size: (1, 1)))]"#,
            card("plank", "(0, 0.7, -1)", 1.4, "#ff0000")
        ));
        let lines = Picture::of(&world, Pass::Lines);
        let mut outside = lines.pixels().filter(|(x, y, _)| !(50..150).contains(x) || !(50..150).contains(y));
        assert!(lines.at(100, 100).x > 0.1 && outside.all(|(.., line)| line == Vec3::ZERO), "{style}");
    }
}

const YARD: &str = r#"(name: "field", kind: Object(shape: Plane(size: (1000, 1000)), ground: true)),
    (name: "post", position: (399.4, 1, -2), kind: Object(shape: Box(size: (0.3, 2, 0.3))))"#;

fn pixels_apart(a: &Picture, b: &Picture) -> usize {
    a.pixels().filter(|&(x, y, pixel)| pixel.distance(b.at(x, y)) > 0.05).count()
}

#[test]
fn shadows_through_a_link_are_those_of_the_far_side() {
    let world = world_of(&format!(
        r#"nodes: [{YARD}, (name: "entry", position: (0, 1.5, 0), kind: Portal(size: (9, 9), link: "exit")),
        (name: "exit", position: (400, 1.5, 0), rotation: (0, 180, 0), kind: Portal(size: (9, 9))),
        (name: "through", position: (0, 2, 0.5), rotation: (-30, 0, 0), kind: Camera()),
        (name: "direct", position: (400, 2, 0.5), rotation: (-30, 0, 0), kind: Camera())]"#
    ));
    let [through, direct] = ["through", "direct"].map(|camera| world.find_rig(Some(camera)).unwrap().viewpoint(0.0));
    let direct = Shot::hiding(&world, direct, SIZE, &[]);
    let direct = Picture::taken(&Shot {
        hidden: world.nodes.iter().map(|placed| placed.node.name == "exit").collect(),
        ..direct
    });
    assert!(pixels_apart(&Picture::taken(&Shot::new(&world, through, SIZE)), &direct) < 40);
}

#[test]
fn a_walker_sees_the_same_on_both_sides_of_a_crossing_whichever_way_it_faces() {
    let world = world_of(&format!(
        r##"styles: {{"s": (paper: "#ffe0a0")}}, nodes: [{YARD},
        (name: "house", position: (400, 2, -8), kind: Object(shape: Box(size: (6, 4, 4)))),
        (name: "door", style: "s", position: (400, 1.1, -5.998), kind: Portal(size: (1.2, 2.2), hides: ["house"], background: "#3b2f63"),
            children: [(name: "hall", position: (0, -1.1, -40), kind: Object(shape: Plane(size: (90, 90)), ground: true)),
            (name: "throne", position: (1, 0, -3), kind: Object(shape: Box(size: (1, 2, 1))))])]"##
    ));
    for yaw in [0.0, 1.3, 3.0] {
        let picture = |z: f64, room: usize, is_walked: bool| {
            let (position, orientation) = (DVec3::new(400.1, 1.7, z), DQuat::from_euler(EulerRot::YXZ, yaw, -0.3, 0.0));
            let viewpoint =
                Viewpoint { position, orientation, lens: Lens::Perspective { fov: 70.0 }, near: 0.05, room };
            let mut opacities = world.space().opacities(position);
            world.space().hold_thresholds(room, &mut opacities);
            let overlay = Overlay { is_walked, ..Overlay::default() };
            Picture::taken(&Shot { overlay, ..Shot::hiding(&world, viewpoint, SIZE, &opacities) })
        };
        let outside = picture(-5.997, 0, true);
        let jump = pixels_apart(&outside, &picture(-5.999, 1, true));
        assert!(jump < 200, "{jump} pixels, at a yaw of {yaw}");
        assert!(pixels_apart(&outside, &picture(-5.999, 1, false)) > 4000);
    }
}

#[test]
fn a_dissolving_node_takes_its_shadow_and_lines_along_and_dithers_only_in_depth() {
    let world = world_of(
        r#"style: "s", styles: {"s": (edges: [(source: Depth)])}, nodes: [
        (name: "eye", position: (0, 5, 0), kind: Camera(look_at: (0, 0, 0), ortho: 2)),
        (name: "floor", kind: Object(shape: Plane(size: (9, 9)), ground: true)),
        (name: "shed", position: (0, 0.5, 0), kind: Object(shape: Box(size: (0.8, 1, 0.8)))),
        (name: "door", position: (9, 5, 0), kind: Portal(size: (1, 1), hides: ["shed"], blend: 1))]"#,
    );
    let viewpoint = world.find_rig(None).unwrap().viewpoint(0.0);
    let opacity = world.space().opacity(&world.portals[0], viewpoint.position) as f32;
    assert!((opacity - 0.5).abs() < 0.03);
    for pass in [Pass::Color, Pass::Lines, Pass::Depth] {
        let with_opacity =
            |opacity| Picture::taken(&Shot { pass, ..Shot::hiding(&world, viewpoint, SIZE, &[opacity]) });
        let (shown, hidden, between) = (with_opacity(1.0), with_opacity(0.0), Picture::of(&world, pass));
        let share = (between.sum() - hidden.sum()) / (shown.sum() - hidden.sum());
        assert!((share - opacity).abs() < 0.02, "{pass:?}: {share}");
        for (x, y, pixel) in between.pixels() {
            let ends = [hidden.at(x, y), shown.at(x, y)];
            let is_mean = pixel.distance(ends[0].lerp(ends[1], opacity)) < 1e-3;
            assert!(if pass == Pass::Depth { ends.contains(&pixel) } else { is_mean }, "{pass:?} at {x}, {y}");
        }
    }
}
