//! Rays and swept spheres against placed meshes, in world space and from either side of a triangle.

use std::hint::select_unpredictable;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3Swizzles};

use super::{Bounds, Mesh};

/// How far outside a triangle, as a share of its size, a ray still hits it. This closes the seams between neighbours.
const SEAM: f64 = 1e-7;
/// A ray that starts on a surface hits it, whichever way the sums round.
const ON_SURFACE: f64 = 1e-9;
const CACHED_TRIANGLES: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// In lengths of the ray's direction.
    pub along: f64,
    pub point: DVec3,
    /// The triangle's unit normal, on the side that the ray came from.
    pub normal: DVec3,
    pub is_front: bool,
    /// Its solid's.
    pub surface: u32,
}

/// A mesh placed in the world.
#[derive(Clone)]
pub struct Solid {
    pub mesh: Arc<Mesh>,
    pub world_from_mesh: DAffine3,
    mesh_from_world: DAffine3,
    pub bounds: Bounds,
    /// Whether straight down in the world is along Y in the mesh.
    upright: bool,
    /// What it is made of, as its owner numbers that. 0 is nothing in particular.
    pub surface: u32,
}

impl PartialEq for Solid {
    fn eq(&self, other: &Self) -> bool {
        self.mesh.revision == other.mesh.revision
            && self.world_from_mesh == other.world_from_mesh
            && self.surface == other.surface
    }
}

impl Solid {
    pub fn new(mesh: Arc<Mesh>, world_from_mesh: DAffine3) -> Self {
        let mesh_from_world = world_from_mesh.inverse();
        let up = mesh_from_world.matrix3.y_axis;
        let bounds = mesh.bounds.transformed(&world_from_mesh);
        Self {
            mesh,
            world_from_mesh,
            mesh_from_world,
            bounds,
            upright: up.xz().length() <= 1e-12 * up.y.abs(),
            surface: 0,
        }
    }

    pub fn with_surface(self, surface: u32) -> Self {
        Self { surface, ..self }
    }

