//! Sun shadows. Each tile is a layer of one texture, and is redrawn only when what it holds changes.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DMat3, DVec3, IVec3, Mat4, UVec2, Vec3, Vec4};

use crate::geometry::{Bounds, cell};
use crate::render::device::bindings::{texture_descriptor, whole_view};
use crate::render::device::{Gpu, Timer, Uniforms, padded, shader_struct};
use crate::render::frame::{Frustum, Pass, Shot, View, ViewUniform, cleared_depth};
use crate::render::surfaces::{DrawPhase, SurfaceDraw, Surfaces};
use crate::world::{Lens, RoomId, Viewpoint};

const SIDE: u32 = 2048;
/// Up to three cover the camera's view. The others go to the windows that fill most of the picture.
const TILES: usize = 10;
/// Only this many views get tiles of their own. The rest make do with those of their room.
const MOST_VIEWS: usize = 24;
/// The least distance that the sharpest tile covers around its centre.
const NEAR_REACH: f64 = 8.0;

#[derive(Clone, Copy, PartialEq)]
struct Tile {
    room: RoomId,
    casters: u64,
    light_from_world: DMat3,
    centre: DVec3,
    /// From the centre to its sides, and to its ends along the light.
    reach: DVec3,
}

shader_struct! {
    pub struct TileData as "ShadowTile" {
        tile_from_world: [Vec4; 3],
        centre: Vec3,
        texel: f32,
        cell: IVec3,
        layer: u32,
    }
}

#[derive(Default)]
pub struct Shadows {
    texture: Option<wgpu::Texture>,
    held: [Option<Tile>; TILES],
}

#[derive(Default)]
pub struct ShadowPlan {
    pub tiles: Vec<TileData>,
    /// For each view, its run of `tiles`, from the sharpest on.
    pub tiles_of: Vec<Range<u32>>,
    redraws: Vec<(u32, u32, Vec<SurfaceDraw>)>,
}

impl Tile {
    fn scale(&self) -> DVec3 {
        self.reach.recip() * DVec3::new(1.0, 1.0, 0.5)
    }

    fn data(&self, layer: usize) -> TileData {
        let tile_from_world = padded(DMat3::from_diagonal(self.scale()) * self.light_from_world);
        let (cell, centre) = cell::split(self.centre);
        TileData {
            tile_from_world,
            centre,
            cell,
            layer: layer as u32,
            texel: (2.0 * self.reach.x / f64::from(SIDE)) as f32,
        }
    }

    fn uniform(&self) -> ViewUniform {
        let clip_from_view = Mat4::from_translation(Vec3::Z * 0.5) * Mat4::from_scale(self.scale().as_vec3());
        let (eye_cell, eye) = cell::split(self.centre);
        ViewUniform {
            clip_from_view,
            view_from_world: padded(self.light_from_world),
            eye,
            eye_cell,
            ..Default::default()
        }
    }

    fn frustum(&self) -> Frustum {
        let axes = [self.light_from_world.row(0), self.light_from_world.row(1)];
        axes.into_iter()
            .flat_map(|axis| [axis, -axis])
            .map(|inwards| inwards.extend(self.reach.x - inwards.dot(self.centre)))
            .collect()
    }
}

/// Up to `most` ever wider tiles. They move in coarse steps, so most frames need none redrawn.
fn tiles_for(shot: &Shot, view: &View, room: RoomId, casters: u64, most: usize) -> Vec<Tile> {
    let bounds = shot.world.rooms[room].solids.bounds;
    if bounds.is_empty() {
        return Vec::new();
    }
    let light_from_world =
        DMat3::from_quat(Viewpoint::facing(-shot.world.light.towards_sun(), DVec3::Y).unwrap_or_default()).transpose();
    let lit = Bounds::around(bounds.corners().map(|corner| light_from_world * corner));
    let whole = lit.size().truncate().max_element() * 0.51 + 1e-3;

    let (eye, forward) = (view.world_from_view.translation, -view.world_from_view.matrix3.z_axis);
    // Through a window, nothing nearer than its plane is seen.
    let window = view.portal.map(|portal| shot.world.portals[portal].link.unwrap_or(portal));
    let to_window = window.map_or(0.0, |portal| shot.world.portals[portal].window.bounds.distance_to(eye));
    let (distance, wanted) = match shot.viewpoint.lens {
        Lens::Perspective { .. } => {
            let distance = bounds.distance_to(eye).max(to_window);
            (distance, (1.5 * distance).max(NEAR_REACH) * if most == 1 { 3.0 } else { 1.0 })
        }
        Lens::Orthographic { height } => {
            let to_floor = (bounds.min.y - eye.y) / forward.y;
            (if forward.y < -0.1 { to_floor } else { forward.dot(bounds.centre() - eye) }, height.max(NEAR_REACH / 2.0))
        }
    };
    let first = wanted.log2().ceil().exp2();
    let ratio = (whole / first).sqrt().clamp(3.0, 6.0).round();

    let mut tiles = Vec::new();
    for reach in (0..most as i32).map(|cascade| first * ratio.powi(cascade)) {
        let covers_all = reach * 1.3 >= whole;
        let ahead = if shot.viewpoint.lens.is_orthographic() { distance } else { distance + 0.55 * reach };
        let snapped = (light_from_world * (eye + forward * ahead) / (reach / 4.0)).round() * (reach / 4.0);
        let (centre, reach) = if covers_all { (lit.centre(), whole) } else { (snapped.with_z(lit.centre().z), reach) };
        let (centre, reach) =
            (light_from_world.transpose() * centre, DVec3::new(reach, reach, lit.size().z * 0.51 + 1.0));
        tiles.push(Tile { room, casters, light_from_world, centre, reach });
        if covers_all {
            break;
        }
    }
    tiles
}

