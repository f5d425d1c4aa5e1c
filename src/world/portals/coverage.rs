//! The state that a portal has for a walker, at every place on the ground around it.

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};
use rayon::prelude::*;

use super::hiding::State;
use super::portal::{PlacedPortal, Space};
use super::walker::EYE_HEIGHT;
use crate::geometry::cast::nearest_on_segment;
use crate::geometry::{Bounds, Revision};
use crate::world::ground::RoomId;

const CELLS: f64 = 384.0;
/// How far the map reaches around a portal that has no `max_distance`.
const REACH: f64 = 40.0;
/// In cells: how far from a border its distance is known.
const BAND: f64 = 3.0;

pub struct CoverageMap {
    pub revision: Revision,
    pub room: RoomId,
    /// The least X and Z.
    pub origin: DVec2,
    pub extent: DVec2,
    pub size: UVec2,
    /// Row by row: each of the two floors nearest to the portal's own.
    pub cells: Vec<[Option<Storey>; 2]>,
    /// Eyes all along the borders where nodes vanish or return and a walker can stand, each just on the clear side.
    pub switches: Vec<DVec3>,
    /// The largest of the pops, if they were measured.
    pub worst_pop: Option<(DVec3, f64)>,
}

/// One floor at the centre of a cell.
#[derive(Clone, Copy)]
pub struct Storey {
    pub height: f32,
    pub state: State,
    /// To the nearest border, in cells. With it, borders are drawn far more finely than cells are.
    pub distance: f32,
    /// That border's place in [`CoverageMap::switches`].
    pub switch: Option<u32>,
    /// Of that switch, in percent.
    pub pop: Option<f32>,
}

impl PartialEq for CoverageMap {
    fn eq(&self, other: &Self) -> bool {
        self.revision == other.revision
    }
}

/// Where a border passes between two cells.
#[derive(Clone, Copy)]
struct Crossing {
    /// In cells along X and Z, and in metres along Y.
    place: DVec3,
    clear_eye: Option<DVec3>,
}

impl CoverageMap {
    fn cell_at(&self, index: u32) -> IVec2 {
        UVec2::new(index % self.size.x, index / self.size.x).as_ivec2()
    }

    fn index_of(&self, cell: IVec2) -> Option<usize> {
        let size = self.size.as_ivec2();
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(size)).all().then(|| (cell.y * size.x + cell.x) as usize)
    }

    /// From cells along X and Z into the world.
    fn point(&self, place: DVec3) -> DVec3 {
        let level = self.origin + (place.xz() + 0.5) / self.size.as_dvec2() * self.extent;
        DVec3::new(level.x, place.y, level.y)
    }

    /// Floors of neighbouring cells that are further apart in height are not one floor. Matches `overlays.wgsl`.
    fn highest_step(&self) -> f64 {
        0.5 + 2.0 * self.extent.x / f64::from(self.size.x)
    }

    fn draw_border(&mut self, from: DVec3, to: DVec3, clear_eye: Option<DVec3>) {
        let switch = clear_eye.map(|_| self.switches.len() as u32);
        self.switches.extend(clear_eye);
        let (around, step) = (Bounds::around([from, to]).grown(BAND), self.highest_step());
        let (min, max) = (around.min.xz().ceil().as_ivec2(), around.max.xz().floor().as_ivec2());
        for cell in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y))) {
            let Some(index) = self.index_of(cell) else { continue };
            let centre = DVec3::new(cell.x.into(), 0.0, cell.y.into());
            let distance = nearest_on_segment(centre, from.with_y(0.0), to.with_y(0.0)).distance(centre) as f32;
            for storey in self.cells[index].iter_mut().flatten() {
                if distance < storey.distance && (f64::from(storey.height) - from.y).abs() < 2.0 * step {
                    (storey.distance, storey.switch) = (distance, switch);
                }
            }
        }
    }
}

