//! A prefab, ready to be drawn or carved.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec2, DVec3, Vec3, Vec3Swizzles};

use super::field::Field;
use crate::geometry::outline_grid::OutlineGrid;
use crate::geometry::{Bounds, MeshData, Outline, Prism, Revision, Ring, flatten, ring};
use crate::import::{self, Drawing, Heightmap, ImportError, Library, Material, Model, refuse};
use crate::scene::{Prefab, PrefabShape, limits, path};

/// How far each level of detail may stray, as a share of the outline's length. Matches `crowds.wgsl`.
const COARSER: [f64; 3] = [1.0 / 400.0, 1.0 / 120.0, 1.0 / 40.0];

pub struct Cutter {
    pub revision: Revision,
    pub name: String,
    pub prefab: Prefab,
    pub form: Form,
    pub bounds: Bounds,
    field: OnceLock<Option<Arc<Field>>>,
    soles: OnceLock<Vec<DVec2>>,
    grid: OnceLock<OutlineGrid>,
    coarser_grids: OnceLock<[OutlineGrid; 3]>,
}

pub enum Form {
    /// A prism from `depth` below the origin to `height` above it.
    Volume(Outline),
    Classic(Box<ThreeMaterials>),
    /// A relief from a picture.
    Stamp(Arc<Field>),
}

/// The meshes of a classic stencil hole.
#[derive(Clone, Default)]
pub struct ThreeMaterials {
    pub reveal: MeshData,
    pub cutout: MeshData,
    pub interior: MeshData,
    /// Without one, the interior takes the colour of the ground.
    pub interior_material: Option<Arc<Material>>,
}

impl Cutter {
    /// An outline that is still being drawn may have no area yet.
    pub fn is_empty(&self) -> bool {
        matches!(&self.form, Form::Volume(outline) if outline.parts.is_empty())
    }

    /// Across its narrower side.
    pub fn width(&self) -> f64 {
        self.bounds.size().xz().min_element()
    }

    /// What a medium makes a relief from. A mesh prefab has none.
    pub fn field(&self) -> Option<Arc<Field>> {
        let make = || match &self.form {
            Form::Volume(outline) => (!self.is_empty()).then(|| Arc::new(Field::of_outline(outline))),
            Form::Stamp(field) => Some(field.clone()),
            Form::Classic(_) => None,
        };
        self.field.get_or_init(make).clone()
    }

    /// Places that must all bear on the ground: the outline's furthest points all round, and some between them.
    pub fn bearing_points(&self) -> &[DVec2] {
        self.soles.get_or_init(|| {
            let (opening, centre) = (self.opening(), self.bounds.centre().xz());
            let furthest = [4, 12, 0, 8, 2, 6, 10, 14, 1, 3, 5, 7, 9, 11, 13, 15].into_iter().filter_map(|sixteenth| {
                let way = DVec2::from_angle(f64::from(sixteenth) * std::f64::consts::TAU / 16.0);
                opening.edges().map(|(point, _)| point).max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
            });
            furthest.clone().chain(furthest.take(4).map(|point| point.midpoint(centre))).collect()
        })
    }

    /// The hole's shape in the ground.
    pub fn opening(&self) -> Outline {
        match &self.form {
            Form::Volume(outline) => outline.clone(),
            Form::Stamp(field) => field.pressed_outline(),
            Form::Classic(meshes) => {
                let reveal = &meshes.reveal;
                let ring = |triangle: u32| reveal.corners(triangle).map(|corner| [corner.x, corner.z]).to_vec();
                Outline::new(&(0..reveal.triangles.len() as u32).map(ring).collect::<Vec<_>>())
            }
        }
    }

    /// Of its opening, which must not be empty.
    pub fn grid(&self) -> &OutlineGrid {
        self.grid.get_or_init(|| OutlineGrid::new(&self.opening()))
    }

    /// On the cells of [`Self::grid`], with ever fewer edges.
    pub fn coarser_grids(&self) -> &[OutlineGrid; 3] {
        self.coarser_grids.get_or_init(|| {
            let (whole, (min, max)) = (self.opening(), self.opening().extent());
            COARSER.map(|share| {
                let coarser = whole.simplified(share * (max - min).max_element());
                self.grid().for_other(if coarser.area() > 0.0 { &coarser } else { &whole })
            })
        })
    }

