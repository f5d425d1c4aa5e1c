//! Everything that can be found wrong with a scene without opening its assets.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use glam::{DVec2, DVec3};

use super::fields::{self, Field};
use super::{
    Anchors, Camera, Cast, Culprit, FROM_GROUND, Hole, Ink, Kernel, Kind, Medium, NO_MEDIUM, Node, Object, Portal,
    Prefab, PrefabShape, Problem, Scene, Severity, Shape, Shaping, Style, TREADS, Tint, Track, Trail, Window, limits,
    suggestion,
};

/// The search for a name to suggest reads every name, so it stops after this many problems.
const SUGGESTIONS: usize = 20;

pub fn validate(scene: &Scene) -> Vec<Problem> {
    let (mut check, mut nodes) = (Check::new(scene), HashMap::new());
    for node in scene.walk() {
        if nodes.insert(node.name.as_str(), &**node).is_some() {
            check.problems.push(Culprit::Node(node.name.clone()).error("another node has the same name"));
        }
    }
    if nodes.len() > limits::NODES {
        check.error(format!("the scene has {} nodes, and the limit is {}", nodes.len(), limits::NODES));
    }
    check.nodes = nodes.into();
    check.all_but_nodes();
    for node in &scene.nodes {
        check.family(node, 1);
    }
    check.problems
}

/// `valid` is the scene before an edit. The nodes that the two share are not looked at again.
pub fn first_error(scene: &Scene, valid: &Scene) -> Option<Problem> {
    let problems = scene.edited_since(valid).map_or_else(
        || validate(scene),
        |edited| {
            let mut check = Check::new(scene);
            check.all_but_nodes();
            for node in edited {
                check.node(node);
            }
            check.problems
        },
    );
    problems.into_iter().find(|problem| problem.severity == Severity::Error)
}

struct Check<'a> {
    scene: &'a Scene,
    nodes: OnceCell<HashMap<&'a str, &'a Node>>,
    layers: OnceCell<BTreeSet<&'a str>>,
    culprit: Culprit,
    problems: Vec<Problem>,
}

impl<'a> Check<'a> {
    fn new(scene: &'a Scene) -> Self {
        let (nodes, layers, problems) = Default::default();
        Self { scene, nodes, layers, culprit: Culprit::Scene, problems }
    }

