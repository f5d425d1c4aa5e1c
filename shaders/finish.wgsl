// The last pass: the mean of the samples so far, or another pass's values, and how a screen shows them.

@group(1) @binding(0) var found_lines: texture_2d<u32>;
@group(1) @binding(1) var mean_before: texture_2d<f32>;
@group(1) @binding(2) var mean: texture_storage_2d<rgba32float, write>;
@group(1) @binding(3) var display: texture_storage_2d<rgba8unorm, write>;

fn mean_with(pixel: vec2i, value: vec3f) -> vec3f {
    let share = (frame.part.y - frame.part.x) / (f32(frame.sample) + frame.part.y);
    return select(mix(textureLoad(mean_before, pixel, 0).rgb, value, share), value, frame.sample == 0u && frame.part.x == 0.0);
}

@compute @workgroup_size(8, 8)
fn average(@builtin(global_invocation_id) id: vec3u) {
    if stays(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    let value = mean_with(pixel, picture_at(pixel));
    textureStore(mean, pixel, vec4f(value, 1.0));
    textureStore(display, pixel, vec4f(to_srgb(value), 1.0));
}

// The stencil value that a pixel was drawn under: a hue for each level of portals, and light where a hole or a relief opened.
fn stencil_colors(level: u32, is_hole: bool) -> vec3f {
    let hue = select(0.5 + 0.5 * cos(f32(level) * 2.0 + vec3f(0.0, 2.1, 4.2)), vec3f(0.2), level == 0u);
    return select(hue * 0.35, mix(hue, vec3f(1.0), 0.8), is_hole);
}

@compute @workgroup_size(8, 8)
fn show_values(@builtin(global_invocation_id) id: vec3u) {
    if is_outside(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    let surface = surface_at(pixel);
    let depth = device_depth_at(pixel);
    // `id.z` is 0. Given a branch on uniforms alone, software Vulkan compiles this anew at each use, and leaks it.
    let wanted = frame.shown + id.z;
    var value = select(picture_at(pixel).rrr, unpack2x16float(textureLoad(found_lines, pixel, 0).x).xxx, wanted == SHOW_RESPONSE);
    var shown = value;
    if wanted == SHOW_LINES || wanted == SHOW_RESPONSE {
        value = mean_with(pixel, value);
        shown = value;
    } else if dither(vec2f(pixel), frame.sample) < frame.part.x {
        // A mean of depths or normals would be neither, so those dissolve as a dither.
        textureStore(mean, pixel, textureLoad(mean_before, pixel, 0));
        return;
    } else if wanted == SHOW_DEPTH {
        value = vec3f(select(metres(depth), 0.0, depth <= 0.0));
        shown = vec3f(10.0 / (10.0 + metres(depth)));
    } else if wanted == SHOW_NORMAL {
        value = unpack_direction(surface.x);
        shown = value * 0.5 + 0.5;
    } else if wanted == SHOW_ALBEDO {
        value = albedo_at(pixel, surface);
        shown = to_srgb(value);
    } else if wanted == SHOW_STENCIL {
        value = vec3f(f32(0xf0u - 16u * views[surface.y >> VIEW_SHIFT].level + (surface.z & IS_HOLE) + 2u * u32(is_relief(surface))));
        shown = to_srgb(stencil_colors(views[surface.y >> VIEW_SHIFT].level, is_hole(surface) || is_relief(surface)));
    }
    textureStore(mean, pixel, vec4f(value, 1.0));
    textureStore(display, pixel, vec4f(shown, 1.0));
}
