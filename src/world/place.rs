//! What one object, hole or portal becomes in the world.

use std::sync::Arc;

use glam::DAffine3;

use super::feet::Cutter;
use super::ground::{NodeId, ObjectBuilder, Piece, Placed, SharedLevel};
use super::portals;
use super::state::World;
use super::trails::PlacedHole;
use crate::geometry::Bounds;
use crate::geometry::cast::Solid;
use crate::import::{self, Drawing, Heightmap, ImportError, Library, Texture};
use crate::scene::{Culprit, Hole, Object, Portal, PrefabShape, Shape, Window};

/// Of a level that cannot be had, only the first object says so. A part that it has lost is only a warning.
fn pieces_of_level(
    builder: &mut ObjectBuilder,
    level: &SharedLevel,
    part: Option<&str>,
    texture: Option<&Arc<Texture>>,
) -> import::Result<Vec<Piece>> {
    match (&level.model, level.parts_of(part)) {
        (Ok(model), Ok(parts)) => Ok(builder.pieces_of(model, parts, texture)),
        (Err(cause), _) if level.first == builder.name => Err(cause.clone()),
        _ => Ok(Vec::new()),
    }
}

impl World {
    /// Notes a failure. An asset that is still loading is not one.
    fn report<T>(&mut self, culprit: Culprit, result: import::Result<T>) -> Option<T> {
        if let Err(ImportError::Failed(cause)) = &result {
            self.build_problems.push(culprit.error(cause));
        }
        result.ok()
    }

    /// Each once, or every part of a split model would repeat that model's.
    fn warn<'a>(&mut self, culprit: &Culprit, warnings: impl IntoIterator<Item = &'a String>) {
        for warning in warnings.into_iter().map(|warning| culprit.warning(warning)) {
            if self.build_problems.iter().all(|known| known.message != warning.message) {
                self.build_problems.push(warning);
            }
        }
    }

    /// Of what is left out of a drawing that gives a shape.
    fn warn_of_drawing(&mut self, culprit: &Culprit, file: &str, library: &Library) {
        let warning = library
            .get::<Drawing>(file)
            .ok()
            .and_then(|drawing| Some(format!("{file}: {}", drawing.warning.as_ref()?)));
        self.warn(culprit, &warning);
    }

    fn warn_of_heights(&mut self, culprit: &Culprit, file: &str, library: &Library) {
        let map = library.get::<Heightmap>(file).ok();
        self.warn(culprit, &map.and_then(|map| Some(format!("{file}: {}", map.warning.as_ref()?))));
    }

    pub(super) fn cutter(&mut self, name: &str, library: &Library) -> Option<import::Result<Arc<Cutter>>> {
        Some(self.cutters.get(name, self.scene.prefab(name)?, library))
    }

    pub(super) fn check_prefabs(&mut self, library: &Library) {
        let scene = self.scene.clone();
        for (name, prefab) in &scene.prefabs {
            if let PrefabShape::Svg { file, .. } = &prefab.shape {
                self.warn_of_drawing(&Culprit::Prefab(name.clone()), file, library);
            }
            if let PrefabShape::Stamp { file, .. } = &prefab.shape {
                self.warn_of_heights(&Culprit::Prefab(name.clone()), file, library);
            }
            let built = self.cutter(name, library);
            let user = || scene.walk().find(|node| node.kind.uses_prefab(name));
            let built = built.transpose().map_err(|cause| match (user(), cause) {
                (Some(node), ImportError::Failed(cause)) => {
                    ImportError::Failed(format!("{cause} (node \"{}\" uses it)", node.name))
                }
                (_, cause) => cause,
            });
            self.report(Culprit::Prefab(name.clone()), built);
        }
    }

    /// Follows from its parent's.
    pub(super) fn place_frame(&mut self, id: NodeId) {
        let node = &self.nodes[id].node;
        let mut frame = self.world_from_parent(id) * node.parent_from_node();
        let scales = frame.matrix3.to_cols_array().into_iter().chain(frame.translation.to_array());
        if scales.fold(0.0, |most, value| value.abs().max(most)) > 1e12 || !frame.inverse().is_finite() {
            let message = "with its parents' `scale` and `position` it is absurdly large, small or far away";
            self.build_problems.push(Culprit::Node(node.name.clone()).error(message));
            frame = DAffine3::IDENTITY;
        }
        self.nodes[id].world_from_node = frame;
    }

    /// `None` while its prefab's file is missing.
    pub(super) fn place_hole(&mut self, id: NodeId, hole: &Hole, library: &Library) -> Option<PlacedHole> {
        let cutter = self.cutter(&hole.prefab, library)?.ok()?;
        let ground = &self.rooms[self.nodes[id].room].ground;
        let soils = self.soils_of_feet(&[Some(cutter.clone()), None], ground, hole.medium.as_deref(), hole.tint);
        let placed = PlacedHole::new(id, hole, self.nodes[id].world_from_node, cutter, &soils, ground);
        self.nodes[id].bounds = placed.bounds();
        Some(placed)
    }

    pub(super) fn place_object(&mut self, id: NodeId, object: &Object, library: &Library) -> Vec<Piece> {
        let Placed { node, world_from_node, .. } = &self.nodes[id];
        let culprit = Culprit::Node(node.name.clone());
        let mut builder = ObjectBuilder {
            node: id,
            name: &node.name,
            object,
            scene: &self.scene,
            world_from_node: *world_from_node,
            library,
            shapes: &mut self.shapes,
        };
        let texture = builder.texture();
        let own_texture = texture.as_ref().ok().and_then(Option::as_ref);
        let built = match object.shape.level() {
            Some((file, part)) => {
                pieces_of_level(&mut builder, &self.levels[file], part, own_texture).map(|pieces| (pieces, None))
            }
            None => builder.build(own_texture),
        };
        let is_placeholder = matches!(built, Err(ImportError::Failed(_)));
        let stand_in = Vec::from_iter(is_placeholder.then(|| builder.placeholder()));
        self.report(culprit.clone(), texture);
        let (pieces, imported) = self.report(culprit.clone(), built).unwrap_or((stand_in, None));
        self.warn(&culprit, imported.iter().flat_map(|imported| &imported.model.warnings));
        if let Shape::Heightmap { file, .. } = &object.shape {
            self.warn_of_heights(&culprit, file, library);
        }
        let placed = &mut self.nodes[id];
        (placed.imported, placed.is_placeholder) = (imported, is_placeholder);
        placed.bounds = Bounds::from_iter(pieces.iter().map(|piece| piece.solid.bounds));
        pieces
    }

    pub(super) fn place_window(&mut self, id: NodeId, portal: &Portal, library: &Library) -> Solid {
        if let Window::Svg { file, .. } = &portal.window {
            self.warn_of_drawing(&Culprit::Node(self.name(id).to_owned()), file, library);
        }
        let mesh = portals::window_mesh(portal, library, &mut self.shapes);
        let mesh = self.report(Culprit::Node(self.name(id).to_owned()), mesh).unwrap_or_else(|| {
            let plain = Portal { window: Window::Rectangle, ..Portal::new(portal.size) };
            portals::window_mesh(&plain, library, &mut self.shapes).expect("a rectangle needs no file")
        });
        let world_from_node = self.nodes[id].world_from_node;
        let window = Solid::new(mesh, world_from_node * DAffine3::from_scale(portal.size.extend(1.0)));
        self.nodes[id].bounds = window.bounds;
        window
    }
}