    /// A model may scale a part to nothing, which no ray can hit.
    fn is_flattened(&self) -> bool {
        !self.mesh_from_world.is_finite()
    }

    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.mesh.corners(triangle).map(|corner| self.world_from_mesh.transform_point3(corner))
    }

    /// Whether its search structures take long to build, and do not stay in the cache.
    fn is_large(&self) -> bool {
        self.mesh.heightfield().is_none() && self.mesh.triangle_count() > CACHED_TRIANGLES
    }

    /// Builds what [`Self::cast_down`] needs, so that threads do not queue for it.
    pub fn prepare_for_drops(&self) {
        if self.is_large() && (!self.upright || self.mesh.drop_grid().is_none()) {
            self.mesh.tree();
        }
    }

    /// [`Self::cast_down`] from each of many origins, only quicker.
    pub fn cast_all_down(&self, origins: &[DVec3], reach: f64) -> Vec<Option<Hit>> {
        let has_grid = self.upright && self.mesh.heightfield().is_none();
        let Some(grid) = has_grid.then(|| self.mesh.drop_grid()).flatten() else {
            return origins.iter().map(|&origin| self.cast_down(origin, reach)).collect();
        };
        let starts = Vec::from_iter(origins.iter().map(|&origin| self.mesh_from_world.transform_point3(origin)));
        let down = -self.mesh_from_world.matrix3.y_axis.y;
        let nearest = |(places, &from): (Option<&[u32]>, &DVec3)| {
            // A cell's faces are in the order of their triangles, so the first of two at one height wins.
            let nearer = |best: (f64, u32), &place: &u32| {
                let along = vertical_ray_triangle(from, down, grid.face(place).corners());
                select_unpredictable(along < best.0, (along, place), best)
            };
            Some(places?.iter().fold((f64::INFINITY, 0), nearer))
        };
        let found = Vec::from_iter(grid.places_at(&starts).into_iter().zip(&starts).map(nearest));
        let hit = |(found, &origin): (Option<(f64, u32)>, &DVec3)| match found {
            Some((along, place)) => {
                (along <= reach).then(|| self.hit(origin, DVec3::NEG_Y, along, grid.face(place).corners()))
            }
            None => self.cast_down(origin, reach),
        };
        found.into_iter().zip(origins).map(hit).collect()
    }

    pub fn cast(&self, origin: DVec3, direction: DVec3, reach: f64) -> Option<Hit> {
        if self.is_flattened() {
            return None;
        }
        let (from, towards) = (self.mesh_from_world.transform_point3(origin), self.mesh_from_world.matrix3 * direction);
        let (along, triangle) = self.mesh.cast(from, towards, reach)?;
        Some(self.hit(origin, direction, along, self.mesh.corners(triangle)))
    }

    /// The same as a cast straight down, only quicker.
    #[inline(always)]
    pub fn cast_down(&self, origin: DVec3, reach: f64) -> Option<Hit> {
        if self.upright {
            let (from, down) = (self.mesh_from_world.transform_point3(origin), -self.mesh_from_world.matrix3.y_axis);
            let mut nearest: Option<(f64, u32, [DVec3; 3])> = None;
            let mut try_face = |triangle: u32, corners: [DVec3; 3]| {
                let along = vertical_ray_triangle(from, down.y, corners);
                if along <= reach
                    && nearest.is_none_or(|(best, its_triangle, _)| (along, triangle) < (best, its_triangle))
                {
                    nearest = Some((along, triangle, corners));
                }
            };
            let is_complete = if let Some(field) = self.mesh.heightfield() {
                field.faces_at(from.xz(), try_face);
                true
            } else {
                let grid = self.mesh.drop_grid();
                grid.is_some_and(|grid| grid.faces_at(from.xz(), |face| try_face(face.triangle, face.corners())))
            };
            if is_complete {
                let (along, _, corners) = nearest?;
                return Some(self.hit(origin, DVec3::NEG_Y, along, corners));
            }
        }
        self.cast(origin, DVec3::NEG_Y, reach)
    }

    #[inline(always)]
    fn hit(&self, origin: DVec3, direction: DVec3, along: f64, [a, b, c]: [DVec3; 3]) -> Hit {
        let normal = self.mesh_from_world.matrix3.mul_transpose_vec3((b - a).cross(c - a)).normalize_or(-direction);
        let is_front = normal.dot(direction) < 0.0;
        Hit {
            along,
            point: origin + direction * along,
            normal: if is_front { normal } else { -normal },
            is_front,
            surface: self.surface,
        }
    }

    /// The triangles that may lie in boxes that `wanted` accepts, in world space.
    pub fn candidates<'a>(&'a self, wanted: impl Fn(Bounds) -> bool + 'a) -> impl Iterator<Item = u32> {
        self.mesh.candidates(move |bounds| wanted(bounds.transformed(&self.world_from_mesh)))
    }

    /// Whether a sphere touches the mesh anywhere on its way from `from` to `to`.
    pub fn touches_capsule(&self, from: DVec3, to: DVec3, radius: f64) -> bool {
        let is_near = |bounds: Bounds| bounds.grown(radius).meets_segment(from, to);
        let mut near = self.candidates(is_near).map(|triangle| self.corners(triangle));
        near.any(|corners| is_near(Bounds::around(corners)) && segment_triangle_distance(from, to, corners) <= radius)
    }

    /// The share of the way from `from` to `to` at which a moving sphere first touches the mesh, and where it does.
    pub fn sweep(&self, from: DVec3, to: DVec3, radius: f64) -> Option<(f64, DVec3)> {
        if !self.bounds.grown(radius).meets_segment(from, to) || !self.touches_capsule(from, to, radius) {
            return None;
        }
        let (mut free, mut touching) = (0.0, 1.0);
        for _ in 0..20 {
            let middle = (free + touching) / 2.0;
            let touches = self.touches_capsule(from.lerp(to, free), from.lerp(to, middle), radius);
            *(if touches { &mut touching } else { &mut free }) = middle;
        }
        let centre = from.lerp(to, touching);
        let near = self.candidates(|bounds| bounds.distance_to(centre) <= radius * 1.01);
        let points = near.map(|triangle| nearest_on_triangle(centre, self.corners(triangle)));
        Some((touching, points.min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre))).unwrap_or(centre)))
    }
}

fn ahead(along: f64) -> Option<f64> {
    (along >= -ON_SURFACE).then_some(along.max(0.0))
}

#[inline]
fn inside(u: f64, v: f64, whole: f64) -> bool {
    (whole > 0.0) & (u >= -SEAM * whole) & (v >= -SEAM * whole) & (u + v <= (1.0 + SEAM) * whole)
}

