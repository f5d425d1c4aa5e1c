use glam::{Vec2, Vec3};

use super::{ABOVE, Picture, SIZE, shot};
use crate::render::{Pass, Shot};
use crate::testing::{FLOOR, world_of};
use crate::world::World;

type Weights = Vec<Vec<f32>>;

fn still_life(edge: &str) -> World {
    world_of(&format!(
        r##"style: "s", styles: {{"s": (edges: [({edge})])}}, nodes: [{FLOOR},
        (name: "ball", position: (-0.6, 0.5, 0),
            kind: Object(shape: Sphere(radius: 0.5), material: (color: "#d04020"))),
        (name: "box", position: (0.9, 0.5, 0), rotation: (0, 30, 10),
         kind: Object(shape: Box(size: (1, 1, 1)), material: (texture: "builtin:textures/bricks.png"))),
        (name: "eye", position: (0, 1.5, 3), kind: Camera(look_at: (0, 0.6, 0)))]"##
    ))
}

fn weights<const N: usize>(rows: [[i8; N]; N], divisor: f32) -> Weights {
    rows.iter().map(|row| row.iter().map(|&weight| f32::from(weight) / divisor).collect()).collect()
}

/// Each weight with its pixel, rows from the top.
fn taps(weights: &Weights, pixel: impl Fn(i32, i32) -> Vec3) -> Vec<(f32, Vec3)> {
    let reach = weights.len() as i32 / 2;
    let offsets = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
    weights.iter().flatten().zip(offsets).map(|(&weight, (x, y))| (weight, pixel(x, y))).collect()
}

fn convolved(weights: &Weights, pixel: impl Fn(i32, i32) -> Vec3) -> Vec3 {
    taps(weights, pixel).iter().map(|(weight, value)| weight * value).sum()
}

fn gaussian() -> Weights {
    weights([[1, 2, 1], [2, 4, 2], [1, 2, 1]], 16.0)
}

fn gradient(side: i8, middle: i8, pixel: &dyn Fn(i32, i32) -> Vec3) -> Vec2 {
    let across = weights([side, middle, side].map(|weight| [-weight, 0, weight]), 1.0);
    Vec2::new(convolved(&across, pixel).length(), convolved(&across, |x, y| pixel(y, -x)).length())
}

/// The table in docs/outlines.md, with nothing shared with the renderer's.
fn plain_response(kernel: &str, pixel: &dyn Fn(i32, i32) -> Vec3) -> f32 {
    let distances =
        |weights| taps(&weights, pixel).iter().map(|(weight, tap)| weight * tap.distance(pixel(0, 0))).sum();
    let blurred = |x, y| convolved(&gaussian(), |dx, dy| pixel(x + dx, y + dy));
    let laplacian = weights([[0, 1, 0], [1, -4, 1], [0, 1, 0]], 1.0);
    match kernel {
        "Sobel" => gradient(1, 2, pixel).length(),
        "Prewitt" => gradient(1, 1, pixel).length(),
        "Scharr" => gradient(3, 10, pixel).length(),
        "Unweighted" => distances(weights([[1; 3]; 3], 1.0)),
        "Cross" => distances(weights([[0, 1, 0], [1, 0, 1], [0, 1, 0]], 1.0)),
        "Gaussian" => distances(gaussian()),
        "Laplacian" => convolved(&laplacian, pixel).length(),
        "LoG" => convolved(&laplacian, blurred).length(),
        "DoG" => (blurred(0, 0) - convolved(&gaussian(), blurred)).length(),
        _ => convolved(&weights([[-2, -1, 0], [-1, 0, 1], [0, 1, 2]], 1.0), pixel).length(),
    }
}

