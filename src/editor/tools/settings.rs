use crate::editor::model::kit::KitPiece;
use crate::editor::model::media;
use crate::scene::{Anchors, FROM_GROUND, Hole, Kind, Track, Trail, VEHICLES, WALKERS};
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snapping {
    pub metres: f64,
    pub degrees: f64,
    pub factor: f64,
}

/// What the tool bar sets.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub is_local: bool,
    pub snaps: bool,
    pub snapping: Snapping,
    /// For new trails and holes.
    pub prefab: String,
    /// For those and new tracks.
    pub medium: Option<String>,
    /// A walker or a vehicle. With none, the Path tool lays prints of `prefab`.
    pub maker: Option<&'static str>,
    /// For the Place tool.
    pub piece: Option<KitPiece>,
}

impl Default for Settings {
    fn default() -> Self {
        let snapping = Snapping { metres: 0.25, degrees: 15.0, factor: 0.1 };
        Self {
            is_local: false,
            snaps: false,
            snapping,
            prefab: "boot".to_owned(),
            medium: Some(FROM_GROUND.to_owned()),
            maker: Some(WALKERS[0].name),
            piece: None,
        }
    }
}

impl Settings {
    /// Holding Ctrl does the opposite of the tool bar.
    pub fn snapping_with(&self, modifiers: egui::Modifiers) -> Option<Snapping> {
        (self.snaps != modifiers.command).then_some(self.snapping)
    }

    pub fn medium_in(&self, world: &World) -> Option<String> {
        self.medium.as_deref().map(|medium| media::usable(world, medium).to_owned())
    }

    /// A new trail's settings: those of the chosen walker, or of the first that has the chosen foot.
    pub fn new_trail(&self, world: &World) -> Trail {
        let plain = Trail { medium: self.medium_in(world), ..Trail::new(Anchors::new()) };
        let chosen = WALKERS.iter().find(|walker| Some(walker.name) == self.maker);
        match chosen.or_else(|| WALKERS.iter().find(|walker| walker.prefab == self.prefab)) {
            Some(walker) => walker.applied_to(&plain),
            None => Trail { prefab: self.prefab.clone(), ..WALKERS[0].applied_to(&plain) },
        }
    }

    pub fn new_track(&self, world: &World) -> Option<Track> {
        let plain = Track::new(Anchors::new());
        let plain = Track { medium: self.medium_in(world).unwrap_or(plain.medium), ..plain };
        VEHICLES.iter().find(|vehicle| Some(vehicle.name) == self.maker).map(|vehicle| vehicle.applied_to(&plain))
    }

    /// What the Path tool starts.
    pub fn new_path(&self, world: &World) -> Kind {
        self.new_track(world).map_or_else(|| Kind::Trail(self.new_trail(world)), Kind::Track)
    }

    pub fn new_hole(&self, world: &World) -> Hole {
        Hole { medium: self.medium_in(world), ..Hole::new(self.prefab.clone()) }
    }
}
