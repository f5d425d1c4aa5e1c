// One texel's marks on top of each other: the twin of `world/relief/layering.rs` and `surface.rs`.
// The shader that uses it gives `listed_at`, `splat_at`, `recipe_at` and `cell_at`.

// A mark in a tile.
struct Splat {
    pose: Pose,
    // From `corner` to 0..1 across all that it changes.
    to_quad: mat2x2f,
    corner: vec2f,
    // From the tile's corner, and over its lowest ground.
    origin: vec2f,
    base: f32,
    // How far over its plane the ground may be.
    above: f32,
    blur: f32,
    // Of a mark that is about to be too small to see.
    strength: f32,
    recipe: u32,
    first_cell: u32,
    owner: u32,
}

const FLATTENING = 0.01;
const REPLACING = 0.6;
const SINKING = 0.25;
const JOINED_PIECES = 8u;
const UNORDERED = 1u;

struct Sample {
    height: f32,
    bed: f32,
    // With the gloss.
    dark: vec4f,
    tint: vec4f,
    glow: f32,
}

struct Texel {
    sample: Sample,
    // The highest and the lowest ground that its marks reach.
    top: f32,
    bottom: f32,
    // That of the freshest mark that shows.
    owner: u32,
}

fn under(below: Sample, touch: Touch) -> Sample {
    let rim = touch.rim * saturate(1.0 - touch.press / FLATTENING);
    let unpressed = saturate(1.0 - touch.press / max(REPLACING * touch.depth, 1e-9));
    let left = min(1.0 - touch.inside, unpressed * unpressed);
    let around = max(below.height, rim + min(below.height, -below.bed));
    let excess = max(below.bed - BED * touch.depth, 0.0);
    let within = rim - excess - min(excess, SINKING * touch.depth);
    return Sample(
        mix(within, around, left) - touch.press,
        max(below.bed, touch.bed),
        max(touch.dark, min(below.dark, below.dark * left + touch.dark)),
        touch.tint + below.tint * min(left, 1.0 - touch.tint.a),
        max(touch.glow, min(below.glow, below.glow * left + touch.glow)),
    );
}

fn joined(a: Touch, b: Touch) -> Touch {
    let shape = max(vec4f(a.press, a.rim, a.bed, a.depth), vec4f(b.press, b.rim, b.bed, b.depth));
    return Touch(shape.x, shape.y, shape.z, shape.w, max(a.inside, b.inside), max(a.dark, b.dark), max(a.tint, b.tint), max(a.glow, b.glow));
}

// Each is a link and an owner.
fn are_joined(a: vec2u, b: vec2u) -> bool {
    let are_pieces = min(a.x, b.x) > UNORDERED && max(a.x, b.x) - min(a.x, b.x) <= JOINED_PIECES && a.y == b.y;
    return are_pieces || (a.x == UNORDERED && b.x == UNORDERED);
}

// As it looks from afar.
fn faded(touch: Touch, recipe: Recipe, splat: Splat) -> Touch {
    let share = splat.strength;
    // Blurred walls cast no shadow, so the floor is darkened in their stead.
    let steepness = saturate(touch.press * share / (min(recipe.half.x, recipe.half.y) * splat.pose.scale));
    let shadow = 0.42 * steepness * (1.0 - kept(0.03, splat.blur)) * mix(vec3f(1.0), vec3f(1.0, 0.85, 0.6), recipe.glow);
    let dark = 1.0 - (1.0 - touch.dark * share) * vec4f(1.0 - shadow, 1.0);
    return Touch(touch.press * share, touch.rim * share, touch.bed * share, touch.depth * share, touch.inside * share, dark, touch.tint * share, touch.glow * share);
}

fn is_in_quad(splat: Splat, offset: vec2f) -> bool {
    return all(abs(splat.to_quad * (offset - splat.corner) - 0.5) <= vec2f(0.5));
}

fn plane_of(splat: Splat, offset: vec2f) -> f32 {
    return splat.base + dot(splat.pose.slope, offset);
}

fn identity_of(splat: Splat) -> vec2u {
    return vec2u(splat.pose.link, splat.owner);
}

// As `hollow_of`, for any kind of mark.
fn hollow_at(splat: Splat, offset: vec2f) -> vec2f {
    let recipe = recipe_at(splat.recipe);
    var hollow = hollow_of(recipe, splat.pose, sole_at(recipe, splat.first_cell, splat.pose, offset), splat.blur);
    if has_stamps && recipe.kind == STAMP {
        hollow.x = stamp(recipe, splat.first_cell, splat.pose, offset, splat.blur).bed;
    }
    return hollow * splat.strength;
}

