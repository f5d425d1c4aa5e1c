// Holes that overlap. Each sight line is followed from the uncut ground: while it is inside any prism, it moves on to
// that one's exit. Places are in the world's axes, from the crowd's origin.

struct CrowdJob {
    eye: vec3f,
    // The side of a square of ground.
    square: f32,
    first_pixel: vec2i,
    end_pixel: vec2i,
    bucket_mask: u32,
    bucket_stride: u32,
    // How far an outline may stray, in pixels.
    tolerance: f32,
}

struct CrowdPrism {
    // To its outline's cells in X and Z, and in Y to 0 on its floor and 1 at its top.
    rows: mat3x4f,
    // Of its finest grid. Three with ever fewer edges follow.
    first_cell: u32,
    // Of its outline's grid: columns | rows << 16.
    size: u32,
    owner: u32,
    width: f32,
}

struct Listing {
    @align(16) prism: u32,
    lowest: f32,
    // A bit for each part of the square that the prism may lie over.
    touched: u32,
}

@group(0) @binding(1) var<uniform> job: CrowdJob;
@group(1) @binding(0) var depth_before: texture_2d<f32>;
@group(1) @binding(1) var prisms: texture_2d<u32>;
// Where each bucket's listings start and end. Squares share buckets, which only adds prisms to try.
@group(1) @binding(2) var buckets: texture_2d<u32>;
// In each bucket, from the deepest up.
@group(1) @binding(3) var listings: texture_2d<u32>;
// HAS_EDGES | the first of them; or else INSIDE | the clearance.
@group(1) @binding(4) var cells: texture_2d<u32>;
// Both ends, with the inside on the left and IS_LAST on the last of a cell; and the packed normals there.
@group(1) @binding(5) var edges: texture_2d<u32>;
@group(1) @binding(6) var edge_normals: texture_2d<u32>;
@group(1) @binding(7) var surface_after: texture_storage_2d<rgba32uint, write>;
@group(1) @binding(8) var depths_after: texture_storage_2d<rg32uint, write>;

const INSIDE = 1u << 31u;
const HAS_EDGES = 1u << 30u;
const IS_LAST = 1u << 31u;
// That an edge's ends are given in, across their grid.
const STEPS = vec2f(32767.0, 65535.0);
// Along a side of a square.
const PARTS = 5u;
// How far each of the coarser grids strays, as a share of its length.
const COARSER = 1.0 / vec3f(400.0, 120.0, 40.0);
const NO_EDGE = 0xffffffffu;
const NO_PRISM = 0xffffffffu;
const MOST_MOVES = 512;

struct Exit {
    // Negative for a point that is not inside.
    along: f32,
    // NO_EDGE for the floor or the top.
    edge: u32,
}

fn prism_at(index: u32) -> CrowdPrism {
    let rows = mat3x4f(floats(prisms, 4u * index), floats(prisms, 4u * index + 1u), floats(prisms, 4u * index + 2u));
    let rest = item(prisms, 4u * index + 3u);
    return CrowdPrism(rows, rest.x, rest.y, rest.z, bitcast<f32>(rest.w));
}

fn listing_at(index: u32) -> Listing {
    let words = item(listings, index);
    return Listing(words.x, bitcast<f32>(words.y), words.z);
}

fn size_of(prism: CrowdPrism) -> vec2u {
    return vec2u(prism.size & 0xffffu, prism.size >> 16u);
}

// In cells.
fn ends_of(edge: vec2u, size: vec2u) -> vec4f {
    return vec4f(vec4u((edge >> vec2u(16u)) & vec2u(0x7fffu), edge & vec2u(0xffffu)).xzyw) * (vec2f(size) / STEPS).xyxy;
}

