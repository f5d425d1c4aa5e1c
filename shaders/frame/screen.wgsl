// Put before every compute shader: the frame, the styles, and reading the G-buffer.
//
// Each effect is an entry point of its own, run only when and where it is needed: software Vulkan pays for both
// sides of every branch.

struct Frame {
    size: vec2i,
    // Where in its pixel each sample was taken, in pixels from the centre.
    jitter: vec2f,
    // Half the picture's width and height in metres, at a depth of 1 in perspective.
    half_extent: vec2f,
    near: f32,
    ortho_range: f32,
    towards_sun: vec3f,
    sample: u32,
    sun: vec3f,
    shown: u32,
    sky: vec3f,
    // Multiplies all widths in pixels.
    scale: f32,
    // Least X and Z, and size.
    coverage_rect: vec4f,
    scene_style: u32,
    has_xray: u32,
    grid_step: f32,
    coverage_room: u32,
    // Where the eye stands within a large square of the grid.
    grid_phase: vec2f,
    // Where this picture's share of the sample starts and ends. It is all of 0 to 1 unless nodes are dissolving.
    part: vec2f,
    // After an edit of prints, the rest of the picture stays as it was.
    first_changed: vec2u,
    end_changed: vec2u,
}

const SHOW_COLOR = 0u;
const SHOW_DEPTH = 1u;
const SHOW_NORMAL = 2u;
const SHOW_ALBEDO = 3u;
const SHOW_RESPONSE = 4u;
const SHOW_LINES = 5u;
const SHOW_STENCIL = 6u;

struct Style {
    color: vec3f,
    opacity: f32,
    paper: vec4f,
    halo_color: vec3f,
    halo_width: f32,
    behind_color: vec3f,
    halo_glow: f32,
    // For each source, its first edge | the one after its last << 16.
    edges: vec4u,
    fade: vec2f,
    angle_hue: u32,
    soften: f32,
    grain: f32,
    // The furthest that its taps lie from the centre, in pixels.
    reach: i32,
}

struct ViewInfo {
    world_from_view: mat3x3f,
    eye: vec3f,
    level: u32,
    eye_cell: vec3i,
    room: u32,
    // With no alpha, the sky.
    background: vec4f,
    first_tile: u32,
    tile_count: u32,
    // The view that holds this one's window. It comes earlier in the list.
    parent: u32,
}

// How the editor and the halos treat a node.
struct Node {
    // A mark is 0, or the group that shares one outline << 8 | a style, with SHOWS_BEHIND where it applies.
    // The first is for the styles' halos, and the second for the selection's.
    marks: vec2u,
    is_ghost: u32,
    is_ground: u32,
    // A style that is being tried on it in place of its own, or 0.
    tried_style: u32,
    cuts_ground: u32,
}

const SHOWS_BEHIND = 64u;
const IS_BEHIND = 128u;
const NO_SEED = 0xffffffffu;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var depth_target: texture_2d<f32>;
@group(0) @binding(2) var surface_target: texture_2d<u32>;
@group(0) @binding(3) var entry_target: texture_2d<u32>;
@group(0) @binding(4) var xray_target: texture_2d<u32>;
// Style 0 draws nothing.
@group(0) @binding(5) var<storage, read> styles: array<Style>;
@group(0) @binding(6) var<storage, read> nodes: array<Node>;

@group(0) @binding(7) var<storage, read> views: array<ViewInfo>;
// The picture so far. Only single channels can be both read and written everywhere, so it is packed.
@group(0) @binding(8) var picture: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(9) var emission_target: texture_2d<u32>;

const PICTURE_STEPS = vec3u(2047u, 2047u, 1023u);
const PICTURE_SHIFTS = vec3u(0u, 11u, 22u);

fn set_picture(pixel: vec2i, color: vec3f) {
    let steps = vec3u(sqrt(saturate(color)) * vec3f(PICTURE_STEPS) + 0.5) << PICTURE_SHIFTS;
    textureStore(picture, pixel, vec4u(steps.x | steps.y | steps.z));
}

fn picture_at(pixel: vec2i) -> vec3f {
    let root = vec3f((vec3u(textureLoad(picture, pixel).x) >> PICTURE_SHIFTS) & PICTURE_STEPS) / vec3f(PICTURE_STEPS);
    return root * root;
}