pub fn ray_triangle(origin: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<f64> {
    let (ab, ac, from_a) = (b - a, c - a, origin - a);
    let normal = ab.cross(ac);
    let facing = -direction.dot(normal);
    if facing * facing <= 1e-20 * normal.length_squared() * direction.length_squared() {
        return None;
    }
    let across = from_a.cross(direction);
    inside(ac.dot(across) / facing, -ab.dot(across) / facing, 1.0).then(|| ahead(from_a.dot(normal) / facing))?
}

/// Not a number for a miss. It has no branch, since which of a cell's triangles is hit cannot be guessed.
#[inline]
fn vertical_ray_triangle(origin: DVec3, direction_y: f64, [a, b, c]: [DVec3; 3]) -> f64 {
    let (ab, ac, from_a) = (b - a, c - a, origin - a);
    let signed_area = ab.xz().perp_dot(ac.xz());
    let (area, sign) = (signed_area.abs(), 1.0_f64.copysign(signed_area));
    let (u, v) = (from_a.xz().perp_dot(ac.xz()) * sign, ab.xz().perp_dot(from_a.xz()) * sign);
    let along = (ab.y * u + ac.y * v - from_a.y * area) / (direction_y * area);
    select_unpredictable(inside(u, v, area) & (along >= -ON_SURFACE), along.max(0.0), f64::NAN)
}

pub fn nearest_on_segment(point: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    let run = to - from;
    from + run * ((point - from).dot(run) / run.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

pub fn nearest_on_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> DVec3 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return point - (point - a).project_onto(normal);
    }
    let on_edges = edges.map(|(from, to)| nearest_on_segment(point, from, to));
    on_edges.into_iter().min_by(|p, q| p.distance_squared(point).total_cmp(&q.distance_squared(point))).unwrap_or(a)
}

fn segment_distance((p, p_end): (DVec3, DVec3), (q, q_end): (DVec3, DVec3)) -> f64 {
    let across = (p_end - p).cross(q_end - q);
    let share = (q - p).cross(q_end - q).dot(across) / across.length_squared().max(f64::MIN_POSITIVE);
    let on_q = nearest_on_segment(p.lerp(p_end, share.clamp(0.0, 1.0)), q, q_end);
    on_q.distance(nearest_on_segment(on_q, p, p_end))
}

pub fn segment_triangle_distance(from: DVec3, to: DVec3, triangle: [DVec3; 3]) -> f64 {
    if ray_triangle(from, to - from, triangle).is_some_and(|along| along <= 1.0) {
        return 0.0;
    }
    let [a, b, c] = triangle;
    let to_edges = [(a, b), (b, c), (c, a)].map(|edge| segment_distance((from, to), edge));
    let to_face = [from, to].map(|end| end.distance(nearest_on_triangle(end, triangle)));
    to_edges.into_iter().chain(to_face).fold(f64::INFINITY, f64::min)
}

#[cfg(test)]
mod tests {
    use glam::{DQuat, Vec3};
    use parry3d::query::{Ray, RayCast};
    use parry3d::shape::TriMesh;

    use super::*;
    use crate::geometry::{Heightfield, Heightmap, MeshData, shapes};
    use crate::testing::random_vector;

    /// As a heightfield, and as a list of triangles.
    fn hills(rng: &mut fastrand::Rng) -> [Arc<Mesh>; 2] {
        let map = Heightmap::new(33, (0..33 * 27).map(|_| rng.f32()).collect());
        let field = Mesh::of_heights(Heightfield::new(Arc::new(map), Vec3::new(22.4, 1.0, 22.4)));
        [Mesh::new(MeshData::clone(&field)), field].map(Arc::new)
    }

    #[test]
    fn a_heightfield_stops_rays_and_spheres_where_its_triangles_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        let transform = DAffine3::from_scale_rotation_translation(
            DVec3::new(1.0, -3.0, 2.0),
            DQuat::from_rotation_z(0.2),
            DVec3::X,
        );
        let ([listed, field], mut hits) = (hills(&mut rng).map(|mesh| Solid::new(mesh, transform)), 0);
        assert_eq!(listed.bounds, field.bounds);
        for _ in 0..400 {
            let (from, to) = (random_vector(&mut rng, 15.0), random_vector(&mut rng, 15.0));
            let hit = listed.cast(from, to - from, 1.0);
            assert_eq!(field.cast(from, to - from, 1.0), hit);
            assert_eq!(field.touches_capsule(from, to, 0.4), listed.touches_capsule(from, to, 0.4));
            hits += usize::from(hit.is_some());
        }
        assert!(hits > 100, "{hits}");
    }

    #[test]
    fn drops_agree_with_parry_on_upright_tilted_and_mirrored_ground() {
        let mut rng = fastrand::Rng::with_seed(2);
        let poses = [
            (DVec3::ONE, DQuat::IDENTITY),
            (DVec3::new(-2.0, -0.5, 1.0), DQuat::from_rotation_y(0.7)),
            (DVec3::new(1.0, 2.0, 1.5), DQuat::from_rotation_z(0.3)),
        ];
        for (mesh, (scale, rotation)) in hills(&mut rng).iter().flat_map(|mesh| poses.map(|pose| (mesh, pose))) {
            let transform = DAffine3::from_scale_rotation_translation(scale, rotation, DVec3::new(1.0, -2.0, 3.0));
            let solid = Solid::new(mesh.clone(), transform);
            let placed = mesh.positions.iter().map(|point| transform.transform_point3(point.as_dvec3()).as_vec3());
            let reference = TriMesh::new(placed.collect(), mesh.triangles.clone()).unwrap();
            let mut hits = 0;
            for _ in 0..2000 {
                let origin = random_vector(&mut rng, 15.0).with_y(20.0);
                let theirs =
                    reference.cast_local_ray_and_get_normal(&Ray::new(origin.as_vec3(), Vec3::NEG_Y), 50.0, false);
                let ours = solid.cast_down(origin, 50.0);
                assert_eq!(ours.is_some(), theirs.is_some(), "at {origin}");
                assert_eq!(solid.cast_all_down(&[origin], 50.0), [ours]);
                if let (Some(ours), Some(theirs)) = (ours, theirs) {
                    assert!((ours.along - f64::from(theirs.time_of_impact)).abs() < 1e-4);
                    assert!(ours.normal.y > 0.0 && ours.normal.as_vec3().dot(theirs.normal).abs() > 0.9999);
                    hits += 1;
                }
            }
            assert!(hits > 500);
        }
    }

    #[test]
    fn no_ray_slips_through_a_vertex_or_an_edge() {
        let meshes = hills(&mut fastrand::Rng::with_seed(3));
        let rotations = [DQuat::IDENTITY, DQuat::from_rotation_y(0.6), DQuat::from_rotation_x(0.01)];
        for (mesh, rotation) in meshes.iter().flat_map(|mesh| rotations.map(|rotation| (mesh, rotation))) {
            let solid = Solid::new(mesh.clone(), DAffine3::from_quat(rotation));
            for triangle in 0..mesh.triangles.len() as u32 {
                let [a, b, c] = solid.corners(triangle);
                for point in [a, a.midpoint(b), b.midpoint(c)] {
                    let hit = solid.cast_down(point + DVec3::Y * 2.0, 5.0).expect("a hit");
                    assert!(hit.point.distance(point) < 1e-6);
                }
            }
        }
    }

    #[test]
    fn a_sphere_stops_one_radius_from_a_huge_turned_wall() {
        let turn = DQuat::from_euler(glam::EulerRot::YXZ, 0.4, 0.5, 0.6);
        let wall = Solid::new(Arc::new(shapes::plane(glam::Vec2::splat(500.0))), DAffine3::from_quat(turn));
        let (from, on_wall) = (turn * DVec3::new(3.0, 10.0, 7.0), turn * DVec3::new(3.0, 0.0, 7.0));
        let (share, point) = wall.sweep(from, on_wall, 0.3).unwrap();
        assert!((share - 0.97).abs() < 1e-5 && point.distance(on_wall) < 1e-4);
        assert_eq!(wall.sweep(from, from.lerp(on_wall, 0.9699), 0.3), None);
    }

    #[test]
    fn the_distance_from_a_segment_is_the_least_of_its_points() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let [from, to, a, b, c] = [(); 5].map(|()| random_vector(&mut rng, 1.0));
            let points = (0..=1000).map(|i| from.lerp(to, f64::from(i) / 1000.0));
            let least = points.map(|p| p.distance(nearest_on_triangle(p, [a, b, c]))).fold(f64::INFINITY, f64::min);
            let distance = segment_triangle_distance(from, to, [a, b, c]);
            assert!(distance <= least + 1e-12 && least - distance < 2e-3);
        }
    }
}