    /// The opening as it is carved. Every print repeats its points, so curves keep only those that show.
    pub fn carved_opening(&self) -> Outline {
        match self.prefab.shape {
            PrefabShape::Polygon { .. } | PrefabShape::Mesh { .. } | PrefabShape::Stamp { .. } => self.opening(),
            PrefabShape::Svg { .. } | PrefabShape::Drawn { .. } => {
                self.opening().simplified(self.bounds.size().with_y(0.0).max_element() / 2000.0)
            }
        }
    }

    /// As a classic hole. A volume becomes a flat cap over its walls and floor.
    pub fn three_materials(&self) -> ThreeMaterials {
        if let Form::Classic(meshes) = &self.form {
            return ThreeMaterials::clone(meshes);
        }
        let Prism { top, walls, bottom } = Prism::new(&self.opening());
        let sunk = DAffine3::from_translation(DVec3::NEG_Y * self.prefab.depth)
            * DAffine3::from_scale(DVec3::new(1.0, self.prefab.depth, 1.0));
        let (mut reveal, mut interior) = (MeshData::default(), MeshData::default());
        reveal.append(&top, &sunk);
        interior.append(&walls, &sunk);
        interior.append(&bottom, &sunk);
        for triangle in interior.triangles.iter_mut() {
            triangle.swap(1, 2);
        }
        for normal in interior.normals.iter_mut() {
            *normal = Vec3::ZERO - *normal;
        }
        ThreeMaterials { reveal, cutout: interior.clone(), interior, interior_material: None }
    }

    /// Ever coarser outlines, each with how far it strays from the true one. The last is a rectangle of equal area.
    pub fn levels_of_detail(&self) -> Vec<(f64, Outline)> {
        let Form::Volume(outline) = &self.form else { return Vec::new() };
        let (min, max) = outline.extent();
        let span = (max - min).max_element();
        let points = |outline: &Outline| outline.rings().map(Vec::len).sum::<usize>();
        let mut levels = vec![(0.0, outline.clone())];
        for error in COARSER.map(|share| share * span) {
            let coarser = outline.simplified(error);
            if (3..points(&levels[levels.len() - 1].1) * 3 / 4).contains(&points(&coarser)) {
                levels.push((error, coarser));
            }
        }
        let half = (max - min) / 2.0 * (outline.area() / (max - min).element_product()).sqrt();
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, z)| (min.midpoint(max) + half * DVec2::new(x, z)).into());
        levels.push((span / 12.0, Outline::new(&[corners.to_vec()])));
        levels
    }
}

fn three_materials(model: &Model) -> import::Result<ThreeMaterials> {
    let mut meshes = ThreeMaterials::default();
    for (name, mesh) in
        [("reveal", &mut meshes.reveal), ("cutout", &mut meshes.cutout), ("interior", &mut meshes.interior)]
    {
        // Blender numbers a name that is taken, as in "reveal.001".
        let is_named = |part: &&import::Part| {
            part.material.name.split('.').next().is_some_and(|stem| stem.trim().eq_ignore_ascii_case(name))
        };
        for part in model.parts.iter().filter(is_named) {
            mesh.append(&part.mesh, &part.model_from_mesh);
            mesh.uvs.extend(&part.mesh.uvs);
            mesh.uvs.resize(mesh.positions.len(), glam::Vec2::ZERO);
            meshes.interior_material = Some(part.material.clone());
        }
        if mesh.triangles.is_empty() {
            refuse!("it has no faces with a material named \"{name}\"; a hole needs reveal, cutout and interior");
        }
    }
    Ok(meshes)
}

