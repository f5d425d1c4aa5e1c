// Screen-space lines: whose style each pixel takes, then its edges source by source, then the paint.

struct Edge {
    combine: u32,
    first_tap: u32,
    tap_count: u32,
    spacing: i32,
    is_power: u32,
    // The minimum and the scale, or the power.
    shaping: vec2f,
}

// Weights are already divided by the kernel's peak. Each applies to the tap's difference from the centre.
struct Tap {
    offset: vec2i,
    gradient: vec2f,
    weight: f32,
}

const FROM_DEPTH = 0u;
const FROM_NORMAL = 1u;
const FROM_COLOR = 2u;

const GRADIENT = 0u;
const SUM_OF_DISTANCES = 1u;
const CONVOLUTION = 2u;
const ANGULAR = 3u;
const DIFFERENCE = 4u;

@group(1) @binding(0) var<storage, read> edges: array<Edge>;
@group(1) @binding(1) var<storage, read> taps: array<Tap>;
// The coverage as a half float, the angle << 16 and the style << 26.
@group(1) @binding(2) var found: texture_storage_2d<r32uint, read_write>;
// Colour and coverage, for softening. One entry point writes what the next reads.
@group(2) @binding(0) var sharp_lines_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(1) var sharp_lines: texture_2d<f32>;

override source: u32 = 0u;
// Whether an earlier pass has filled `found`.
override is_continued: bool = true;

// Device depth is linear across a flat surface in both projections. Its slope is taken from the gentler side, so
// that a step beside the pixel does not tilt the plane that taps are measured against.
fn depth_slope(pixel: vec2i, centre: f32, along: vec2i) -> f32 {
    let back = centre - device_depth_at(clamped(pixel - along));
    let ahead = device_depth_at(clamped(pixel + along)) - centre;
    let gentler = select(ahead, back, abs(back) < abs(ahead));
    let is_at_border = any(clamped(pixel - along) == pixel & along != vec2i(0)) || any(clamped(pixel + along) == pixel & along != vec2i(0));
    return select(select(0.0, gentler, back * ahead > 0.0), back + ahead, is_at_border);
}

// A step to twice the distance, or of a quarter of an orthographic view's height, gives 0.6.
fn depth_step(centre: f32, expected: f32, seen: f32) -> f32 {
    if frame.ortho_range > 0.0 {
        let step = (seen - expected) * frame.ortho_range / frame.half_extent.y;
        return 1.2 * select(clamp(step, -1.0, 1.0), sign(seen - centre), (centre <= 0.0) != (seen <= 0.0));
    }
    // Past its horizon a plane predicts the sky, but the line there belongs on both sides.
    let step = select(seen - expected, -centre, seen <= 0.0);
    return 1.2 * clamp(step / max(max(centre, seen), 1e-30), -1.0, 1.0);
}

struct Response {
    strength: f32,
    gradient: vec2f,
}

fn respond(edge: Edge, pixel: vec2i, surface: vec4u, depth: f32) -> Response {
    var centre = vec3f(0.0);
    var slope = vec2f(0.0);
    if source == FROM_DEPTH {
        slope = vec2f(depth_slope(pixel, depth, vec2i(1, 0)), depth_slope(pixel, depth, vec2i(0, 1)));
    } else if source == FROM_NORMAL {
        centre = unpack_direction(surface.x);
    } else if source == FROM_COLOR {
        centre = albedo_at(pixel, surface);
    }
    var gx = vec3f(0.0);
    var gy = vec3f(0.0);
    var convolved = vec3f(0.0);
    var distances = 0.0;
    for (var index = edge.first_tap; index < edge.first_tap + edge.tap_count; index++) {
        let tap = taps[index];
        let at = clamped(pixel + tap.offset * edge.spacing);
        var change = vec3f(0.0);
        if source == FROM_DEPTH {
            change.x = depth_step(depth, depth + dot(slope, vec2f(at - pixel)), device_depth_at(at));
        } else {
            let there = surface_at(at);
            if source == FROM_NORMAL {
                change = select(unpack_direction(there.x) - centre, vec3f(0.0), there.x == surface.x);
                // A relief is uneven all over, so only its walls and its sharpest creases are to count.
                change *= select(1.0, 0.3, is_relief(surface) && is_relief(there));
            } else if source == FROM_COLOR {
                change = albedo_at(at, there) - centre;
            } else {
                // The sign keeps the gradient pointing one way on both sides of a border.
                change.x = sign(f32(i32(there.y & NODE_MASK) - i32(surface.y & NODE_MASK)));
            }
        }
        let counted = select(change, abs(change), source > FROM_COLOR && edge.combine == CONVOLUTION);
        gx += tap.gradient.x * change;
        gy += tap.gradient.y * change;
        convolved += tap.weight * counted;
        distances += tap.weight * length(change);
    }
    let lengths = vec2f(length(gx), length(gy));
    var strength = length(lengths);
    if edge.combine == SUM_OF_DISTANCES {
        strength = distances;
    } else if edge.combine == CONVOLUTION {
        strength = length(convolved);
    } else if edge.combine == ANGULAR {
        strength = select(saturate(1.0 - dot(centre.xy, lengths) / max(strength, 1e-9)), 0.0, strength < 0.02);
    } else if edge.combine == DIFFERENCE {
        strength = distance(centre, (centre + convolved) / max(length(centre + convolved), 1e-6));
    }
    // The angle is that of the channel which changes most.
    let energy = gx * gx + gy * gy;
    let channel = select(select(2, 1, energy.y >= energy.z), 0, energy.x >= max(energy.y, energy.z));
    return Response(strength, vec2f(gx[channel], gy[channel]));
}

