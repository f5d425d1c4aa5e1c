// Follows each sight line from the uncut ground to where it meets the relief, and finds the light there.
// Places are in the world's axes, from the eye.

struct MarchJob {
    towards_sun: vec3f,
    // Of any rim in the view.
    highest: f32,
    first_pixel: vec2i,
    end_pixel: vec2i,
    // The quadtree's square.
    corner: vec2f,
    side: f32,
    root: u32,
    is_lit: u32,
    has_shadows: u32,
}

// One floor's share of a tile.
struct Layer {
    // Of its first texel's corner, and its lowest ground.
    origin: vec3f,
    span: f32,
    slot: vec2f,
    // The highest rim and the deepest press.
    extremes: vec2f,
    texel: f32,
    // Of its widest sole.
    width: f32,
    is_last: u32,
}

@group(0) @binding(1) var<uniform> job: MarchJob;
@group(1) @binding(0) var depth_before: texture_2d<f32>;
@group(1) @binding(1) var surface_before: texture_2d<u32>;
@group(1) @binding(2) var shapes: texture_2d<f32>;
@group(1) @binding(3) var covers: texture_2d<f32>;
@group(1) @binding(4) var paints: texture_2d<f32>;
// A node + 1, and its style where paint has that.
@group(1) @binding(5) var owners: texture_2d<u32>;
@group(1) @binding(6) var bilinear: sampler;
// 0 for no marks, LEAF | its first layer, or the place of its four children.
@group(1) @binding(7) var tree: texture_2d<u32>;
@group(1) @binding(8) var layers: texture_2d<u32>;
@group(1) @binding(9) var surface_after: texture_storage_2d<rgba32uint, write>;
// The new device depth, or 0 for no change, and the old.
@group(1) @binding(10) var depths_after: texture_storage_2d<rg32uint, write>;

const LEAF = 1u << 31u;
const TOUCHING = 2e-5;

// How closely a sight line is followed, and how many samples its light gets.
struct Care {
    texels_in_step: f32,
    most_steps: f32,
    // Of narrowing down, and the pixels by which that may miss.
    rounds: i32,
    miss: f32,
    // Places at which the ground is checked for a bend.
    bend_taps: f32,
    slope_taps: i32,
    most_sun_steps: f32,
    sky_taps: i32,
}

var<private> care: Care;

fn choose_care(is_draft: bool) {
    care.texels_in_step = select(2.0, 3.0, is_draft);
    care.most_steps = select(24.0, 16.0, is_draft);
    care.rounds = select(5, 3, is_draft);
    care.miss = select(0.0, 0.3, is_draft);
    care.bend_taps = select(2.0, 1.0, is_draft);
    care.slope_taps = select(4, 2, is_draft);
    care.most_sun_steps = select(9.0, 5.0, is_draft);
    care.sky_taps = select(8, 4, is_draft);
}

// The square of the tree that was asked about last. With no marks, its layer has no texel.
var<private> square: vec3f;
var<private> layer: Layer;

fn layer_at(index: u32) -> Layer {
    let place = floats(layers, 3u * index);
    let tile = floats(layers, 3u * index + 1u);
    let rest = item(layers, 3u * index + 2u);
    return Layer(place.xyz, place.w, tile.xy, tile.zw, bitcast<f32>(rest.x), bitcast<f32>(rest.y), rest.z);
}

fn is_in_square(ground: vec3f) -> bool {
    return all(abs(ground.xz - square.xy) <= square.zz);
}

// Software Vulkan pays for this even where the square stays, so each run of samples calls it in an outer loop.
fn seek(ground: vec3f) {
    if !is_in_square(ground) {
        square = vec3f(job.corner + job.side / 2.0, job.side / 2.0);
        var node = select(0u, job.root, is_in_square(ground));
        if node == 0u {
            square = vec3f(ground.xz, 0.0);
        }
        layer = Layer();
        if node != 0u {
            loop {
                let half = vec2u(ground.xz >= square.xy);
                square = vec3f(square.xy + (vec2f(half) - 0.5) * square.z, square.z / 2.0);
                node = item(tree, node + half.x + 2u * half.y).x;
                if node == 0u || node >= LEAF {
                    break;
                }
            }
        }
        if node != 0u {
            loop {
                let next = layer_at(node & ~LEAF);
                if layer.texel == 0.0 || ground.y - layer.origin.y - layer.span > next.origin.y - ground.y {
                    layer = next;
                }
                node++;
                if next.is_last == 1u {
                    break;
                }
            }
        }
    }
}