fn assert_response(edge: &str, source: Pass, width: i32, expected: impl Fn(&dyn Fn(i32, i32) -> Vec3) -> Option<f32>) {
    let world = still_life(&format!("{edge}, width: {width}"));
    let (input, response) = (Picture::of(&world, source), Picture::of(&world, Pass::Response));
    for (x, y, seen) in response.pixels() {
        let wanted = expected(&|dx, dy| input.at(x + dx * width, y + dy * width)).unwrap_or(seen.x);
        assert!((seen.x - wanted).abs() < 3e-3, "{edge}: {} at {x}, {y} should be {wanted}", seen.x);
    }
    assert!(response.sum() > 20.0, "{edge} found next to nothing");
}

#[test]
fn every_kernel_equals_a_plain_convolution() {
    let custom = "Custom(weights: ((-2, -1, 0), (-1, 0, 1), (0, 1, 2)))";
    for kernel in ["Unweighted", "Cross", "Sobel", "Prewitt", "Scharr", "Gaussian", "Laplacian", "LoG", "DoG", custom] {
        let on_step = |place: i32| plain_response(kernel, &|x, _| Vec3::X * f32::from(x >= place));
        let peak = (-3..=3).map(on_step).fold(0.0, f32::max);
        for (source, pass, width) in [("Normal", Pass::Normal, 1), ("Color", Pass::Albedo, 2)] {
            let edge = format!("source: {source}, kernel: {kernel}");
            assert_response(&edge, pass, width, |pixel| Some(plain_response(kernel, pixel) / peak));
        }
    }
}

#[test]
fn the_normal_methods_equal_their_formulas() {
    assert_response("source: Normal, method: Difference", Pass::Normal, 1, |pixel| {
        Some(pixel(0, 0).distance(convolved(&gaussian(), pixel).normalize()))
    });
    assert_response("source: Normal, method: Angular", Pass::Normal, 1, |pixel| {
        let gradient = gradient(1, 2, pixel);
        let angular = (1.0 - pixel(0, 0).truncate().dot(gradient.normalize())).clamp(0.0, 1.0);
        (gradient.length() > 0.1).then_some(angular).or((gradient.length() < 1e-4).then_some(0.0))
    });
}

#[test]
fn shaping_turns_the_response_into_coverage() {
    type Shaped = fn(f32) -> f32;
    let shapings: [(_, Shaped); 2] = [
        ("Linear(min: 0.2, scale: 3)", |response| (response - 0.2) * 3.0),
        ("Power(power: 6)", |response| response.powi(6)),
    ];
    for (shape, shaped) in shapings {
        let world = still_life(&format!("source: Normal, shape: {shape}"));
        let (response, lines) = (Picture::of(&world, Pass::Response), Picture::of(&world, Pass::Lines));
        assert!(lines.pixels().all(|(x, y, seen)| (seen.x - shaped(response.at(x, y).x).clamp(0.0, 1.0)).abs() < 0.01));
    }
}

#[test]
fn flat_ground_has_no_lines_at_any_angle_or_distance() {
    for (position, lens) in [("(0, 0.05, 3)", "fov: 1"), ("(0, 900, 2000)", "fov: 30"), ("(2, 1, 9)", "ortho: 0.5")] {
        let world = world_of(&format!(
            r#"style: "s", styles: {{"s": (edges: [(source: Depth, shape: Linear(min: 0.02)),
                (source: Depth, kernel: Cross, width: 3),
                (source: Normal), (source: Mask)])}},
            nodes: [(name: "plain", rotation: (0, 20, 0), kind: Object(shape: Plane(size: (16000, 16000)))),
            (name: "eye", position: {position}, kind: Camera(look_at: (0, 0, 0), {lens}))]"#
        ));
        assert!(Picture::of(&world, Pass::Depth).pixels().all(|(.., depth)| depth.x > 0.0), "only ground is in view");
        assert_eq!(Picture::of(&world, Pass::Lines).sum(), 0.0, "from {position}");
    }
}

