// The twin of `world/relief/shape.rs` and `noise.rs`, which say what each number means. Only `blur` is new here: the
// metres over which detail is averaged away, so that distant ground does not shimmer.

struct Recipe {
    shade: vec3f,
    gloss: f32,
    tint: vec3f,
    glow: f32,
    centre: vec2f,
    half: vec2f,
    field_origin: vec2f,
    field_step: vec2f,
    field_size: vec2u,
    kind: u32,
    wall: f32,
    noise: f32,
    rim_width: f32,
    rim: f32,
    tread: f32,
    scuff: f32,
    crumbs: f32,
    spread: f32,
    is_sheer: u32,
}

struct Pose {
    axes: mat2x2f,
    run: vec2f,
    slope: vec2f,
    age: vec2f,
    tint: vec2f,
    depth: f32,
    reach: f32,
    scale: f32,
    pace: f32,
    along: f32,
    seed: u32,
    ends: u32,
    link: u32,
}

const FOOT = 0u;
const STAMP = 1u;
const GROOVE = 2u;
const DRAGGED = GROOVE + 4u;
const ROUND_START = 1u;
const ROUND_END = 2u;
const BED = 0.9;
const OVERLAP = 0.0015;

// Software Vulkan pays for both sides of every branch, so a pipeline leaves out the kinds that it will not meet.
override has_feet: bool = true;
override has_stamps: bool = true;
override has_grooves: bool = true;

struct Touch {
    press: f32,
    rim: f32,
    bed: f32,
    depth: f32,
    inside: f32,
    // With the gloss.
    dark: vec4f,
    tint: vec4f,
    glow: f32,
}

struct Sole {
    at: vec2f,
    hollow: f32,
    ridge: f32,
    floor: f32,
    bed: f32,
    scuff: f32,
    heap: f32,
    share: f32,
}

fn chance(cell: vec2i, seed: u32) -> vec4f {
    let wrapped = vec2u(cell & vec2i(255));
    var bits = (wrapped.x * 0x9e3779b1u) ^ (wrapped.y * 0x85ebca6bu) ^ (seed * 0xc2b2ae35u);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return unpack4x8unorm(bits ^ (bits >> 15u));
}

fn noise_corner(cell: vec2i, within: vec2f, corner: vec2i, seed: u32) -> vec2f {
    let slopes = chance(cell + corner, seed) - 0.5;
    return vec2f(dot(slopes.xy, within - vec2f(corner)), dot(slopes.zw, within - vec2f(corner)));
}

fn noise(point: vec2f, seed: u32) -> vec2f {
    let cell = vec2i(floor(point));
    let within = point - floor(point);
    let share = within * within * (3.0 - 2.0 * within);
    let upper = mix(noise_corner(cell, within, vec2i(0, 0), seed), noise_corner(cell, within, vec2i(1, 0), seed), share.x);
    let lower = mix(noise_corner(cell, within, vec2i(0, 1), seed), noise_corner(cell, within, vec2i(1, 1), seed), share.x);
    return mix(upper, lower, share.y) * 4.0;
}

fn crumb(point: vec2f, seed: u32, likelihood: f32) -> f32 {
    let luck = chance(vec2i(floor(point)), seed);
    let radius = 0.18 + 0.24 * luck.z;
    let offset = point - floor(point) - (radius + luck.xy * (1.0 - 2.0 * radius));
    let dome = max(1.0 - dot(offset, offset) / (radius * radius), 0.0);
    return dome * dome * (3.0 - 2.0 * dome) * radius / 0.42 * smoothstep(0.0, 0.15, likelihood - luck.w);
}

// What is left of detail of that size.
fn kept(size: f32, blur: f32) -> f32 {
    return size * size / (size * size + blur * blur);
}

fn field_cell(recipe: Recipe, first: u32, cell: vec2u) -> vec2f {
    let within = min(cell, recipe.field_size - 1u);
    return cell_at(first + within.y * recipe.field_size.x + within.x);
}

// With how far outside the grid the point lies.
fn field_at(recipe: Recipe, first: u32, point: vec2f) -> vec3f {
    let wanted = (point - recipe.field_origin) / recipe.field_step;
    let place = clamp(wanted, vec2f(0.0), vec2f(recipe.field_size - 1u));
    let cell = vec2u(place);
    let share = place - vec2f(cell);
    let upper = mix(field_cell(recipe, first, cell), field_cell(recipe, first, cell + vec2u(1u, 0u)), share.x);
    let lower = mix(field_cell(recipe, first, cell + vec2u(0u, 1u)), field_cell(recipe, first, cell + 1u), share.x);
    return vec3f(mix(upper, lower, share.y), length((wanted - place) * recipe.field_step));
}

