// The last pass: light, lines and the editor's overlays, averaged over the samples so far. Follows light.wgsl.

@group(1) @binding(4) var line_target: texture_2d<f32>;
@group(1) @binding(5) var halo_flood: texture_2d<u32>;
@group(1) @binding(6) var selection_flood: texture_2d<u32>;
// Each texel is an sRGB colour with alpha, and the height of the ground that it is for.
@group(1) @binding(7) var coverage_map: texture_2d<u32>;
@group(1) @binding(8) var mean_before: texture_2d<f32>;
@group(1) @binding(9) var mean: texture_storage_2d<rgba32float, write>;
@group(1) @binding(10) var display: texture_storage_2d<rgba8unorm, write>;

// `top` is multiplied by its alpha.
fn over(top: vec4f, below: vec4f) -> vec4f {
    return top + below * (1.0 - top.a);
}

fn thin_lines(pixel: vec2i, style: u32) -> vec4f {
    if (frame.flags & HAS_LINES) == 0u {
        return vec4f(0.0);
    }
    var sigma = styles[style].soften;
    // A soft line spreads past its object, onto pixels of other styles.
    if (frame.flags & HAS_SOFT_LINES) != 0u && (frame.flags & HAS_NODE_STYLES) != 0u && styles[style].edge_count == 0u {
        sigma = styles[0].soften;
    }
    if sigma <= 0.0 {
        return textureLoad(line_target, pixel, 0);
    }
    let reach = i32(min(ceil(2.0 * sigma), 4.0));
    let stride = max(2.0 * sigma / 4.0, 1.0);
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let offset = round(vec2f(vec2i(x, y)) * stride);
            let weight = exp(-dot(offset, offset) / (2.0 * sigma * sigma));
            sum += weight * textureLoad(line_target, clamped(pixel + vec2i(offset)), 0);
            total += weight;
        }
    }
    return sum / total;
}

fn wide_line(flood: texture_2d<u32>, rect: vec4i, pixel: vec2i) -> vec4f {
    if !is_within(pixel, rect) {
        return vec4f(0.0);
    }
    let found = textureLoad(flood, pixel, 0);
    if found.x == NO_SEED || found.y >> 8u == found.z >> 8u {
        return vec4f(0.0);
    }
    let seed = vec2i(vec2u(found.x & 0xffffu, found.x >> 16u));
    let seed_depth = bitcast<f32>(textureLoad(flood, seed, 0).w);
    // An outlined object is not painted over by the line of one well behind it.
    if found.z != 0u && metres(bitcast<f32>(found.w)) < 0.97 * metres(seed_depth) {
        return vec4f(0.0);
    }
    let style = styles[found.y & STYLE_MASK];
    let past_line = distance(vec2f(pixel), vec2f(seed)) - style.halo_width;
    let glow = saturate(1.0 - past_line / max(style.halo_glow, 1e-3));
    let coverage = max(saturate(1.0 - past_line), 0.6 * glow * glow * glow) * style.opacity * faded(found.y & STYLE_MASK, seed_depth);
    return vec4f(select(style.halo_color, style.behind_color, (found.y & IS_BEHIND) != 0u), 1.0) * coverage;
}

fn grid_lines(place: vec2f, step: f32, pixel_size: vec2f) -> f32 {
    let pixels_off = abs(fract(place / step + 0.5) - 0.5) * step / pixel_size;
    let lines = saturate(frame.scale - pixels_off) * smoothstep(vec2f(3.0), vec2f(24.0), step / pixel_size);
    return max(lines.x, lines.y);
}

// Where a pixel's sight line meets y = 0, and at what depth.
fn on_level_plane(view: ViewInfo, pixel: vec2i) -> vec3f {
    let origin = view.eye + view.world_from_view * view_position(pixel, 0.0);
    let direction = view.world_from_view * (view_position(pixel, 1.0) - view_position(pixel, 0.0));
    let depth = select(-origin.y / direction.y, -1.0, abs(direction.y) < 1e-5);
    return vec3f(origin.xz + direction.xz * depth, depth);
}

fn grid(view: ViewInfo, pixel: vec2i, device_depth: f32) -> vec4f {
    let here = on_level_plane(view, pixel);
    if here.z <= 0.0 || here.z > metres(device_depth) * 1.001 {
        return vec4f(0.0);
    }
    let pixel_size = abs(on_level_plane(view, pixel + vec2i(1, 0)).xy - here.xy) + abs(on_level_plane(view, pixel + vec2i(0, 1)).xy - here.xy) + 1e-9;
    let lines = max(0.2 * grid_lines(here.xy, frame.grid_step, pixel_size), 0.45 * grid_lines(here.xy, 10.0 * frame.grid_step, pixel_size));
    let axes = 0.8 * saturate(1.3 * frame.scale - abs(here.xy) / pixel_size) * saturate(10.0 * frame.grid_step / pixel_size.x / 8.0);
    return over(vec4f(0.7, 0.06, 0.08, 1.0) * axes.y, over(vec4f(0.06, 0.2, 0.8, 1.0) * axes.x, vec4f(0.1, 0.11, 0.13, 1.0) * lines));
}

