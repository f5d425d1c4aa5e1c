//! What a picture shows, in a form that can say what changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::compare::{SAME_PLACE, names, tidy};
use super::objects::{self, Objects};
use super::rail::{self, Rail};
use crate::scene::{Foot, Kernel, Kind, Medium, Shading, Tint};
use crate::world::World;
use crate::{Error, PortalView, State, files, scene};

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct Facts {
    pub(super) version: u32,
    trails: BTreeMap<String, TrailFacts>,
    portals: BTreeMap<String, State>,
    /// For each style in use, its edges' kernels. Two kernels can differ by as few pixels as two adapters do.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    kernels: BTreeMap<String, Vec<Kernel>>,
    #[serde(default, skip_serializing_if = "is_plain")]
    shading: Shading,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    tracks: BTreeMap<String, TrackFacts>,
    /// In words, for each trail, track and hole that is more than a plain hard print, and each portal that blends.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    looks: BTreeMap<String, String>,
    /// Those in use that the scene defines.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    media: BTreeMap<String, Medium>,
    /// What each portal names, sorted.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) hides: BTreeMap<String, BTreeSet<String>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) rail: Rail,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) objects: Objects,
}

#[derive(Serialize, Deserialize)]
struct TrackFacts {
    grooves: usize,
    length: f64,
    /// The mean of its grooves' points.
    centre: DVec3,
}

fn look_of(kind: &Kind) -> Option<String> {
    let (own, age, age_end, tint) = match kind {
        Kind::Trail(trail) => (
            (trail.carry != scene::CARRY).then(|| format!("carried for {} steps", trail.carry)),
            trail.age,
            trail.age_end,
            trail.tint,
        ),
        Kind::Track(track) => (
            Some(format!("{} tread {} m wide and {} m deep", track.tread, track.width, track.depth)),
            track.age,
            track.age_end,
            track.tint,
        ),
        Kind::Hole(hole) => ((hole.side == Foot::Left).then(|| "left".to_owned()), hole.age, None, hole.tint),
        Kind::Portal(portal) => return (portal.blend > 0.0).then(|| format!("blend {} m", portal.blend)),
        Kind::Object(object) => {
            let surfaces = object.surfaces.iter().map(|(material, medium)| format!("{material} is {medium}"));
            let words = Vec::from_iter(object.medium.iter().map(|medium| format!("made of {medium}")).chain(surfaces));
            return (!words.is_empty()).then(|| words.join(", "));
        }
        Kind::Group | Kind::Camera(_) => return None,
    };
    let age = age_end.map(|end| format!("age {age} to {end}")).or_else(|| (age > 0.0).then(|| format!("age {age}")));
    let tint = tint.map(|Tint { color, fade: (first, last) }| format!("tint {color} from {first} to {last}"));
    let words =
        Vec::from_iter([own, kind.medium().map(|medium| format!("in {medium}")), age, tint].into_iter().flatten());
    (!words.is_empty()).then(|| words.join(", "))
}

#[derive(Serialize, Deserialize)]
struct TrailFacts {
    prints: usize,
    missed: usize,
    prefab: String,
    /// The mean of its prints' positions.
    centre: DVec3,
}

fn is_plain(shading: &Shading) -> bool {
    *shading == Shading::Plain
}

impl Facts {
    pub fn of(world: &World, camera: DVec3, rail: Rail) -> Self {
        let trails = world.trails.iter().map(|trail| {
            let centre = trail.prints().map(|(_, print)| print.position).sum::<DVec3>() / trail.prints.max(1) as f64;
            let facts = TrailFacts {
                prints: trail.prints,
                missed: trail.misses().count(),
                prefab: trail.inputs.trail.prefab.clone(),
                centre: tidy(centre),
            };
            (world.name(trail.node).to_owned(), facts)
        });
        let portals = PortalView::new(world, camera).portals.into_iter().map(|(name, status)| (name, status.state));
        let used = world.nodes.iter().map(|placed| &placed.node.style).chain([&world.scene.style]).flatten();
        let kernels = used.filter_map(|name| {
            Some((name.clone(), world.scene.styles.get(name)?.edges.iter().map(|edge| edge.kernel).collect()))
        });
        let tracks = world.tracks.iter().map(|track| {
            let points = Vec::from_iter(track.grooves.iter().flat_map(|groove| groove.points.iter().copied()));
            let centre = points.iter().sum::<DVec3>() / points.len().max(1) as f64;
            let facts = TrackFacts {
                grooves: track.grooves.len(),
                length: (track.length() * 1e4).round() / 1e4,
                centre: tidy(centre),
            };
            (world.name(track.node).to_owned(), facts)
        });
        let hiding = world.portals.iter().filter(|portal| !portal.hides.is_empty());
        let mut media = world.scene.media.clone();
        media.retain(|name, _| world.scene.walk().any(|node| node.kind.uses_medium(name)));
        Self {
            tracks: tracks.collect(),
            looks: world.scene.walk().filter_map(|node| Some((node.name.clone(), look_of(&node.kind)?))).collect(),
            media,
            version: VERSION,
            hides: hiding
                .map(|portal| (world.name(portal.node).to_owned(), portal.portal.hides.iter().cloned().collect()))
                .collect(),
            rail,
            objects: objects::of(world),
            trails: trails.collect(),
            portals: portals.collect(),
            kernels: kernels.collect(),
            shading: world.light.shading,
        }
    }

    pub fn load(file: &Path) -> Result<Self, Error> {
        let facts: Self = ron::from_str(&scene::read(file)?).map_err(|cause| Error::in_file(file, cause))?;
        if facts.version > VERSION {
            Err(Error::in_file(file, "it was written by a newer Stencilfoot"))
        } else {
            Ok(facts)
        }
    }

