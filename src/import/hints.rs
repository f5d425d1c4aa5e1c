//! What Godot makes of a name such as `Floor-col.001`, by the rules of its scene importer.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    /// Left out, with all below it.
    NoImport,
    CollisionOnly,
    ConvexCollisionOnly,
    Rigid,
    Collision,
    ConvexCollision,
    Navigation,
    OccluderOnly,
    Occluder,
    Vehicle,
    Wheel,
}

/// In the order that Godot tries them.
const NODE_HINTS: [(&str, Hint); 11] = [
    ("noimp", Hint::NoImport),
    ("colonly", Hint::CollisionOnly),
    ("convcolonly", Hint::ConvexCollisionOnly),
    ("rigid", Hint::Rigid),
    ("col", Hint::Collision),
    ("convcol", Hint::ConvexCollision),
    ("navmesh", Hint::Navigation),
    ("occonly", Hint::OccluderOnly),
    ("occ", Hint::Occluder),
    ("vehicle", Hint::Vehicle),
    ("wheel", Hint::Wheel),
];
const MATERIAL_AND_ANIMATION_HINTS: [&str; 5] = ["alpha", "vcol", "loop_mode", "loop", "cycle"];
/// Godot turns the later ones into `_` first.
const SEPARATORS: &str = "-_.:@/\"%";

/// Where the character is that makes `word` a hint. A number may follow the word.
fn find(name: &str, word: &str) -> Option<usize> {
    let name = name.to_ascii_lowercase();
    let stem =
        name.trim_end_matches(|last: char| last.is_ascii_digit() || last <= ' ' || SEPARATORS[1..].contains(last));
    let before = stem.strip_suffix(word).and_then(|before| before.strip_suffix(|last| SEPARATORS.contains(last)));
    stem.find(&format!("${word}")).or(before.map(str::len))
}

impl Hint {
    pub fn of_node(name: &str) -> Option<Self> {
        NODE_HINTS.into_iter().find(|(word, _)| find(name, word).is_some()).map(|(_, hint)| hint)
    }

    /// A mesh's own name can only add collision.
    pub fn of_mesh(name: &str) -> Option<Self> {
        let adding = NODE_HINTS.into_iter().filter(|(_, hint)| hint.adds_collision());
        adding.into_iter().find(|(word, _)| find(name, word).is_some()).map(|(_, hint)| hint)
    }

    /// The mesh is drawn, and gets a static body.
    pub fn adds_collision(self) -> bool {
        matches!(self, Self::Collision | Self::ConvexCollision)
    }

    /// The mesh becomes a static body.
    pub fn is_proxy(self) -> bool {
        matches!(self, Self::CollisionOnly | Self::ConvexCollisionOnly)
    }

    pub fn is_convex(self) -> bool {
        matches!(self, Self::ConvexCollision | Self::ConvexCollisionOnly)
    }

    pub fn is_drawn(self) -> bool {
        !self.is_proxy() && !matches!(self, Self::NoImport | Self::Navigation | Self::OccluderOnly)
    }
}

/// A name in which Godot finds no hint: `mill_wheel` becomes `mill wheel`.
pub fn without_hints(name: &str) -> String {
    let words = || NODE_HINTS.into_iter().map(|(word, _)| word).chain(MATERIAL_AND_ANIMATION_HINTS);
    let mut name = name.to_owned();
    while let Some(at) = words().find_map(|word| find(&name, word)) {
        name.replace_range(at..=at, " ");
    }
    name
}

#[test]
fn hints_are_found_as_godot_finds_them_and_can_be_taken_out() {
    use Hint::*;
    for (name, hint) in [
        ("Floor-col.001", Some(Collision)),
        ("a_COLONLY 2", Some(CollisionOnly)),
        ("x$convcolonly y", Some(ConvexCollisionOnly)),
        ("mill.wheel", Some(Wheel)),
        ("é$rigid$occ", Some(Rigid)),
        ("protocol", None),
        ("wheel", None),
        ("a-col b", None),
    ] {
        assert_eq!(Hint::of_node(name), hint, "{name}");
        assert_eq!(Hint::of_node(&without_hints(name)), None, "{name}");
    }
    assert_eq!(without_hints("parked_vehicle_2"), "parked vehicle_2");
}