// How far a line in the outline's plane goes before it leaves. The first edge that it meets also tells whether it
// started inside, so the search goes past `most` until that is known. Each round takes one cell or one more edge: with
// one loop, no pixel waits for its neighbours' edges.
fn wall_ahead(first_cell: u32, size: vec2u, start: vec2f, way: vec2f, most: f32) -> Exit {
    let per_cell = 1.0 / way;
    var nearest = Exit(-1.0, NO_EDGE);
    var gone = 0.0;
    var is_inside = false;
    var leaves = false;
    var cell = 0u;
    loop {
        let is_new = (cell & HAS_EDGES) == 0u;
        let place = floor(start + way * gone);
        let within = vec2u(clamp(place, vec2f(0.0), vec2f(size - 1u)));
        cell = select(cell, item(cells, first_cell + within.y * size.x + within.x).x, is_new);
        let has_edge = (cell & HAS_EDGES) != 0u;
        let number = cell & (HAS_EDGES - 1u);
        let sides = (place + 0.5 + sign(way) * (0.5 + f32(select(number, 0u, has_edge))) - start) * per_cell;
        gone = select(gone, max(min(sides.x, sides.y), gone) + 0.002, is_new);
        nearest.along = select(nearest.along, gone + 0.002, is_new);

        let edge = item(edges, select(0u, number, has_edge)).xy;
        let ends = ends_of(edge, size) - start.xyxy;
        // Two edges judge the point that they share alike, so no line slips between them.
        let aside = way.x * ends.yw - way.y * ends.xz;
        let along = dot(way, mix(ends.xy, ends.zw, aside.x / (aside.x - aside.y)));
        let is_hit = has_edge & ((aside.x > 0.0) != (aside.y > 0.0)) & (along >= 0.0) & (along < nearest.along);
        nearest = Exit(select(nearest.along, along, is_hit), select(nearest.edge, number, is_hit));
        leaves = select(leaves, aside.y > 0.0, is_hit);

        is_inside = is_inside | (cell >= INSIDE);
        let is_done = (cell < HAS_EDGES) | (nearest.edge != NO_EDGE) | (is_inside & (gone >= most)) | !(gone < 1e3);
        cell = select(0u, cell + 1u, has_edge & (edge.x < IS_LAST));
        if (cell == 0u) & is_done {
            break;
        }
    }
    return Exit(select(-1.0, nearest.along, is_inside | leaves), nearest.edge);
}

// The coarsest of its grids that strays no further than that many metres.
fn grid_within(prism: CrowdPrism, error: f32) -> u32 {
    let size = size_of(prism);
    let share = error * length(prism.rows[0].xyz) / f32(max(size.x, size.y));
    return prism.first_cell + u32(dot(step(COARSER, vec3f(share)), vec3f(1.0))) * size.x * size.y;
}

fn exit_from(prism: CrowdPrism, entry: vec3f, direction: vec3f, along: f32, error: f32) -> Exit {
    let start = vec4f(entry, 1.0) * prism.rows;
    var run = vec4f(direction, 0.0) * prism.rows;
    run = select(run, vec3f(1e-9), abs(run) < vec3f(1e-9));
    let ends = (vec2f(0.0, 1.0) - start.y) / run.y;
    let last = max(ends.x, ends.y);
    var exit = Exit(-1.0, NO_EDGE);
    if along >= min(ends.x, ends.y) && along < last {
        let speed = length(run.xz);
        let wall = wall_ahead(grid_within(prism, error), size_of(prism), start.xz + run.xz * along, run.xz / speed, (last - along) * speed);
        let at_wall = along + wall.along / speed;
        exit = Exit(select(min(at_wall, last), -1.0, wall.along < 0.0), select(NO_EDGE, wall.edge, at_wall < last));
    }
    return exit;
}

fn normal_at(prism: CrowdPrism, edge: u32, place: vec3f) -> vec3f {
    if edge == NO_EDGE {
        return prism.rows[1].xyz;
    }
    let ends = ends_of(item(edges, edge).xy, size_of(prism));
    let run = ends.zw - ends.xy;
    let share = saturate(dot((vec4f(place, 1.0) * prism.rows).xz - ends.xy, run) / max(dot(run, run), 1e-12));
    let outwards = mix(unpack2x16snorm(item(edge_normals, edge).x), unpack2x16snorm(item(edge_normals, edge).y), share);
    return -(prism.rows[0].xyz * outwards.x + prism.rows[2].xyz * outwards.y);
}

// The listings that are left to try at a place, and its bit in them.
struct Search {
    next: u32,
    end: u32,
    part: u32,
}

