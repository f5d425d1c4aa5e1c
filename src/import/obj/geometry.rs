use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};

use super::materials::Materials;
use super::statements::{self, numbers, statements, unquoted, without_comment};
use crate::geometry::{Bounds, MeshData, triangulate};
use crate::import::model::checked_mesh;
use crate::import::reader::Reader;
use crate::import::{Model, ModelNode, Part, Result, refuse};
use crate::scene::limits;

/// A model whose middle is further out than this gets an origin of its own, so that f32 holds its shape.
const FAR_FROM_ORIGIN: f64 = 256.0;
const UNNAMED: &str = "unnamed_object";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Normal {
    Given(u32),
    /// The mean of the faces in that smoothing group.
    Smooth(u32),
    Flat,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Corner {
    position: u32,
    uv: Option<u32>,
    normal: Normal,
}

#[derive(Default)]
struct Vertices {
    positions: Vec<DVec3>,
    /// As far as the last vertex that has one.
    colors: Vec<Option<Vec3>>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
}

/// The faces of one object that have one material.
#[derive(Default)]
struct Faces {
    corners: Vec<Corner>,
    sizes: Vec<u32>,
}

pub fn load(file: &Path, reader: &mut Reader) -> Result<Model> {
    let text = statements::text(&reader.read(file, limits::ASSET_BYTES)?);
    let (mut materials, mut vertices) = (Materials::new(reader), Vertices::default());
    let (mut objects, mut looks) = (HashMap::new(), HashMap::new());
    let (mut groups, mut skipped) = (BTreeMap::<(usize, usize), Faces>::new(), BTreeSet::new());
    let (mut object, mut look, mut smoothing, mut group) = (UNNAMED, "", Normal::Flat, None);
    for (line, keyword, rest) in statements(&text) {
        let understood = match keyword {
            "v" | "vt" | "vn" => numbers(rest).and_then(|numbers| vertices.add(keyword, &numbers)),
            "f" => {
                let key = *group.get_or_insert_with(|| (number_of(&mut objects, object), number_of(&mut looks, look)));
                groups.entry(key).or_default().add(without_comment(rest), &vertices, smoothing)
            }
            _ => {
                match keyword {
                    "o" | "g" => {
                        let name = rest.split(" #").next().unwrap_or(rest).trim();
                        (object, group) = (if name.is_empty() { UNNAMED } else { name }, None);
                    }
                    "usemtl" => (look, group) = (unquoted(rest), None),
                    "s" if matches!(without_comment(rest), "off" | "0" | "") => smoothing = Normal::Flat,
                    "s" => smoothing = Normal::Smooth(without_comment(rest).parse().unwrap_or(1)),
                    "mtllib" => materials.read_libraries(file, rest),
                    "curv" | "curv2" | "surf" => _ = skipped.insert("free-form curves and surfaces"),
                    "p" | "l" => _ = skipped.insert("points and lines"),
                    _ => {}
                }
                Some(())
            }
        };
        if understood.is_none() {
            let start: String = rest.chars().take(60).collect();
            refuse!("it is not a valid OBJ file: line {line} cannot be read: {keyword} {start}");
        }
    }

    let middle = Bounds::around(vertices.positions.iter().copied()).centre();
    let origin = if middle.abs().max_element() > FAR_FROM_ORIGIN { middle.round() } else { DVec3::ZERO };
    let (objects, looks) = (in_order(objects), in_order(looks));
    let (nodes, node_of_object) = nodes_for(&objects);
    let groups: BTreeMap<_, _> =
        groups.into_iter().map(|((object, look), faces)| ((node_of_object[object], look), faces)).collect();
    let (mut parts, mut tangled) = (Vec::<Part>::new(), 0);
    for ((node, look), faces) in groups {
        let mesh = checked_mesh(faces.mesh(&vertices, origin, &mut tangled)?)?;
        let primitive = parts.last().filter(|last| last.node == node).map_or(0, |last| last.primitive + 1);
        let (material, model_from_mesh) = (materials.named(looks[look]), DAffine3::from_translation(origin));
        parts.extend((!mesh.triangles.is_empty()).then(|| Part {
            node,
            primitive,
            instance: 0,
            mesh: Arc::clone(&mesh),
            material,
            model_from_mesh,
        }));
    }
    let mut warnings = materials.into_warnings();
    warnings.extend(skipped.into_iter().map(|what| format!("its {what} are left out")));
    warnings.extend((tangled > 0).then(|| format!("faces whose edges cross are drawn as fans: it has {tangled}")));
    Model::new(nodes, parts, warnings)
}

/// The model's nodes, and which of them each object is. Names that are not UTF-8 stand under a node that is named as
/// other programs show them, with a mark for each bad byte, so a `part` may be either.
fn nodes_for(objects: &[&str]) -> (Vec<ModelNode>, Vec<usize>) {
    let mut families = BTreeMap::<usize, (Option<String>, Vec<usize>)>::new();
    let mut first_shown_as = HashMap::new();
    for (object, name) in objects.iter().enumerate() {
        let decoded = percent_encoding::percent_decode_str(name);
        let shown = decoded.clone().decode_utf8().is_err().then(|| decoded.decode_utf8_lossy().into_owned());
        let first = shown.clone().map_or(object, |shown| *first_shown_as.entry(shown).or_insert(object));
        families.entry(first).or_insert((shown, Vec::new())).1.push(object);
    }
    let mut nodes = Vec::new();
    let mut node_of_object = vec![0; objects.len()];
    for (first, (shown, members)) in families {
        let parent = shown.is_some().then_some(nodes.len());
        nodes.extend(shown.map(|name| ModelNode::new(name, None, first, true)));
        for object in members {
            node_of_object[object] = nodes.len();
            nodes.push(ModelNode::new(objects[object].to_owned(), parent, object, false));
        }
    }
    (nodes, node_of_object)
}

/// Names are numbered as they first come.
fn number_of<'a>(known: &mut HashMap<&'a str, usize>, name: &'a str) -> usize {
    let next = known.len();
    *known.entry(name).or_insert(next)
}

