//! The decals' atlas as picture files beside a baked file, for an engine's own decal and terrain tools.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use glam::{DVec2, DVec3};
use image::DynamicImage;
use rayon::prelude::*;
use serde::Serialize;

use super::decals::{Atlas, Plan};
use super::options::Options;
use crate::files::{self, Batch, Receipt};
use crate::level::rounded;
use crate::progress::Progress;
use crate::world::{NodeId, World};
use crate::{Error, pictures};

const MAPS: [&str; 4] = ["color", "normal", "surface", "height"];
const RECEIPT: &str = "checksums.txt";

#[derive(Serialize)]
pub struct BakedAtlas {
    /// Each map's file, from the baked file's folder.
    pages: Vec<BTreeMap<&'static str, String>>,
    height_range: f64,
    cells: Vec<Cell>,
    /// For each track, the cell that each of its grooves starts with.
    grooves: BTreeMap<String, Vec<Option<usize>>>,
    #[serde(skip)]
    by_mark: HashMap<(NodeId, String, [u64; 3]), usize>,
}

/// Its corners are the top left and the bottom right.
#[derive(Serialize)]
struct Cell {
    page: usize,
    texels: [DVec2; 2],
    /// As `(x, z)` in its prefab, or across and along its groove.
    metres: [DVec2; 2],
}

fn bits(origin: DVec3) -> [u64; 3] {
    origin.to_array().map(f64::to_bits)
}

impl BakedAtlas {
    /// That of a node's mark, by its prefab or its tread and by its place.
    pub fn cell_of(&self, node: NodeId, foot: &str, origin: DVec3) -> Option<usize> {
        self.by_mark.get(&(node, foot.to_owned(), bits(origin))).copied()
    }

    /// With warnings.
    pub fn stage(
        batch: &mut Batch,
        world: &World,
        baked: &Path,
        options: Options,
        progress: &Progress,
    ) -> Result<(Self, Vec<String>), Error> {
        let plan = Plan::of_cells(world, options)?;
        let atlas = Atlas::bake(&plan, progress)?;
        let range = atlas.height_range();
        let maps = atlas.pages.iter().enumerate().flat_map(|(number, page)| {
            let maps: [DynamicImage; 4] = [
                page.color().into(),
                page.normal(options.flip_green).into(),
                page.surface().into(),
                page.height(range).into(),
            ];
            MAPS.map(|map| format!("{map}_{number}.png")).into_iter().zip(maps)
        });
        let encode = |(name, picture): (String, DynamicImage)| Ok((name, pictures::encode_small(picture)?));
        let encoded: Vec<_> = Vec::from_iter(maps).into_par_iter().map(encode).collect::<Result<_, Error>>()?;
        let name = format!("{}.decals", baked.file_name().unwrap_or_default().to_string_lossy());
        let mut warnings = stage_pictures(batch, &files::folder_of(baked).join(&name), &encoded)?;
        warnings.extend(plan.warnings.iter().cloned());

        let page = |number: usize| MAPS.into_iter().map(|map| (map, format!("{name}/{map}_{number}.png"))).collect();
        let cell = |picture: usize| {
            let (whole, scale) = plan.pictures[picture].area_and_scale();
            let (page, texels) = atlas.locate(&plan, picture, whole);
            Cell { page, texels: texels.map(DVec2::round), metres: whole.map(|corner| (corner / scale).map(rounded)) }
        };
        let by_mark = plan.cells.iter().enumerate().filter_map(|(place, cell)| {
            let (group, mark) = plan.list.get(place);
            Some(((group.node, group.foot.clone(), bits(mark.origin)), (*cell)?))
        });
        let mut listed = Self {
            pages: (0..atlas.pages.len()).map(page).collect(),
            height_range: rounded(range.into()),
            cells: (0..plan.pictures.len()).map(cell).collect(),
            grooves: BTreeMap::new(),
            by_mark: by_mark.collect(),
        };
        for track in &world.tracks {
            let cells = track
                .grooves
                .iter()
                .map(|groove| listed.cell_of(track.node, &track.track.tread, groove.points[0]))
                .collect();
            listed.grooves.insert(world.name(track.node).to_owned(), cells);
        }
        Ok((listed, warnings))
    }
}

/// A picture that somebody has painted on is set aside, with a warning.
fn stage_pictures(batch: &mut Batch, folder: &Path, pictures: &[(String, Vec<u8>)]) -> Result<Vec<String>, Error> {
    let earlier = Receipt::load(&folder.join(RECEIPT));
    let (mut receipt, mut warnings) = (Receipt::default(), Vec::new());
    for (name, bytes) in pictures {
        let file = folder.join(name);
        if std::fs::read(&file).is_ok_and(|old| old != *bytes && !earlier.vouches_for(name, &old)) {
            warnings.push(format!("{name} was edited and is now {}", batch.back_up(&file)?.display()));
        }
        batch.provide(&file, bytes)?;
        receipt.note(name, bytes);
    }
    for name in earlier.checksums.keys().filter(|name| !receipt.checksums.contains_key(*name) && name.ends_with(".png"))
    {
        if std::fs::read(folder.join(name)).is_ok_and(|old| earlier.vouches_for(name, &old)) {
            batch.remove(&folder.join(name));
        }
    }
    batch.provide(&folder.join(RECEIPT), receipt.to_string().as_bytes())?;
    Ok(warnings)
}
