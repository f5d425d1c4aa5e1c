//! A body that walks through a level: walls stop it, it climbs steps and falls, and it goes through portals.

use glam::{DAffine3, DVec3};

use super::portal::{PlacedPortal, Space};
use crate::geometry::Bounds;
use crate::geometry::cast::{Hit, nearest_on_segment, nearest_on_triangle};
use crate::world::ground::RoomId;

pub const EYE_HEIGHT: f64 = 1.7;
pub const WALKING_SPEED: f64 = 3.0;
const RADIUS: f64 = 0.25;
const HIGHEST_STEP: f64 = 0.45;
/// The upward part of the normal of a slope of 55°.
const STEEPEST: f64 = 0.574;
const GRAVITY: f64 = 12.0;
const FASTEST_FALL: f64 = 30.0;
/// In metres a second: how fast the eye follows the feet over a step.
const SETTLING: f64 = 4.0;
/// No move is longer, so no wall is thin enough to pass.
const LONGEST_MOVE: f64 = RADIUS / 3.0;
/// What is this near a portal's plane counts as the wall that holds it.
const FLUSH: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    pub feet: DVec3,
    pub room: RoomId,
    /// How far the eye lags above its height.
    lag: f64,
    /// Only a fall gives it any.
    momentum: DVec3,
}

/// A portal as seen from one room: its own, or its contents.
#[derive(Clone, Copy)]
struct Doorway<'a> {
    portal: &'a PlacedPortal,
    is_way_out: bool,
}

impl Doorway<'_> {
    /// Negative on its far side.
    fn distance_to(self, point: DVec3) -> f64 {
        self.portal.distance_in_front(point) * if self.is_way_out { -1.0 } else { 1.0 }
    }
}

impl Space<'_> {
    pub(super) fn has_room_for_head(&self, room: RoomId, eye: DVec3) -> bool {
        let room = &self.rooms[room];
        !room.solids.stops_sphere(eye, eye, RADIUS, |index| room.owners[index].1.is_some())
    }
}

impl Walker {
    pub fn new(feet: DVec3, room: RoomId) -> Self {
        Self { feet, room, lag: 0.0, momentum: DVec3::ZERO }
    }

    pub fn eye(&self) -> DVec3 {
        self.feet + DVec3::Y * (EYE_HEIGHT + self.lag)
    }

    /// Moves at a level velocity. Gives what carried it, if it went through a portal; it then goes no further.
    pub fn walk(&mut self, space: Space, velocity: DVec3, seconds: f64) -> Option<DAffine3> {
        let fastest = velocity.length() + self.momentum.length() + GRAVITY * seconds;
        let moves = (fastest * seconds / LONGEST_MOVE).ceil().max(1.0);
        (0..moves as u32).find_map(|_| self.step(space, velocity, seconds / moves))
    }

    fn step(&mut self, space: Space, velocity: DVec3, seconds: f64) -> Option<DAffine3> {
        let (before, doorways) = (*self, self.doorways(space));
        self.feet += (velocity + self.momentum.with_y(0.0)) * seconds;
        self.leave_walls(space, &doorways);
        let mut floor = self.floor(space, &doorways);
        if floor.is_some_and(|floor| floor.normal.y < STEEPEST && floor.point.y > before.feet.y + 1e-9) {
            self.feet = before.feet;
            floor = self.floor(space, &doorways);
        }
        let has_pit = doorways.iter().any(|doorway| doorway.portal.normal().y.abs() > STEEPEST);
        // Over nothing at all, it keeps its height. A fall would never end, and an empty portal could not be left.
        let height = floor.map_or(if has_pit { f64::MIN } else { self.feet.y }, |floor| floor.point.y);
        self.fall_to(height, seconds);
        let is_crossed = |doorway: &&Doorway| {
            let [from, to] = [before.eye(), self.eye()].map(|eye| doorway.distance_to(eye));
            from >= 0.0 && to < 0.0
        };
        doorways.iter().find(is_crossed).map(|&doorway| self.cross(space, doorway))
    }

