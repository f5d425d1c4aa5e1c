// Marks into the tiles of the Godot add-on, which has these three kernels as SPIR-V. Its scripts are too slow to look
// at each mark of a tile, so they only list the marks' numbers.

struct LiveMark {
    pose: Pose,
    // In its sheet's frame.
    origin: array<f32, 3>,
    group: u32,
    rise: f32,
    born: f32,
}

struct Group {
    recipe: u32,
    first_cell: u32,
    is_shown: u32,
}

// The marks of one level, or the game's own.
struct Sheet {
    // The rows of its transform.
    rows: mat3x4f,
    first_id: u32,
    first_group: u32,
}

struct Ground {
    // The game's marks start here, and lie in a ring.
    first_own: u32,
    ring_mask: u32,
    now: f32,
    refill_seconds: f32,
    sheet_count: u32,
    sheets: array<Sheet>,
}

// One tile.
struct Job {
    // Its corner, and the height that its ground is measured from.
    origin: vec3f,
    texel: f32,
    // The part that has changed, in texels.
    changed: vec4f,
    slot: vec2f,
    // The heights of its floor.
    floor: vec2f,
    // Its marks in `ids`: the first, and how many.
    marks: vec2f,
}

@group(0) @binding(0) var<storage, read_write> splats: array<Splat>;
@group(0) @binding(1) var<storage, read> recipes: array<Recipe>;
@group(0) @binding(2) var<storage, read> fields: array<vec2f>;
@group(0) @binding(3) var<storage, read> marks: array<LiveMark>;
@group(0) @binding(4) var<storage, read> groups: array<Group>;
@group(0) @binding(5) var<storage, read> ground: Ground;
@group(0) @binding(6) var<storage, read> jobs: array<Job>;
@group(0) @binding(7) var<storage, read> ids: array<u32>;
// For each block: where its marks start, and then those.
@group(0) @binding(8) var<storage, read_write> listed: array<u32>;
// The height in millimetres, and that of the highest ground that it moves.
@group(0) @binding(9) var shapes: texture_storage_2d<rg16float, write>;
@group(0) @binding(10) var covers: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(11) var paints: texture_storage_2d<rgba8unorm, write>;

const APRON = 2.0;
const BLOCK = 8u;
const BLOCKS_IN_ROW = 16u;
// Past this many marks in a block, the oldest are left out.
const LIST = 128u;
const ERASED = 0xffffffffu;
// In metres. A mark knows the ground this far around itself, for its rim's shadow.
const SURROUNDINGS = 0.06;
const SHARP_TEXEL = 0.002;

fn listed_at(index: i32) -> u32 {
    return listed[index];
}

fn splat_at(index: u32) -> Splat {
    return splats[index];
}

fn recipe_at(index: u32) -> Recipe {
    return recipes[index];
}

fn cell_at(index: u32) -> vec2f {
    return fields[index];
}

fn in_world(pose: Pose, is_groove: bool, basis: mat3x3f) -> Pose {
    let level = mat2x2f(basis[0].xz, basis[2].xz);
    let scale = sqrt(abs(determinant(level)));
    let normal = cross(basis * vec3f(0.0, pose.slope.y, 1.0), basis * vec3f(1.0, pose.slope.x, 0.0));
    var moved = pose;
    moved.slope = -normal.xz / normal.y;
    moved.depth *= length(basis[1]);
    moved.reach *= length(basis[1]);
    if is_groove {
        moved.axes = mat2x2f(normalize(level * pose.axes[0]), normalize(level * pose.axes[1]));
        moved.run = level * pose.run;
        moved.along *= scale;
    } else {
        moved.axes = pose.axes * inverted(level);
        moved.scale *= scale;
    }
    return moved;
}

fn inverted(matrix: mat2x2f) -> mat2x2f {
    return mat2x2f(matrix[1].y, -matrix[0].y, -matrix[1].x, matrix[0].x) * (1.0 / determinant(matrix));
}

// A corner and the two sides of a box around all that a mark changes: the twin of `Mark::corners`.
fn quad_of(recipe: Recipe, pose: Pose, more: f32) -> mat3x2f {
    let beyond = margin(recipe, pose) + more;
    if recipe.kind >= GROOVE {
        let ahead = normalize(pose.run);
        let aside = vec2f(-ahead.y, ahead.x);
        let wide = recipe.half.x * 1.15 + beyond;
        let mitres = 1.3 * wide * abs(aside * pose.axes) + 2.0 * OVERLAP;
        let ends = select(mitres, vec2f(wide), (vec2u(pose.ends) & vec2u(ROUND_START, ROUND_END)) != vec2u(0u));
        let side = aside * (wide + length(pose.run) * distance(pose.axes[0], pose.axes[1]) / 8.0);
        return mat3x2f(-ahead * ends.x - side, 2.0 * side, pose.run + ahead * (ends.x + ends.y));
    }
    let to_ground = inverted(pose.axes);
    let half = recipe.half + beyond / pose.scale;
    let scuffed = select(0.0, scuff_end(recipe, pose), recipe.kind == FOOT && recipe.scuff > 0.0);
    let heel = max(half.y, scuffed + (recipe.wall + more) / pose.scale);
    return mat3x2f(to_ground * (recipe.centre - half), to_ground[0] * 2.0 * half.x, to_ground[1] * (half.y + heel));
}

