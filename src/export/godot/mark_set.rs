//! The resource that `ground/mark_set.gd` describes: feet, treads and media for a game, and a level's own marks.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use glam::{DAffine3, Vec2};
use rayon::prelude::*;

use super::binary::{self, Properties, Value};
use super::live_marks::RoomMarks;
use crate::export::marks::{Group, MarkList};
use crate::export::options::Options;
use crate::export::ways::Way;
use crate::scene::{Anchors, Medium, Scene, TREADS, Track};
use crate::world::relief::{DEEPEST, Mark, Pose};
use crate::world::{Cutter, Field, Imprint, Wear, World};

/// What the add-on calls the medium of a print with sheer walls.
pub const HARD: &str = "hard";
/// The deepest that a game's foot digs, in times its depth.
const DEEPEST_STEP: f32 = 2.0;

/// After its length, which Godot asks for.
fn packed(raw: &[u8]) -> Value {
    let mut encoder = GzEncoder::new(Vec::from((raw.len() as u32).to_le_bytes()), Compression::default());
    Value::Bytes(encoder.write_all(raw).and_then(|()| encoder.finish()).expect("memory takes any bytes"))
}

/// Rounded far below what shows, so that they take half the room.
fn cells_of(field: &Field) -> Value {
    let largest = field.cells().iter().map(|cell| cell.abs().max_element()).fold(f32::MIN_POSITIVE, f32::max);
    let step = largest.log2().ceil().exp2() / 4096.0;
    let rounded = Vec::from_iter(field.cells().iter().map(|cell| (*cell / step).round() * step + 0.0));
    packed(bytemuck::cast_slice(&rounded))
}

#[derive(Default)]
struct Imprints {
    fields: Vec<Arc<Field>>,
    entries: Vec<Value>,
    places: HashMap<(u64, String, String), usize>,
}

impl Imprints {
    fn place_of(&mut self, imprint: &Imprint, foot: &str, medium: &str) -> usize {
        *self.places.entry((imprint.key, foot.to_owned(), medium.to_owned())).or_insert_with(|| {
            let field = imprint.field.as_ref().map(|field| {
                self.fields.iter().position(|known| Arc::ptr_eq(known, field)).unwrap_or_else(|| {
                    self.fields.push(field.clone());
                    self.fields.len() - 1
                })
            });
            let recipe = &imprint.recipe;
            let plain = Pose { depth: imprint.depth, scale: 1.0, pace: 1.0, ..Pose::default() };
            let extremes = recipe.extremes(&plain) * Vec2::new(1.0, DEEPEST);
            self.entries.push(Value::map([
                ("foot", Value::Text(foot.to_owned())),
                ("medium", Value::Text(medium.to_owned())),
                ("recipe", Value::Bytes(bytemuck::bytes_of(recipe).to_vec())),
                ("field", Value::Int(field.map_or(-1, |place| place as i32))),
                ("depth", Value::Float(imprint.depth)),
                ("reach", Value::Float(imprint.reach)),
                ("tint", Value::Float(imprint.fade.0 as f32)),
                ("outline", Value::Rect(outline(imprint))),
                ("extremes", Value::Vector(extremes.extend(recipe.width(1.0)).to_array())),
            ]));
            self.entries.len() - 1
        })
    }

    /// For each medium, the imprint of one foot or tread.
    fn offer(&mut self, foot: &str, imprints: Vec<(&str, Arc<Imprint>)>) -> Value {
        Value::map(
            imprints.iter().map(|(medium, imprint)| (*medium, Value::Int(self.place_of(imprint, foot, medium) as i32))),
        )
    }

    fn finish(self, mut properties: Properties) -> Vec<u8> {
        let fields = self.fields.par_iter().map(|field| cells_of(field)).collect();
        properties.extend([("fields", Value::List(fields)), ("imprints", Value::List(self.entries))]);
        binary::resource("res://addons/stencilfoot/ground/mark_set.gd", &properties)
    }
}

/// Around all that a game's print may change, however old and deep. A groove's is only its margin.
fn outline(imprint: &Imprint) -> [f32; 4] {
    let old = Wear { age: 1.0, tint: 0.0 };
    if imprint.field.is_none() {
        let pose = Pose { depth: imprint.depth * DEEPEST_STEP, scale: 1.0, age: Vec2::ONE, ..Pose::default() };
        let margin = imprint.recipe.margin(&pose);
        return [-margin, -margin, 2.0 * margin, 2.0 * margin];
    }
    let marks = (0..16).filter_map(|seed| Mark::print(imprint, &DAffine3::IDENTITY, (DEEPEST_STEP, 1.0), old, seed));
    let corners = Vec::from_iter(marks.flat_map(|mark| mark.corners(imprint, 0.0)));
    let min = corners.iter().copied().fold(Vec2::ZERO, Vec2::min);
    let size = corners.iter().copied().fold(Vec2::ZERO, Vec2::max) - min;
    [min.x, min.y, size.x, size.y].map(|value| (value * 1000.0).round() / 1000.0)
}