    fn named(&self, name: &str) -> Option<&'a Node> {
        let all = || self.scene.walk().map(|node| (node.name.as_str(), &**node)).collect();
        self.nodes.get_or_init(all).get(name).copied()
    }

    fn all_but_nodes(&mut self) {
        let scene = self.scene;
        self.settings();
        for (name, style) in &scene.styles {
            self.culprit = Culprit::Style(name.clone());
            self.style(style);
        }
        if let Some(extra) = scene.styles.keys().nth(limits::STYLES) {
            let message =
                format!("too many styles: the scene has {}, and the limit is {}", scene.styles.len(), limits::STYLES);
            self.problems.push(Culprit::Style(extra.clone()).error(message));
        }
        for (name, prefab) in &scene.prefabs {
            self.culprit = Culprit::Prefab(name.clone());
            self.prefab(prefab);
        }
        for (name, medium) in &scene.media {
            self.culprit = Culprit::Medium(name.clone());
            self.medium(medium);
        }
    }

    fn error(&mut self, message: impl std::fmt::Display) {
        self.problems.push(self.culprit.error(message));
    }

    fn numbers(&mut self, field: &Field, values: impl IntoIterator<Item = f64>) {
        let Some(value) = values.into_iter().find(|value| !field.valid.contains(value)) else { return };
        let (low, high) = field.valid.clone().into_inner();
        let rule = match value {
            _ if !value.is_finite() => "a finite number".to_owned(),
            _ if value > high => format!("at most {high}"),
            _ if value <= 0.0 && low > 0.0 && low < 1.0 => "positive".to_owned(),
            _ => format!("at least {low}"),
        };
        self.error(format!("`{}` must be {rule}, but is {value:?}", field.name));
    }

    fn number(&mut self, field: &Field, value: f64) {
        self.numbers(field, [value]);
    }

    fn vector(&mut self, field: &Field, vector: DVec3) {
        self.numbers(field, vector.to_array());
    }

    fn unknown<'n>(&mut self, field: &str, what: &str, name: &str, known: impl IntoIterator<Item = &'n str>) {
        let hint = if self.problems.len() < SUGGESTIONS { suggestion(name, known) } else { String::new() };
        self.error(format!("`{field}`: there is no {what} \"{name}\"{hint}"));
    }

    fn medium_name(&mut self, field: &str, name: &str, also: &str) {
        if name != also && self.scene.medium(name).is_none() {
            self.unknown(field, "medium", name, self.scene.medium_names().chain([also]));
        }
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
        if self.named(name).is_none() {
            self.unknown(field, "node", name, self.scene.walk().map(|node| node.name.as_str()));
        }
    }

    fn settings(&mut self) {
        let Scene { light, snapshot, .. } = self.scene;
        self.style_name(self.scene.style.as_deref());
        self.number(fields::SUN_AZIMUTH, light.sun_azimuth);
        self.number(fields::SUN_ELEVATION, light.sun_elevation);
        self.number(fields::SUN_STRENGTH, light.sun_strength);
        self.number(fields::SKY_STRENGTH, light.sky_strength);
        self.numbers(fields::TOLERANCE, self.scene.exports.iter().map(|export| export.tolerance));
        self.numbers(fields::TEXEL, self.scene.exports.iter().map(|export| export.texel));
        self.numbers(fields::SNAPSHOT_SIDE, [snapshot.size.0, snapshot.size.1].map(f64::from));
    }

    fn style(&mut self, style: &Style) {
        if style.edges.len() > limits::EDGES_PER_STYLE {
            self.error(format!("it has {} `edges`, and the limit is {}", style.edges.len(), limits::EDGES_PER_STYLE));
        }
        for edge in &style.edges {
            self.number(fields::EDGE_WIDTH, edge.width);
            match edge.shape {
                Shaping::Linear { min, scale } => {
                    self.number(fields::SHAPING_MIN, min);
                    self.number(fields::SHAPING_SCALE, scale);
                }
                Shaping::Power { power } => self.number(fields::SHAPING_POWER, power),
            }
            if let Kernel::Custom { weights } = edge.kernel {
                self.numbers(fields::WEIGHTS, weights.into_iter().flatten());
            }
            if edge.kernel.is_blind() {
                self.error("the custom `kernel` is all zero around its centre, so it finds no edges");
            }
        }
        self.number(fields::OPACITY, style.opacity);
        self.number(fields::SOFTEN, style.soften);
        self.number(fields::GRAIN, style.grain);
        self.number(fields::PAPER_OPACITY, style.paper_opacity);
        if let Some((start, end)) = style.fade {
            self.numbers(fields::FADE, [start, end]);
            if end < start {
                self.error("`fade` ends before it starts");
            }
        }
        if let Some(halo) = style.halo {
            self.number(fields::HALO_WIDTH, halo.width);
            self.number(fields::HALO_GLOW, halo.glow);
        }
    }

    fn polygon(&mut self, field: &'static str, points: &[DVec2]) {
        if points.len() < 3 {
            self.error(format!("`{field}` needs at least 3 points, but has {}", points.len()));
        }
        self.numbers(
            &Field { name: field, ..fields::POINTS.clone() },
            points.iter().flat_map(|point| point.to_array()),
        );
    }

    fn prefab(&mut self, prefab: &Prefab) {
        self.number(fields::PREFAB_DEPTH, prefab.depth);
        self.number(fields::PREFAB_HEIGHT, prefab.height);
        match &prefab.shape {
            PrefabShape::Polygon { points, parts, islands } => {
                self.polygon("points", points);
                for part in parts.iter() {
                    self.polygon("parts", part);
                }
                for island in islands.iter() {
                    self.polygon("islands", island);
                }
            }
            PrefabShape::Svg { length, turn, .. } => {
                self.number(fields::SVG_LENGTH, *length);
                self.number(fields::TURN, *turn);
            }
            PrefabShape::Drawn { paths } => {
                for path in paths.iter() {
                    self.anchors(&path.anchors);
                }
            }
            PrefabShape::Stamp { size, rim, .. } => {
                self.numbers(fields::SIZE, size.to_array());
                self.number(fields::STAMP_RIM, *rim);
            }
            PrefabShape::Mesh { .. } => {}
        }
    }

    fn medium(&mut self, medium: &Medium) {
        self.number(fields::SINK, medium.sink);
        self.number(fields::WALL, medium.wall);
        self.number(fields::NOISE, medium.noise);
        self.number(fields::RIM_WIDTH, medium.rim_width);
        self.number(fields::RIM, medium.rim);
        self.number(fields::TREAD, medium.tread);
        self.number(fields::SCUFF, medium.scuff);
        self.number(fields::CRUMBS, medium.crumbs);
        self.number(fields::GLOSS, medium.gloss);
        self.number(fields::GLOW, medium.glow);
        self.tint(medium.tint);
    }

    fn tint(&mut self, tint: Option<Tint>) {
        self.numbers(fields::TINT_FADE, tint.iter().flat_map(|tint| [tint.fade.0, tint.fade.1]));
    }

    fn wear(&mut self, age: f64, age_end: Option<f64>, tint: Option<Tint>) {
        self.number(fields::AGE, age);
        self.numbers(fields::AGE_END, age_end);
        self.tint(tint);
    }

    fn anchors(&mut self, anchors: &Anchors) {
        let in_range = |vector: DVec3| vector.abs().cmple(DVec3::splat(fields::FAR)).all();
        let sound = |anchor: &&super::Anchor| {
            in_range(anchor.position)
                && in_range(anchor.handle_in)
                && in_range(anchor.handle_out)
                && fields::PACE.valid.contains(&anchor.pace)
        };
        if let Some(anchor) = anchors.iter().find(|anchor| !sound(anchor)) {
            self.vector(fields::POSITION, anchor.position);
            self.vector(fields::HANDLE_IN, anchor.handle_in);
            self.vector(fields::HANDLE_OUT, anchor.handle_out);
            self.number(fields::PACE, anchor.pace);
        }
    }

    fn family(&mut self, node: &Node, depth: usize) {
        if depth > limits::NESTING {
            let message = format!("nodes nest more than {} deep", limits::NESTING);
            return self.problems.push(Culprit::Node(node.name.clone()).error(message));
        }
        self.node(node);
        for child in &node.children {
            self.family(child, depth + 1);
        }
    }

    fn node(&mut self, node: &Node) {
        self.culprit = Culprit::Node(node.name.clone());
        if node.name.trim().is_empty() {
            self.error("`name` is empty");
        }
        self.vector(fields::POSITION, node.position);
        self.vector(fields::ROTATION, node.rotation);
        self.vector(fields::SCALE, node.scale);
        if node.scale.abs().cmplt(DVec3::splat(1e-9)).any() {
            self.error("`scale` must not be zero on any axis");
        }
        self.style_name(node.style.as_deref());
        if let Some(name) = node.kind.medium() {
            self.medium_name("medium", name, FROM_GROUND);
        }
        match &node.kind {
            Kind::Group => {}
            Kind::Object(object) => self.object(object),
            Kind::Trail(trail) => self.trail(trail),
            Kind::Track(track) => self.track(track),
            Kind::Hole(hole) => self.hole(hole),
            Kind::Portal(portal) => self.portal(&node.name, portal),
            Kind::Camera(camera) => self.camera(camera),
        }
    }

    fn object(&mut self, object: &Object) {
        match &object.shape {
            Shape::Plane { size } => self.numbers(fields::SIZE, size.to_array()),
            Shape::Box { size } => self.numbers(fields::SIZE, size.to_array()),
            Shape::Sphere { radius } => self.number(fields::RADIUS, *radius),
            Shape::Mesh { .. } => {}
            Shape::Heightmap { size, height, .. } => {
                self.numbers(fields::SIZE, size.to_array());
                self.number(fields::TERRAIN_HEIGHT, *height);
            }
        }
        if let Some(name) = &object.medium {
            self.medium_name("medium", name, NO_MEDIUM);
        }
        for name in object.surfaces.values() {
            self.medium_name("surfaces", name, NO_MEDIUM);
        }
        self.numbers(fields::TILE, object.material.tile);
        self.numbers(fields::ALPHA_CUTOFF, object.material.alpha_cutoff);
        for ink in object.material.ink.iter().chain(object.inks.values()) {
            self.ink(ink);
        }
    }

    fn ink(&mut self, ink: &Ink) {
        self.number(fields::INK_THRESHOLD, ink.threshold);
        self.number(fields::INK_WIDTH, ink.width);
        self.number(fields::INK_OUTER_WIDTH, ink.outer_width);
        self.number(fields::INK_MIP_BIAS, ink.mip_bias);
    }

    fn trail(&mut self, trail: &Trail) {
        self.anchors(&trail.anchors);
        self.prefab_name("prefab", &trail.prefab);
        if let Some(hind) = &trail.hind_prefab {
            self.prefab_name("hind_prefab", hind);
        }
        self.number(fields::SPACING, trail.spacing);
        self.number(fields::CARRY, trail.carry);
        self.number(fields::PRINT_SCALE, trail.print_scale);
        self.number(fields::OFFSET, trail.offset);
        self.number(fields::STANCE, trail.stance);
        self.number(fields::HIND_GAP, trail.hind_gap);
        self.number(fields::ABOVE, trail.above);
        self.number(fields::BELOW, trail.below);
        self.number(fields::MAX_SLOPE, trail.max_slope);
        self.number(fields::TOE_OUT, trail.toe_out);
        self.numbers(fields::DEPTH_FADE, [trail.depth_fade.0, trail.depth_fade.1]);
        self.number(fields::JITTER_POSITION, trail.jitter.position);
        self.number(fields::JITTER_ANGLE, trail.jitter.angle);
        self.number(fields::JITTER_SCALE, trail.jitter.scale);
        self.number(fields::JITTER_DEPTH, trail.jitter.depth);
        self.numbers(fields::NUDGE, trail.tweaks.iter().flat_map(|tweak| tweak.nudge.to_array()));
        self.numbers(fields::TURN, trail.tweaks.iter().map(|tweak| tweak.turn));
        self.number(fields::LIMP, trail.limp);
        self.wear(trail.age, trail.age_end, trail.tint);
        self.ground_layers(trail.on.as_deref().unwrap_or_default());
    }

    fn hole(&mut self, hole: &Hole) {
        self.prefab_name("prefab", &hole.prefab);
        self.wear(hole.age, None, hole.tint);
    }

    fn track(&mut self, track: &Track) {
        self.anchors(&track.anchors);
        self.number(fields::CARRY, track.carry);
        if !(1..=limits::LANES).contains(&track.lanes.len()) {
            self.error(format!("it has {} `lanes`, and needs from 1 to {}", track.lanes.len(), limits::LANES));
        }
        if !TREADS.contains(&track.tread.as_str()) {
            self.error(format!(
                "`tread`: there is no tread \"{}\"; expected one of: {}",
                track.tread,
                TREADS.join(", ")
            ));
        }
        self.numbers(fields::LANES, track.lanes.iter().copied());
        self.number(fields::TRACK_WIDTH, track.width);
        self.number(fields::TRACK_DEPTH, track.depth);
        self.number(fields::WHEELBASE, track.wheelbase);
        self.number(fields::ABOVE, track.above);
        self.number(fields::BELOW, track.below);
        self.wear(track.age, track.age_end, track.tint);
        self.ground_layers(track.on.as_deref().unwrap_or_default());
    }

    fn ground_layers(&mut self, layers: &[String]) {
        let known = || self.layers.get_or_init(|| self.scene.known_layers());
        for layer in layers.iter().filter(|layer| !known().contains(layer.as_str())) {
            let message =
                format!("`on`: nothing is on the layer \"{layer}\"{}", suggestion(layer, known().iter().copied()));
            self.problems.push(self.culprit.warning(message));
        }
    }

    fn portal(&mut self, name: &str, portal: &Portal) {
        self.numbers(fields::SIZE, portal.size.to_array());
        self.numbers(fields::MAX_DISTANCE, portal.max_distance);
        self.number(fields::BLEND, portal.blend);
        self.number(fields::RECURSION, portal.recursion.into());
        match portal.cast {
            Cast::Sphere { radius } => self.number(fields::CAST_RADIUS, radius),
            Cast::Ray => {}
        }
        match &portal.window {
            Window::Polygon { points } => self.polygon("points", points),
            Window::Rectangle | Window::Ellipse | Window::Arch | Window::Svg { .. } => {}
        }
        for hidden in portal.hides.iter() {
            self.node_name("hides", hidden);
        }
        let Some(link) = &portal.link else { return };
        match self.named(link).map(|node| &node.kind) {
            None => self.node_name("link", link),
            Some(_) if link == name => self.error(format!("`link`: \"{link}\" is this portal itself")),
            Some(Kind::Portal(_)) => {}
            Some(other) => {
                self.error(format!("`link`: \"{link}\" is not a portal (its kind is {})", other.label()));
            }
        }
    }

    fn camera(&mut self, camera: &Camera) {
        self.vector(fields::LOOK_AT, camera.look_at.unwrap_or_default());
        self.number(fields::FOV, camera.fov);
        self.numbers(fields::ORTHO, camera.ortho);
        self.number(fields::NEAR, camera.near);
        self.number(fields::DURATION, camera.duration);
        self.numbers(fields::SNAPSHOT_TIMES, camera.snapshot_times.iter().copied());
        self.anchors(&camera.rail);
        let keys = || camera.keys.iter();
        self.numbers(fields::KEY_TIME, keys().map(|key| key.time));
        self.numbers(fields::KEY_ALONG, keys().map(|key| key.along));
        self.numbers(fields::KEY_YAW, keys().map(|key| key.yaw));
        self.numbers(fields::KEY_PITCH, keys().map(|key| key.pitch));
        if let Some([earlier, later]) = camera.keys.windows(2).find(|pair| pair[1].time <= pair[0].time) {
            self.error(format!("`keys` must be in order of time, but {} s follows {} s", later.time, earlier.time));
        }
    }
}