#[test]
fn lines_follow_rims_keep_their_look_at_double_scale_and_fade() {
    let rim = |fade: &str, scale: u32| {
        let styles = format!(
            r#"style: "s", styles: {{"s": (edges: [(source: Depth, shape: Linear(min: 0.01, scale: 100))], {fade})}}"#
        );
        let world = world_of(&format!(
            r#"{styles}, nodes: [{FLOOR}, (name: "print", scale: (4, 4, 4), kind: Hole(prefab: "boot")), {ABOVE}]"#
        ));
        Picture::taken(&Shot { size: SIZE * scale, scale: scale.into(), ..shot(&world, Pass::Lines) }).sum()
    };
    assert!(rim("", 1) > 500.0);
    assert!((rim("", 2) / rim("", 1) / 4.0 - 1.0).abs() < 0.05);
    assert!((rim("fade: (0, 10)", 1) / rim("", 1) - 0.5).abs() < 0.05);
    assert!((rim("soften: 1.5", 1) / rim("", 1) - 1.0).abs() < 0.02);
}

fn ball(style: &str, more: &str) -> World {
    world_of(&format!(
        r##"background: "#000000", styles: {{"s": ({style})}}, nodes: [{ABOVE}, {more}
        (name: "ball", style: "s", kind: Object(shape: Sphere(radius: 0.25), material: (color: "#000000")))]"##
    ))
}

#[test]
fn a_halo_is_round_and_even_at_every_width() {
    for width in [1.0, 2.0, 7.0, 33.0, 64.0] {
        let lines = Picture::of(&ball(&format!("halo: (width: {width})"), ""), Pass::Lines);
        for (x, y, coverage) in lines.pixels() {
            let outside = Vec2::new(x as f32 - 99.5, y as f32 - 99.5).length() - 25.0;
            let is_right = match outside {
                ..-0.1 => coverage.x == 0.0,
                _ if outside > 0.1 && outside < width - 0.8 => coverage.x > 0.99,
                _ => outside < width + 1.0 || coverage.x == 0.0,
            };
            assert!(is_right, "width {width}: {} at {outside} pixels out", coverage.x);
        }
        let area = std::f32::consts::PI * ((25.0 + width) * (25.0 + width) - 625.0);
        assert!((lines.sum() - area).abs() < 0.3 * std::f32::consts::TAU * (25.0 + width), "width {width}");
    }
}

#[test]
fn a_halo_covers_the_rim_of_an_outlined_object_behind_it() {
    let behind = r#"(name: "slab", style: "s", position: (0.5, -1, 0), kind: Object(shape: Plane(size: (0.8, 0.2)))),"#;
    let lines = Picture::of(&ball("halo: (width: 30)", behind), Pass::Lines);
    for (x, y, coverage) in lines.pixels() {
        let outside = Vec2::new(x as f32 - 99.5, y as f32 - 99.5).length() - 25.0;
        assert!(!(0.5..29.0).contains(&outside) || coverage.x > 0.99, "{} at {x}, {y}", coverage.x);
    }
    assert_eq!(lines.at(170, 100).x, 0.0);
}

#[test]
fn a_halo_glows_and_changes_colour_behind_things() {
    let screen = r##"(name: "screen", position: (0.5, 1, 0),
        kind: Object(shape: Plane(size: (1, 2)), material: (color: "#000000"))),"##;
    let color = Picture::of(
        &ball(r##"halo: (width: 6, color: "#ff0000", behind_color: "#0000ff", glow: 20)"##, screen),
        Pass::Color,
    );
    assert_eq!([color.at(72, 100), color.at(127, 100)], [Vec3::X, Vec3::Z]);
    assert!(color.at(64, 100).x > color.at(56, 100).x && color.at(56, 100).x > 0.0 && color.at(45, 100).x == 0.0);
}

#[test]
fn the_angle_of_an_edge_goes_around_the_hue_wheel() {
    let color = Picture::of(&ball("angle_hue: true, edges: [(source: Depth)]", ""), Pass::Color);
    let [left, right] = [color.at(75, 100), color.at(124, 100)];
    assert!(left.distance(Vec3::X) < 0.1 && right.distance(Vec3::new(0.0, 1.0, 1.0)) < 0.1, "{left} and {right}");
}