// In whole 256ths of a texel the sum is exact, so the slot that a tile happens to have never shows in a picture.
fn in_atlas(ground: vec3f) -> vec2f {
    let in_tile = round((ground.xz - layer.origin.xz) / max(layer.texel, 1e-9) * 256.0) / 256.0;
    return (layer.slot + in_tile) / vec2f(textureDimensions(shapes));
}

fn is_reached(shape: vec4f, ground: vec3f) -> bool {
    return layer.texel > 0.0 && ground.y - layer.origin.y <= shape.z && layer.origin.y + layer.span - ground.y <= shape.w;
}

// How far the uncut ground moves up, at a place in the square or in its tile's apron.
fn relief(ground: vec3f) -> f32 {
    let shape = textureSampleLevel(shapes, bilinear, in_atlas(ground), 0.0);
    return select(0.0, shape.x / 1000.0, is_reached(shape, ground));
}

fn picture_size() -> vec2f {
    return vec2f(textureDimensions(depth_before));
}

fn within_view(pixel: vec2i) -> vec2i {
    return clamp(pixel, job.first_pixel, job.end_pixel - 1);
}

fn depth_at(pixel: vec2i) -> f32 {
    return textureLoad(depth_before, within_view(pixel), 0).x;
}

fn place_at(pixel: vec2i, depth: f32) -> vec3f {
    return unprojected(vec2f(pixel) + 0.5, picture_size(), depth) * view.view_from_world;
}

fn clip_of(place: vec3f) -> vec4f {
    return view.clip_from_view * vec4f(view.view_from_world * place, 1.0);
}

fn pixel_of(place: vec3f) -> vec2i {
    let clip = clip_of(place);
    return within_view(vec2i(floor(clamp(clip.xy / max(clip.w, 1e-6) * vec2f(0.5, -0.5) + 0.5, vec2f(0.0), vec2f(1.0)) * picture_size())));
}

// To the next pixel's ground. The gentler side is taken, so that an edge beside the pixel does not tilt it.
fn ground_step(pixel: vec2i, depth: f32, along: vec2i) -> vec3f {
    let back = select(depth - depth_at(pixel - along), 1e9, any(pixel - along < job.first_pixel));
    let ahead = select(depth_at(pixel + along) - depth, 1e9, any(pixel + along >= job.end_pixel));
    return place_at(pixel + along, depth + select(ahead, back, abs(back) < abs(ahead))) - place_at(pixel, depth);
}

struct Sight {
    entry: vec3f,
    direction: vec3f,
    // Of the ground at the entry.
    slope: vec2f,
    // How far from a guess the ground that is seen there may lie, and still be taken for the same.
    slack: f32,
    is_curved: bool,
}

fn along_ground(sight: Sight, start: vec3f, offset: vec2f) -> vec3f {
    return start + vec3f(offset.x, dot(sight.slope, offset), offset.y);
}

// The picture so far is the only map of the uncut ground. Where that is out of sight, the guess stands.
fn corrected(sight: Sight, guess: vec3f) -> vec3f {
    let pixel = pixel_of(guess);
    let seen = place_at(pixel, depth_at(pixel));
    return select(guess, along_ground(sight, seen, guess.xz - seen.xz), distance(seen, guess) < sight.slack);
}

fn ground_under(sight: Sight, near: vec3f, along: f32) -> vec3f {
    return along_ground(sight, near, sight.entry.xz + sight.direction.xz * along - near.xz);
}

struct Step {
    along: f32,
    ground: vec3f,
    // Over the relief.
    gap: f32,
}

