use glam::{DVec3, UVec2};

use super::{Canvas, Shot};
use crate::import::Library;
use crate::pictures::pixels_differ;
use crate::render::redraw::Drawn;
use crate::render::{Renderer, portals};
use crate::scene::{Kind, Scene};
use crate::testing::{FLOOR, with_renderer, world_of};
use crate::world::World;

const SIZE: UVec2 = UVec2::new(320, 180);

fn shot(world: &World) -> Shot<'_> {
    Shot::new(world, world.find_rig(None).unwrap().viewpoint(0.0), SIZE)
}

fn yard() -> World {
    let path = |x: f64| format!("anchors: [(position: ({x}, 0, 1)), (position: ({}, 0, -1.5))]", x + 0.4);
    world_of(&format!(
        r#"style: "ink", styles: {{"ink": (edges: [(source: Normal, width: 2)]), "halo": (halo: (width: 5))}}, nodes: [{FLOOR},
        (name: "soft", kind: Trail(medium: "snow", {})), (name: "hard", style: "halo", kind: Trail({})),
        (name: "rut", kind: Track({})), (name: "one", position: (-0.7, 0, 0), kind: Hole(prefab: "paw")),
        (name: "post", position: (0.4, 0.5, 0), kind: Object(shape: Box(size: (0.2, 1, 0.2)))),
        (name: "a", position: (-2.5, 1, -2), kind: Portal(size: (1.5, 2), link: "b")),
        (name: "b", position: (0, 1, 2), rotation: (0, 180, 0), kind: Portal(size: (1.5, 2))),
        (name: "eye", position: (0, 3, 5), kind: Camera(look_at: (0, 0, 0)))]"#,
        path(-1.5),
        path(0.0),
        path(1.5)
    ))
}

fn edit(scene: &mut Scene, rng: &mut fastrand::Rng) {
    let node = scene.node_mut(["soft", "hard", "rut", "one", "post"][rng.usize(..5)]).unwrap();
    match (rng.u8(..4), &mut node.kind) {
        (0, Kind::Trail(trail)) => trail.prefab = if trail.prefab == "boot" { "hoof" } else { "boot" }.to_owned(),
        (1, Kind::Trail(trail)) => trail.medium = trail.medium.take().xor(Some("mud".to_owned())),
        _ => node.position += DVec3::new(rng.f64() - 0.5, 0.0, rng.f64() - 0.5),
    }
}

#[test]
fn a_picture_that_is_redrawn_in_part_is_the_one_drawn_whole() {
    let (mut world, library, mut rng) = (yard(), Library::new(""), fastrand::Rng::with_seed(2));
    let (mut canvas, mut partial) = (Canvas::default(), 0);
    let mut editors = with_renderer(|renderer| Renderer::new(renderer.gpu.clone()));
    world.update(&world.scene.clone(), &library);
    editors.redraw(&mut canvas, &shot(&world));
    for step in 0..14 {
        let (mut scene, before) = (world.scene.clone(), Drawn::of(&shot(&world)).unwrap());
        edit(&mut scene, &mut rng);
        world.update(&scene, &library);
        let views = portals::plan_views(&shot(&world), crate::render::redraw::Region::whole(SIZE).read);
        let region = before.changes(&Drawn::of(&shot(&world)).unwrap(), &world, &views, 0.0);
        partial += usize::from(region.is_some_and(|region| region.read.size().x < SIZE.x));
        editors.redraw(&mut canvas, &shot(&world));
        let whole = with_renderer(|renderer| {
            let mut fresh = Canvas::default();
            renderer.draw(&mut fresh, &shot(&World::new(&scene, &library)), 0);
            fresh.read_picture(&renderer.gpu).unwrap()
        });
        let redrawn = canvas.read_picture(&editors.gpu).unwrap();
        let differing = whole.pixels().zip(redrawn.pixels()).filter(|(a, b)| pixels_differ(**a, **b, 6)).count();
        assert!(differing < 8, "step {step}: {differing}");
    }
    assert!(partial > 6, "{partial}");
}
