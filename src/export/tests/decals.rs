//! Decals as an engine reads them from the file, held against the relief.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use serde_json::Value;

use crate::export::decals::Plan;
use crate::export::{Format, Holes, Options, Report, estimate, export};
use crate::import::{Library, Map, Model, Part};
use crate::progress::Progress;
use crate::testing::{FLOOR, world_of};
use crate::world::World;

const DECALS: Options = Options::with(Holes::Decals);
const ALONG: &str = "anchors: [(position: (-1.6, 0, 0.9)), (position: (1.6, 0, -0.8))]";
const ACROSS: &str = "anchors: [(position: (-3, 0, -1), handle_out: (3, 0, 0)), (position: (3, 0, 2))]";

fn write(world: &World, file: &Path, options: Options) -> Report {
    export(world, &Library::new(""), file, options, &Default::default(), &Progress::default()).unwrap()
}

/// What one decal shows at a place.
struct Seen {
    height: f64,
    color: Vec4,
    normal: Vec3,
}

struct Exported(Arc<Model>);

fn stored(map: &Option<Map>, uv: Vec2) -> Vec4 {
    let pixels = map.as_ref().unwrap().texture.pixels().unwrap();
    let texel = pixels.get_pixel((uv.x * pixels.width() as f32) as u32, (uv.y * pixels.height() as f32) as u32);
    Vec4::from(texel.0.map(f32::from)) / 255.0
}

impl Exported {
    fn of(world: &World) -> Self {
        let folder = tempfile::tempdir().unwrap();
        write(world, &folder.path().join("a.glb"), DECALS);
        Self(Library::new(folder.path()).get("a.glb").unwrap())
    }

    fn decals(&self) -> impl Iterator<Item = &Part> {
        self.0.parts.iter().filter(|part| part.material.name == "decals")
    }

    fn triangle_count(&self) -> usize {
        self.decals().map(|part| part.mesh.triangles.len()).sum()
    }

    /// In the order of drawing.
    fn at(&self, point: DVec2) -> Vec<Seen> {
        let seen = |Part { mesh, material, model_from_mesh, .. }: &Part, triangle: usize| {
            let [a, b, c] = mesh.corners(triangle as u32).map(|corner| model_from_mesh.transform_point3(corner));
            let of_last = glam::DMat2::from_cols((b - a).xz(), (c - a).xz()).inverse() * (point - a.xz());
            let weights = DVec3::new(1.0 - of_last.element_sum(), of_last.x, of_last.y);
            (weights.min_element() >= 0.0).then_some(())?;
            assert!((b - a).cross(c - a).y * model_from_mesh.matrix3.determinant() > 0.0, "it faces down");
            let corners = mesh.triangles[triangle].map(|corner| corner as usize);
            let uv = (0..3).map(|corner| mesh.uvs[corners[corner]] * weights[corner] as f32).sum();
            let (up, tangent) = (mesh.normals[corners[0]], mesh.tangents[corners[0]]);
            let frame = glam::Mat3::from_cols(tangent.xyz(), up.cross(tangent.xyz()) * tangent.w, up);
            let normal = frame * (stored(&material.normal_map, uv).xyz() * 2.0 - 1.0);
            let normal = model_from_mesh.transform_vector3(normal.as_dvec3()).normalize().as_vec3();
            Some(Seen {
                height: weights.dot(DVec3::new(a.y, b.y, c.y)),
                color: stored(&material.color_map, uv),
                normal,
            })
        };
        self.decals()
            .flat_map(|part| (0..part.mesh.triangles.len()).filter_map(|triangle| seen(part, triangle)))
            .collect()
    }

    /// In sRGB, over a ground of that colour.
    fn color_at(&self, point: DVec2, ground: Vec3) -> Vec3 {
        self.at(point).iter().fold(ground, |below, seen| below.lerp(seen.color.xyz(), seen.color.w))
    }
}