fn form(shape: &PrefabShape, library: &Library) -> import::Result<Form> {
    let in_file = |file: &str, cause| ImportError::because(format!("{file}: {cause}"));
    let rings: Vec<Ring> = match shape {
        PrefabShape::Polygon { points, parts, islands } => {
            std::iter::once(points).chain(parts).chain(islands).map(|points| ring(points)).collect()
        }
        PrefabShape::Drawn { paths } => {
            paths.iter().map(|drawn| flatten(&path::cubics(&drawn.anchors, true), 1e-4)).collect()
        }
        PrefabShape::Svg { .. } | PrefabShape::Mesh { .. } | PrefabShape::Stamp { .. } => Vec::new(),
    };
    if rings.iter().map(Vec::len).sum::<usize>() > limits::OUTLINE_POINTS {
        refuse!("its outline has more than the limit of {} points", limits::OUTLINE_POINTS);
    }
    let outline = match shape {
        PrefabShape::Mesh { file } => {
            return three_materials(&*library.get::<Model>(file)?)
                .map(|meshes| Form::Classic(meshes.into()))
                .map_err(|cause| in_file(file, cause));
        }
        PrefabShape::Stamp { file, size, .. } => {
            return Ok(Form::Stamp(Arc::new(Field::of_stamp(&*library.get::<Heightmap>(file)?, *size))));
        }
        PrefabShape::Polygon { parts, .. } => {
            let (filled, islands) = rings.split_at(1 + parts.len());
            let union = |rings: &[Ring]| Outline::union_of(rings.chunks(1).map(Outline::new));
            union(filled).without(&union(islands))
        }
        PrefabShape::Svg { file, length, parts, turn, mirror } => {
            let drawing = library.get::<Drawing>(file)?;
            drawing.outline(parts.as_deref(), *turn, *mirror).map_err(|cause| in_file(file, cause))?.fitted(*length)
        }
        PrefabShape::Drawn { .. } => return Ok(Form::Volume(Outline::even_odd(&rings))),
    };
    if outline.parts.is_empty() {
        refuse!("its outline has no area");
    }
    Ok(Form::Volume(outline))
}

#[derive(Default)]
pub struct CutterCache(HashMap<String, (Option<Revision>, Arc<Cutter>)>);

impl CutterCache {
    pub fn made(&self, name: &str, prefab: &Prefab) -> Option<Arc<Cutter>> {
        self.0.get(name).map(|(_, cutter)| cutter.clone()).filter(|cutter| cutter.prefab == *prefab)
    }

    pub fn get(&mut self, name: &str, prefab: Prefab, library: &Library) -> import::Result<Arc<Cutter>> {
        let asset = match &prefab.shape {
            PrefabShape::Svg { file, .. } => Some(library.get::<Drawing>(file)?.revision),
            PrefabShape::Mesh { file } => Some(library.get::<Model>(file)?.revision),
            PrefabShape::Stamp { file, .. } => Some(library.get::<Heightmap>(file)?.revision),
            PrefabShape::Polygon { .. } | PrefabShape::Drawn { .. } => None,
        };
        if let Some((_, cutter)) =
            self.0.get(name).filter(|(made_from, cutter)| *made_from == asset && cutter.prefab == prefab)
        {
            return Ok(cutter.clone());
        }
        let cutter = Arc::new(Cutter::new(name, prefab, library)?);
        self.0.insert(name.to_owned(), (asset, cutter.clone()));
        Ok(cutter)
    }
}

impl Cutter {
    pub fn new(name: &str, prefab: Prefab, library: &Library) -> import::Result<Self> {
        let form = form(&prefab.shape, library)?;
        let prism = |(min, max): (DVec2, DVec2)| Bounds {
            min: DVec3::new(min.x, -prefab.depth, min.y),
            max: DVec3::new(max.x, prefab.height, max.y),
        };
        let bounds = match &form {
            Form::Classic(meshes) => [&meshes.reveal, &meshes.cutout, &meshes.interior]
                .map(|mesh| mesh.bounds_under(&DAffine3::IDENTITY))
                .into_iter()
                .collect(),
            Form::Volume(outline) if outline.parts.is_empty() => Bounds::around([DVec3::ZERO]),
            Form::Volume(outline) => prism(outline.extent()),
            Form::Stamp(field) => {
                let corner = (field.origin + field.step / 2.0).as_dvec2();
                prism((corner, -corner))
            }
        };
        Ok(Self {
            revision: Revision::fresh(),
            name: name.to_owned(),
            prefab,
            form,
            bounds,
            field: OnceLock::new(),
            soles: OnceLock::new(),
            grid: OnceLock::new(),
            coarser_grids: OnceLock::new(),
        })
    }
}