impl Space<'_> {
    /// `None` if there is no ground near the portal, or once `keep_going` says no.
    pub fn coverage(&self, portal: usize, keep_going: impl Fn() -> bool + Sync) -> Option<CoverageMap> {
        let portal = &self.portals[portal];
        let room = self.nodes[portal.node].room;
        let ground = &self.rooms[room].ground;
        let around = Bounds::around([portal.centre()])
            .grown(portal.portal.max_distance.map_or(REACH, |limit| limit * 1.25 + 1.0));
        let origin = around.min.max(ground.bounds.min).xz();
        let extent = around.max.min(ground.bounds.max).xz() - origin;
        if !extent.cmpgt(DVec2::ZERO).all() {
            return None;
        }
        let size = (extent / extent.max_element() * CELLS).ceil().as_uvec2();
        let (cells, switches, worst_pop) = Default::default();
        let mut map =
            CoverageMap { revision: Revision::fresh(), room, origin, extent, size, cells, switches, worst_pop };
        ground.prepare_for_drops();
        let cell = |index: u32| {
            let cell = map.cell_at(index).as_dvec2();
            let mut floors: Vec<DVec3> =
                ground.floors_at(map.point(DVec3::new(cell.x, 0.0, cell.y))).map(|hit| hit.point).collect();
            // The underside of a slab is no floor.
            floors.dedup_by(|lower, upper| upper.y - lower.y < 1.0);
            floors.sort_by(|a, b| (a.y - portal.centre().y).abs().total_cmp(&(b.y - portal.centre().y).abs()));
            let storey = |floor: &DVec3| Storey {
                height: floor.y as f32,
                state: self.state(portal, floor + DVec3::Y * EYE_HEIGHT),
                distance: BAND as f32,
                switch: None,
                pop: None,
            };
            keep_going().then(|| [0, 1].map(|nearest| floors.get(nearest).map(storey)))
        };
        map.cells = (0..size.element_product()).into_par_iter().map(cell).collect::<Option<_>>()?;
        let squares = (0..size.element_product()).into_par_iter().flat_map_iter(|index| [(index, 0), (index, 1)]);
        let crossed = squares.map(|(index, storey)| self.crossings(portal, &map, map.cell_at(index), storey));
        for crossings in crossed.filter(|crossings| !crossings.is_empty()).collect::<Vec<_>>() {
            let middle = crossings.iter().map(|crossing| crossing.place).sum::<DVec3>() / crossings.len() as f64;
            for crossing in crossings {
                map.draw_border(crossing.place, middle, crossing.clear_eye);
            }
        }
        Some(map)
    }

    /// On the sides of the square between four cells, of which `first` is the least.
    fn crossings(&self, portal: &PlacedPortal, map: &CoverageMap, first: IVec2, storey: usize) -> Vec<Crossing> {
        let corner = |offset: IVec2| {
            let (cell, found) = (first + offset, map.cells[map.index_of(first + offset)?][storey]?);
            Some((DVec3::new(cell.x.into(), found.height.into(), cell.y.into()), found.state))
        };
        let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(corner);
        let eye = |place: DVec3| map.point(place) + DVec3::Y * EYE_HEIGHT;
        let crossing = |side: usize| {
            let mut ends = [corners[side]?, corners[(side + 1) % 4]?];
            ends.sort_by_key(|&(_, state)| state != State::Clear);
            let [(mut inside, state), (mut outside, other)] = ends;
            if state == other || (inside.y - outside.y).abs() >= map.highest_step() {
                return None;
            }
            for _ in 0..6 {
                let middle = inside.midpoint(outside);
                *(if self.state(portal, eye(middle)) == state { &mut inside } else { &mut outside }) = middle;
            }
            Some(Crossing {
                place: inside.midpoint(outside),
                clear_eye: Some(eye(inside)).filter(|&eye| {
                    state == State::Clear && (portal.frames(eye) || self.has_room_for_head(map.room, eye))
                }),
            })
        };
        (0..4).filter_map(crossing).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{FLOOR, world_of};

    #[test]
    fn a_cell_knows_its_distance_to_a_curved_border_to_a_twentieth_of_its_size() {
        let door = r#"(name: "door", position: (0, 1.7, 0), rotation: (0, 25, 0), kind: Portal(size: (1, 2), max_distance: 9))"#;
        let world = world_of(&format!("nodes: [{FLOOR}, {door}]"));
        let (map, portal) = (world.space().coverage(0, || true).unwrap(), &world.portals[0]);
        let (metres, mut near) = (map.extent.x / f64::from(map.size.x), 0);
        for (index, [storey, _]) in (0..).zip(&map.cells) {
            let cell = map.cell_at(index).as_dvec2();
            let eye = map.point(DVec3::new(cell.x, EYE_HEIGHT, cell.y));
            let expected = (eye.distance(portal.centre()) - 9.0).abs() / metres;
            if portal.distance_in_front(eye) > 1.0 && expected < BAND - 0.1 {
                assert!((f64::from(storey.unwrap().distance) - expected).abs() < 0.05, "at {eye}");
                assert_eq!(
                    world.space().state(portal, map.switches[storey.unwrap().switch.unwrap() as usize]),
                    State::Clear
                );
                near += 1;
            }
        }
        assert!(near > 2000);
    }
}
