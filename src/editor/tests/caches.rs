//! What the editor keeps from frame to frame must never show.

use std::sync::Arc;

use glam::UVec2;
use serde_json::json;

use super::{Document, Session};
use crate::editor::Workspace;
use crate::import::Loading;
use crate::level::Trail;
use crate::render::{Canvas, Renderer, Shot};
use crate::scene::{self, Color, Kind, Scene};
use crate::testing::{FLOOR, random_edit, scene_of};
use crate::world::World;

const PROPS: &str = r#"(name: "main", position: (0, 7, 9), kind: Camera(look_at: (0, 0, 0))),
    (name: "awning", position: (-2, 2, 0), kind: Object(shape: Plane(size: (2, 2)), material: (texture: "slats.png"))),
    (name: "pane", position: (1, 1.5, 1), scale: (3, 3, 3), kind: Object(shape: Mesh(file: "pane.gltf"))),
    (name: "door", position: (0, 1, -3), kind: Portal(size: (2, 2), hides: ["awning"], max_distance: 5)),
    (name: "walk", kind: Trail(anchors: [(position: (-4, 0, 3)), (position: (4, 0, 2))]))"#;

fn write_slats(folder: &std::path::Path, period: u32) {
    let alpha = |x: u32| if x % period < period / 2 { 255 } else { 100 };
    let slats = image::RgbaImage::from_fn(16, 16, |x, _| image::Rgba([200, 150, 90, alpha(x)]));
    crate::pictures::save(slats, &folder.join("slats.png"), &Default::default()).unwrap();
}

/// One see-through triangle with no texture.
fn write_pane(folder: &std::path::Path) {
    let corners: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    std::fs::write(folder.join("pane.bin"), bytemuck::cast_slice(&corners)).unwrap();
    let pane = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0.2, 0.4, 1, 0.3] } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": "pane.bin" }],
    });
    std::fs::write(folder.join("pane.gltf"), pane.to_string()).unwrap();
}

/// A change to how things look, which moves nothing.
fn random_restyling(rng: &mut fastrand::Rng, scene: &mut Scene) {
    let name = ["awning", "pane", "pane", "door", "floor"][rng.usize(..5)];
    match (rng.u8(..10), scene.node_mut(name).map(|node| &mut node.kind)) {
        (0, _) => scene.light.sun_azimuth = f64::from(rng.u16(..360)),
        (1, _) => {
            let boot = scene::Prefab { depth: 0.02 + rng.f64() / 4.0, ..scene.prefab("boot").unwrap() };
            scene.prefabs.insert("boot".to_owned(), boot);
        }
        (_, Some(Kind::Portal(portal))) => portal.max_distance = portal.max_distance.xor(Some(5.0)),
        (2, Some(Kind::Object(object))) => object.material.color = Color::hex(rng.u32(..)),
        (3, Some(Kind::Object(object))) => object.material.tile = [None, Some(0.7), Some(2.0)][rng.usize(..3)],
        (4, Some(Kind::Object(object))) if name != "pane" => {
            object.material.texture = object.material.texture.take().xor(Some("slats.png".to_owned()));
        }
        (_, Some(Kind::Object(object))) => object.material.alpha_cutoff = [None, Some(0.2), Some(0.5)][rng.usize(..3)],
        _ => {}
    }
}

fn facts(world: &World) -> impl PartialEq + std::fmt::Debug + use<> {
    let pieces = world.pieces.iter().map(|piece| (piece.node, piece.solid.world_from_mesh, piece.solid.bounds));
    let trails = world.trails.iter().map(|trail| Trail::new(world, trail));
    (pieces.collect::<Vec<_>>(), trails.collect::<Vec<_>>(), world.problems())
}

#[test]
fn after_random_edits_the_picture_and_the_world_are_those_of_a_fresh_load() {
    let (mut rng, folder) = (fastrand::Rng::with_seed(15), tempfile::tempdir().unwrap());
    let (file, copy) = (folder.path().join("level.ron"), folder.path().join("copy.ron"));
    write_slats(folder.path(), 8);
    write_pane(folder.path());
    std::fs::write(&file, format!("(version: 1, nodes: [{FLOOR}, {PROPS}])")).unwrap();
    let (mut session, mut other_renderer) =
        (Session::new(Document::open(&file).unwrap()), Renderer::headless().unwrap());
    for edit in 0..120 {
        let workspace = &mut session.editor().workspace;
        match rng.u8(..20) {
            0..2 => workspace.undo(),
            2 => {
                write_slats(folder.path(), 2 << (edit % 4));
                workspace.library.reload_changed();
            }
            3..8 => _ = workspace.edit("Edit", |scene| random_edit(&mut rng, scene)),
            // Over the floor, so that the shadow tiles keep their places.
            8..11 => {
                let (prop, x) = (["awning", "pane"][rng.usize(..2)], 4.0 * rng.f64() - 3.0);
                workspace.edit("Move", |scene| {
                    if let Some(node) = scene.node_mut(prop) {
                        node.position.x = x;
                    }
                });
            }
            _ => _ = workspace.edit("Restyle", |scene| random_restyling(&mut rng, scene)),
        }
        session.settle();
        scene::save(&session.scene(), &copy, &crate::files::Guard::default().forced(true)).unwrap();
        let (fresh, editor) = (World::open(&copy).unwrap().0, session.editor());
        assert_eq!(facts(&editor.workspace.world), facts(&fresh), "edit {edit}");

        let viewpoint = editor.viewport.projection.unwrap().viewpoint;
        let picture = |renderer: &mut Renderer, canvas: &mut Canvas, world| {
            renderer.draw(canvas, &Shot::new(world, viewpoint, UVec2::new(160, 120)), 0);
            canvas.read_picture(&renderer.gpu).unwrap()
        };
        let kept = picture(&mut editor.graphics.renderer, &mut editor.viewport.picture.canvas, &editor.workspace.world);
        let drawn_anew = picture(&mut other_renderer, &mut Canvas::default(), &fresh);
        if kept != drawn_anew {
            crate::pictures::save(kept, &folder.path().join("kept.png"), &Default::default()).unwrap();
            crate::pictures::save(drawn_anew, &folder.path().join("fresh.png"), &Default::default()).unwrap();
            panic!("edit {edit}: the scene and both pictures are in {}", folder.keep().display());
        }
    }
}

#[test]
fn a_model_is_let_go_once_neither_the_scene_nor_its_history_names_it() {
    let folder = tempfile::tempdir().unwrap();
    write_pane(folder.path());
    let file = folder.path().join("level.ron");
    std::fs::write(&file, format!("(version: 1, nodes: [{FLOOR}])")).unwrap();
    let mut workspace = Workspace::new(Document::open(&file).unwrap(), Loading::Blocking);
    let pane = scene_of(r#"nodes: [(name: "pane", kind: Object(shape: Mesh(file: "pane.gltf")))]"#).nodes[0].clone();
    workspace.edit("Add", |scene| scene.nodes.push_back(pane));
    let mesh = Arc::downgrade(&workspace.world.pieces[1].solid.mesh);
    workspace.undo();
    assert!(mesh.upgrade().is_some(), "a redo would need it");
    workspace.edit("Move the sun", |scene| scene.light.sun_azimuth += 1.0);
    assert!(mesh.upgrade().is_none());
}
