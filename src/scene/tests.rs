use std::sync::Arc;

use glam::DVec3;

use super::*;
use crate::testing::{EVERY_FIELD, random_edit, scene_of};

fn complaint(text: &str) -> String {
    match parse(text) {
        Err(cause) => cause,
        Ok(scene) => validate(&scene).iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"),
    }
}

#[test]
fn any_scene_is_the_same_after_saving_and_loading() {
    let (mut rng, mut scene) = (fastrand::Rng::with_seed(10), parse(EVERY_FIELD).unwrap());
    for case in 0..300 {
        random_edit(&mut rng, &mut scene);
        let text = to_ron(&scene).unwrap();
        assert_eq!(parse(&text).unwrap(), scene, "case {case}");
        assert_eq!(ron::from_str::<Scene>(&text).unwrap(), scene, "plain ron, case {case}");
    }
}

#[test]
fn the_sample_of_every_field_has_them_all_and_loses_nothing_when_it_is_saved_again() {
    let scene = parse(EVERY_FIELD).unwrap();
    assert_eq!((scene.version, to_ron(&scene).unwrap().as_str()), (VERSION, EVERY_FIELD));
    for field in inventory::iter::<record::FieldNames>().flat_map(|names| names.0) {
        let is_set = [' ', '('].iter().any(|before| EVERY_FIELD.contains(&format!("{before}{field}:")));
        assert!(is_set, "tests/every-field.ron does not set `{field}`");
    }
}

#[test]
fn a_scene_of_a_released_version_loses_nothing_when_it_is_saved_again() {
    for (version, frozen) in [
        (1, include_str!("../../tests/frozen/v1/every-field.ron")),
        (2, include_str!("../../tests/frozen/v2/every-field.ron")),
        (3, include_str!("../../tests/frozen/v3/every-field.ron")),
    ] {
        let saved = to_ron(&parse(frozen).unwrap()).unwrap();
        assert_eq!(saved, frozen.replace(&format!("version: {version}"), &format!("version: {VERSION}")));
    }
}

