//! Helpers for the unit tests.

mod game;
mod gltf;

use std::path::Path;
use std::sync::Arc;

use glam::DVec3;

pub use self::game::TestGame;
pub use self::gltf::{TestGltf, png};
use crate::import::Library;
use crate::scene::{
    self, Anchor, Anchors, Camera, Color, DEFAULT_LAYER, Gait, HandleMode, Jitter, Kind, Measure, Node, Object, Portal,
    Scene, Shape, Tint, Track, Trail, Tweak, path,
};
use crate::world::World;

/// In the current version of the format, as it is saved.
pub const EVERY_FIELD: &str = include_str!("../../tests/every-field.ron");
pub const FLOOR: &str = r#"(name: "floor", kind: Object(shape: Plane(size: (40, 40)), ground: true))"#;

#[cfg(feature = "render")]
pub fn with_renderer<T>(work: impl FnOnce(&mut crate::render::Renderer) -> T) -> T {
    use std::sync::{LazyLock, Mutex, PoisonError};

    use crate::render::Renderer;
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(Renderer::headless().unwrap()));
    work(&mut RENDERER.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn random_vector(rng: &mut fastrand::Rng, reach: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| (rng.f64() * 2.0 - 1.0) * reach))
}

pub fn random_anchors(rng: &mut fastrand::Rng) -> Anchors {
    let mut anchors: Anchors = (0..rng.usize(2..7))
        .map(|_| Anchor {
            handle_in: random_vector(rng, 4.0),
            handle_out: random_vector(rng, 4.0),
            ..Anchor::new(random_vector(rng, 10.0))
        })
        .collect();
    for index in 0..anchors.len() {
        let modes = [HandleMode::Auto, HandleMode::Aligned, HandleMode::Mirrored, HandleMode::Free];
        path::set_mode(&mut anchors, false, index, modes[rng.usize(..4)]);
    }
    anchors
}

/// A valid scene from the fields that follow `version`.
pub fn scene_of(fields: &str) -> Scene {
    let scene = scene::parse(&format!("(version: 1, {fields})")).unwrap();
    assert_eq!(scene::validate(&scene), []);
    scene
}

pub fn world_of(fields: &str) -> World {
    world_with(&[], fields)
}

/// With those files beside its scene.
pub fn world_with(files: &[(&str, &[u8])], fields: &str) -> World {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let world = World::new(&scene_of(fields), &Library::new(folder.path()));
    world.check(Path::new("test")).unwrap();
    world
}

pub fn random_node(rng: &mut fastrand::Rng) -> Node {
    let size = random_vector(rng, 3.0).abs() + 0.2;
    let kind = match rng.u8(..8) {
        0 => Kind::Group,
        1 => Kind::Object(Object { ground: true, ..Object::new(Shape::Plane { size: size.truncate() * 12.0 }) }),
        2 => Kind::Object(Object { ground: rng.bool(), ..Object::new(Shape::Box { size }) }),
        3 => Kind::Portal(Portal { occluders: vec![DEFAULT_LAYER.to_owned()], ..Portal::new(size.truncate()) }),
        4 => Kind::Camera(Camera { rail: random_anchors(rng), ..Camera::new() }),
        5 => Kind::Track(Track { wheelbase: 1.5, above: 12.0, below: 20.0, ..Track::new(random_anchors(rng)) }),
        _ => Kind::Trail(Trail { spacing: 0.05, above: 12.0, below: 20.0, ..Trail::new(random_anchors(rng)) }),
    };
    let names = ["walk", "Fußspur 足跡", "a \"quote\"", "back\\slash", "two\nlines", "// no comment", "(x: 1)", "\0"];
    Node { rotation: random_vector(rng, 15.0), ..Node::with(names[rng.usize(..names.len())], kind) }
        .at(random_vector(rng, 2.0))
}

