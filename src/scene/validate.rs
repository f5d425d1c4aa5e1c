//! Everything that can be found wrong with a scene without opening its assets.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};

use super::limits::{self, COORDINATE, DISTANCE, SHARE, SIZE};
use super::{
    Anchors, Camera, Cast, Culprit, Ink, Kernel, Kind, Node, Object, Portal, Prefab, PrefabShape, Problem, Scene,
    Shape, Shaping, Style, Trail, Window, suggestion,
};

/// The search for a name to suggest reads every name, so it stops after this many problems.
const SUGGESTIONS: usize = 20;

pub fn validate(scene: &Scene) -> Vec<Problem> {
    let mut check = Check {
        scene,
        nodes: HashMap::new(),
        layers: scene.known_layers(),
        culprit: Culprit::Scene,
        problems: Vec::new(),
    };
    for node in scene.walk() {
        if check.nodes.insert(&node.name, node).is_some() {
            check.problems.push(Culprit::Node(node.name.clone()).error("another node has the same name"));
        }
    }
    check.settings();
    for (name, style) in &scene.styles {
        check.culprit = Culprit::Style(name.clone());
        check.style(style);
    }
    if let Some(extra) = scene.styles.keys().nth(limits::STYLES) {
        let message =
            format!("too many styles: the scene has {}, and the limit is {}", scene.styles.len(), limits::STYLES);
        check.problems.push(Culprit::Style(extra.clone()).error(message));
    }
    for (name, prefab) in &scene.prefabs {
        check.culprit = Culprit::Prefab(name.clone());
        check.prefab(prefab);
    }
    scene.nodes.iter().for_each(|node| check.node(node, 1));
    check.problems
}

struct Check<'a> {
    scene: &'a Scene,
    nodes: HashMap<&'a str, &'a Node>,
    layers: BTreeSet<&'a str>,
    culprit: Culprit,
    problems: Vec<Problem>,
}

