//! Soft prints and tracks in pictures.

use glam::{DVec3, Vec3, Vec4};

use super::{ABOVE, Picture, shot};
use crate::geometry::Bounds;
use crate::render::{Canvas, Pass, Renderer};
use crate::testing::{FLOOR, world_of};
use crate::world::World;
use crate::world::relief::Relief;

const HAND: &str = r#"prefabs: {"hand": (shape: Stamp(file: "builtin:stamps/hand.png", size: (0.24, 0.28)))}"#;
/// Half a metre across, so a pixel is 2.5 mm.
const CLOSE: &str = r#"(name: "eye", position: (0, 5, 0), kind: Camera(look_at: (0, 0, 0), ortho: 0.5))"#;

fn place_of(x: i32, y: i32, metres: f64) -> DVec3 {
    DVec3::new(f64::from(x) - 99.5, 0.0, f64::from(y) - 99.5) / 200.0 * metres
}

fn relief(world: &World) -> Relief<'_> {
    world.relief(world.marks())
}

/// The least and the greatest height and albedo within `reach` of a place. A picture blends texels that are that near.
fn range_near(relief: &Relief, place: DVec3, reach: f64) -> [Vec4; 2] {
    let relief = relief.within(Bounds::around([place]).grown(reach));
    let offset = |index: i32| DVec3::new(f64::from(index % 5 - 2), 0.0, f64::from(index / 5 - 2)) * reach / 2.0;
    let values = (0..25)
        .map(|index| relief.at(place + offset(index)))
        .map(|found| found.painted(Vec3::ONE).extend(found.height));
    values.fold([Vec4::MAX, Vec4::MIN], |[least, most], value| [least.min(value), most.max(value)])
}

fn excess(value: Vec4, [least, most]: [Vec4; 2]) -> Vec4 {
    (least - value).max(value - most).max(Vec4::ZERO)
}

/// At every pixel.
fn assert_twins(world: &World, what: &str) {
    let relief = relief(world);
    let [depth, albedo] = [Pass::Depth, Pass::Albedo].map(|pass| Picture::of(world, pass));
    let mut changed = 0;
    for (x, y, depth) in depth.pixels() {
        let place = place_of(x, y, 0.5);
        let sample = relief.at(place);
        changed += usize::from(sample.cover().max_element() > 0.05);
        let seen = albedo.at(x, y).extend(5.0 - depth.x);
        if (seen.w - sample.height).abs() > 0.0003 {
            let off = excess(seen, range_near(&relief, place, 0.0012)).w;
            assert!(off < 0.0003, "{what}: the height at {place} is {off} m off");
        }
        if (seen.truncate() - sample.painted(Vec3::ONE)).abs().max_element() > 0.05 {
            let off = excess(seen, range_near(&relief, place, 0.0025)).truncate().max_element();
            assert!(off < 0.08, "{what}: the colour at {place} is {off} off");
        }
    }
    assert!(changed > 800, "{what}");
}