// An invocation for each mark of each job. One that does not show gets no strength.
@compute @workgroup_size(64)
fn prepare(@builtin(global_invocation_id) invocation: vec3u) {
    let job = jobs[invocation.y];
    if invocation.x >= u32(job.marks.y) {
        return;
    }
    let which = u32(job.marks.x) + invocation.x;
    let id = ids[which];
    let is_own = id >= ground.first_own;
    let mark = marks[select(id, ground.first_own + ((id - ground.first_own) & ground.ring_mask), is_own)];
    splats[which].strength = 0.0;
    if mark.group == ERASED {
        return;
    }
    var number = ground.sheet_count - 1u;
    while ground.sheets[number].first_id > id {
        number--;
    }
    let sheet = ground.sheets[number];
    let group = groups[sheet.first_group + mark.group];
    let recipe = recipes[group.recipe];
    let columns = transpose(sheet.rows);
    let basis = mat3x3f(columns[0], columns[1], columns[2]);
    let origin = columns[3] - job.origin + basis * vec3f(mark.origin[0], mark.origin[1], mark.origin[2]);
    var pose = in_world(mark.pose, recipe.kind >= GROOVE, basis);
    let filled = select(0.0, saturate((ground.now - mark.born) / ground.refill_seconds), is_own && ground.refill_seconds > 0.0);
    pose.age = max(pose.age, vec2f(filled));
    let quad = quad_of(recipe, pose, max(2.0 * job.texel, SURROUNDINGS));
    let centre = origin.y + dot(pose.slope, quad[0] + 0.5 * (quad[1] + quad[2]));
    let spread = 0.5 * (abs(dot(pose.slope, quad[1])) + abs(dot(pose.slope, quad[2]))) + mark.rise;
    if group.is_shown == 0u || centre + spread < job.floor.x || centre - spread > job.floor.y {
        return;
    }
    let width = 2.0 * min(recipe.half.x, recipe.half.y) * pose.scale;
    splats[which] = Splat(
        pose,
        inverted(mat2x2f(quad[1], quad[2])),
        quad[0],
        origin.xz + APRON * job.texel,
        origin.y,
        mark.rise,
        max(job.texel - SHARP_TEXEL, 0.0),
        saturate((2.0 - job.texel / width) / 1.6) * (1.0 - smoothstep(0.5, 1.0, filled)),
        group.recipe,
        group.first_cell,
        sheet.first_group + mark.group,
    );
}

fn has_changed(job: Job, block: vec2u) -> bool {
    let corner = vec2f(block * BLOCK);
    return all(corner + f32(BLOCK) > job.changed.xy) && all(corner < job.changed.zw);
}

// `block` is a column, a row and a job.
fn list_of(block: vec3u) -> u32 {
    return ((block.z * BLOCKS_IN_ROW + block.y) * BLOCKS_IN_ROW + block.x) * LIST;
}

// An invocation for each block of each job.
@compute @workgroup_size(8, 8)
fn bin(@builtin(global_invocation_id) block: vec3u) {
    let job = jobs[block.z];
    if !has_changed(job, block.xy) {
        return;
    }
    let half = 0.5 * f32(BLOCK) * job.texel;
    let centre = (vec2f(block.xy) * 2.0 + 1.0) * half;
    let list = list_of(block);
    var first = list + LIST;
    for (var end = u32(job.marks.x + job.marks.y); end > u32(job.marks.x) && first > list + 1u; end--) {
        let which = end - 1u;
        if splats[which].strength > 0.0 {
            let to_quad = splats[which].to_quad;
            let in_quad = to_quad * (centre - splats[which].origin - splats[which].corner) - 0.5;
            if all(abs(in_quad) <= 0.5 + (abs(to_quad[0]) + abs(to_quad[1])) * half) {
                first--;
                listed[first] = which;
            }
        }
    }
    listed[list] = first;
}

// A workgroup for each block of each job.
@compute @workgroup_size(8, 8)
fn splat(@builtin(workgroup_id) block: vec3u, @builtin(global_invocation_id) invocation: vec3u) {
    let job = jobs[block.z];
    if !has_changed(job, block.xy) {
        return;
    }
    let list = list_of(block);
    let texel = layered(i32(listed[list]), i32(list + LIST), (vec2f(invocation.xy) + 0.5) * job.texel);
    let at = vec2u(job.slot) + invocation.xy;
    textureStore(shapes, at, vec4f(1000.0 * texel.sample.height, texel.top, 0.0, 0.0));
    textureStore(covers, at, cover_of(texel.sample));
    textureStore(paints, at, paint_of(texel.sample));
}