impl Check<'_> {
    fn error(&mut self, message: impl std::fmt::Display) {
        self.problems.push(self.culprit.error(message));
    }

    fn numbers(&mut self, field: &str, values: impl IntoIterator<Item = f64>, range: RangeInclusive<f64>) {
        let Some(value) = values.into_iter().find(|value| !range.contains(value)) else { return };
        let (low, high) = range.into_inner();
        let rule = match value {
            _ if !value.is_finite() => "a finite number".to_owned(),
            _ if value > high => format!("at most {high}"),
            _ if value <= 0.0 && low > 0.0 && low < 1.0 => "positive".to_owned(),
            _ => format!("at least {low}"),
        };
        self.error(format!("`{field}` must be {rule}, but is {value:?}"));
    }

    fn number(&mut self, field: &str, value: f64, range: RangeInclusive<f64>) {
        self.numbers(field, [value], range);
    }

    fn vector(&mut self, field: &str, vector: DVec3) {
        self.numbers(field, vector.to_array(), COORDINATE);
    }

    fn unknown<'n>(&mut self, field: &str, what: &str, name: &str, known: impl IntoIterator<Item = &'n str>) {
        let hint = if self.problems.len() < SUGGESTIONS { suggestion(name, known) } else { String::new() };
        self.error(format!("`{field}`: there is no {what} \"{name}\"{hint}"));
    }

    fn style_name(&mut self, name: Option<&str>) {
        if let Some(name) = name.filter(|name| !self.scene.styles.contains_key(*name)) {
            self.unknown("style", "style", name, self.scene.styles.keys().map(String::as_str));
        }
    }

    fn prefab_name(&mut self, field: &str, name: &str) {
        if self.scene.prefab_names().all(|known| known != name) {
            self.unknown(field, "prefab", name, self.scene.prefab_names());
        }
    }

    fn node_name(&mut self, field: &str, name: &str) {
        if !self.nodes.contains_key(name) {
            self.unknown(field, "node", name, self.scene.walk().map(|node| node.name.as_str()));
        }
    }

    fn settings(&mut self) {
        let Scene { light, snapshot, .. } = self.scene;
        if self.nodes.len() > limits::NODES {
            self.error(format!("the scene has {} nodes, and the limit is {}", self.nodes.len(), limits::NODES));
        }
        self.style_name(self.scene.style.as_deref());
        self.number("sun_azimuth", light.sun_azimuth, COORDINATE);
        self.number("sun_elevation", light.sun_elevation, -90.0..=90.0);
        self.number("sun_strength", light.sun_strength, limits::STRENGTH);
        self.number("sky_strength", light.sky_strength, limits::STRENGTH);
        self.numbers("size", [snapshot.size.0, snapshot.size.1].map(f64::from), 1.0..=limits::PICTURE_SIDE.into());
    }

    fn style(&mut self, style: &Style) {
        if style.edges.len() > limits::EDGES_PER_STYLE {
            self.error(format!("it has {} `edges`, and the limit is {}", style.edges.len(), limits::EDGES_PER_STYLE));
        }
        for edge in &style.edges {
            self.number("width", edge.width, limits::EDGE_WIDTH);
            match edge.shape {
                Shaping::Linear { min, scale } => {
                    self.number("min", min, COORDINATE);
                    self.number("scale", scale, DISTANCE);
                }
                Shaping::Power { power } => self.number("power", power, 0.01..=1000.0),
            }
            if let Kernel::Custom { weights } = edge.kernel {
                self.numbers("weights", weights.into_iter().flatten(), COORDINATE);
            }
            if edge.kernel.is_blind() {
                self.error("the custom `kernel` is all zero around its centre, so it finds no edges");
            }
        }
        self.number("opacity", style.opacity, SHARE);
        self.number("soften", style.soften, limits::SOFTEN);
        self.number("grain", style.grain, SHARE);
        self.number("paper_opacity", style.paper_opacity, SHARE);
        if let Some((start, end)) = style.fade {
            self.numbers("fade", [start, end], DISTANCE);
            if end < start {
                self.error("`fade` ends before it starts");
            }
        }
        if let Some(halo) = style.halo {
            self.number("width", halo.width, limits::HALO_WIDTH);
            self.number("glow", halo.glow, limits::GLOW);
        }
    }

    fn polygon(&mut self, field: &str, points: &[DVec2]) {
        if points.len() < 3 {
            self.error(format!("`{field}` needs at least 3 points, but has {}", points.len()));
        }
        self.numbers(field, points.iter().flat_map(|point| point.to_array()), COORDINATE);
    }

    fn prefab(&mut self, prefab: &Prefab) {
        self.number("depth", prefab.depth, SIZE);
        self.number("height", prefab.height, DISTANCE);
        match &prefab.shape {
            PrefabShape::Polygon { points, parts, islands } => {
                self.polygon("points", points);
                parts.iter().for_each(|part| self.polygon("parts", part));
                islands.iter().for_each(|island| self.polygon("islands", island));
            }
            PrefabShape::Svg { length, turn, .. } => {
                self.number("length", *length, SIZE);
                self.number("turn", *turn, COORDINATE);
            }
            PrefabShape::Drawn { paths } => paths.iter().for_each(|path| self.anchors(&path.anchors)),
            PrefabShape::Mesh { .. } => {}
        }
    }

    fn anchors(&mut self, anchors: &Anchors) {
        let in_range = |vector: DVec3| vector.abs().cmple(DVec3::splat(*COORDINATE.end())).all();
        let sound = |anchor: &&super::Anchor| {
            in_range(anchor.position) && in_range(anchor.handle_in) && in_range(anchor.handle_out)
        };
        if let Some(anchor) = anchors.iter().find(|anchor| !sound(anchor)) {
            self.vector("position", anchor.position);
            self.vector("handle_in", anchor.handle_in);
            self.vector("handle_out", anchor.handle_out);
        }
    }

    fn node(&mut self, node: &Node, depth: usize) {
        self.culprit = Culprit::Node(node.name.clone());
        if depth > limits::NESTING {
            return self.error(format!("nodes nest more than {} deep", limits::NESTING));
        }
        if node.name.trim().is_empty() {
            self.error("`name` is empty");
        }
        self.vector("position", node.position);
        self.vector("rotation", node.rotation);
        self.vector("scale", node.scale);
        if node.scale.abs().cmplt(DVec3::splat(1e-9)).any() {
            self.error("`scale` must not be zero on any axis");
        }
        self.style_name(node.style.as_deref());
        match &node.kind {
            Kind::Group => {}
            Kind::Object(object) => self.object(object),
            Kind::Trail(trail) => self.trail(trail),
            Kind::Hole(hole) => self.prefab_name("prefab", &hole.prefab),
            Kind::Portal(portal) => self.portal(&node.name, portal),
            Kind::Camera(camera) => self.camera(camera),
        }
        node.children.iter().for_each(|child| self.node(child, depth + 1));
    }

    fn object(&mut self, object: &Object) {
        match &object.shape {
            Shape::Plane { size } => self.numbers("size", size.to_array(), SIZE),
            Shape::Box { size } => self.numbers("size", size.to_array(), SIZE),
            Shape::Sphere { radius } => self.number("radius", *radius, SIZE),
            Shape::Mesh { .. } => {}
            Shape::Heightmap { size, height, .. } => {
                self.numbers("size", size.to_array(), SIZE);
                self.number("height", *height, COORDINATE);
            }
        }
        self.numbers("tile", object.material.tile, SIZE);
        self.numbers("alpha_cutoff", object.material.alpha_cutoff, SHARE);
        object.material.ink.iter().chain(object.inks.values()).for_each(|ink| self.ink(ink));
    }

    fn ink(&mut self, ink: &Ink) {
        self.number("threshold", ink.threshold, DISTANCE);
        self.number("width", ink.width, limits::INK_WIDTH);
        self.number("outer_width", ink.outer_width, limits::INK_WIDTH);
        self.number("mip_bias", ink.mip_bias, limits::MIP_BIAS);
    }

    fn trail(&mut self, trail: &Trail) {
        self.anchors(&trail.anchors);
        self.prefab_name("prefab", &trail.prefab);
        if let Some(hind) = &trail.hind_prefab {
            self.prefab_name("hind_prefab", hind);
        }
        self.number("spacing", trail.spacing, SIZE);
        self.number("print_scale", trail.print_scale, SIZE);
        for (field, value) in [("offset", trail.offset), ("stance", trail.stance), ("hind_gap", trail.hind_gap)] {
            self.number(field, value, COORDINATE);
        }
        self.number("above", trail.above, DISTANCE);
        self.number("below", trail.below, DISTANCE);
        self.number("max_slope", trail.max_slope, 0.0..=180.0);
        self.number("toe_out", trail.toe_out, -180.0..=180.0);
        self.numbers("depth_fade", [trail.depth_fade.0, trail.depth_fade.1], 0.0..=100.0);
        self.number("jitter.position", trail.jitter.position, DISTANCE);
        self.number("jitter.angle", trail.jitter.angle, 0.0..=180.0);
        self.number("jitter.scale", trail.jitter.scale, 0.0..=0.9);
        self.number("jitter.depth", trail.jitter.depth, 0.0..=0.9);
        self.numbers(
            "tweaks",
            trail.tweaks.iter().flat_map(|tweak| [tweak.nudge.x, tweak.nudge.y, tweak.turn]),
            COORDINATE,
        );
        for layer in trail.on.iter().flatten().filter(|layer| !self.layers.contains(layer.as_str())) {
            let message =
                format!("`on`: nothing is on the layer \"{layer}\"{}", suggestion(layer, self.layers.iter().copied()));
            self.problems.push(self.culprit.warning(message));
        }
    }

    fn portal(&mut self, name: &str, portal: &Portal) {
        self.numbers("size", portal.size.to_array(), SIZE);
        self.numbers("max_distance", portal.max_distance, DISTANCE);
        self.number("recursion", portal.recursion.into(), 1.0..=limits::RECURSION.into());
        if let Cast::Sphere { radius } = portal.cast {
            self.number("radius", radius, DISTANCE);
        }
        if let Window::Polygon { points } = &portal.window {
            self.polygon("points", points);
        }
        portal.hides.iter().for_each(|hidden| self.node_name("hides", hidden));
        let Some(link) = &portal.link else { return };
        match self.nodes.get(link.as_str()).map(|node| &node.kind) {
            None => self.node_name("link", link),
            Some(_) if link == name => self.error(format!("`link`: \"{link}\" is this portal itself")),
            Some(Kind::Portal(_)) => {}
            Some(other) => {
                self.error(format!("`link`: \"{link}\" is not a portal (its kind is {})", other.label()));
            }
        }
    }

    fn camera(&mut self, camera: &Camera) {
        self.vector("look_at", camera.look_at.unwrap_or_default());
        self.number("fov", camera.fov, limits::FOV);
        self.numbers("ortho", camera.ortho, SIZE);
        self.number("near", camera.near, SIZE);
        self.number("duration", camera.duration, limits::DURATION);
        self.numbers("snapshot_times", camera.snapshot_times.iter().copied(), DISTANCE);
        self.anchors(&camera.rail);
    }
}
