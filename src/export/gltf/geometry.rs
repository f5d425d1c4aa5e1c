//! A primitive's vertices with every attribute that they have, to be carved and written anew.

use glam::{DMat3, DVec3, Vec3, Vec4, Vec4Swizzles};
use serde_json::{Map, Value, json};

use super::file::{Flavor, GltfFile, Usage};
use crate::export::carve::{Carving, NewVertex};
use crate::geometry::MeshData;
use crate::import;
use crate::import::gltf::json::{entries, index, list};
use crate::import::gltf::{AccessorCache, Component, Primitive, Source, Values, renumber};

/// An attribute that only carving knows: the colour that is added.
pub const PAINT: &str = "paint";

type Attributes = Vec<(String, Values)>;

pub struct Geometry {
    pub attributes: Attributes,
    targets: Vec<Attributes>,
    pub triangles: Vec<[u32; 3]>,
}

fn floats<T: bytemuck::Pod>(name: &str, vectors: &[T]) -> Option<(String, Values)> {
    (!vectors.is_empty())
        .then(|| (name.to_owned(), Values::floats(bytemuck::cast_slice(vectors).to_vec(), size_of::<T>() / 4)))
}

/// A number that names something has no values between.
fn is_whole(name: &str, values: &Values) -> bool {
    let is_stored_whole = values.component != Component::F32 && !values.is_normalized;
    name.starts_with("JOINTS_")
        || name.starts_with("_FEATURE_ID")
        || name == "_BATCHID"
        || (name.starts_with('_') && is_stored_whole)
}

/// Texture coordinates go on past a triangle's edge, and all else stops at it.
fn weights_for(name: &str, vertex: &NewVertex) -> Vec3 {
    if name.starts_with("TEXCOORD_") {
        return vertex.weights;
    }
    vertex.weights.max(Vec3::ZERO) / vertex.weights.max(Vec3::ZERO).element_sum()
}

fn blend(name: &str, values: &mut Values, triangles: &[[u32; 3]], vertices: &[NewVertex]) {
    let is_whole = is_whole(name, values);
    for vertex in vertices {
        let weights = weights_for(name, vertex);
        let weights = if is_whole { Vec3::AXES[weights.max_position()] } else { weights };
        for axis in 0..values.width {
            let corners = triangles[vertex.triangle as usize].map(|corner| values.element(corner as usize)[axis]);
            values.numbers.push(weights.dot(corners.into()));
        }
    }
}

/// A triangle's sides, and a normal that grows as they do.
fn frame([a, b, c]: [DVec3; 3]) -> DMat3 {
    let across = (b - a).cross(c - a);
    DMat3::from_cols(b - a, c - a, across / across.length().sqrt())
}

impl Geometry {
    pub fn of_mesh(mesh: &MeshData) -> Self {
        let attributes = [
            floats("POSITION", &mesh.positions),
            floats("NORMAL", &mesh.normals),
            floats("TEXCOORD_0", &mesh.uvs),
            floats("COLOR_0", &mesh.colors),
        ];
        Self {
            attributes: attributes.into_iter().flatten().collect(),
            targets: Vec::new(),
            triangles: mesh.triangles.clone(),
        }
    }

    /// Its vertices and triangles are numbered as those of the mesh that was imported from it.
    pub fn of_primitive(source: &Source, json: &Value, cache: &mut AccessorCache) -> import::Result<Self> {
        let (primitive, mut attributes, mut targets) = (Primitive::read(source, json)?, Vec::new(), Vec::new());
        for (name, _) in entries(&json["attributes"]) {
            attributes.extend(primitive.attribute(name, cache)?.map(|values| (name.clone(), values)));
        }
        for target in list(&json["targets"]) {
            let mut shifts = Vec::new();
            for (name, accessor) in entries(target).filter_map(|(name, accessor)| Some((name, index(accessor)?))) {
                shifts.extend(primitive.values(accessor, cache)?.map(|values| (name.clone(), values)));
            }
            targets.push(shifts);
        }
        Ok(Self { attributes, targets, triangles: primitive.triangles })
    }