fn smallness(recipe: Recipe, pose: Pose) -> f32 {
    return clamp(max(recipe.half.x, recipe.half.y) * pose.scale / 0.12, select(0.5, 0.25, recipe.kind == FOOT), 1.0);
}

fn widths(recipe: Recipe, pose: Pose) -> vec2f {
    let least = vec2f(0.15, 2.6 * recipe.rim) * pose.depth * f32(recipe.is_sheer == 0u);
    return max(vec2f(recipe.wall, recipe.rim_width) * smallness(recipe, pose), least);
}

fn margin(recipe: Recipe, pose: Pose) -> f32 {
    let age = max(pose.age.x, pose.age.y);
    let soft = dot(widths(recipe, pose), vec2f(0.6 + 1.2 * age, 1.6)) + 3.0 * recipe.noise * smallness(recipe, pose);
    return select(soft + recipe.spread, max(recipe.field_step.x, recipe.field_step.y) * pose.scale, recipe.kind == STAMP);
}

fn scuff_end(recipe: Recipe, pose: Pose) -> f32 {
    return recipe.half.y * (1.0 + (0.75 + 0.7 * chance(vec2i(0), pose.seed).x) * clamp(pose.pace, 0.3, 3.0));
}

fn foot(recipe: Recipe, pose: Pose, local: vec2f, distances: vec2f) -> Sole {
    let luck = chance(vec2i(0), pose.seed) - 0.5;
    let hurry = clamp(pose.pace - 1.0, -0.6, 2.0);
    let from_centre = local - recipe.centre;
    let unit = clamp(from_centre / recipe.half, vec2f(-1.0), vec2f(1.0));
    let toe = -unit.y;
    let edge = max(0.16 * recipe.wall, 0.0015) * smallness(recipe, pose);
    let rolled = 0.1 * luck.y * unit.x + 0.1 * luck.z * toe;
    let behind = (from_centre.y - 0.6 * recipe.half.y) / (scuff_end(recipe, pose) - 0.6 * recipe.half.y);
    let aside = from_centre.x / recipe.half.x - 0.7 * luck.w * behind;
    let ramp = smoothstep(0.0, 0.1, behind) * (1.0 - smoothstep(0.1, 1.0, behind));
    let filled_in = distances.y - distances.x + 2.0 * edge * smoothstep(0.0, 2.0 * edge, -distances.x);
    let is_sheer = recipe.is_sheer == 1u;
    return Sole(
        local * pose.scale,
        select(distances.x, distances.y, is_sheer),
        select(smoothstep(-edge, edge, distances.y) * smoothstep(0.0, 2.0 * edge, filled_in), 0.0, is_sheer),
        select(min(0.87 + 0.13 * toe * toe + rolled, 1.0) + 0.25 * hurry * smoothstep(-0.2, 0.9, toe), 1.0, is_sheer),
        BED,
        f32(recipe.scuff > 0.0) * ramp * (1.0 - smoothstep(0.25, 0.95 - 0.4 * saturate(behind), abs(aside))),
        0.85 + (0.15 + 0.08 * hurry) * toe + 0.6 * luck.y * unit.x,
        0.0,
    );
}

fn stripe(width: f32, distance: f32) -> f32 {
    return 1.0 - smoothstep(0.5 * width, 1.5 * width, abs(distance));
}

fn saw(value: f32) -> f32 {
    return value - floor(value) - 0.5;
}

fn tread(recipe: Recipe, across: f32, along: f32, seed: u32) -> f32 {
    let blocks = along * clamp(floor(2.0 / recipe.half.x + 0.37), 1.0, 44.0);
    let side = abs(across);
    let staggered = blocks + select(0.0, 0.5, across > 0.0);
    let streaks = noise(vec2f(across * recipe.half.x * 44.0, along * 4.0), seed ^ 5u);
    switch recipe.kind - GROOVE {
        case 0u: {
            return 0.45 * stripe(0.16, across) + 0.06 + 0.06 * streaks.x;
        }
        case 1u: {
            return max(stripe(0.085, side - 0.2 - 0.3 * abs(saw(blocks))), stripe(0.16, saw(staggered + 0.6 * side)) * smoothstep(0.3, 0.42, side));
        }
        case 2u: {
            return stripe(0.22, saw(staggered + 0.7 * side)) * smoothstep(0.0, 0.15, side);
        }
        case 3u: {
            return 0.12 + 0.12 * streaks.x;
        }
        default: {
            return clamp(0.5 + 0.4 * streaks.x + 0.7 * noise(vec2f(across * recipe.half.x * 13.0, along * 4.0), seed ^ 7u).x, 0.0, 1.3);
        }
    }
}