fn shaped(edge: Edge, response: f32) -> f32 {
    let powered = select(pow(clamp(response, 1e-9, 1.0), edge.shaping.x), 0.0, response <= 1e-6);
    return select(saturate((response - edge.shaping.x) * edge.shaping.y), powered, edge.is_power != 0u);
}

// A line straddles a border, and both its halves belong to the surface in front. Where two surfaces touch, a node's
// own style wins over the scene's.
fn owner(pixel: vec2i, surface: vec4u, depth: f32) -> u32 {
    var best = own_style(pixel, surface);
    let mine = best;
    var best_depth = metres(depth);
    // Style 0 holds the reach of the widest.
    for (var reach = 1; reach < 2 * styles[0].reach; reach *= 2) {
        let step = min(reach, styles[0].reach);
        for (var corner = 0; corner < 4; corner++) {
            let at = clamped(pixel + step * vec2i((corner & 1) * 2 - 1, (corner & 2) - 1));
            let there = surface_at(at);
            let theirs = select(best, own_style(at, there), is_within(surface.y >> VIEW_SHIFT, there.y >> VIEW_SHIFT));
            if theirs != best && step < 2 * max(styles[style_or_scenes(theirs)].reach, styles[style_or_scenes(mine)].reach) {
                let their_depth = metres(device_depth_at(at));
                let margin = 12.0 * f32(step) * frame.half_extent.y / f32(frame.size.y) * select(min(their_depth, best_depth), 1.0, frame.ortho_range > 0.0);
                if their_depth < best_depth - margin || (their_depth <= best_depth + margin && theirs > best) {
                    best = theirs;
                    best_depth = their_depth;
                }
            }
        }
    }
    return best;
}

// Lines would fill a print that is only a few of them wide, so they fade out there. An object in front keeps its own.
fn room_for_lines(pixel: vec2i, reach: i32) -> f32 {
    var smallest = 1e6;
    var has_object = false;
    for (var index = 0; index < 9; index++) {
        let there = surface_at(clamped(pixel + (vec2i(index % 3, index / 3) - 1) * reach));
        smallest = min(smallest, print_size(there));
        has_object = has_object || ((there.z & 3u) == 0u && nodes[there.y & NODE_MASK].is_ground == 0u);
    }
    return select(smoothstep(1.8, 4.2, log2(smallest / f32(max(reach, 1)))), 1.0, has_object);
}