    pub fn get(&self, name: &str) -> Option<&Values> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, values)| values)
    }

    fn get_mut(&mut self, name: &str) -> Option<&mut Values> {
        self.attributes.iter_mut().find(|(known, _)| known == name).map(|(_, values)| values)
    }

    /// Adds an attribute that it lacks.
    pub fn ensure<T: bytemuck::Pod>(&mut self, name: &str, vectors: &[T]) {
        if self.get(name).is_none() {
            self.attributes.extend(floats(name, vectors));
        }
    }

    pub fn take(&mut self, name: &str) -> Option<Values> {
        self.attributes.extract_if(.., |(known, _)| known == name).next().map(|(_, values)| values)
    }

    /// The same vertices.
    pub fn with_triangles(&self, triangles: Vec<[u32; 3]>) -> Self {
        Self { attributes: self.attributes.clone(), targets: self.targets.clone(), triangles }
    }

    /// A material with a texture needs some.
    pub fn ensure_uvs(&mut self, mesh: &MeshData) {
        let uvs = (0..mesh.positions.len()).map(|vertex| mesh.uvs.get(vertex).copied().unwrap_or_default());
        self.ensure("TEXCOORD_0", &Vec::from_iter(uvs));
    }

    /// `posed` is the mesh that was carved. A skin or morph weights may have moved it from where these vertices are.
    pub fn carve(&mut self, carving: &Carving, posed: &MeshData) {
        let own = posed.positions.len();
        if self.get("COLOR_0").is_none() && carving.vertices.iter().any(|vertex| vertex.shade != Vec3::ONE) {
            self.attributes.extend(floats("COLOR_0", &vec![Vec3::ONE; own]));
        }
        for (name, values) in self.attributes.iter_mut().chain(self.targets.iter_mut().flatten()) {
            blend(name, values, &self.triangles, &carving.vertices);
        }
        let unposed = |vertex: &NewVertex| {
            let (positions, corners) = (self.get("POSITION")?, posed.corners(vertex.triangle));
            let at_rest = self.triangles[vertex.triangle as usize]
                .map(|corner| positions.vector(corner as usize).xyz().as_dvec3());
            let back = Some(frame(at_rest) * frame(corners).inverse())
                .filter(|back| at_rest != corners && back.is_finite())?;
            let normal = vertex.normal.map(|normal| back.inverse().mul_transpose_vec3(normal.as_dvec3()).as_vec3());
            Some((at_rest[0] + back * (vertex.position - corners[0]), normal))
        };
        let placed: Vec<_> =
            carving.vertices.iter().map(|vertex| unposed(vertex).unwrap_or((vertex.position, vertex.normal))).collect();
        self.change("POSITION", own, |new, _| placed[new].0.as_vec3().extend(1.0));
        self.change("NORMAL", own, |new, smooth| placed[new].1.map_or(smooth, |normal| normal.extend(1.0)));
        self.change("COLOR_0", own, |new, color| {
            (color * carving.vertices[new].shade.extend(1.0)).clamp(Vec4::ZERO, Vec4::ONE)
        });
        self.change(PAINT, own, |new, paint| {
            (paint.xyz() * carving.vertices[new].shade + carving.vertices[new].paint).extend(1.0)
        });
        let normals = self.get("NORMAL").cloned();
        self.change("TANGENT", own, |new, tangent| {
            let Some(normal) = normals.as_ref().and_then(|normals| normals.vector(own + new).xyz().try_normalize())
            else {
                return tangent;
            };
            let flat = Some(tangent.xyz().reject_from_normalized(normal)).filter(|flat| flat.length() > 1e-3);
            flat.unwrap_or_else(|| normal.any_orthonormal_vector()).extend(tangent.w)
        });
        self.share_out_joints(own, &carving.vertices);

        self.triangles = carving.triangles_after(&self.triangles);
        if let Some((posed, then)) = &carving.then {
            self.carve(then, posed);
        }
    }

    /// Changes an attribute from vertex `first` on. Those are counted from 0 for `changed`.
    pub fn change(&mut self, name: &str, first: usize, changed: impl Fn(usize, Vec4) -> Vec4) {
        let Some(values) = self.get_mut(name).filter(|values| values.width <= 4) else { return };
        for (vertex, width) in (first..values.count()).zip(std::iter::repeat(values.width)) {
            let vector = changed(vertex - first, values.vector(vertex)).to_array();
            values.numbers[vertex * width..][..width].copy_from_slice(&vector[..width]);
        }
    }

    /// Gives each new vertex the joints that weigh most on its triangle's corners.
    fn share_out_joints(&mut self, own: usize, vertices: &[NewVertex]) {
        let set = |set: usize| self.get(&format!("JOINTS_{set}")).zip(self.get(&format!("WEIGHTS_{set}")));
        let sets: Vec<_> = (0..).map_while(set).collect();
        let heaviest = |vertex: &NewVertex| {
            let mut sums = std::collections::BTreeMap::<u32, f32>::new();
            for (corner, share) in
                self.triangles[vertex.triangle as usize].into_iter().zip(weights_for("", vertex).to_array())
            {
                for (joint, weight) in sets.iter().flat_map(|(joints, weights)| {
                    joints.element(corner as usize).iter().zip(weights.element(corner as usize))
                }) {
                    *sums.entry(*joint as u32).or_default() += weight * share;
                }
            }
            let mut sums: Vec<_> = sums.into_iter().filter(|(_, weight)| *weight > 0.0).collect();
            sums.sort_by(|a, b| b.1.total_cmp(&a.1));
            sums.resize(4 * sets.len(), (0, 0.0));
            let total = sums.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
            Vec::from_iter(sums.into_iter().map(|(joint, weight)| [joint as f32, weight / total]))
        };
        let (count, shares) = (sets.len(), Vec::from_iter(vertices.iter().filter(|_| !sets.is_empty()).map(heaviest)));
        for set in 0..count {
            for (which, name) in ["JOINTS", "WEIGHTS"].into_iter().enumerate() {
                self.change(&format!("{name}_{set}"), own, |new, _| {
                    Vec4::from_array(std::array::from_fn(|slot| shares[new][4 * set + slot][which]))
                });
            }
        }
    }

    /// A primitive with only the vertices in use, still without its material. None if it has no triangles.
    pub fn write(mut self, file: &mut GltfFile) -> Option<Value> {
        // glTF says that a mesh with no normals is flat shaded, but Godot gives it one normal all over.
        if file.flavor == Flavor::Godot && self.get("NORMAL").is_none() {
            self.facet();
        }
        self.write_as_it_is(file)
    }

    /// Gives each triangle vertices of its own, with its normal.
    fn facet(&mut self) {
        let Some(positions) = self.get("POSITION") else { return };
        let normal = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| positions.vector(corner as usize).xyz());
            [(b - a).cross(c - a); 3]
        };
        let normals = floats("NORMAL", &Vec::from_iter(self.triangles.iter().flat_map(normal)));
        for (_, values) in self.attributes.iter_mut().chain(self.targets.iter_mut().flatten()) {
            *values = values.picked(self.triangles.as_flattened().iter().map(|&vertex| vertex as usize));
        }
        self.attributes.extend(normals);
        for (vertex, number) in self.triangles.as_flattened_mut().iter_mut().zip(0..) {
            *vertex = number;
        }
    }

    pub fn write_as_it_is(mut self, file: &mut GltfFile) -> Option<Value> {
        let count = self.get("POSITION").filter(|_| !self.triangles.is_empty())?.count();
        self.change("NORMAL", 0, |_, normal| normal.xyz().normalize_or(Vec3::Y).extend(1.0));
        self.change("TANGENT", 0, |_, tangent| tangent.xyz().normalize_or(Vec3::X).extend(1.0_f32.copysign(tangent.w)));
        let used = renumber(self.triangles.as_flattened_mut(), count);
        let mut written = |attributes: &Attributes| {
            let accessor = |(name, values): &(String, Values)| {
                let picked = values.picked(used.iter().map(|&vertex| vertex as usize));
                (name.clone(), file.values(&picked, is_whole(name, values), Usage::Vertices).into())
            };
            Value::Object(Map::from_iter(attributes.iter().map(accessor)))
        };
        let mut primitive = json!({ "attributes": written(&self.attributes) });
        if !self.targets.is_empty() {
            primitive["targets"] = self.targets.iter().map(written).collect();
        }
        primitive["indices"] = file.indices(&self.triangles).into();
        Some(primitive)
    }
}