fn coverage_tint(view: ViewInfo, pixel: vec2i, surface: vec4u, device_depth: f32) -> vec4f {
    let place = view.eye + view.world_from_view * view_position(pixel, metres(device_depth));
    let uv = (place.xz - frame.coverage_rect.xy) / frame.coverage_rect.zw;
    let is_floor = (view.world_from_view * unpack_direction(surface.x)).y > 0.3 && nodes[surface.y & NODE_MASK].is_ground != 0u;
    if !is_floor || view.room != frame.coverage_room || any(uv < vec2f(0.0)) || any(uv >= vec2f(1.0)) {
        return vec4f(0.0);
    }
    // Each pair of channels is one storey.
    let size = vec2f(textureDimensions(coverage_map));
    let found = textureLoad(coverage_map, vec2i(uv * size), 0);
    let gaps = abs(bitcast<vec2f>(found.yw) - place.y);
    let tint = unpack4x8unorm(select(found.z, found.x, gaps.x <= gaps.y));
    return vec4f(from_srgb(tint.rgb), 1.0) * tint.a * f32(min(gaps.x, gaps.y) < 0.5 + 2.0 * frame.coverage_rect.z / size.x);
}

fn ghost(pixel: vec2i, device_depth: f32) -> vec4f {
    let xray = textureLoad(xray_target, pixel, 0).xy;
    if nodes[xray.y & NODE_MASK].is_ghost == 0u || bitcast<f32>(xray.x) < device_depth {
        return vec4f(0.0);
    }
    let stripe = f32(((pixel.x + pixel.y) / i32(max(5.0 * frame.scale, 1.0))) & 1);
    return vec4f(0.25, 0.2, 0.85, 1.0) * (mix(0.55, 0.22, f32(xray.y >> VIEW_SHIFT) / 255.0) + 0.07 * stripe);
}

fn finished(view: ViewInfo, pixel: vec2i, surface: vec4u, device_depth: f32, style: u32, lines: vec4f) -> vec3f {
    var color = vec4f(saturate(lit_color(view, pixel, surface, device_depth)), 1.0);
    color = over(lines, over(styles[style].paper, color));
    if frame.coverage_rect.z > 0.0 && device_depth > 0.0 {
        color = over(coverage_tint(view, pixel, surface, device_depth), color);
    }
    if frame.grid_step > 0.0 && surface.y >> VIEW_SHIFT == 0u {
        color = over(grid(view, pixel, bitcast<f32>(entry_at(pixel).x)) * f32(surface.z == 0u), color);
    }
    if (frame.flags & HAS_XRAY) != 0u {
        color = over(ghost(pixel, device_depth), color);
    }
    return over(wide_line(selection_flood, frame.selection_rect, pixel), color).rgb;
}

// The stencil value that a pixel was drawn under: a hue for each level of portals, and light where a hole opened.
fn stencil_colors(level: u32, is_hole: bool) -> vec3f {
    let hue = select(0.5 + 0.5 * cos(f32(level) * 2.0 + vec3f(0.0, 2.1, 4.2)), vec3f(0.2), level == 0u);
    return select(hue * 0.35, mix(hue, vec3f(1.0), 0.8), is_hole);
}

@compute @workgroup_size(8, 8)
fn compose(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if any(pixel >= frame.size) {
        return;
    }
    let surface = surface_at(pixel);
    let depth = device_depth_at(pixel);
    let view = views[surface.y >> VIEW_SHIFT];
    let style = style_or_scenes(own_style(pixel, surface));
    let lines = over(wide_line(halo_flood, frame.halo_rect, pixel), thin_lines(pixel, style));

    var value = vec3f(0.0);
    var shown = vec3f(0.0);
    if frame.shown == SHOW_COLOR {
        value = finished(view, pixel, surface, depth, style, lines);
        if frame.sample > 0u {
            value = mix(textureLoad(mean_before, pixel, 0).rgb, value, 1.0 / f32(frame.sample + 1u));
        }
        shown = to_srgb(value);
    } else if frame.shown == SHOW_DEPTH {
        value = vec3f(select(metres(depth), 0.0, depth <= 0.0));
        shown = vec3f(10.0 / (10.0 + metres(depth)));
    } else if frame.shown == SHOW_NORMAL {
        value = unpack_direction(surface.x);
        shown = value * 0.5 + 0.5;
    } else if frame.shown == SHOW_ALBEDO {
        value = albedo_at(pixel, surface);
        shown = to_srgb(value);
    } else if frame.shown == SHOW_STENCIL {
        value = vec3f(f32(0xf0u - 16u * view.level + (surface.z & IS_HOLE)));
        shown = to_srgb(stencil_colors(view.level, surface.z != 0u));
    } else {
        value = vec3f(select(lines.a, textureLoad(line_target, pixel, 0).a, frame.shown == SHOW_RESPONSE));
        shown = value;
    }
    textureStore(mean, pixel, vec4f(value, 1.0));
    textureStore(display, pixel, vec4f(shown, 1.0));
}