#[test]
fn the_shader_is_the_twin_of_the_worlds_relief() {
    let bend = "anchors: [(position: (-0.1, 0, 0.1), handle_out: (0.2, 0, 0), pace: 2), (position: (0.2, 0, -0.3))]";
    let red = r##"tint: (color: "#c02010", fade: (0.9, 0.3))"##;
    let prints = ["snow", "sand", "mud", "stain"]
        .map(|medium| format!(r#"Trail(medium: "{medium}", spacing: 0.13, stance: 0.1, age_end: 0.8, {red}, {bend})"#));
    let tracks = crate::scene::TREADS
        .map(|tread| format!(r#"Track(tread: "{tread}", width: 0.12, age_end: 0.5, {red}, {bend})"#));
    let others = [
        format!(r#"Hole(prefab: "hand", side: Left, age: 0.3, {red})"#),
        r#"Hole(prefab: "paw", medium: "snow", seed: 7)"#.to_owned(),
    ];
    for kind in prints.iter().chain(&tracks).chain(&others) {
        let world = world_of(&format!(r#"{HAND}, nodes: [{FLOOR}, {CLOSE}, (name: "it", kind: {kind})]"#));
        assert_twins(&world, kind);
    }
}

#[test]
fn the_twins_agree_on_churned_ground() {
    let mut rng = fastrand::Rng::with_seed(22);
    let mut node = |number: usize| {
        let [x, z, to_x, to_z] = std::array::from_fn(|_| rng.f64() - 0.5);
        let common = format!(
            r##"age: {}, medium: "{}", tint: (color: "#{:06x}", fade: (0, 0.8)), anchors: [(position: ({x}, 0, {z})), (position: (0, 0, 0)), (position: ({to_x}, 0, {to_z}))]"##,
            rng.f64() * 0.3,
            ["snow", "mud", "sand", "stain"][rng.usize(..4)],
            rng.u32(..1 << 24),
        );
        let kind = match number % 3 {
            0 => format!(r#"Track(tread: "tyre", width: 0.12, depth: {}, {common})"#, 0.02 + 0.06 * rng.f64()),
            1 => format!("Trail(spacing: 0.3, {common})"),
            _ => format!(r#"Trail(prefab: "{}", spacing: 0.2, {common})"#, ["paw", "hand"][number % 2]),
        };
        format!(r#"(name: "{number}", kind: {kind}),"#)
    };
    let nodes = String::from_iter((0..12).map(&mut node));
    assert_twins(&world_of(&format!("{HAND}, nodes: [{FLOOR}, {nodes} {CLOSE}]")), "churned");
}

#[test]
fn a_slanting_view_of_a_slope_and_of_a_ball_meets_the_relief_where_it_is() {
    let grounds = [
        "rotation: (0, 0, 25), kind: Object(shape: Plane(size: (9, 9)), ground: true)",
        "position: (0, -0.8, 0), kind: Object(shape: Sphere(radius: 0.8), ground: true)",
    ];
    for ground in grounds {
        let world = world_of(&format!(
            r#"nodes: [(name: "ground", {ground}),
                (name: "eye", position: (0.2, 0.7, 0.8), kind: Camera(look_at: (0, 0, 0), fov: 30)),
                (name: "walk", kind: Trail(medium: "sand", spacing: 0.25, anchors: [(position: (0, 0, 0.1)), (position: (0, 0, -0.2))]))]"#
        ));
        let (relief, picture, eye) =
            (relief(&world), Picture::of(&world, Pass::Depth), shot(&world, Pass::Depth).viewpoint);
        let mut pressed = 0;
        for (x, y, depth) in picture.pixels().filter(|(.., depth)| depth.x > 0.0) {
            let across = place_of(x, y, 2.0 * eye.lens.half_height(1.0));
            let seen =
                eye.world_from_view().transform_point3(DVec3::new(across.x, -across.z, -1.0) * f64::from(depth.x));
            let uncut = world.rooms[0].ground.cast_down(seen + DVec3::Y, 2.0).unwrap().point;
            let height = f64::from(relief.at(uncut).height);
            pressed += usize::from(height < -0.005);
            let sunk = (seen.y - uncut.y) as f32;
            if (sunk - height as f32).abs() > 0.001 {
                let off = excess(Vec4::splat(sunk), range_near(&relief, uncut, 0.005)).w;
                assert!(off < 0.005, "{ground}: {off} m off at {uncut}");
            }
        }
        assert!(pressed > 2000, "{ground}");
    }
}

#[test]
fn a_bridge_and_the_road_below_it_each_keep_their_own_prints() {
    let level = |eye: f64| {
        world_of(&format!(
            r#"nodes: [{FLOOR}, (name: "bridge", position: (0, 0.5, 0), kind: Object(shape: Plane(size: (2, 2)), ground: true)),
                (name: "eye", position: (0, {eye}, 0), kind: Camera(look_at: (0, -1, 0), ortho: 2)),
                (name: "over", position: (0, 0.5, 0), kind: Hole(prefab: "boot", medium: "snow")),
                (name: "under", rotation: (0, 90, 0), kind: Hole(prefab: "boot", medium: "snow"))]"#
        ))
    };
    for (eye, floor, pressed) in [(2.0, 0.5, [true, false]), (0.4, 0.0, [false, true])] {
        let picture = Picture::of(&level(eye), Pass::Depth);
        let is_pressed = |place: DVec3| f64::from(picture.over(place).x) > eye - floor + 0.02;
        assert_eq!([DVec3::Z * 0.12, DVec3::X * 0.12].map(is_pressed), pressed);
    }
}

#[test]
fn a_print_inside_a_portal_shows_through_its_window_and_leaves_the_outside_alone() {
    let world = world_of(&format!(
        r#"nodes: [{ABOVE}, {FLOOR}, (name: "hatch", position: (0, 0.5, -0.5), rotation: (-90, 0, 0), kind: Portal(size: (1, 1)), children: [
            (name: "inside", position: (0, -0.5, -0.5), rotation: (90, 0, 0), children: [
                (name: "sand", kind: Object(shape: Plane(size: (4, 4)), ground: true)),
                (name: "step", kind: Hole(prefab: "boot", medium: "snow"))])])]"#
    ));
    let picture = Picture::of(&world, Pass::Depth);
    assert!(picture.over(DVec3::Z * -0.1).x > 5.02 && (picture.over(DVec3::Z * 0.1).x - 5.0).abs() < 1e-4);
}

#[test]
fn tiles_that_were_kept_give_the_picture_that_new_ones_do() {
    let crowd = |x: f64, age: f64| {
        let walk = |name: &str, x: f64| {
            format!(
                r#"(name: "{name}", kind: Trail(medium: "mud", age: {age}, spacing: 0.3, anchors: [(position: ({x}, 0, 0.8)), (position: (0, 0, -0.8))]))"#
            )
        };
        let bend = format!("[(position: (-1, 0, 0)), (position: ({x}, 0, 0.5)), (position: (1, 0, -0.4))]");
        let rut = format!(r#"(name: "rut", kind: Track(tread: "tyre", age: 0.2, anchors: {bend}))"#);
        world_of(&format!("nodes: [{FLOOR}, {ABOVE}, {rut}, {}, {}]", walk("still", 0.0), walk("moved", x)))
    };
    let draw = |renderer: &mut Renderer, world: &World| {
        let mut canvas = Canvas::default();
        renderer.draw(&mut canvas, &shot(world, Pass::Normal), 0);
        canvas.read_values(&renderer.gpu).unwrap()
    };
    let (mut kept, mut world) = (Renderer::headless().unwrap(), crowd(0.5, 0.0));
    let mut before = draw(&mut kept, &world);
    for (x, age) in [(-0.6, 0.0), (-0.6, 0.5), (-0.55, 0.5)] {
        world.update(&crowd(x, age).scene, &crate::import::Library::new(""));
        let after = draw(&mut kept, &world);
        let differences = |other: &[f32]| after.iter().zip(other).filter(|(a, b)| (*a - *b).abs() > 0.001).count();
        assert!(differences(&before) > 500);
        assert_eq!(differences(&Picture::of(&crowd(x, age), Pass::Normal).0), 0);
        before = after;
    }
}

#[test]
fn a_wall_shades_the_floor_away_from_a_low_sun() {
    let world = world_of(&format!(
        r#"light: (sun_azimuth: 90, sun_elevation: 40), nodes: [{FLOOR}, {CLOSE}, (name: "rut", kind: Track(tread: "plain", medium: "mud", depth: 0.08, anchors: [(position: (0, 0, -1)), (position: (0, 0, 1))]))]"#
    ));
    let picture = Picture::of(&world, Pass::Color);
    let brightness = |x: i32| (0..200).map(|y| picture.at(x, y).x).sum::<f32>();
    assert!(brightness(125) < 0.6 * brightness(75));
}

#[test]
fn lines_leave_distant_prints_and_stay_on_near_ones() {
    for medium in ["None", "\"snow\""] {
        let inked = |metres: f64| {
            let world = world_of(&format!(
                r#"style: "ink", styles: {{"ink": (edges: [(source: Normal), (source: Color)])}},
                nodes: [{FLOOR}, (name: "eye", position: (0, 3, 3), kind: Camera(look_at: (0, 0, 0), ortho: {metres})),
                    (name: "step", kind: Hole(prefab: "boot", medium: {medium}))]"#
            ));
            let [lines, opened] = [Pass::Lines, Pass::Stencil].map(|pass| Picture::of(&world, pass));
            let inside =
                Vec::from_iter(opened.pixels().filter(|(.., mark)| mark.x > 240.0).map(|(x, y, _)| lines.at(x, y).x));
            inside.iter().sum::<f32>() / inside.len() as f32
        };
        let (near, far) = (inked(0.5), inked(6.0));
        assert!((0.1..0.6).contains(&near) && far < 0.1, "{medium}: {near}, and from afar {far}");
    }
}

#[test]
fn a_hard_print_takes_a_tint_and_a_deep_one_is_not_black() {
    let world = world_of(&format!(
        r##"prefabs: {{"shaft": (depth: 6, shape: Polygon(points: [(-0.2, -0.2), (0.2, -0.2), (0.2, 0.2), (-0.2, 0.2)]))}},
        nodes: [{FLOOR}, {ABOVE}, (name: "deep", position: (-0.5, 0, 0), kind: Hole(prefab: "shaft")),
            (name: "red", position: (0.5, 0, 0), kind: Hole(prefab: "boot", tint: (color: "#ff0000")))]"##
    ));
    let (heel, floor) = (DVec3::new(0.5, 0.0, 0.11), Picture::of(&world, Pass::Color).over(DVec3::X * -0.5));
    let albedo = Picture::of(&world, Pass::Albedo).over(heel);
    assert!(albedo.x > 0.5 && albedo.y < 0.05 && (Picture::of(&world, Pass::Depth).over(heel).x - 5.05).abs() < 1e-3);
    assert!(floor.min_element() > 0.04, "{floor}");
}

#[test]
fn each_of_many_floors_keeps_its_own_prints_even_where_a_ramp_joins_them() {
    let floor = |number: u32| {
        let height = 3 * number;
        format!(
            r#"(name: "floor {number}", position: (0, {height}, 0), kind: Object(shape: Plane(size: (2, 2)), ground: true)),
            (name: "print {number}", position: (0, {height}, 0), rotation: (0, {}, 0), kind: Hole(prefab: "boot", medium: "snow")),"#,
            90 * number.min(1)
        )
    };
    let ramp = (0..200).map(|step| {
        format!(
            r#"(name: "step {step}", position: (0.24, {}, 0.3), kind: Hole(prefab: "paw", medium: "snow")),"#,
            f64::from(step) * 0.17
        )
    });
    for more in [String::new(), ramp.collect()] {
        let world = world_of(&format!(
            r#"nodes: [{} {more} (name: "eye", position: (0, 2, 0), kind: Camera(look_at: (0, -1, 0), ortho: 2))]"#,
            (0..12).map(floor).collect::<String>()
        ));
        let picture = Picture::of(&world, Pass::Depth);
        assert_eq!([DVec3::Z * 0.12, DVec3::X * 0.12].map(|place| picture.over(place).x > 2.02), [true, false]);
    }
}

#[test]
fn every_look_shows_a_trail_from_where_a_new_scene_sees_it() {
    let walk =
        r#"(name: "walk", kind: Trail(medium: "snow", anchors: [(position: (-3, 0, 0)), (position: (3, 0, -2))])),"#;
    for (name, style) in crate::scene::presets().into_iter().filter(|(_, style)| style.paper.is_some()) {
        let [with, without] = [walk, ""].map(|walk| {
            let eye = r#"(name: "eye", position: (3, 4, 7), kind: Camera(look_at: (0, 0, 0), fov: 25))"#;
            let mut scene = crate::testing::scene_of(&format!("nodes: [{FLOOR}, {walk} {eye}]"));
            scene.styles.insert("look".to_owned(), style.clone());
            scene.style = Some("look".to_owned());
            Picture::of(&World::new(&scene, &crate::import::Library::new("")), Pass::Color)
        });
        let differing =
            with.pixels().filter(|&(x, y, color)| (color - without.at(x, y)).abs().max_element() > 0.12).count();
        assert!(differing > 80, "{name}: {differing} pixels");
    }
}