// `top` is multiplied by its alpha.
fn over(top: vec4f, below: vec4f) -> vec4f {
    return top + below * (1.0 - top.a);
}

// The lines pass starts black and paints every line white.
fn paint_over(pixel: vec2i, top: vec4f) {
    set_picture(pixel, select(top.rgb, top.aaa, frame.shown == SHOW_LINES) + picture_at(pixel) * (1.0 - top.a));
}

fn clamped(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), frame.size - 1);
}

fn is_outside(id: vec3u) -> bool {
    return any(vec2i(id.xy) >= frame.size);
}

fn stays(id: vec3u) -> bool {
    return any(id.xy < frame.first_changed) || any(id.xy >= frame.end_changed);
}

fn device_depth_at(pixel: vec2i) -> f32 {
    return textureLoad(depth_target, pixel, 0).x;
}

fn surface_at(pixel: vec2i) -> vec4u {
    return textureLoad(surface_target, pixel, 0);
}

fn entry_at(pixel: vec2i) -> vec2u {
    return textureLoad(entry_target, pixel, 0).xy;
}

// Very far where there is nothing.
fn metres(device_depth: f32) -> f32 {
    let depth = select(frame.near / max(device_depth, 1e-30), frame.near + (1.0 - device_depth) * frame.ortho_range, frame.ortho_range > 0.0);
    return select(depth, 1e15, device_depth <= 0.0);
}

fn view_position(pixel: vec2i, depth: f32) -> vec3f {
    let across = (vec2f(pixel) + 0.5 + frame.jitter) / vec2f(frame.size) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    return vec3f(across * frame.half_extent * select(depth, 1.0, frame.ortho_range > 0.0), -depth);
}

fn pixel_of(position: vec3f) -> vec2i {
    let across = position.xy / frame.half_extent / select(max(-position.z, 1e-6), 1.0, frame.ortho_range > 0.0);
    return vec2i(floor(clamp(across * vec2f(0.5, -0.5) + 0.5, vec2f(-1.0), vec2f(2.0)) * vec2f(frame.size) - frame.jitter));
}

// The style + 1 that a node asked for, or 0. A hole that asks for none has its ground's.
fn own_style(pixel: vec2i, surface: vec4u) -> u32 {
    let painted = select(paint_style(surface.w), paint_style(entry_at(pixel).y), paint_style(surface.w) == 0u);
    let tried = nodes[surface.y & NODE_MASK].tried_style;
    return select(tried, painted, tried == 0u);
}

fn view_at(pixel: vec2i) -> u32 {
    return surface_at(pixel).y >> VIEW_SHIFT;
}

// Whether a view is `outer` or is seen through it. A line may be drawn only there, or it would leave its window.
fn is_within(view: u32, outer: u32) -> bool {
    var holder = view;
    while holder > outer {
        holder = views[holder].parent;
    }
    return holder == outer;
}

fn style_or_scenes(style: u32) -> u32 {
    return select(style, frame.scene_style, style == 0u);
}

// How far a point in a hole lies below the place where the sight line went in.
fn depth_in_hole(pixel: vec2i, surface: vec4u) -> f32 {
    let went_in = view_position(pixel, metres(bitcast<f32>(entry_at(pixel).x)));
    return max(dot(went_in - view_position(pixel, metres(device_depth_at(pixel))), unpack_direction(surface.z)), 0.0);
}

// A floor has the ground's normal, so light alone would lose it. Pressed ground is darker, and more so deeper down.
fn pressed(ground: vec3f, sunk: f32) -> vec3f {
    return ground * (1.0 - 0.22 * smoothstep(0.0, 0.004, sunk) - 0.13 * smoothstep(0.0, 0.05, sunk) - 0.25 * smoothstep(0.0, 1.0, sunk));
}

fn albedo_at(pixel: vec2i, surface: vec4u) -> vec3f {
    if (surface.z & 3u) == IS_HOLE {
        return pressed(paint_color(entry_at(pixel).y), depth_in_hole(pixel, surface));
    }
    return paint_color(surface.w);
}

fn faded(style: u32, device_depth: f32) -> f32 {
    let fade = styles[style].fade;
    return select(1.0 - smoothstep(fade.x, fade.y, metres(device_depth)), 1.0, fade.y <= 0.0);
}