#[test]
fn defaults_are_left_out() {
    let scene = scene_of(r#"nodes: [(name: "a", scale: (1, 1, 1), visible: true, kind: Camera(fov: 50))]"#);
    let text: String = to_ron(&scene).unwrap().lines().filter(|line| !line.starts_with('#')).map(str::trim).collect();
    assert_eq!(text, r#"(version: 3,nodes: [(name: "a",kind: Camera(),),],)"#);
}

#[test]
fn a_moved_anchor_changes_one_line() {
    let before = parse(EVERY_FIELD).unwrap();
    for index in 0..3 {
        let mut after = before.clone();
        let Kind::Trail(trail) = &mut after.node_mut("dog").unwrap().kind else { panic!("not a trail") };
        trail.anchors[index].position += DVec3::X;
        let [before, after] = [&before, &after].map(|scene| to_ron(scene).unwrap());
        assert_eq!(before.lines().count(), after.lines().count());
        assert_eq!(before.lines().zip(after.lines()).filter(|(old, new)| old != new).count(), 1);
    }
}

#[test]
fn the_deepest_scene_can_be_saved_and_one_level_more_is_named() {
    let nested = |depth: usize| {
        let leaf = parse(EVERY_FIELD).unwrap().node("stamps").unwrap().clone();
        let wrap =
            |child, level| Arc::new(Node { children: imbl::vector![child], ..Node::new(format!("level {level}")) });
        Scene { nodes: imbl::vector![(1..depth).fold(leaf, wrap)], ..parse(EVERY_FIELD).unwrap() }
    };
    assert_eq!(complaint(&to_ron(&nested(limits::NESTING)).unwrap()), "");
    assert!(complaint(&to_ron(&nested(limits::NESTING + 1)).unwrap()).contains("\"stamps\": nodes nest more than 64"));
}

#[test]
fn mistakes_are_named_with_the_nearest_right_word() {
    let node = |kind: &str| format!("(version: 1,\nnodes: [(name: \"gate\", kind: {kind}), (name: \"shed\")])");
    let style = |edge: &str| format!("(version: 1, styles: {{\"bold\": (edges: [(source: Depth, {edge})])}})");
    let many: String = (0..=limits::STYLES).map(|number| format!("\"s{number:02}\": (),")).collect();
    for (text, words) in [
        (node("Trail(anchors: [], spacng: 1)"), &["line 2", "spacng", "did you mean \"spacing\""][..]),
        (node("Portl(size: (1, 1))"), &["Portl", "did you mean \"Portal\""]),
        (node("Trail(anchors: [], spacing: 0)"), &["gate", "`spacing` must be positive"]),
        (node("Trail(anchors: [(position: (0, inf, 0))])"), &["gate", "`position` must be a finite number"]),
        (node("Hole(prefab: \"bot\")"), &["gate", "did you mean \"boot\""]),
        (node("Hole(prefab: \"boot\", medium: \"snaw\")"), &["gate", "no medium \"snaw\"; did you mean \"snow\""]),
        (node("Track(anchors: [], tread: \"hoof\")"), &["gate", "no tread \"hoof\"", "ski, tyre"]),
        (node("Track(anchors: [], lanes: [])"), &["gate", "0 `lanes`"]),
        (node("Trail(anchors: [(position: (0, 0, 0), pace: 0)])"), &["gate", "`pace` must be positive"]),
        (node("Trail(anchors: [], age: 1.5)"), &["gate", "`age` must be at most 1"]),
        ("(version: 2, media: {\"goo\": (wall: -1)})".to_owned(), &["medium \"goo\"", "`wall`"]),
        (node("Portal(size: (1, 1), hides: [\"sheds\"])"), &["gate", "did you mean \"shed\""]),
        (node("Portal(size: (1, 1), link: \"gate\")"), &["\"gate\" is this portal itself"]),
        (node("Portal(size: (1, 1), link: \"shed\")"), &["gate", "\"shed\" is not a portal"]),
        (style("width: -1"), &["style \"bold\"", "`width`"]),
        (style("kernel: Custom(weights: ((0, 0, 0), (0, 0, 0), (0, 0, 0)))"), &["style \"bold\"", "all zero"]),
        (format!("(version: 1, styles: {{{many}}})"), &["style \"s60\"", "too many styles"]),
        ("(version: 1, styles: {\"a\": (), \"a\": ()})".to_owned(), &["duplicate"]),
        ("(version: 1, background: \"red\")".to_owned(), &["\"red\" is not a colour"]),
        ("(fog: Thick, version: 4)".to_owned(), &["newer"]),
    ] {
        let complaint = complaint(&text);
        assert!(words.iter().all(|word| complaint.contains(word)), "{text}\ngave: {complaint}");
    }
}

#[test]
fn renames_carry_every_reference() {
    let mut scene = parse(EVERY_FIELD).unwrap();
    scene.rename_node("ball", "orb");
    scene.rename_node("exit", "way out");
    scene.rename_layer("walls", "stone");
    scene.rename_style("glow", "shine");
    scene.rename_prefab("pad", "sole");
    scene.rename_medium("slush", "thaw");
    let renames = [
        ("slush", "thaw"),
        ("ball", "orb"),
        ("exit", "way out"),
        ("walls", "stone"),
        ("glow", "shine"),
        ("pad", "sole"),
    ];
    let by_hand = renames
        .iter()
        .fold(EVERY_FIELD.to_owned(), |text, (old, new)| text.replace(&format!("\"{old}\""), &format!("\"{new}\"")));
    assert_eq!(scene, parse(&by_hand).unwrap());
}

#[test]
fn an_edit_shares_what_it_does_not_touch() {
    let before = parse(EVERY_FIELD).unwrap();
    let mut after = before.clone();
    after.node_mut("ball").unwrap().position.y += 1.0;
    let copied = before.walk().zip(after.walk()).filter(|(old, new)| !Arc::ptr_eq(old, new));
    assert_eq!(copied.map(|(node, _)| node.name.as_str()).collect::<Vec<_>>(), ["props", "ball"]);
}

const COMMENTED: &str = r##"// top
#![enable(implicit_some)]
(
    version: 1, // version
    styles: {
        /* ink /* nested */ */ "ink": (),
    },
    nodes: [
        // floor
        (name: r#"a // "b""#, kind: Object(shape: Plane(size: (/* x */ 3, 4)), /* ground */ ground: true)),
        (name: "walk", kind: Trail(
            spacing: 0.7, // default
            anchors: [
                (position: (0, 0, 0)),
                (position: (1, 0, 0)), // second
                // (position: (2, 0, 0)),
            ],
        ), children: [ /* none */ ]),
        // end
    ],
)
// bottom"##;

/// The line after a comment.
fn below<'a>(text: &'a str, comment: &str) -> &'a str {
    text.split_once(comment).unwrap_or_else(|| panic!("no {comment} in {text}")).1.trim().lines().next().unwrap()
}

#[test]
fn comments_stay_with_what_they_stand_by() {
    let mut scene = parse(&COMMENTED.replace('\n', "\r\n")).unwrap();
    let saved = to_ron(&scene).unwrap();
    assert_eq!(to_ron(&parse(&saved).unwrap()).unwrap(), saved);
    for comment in ["// top", "/* x */", "// (position: (2, 0, 0)),", "/* none */", "// end", "// bottom"] {
        assert_eq!(saved.matches(comment).count(), 1, "{comment} in {saved}");
    }
    assert_eq!(
        ["// version", "// default", "/* ground */"].map(|comment| below(&saved, comment)),
        [&format!("version: {VERSION},"), "spacing: 0.7,", "ground: true,"]
    );

    scene.rename_style("ink", "pen");
    scene.nodes.swap(0, 1);
    let Kind::Trail(trail) = &mut scene.node_mut("walk").unwrap().kind else { panic!() };
    trail.anchors.push_front(Anchor::new(glam::DVec3::Z));
    let saved = to_ron(&scene).unwrap();
    assert!(
        below(&saved, "*/ */").starts_with("\"pen\"") && below(&saved, "// second").starts_with("(position: (1.0,")
    );
    assert!(saved.split_once("// floor").unwrap().1.lines().nth(2).unwrap().contains("a // "), "{saved}");
}

#[test]
fn a_commented_field_that_goes_back_to_its_default_keeps_its_comment_and_not_its_value() {
    let mut scene = parse("(version: 1, nodes: [(name: \"a\", visible: false, // for now\n)])").unwrap();
    scene.node_mut("a").unwrap().visible = true;
    let saved = to_ron(&scene).unwrap();
    assert!(saved.contains("// for now") && parse(&saved).unwrap().nodes[0].visible, "{saved}");
}

#[test]
fn comments_anywhere_in_a_scene_are_kept_and_change_nothing() {
    let (mut rng, plain) = (fastrand::Rng::with_seed(20), crate::testing::EVERY_FIELD);
    for _ in 0..20 {
        let mut comments = Vec::new();
        let mut commented = |(number, piece): (usize, &str)| {
            let comment = if rng.bool() { format!("/* <{number}> */") } else { format!("// <{number}>\n") };
            let is_wanted = rng.u8(..5) == 0;
            comments.extend(is_wanted.then_some(format!("<{number}>")));
            piece.to_owned() + if is_wanted { &comment } else { "" }
        };
        let text: String = plain.split_inclusive([',', '[', '\n']).enumerate().map(&mut commented).collect();
        let saved = to_ron(&parse(&text).unwrap()).unwrap();
        assert!(comments.iter().all(|comment| saved.matches(comment).count() == 1), "{saved}");
        let mut bare = parse(&saved).unwrap();
        bare.comments = Default::default();
        bare.change_nodes(|node| node.comments = Default::default());
        assert_eq!(bare, parse(plain).unwrap());
    }
}
