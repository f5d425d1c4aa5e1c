// Jump flooding: every pixel learns its nearest point on a marked silhouette.
// A texel is x: that seed's pixel, or NO_SEED   y: the seed's mark   z: the pixel's own mark
// w: its device depth, and IS_SEED. A seed looks for another group's too, since that group's line may cover it.

const IS_SEED = 1u << 31u;
// From here up, a mark holds how many windows deep it is seen.
const LEVEL_SHIFT = 28u;

struct FloodStep {
    rect: vec4i,
    jump: i32,
    is_selection: u32,
}

@group(1) @binding(0) var<uniform> current: FloodStep;
@group(1) @binding(1) var before: texture_2d<u32>;
@group(1) @binding(2) var after: texture_storage_2d<rgba32uint, write>;

struct Marked {
    mark: u32,
    depth: f32,
    view: u32,
}

fn mark_of(node: u32) -> u32 {
    return nodes[node & NODE_MASK].marks[current.is_selection];
}

fn marked_at(pixel: vec2i) -> Marked {
    let node = surface_at(pixel).y;
    let own = mark_of(node);
    let view = node >> VIEW_SHIFT;
    let seen = Marked(select(own | views[view].level << LEVEL_SHIFT, 0u, own == 0u), device_depth_at(pixel), view);
    if frame.has_xray != 0u && (seen.mark & SHOWS_BEHIND) == 0u {
        let xray = textureLoad(xray_target, pixel, 0).xy;
        let mark = mark_of(xray.y);
        if (mark & SHOWS_BEHIND) != 0u {
            return Marked(mark | select(0u, IS_BEHIND, bitcast<f32>(xray.x) < seen.depth), bitcast<f32>(xray.x), 0u);
        }
    }
    return seen;
}

@compute @workgroup_size(8, 8)
fn seed(@builtin(global_invocation_id) id: vec3u) {
    let pixel = current.rect.xy + vec2i(id.xy);
    if any(pixel >= current.rect.zw) {
        return;
    }
    let here = marked_at(pixel);
    var is_seed = false;
    for (var side = 0; side < 4 && here.mark != 0u; side++) {
        let there = marked_at(clamped(pixel + select(vec2i(0, 1), vec2i(1, 0), side < 2) * ((side & 1) * 2 - 1)));
        let is_border = there.mark >> 8u != here.mark >> 8u && (there.mark == 0u || there.depth < here.depth);
        is_seed |= is_border && is_within(there.view, here.view);
    }
    textureStore(after, pixel, vec4u(NO_SEED, 0u, here.mark, bitcast<u32>(abs(here.depth)) | select(0u, IS_SEED, is_seed)));
}

@compute @workgroup_size(8, 8)
fn jump(@builtin(global_invocation_id) id: vec3u) {
    let pixel = current.rect.xy + vec2i(id.xy);
    if any(pixel >= current.rect.zw) {
        return;
    }
    let own = textureLoad(before, pixel, 0);
    let level = views[view_at(pixel)].level;
    var best = own.xy;
    var least = 1e9;
    // A pixel wants a seed of another group than its own, and the widest line wins.
    for (var neighbour = 0; neighbour < 9; neighbour++) {
        let at = clamp(pixel + current.jump * vec2i(neighbour % 3 - 1, neighbour / 3 - 1), current.rect.xy, current.rect.zw - 1);
        let there = textureLoad(before, at, 0);
        let offered = select(there.xy, vec2u(u32(at.x | at.y << 16u), there.z), there.w >= IS_SEED && there.z >> 8u != own.z >> 8u);
        if offered.x != NO_SEED && offered.y >> 8u != own.z >> 8u && offered.y >> LEVEL_SHIFT <= level {
            let gap = distance(vec2f(pixel), vec2f(vec2u(offered.x & 0xffffu, offered.x >> 16u))) - styles[offered.y & STYLE_MASK].halo_width;
            if gap < least {
                least = gap;
                best = offered;
            }
        }
    }
    textureStore(after, pixel, vec4u(best, own.zw));
}

fn wide_line(pixel: vec2i) -> vec4f {
    let found = textureLoad(before, pixel, 0);
    if found.x == NO_SEED {
        return vec4f(0.0);
    }
    let seed = vec2i(vec2u(found.x & 0xffffu, found.x >> 16u));
    let seed_depth = bitcast<f32>(textureLoad(before, seed, 0).w & ~IS_SEED);
    if !is_within(view_at(pixel), select(view_at(seed), 0u, found.y >> LEVEL_SHIFT == 0u)) {
        return vec4f(0.0);
    }
    // An outlined object is not painted over by the line of one well behind it.
    if found.z != 0u && metres(bitcast<f32>(found.w & ~IS_SEED)) < 0.97 * metres(seed_depth) {
        return vec4f(0.0);
    }
    let style = styles[found.y & STYLE_MASK];
    let past_line = distance(vec2f(pixel), vec2f(seed)) - style.halo_width;
    let glow = saturate(1.0 - past_line / max(style.halo_glow, 1e-3));
    let coverage = max(saturate(1.0 - past_line), 0.6 * glow * glow * glow) * style.opacity * faded(found.y & STYLE_MASK, seed_depth);
    return vec4f(select(style.halo_color, style.behind_color, (found.y & IS_BEHIND) != 0u), 1.0) * coverage;
}

@compute @workgroup_size(8, 8)
fn draw_halo(@builtin(global_invocation_id) id: vec3u) {
    let pixel = current.rect.xy + vec2i(id.xy);
    if all(pixel < current.rect.zw) {
        paint_over(pixel, wide_line(pixel));
    }
}