// `fall` is how fast the sight line sinks through the ground. One step lands on the entry, so that untouched ground
// stays exactly where it is.
fn first_hit(sight: Sight, fall: f32, extremes: vec2f, texel: f32, near_enough: f32) -> Step {
    let way = (extremes.x + extremes.y + 1e-4) / fall;
    let stride = way / clamp(way * length(sight.direction.xz) / (care.texels_in_step * texel), 1.0, care.most_steps);
    var count = -ceil(min(extremes.x / fall, 0.9 * length(sight.entry)) / stride);
    var over = Step(count * stride, sight.entry, 0.0);
    var under = over;
    var along = over.along;
    // Of narrowing down, which starts at the first step under the relief.
    var rounds = 0;
    var is_done = false;
    loop {
        var ground = ground_under(sight, over.ground, along);
        if sight.is_curved {
            ground = corrected(sight, ground);
        }
        seek(ground);
        loop {
            let step = Step(along, ground, sight.entry.y + sight.direction.y * along - ground.y - relief(ground));
            let is_under = step.gap < select(TOUCHING, near_enough, rounds > 0);
            count += 1.0;
            rounds += i32(is_under || rounds > 0);
            is_done = rounds > care.rounds || (rounds == 0 && count >= 2.0 * care.most_steps);
            if is_under || is_done {
                under = step;
            } else {
                over = step;
            }
            is_done = is_done || (rounds > 0 && (under.gap >= -near_enough || over.gap <= TOUCHING));
            let share = select(over.gap / (over.gap - under.gap), 0.5, rounds == 2 || rounds == 3);
            along = select(mix(over.along, under.along, share), count * stride, rounds == 0);
            ground = ground_under(sight, over.ground, along);
            if is_done || sight.is_curved || !is_in_square(ground) {
                break;
            }
        }
        if is_done {
            break;
        }
    }
    return under;
}

// Steps are closest near the start, where a low wall is enough to shade.
fn sun_step(share: f32, reach: f32, texel: f32) -> f32 {
    return 1.5 * texel + reach * share * (0.3 + 0.7 * share);
}

// The share of the sun that clears the walls and rims.
fn sunshine(sight: Sight, ground: vec3f, height: f32, top: f32, texel: f32, softness: f32) -> f32 {
    let level = max(length(job.towards_sun.xz), 1e-4);
    let way = job.towards_sun.xz / level;
    let rise = job.towards_sun.y / level - dot(sight.slope, way);
    let reach = max(top - height, 0.0) / max(rise, 0.08);
    let phase = fract(0.5 + f32(view.sample) * 0.618034);
    let steps = clamp(ceil(reach / (1.5 * texel)), 1.0, care.most_sun_steps);
    var horizon = -1e3;
    var count = phase;
    var distance = sun_step(count / steps, reach, texel);
    loop {
        seek(along_ground(sight, ground, way * distance));
        loop {
            horizon = max(horizon, (relief(along_ground(sight, ground, way * distance)) - height) / distance);
            count += 1.0;
            distance = sun_step(count / steps, reach, texel);
            if count >= steps || !is_in_square(along_ground(sight, ground, way * distance)) {
                break;
            }
        }
        if count >= steps {
            break;
        }
    }
    // Untouched ground is never shaded by its own plane.
    return smoothstep(-1.0, 1.0, (atan(rise) - atan(horizon)) / clamp(0.9 * atan(rise), 0.01, softness));
}

// Taps go round in order, so that those in the next square come together.
fn sky_tap(index: i32, width: f32, texel: f32) -> vec2f {
    let angle = f32(index) * TAU / f32(care.sky_taps) + f32(view.sample) * 2.399963;
    let share = (f32((index * 3) & (care.sky_taps - 1)) + fract(0.5 + f32(view.sample) * 0.381966)) / f32(care.sky_taps);
    return vec2f(cos(angle), sin(angle)) * (1.5 * texel + min(width, 0.2) * (0.04 + 0.7 * share * share));
}

