use glam::UVec2;

use super::*;
use crate::import::Library;
use crate::pictures::MARKED;
use crate::progress::Progress;
use crate::testing::{FLOOR, with_renderer, world_of};
use crate::world::World;

const SIZE: UVec2 = UVec2::splat(100);

fn pops_of(world: &World) -> Vec<Pop> {
    let rig = world.find_rig(None).unwrap();
    with_renderer(|renderer| find_pops(renderer, world, &rig, &world.space().changes(&rig), SIZE, &Progress::default()))
        .unwrap()
}

#[test]
fn a_pop_is_the_share_of_the_picture_that_jumps_and_names_what_does() {
    let card = |name: &str, x: f64, side: f64| {
        format!(
            r##"(name: "{name}", position: ({x}, 0.5, -1),
            kind: Object(shape: Box(size: ({side}, {side}, 0.01)), material: (color: "#ff0000", unlit: true)))"##
        )
    };
    let world = world_of(&format!(
        r#"nodes: [(name: "yard", children: [{}, {}, {}]),
        (name: "door", kind: Portal(size: (0.2, 0.2), hides: ["yard"], max_distance: 4)),
        (name: "eye", kind: Camera(ortho: 2, duration: 2, rail: [(position: (0, 0, 5)), (position: (0, 0, 3))]))]"#,
        card("kennel", -0.5, 0.2),
        card("shed", 0.5, 0.4),
        card("unseen", 9.0, 0.4),
    ));
    let [pop] = &pops_of(&world)[..] else { panic!("not one pop") };
    assert_eq!(((pop.change.time * 1e3).round(), pop.percent), (1000.0, 5.0));
    assert_eq!(pop.objects, [("shed".to_owned(), 4.0), ("kennel".to_owned(), 1.0)]);
    assert_eq!(pop.pictures[2].pixels().filter(|pixel| **pixel == MARKED).count(), 500);
}

fn yard(door: &str) -> World {
    world_of(&format!(
        r#"light: (shadows: false), nodes: [{FLOOR},
        (name: "farm", children: [(name: "tower", position: (2, 4, -2), kind: Object(shape: Box(size: (2, 8, 2)))),
            (name: "shed", position: (0, 1, -0.6), kind: Object(shape: Box(size: (1.2, 2, 1))))]),
        (name: "pillar", position: (-1, 1, 4), layer: "walls", kind: Object(shape: Box(size: (1, 4, 1)))),
        (name: "door", position: (0, 1, 0), kind: Portal(size: (1, 2), hides: ["farm"], occluders: ["walls"], {door})),
        (name: "eye", kind: Camera(look_at: (0, 1, 0), duration: 3, rail: [(position: (-2, 1.7, 9)), (position: (1, 1.7, 1))]))]"#
    ))
}

#[test]
fn each_cure_measures_what_applying_it_gives() {
    let (world, library) = (yard(""), Library::new(""));
    let (rig, pop) = (world.find_rig(None).unwrap(), pops_of(&world).remove(0));
    let cures = with_renderer(|renderer| {
        CureFinder::new(renderer, yard(""), &library, &rig, SIZE).cures(&pop, &Progress::default())
    });
    let cures = cures.unwrap();
    assert!(cures.len() >= 2, "{cures:?}");
    let worst_before = pops_of(&world).iter().map(|pop| pop.percent).fold(0.0, f64::max);
    for cure in &cures {
        let mut scene = world.scene.clone();
        cure.remedy.apply(&mut scene, "door");
        let worst = pops_of(&World::new(&scene, &library)).iter().map(|pop| pop.percent).fold(0.0, f64::max);
        assert!(worst <= worst_before, "{cure:?}");
        assert!(cure.worst_percent == worst && cure.percent <= worst && cure.hiding > 0.0, "{cure:?}");
    }
    let spares_tower = Remedy::HideLess { spared: vec!["tower".to_owned()], hides: vec!["shed".to_owned()] };
    assert!(cures.iter().any(|cure| cure.remedy == spares_tower), "{cures:?}");
    assert!(pop.percent > 5.0 && cures[0].percent < HARMLESS, "{}: {cures:?}", pop.percent);
}

#[test]
fn the_pop_map_is_hotter_near_the_portal_and_a_blend_cools_it() {
    let map_of = |door: &str| {
        let world = yard(door);
        let mut map = world.space().coverage(0, || true).unwrap();
        with_renderer(|renderer| map_pops(renderer, &world, 0, &mut map, &Progress::default())).unwrap();
        map
    };
    let (sudden, gentle) = (map_of(""), map_of("blend: 1"));
    let mean_between = |near: f64, far: f64| {
        let storeys = sudden.cells.iter().filter_map(|cell| Some((cell[0]?.switch?, cell[0]?.pop?)));
        let pops =
            Vec::from_iter(storeys.filter(|&(switch, _)| (near..far).contains(&sudden.switches[switch as usize].z)));
        pops.iter().map(|pop| pop.1).sum::<f32>() / pops.len() as f32
    };
    assert!(mean_between(5.0, 7.0) > 2.0 * mean_between(17.0, 20.0) && mean_between(17.0, 20.0) > 0.5);
    let share = gentle.worst_pop.unwrap().1 / sudden.worst_pop.unwrap().1;
    assert!((share - 0.032).abs() < 0.001, "{share}");
}