// What belongs to a neighbour is far from this one's hollow.
fn groove(recipe: Recipe, pose: Pose, offset: vec2f) -> Sole {
    let passed = dot(offset, pose.axes[0]);
    let left = dot(pose.run - offset, pose.axes[1]);
    let is_neighbours = (passed < -OVERLAP && (pose.ends & ROUND_START) == 0u) || (left < -OVERLAP && (pose.ends & ROUND_END) == 0u);
    let share = saturate(passed / max(passed + left, 1e-6));
    let centre = pose.run * share + (pose.axes[0] - pose.axes[1]) * (0.5 * length(pose.run) * share * (1.0 - share));
    let across = determinant(mat2x2f(normalize(mix(pose.axes[0], pose.axes[1], share)), offset - centre));
    let beyond = min(passed, 0.0) - min(left, 0.0);
    let along = pose.along + share * length(pose.run) + beyond;
    let slow = noise(vec2f(0.5, along * 4.0), pose.seed ^ 6u);
    let is_dragged = recipe.kind == DRAGGED;
    let half = recipe.half.x * select(1.0, 1.0 + 0.08 * slow.y, is_dragged);
    let unit = clamp(across / half, -1.0, 1.0);
    let bowl = 1.0 - unit * unit * select(0.08, 0.5, is_dragged);
    return Sole(
        vec2f(across, along),
        select(length(vec2f(across, beyond)) - half, 1e4, is_neighbours),
        tread(recipe, unit, along, pose.seed),
        min(0.94 + 0.06 * slow.x, 1.0) * bowl,
        BED * bowl,
        0.0,
        0.85,
        share,
    );
}

fn sole_at(recipe: Recipe, first_cell: u32, pose: Pose, offset: vec2f) -> Sole {
    if has_grooves && (!has_feet || recipe.kind >= GROOVE) {
        return groove(recipe, pose, offset);
    }
    let local = pose.axes * offset;
    let field = field_at(recipe, first_cell, local);
    return foot(recipe, pose, local, (field.xy + field.z) * pose.scale);
}

// From 0 outside the walls to 1 within them, at a distance from the hollow's edge.
fn within_walls(edge: f32, wall: f32, blur: f32) -> f32 {
    return 1.0 - smoothstep(-0.5, 0.5, (edge - 0.1 * wall) / length(vec2f(wall, 2.0 * blur)));
}

// The depth of its smooth hollow, and how far within the walls the place is for certain. This needs no noise.
fn hollow_of(recipe: Recipe, pose: Pose, sole: Sole, blur: f32) -> vec2f {
    let age = mix(pose.age.x, pose.age.y, sole.share);
    let wall = widths(recipe, pose).x * (1.0 + 2.0 * age);
    let bed = pose.depth * (1.0 - 0.55 * age) * sole.bed * within_walls(sole.hollow, wall, blur);
    return vec2f(bed, within_walls(sole.hollow + 2.0 * recipe.noise * smallness(recipe, pose), wall, blur));
}

fn coloured(recipe: Recipe, pose: Pose, damp: f32, tint: f32) -> Touch {
    var touch = Touch();
    touch.dark = vec4f((1.0 - recipe.shade) * damp, recipe.gloss * select(damp, tint, pose.depth == 0.0));
    touch.tint = vec4f(recipe.tint, 1.0) * tint;
    return touch;
}