fn open_sky(sight: Sight, ground: vec3f, height: f32, width: f32, texel: f32) -> f32 {
    var hidden = 0.0;
    var index = 0;
    var offset = sky_tap(index, width, texel);
    loop {
        seek(along_ground(sight, ground, offset));
        loop {
            let over = max(relief(along_ground(sight, ground, offset)) - height, 0.0);
            hidden += over / length(vec3f(offset, over));
            index++;
            offset = sky_tap(index, width, texel);
            if index == care.sky_taps || !is_in_square(along_ground(sight, ground, offset)) {
                break;
            }
        }
        if index == care.sky_taps {
            break;
        }
    }
    return saturate(1.0 - 1.1 * hidden / f32(care.sky_taps));
}

// Tilts a normal as grains of snow or sand would. It is in the light alone, being finer than any export.
fn grain(place: vec3f, pixel_size: f32) -> vec3f {
    let cell = bitcast<vec3u>(vec3i(floor((view.eye + place) * 512.0))) & vec3u(1023u);
    var bits = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca6bu) ^ (cell.z * 0xc2b2ae35u);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return (unpack4x8unorm((bits ^ (bits >> 12u)) * 0x297a2d39u).yzw - 0.5) * (1.0 - smoothstep(0.001, 0.004, pixel_size));
}

// Metal has no room for more than its own finish, and only loses its shine where it is covered.
fn finish_of(before: u32, cover: vec4f, glow: f32, light: vec2f, size: u32) -> u32 {
    let has_finish = (before & HAS_FINISH) != 0u;
    let finish = unpack4x8unorm(before).yzw * vec3f(1.0 - 0.75 * cover.a, 1.0 - cover.g, light.y);
    let bytes = pack4x8unorm(select(vec4f(0.0, cover.a, 0.0, light.y), vec4f(0.0, finish.x, 0.0, finish.z), has_finish));
    let relief = bytes | u32(glow * 15.0 + 0.5) << 16u | size << 20u | u32(light.x * 31.0 + 0.5) << 3u | (before & HAS_FINISH) | IS_RELIEF;
    return select(relief, pack4x8unorm(vec4f(0.0, finish)) | HAS_FINISH, has_finish && finish.y > 0.1);
}