    pub fn save(&self, file: &Path, guard: &files::Guard) -> Result<(), Error> {
        let text = ron::ser::to_string_pretty(self, ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n"))
            .map_err(Error::new)?;
        guard.write(file, (text + "\n").as_bytes())
    }

    pub fn changes_from(&self, before: &Self, when: &str) -> Vec<String> {
        let trails = names(&self.trails, &before.trails).into_iter().filter_map(|name| {
            let change = match (self.trails.get(name), before.trails.get(name)) {
                (Some(new), Some(old)) if new.prints != old.prints => {
                    format!("{} prints, was {}", new.prints, old.prints)
                }
                (Some(new), Some(old)) if new.missed != old.missed => {
                    format!("{} missed, was {}", new.missed, old.missed)
                }
                (Some(new), Some(old)) if new.prefab != old.prefab => {
                    format!("prefab {}, was {}", new.prefab, old.prefab)
                }
                (Some(new), Some(old)) => Some(new.centre.distance(old.centre))
                    .filter(|gap| *gap > SAME_PLACE)
                    .map(|gap| format!("its prints moved by {gap:.3} m on average"))?,
                (Some(new), None) => format!("new, with {} prints", new.prints),
                (None, old) => format!("gone, had {} prints", old?.prints),
            };
            Some(format!("trail {name}: {change}"))
        });
        let portals = names(&self.portals, &before.portals).into_iter().filter_map(|name| {
            let [new, old] =
                [self, before].map(|facts| facts.portals.get(name).map_or("absent".to_owned(), State::to_string));
            (new != old).then(|| format!("{name}: {new}, was {old}{when}"))
        });
        let shading =
            (self.shading != before.shading).then(|| format!("shading: {:?}, was {:?}", self.shading, before.shading));
        let kernels = self.kernels.iter().filter_map(|(name, new)| {
            let old = before.kernels.get(name).filter(|&old| old != new)?;
            Some(format!("style {name}: kernels {new:?}, was {old:?}"))
        });
        let tracks = names(&self.tracks, &before.tracks).into_iter().filter_map(|name| {
            let change = match (self.tracks.get(name), before.tracks.get(name)) {
                (Some(new), Some(old)) if new.grooves != old.grooves => {
                    format!("{} grooves, was {}", new.grooves, old.grooves)
                }
                (Some(new), Some(old)) if (new.length - old.length).abs() > SAME_PLACE => {
                    format!("{:.3} m long, was {:.3}", new.length, old.length)
                }
                (Some(new), Some(old)) => Some(new.centre.distance(old.centre))
                    .filter(|gap| *gap > SAME_PLACE)
                    .map(|gap| format!("its grooves moved by {gap:.3} m on average"))?,
                (Some(_), None) => "new".to_owned(),
                (None, _) => "gone".to_owned(),
            };
            Some(format!("track {name}: {change}"))
        });
        let looks = names(&self.looks, &before.looks).into_iter().filter_map(|name| {
            let [new, old] =
                [self, before].map(|facts| facts.looks.get(name).map_or("plain or absent", String::as_str));
            (new != old).then(|| format!("{name}: {new}; was {old}"))
        });
        let media = names(&self.media, &before.media)
            .into_iter()
            .filter(|&name| self.media.get(name) != before.media.get(name));
        let media = media.map(|name| format!("medium {name}: its settings changed"));
        let hides = names(&self.hides, &before.hides).into_iter().filter_map(|name| {
            let [new, old] = [self, before].map(|facts| facts.hides.get(name).cloned().unwrap_or_default());
            let changes = [("now hides", new.difference(&old)), ("no longer hides", old.difference(&new))];
            let words = changes.into_iter().flat_map(|(verb, nodes)| nodes.map(move |node| format!("{verb} {node}")));
            (new != old).then(|| format!("portal {name}: {}", Vec::from_iter(words).join(", ")))
        });
        let all =
            trails.chain(tracks).chain(looks).chain(media).chain(portals).chain(kernels).chain(shading).chain(hides);
        all.chain(rail::changes(&self.rail, &before.rail))
            .chain(objects::changes(&self.objects, &before.objects))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{EVERY_FIELD, world_of};

    #[test]
    fn a_changed_medium_tint_blend_or_track_is_named() {
        let facts = |text: &str| {
            Facts::of(
                &world_of(text.split_once("version: 3,").unwrap().1.trim_end().trim_end_matches(')')),
                DVec3::ZERO,
                Rail::new(),
            )
        };
        let before: Facts = ron::from_str(&ron::to_string(&facts(EVERY_FIELD)).unwrap()).unwrap();
        assert_eq!(facts(EVERY_FIELD).changes_from(&before, ""), [""; 0]);
        for (old, new, words) in [
            ("medium: \"sand\"", "medium: \"mud\"", "hand: left, in mud"),
            ("#700000", "#007000", "limper: carried for 4 steps, in slush, age 0.1 to 0.3, tint #007000"),
            ("blend: 0.2", "blend: 0.3", "door: blend 0.3 m; was blend 0.2 m"),
            ("sink: 0.7", "sink: 0.4", "medium slush"),
            ("lanes: [-0.2, 0.2]", "lanes: [-0.2, 0.4]", "track cart: its grooves moved by 0.100 m"),
        ] {
            let changes = facts(&EVERY_FIELD.replace(old, new)).changes_from(&before, "");
            assert!(changes.len() == 1 && changes[0].starts_with(words), "{changes:?}");
        }
    }
}