fn in_medium(recipe: Recipe, pose: Pose, sole: Sole, blur: f32) -> Touch {
    let age = mix(pose.age.x, pose.age.y, sole.share);
    let stain = mix(pose.tint.x, pose.tint.y, sole.share);
    let small = smallness(recipe, pose);
    let fresh = 1.0 - age;
    let spans = widths(recipe, pose);
    let wall = spans.x * (1.0 + 2.0 * age);
    let is_flat = pose.depth == 0.0;
    let broad = noise(sole.at * 16.0, pose.seed ^ 1u) * kept(0.04, blur);
    let lumps = noise(sole.at * 44.0, pose.seed ^ 2u) * kept(0.014, blur);
    let grit = noise(sole.at * 116.0, pose.seed ^ 3u) * kept(0.005, blur);
    let ridge = mix(select(0.2, 0.0, recipe.is_sheer == 1u), sole.ridge, kept(0.008, blur));
    let rough = recipe.crumbs * fresh;
    let fine = 0.07 / max(pose.depth, 0.07);
    let tread = min(recipe.tread, 0.5 * max(min(recipe.half.x, recipe.half.y), 0.06) * pose.scale / max(pose.depth, 1e-6));
    let stray = clamp(0.9 * broad.x + 0.55 * lumps.x * fresh + 0.4 * grit.x * rough, -2.0, 2.0);
    let edge = sole.hollow - recipe.spread + recipe.noise * small * stray;
    let inside = within_walls(edge, wall, blur);

    let depth = pose.depth * (1.0 - 0.55 * age);
    let floor = sole.floor - tread * ridge * fresh * fresh * (0.9 + 0.15 * broad.y) - 0.012 * fine * rough * (1.0 + grit.y);
    let scuff = recipe.scuff * sole.scuff * fresh * saturate(0.8 + 0.2 * lumps.y);
    let press = max(max(inside * floor, scuff), 0.0);

    let outwards = (edge - 0.4 * wall) / spans.y;
    let crest = outwards * (1.0 - 0.2 * fine * clamp(broad.y, -1.0, 1.0));
    let bump = smoothstep(-0.12, 0.3, crest) * (1.0 - smoothstep(0.25, 1.0, crest)) * kept(0.6 * spans.y, blur);
    let uneven = clamp(0.85 + 0.5 * fine * broad.y + fine * rough * (0.35 * lumps.y + 0.14 * grit.y), 0.1, 1.5);
    let likelihood = rough * 0.55 * smoothstep(-0.1, 0.2, outwards) * (1.0 - smoothstep(0.3, 1.6, outwards));
    let loose = crumb(sole.at * 52.0 + 0.2 * grit, pose.seed ^ 4u, likelihood) * kept(0.004, blur);
    let rim = recipe.rim * (1.0 - 0.7 * age) * min(bump * uneven * sole.heap + 0.45 * fine * loose, 2.0);

    let frayed = edge + (1.0 - stain) * small * (0.008 + 0.011 * (broad.y + 0.6 * grit.y));
    let worn = f32(is_flat && recipe.spread == 0.0) * smoothstep(-0.004, 0.004, frayed) * (1.0 - stain);
    let bare = f32(recipe.spread == 0.0) * saturate(ridge) * select(0.35, 1.0, is_flat || recipe.kind == DRAGGED);
    let soaked = max(inside * (1.0 - bare) * (1.0 - worn), smoothstep(0.1, 0.5, loose));
    let damp = max(max(inside * (1.0 - 0.4 * bare), 0.6 * sole.scuff * recipe.scuff), bump * recipe.gloss) * (1.0 - 0.6 * age);
    var touch = coloured(recipe, pose, damp, stain * soaked);
    touch.press = depth * press;
    touch.rim = depth * rim;
    touch.bed = hollow_of(recipe, pose, sole, blur).x;
    touch.depth = depth * (1.0 + 0.25 * clamp(pose.pace - 1.0, 0.0, 2.0));
    touch.inside = select(inside, 0.0, is_flat);
    touch.glow = recipe.glow * max(inside, bump);
    return touch;
}

fn stamp(recipe: Recipe, first_cell: u32, pose: Pose, offset: vec2f, blur: f32) -> Touch {
    let field = field_at(recipe, first_cell, pose.axes * offset);
    let height = mix(field.y, mix(field.x, field.y, pose.age.x), kept(0.2 * recipe.half.x * pose.scale, blur));
    let inside = smoothstep(0.02, 0.3, -height);
    var touch = coloured(recipe, pose, inside * (1.0 - 0.6 * pose.age.x), pose.tint.x * inside);
    touch.depth = pose.depth * (1.0 - 0.55 * pose.age.x);
    touch.press = touch.depth * max(-height, 0.0);
    touch.rim = touch.depth * recipe.rim * max(height, 0.0);
    touch.bed = BED * touch.press;
    touch.glow = recipe.glow * inside;
    return touch;
}