/// One edit of the kind that a user makes. The scene stays valid.
pub fn random_edit(rng: &mut fastrand::Rng, scene: &mut Scene) {
    let chosen = rng.choice(scene.walk().map(|node| node.name.clone()).collect::<Vec<_>>());
    let Some(name) = chosen.filter(|_| rng.u8(..7) > 0) else {
        let parent = rng.choice(scene.walk().map(|node| node.name.clone()).collect::<Vec<_>>());
        scene.add(vec![Arc::new(random_node(rng))], parent.filter(|_| rng.u8(..4) == 0).as_deref());
        return;
    };
    let node = scene.node_mut(&name).unwrap();
    match (rng.u8(..12), &mut node.kind) {
        (0, _) => scene.detach([name.as_str()]),
        (1, _) => node.position += random_vector(rng, 1.0),
        (2, _) => node.scale.x *= -1.1,
        (_, Kind::Trail(trail)) => random_trail_edit(rng, trail),
        (3, _) => node.visible ^= true,
        (4, Kind::Object(object)) => object.ground ^= true,
        (5, _) => node.layer = rng.bool().then(|| "upper".to_owned()),
        (6, Kind::Object(Object { shape: Shape::Box { size }, .. })) => size.y += 0.3,
        (6, Kind::Portal(portal)) => portal.size.x += 0.3,
        (6 | 7, Kind::Track(track)) => track.anchors[0].position += random_vector(rng, 1.0),
        (8, _) => node.position += random_vector(rng, 9.0).with_y(0.0),
        _ => {}
    }
}

fn random_trail_edit(rng: &mut fastrand::Rng, trail: &mut Trail) {
    let index = rng.usize(..trail.anchors.len());
    match rng.u8(..26) {
        0 => trail.anchors[index].pin ^= true,
        1 if trail.anchors.len() > 2 => _ = trail.anchors.remove(index),
        2 => trail.anchors.insert(index + 1, Anchor::auto(random_vector(rng, 10.0))),
        3 => trail.closed ^= true,
        4 => trail.fit ^= true,
        5 => trail.gait = [Gait::Single, Gait::Walk, Gait::Quadruped][rng.usize(..3)],
        6 => trail.measure = [Measure::Path, Measure::Ground][rng.usize(..2)],
        7 => trail.depth_fade.1 = [1.0, 0.3][rng.usize(..2)],
        8 => trail.jitter = Jitter { position: 0.05, angle: 5.0, seed: rng.u32(..), ..Jitter::new() },
        9 => trail.tweaks.push(Tweak { skip: rng.bool(), turn: 9.0, ..Tweak::new(rng.u32(..200)) }),
        10 => trail.on = rng.bool().then(|| vec![DEFAULT_LAYER.to_owned()]),
        11 => trail.prefab = ["boot", "paw"][rng.usize(..2)].to_owned(),
        12 => trail.offset = rng.f64() - 0.5,
        13 => path::reverse(&mut trail.anchors, trail.closed),
        14 => trail.anchors[index].stop ^= true,
        15 => trail.anchors[index].pace = [1.0, 0.6, 2.5][rng.usize(..3)],
        16 | 17 => trail.medium = [None, Some("snow"), Some("stain")][rng.usize(..3)].map(str::to_owned),
        18 => trail.age_end = rng.bool().then_some(0.8),
        19 => trail.tint = rng.bool().then(|| Tint { fade: (1.0, 0.5), ..Tint::new(Color::BLACK) }),
        _ => trail.anchors[index].position += random_vector(rng, 1.0),
    }
}

/// How many times a test damages each sample. `STENCILFOOT_MUTATIONS` sets it for a long run.
pub fn mutations(usual: usize) -> usize {
    std::env::var("STENCILFOOT_MUTATIONS").map_or(usual, |count| count.parse().unwrap())
}

/// A few small acts of damage: cuts, copies, flipped bytes, and numbers that are hard to take.
pub fn mutated(rng: &mut fastrand::Rng, original: &[u8]) -> Vec<u8> {
    const NUMBERS: [&str; 9] = ["0", "-1", "1e39", "1e-39", "NaN", "99999999", "4294967295", "7", "0.000001"];
    let mut bytes = original.to_vec();
    for _ in 0..rng.usize(1..3) {
        let start = rng.usize(..bytes.len());
        let span = start..(start + rng.usize(1..12)).min(bytes.len());
        match rng.u8(..8) {
            0 => bytes[start] = rng.u8(..),
            1 => bytes.truncate(start + 1),
            2 if span.len() < bytes.len() => _ = bytes.drain(span),
            3 => _ = bytes.splice(start..start, bytes[span].to_vec()),
            _ => {
                let first = start + bytes[start..].iter().position(u8::is_ascii_digit).unwrap_or(0);
                let digits = bytes[first..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
                bytes.splice(first..first + digits, NUMBERS[rng.usize(..NUMBERS.len())].bytes());
            }
        }
    }
    bytes
}
