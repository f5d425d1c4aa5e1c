use std::path::Path;

use super::lists::{PortalView, Track, Trail};
use crate::Error;
use crate::world::World;

/// A scene with its assets loaded and its prints placed. It needs no GPU.
///
/// ```
/// use stencilfoot::{Level, State};
///
/// let level = Level::open("scenes/doorways.ron")?;
/// for trail in level.trails().iter().filter(|trail| trail.visible && trail.inside.is_none()) {
///     for print in &trail.prints {
///         println!("{}: a {:?} {} at {:?}", trail.name, print.side, print.prefab, print.position);
///     }
/// }
///
/// let view = level.portals_from([0.0, 1.7, 3.0]);
/// assert_eq!(view.portals["desert door"].state, State::Clear);
/// assert!(view.hidden.iter().any(|name| name == "house"));
/// # Ok::<(), stencilfoot::Error>(())
/// ```
pub struct Level {
    world: World,
}

impl Level {
    /// Reads a scene and the files that it names.
    ///
    /// # Errors
    /// If any of them is missing or invalid, or the scene is past a limit.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, Error> {
        World::open(file.as_ref()).map(|(world, _)| Self { world })
    }

    /// In the order of the file.
    pub fn trails(&self) -> Vec<Trail> {
        self.world.trails.iter().map(|trail| Trail::new(&self.world, trail)).collect()
    }

    /// In the order of the file.
    pub fn tracks(&self) -> Vec<Track> {
        self.world.tracks.iter().map(|track| Track::new(&self.world, track)).collect()
    }

    /// Applies the hiding rule for a camera at a point in world space.
    pub fn portals_from(&self, camera: [f64; 3]) -> PortalView {
        PortalView::new(&self.world, camera.into())
    }
}