fn search_at(place: vec3f) -> Search {
    let square = bitcast<vec2u>(vec2i(floor(place.xz / job.square)));
    let range = item(buckets, (square.x + square.y * job.bucket_stride) & job.bucket_mask);
    let within = min(vec2u(fract(place.xz / job.square) * f32(PARTS)), vec2u(PARTS - 1u));
    return Search(range.x, range.y, 1u << (within.y * PARTS + within.x));
}

// The next prism that may hold the place, or NO_PRISM.
fn next_prism(search: ptr<function, Search>, height: f32, skipped: u32) -> u32 {
    var found = NO_PRISM;
    loop {
        let listing = listing_at((*search).next);
        let is_left = ((*search).next < (*search).end) & (listing.lowest <= height);
        found = select(NO_PRISM, listing.prism, is_left & ((listing.touched & (*search).part) != 0u) & (listing.prism != skipped));
        (*search).next++;
        if !is_left | (found != NO_PRISM) | ((*search).next >= (*search).end) {
            break;
        }
    }
    return found;
}

@compute @workgroup_size(8, 8)
fn follow(@builtin(global_invocation_id) id: vec3u) {
    let pixel = job.first_pixel + pixel_of_thread(id);
    if any(pixel >= job.end_pixel) {
        return;
    }
    let size = vec2f(textureDimensions(depth_before));
    let depth = textureLoad(depth_before, pixel, 0).x;
    let seen = unprojected(vec2f(pixel) + 0.5, size, depth);
    let forward = select(normalize(seen), vec3f(0.0, 0.0, -1.0), view.ortho_range > 0.0);
    let entry = job.eye + seen * view.view_from_world;
    let direction = forward * view.view_from_world;
    let error = job.tolerance * 2.0 * (view.clip_from_view * vec4f(seen, 1.0)).w / (view.clip_from_view[1].y * size.y);
    // Far enough to be through a wall that two prisms share, however the ends of its edges were rounded.
    let least_nudge = 1e-5 + 1e-6 * length(entry);

    var exit = Exit(0.0, NO_EDGE);
    var last_prism = NO_PRISM;
    var along = least_nudge;
    var search = search_at(entry + direction * along);
    var candidate = next_prism(&search, entry.y + direction.y * along, last_prism);
    var moves = 0;
    if depth > 0.0 && candidate != NO_PRISM {
        loop {
            let prism = prism_at(candidate);
            let found = exit_from(prism, entry, direction, along, error);
            if found.along >= 0.0 {
                exit = found;
                last_prism = candidate;
                along = found.along + least_nudge + 2.0 * length(vec2f(size_of(prism)) / STEPS) / length(prism.rows[0].xyz);
                search = search_at(entry + direction * along);
                moves++;
            }
            candidate = next_prism(&search, entry.y + direction.y * along, last_prism);
            if (candidate == NO_PRISM) | (moves == MOST_MOVES) {
                break;
            }
        }
    }
    var depth_after = 0.0;
    if last_prism != NO_PRISM {
        let prism = prism_at(last_prism);
        let position = seen + forward * exit.along;
        let clip = view.clip_from_view * vec4f(position, 1.0);
        var normal = normalize(view.view_from_world * normal_at(prism, exit.edge, entry + direction * exit.along));
        normal *= select(1.0, -1.0, exit.edge == NO_EDGE && dot(normal, forward) > 0.0);
        let axis = cross(prism.rows[2].xyz, prism.rows[0].xyz);
        let up = pack_direction(view.view_from_world * axis * sign(dot(axis, prism.rows[1].xyz))) & ~3u;
        let pixels_wide = prism.width * view.clip_from_view[1].y * size.y / (2.0 * clip.w);
        textureStore(surface_after, pixel, hole_surface(Interior(position, normal, up, prism.owner, pixels_wide), vec3f(0.0), IS_HOLE));
        depth_after = clamp(clip.z / clip.w, 1e-20, 1.0);
    }
    textureStore(depths_after, pixel, vec4u(bitcast<u32>(depth_after), 0u, 0u, 0u));
}