fn hue(angle: f32) -> vec3f {
    return from_srgb(saturate(abs(fract(angle / TAU + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0));
}

fn speckle(cell: vec2i) -> f32 {
    var bits = u32(cell.x) * 0x9e3779b1u ^ u32(cell.y) * 0x85ebca6bu;
    bits = (bits ^ bits >> 15u) * 0x2c1b3c6du;
    return f32((bits ^ bits >> 12u) * 0x297a2d39u >> 24u) / 255.0;
}

@compute @workgroup_size(8, 8)
fn choose_styles(@builtin(global_invocation_id) id: vec3u) {
    if is_outside(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    textureStore(found, pixel, vec4u(style_or_scenes(owner(pixel, surface_at(pixel), device_depth_at(pixel))) << 26u));
}

@compute @workgroup_size(8, 8)
fn find_edges(@builtin(global_invocation_id) id: vec3u) {
    if is_outside(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    var best = frame.scene_style << 26u;
    if is_continued {
        best = textureLoad(found, pixel).x;
    }
    let range = styles[best >> 26u].edges[source];
    for (var index = range & 0xffffu; index < (range >> 16u); index++) {
        let edge = edges[index];
        let response = respond(edge, pixel, surface_at(pixel), device_depth_at(pixel));
        let coverage = select(shaped(edge, response.strength), min(response.strength, 6e4), frame.shown == SHOW_RESPONSE);
        let angle = u32(fract(atan2(response.gradient.y, response.gradient.x + 1e-12) / TAU + 1.0) * 1023.0);
        best = select(best, pack2x16float(vec2f(coverage, 0.0)) | angle << 16u | (best >> 26u) << 26u, coverage > unpack2x16float(best).x);
    }
    textureStore(found, pixel, vec4u(best));
}

fn line_at(pixel: vec2i) -> vec4f {
    let line = textureLoad(found, pixel).x;
    let style = styles[line >> 26u];
    // A line fades with the surface in front, on both its sides.
    let nearest = max(
        max(device_depth_at(clamped(pixel + style.reach)), device_depth_at(clamped(pixel - style.reach))),
        max(device_depth_at(clamped(pixel + vec2i(1, -1) * style.reach)), device_depth_at(clamped(pixel - vec2i(1, -1) * style.reach))),
    );
    let paper = vec2i(vec2f(pixel) / max(frame.scale, 1.0));
    let grain = smoothstep(0.25, 0.75, 0.6 * speckle(paper) + 0.4 * speckle(paper / 3));
    var coverage = unpack2x16float(line).x * style.opacity * faded(line >> 26u, nearest) * (1.0 - style.grain * grain);
    if coverage > 0.0 {
        coverage *= room_for_lines(pixel, style.reach);
    }
    return vec4f(select(style.color, hue(f32((line >> 16u) & 1023u) / 1023.0 * TAU), style.angle_hue != 0u), 1.0) * coverage;
}

fn style_at(pixel: vec2i) -> u32 {
    return style_or_scenes(own_style(pixel, surface_at(pixel)));
}

const SMALL_WASH = 0.62;
const LARGE_WASH = 0.14;

// Paper hides the shade that prints show by, and small ones have no room for lines. So they are washed in with the
// lines' colour, the more the smaller they are.
fn paper_at(pixel: vec2i) -> vec4f {
    let surface = surface_at(pixel);
    let style = styles[style_at(pixel)];
    let is_print = is_hole(surface) || (is_relief(surface) && nodes[surface.y & NODE_MASK].cuts_ground != 0u);
    let smallness = 1.0 - smoothstep(3.0, 5.5, log2(print_size(surface) / max(frame.scale, 1.0)));
    let wash = f32(is_print) * mix(LARGE_WASH, SMALL_WASH, smallness) * style.opacity * faded(style_at(pixel), device_depth_at(pixel));
    // Light is linear, and a little of it on dark paper shows far more than a little ink does on white.
    let washed = from_srgb(mix(to_srgb(style.paper.rgb / max(style.paper.a, 1e-6)), to_srgb(style.color), wash));
    return select(style.paper, vec4f(washed, 1.0) * style.paper.a, wash > 0.0) * f32(frame.shown == SHOW_COLOR);
}

@compute @workgroup_size(8, 8)
fn draw_lines(@builtin(global_invocation_id) id: vec3u) {
    if is_outside(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    paint_over(pixel, over(line_at(pixel), paper_at(pixel)));
}

@compute @workgroup_size(8, 8)
fn keep_lines(@builtin(global_invocation_id) id: vec3u) {
    if is_outside(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    // A negative coverage marks a line that belongs to the contents of a window.
    let is_confined = view_at(pixel) != 0u && textureLoad(found, pixel).x >> 26u != frame.scene_style;
    textureStore(sharp_lines_out, pixel, line_at(pixel) * vec4f(1.0, 1.0, 1.0, select(1.0, -1.0, is_confined)));
}

@compute @workgroup_size(8, 8)
fn draw_soft_lines(@builtin(global_invocation_id) id: vec3u) {
    if is_outside(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    let style = textureLoad(found, pixel).x >> 26u;
    // A soft line spreads past its object, onto pixels that have no lines of their own.
    let sigma = max(styles[select(style, 0u, styles[style].reach == 0)].soften, 1e-3);
    let reach = i32(min(round(2.0 * sigma), 4.0));
    let stride = max(2.0 * sigma / 4.0, 1.0);
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let offset = round(vec2f(vec2i(x, y)) * stride);
            let weight = exp(-dot(offset, offset) / (2.0 * sigma * sigma));
            let at = clamped(pixel + vec2i(offset));
            let line = textureLoad(sharp_lines, at, 0);
            if line.a >= 0.0 || is_within(view_at(pixel), view_at(at)) {
                sum += weight * abs(line);
            }
            total += weight;
        }
    }
    paint_over(pixel, over(sum / total, paper_at(pixel)));
}
