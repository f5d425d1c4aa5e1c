//! A world as Godot's nodes: its geometry, its light, and a node for each portal and trail.

use glam::DVec3;

use super::addon::addon_files;
use super::mark_set::HARD;
use super::resources::{environment, lines, styles, sun};
use super::stages;
use super::tscn::{Properties, Tscn, color, number, numbers, text, texts, transform};
use crate::export::options::Options;
use crate::export::ways::Ways;
use crate::scene::{Cast, Color, Trail};
use crate::world::{NodeId, PlacedPortal, World};

/// Behind a portal's contents: its own, or that of the nearest portal around it, or the scene's.
fn background(world: &World, portal: &PlacedPortal) -> Option<Color> {
    let holder =
        |inner: &&PlacedPortal| world.portals.iter().find(|outer| outer.contents == world.nodes[inner.node].room);
    std::iter::successors(Some(portal), holder).find_map(|portal| portal.portal.background).or(world.scene.background)
}

fn common(file: &mut Tscn, world: &World, id: NodeId, script: &str) -> Properties {
    let hidden = (!world.nodes[id].visible).then(|| ("visible", "false".to_owned()));
    hidden.into_iter().chain([("script", file.addon(script)), ("editor_name", text(world.name(id)))]).collect()
}

fn portal(file: &mut Tscn, world: &World, placed: &PlacedPortal, link: Option<&String>) -> Properties {
    let (portal, scene, window) = (&placed.portal, &world.scene, &placed.window);
    let in_frame = |point: DVec3| placed.frame.inverse().transform_point3(point).truncate();
    let corners: Vec<_> =
        (0..window.mesh.triangles.len() as u32).flat_map(|triangle| window.corners(triangle)).map(in_frame).collect();
    let size = 2.0 * corners.iter().fold(glam::DVec2::ZERO, |most, corner| most.max(corner.abs()));
    let behind = background(world, placed);
    let mut properties = vec![("transform", transform(placed.frame))];
    properties.extend(common(file, world, placed.node, "portal.gd"));
    properties.extend([
        ("size", numbers("Vector2", size.to_array())),
        ("opening", numbers("PackedVector2Array", corners.iter().flat_map(|corner| corner.to_array()))),
        ("hides", texts(&portal.hides)),
        ("occluders", texts(&portal.occluders)),
        (
            "cast_radius",
            number(match portal.cast {
                Cast::Sphere { radius } => radius,
                Cast::Ray => 0.0,
            }),
        ),
        ("blend", number(portal.blend)),
        ("recursion", portal.recursion.to_string()),
        ("background", color(behind.unwrap_or(scene.light.sky_color), 1.0)),
        ("environment", environment(file, &world.light, behind)),
    ]);
    properties.extend((behind != scene.background).then(|| ("has_background", "true".to_owned())));
    properties.extend(portal.max_distance.map(|distance| ("max_distance", number(distance))));
    properties.extend(link.map(|name| ("link", format!("NodePath({})", text(&format!("../{name}"))))));
    let style = world.nodes[placed.node].style.and_then(|place| scene.styles.values().nth(place));
    let style = style.or_else(|| scene.styles.get(scene.style.as_ref()?));
    properties.extend(lines(file, style).map(|lines| ("lines", lines)));
    properties
}

/// What a trail's node needs to add live prints like its own.
fn live_foot(world: &World, trail: &Trail) -> Properties {
    let medium = trail.medium.as_deref().map_or(HARD, |name| if world.scene.follows_ground(name) { "" } else { name });
    let mut properties = vec![("foot", text(&trail.prefab)), ("medium", text(medium))];
    properties.extend(trail.tint.map(|tint| ("tint", color(tint.color, tint.fade.0))));
    properties
}

/// `model` and `marks` are the paths of its other files in the project.
pub fn tscn(world: &World, name: &str, options: Options, model: &str, marks: &str) -> String {
    const CHILD: &str = r#"type="Node3D" parent=".""#;
    let (mut file, scene) = (Tscn::default(), &world.scene);
    let sky = environment(&mut file, &world.light, scene.background);
    let mut root = vec![("script", file.addon("level.gd")), ("environment", sky.clone())];
    root.extend(
        lines(&mut file, scene.style.as_ref().and_then(|name| scene.styles.get(name))).map(|lines| ("lines", lines)),
    );
    let ways = Ways::new(world, options);
    root.push(("is_live", ways.is_live().to_string()));
    root.extend(stages::property(world));
    root.extend(styles(&mut file, scene));
    root.extend(scene.style.as_ref().map(|name| ("style", text(name))));
    // Godot does not know which scripts a script needs, and would leave them out of a game's "selected scenes".
    let needed = Vec::from_iter(addon_files().iter().map(|(name, _)| file.addon(name)));
    root.push(("metadata/_addon", format!("[{}]", needed.join(", "))));
    file.node(name, r#"type="Node3D""#, &root);
    let [geometry, sun_name, sky_name] = ["Geometry", "Sun", "Sky"].map(|name| file.name(name));

    let names: Vec<_> = world.portals.iter().map(|placed| file.name(world.name(placed.node))).collect();
    for (placed, name) in world.portals.iter().zip(&names) {
        let properties = portal(&mut file, world, placed, placed.link.map(|link| &names[link]));
        file.node(name, &format!(r#"{CHILD} node_paths=PackedStringArray("link")"#), &properties);
    }
    for placed in &world.trails {
        let (trail, name) = (&placed.inputs.trail, file.name(world.name(placed.node)));
        let mut properties = common(&mut file, world, placed.node, "trail.gd");
        // A level of thousands of trails loads much faster without what the script has anyway.
        let settings = [
            ("above", trail.above, 1.0),
            ("below", trail.below, 10.0),
            ("max_slope", trail.max_slope, 60.0),
            ("print_scale", trail.print_scale, 1.0),
            ("toe_out", trail.toe_out, 0.0),
        ];
        let unusual = settings.into_iter().filter(|(_, value, usual)| value != usual);
        properties.extend(unusual.map(|(name, value, _)| (name, number(value))));
        if ways.stamps_live(placed) {
            properties.extend(live_foot(world, trail));
        }
        file.node(&name, &format!(r#"{CHILD} groups=["stencilfoot_trails"]"#), &properties);
    }
    // It is named last, so that a trail called "Marks" keeps its name.
    let marks_name = file.name("Marks");
    let properties = vec![("script", file.addon("marks.gd")), ("mark_set", file.external("Resource", marks))];
    file.node(&marks_name, CHILD, &properties);
    // A game that has its own level has its own light.
    if !world.has_reference() {
        file.node(&sun_name, r#"type="DirectionalLight3D" parent=".""#, &sun(&world.light));
        file.node(&sky_name, r#"type="WorldEnvironment" parent=".""#, &vec![("environment", sky)]);
    }
    let model = file.external("PackedScene", model);
    file.node(&geometry, &format!(r#"parent="." instance={model}"#), &Vec::new());
    file.finish("Each export replaces this file. Edit the scene that inherits it.")
}