#[test]
fn sixteen_styles_show_in_one_picture() {
    let color = |number: u32| crate::scene::Color([(number % 4 * 80) as u8, (number / 4 * 80) as u8, 200]);
    let styles: String =
        (0..16).map(|n| format!(r#""{n}": (color: "{}", edges: [(source: Mask)]),"#, color(n))).collect();
    let node = |n: u32| {
        let [x, z] = [n % 4, n / 4].map(|place| f64::from(place) * 0.5 - 0.75);
        format!(
            r#"(name: "{n}", style: "{n}", position: ({x}, 0.2, {z}),
                kind: Object(shape: Box(size: (0.3, 0.3, 0.3)))),"#
        )
    };
    let nodes: String = (0..16).map(node).collect();
    let picture =
        Picture::of(&world_of(&format!("styles: {{{styles}}}, nodes: [{FLOOR}, {nodes} {ABOVE}]")), Pass::Color);
    assert!((0..16).all(|number| picture.count(color(number).linear()) > 200));
}

#[test]
fn ink_marks_a_textures_own_edges_as_wide_as_asked() {
    let folder = tempfile::tempdir().unwrap();
    let texture = folder.path().join("halves.png");
    image::GrayImage::from_fn(200, 200, |x, _| image::Luma([if x < 100 { 255 } else { 128 }])).save(&texture).unwrap();
    let columns = |ink: &str, pass| {
        let material = format!(r##"material: (texture: {texture:?}, ink: (color: "#ff0000", {ink}))"##);
        let world = world_of(&format!(
            r#"nodes: [(name: "card", kind: Object(shape: Plane(size: (2, 2)), {material})), {ABOVE}]"#
        ));
        Picture::of(&world, pass).count(Vec3::X) / 200
    };
    let inks = ["taps: One", "", "taps: Eight, width: 3", "outer_width: 5", "threshold: 1.4"];
    assert_eq!(inks.map(|ink| columns(ink, Pass::Albedo)), [1, 2, 6, 10, 0]);
    assert!(columns("mip_bias: 3, threshold: 0.05", Pass::Albedo) > 4);
    assert_eq!([columns("emissive: true", Pass::Color), columns("", Pass::Color)], [2, 0]);
}

#[test]
fn the_presets_all_differ() {
    let world = still_life("source: Depth");
    let picture = |style| Picture::taken(&Shot { tried_style: Some(style), ..shot(&world, Pass::Color) });
    let presets = crate::scene::presets();
    let pictures: Vec<_> = presets.iter().map(|(name, style)| (name, picture(style))).collect();
    for (index, (name, first)) in pictures.iter().enumerate() {
        for (other, second) in &pictures[..index] {
            let differing = first.pixels().filter(|&(x, y, color)| color.distance(second.at(x, y)) > 0.1).count();
            assert!(differing > 1000, "{name} and {other} differ in {differing} pixels");
        }
    }
}

#[test]
fn a_style_that_is_tried_on_nodes_looks_as_it_will_once_they_have_it() {
    let with = |style: &str| {
        world_of(&format!(
            r##"styles: {{"own": (color: "#0000ff", edges: [(source: Depth)]), "new": (halo: (), edges: [(source: Mask)])}},
            nodes: [{ABOVE}, (name: "other", position: (0.6, 0, 0), kind: Object(shape: Sphere(radius: 0.2))),
            (name: "group", {style} children: [(name: "plain", kind: Object(shape: Sphere(radius: 0.2))),
                (name: "styled", style: "own", position: (-0.6, 0, 0), kind: Object(shape: Sphere(radius: 0.2)))])]"##
        ))
    };
    let (world, applied) = (with(""), Picture::of(&with("style: \"new\","), Pass::Color));
    let (tried_style, tried_on) = (world.scene.styles.get("new"), &[world.id("group").unwrap()]);
    assert!(Picture::taken(&Shot { tried_style, tried_on, ..shot(&world, Pass::Color) }).0 == applied.0);
    assert!(Picture::of(&world, Pass::Color).0 != applied.0);
}