/// The tiles that some view wants, and for each view those of them that are its own.
fn choose_tiles(shot: &Shot, views: &[View], surfaces: &Surfaces) -> (Vec<Tile>, Vec<Vec<usize>>) {
    let (mut tiles, mut own, mut casters) = (Vec::new(), vec![Vec::new(); views.len()], BTreeMap::new());
    let has_shadows = shot.pass == Pass::Color && shot.world.light.shadows;
    let area = |view: &View| view.rect.size().element_product();
    let with_rooms = views.iter().enumerate().filter_map(|(index, view)| Some((index, view, view.room?)));
    let mut by_size: Vec<_> = with_rooms.filter(|_| has_shadows).collect();
    by_size.sort_by_key(|(_, view, _)| std::cmp::Reverse(area(view)));
    for (index, view, room) in by_size.into_iter().take(MOST_VIEWS) {
        // A window that one is about to step through needs what the other side will have.
        let most = if 2 * area(view) > area(&views[0]) { 3 } else { 1 };
        let casters = *casters.entry(room).or_insert_with(|| surfaces.shadow_key(shot, room));
        for tile in tiles_for(shot, view, room, casters, most) {
            if tiles.len() < TILES && !tiles.contains(&tile) {
                tiles.push(tile);
            }
            own[index].extend(tiles.iter().position(|known| *known == tile));
        }
    }
    (tiles, own)
}

impl Shadows {
    /// A layer for each tile. One that is already drawn keeps its own.
    fn layers_for(&self, tiles: &[Tile], count: usize) -> Vec<usize> {
        let held = &self.held[..count];
        let mut free = (0..count).filter(|&layer| held[layer].is_none_or(|tile| !tiles.contains(&tile)));
        let layer = |tile: &Tile| held.iter().position(|held| *held == Some(*tile)).or_else(|| free.next());
        tiles.iter().map(layer).map(|layer| layer.expect("there are as many layers as tiles")).collect()
    }

    pub fn plan(
        &mut self,
        gpu: &Gpu,
        shot: &Shot,
        views: &[View],
        surfaces: &mut Surfaces,
        uniforms: &mut Uniforms,
    ) -> ShadowPlan {
        let (mut plan, (tiles, own)) = (ShadowPlan::default(), choose_tiles(shot, views, surfaces));
        // Some backends take a texture of one layer to be no array.
        let layers = tiles.len().max(2) as u32;
        if self.texture.as_ref().is_none_or(|texture| texture.depth_or_array_layers() < layers) {
            let mut descriptor = texture_descriptor(
                "shadow maps",
                UVec2::splat(SIDE),
                wgpu::TextureFormat::Depth32Float,
                wgpu::TextureUsages::RENDER_ATTACHMENT,
            );
            descriptor.size.depth_or_array_layers = layers;
            (self.texture, self.held) = (Some(gpu.device.create_texture(&descriptor)), Default::default());
        }
        let count = self.texture.as_ref().map_or(0, wgpu::Texture::depth_or_array_layers);
        let layers = self.layers_for(&tiles, count as usize);
        for (view, mut listed) in views.iter().zip(own) {
            // What lies past a window's own tiles may be in others of its room.
            let is_spare =
                |&tile: &usize| view.level > 0 && Some(tiles[tile].room) == view.room && !listed.contains(&tile);
            let mut spare: Vec<_> = (0..tiles.len()).filter(is_spare).collect();
            spare.sort_by(|&a, &b| tiles[a].reach.x.total_cmp(&tiles[b].reach.x));
            listed.extend(spare);
            let first = plan.tiles.len() as u32;
            plan.tiles.extend(listed.into_iter().map(|tile| tiles[tile].data(layers[tile])));
            plan.tiles_of.push(first..plan.tiles.len() as u32);
        }
        for (layer, tile) in layers.into_iter().zip(tiles) {
            if self.held[layer].replace(tile) != Some(tile) {
                let draws = surfaces.cull(shot.world, &tile.frustum(), |piece| piece.shows_in(shot, tile.room));
                plan.redraws.push((layer as u32, uniforms.push(tile.uniform()), draws));
            }
        }
        plan
    }

    /// Draws the tiles that changed, and gives all of them.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        timer: &mut Timer,
        plan: &ShadowPlan,
        surfaces: &Surfaces,
        uniforms: &wgpu::BindGroup,
    ) -> wgpu::TextureView {
        let texture = self.texture.as_ref().expect("`plan` makes the texture");
        for (layer, uniform, draws) in &plan.redraws {
            let view = texture.create_view(&wgpu::TextureViewDescriptor {
                label: Some("shadow tile"),
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: *layer,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("shadows"),
                depth_stencil_attachment: cleared_depth(&view),
                timestamp_writes: timer.render_pass("shadows"),
                ..Default::default()
            });
            pass.set_bind_group(0, uniforms, &[*uniform, 0]);
            surfaces.draw(&mut pass, draws, DrawPhase::Shadow);
        }
        whole_view(texture, "shadow maps")
    }
}