fn press_pixel(pixel: vec2i, depth: f32, surface: vec4u, entry: vec3f, direction: vec3f, extremes: vec2f, texel: f32, width: f32) {
    let face = cross(ground_step(pixel, depth, vec2i(0, 1)), ground_step(pixel, depth, vec2i(1, 0)));
    let up = normalize(face);
    if !(up.y > 0.05) {
        return;
    }
    // `texel` is above 0. Given a branch on uniforms alone, software Vulkan compiles this anew at each use, and leaks it.
    let is_lit = f32(job.is_lit) * texel > 0.0;
    // A moving picture is its first sample alone. A still adds up many more, and depth is measured.
    choose_care(is_lit && view.sample == 0u);
    let pixel_size = 2.0 * clip_of(entry).w / (view.clip_from_view[1].y * picture_size().y);
    let fall = max(-dot(direction, up) / up.y, 0.03);
    var sight = Sight(entry, direction, -up.xz / up.y, (0.3 * extremes.y + 2.0 * pixel_size) / min(fall, 1.0), false);
    for (var tap = 1.0; ; tap += 1.0) {
        let guess = along_ground(sight, entry, direction.xz * extremes.y / fall * tap / care.bend_taps);
        sight.is_curved = sight.is_curved || abs(corrected(sight, guess).y - guess.y) > 3e-4;
        if tap == care.bend_taps {
            break;
        }
    }
    let hit = first_hit(sight, fall, extremes, texel, max(TOUCHING, care.miss * pixel_size));
    seek(hit.ground);
    let height = relief(hit.ground);
    let uv = in_atlas(hit.ground);
    let reached = f32(is_reached(textureSampleLevel(shapes, bilinear, uv, 0.0), hit.ground));
    let cover = textureSampleLevel(covers, bilinear, uv, 0.0) * reached;
    let paint = textureSampleLevel(paints, bilinear, uv, 0.0) * reached;
    let presser = textureLoad(owners, vec2i(uv * vec2f(textureDimensions(shapes))), 0).x * u32(reached);
    let owner = select(surface.y & NODE_MASK, presser, presser > 0u);

    var gradient = vec2f(0.0);
    let apart = 0.75 * max(layer.texel, 1e-6);
    for (var index = 0; ; index++) {
        let way = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), (index & 1) == 1) * select(1.0, -1.0, index > 1);
        gradient += way * (relief(along_ground(sight, hit.ground, way * apart)) - height);
        if index + 1 == care.slope_taps {
            break;
        }
    }
    gradient /= 0.5 * f32(care.slope_taps) * apart;
    var light = vec2f(1.0);
    if is_lit {
        light.x = max(sunshine(sight, hit.ground, height, extremes.x, texel, 0.07 + 0.08 * paint.a), f32(job.has_shadows == 0u));
        light.y = open_sky(sight, hit.ground, height, width, texel);
    }
    if height == 0.0 && hit.along == 0.0 && all(gradient == vec2f(0.0)) && all(light > vec2f(0.995)) && all(cover == vec4f(0.0)) {
        return;
    }

    // The ground's colour and its own bumps move with it.
    let source = pixel_of(hit.ground);
    let there = textureLoad(surface_before, source, 0);
    let is_seen = there.y == surface.y && distance(place_at(source, depth_at(source)), hit.ground) < sight.slack;
    let before = select(surface, there, is_seen);
    let normal = unpack_direction(before.x) * view.view_from_world;
    let graininess = 0.42 * f32(job.is_lit) * (1.0 - 0.7 * cover.a) * saturate(abs(height) / 0.003 + 2.0 * length(gradient));
    let tilted = normalize(normal - vec3f(gradient.x, 0.0, gradient.y) * max(normal.y, 0.2)) + grain(entry + direction * hit.along, pixel_size) * graininess;
    var color = paint_color(before.w) * (1.0 - cover.rgb) + paint.rgb * paint.rgb;
    color *= select(1.0, (0.75 + 0.25 * light.x) * light.y, (before.w & UNLIT) != 0u);
    let style = select(before.w, owner, (owner >> STYLE_SHIFT) != 0u) & STYLE_MASK << STYLE_SHIFT;
    let size = pack_size(width / pixel_size, dot(direction, up));
    textureStore(surface_after, pixel, vec4u(
        pack_direction(view.view_from_world * tilted),
        (owner & NODE_MASK) | view.index << VIEW_SHIFT,
        finish_of(before.z, cover, paint.a, light, size),
        pack_paint(color, 0u) | style | (before.w & (UNLIT | INKED)),
    ));
    let clip = clip_of(entry + direction * hit.along);
    textureStore(depths_after, pixel, bitcast<vec4u>(vec4f(select(clamp(clip.z / clip.w, 1e-20, 1.0), depth, hit.along == 0.0), depth, 0.0, 0.0)));
}

@compute @workgroup_size(8, 8)
fn march(@builtin(global_invocation_id) id: vec3u) {
    let pixel = job.first_pixel + pixel_of_thread(id);
    if any(pixel >= job.end_pixel) {
        return;
    }
    textureStore(depths_after, pixel, vec4u(0u));
    let depth = depth_at(pixel);
    let surface = textureLoad(surface_before, pixel, 0);
    let entry = place_at(pixel, depth);
    let direction = select(normalize(entry), vec3f(0.0, 0.0, -1.0) * view.view_from_world, view.ortho_range > 0.0);
    square = vec3f(0.0, 0.0, -1.0);
    // A rim in the tile before may stand in the way.
    let earlier = direction.xz * job.highest / max(-direction.y, 0.1);
    seek(entry - vec3f(earlier.x, 0.0, earlier.y));
    let before = layer;
    seek(entry);
    let texel = select(layer.texel, before.texel, layer.texel == 0.0);
    if depth > 0.0 && surface.y >> VIEW_SHIFT == view.index && texel > 0.0 {
        press_pixel(pixel, depth, surface, entry, direction, max(layer.extremes, before.extremes), texel, max(layer.width, before.width));
    }
}