fn in_order(numbered: HashMap<&str, usize>) -> Vec<&str> {
    numbered.into_iter().map(|(name, number)| (number, name)).collect::<BTreeMap<_, _>>().into_values().collect()
}

impl Vertices {
    fn add(&mut self, keyword: &str, numbers: &[f64]) -> Option<()> {
        match (keyword, numbers) {
            ("v", &[x, y, z, ref more @ ..]) => {
                if let &[red, green, blue, ..] = more {
                    self.colors.resize(self.positions.len(), None);
                    self.colors.push(Some(DVec3::new(red, green, blue).as_vec3()));
                }
                self.positions.push(DVec3::new(x, y, z));
            }
            ("vt", &[u, ref more @ ..]) => {
                self.uvs.push(Vec2::new(u as f32, 1.0 - *more.first().unwrap_or(&0.0) as f32))
            }
            ("vn", &[x, y, z, ..]) => self.normals.push(DVec3::new(x, y, z).as_vec3()),
            _ => return None,
        }
        Some(())
    }
}

impl Faces {
    fn add(&mut self, corners: &str, vertices: &Vertices, smoothing: Normal) -> Option<()> {
        let first = self.corners.len();
        for corner in corners.split_whitespace() {
            let mut words = corner.split('/');
            // From 1, or backwards from the last so far. Some exporters write 0 for none.
            let mut next = |count: usize| match words
                .next()
                .filter(|word| !word.is_empty())
                .map_or(Ok(0), str::parse::<i64>)
                .ok()?
            {
                0 => Some(None),
                number => u32::try_from(if number > 0 { number - 1 } else { count as i64 + number }).ok().map(Some),
            };
            let (position, uv, normal) =
                (next(vertices.positions.len())??, next(vertices.uvs.len())?, next(vertices.normals.len())?);
            self.corners.push(Corner { position, uv, normal: normal.map_or(smoothing, Normal::Given) });
        }
        self.sizes.push((self.corners.len() - first) as u32);
        Some(())
    }

    /// What only some corners have, the others get too: white, the texture's corner, or their face's normal.
    fn mesh(&self, vertices: &Vertices, origin: DVec3, tangled: &mut usize) -> Result<MeshData> {
        if let Some(corner) = self.corners.iter().find(|corner| corner.position as usize >= vertices.positions.len()) {
            refuse!("a face uses vertex {}, but the file has only {}", corner.position + 1, vertices.positions.len());
        }
        let color_of = |corner: &Corner| vertices.colors.get(corner.position as usize).copied().flatten();
        let uv_of = |corner: &Corner| vertices.uvs.get(corner.uv? as usize).copied();
        let brightest = self.corners.iter().filter_map(color_of).map(Vec3::max_element).reduce(f32::max);
        let has_uvs = self.corners.iter().any(|corner| uv_of(corner).is_some());
        let has_normals = self.corners.iter().any(|corner| corner.normal != Normal::Flat);
        let (mut mesh, mut known, mut smooth) = (MeshData::default(), HashMap::new(), HashMap::<_, DVec3>::new());
        let (mut rest, mut made_from) = (self.corners.as_slice(), Vec::new());
        for (number, &size) in self.sizes.iter().enumerate() {
            let face = rest.split_off(..size as usize).unwrap_or_default();
            let points: Vec<DVec3> =
                face.iter().map(|corner| vertices.positions[corner.position as usize] - origin).collect();
            let area: DVec3 = (2..points.len()).map(|i| (points[i - 1] - points[0]).cross(points[i] - points[0])).sum();
            let mut vertex = |(corner, point): (&Corner, &DVec3)| {
                if let Normal::Smooth(_) = corner.normal {
                    *smooth.entry((corner.position, corner.normal)).or_default() += area;
                }
                *known
                    .entry((*corner, (has_normals && corner.normal == Normal::Flat).then_some(number)))
                    .or_insert_with(|| {
                        mesh.positions.push(point.as_vec3());
                        made_from.push((*corner, area.normalize_or_zero().as_vec3()));
                        made_from.len() as u32 - 1
                    })
            };
            let indices: Vec<u32> = face.iter().zip(&points).map(&mut vertex).collect();
            let cut = triangulate::face(&points).unwrap_or_else(|| {
                *tangled += 1;
                triangulate::fan(points.len())
            });
            mesh.triangles.extend(cut.iter().map(|triangle| triangle.map(|corner| indices[corner])));
        }
        for (corner, flat) in made_from {
            mesh.uvs.extend(has_uvs.then(|| uv_of(&corner).unwrap_or(Vec2::Y)));
            mesh.normals.extend(has_normals.then(|| match corner.normal {
                Normal::Given(index) => vertices.normals.get(index as usize).copied().unwrap_or(flat),
                Normal::Smooth(_) => smooth[&(corner.position, corner.normal)].normalize_or_zero().as_vec3(),
                Normal::Flat => flat,
            }));
            // Scanners write colours up to 255.
            let full = if brightest > Some(2.0) { 255.0 } else { 1.0 };
            let linear = |color: Vec3| (color / full).map(ecolor::linear_from_gamma).extend(1.0);
            mesh.colors.extend(brightest.map(|_| color_of(&corner).map_or(Vec4::ONE, linear)));
        }
        Ok(mesh)
    }
}