/// Of the slopes that the decals show with those of the relief, from -1 to 1.
fn likeness(world: &World) -> f32 {
    let (exported, relief) = (Exported::of(world), world.relief(world.marks()));
    let (mut both, mut shown_alone, mut true_alone) = (0.0, 0.0, 0.0);
    for index in 0..12_000 {
        let point = (DVec2::new(0.754_877_7, 0.569_840_3) * f64::from(index)).fract() * 4.0 - 2.0;
        let height = |offset: DVec2| relief.at(DVec3::new(point.x + offset.x, 0.0, point.y + offset.y)).height;
        let rise = |way: DVec2| (height(way * 0.005) - height(way * -0.005)) / 0.01;
        let wanted = Vec3::new(-rise(DVec2::X), 1.0, -rise(DVec2::Y)).normalize().xz();
        let shown =
            exported.at(point).iter().fold(Vec2::ZERO, |below, seen| below.lerp(seen.normal.xz(), seen.color.w));
        both += shown.dot(wanted);
        shown_alone += shown.length_squared();
        true_alone += wanted.length_squared();
    }
    both / (shown_alone * true_alone).sqrt()
}

#[test]
fn a_lone_print_is_two_triangles_with_a_shared_cell_and_the_ground_is_as_it_was() {
    let way = "anchors: [(position: (1, 0, 18)), (position: (3, 0, -18))]";
    for medium in [r#"medium: "snow","#, r#"medium: "stain","#, ""] {
        let world = world_of(&format!(r#"nodes: [{FLOOR}, (name: "walk", kind: Trail({medium} {way}))]"#));
        let exported = Exported::of(&world);
        assert_eq!(exported.triangle_count(), 2 * world.print_count());
        assert!(Plan::new(&world, DECALS).unwrap().pictures.len() <= 3 && world.print_count() > 50);
        let others = Vec::from_iter(exported.0.parts.iter().filter(|part| part.material.name != "decals"));
        assert!(others.len() == 1 && others[0].mesh.positions == world.pieces[0].solid.mesh.positions);
    }
}

#[test]
fn prints_grooves_and_their_crossings_have_the_reliefs_slopes() {
    let walk = format!(r#"(name: "walk", kind: Trail(medium: "snow", spacing: 0.6, toe_out: 12, {ALONG}))"#);
    let car = format!(
        r#"(name: "car", kind: Track(tread: "tyre", medium: "mud", lanes: [-0.5, 0.5], wheelbase: 2, {ACROSS}))"#
    );
    let hand = r#"(name: "hand", rotation: (0, 50, 0), scale: (3, 1, 3), kind: Hole(prefab: "hand", side: Left))"#;
    let stamps = r#"prefabs: {"hand": (shape: Stamp(file: "builtin:stamps/hand.png", size: (0.24, 0.28)))}"#;
    // What a portal hides holds its own decals, in its own frame.
    let hidden = format!(
        r#"(name: "mirror", position: (0.2, 0, 0), rotation: (0, 30, 0), scale: (-1, 1, 1), children: [{walk}]),
        (name: "door", position: (9, 1, 9), kind: Portal(size: (1, 2), hides: ["mirror"]))"#
    );
    for nodes in [&walk, &car, &format!("{walk}, {car}"), hand, &hidden] {
        let found = likeness(&world_of(&format!("{stamps}, nodes: [{FLOOR}, {nodes}]")));
        assert!(found > 0.8, "{found} for {nodes}");
    }
}

#[test]
fn a_decal_takes_each_grounds_colour_and_is_clear_at_its_edge() {
    let ground = |name: &str, x: f64, color: &str| {
        format!(
            r#"(name: "{name}", position: ({x}, 0, 0), kind: Object(shape: Plane(size: (4, 4)), ground: true, material: (color: "{color}")))"#
        )
    };
    let print = r#"(name: "print", rotation: (0, 90, 0), kind: Hole(prefab: "boot", medium: "sand"))"#;
    let world =
        world_of(&format!("nodes: [{}, {}, {print}]", ground("red", -2.0, "#c02020"), ground("green", 2.0, "#20c020")));
    let exported = Exported::of(&world);
    for (x, ground) in [(-0.08, Vec3::new(0.75, 0.125, 0.125)), (0.08, Vec3::new(0.125, 0.75, 0.125))] {
        let shares = exported.at(DVec2::new(x, 0.0))[0].color.xyz() / ground;
        assert!(shares.min_element() > 0.6 && shares.max_element() < 0.97, "{shares}");
    }
    let quad = Plan::new(&world, DECALS).unwrap().decals[0].quad;
    for share in (1..40).map(|step| f64::from(step) / 40.0) {
        for place in [(share, 0.001), (share, 0.999), (0.001, share), (0.999, share)] {
            assert!(exported.at(quad.point_at(place.into()))[0].color.w < 0.03, "at {place:?}");
        }
    }
}

#[test]
fn the_freshest_mark_lies_on_top_in_a_tile() {
    for (reds_age, top) in [(0.0, 0), (0.4, 2)] {
        let print = |name: &str, turn: f64, age: f64, color: &str| {
            format!(
                r#"(name: "{name}", rotation: (0, {turn}, 0), kind: Hole(prefab: "bare", medium: "snow", age: {age}, tint: (color: "{color}")))"#
            )
        };
        let world = world_of(&format!(
            "nodes: [{FLOOR}, {}, {}]",
            print("a", 0.0, reds_age, "#ff0000"),
            print("b", 20.0, 0.2, "#0000ff")
        ));
        let exported = Exported::of(&world);
        let color = exported.color_at(DVec2::new(0.012, 0.003), Vec3::ONE);
        assert!(exported.triangle_count() <= 6 && color[top] > color[2 - top] + 0.2, "{color}");
    }
}

#[test]
fn decals_follow_bumps_and_a_bridge_and_its_road_keep_their_own() {
    let drifts = r#"(name: "drifts", kind: Object(shape: Heightmap(file: "builtin:terrain/drifts.png", size: (12, 12), height: 0.6), ground: true))"#;
    let walks = format!(r#"(name: "a", kind: Trail(medium: "snow", {ALONG})), (name: "b", kind: Track({ACROSS}))"#);
    let world = world_of(&format!("nodes: [{drifts}, {walks}]"));
    let exported = Exported::of(&world);
    for mark in world.marks().flat_map(|(_, marks)| &marks.list) {
        let point = mark.origin + DVec3::new(0.011, 1.0, 0.017);
        let ground = world.rooms[0].ground.cast_down(point, 2.0).unwrap().point.y;
        let lifts = Vec::from_iter(exported.at(point.xz()).iter().map(|seen| seen.height - ground));
        assert!(!lifts.is_empty() && lifts.iter().all(|lift| (0.002..0.006).contains(lift)), "{lifts:?}");
    }

    let bridge = r#"(name: "bridge", position: (0, 3, 0), kind: Object(shape: Box(size: (2, 0.2, 2)), ground: true))"#;
    let print = |name: &str, y: f64, x: f64| {
        format!(r#"(name: "{name}", position: ({x}, {y}, 0), kind: Hole(prefab: "boot", medium: "mud"))"#)
    };
    let prints = [print("a", 3.1, 0.0), print("b", 3.1, 0.05), print("c", 0.0, 0.02), print("d", 3.1, 0.6)].join(", ");
    let exported = Exported::of(&world_of(&format!("nodes: [{FLOOR}, {bridge}, {prints}]")));
    let floors = |x: f64| Vec::from_iter(exported.at(DVec2::new(x, 0.013)).iter().map(|seen| seen.height.round()));
    assert_eq!([floors(0.02), floors(0.6)], [vec![0.0, 3.0], vec![3.0]]);
}

#[test]
fn a_straight_track_with_two_axles_is_strips_and_a_trampled_field_gets_coarser_tiles() {
    let floor = r#"(name: "floor", kind: Object(shape: Plane(size: (1100, 1100)), ground: true))"#;
    let way = "anchors: [(position: (-500, 0, 9)), (position: (500, 0, 9))]";
    let car = format!(r#"(name: "car", kind: Track(tread: "tyre", lanes: [-0.77, 0.77], wheelbase: 2.7, {way}))"#);
    let world = world_of(&format!("nodes: [{floor}, {car}]"));
    let plan = Plan::new(&world, DECALS).unwrap();
    assert!(plan.triangle_count() < 50_000 && plan.texels() < 1e6 && plan.warnings.is_empty());

    let crowd = format!(r#"(name: "crowd", kind: Trail(medium: "snow", spacing: 0.1, stance: 0.1, {way}))"#);
    let world = world_of(&format!("nodes: [{floor}, {crowd}]"));
    let [fine, coarse] = [2.0, 20.0].map(|texel| Plan::new(&world, Options { texel, ..DECALS }).unwrap());
    assert!(fine.warnings[0].contains("coarser") && (8e6..=16e6).contains(&fine.texels()));
    assert!(coarse.warnings.is_empty() && coarse.texels() < 4e6);
}

#[test]
fn a_baked_file_has_the_atlas_and_a_cell_for_each_print_and_spares_a_picture_that_was_edited() {
    let nodes = format!(
        r#"(name: "a", kind: Trail(medium: "snow", spacing: 0.2, {ALONG})), (name: "b", kind: Track({ACROSS})), (name: "c", kind: Hole(prefab: "paw"))"#
    );
    let (world, folder) = (world_of(&format!("nodes: [{FLOOR}, {nodes}]")), tempfile::tempdir().unwrap());
    let file = folder.path().join("a.json");
    write(&world, &file, DECALS);
    let baked: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let (atlas, cells) = (&baked["decals"], baked["trails"][0]["cells"].as_array().unwrap());
    assert!(cells.len() == world.trails[0].prints().count() && cells.iter().all(Value::is_u64));
    assert!(baked["holes"][0]["cell"].is_u64() && atlas["grooves"]["b"][0].is_u64());

    let path = |map: &str| folder.path().join(atlas["pages"][0][map].as_str().unwrap());
    let cell = &atlas["cells"][baked["holes"][0]["cell"].as_u64().unwrap() as usize];
    let [texels, metres] =
        ["texels", "metres"].map(|name| serde_json::from_value::<[DVec2; 2]>(cell[name].clone()).unwrap());
    let heights = image::open(path("height")).unwrap();
    let height_at = |place: DVec2| {
        let texel = (texels[0] + (texels[1] - texels[0]) * (place - metres[0]) / (metres[1] - metres[0])).as_uvec2();
        (f64::from(heights.as_luma16().unwrap()[(texel.x, texel.y)].0[0]) / 32_768.0 - 1.0)
            * atlas["height_range"].as_f64().unwrap()
    };
    let paw = &world.holes[0].cutter;
    assert!((height_at(DVec2::new(0.0, 0.5 * paw.bounds.max.z)) + paw.prefab.depth).abs() < 1e-4);
    assert!(height_at(metres[0]).abs() < 1e-6);

    let normals = || image::open(path("normal")).unwrap().into_rgb8();
    let before = normals();
    std::fs::write(path("color"), "painted").unwrap();
    let report = write(&world, &file, Options { flip_green: true, ..DECALS });
    assert!(before.pixels().zip(normals().pixels()).all(|(was, now)| now.0 == [was[0], 255 - was[1], was[2]]));
    assert!(report.warnings.len() == 1 && report.warnings[0].contains("color_0.png was edited"));
    assert_eq!(std::fs::read(path("color").with_extension("png.bak")).unwrap(), b"painted");
}

#[test]
fn an_estimate_is_near_what_the_export_adds() {
    let nodes = format!(
        r#"(name: "a", kind: Trail(medium: "snow", {ALONG})), (name: "b", kind: Track(medium: "sand", {ACROSS}))"#
    );
    let (world, folder) = (world_of(&format!("nodes: [{FLOOR}, {nodes}]")), tempfile::tempdir().unwrap());
    for options in [DECALS, Options::with(Holes::Carved), Options { tolerance: 4.0, ..Options::default() }] {
        let (guess, file) = (estimate(&world, Format::Gltf, options).unwrap(), folder.path().join("a.glb"));
        let report = write(&world, &file, options);
        let triangles = guess.triangles / (report.added_triangles + report.decal_triangles) as f64;
        let bytes = guess.bytes / file.metadata().unwrap().len() as f64;
        assert!(
            [triangles, bytes].iter().all(|ratio| (0.6..1.6).contains(ratio)),
            "{triangles} and {bytes} for {options:?}"
        );
    }
}
