use std::io::Read;
use std::path::Path;

use glam::Vec3;
use usvg::roxmltree;

use super::census;
use super::figures::{Figure, FigureReader, painted, rectangle};
use super::strokes::Stroke;
use crate::geometry::{Outline, Revision, Ring};
use crate::import::library::Asset;
use crate::import::reader::Reader;
use crate::import::{ImportError, Result, refuse};
use crate::scene::limits;

/// A shape that covers this much of the page is a backdrop or a frame.
const BACKDROP_SHARE: f64 = 0.97;
/// How far a channel may be from the paper's. Tracers and scans give whites such as #fefefe.
const PAPER_SLACK: f32 = 0.06;

/// An SVG file, in its page's units, with X to the right and Z down the page.
pub struct Drawing {
    pub revision: Revision,
    /// Its parts run from left to right.
    pub filled: Outline,
    pub strokes: Vec<Stroke>,
    /// Of what `filled` lacks.
    pub warning: Option<String>,
}

/// An .svgz is an .svg in gzip.
fn unzipped(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes);
    }
    let (mut unzipping, mut text) = (flate2::read::GzDecoder::new(&bytes[..]).take(limits::SVG_BYTES + 1), Vec::new());
    unzipping
        .read_to_end(&mut text)
        .map_err(|cause| ImportError::because(format!("its compression is damaged: {cause}")))?;
    if text.len() as u64 > limits::SVG_BYTES {
        refuse!("it is too large: it unpacks to more than the limit of {} MiB", limits::SVG_BYTES >> 20);
    }
    Ok(text)
}

impl Asset for Drawing {
    fn load(file: &Path, reader: &mut Reader) -> Result<Self> {
        let bytes = unzipped(reader.read(file, limits::SVG_BYTES)?)?;
        let text = crate::files::lossy_text(&bytes);
        let invalid =
            |error: &dyn std::fmt::Display| ImportError::because(format!("it is not a valid SVG file: {error}"));
        census::refuse_vast_entities(&text)?;
        let options = roxmltree::ParsingOptions {
            allow_dtd: true,
            nodes_limit: limits::SVG_EXPANDED as u32,
            ..Default::default()
        };
        let xml = roxmltree::Document::parse_with_options(&text, options).map_err(|error| match error {
            roxmltree::Error::NodesLimitReached => {
                ImportError::because(format!("it has more than the limit of {} elements", limits::SVG_EXPANDED))
            }
            error => invalid(&error),
        })?;
        census::refuse_excess(&xml)?;
        // Pictures inside a drawing have no outline, so the files that it names are never opened.
        let image_href = usvg::ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        };
        let tree = usvg::Tree::from_xmltree(&xml, &usvg::Options::default(), &usvg::Resolvers { image_href })
            .map_err(|error| invalid(&error))?;

        let (mut reader, identity) = (FigureReader::default(), usvg::Transform::identity());
        let page = rectangle(tree.size().to_non_zero_rect(0.0, 0.0), identity);
        let mut figures = reader.read(tree.root(), identity)?;
        census::refuse_tangles(figures.iter().flat_map(|figure| figure.area.rings()))?;
        let is_backdrop = |figure: &mut Figure| figure.area.within(&page).area() >= BACKDROP_SHARE * page.area();
        let backdrops: Vec<_> = figures.extract_if(.., is_backdrop).collect();
        let paper = backdrops.iter().filter_map(|figure| figure.fill).rfind(|fill| fill.opacity >= 0.5);
        if figures.is_empty() {
            figures = backdrops;
        }
        let (mut filled, uses_strokes) = inked(&figures, paper.map_or(Vec3::ONE, |fill| fill.color), &page);
        let left = |part: &Vec<Ring>| part[0].iter().map(|point| point[0]).fold(f64::INFINITY, f64::min);
        filled.parts.sort_by(|a, b| left(a).total_cmp(&left(b)));

        let mut stroked = figures.iter().filter(|figure| figure.is_stroked);
        let loses_strokes = stroked.any(|figure| !uses_strokes || figure.strokes.iter().any(|stroke| !stroke.closed));
        reader.left_out.extend(loses_strokes.then_some(if uses_strokes { "open strokes" } else { "strokes" }));
        for (element, name) in [("text", "text"), ("image", "pictures")] {
            reader.left_out.extend(xml.descendants().any(|node| node.has_tag_name(element)).then_some(name));
        }
        let left_out = Vec::from_iter(reader.left_out).join(", ");
        Ok(Self {
            revision: Revision::fresh(),
            filled,
            strokes: figures.into_iter().flat_map(|figure| figure.strokes).collect(),
            warning: (!left_out.is_empty())
                .then(|| format!("these are left out, unless you convert them to paths: {left_out}")),
        })
    }
}

/// The area, and whether it comes from closed strokes since nothing is filled.
fn inked(figures: &[Figure], paper: Vec3, page: &Outline) -> (Outline, bool) {
    let fills = || figures.iter().filter_map(|figure| Some((&figure.area, figure.fill?)));
    let is_ink = |color: Vec3| !color.abs_diff_eq(paper, PAPER_SLACK);
    let solid = fills().filter(|(_, fill)| is_ink(fill.color) || fill.opacity >= 0.5);
    let on_paper = painted(&solid.map(|(area, fill)| (area, is_ink(fill.color))).collect::<Vec<_>>());
    let on_page = |area: Outline| Some(area.within(page)).filter(|area| !area.parts.is_empty());
    // A drawing all in the paper's colour, such as a white icon, was made for another paper.
    let filled = on_page(on_paper).or_else(|| on_page(Outline::union_of(fills().map(|(area, _)| area.clone()))));
    let enclosed = || Outline::union_of(figures.iter().map(|figure| figure.area.clone())).within(page);
    filled.map_or_else(|| (enclosed(), true), |filled| (filled, false))
}

impl Drawing {
    /// The chosen parts, turned and mirrored, at its own scale.
    pub fn outline(&self, parts: Option<&[usize]>, turn: f64, mirror: bool) -> Result<Outline> {
        let mut outline = self.filled.clone();
        if outline.parts.is_empty() {
            refuse!("the drawing has no filled shapes and no closed strokes");
        }
        if let Some(parts) = parts {
            if let Some(missing) = parts.iter().find(|&&part| part >= outline.parts.len()) {
                refuse!("`parts` has {missing}, but the drawing's are numbered 0 to {}", outline.parts.len() - 1);
            }
            outline.parts = parts.iter().map(|&part| outline.parts[part].clone()).collect();
        }
        let flip = glam::DMat2::from_diagonal(glam::DVec2::new(if mirror { -1.0 } else { 1.0 }, 1.0));
        Ok(outline.transformed(flip * glam::DMat2::from_angle(-turn.to_radians())))
    }
}