// The next place in the list after `start` whose mark lies over a texel, or else `stop`, which may be either way.
// Most marks do not, so they get a short loop of their own.
fn next_over(place: vec2f, start: i32, stop: i32) -> i32 {
    var index = start;
    loop {
        index += sign(stop - start);
        let splat = splat_at(listed_at(select(index, start, index == stop)));
        if (index == stop) | is_in_quad(splat, place - splat.origin) {
            break;
        }
    }
    return index;
}

// What lies below the freshest mark that wholly covers a place cannot show, and leaves only its bed.
struct Buried {
    // The place in the list of the first mark that may show.
    first: i32,
    bed: f32,
    // The freshest mark's plane. Marks far from it are on another floor.
    plane: f32,
}

fn is_on_floor(splat: Splat, offset: vec2f, plane: f32) -> bool {
    return abs(plane_of(splat, offset) - plane) < 2.0 * (splat.pose.reach + 2.0 * splat.blur);
}

fn buried(first: i32, freshest: i32, place: vec2f) -> Buried {
    var found = Buried(freshest, 0.0, 0.0);
    // The bed of the mark that covers it, and that one's link and owner.
    var cover_bed = 0.0;
    var cover = vec2u(0u);
    var index = freshest;
    loop {
        let splat = splat_at(listed_at(index));
        let offset = place - splat.origin;
        found.plane = select(found.plane, plane_of(splat, offset), index == freshest);
        // In a hairpin, a piece joins the cover through others.
        let is_joined = are_joined(identity_of(splat), cover);
        found.first = select(found.first, index, is_joined || cover_bed == 0.0);
        if is_joined {
            cover = identity_of(splat);
        } else if BED * splat.pose.depth > max(found.bed, cover_bed) && is_on_floor(splat, offset, found.plane) {
            let hollow = hollow_at(splat, offset);
            if cover_bed > 0.0 {
                found.bed = max(found.bed, hollow.x);
            } else if hollow.y == 1.0 && splat.pose.link != UNORDERED {
                cover_bed = hollow.x;
                cover = identity_of(splat);
            }
        }
        index = next_over(place, index, first - 1);
        if index < first {
            break;
        }
    }
    return found;
}

// The marks from `first` up to `end` in the list, which go from old to fresh, at a place in their tile.
fn layered(first: i32, end: i32, place: vec2f) -> Texel {
    var texel = Texel(Sample(), -1e4, 1e4, 0u);
    if first == end {
        return texel;
    }
    let freshest = next_over(place, end, first - 1);
    if freshest < first {
        return texel;
    }
    let hidden = buried(first, freshest, place);
    texel.sample.bed = hidden.bed;
    var top = Touch();
    var top_identity = vec2u(0u);
    var index = hidden.first;
    loop {
        let splat = splat_at(listed_at(index));
        let offset = place - splat.origin;
        if !is_on_floor(splat, offset, hidden.plane) {
            continue;
        }
        let recipe = recipe_at(splat.recipe);
        let plane = plane_of(splat, offset);
        texel.top = max(texel.top, plane + splat.above);
        texel.bottom = min(texel.bottom, plane - splat.pose.reach - 2.0 * splat.blur);
        var touch: Touch;
        if has_stamps && recipe.kind == STAMP {
            touch = stamp(recipe, splat.first_cell, splat.pose, offset, splat.blur);
        } else {
            let sole = sole_at(recipe, splat.first_cell, splat.pose, offset);
            if sole.hollow >= margin(recipe, splat.pose) + 2.0 * splat.blur && sole.scuff == 0.0 {
                continue;
            }
            touch = in_medium(recipe, splat.pose, sole, splat.blur);
        }
        touch = faded(touch, recipe, splat);
        texel.owner = select(texel.owner, splat.owner, touch.press > 0.12 * splat.pose.depth || touch.tint.a > 0.15);
        if are_joined(identity_of(splat), top_identity) {
            top = joined(top, touch);
        } else {
            texel.sample = under(texel.sample, top);
            top = touch;
        }
        top_identity = identity_of(splat);
        continuing {
            index = next_over(place, index, freshest + 1);
            break if index > freshest;
        }
    }
    texel.sample = under(texel.sample, top);
    return texel;
}

// The share of the ground's own colour that goes, and the gloss.
fn cover_of(sample: Sample) -> vec4f {
    return vec4f(1.0 - (1.0 - sample.dark.rgb) * (1.0 - sample.tint.a), sample.dark.a);
}

// Square roots, which keep dark colours in 8 bits; and the glow.
fn paint_of(sample: Sample) -> vec4f {
    return vec4f(sqrt(sample.tint.rgb), sample.glow);
}