/// The feet, treads and media for which `is_wanted` holds, given whether the scene defines either.
fn offers(scene: &Scene, feet: &[Arc<Cutter>], imprints: &mut Imprints, is_wanted: fn(bool) -> bool) -> Properties {
    let media = |is_own_foot: bool| {
        let names = scene.medium_names().filter(move |name| is_wanted(is_own_foot || scene.media.contains_key(*name)));
        names.filter_map(|name| Some((name, scene.medium(name)?)))
    };
    let mut offered_feet = Vec::new();
    for cutter in feet {
        let is_own = scene.prefabs.contains_key(&cutter.name);
        let in_medium = |(name, medium): (_, Medium)| Some((name, Imprint::of_foot(cutter, Some(medium), None)?));
        let mut all = Vec::from_iter(media(is_own).filter_map(in_medium));
        if is_wanted(is_own) && !scene.media.contains_key(HARD) {
            let hard = Imprint::of_foot(cutter, None, None).or_else(|| Imprint::sheer(cutter, None));
            all.extend(hard.map(|imprint| (HARD, imprint)));
        }
        if !all.is_empty() {
            offered_feet.push((cutter.name.as_str(), imprints.offer(&cutter.name, all)));
        }
    }
    let treads = TREADS.map(|tread| {
        let track = Track { tread: tread.to_owned(), ..Track::new(Anchors::new()) };
        let all = media(false).map(|(name, medium)| (name, Imprint::of_track(&track, medium, None)));
        (tread, imprints.offer(tread, all.collect()))
    });
    let carried = media(false).map(|(name, medium)| {
        let [red, green, blue] = medium.carried.0.map(|byte| f32::from(byte) / 255.0);
        (name, Value::Color([red, green, blue, 1.0]))
    });
    vec![("feet", Value::map(offered_feet)), ("treads", Value::map(treads)), ("carried", Value::map(carried))]
}

pub fn of_level(world: &World, options: Options) -> Vec<u8> {
    let mut imprints = Imprints::default();
    let mut properties = offers(&world.scene, &world.prefabs(), &mut imprints, |is_own| is_own);
    let live = MarkList::new(world, options, Way::Live);
    let imprint =
        |group: &Group| imprints.place_of(&group.imprint, &group.foot, group.medium.as_deref().unwrap_or(HARD)) as i32;
    let rooms = (0..world.rooms.len()).filter_map(|room| {
        let marks = Some(RoomMarks::new(world, &live, room)).filter(|marks| !marks.records.is_empty())?;
        let name = room.checked_sub(1).map_or("", |portal| world.name(world.portals[portal].node));
        let [centres, halves, extremes] =
            [&marks.centres, &marks.halves, &marks.extremes].map(|list| bytemuck::cast_slice(list));
        let parts = [bytemuck::cast_slice(&marks.records), centres, halves, extremes];
        Some((name, Value::List(parts.into_par_iter().map(packed).collect())))
    });
    properties.extend([
        ("groups", Value::Ints(live.groups.iter().map(imprint).collect())),
        ("owners", Value::Texts(live.groups.iter().map(|group| world.name(group.node).to_owned()).collect())),
        ("shown", Value::Bytes(live.groups.iter().map(|group| world.nodes[group.node].visible.into()).collect())),
        ("rooms", Value::map(rooms)),
    ]);
    imprints.finish(properties)
}

#[test]
fn the_addons_built_in_feet_and_media_are_ours() {
    let world = crate::testing::world_of("");
    let mut imprints = Imprints::default();
    let properties = offers(&world.scene, &world.prefabs(), &mut imprints, |_| true);
    let bytes = imprints.finish(properties);
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/godot/addons/stencilfoot/ground/built_in.res");
    if std::env::var_os("STENCILFOOT_UPDATE").is_some() {
        std::fs::write(file, &bytes).unwrap();
    }
    assert!(std::fs::read(file).unwrap() == bytes, "it is stale; run this with STENCILFOOT_UPDATE=1");
}