    /// Those that the eye is lined up with and near. Beyond them, the room's own walls and floor are not there.
    fn doorways<'a>(&self, space: Space<'a>) -> Vec<Doorway<'a>> {
        let is_near = |doorway: &Doorway| {
            let placed = &space.nodes[doorway.portal.node];
            (doorway.is_way_out || (placed.room == self.room && placed.visible))
                && (0.0..EYE_HEIGHT + HIGHEST_STEP).contains(&doorway.distance_to(self.eye()))
                && doorway.portal.frames(self.eye())
        };
        let all = space.portals.iter().map(|portal| Doorway { portal, is_way_out: portal.contents == self.room });
        all.filter(is_near).collect()
    }

    /// The body is a capsule from above a step to the eye. Each wall that it is in pushes it out, level.
    fn leave_walls(&mut self, space: Space, doorways: &[Doorway]) {
        let (room, height) = (&space.rooms[self.room], EYE_HEIGHT - RADIUS / 2.0);
        let reach = Bounds::around([self.feet + DVec3::Y * (HIGHEST_STEP + RADIUS), self.eye()]).grown(1.5 * RADIUS);
        let solids = room.solids.near(|bounds| bounds.intersects(reach));
        let walls: Vec<_> = solids
            .filter(|&(index, _)| room.owners[index].1.is_some())
            .flat_map(|(_, solid)| {
                solid.candidates(move |bounds| bounds.intersects(reach)).map(|triangle| solid.corners(triangle))
            })
            .filter(|&corners| Bounds::around(corners).intersects(reach))
            .collect();
        // The deepest first, or the seam between two wall pieces would catch it. A corner takes several turns.
        for _ in 0..6 {
            let [low, high] = [HIGHEST_STEP + RADIUS, height].map(|height| self.feet + DVec3::Y * height);
            let push = |&corners: &[DVec3; 3]| {
                let closer = |point: DVec3, _| nearest_on_triangle(nearest_on_segment(point, low, high), corners);
                let point = (0..3).fold(low.midpoint(high), closer);
                let away = nearest_on_segment(point, low, high) - point;
                let is_there = doorways.iter().all(|doorway| doorway.distance_to(point) > FLUSH);
                let depth = (RADIUS * RADIUS - away.y * away.y).max(0.0).sqrt() - away.with_y(0.0).length();
                (is_there && depth > 1e-6).then(|| away.with_y(0.0).normalize_or_zero() * depth.min(1.5 * LONGEST_MOVE))
            };
            let Some(deepest) = walls.iter().filter_map(push).max_by(|a, b| a.length().total_cmp(&b.length())) else {
                return;
            };
            self.feet += deepest;
        }
    }

    /// Straight below. Where that is a long way down, the edges of a crack or a threshold may bear it.
    fn floor(&self, space: Space, doorways: &[Doorway]) -> Option<Hit> {
        let room = &space.rooms[self.room];
        let below = |offset: DVec3| {
            let from = self.feet + offset * RADIUS / 2.0 + DVec3::Y * (EYE_HEIGHT - RADIUS);
            let (_, hit) = room.solids.cast(from, DVec3::NEG_Y, 1e7, |index| room.owners[index].1.is_some())?;
            let is_pit = |doorway: &Doorway| doorway.portal.normal().y.abs() > STEEPEST;
            doorways.iter().all(|doorway| !is_pit(doorway) || doorway.distance_to(hit.point) > FLUSH).then_some(hit)
        };
        let is_near = |hit: &Hit| (hit.point.y - self.feet.y).abs() <= HIGHEST_STEP;
        let under = below(DVec3::ZERO);
        let around = || {
            let found = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].into_iter().filter_map(below);
            found.filter(is_near).max_by(|a, b| a.point.y.total_cmp(&b.point.y))
        };
        under.filter(|hit| hit.point.y > self.feet.y - HIGHEST_STEP).or_else(around).or(under)
    }

    fn fall_to(&mut self, floor: f64, seconds: f64) {
        if self.momentum == DVec3::ZERO && floor >= self.feet.y - HIGHEST_STEP {
            (self.lag, self.feet.y) = (self.lag + self.feet.y - floor, floor);
        } else {
            self.momentum.y = (self.momentum.y - GRAVITY * seconds).max(-FASTEST_FALL);
            self.feet.y += self.momentum.y * seconds;
            if self.feet.y <= floor {
                (self.lag, self.feet.y, self.momentum) = (self.lag + self.feet.y - floor, floor, DVec3::ZERO);
            }
        }
        let most = (SETTLING + 10.0 * self.lag.abs()) * seconds;
        self.lag -= self.lag.clamp(-most, most);
    }

    fn cross(&mut self, space: Space, Doorway { portal, is_way_out }: Doorway) -> DAffine3 {
        let exit = portal.link.map(|exit| &space.portals[exit]).filter(|_| !is_way_out);
        let carry = exit.map_or(DAffine3::IDENTITY, |exit| portal.transform_to(exit));
        self.room = match exit {
            Some(exit) => space.nodes[exit.node].room,
            None if is_way_out => space.nodes[portal.node].room,
            None => portal.contents,
        };
        self.feet += carry.transform_point3(self.eye()) - self.eye();
        self.momentum = carry.transform_vector3(self.momentum);
        carry
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{FLOOR, world_of};
    use crate::world::World;

    fn block(name: &str, position: [f64; 3], size: [f64; 3]) -> String {
        let [position, size] = [position, size].map(|[x, y, z]| format!("({x}, {y}, {z})"));
        format!(r#"(name: "{name}", position: {position}, kind: Object(shape: Box(size: {size})))"#)
    }

    fn level(nodes: &[String]) -> World {
        world_of(&format!("nodes: [{FLOOR}, {}]", nodes.join(",")))
    }

    /// Turned by each link, at a slow frame rate.
    fn walk(world: &World, mut walker: Walker, mut velocity: [f64; 3], seconds: f64) -> Walker {
        for _ in 0..(seconds * 5.0) as u32 {
            if let Some(carry) = walker.walk(world.space(), velocity.into(), 0.2) {
                velocity = carry.transform_vector3(velocity.into()).into();
            }
        }
        walker
    }

    fn north(world: &World, x: f64, seconds: f64) -> Walker {
        walk(world, Walker::new(DVec3::new(x, 0.0, 3.0), 0), [0.0, 0.0, -3.0], seconds)
    }

    #[test]
    fn a_thin_wall_a_pole_and_a_table_stop_a_run_and_a_wall_of_pieces_is_slid_along() {
        for (y, size) in [(1.0, [9.0, 2.0, 0.001]), (1.0, [0.02, 2.0, 0.02]), (0.8, [9.0, 0.03, 0.02])] {
            let world = level(&[block("wall", [0.0, y, 0.0], size)]);
            let end = walk(&world, Walker::new(DVec3::Z * 3.0, 0), [0.0, 0.0, -9.0], 1.0).feet;
            assert!(end.distance(DVec3::Z * RADIUS) < 0.02, "{size:?}: {end}");
        }
        let pieces = Vec::from_iter((0..9).map(|x| block(&x.to_string(), [x.into(), 1.0, -0.1], [1.0, 2.0, 0.2])));
        let end = walk(&level(&pieces), Walker::new(DVec3::Z, 0), [2.0, 0.0, -2.0], 3.0).feet;
        assert!(end.distance(DVec3::new(6.0, 0.0, RADIUS)) < 0.01, "{end}");
    }

    #[test]
    fn stairs_are_climbed_and_a_ledge_is_not_but_is_fallen_from() {
        let step = |n: u8| block(&n.to_string(), [0.0, 0.0, f64::from(n) * -0.3 - 4.0], [2.0, 0.4 * f64::from(n), 8.0]);
        let world =
            level(&[(1..=10).map(step).collect(), vec![block("ledge", [5.0, 0.0, -4.0], [2.0, 1.4, 8.0])]].concat());
        let top = north(&world, 0.0, 3.0);
        assert!(top.eye().distance(DVec3::new(0.0, 2.0 + EYE_HEIGHT, -6.0)) < 1e-6, "{top:?}");
        assert!(north(&world, 5.0, 3.0).feet.distance(DVec3::new(5.0, 0.0, RADIUS)) < 0.01);
        let falling = walk(&world, top, [-4.0, 0.0, 0.0], 0.6);
        assert!((1.0..1.8).contains(&falling.feet.y), "{falling:?}");
        assert_eq!(walk(&world, falling, [0.0; 3], 1.0).feet.y, 0.0);
    }

    #[test]
    fn a_slope_is_climbed_up_to_its_limit() {
        for (degrees, is_climbed) in [(45, true), (60, false)] {
            let slope =
                format!(r#"(name: "slope", rotation: ({degrees}, 0, 0), kind: Object(shape: Plane(size: (9, 30))))"#);
            assert_eq!(north(&level(&[slope]), 0.0, 2.0).feet.y > 1.0, is_climbed, "{degrees}");
        }
    }

    fn door(portal: &str, children: &str) -> [String; 2] {
        let door = format!(
            r#"(name: "door", position: (0, 1.1, 0.002), kind: Portal(size: (1.2, 2.2), {portal}), children: [{children}])"#
        );
        [block("house", [0.0, 2.0, -2.0], [6.0, 4.0, 4.0]), door]
    }

    #[test]
    fn a_doorway_in_a_solid_wall_leads_into_its_contents_and_back() {
        let contents =
            [block("cellar", [0.0, -1.9, -5.0], [9.0, 1.0, 10.0]), block("end", [0.0, 0.0, -7.0], [9.0, 4.0, 2.0])];
        let world = level(&door("", &contents.join(",")));
        let inside = north(&world, 0.3, 4.0);
        assert!(inside.room == 1 && inside.feet.distance(DVec3::new(0.3, -0.3, RADIUS - 6.0)) < 0.01, "{inside:?}");
        let back = walk(&world, inside, [0.0, 0.0, 3.0], 3.0);
        assert!(back.room == 0 && back.feet.y == 0.0 && back.feet.z > 2.0, "{back:?}");
        let beside = north(&world, 0.9, 4.0);
        assert!(beside.room == 0 && beside.feet.z > 0.2);
        assert_eq!(north(&level(&door("", "")), 0.0, 4.0).feet.y, 0.0, "there is nothing to fall to");
    }

    #[test]
    fn a_link_carries_the_walker_and_its_heading_out_of_another_wall() {
        let exit =
            r#"(name: "exit", position: (10.002, 1.1, 0), rotation: (0, 90, 0), kind: Portal(size: (1.2, 2.2)))"#;
        let far_side = [block("barn", [9.0, 2.0, 0.0], [2.0, 4.0, 6.0]), exit.to_owned()];
        let end = north(&level(&[door(r#"link: "exit""#, ""), far_side].concat()), 0.3, 3.0);
        assert!(end.room == 0 && end.feet.x > 15.0 && (end.feet.z - 0.3).abs() < 1e-6, "{end:?}");
    }

    #[test]
    fn a_portal_in_the_floor_is_fallen_through() {
        let cellar =
            r#"(name: "cellar", position: (0, 0, -5), rotation: (90, 0, 0), kind: Object(shape: Plane(size: (9, 9))))"#;
        let pit = format!(
            r#"(name: "pit", position: (0, 0.002, 0), rotation: (-90, 0, 0), kind: Portal(size: (2, 2)), children: [{cellar}])"#
        );
        let end = walk(&level(&[pit]), Walker::new(DVec3::ZERO, 0), [0.0; 3], 2.0);
        assert!(end.room == 1 && (end.feet.y + 5.0).abs() < 0.01, "{end:?}");
    }
}
