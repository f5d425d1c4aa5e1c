//! Counts what a drawing would expand to, before any of it is built.

use std::collections::HashMap;

use svgtypes::{Length, PathParser, PathSegment};
use usvg::roxmltree::{Document, Node, NodeId};

use crate::geometry::Ring;
use crate::import::{Result, refuse};
use crate::scene::limits;

const ELEMENT: usize = 5;
/// Those that set the size of an arc.
const SIZES: [&str; 7] = ["r", "rx", "ry", "width", "height", "viewBox", "font-size"];

/// The XML reader stops entities that nest deeply, but not a long one that is used often.
pub fn refuse_vast_entities(text: &str) -> Result<()> {
    let values = text.split("<!ENTITY").skip(1).filter_map(|rest| {
        let value = &rest[rest.find(['"', '\''])?..];
        value[1..].split(&value[..1]).next()
    });
    let longest = values.map(|value| value.len() * if value.contains('&') { 256 } else { 1 }).max().unwrap_or(0);
    if longest.saturating_mul(text.matches('&').count()) as u64 > 4 * limits::SVG_BYTES {
        refuse!("its entities could expand past the limit of {} MiB", (4 * limits::SVG_BYTES) >> 20);
    }
    Ok(())
}

fn checked(number: f64) -> Result<f64> {
    if number.abs() > limits::SVG_NUMBER {
        refuse!("it has an arc or a size of {number:e}, and the limit is {:e}", limits::SVG_NUMBER);
    }
    Ok(number.abs())
}

fn segments_of(node: Node) -> Result<usize> {
    let sizes = SIZES.iter().filter_map(|name| node.attribute(*name)).flat_map(|value| value.split([' ', ',']));
    sizes.filter_map(|size| size.parse::<Length>().ok()).try_for_each(|size| checked(size.number).map(drop))?;
    let mut count = svgtypes::PointsParser::from(node.attribute("points").unwrap_or_default()).count();
    // No point of the path so far is further out.
    let mut reach = 0.0;
    for segment in PathParser::from(node.attribute("d").unwrap_or_default()).map_while(std::result::Result::ok) {
        count += 1;
        reach += match segment {
            PathSegment::HorizontalLineTo { x, .. } => x.abs(),
            PathSegment::VerticalLineTo { y, .. } => y.abs(),
            PathSegment::ClosePath { .. } => 0.0,
            PathSegment::MoveTo { x, y, .. }
            | PathSegment::LineTo { x, y, .. }
            | PathSegment::CurveTo { x, y, .. }
            | PathSegment::SmoothCurveTo { x, y, .. }
            | PathSegment::Quadratic { x, y, .. }
            | PathSegment::SmoothQuadratic { x, y, .. }
            | PathSegment::EllipticalArc { x, y, .. } => x.hypot(y),
        };
        if let PathSegment::EllipticalArc { rx, ry, x, y, .. } = segment {
            // Radii that are too short grow to span the arc, which gets a curve for each sixth root of its size.
            let (least, most) = (rx.abs().min(ry.abs()).max(1e-5), rx.abs().max(ry.abs()));
            checked(x.hypot(y))?;
            count = count.saturating_add((11.0 * most * (reach / least).max(1.0)).powf(1.0 / 6.0) as usize);
        }
    }
    Ok(count)
}

struct Census<'a> {
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    /// An element that refers to itself finds a 0 here. Viewers leave such a reference out.
    sizes: HashMap<NodeId, usize>,
}

/// The ids that declarations such as `mask: url(#a)` name, each with whether it is repeated at every vertex.
fn references<'t>(name: &'t str, value: &'t str) -> impl Iterator<Item = (&'t str, bool)> {
    value.split(';').flat_map(move |declaration| {
        let is_repeated =
            name.starts_with("marker") || declaration.contains("marker-mid") || declaration.contains("marker:");
        let ids =
            declaration.split("url(").skip(1).filter_map(|rest| rest.split_once('#')?.1.split([')', '"', '\'']).next());
        ids.map(move |id| (id.trim(), is_repeated && !["marker-start", "marker-end"].contains(&name)))
    })
}

impl<'a> Census<'a> {
    fn size(&mut self, node: Node<'a, 'a>, depth: usize) -> Result<usize> {
        if let Some(&known) = self.sizes.get(&node.id()) {
            return Ok(known);
        }
        if depth > limits::SVG_NESTING {
            refuse!("its elements nest past the limit of {} deep", limits::SVG_NESTING);
        }
        self.sizes.insert(node.id(), 0);
        let mut own = within_limit(ELEMENT.saturating_add(segments_of(node)?))?;
        for child in node.children().filter(Node::is_element) {
            own = within_limit(own + self.size(child, depth + 1)?)?;
        }
        let mut size = own;
        for attribute in node.attributes() {
            let linked = attribute.value().trim().strip_prefix('#').filter(|_| attribute.name() == "href");
            for (id, is_repeated) in references(attribute.name(), attribute.value()).chain(linked.map(|id| (id, false)))
            {
                size = within_limit(size.saturating_add(
                    self.size_by_id(id, depth + 1)?.saturating_mul(if is_repeated { own } else { 1 }),
                ))?;
            }
        }
        self.sizes.insert(node.id(), size);
        Ok(size)
    }

    fn size_by_id(&mut self, id: &str, depth: usize) -> Result<usize> {
        // Gradients are shared, and have no outline.
        let target = self.by_id.get(id).copied().filter(|node| !node.tag_name().name().ends_with("Gradient"));
        target.map_or(Ok(0), |target| self.size(target, depth))
    }
}

fn within_limit(size: usize) -> Result<usize> {
    if size > limits::SVG_EXPANDED {
        refuse!(
            "with its arcs, `use` elements and other references written out, it passes the limit of {} segments",
            limits::SVG_EXPANDED
        );
    }
    Ok(size)
}

pub fn refuse_excess(xml: &Document) -> Result<()> {
    let by_id = xml.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let mut census = Census { by_id, sizes: HashMap::new() };
    let mut size = census.size(xml.root_element(), 0)?;
    // A style sheet's markers may apply to any path, those in other markers too.
    for sheet in xml.descendants().filter(|node| node.has_tag_name("style")).filter_map(|node| node.text()) {
        for (id, _) in references("", sheet).filter(|(_, is_repeated)| *is_repeated) {
            size = within_limit(size.saturating_mul(1 + census.size_by_id(id, 0)?))?;
        }
    }
    Ok(())
}

/// Filling outlines costs by their crossings, and a scribble has the square of its segments.
pub fn refuse_tangles<'a>(rings: impl Iterator<Item = &'a Ring>) -> Result<()> {
    let edges = rings.flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let mut edges =
        Vec::from_iter(edges.map(|(&a, &b)| if a[0] <= b[0] { [a, b] } else { [b, a] }.map(glam::DVec2::from)));
    edges.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
    let straddles = |[from, to]: [glam::DVec2; 2], [a, b]: [glam::DVec2; 2]| {
        (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) < 0.0
    };
    let mut crossings = 0;
    for (index, &edge) in edges.iter().enumerate() {
        let beside = edges[index + 1..].iter().take_while(|other| other[0].x < edge[1].x);
        crossings += beside.filter(|&&other| straddles(edge, other) && straddles(other, edge)).count();
        if crossings > limits::SVG_CROSSINGS {
            refuse!("its outlines cross more than the limit of {} times", limits::SVG_CROSSINGS);
        }
    }
    Ok(())
}
