// What the editor lays over the picture.

// Two texels to a cell, one for each storey. x: its state's sRGB colour with alpha   y: the height of its ground
// z: its distance to a border, in cells   w: the colour of that border's pop, or 0
@group(1) @binding(0) var coverage_map: texture_2d<u32>;

fn grid_lines(place: vec2f, step: f32, pixel_size: vec2f) -> f32 {
    let pixels_off = abs(fract(place / step + 0.5) - 0.5) * step / pixel_size;
    let lines = saturate(frame.scale - pixels_off) * smoothstep(vec2f(3.0), vec2f(24.0), step / pixel_size);
    return max(lines.x, lines.y);
}

fn eye_of(view: ViewInfo) -> vec3f {
    return between(vec3i(0), vec3f(0.0), view.eye_cell, view.eye);
}

// Where a pixel's sight line meets y = 0, measured from the eye, and at what depth.
fn on_level_plane(view: ViewInfo, pixel: vec2i) -> vec3f {
    let origin = eye_of(view) * vec3f(0.0, 1.0, 0.0) + view.world_from_view * view_position(pixel, 0.0);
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
    let on_grid = here.xy + frame.grid_phase;
    let lines = max(0.2 * grid_lines(on_grid, frame.grid_step, pixel_size), 0.45 * grid_lines(on_grid, 10.0 * frame.grid_step, pixel_size));
    let axes = 0.8 * saturate(1.3 * frame.scale - abs(here.xy + eye_of(view).xz) / pixel_size) * saturate(10.0 * frame.grid_step / pixel_size.x / 8.0);
    return over(vec4f(0.7, 0.06, 0.08, 1.0) * axes.y, over(vec4f(0.06, 0.2, 0.8, 1.0) * axes.x, vec4f(0.1, 0.11, 0.13, 1.0) * lines));
}

fn coverage_tint(view: ViewInfo, pixel: vec2i, surface: vec4u, device_depth: f32) -> vec4f {
    let place = eye_of(view) + view.world_from_view * view_position(pixel, metres(device_depth));
    let uv = (place.xz - frame.coverage_rect.xy) / frame.coverage_rect.zw;
    let is_floor = (view.world_from_view * unpack_direction(surface.x)).y > 0.3 && nodes[surface.y & NODE_MASK].is_ground != 0u;
    if !is_floor || view.room != frame.coverage_room || any(uv < vec2f(0.0)) || any(uv >= vec2f(1.0)) {
        return vec4f(0.0);
    }
    let size = vec2i(textureDimensions(coverage_map)) / vec2i(2, 1);
    let cell_size = frame.coverage_rect.z / f32(size.x);
    let within = uv * vec2f(size) - 0.5;
    var storeys: array<vec4u, 4>;
    var weights = vec4f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let cell = vec2i(floor(within)) + vec2i(corner & 1, corner >> 1u);
        let first = clamp(cell, vec2i(0), size - 1) * vec2i(2, 1);
        let both = array(textureLoad(coverage_map, first, 0), textureLoad(coverage_map, first + vec2i(1, 0), 0));
        let gaps = abs(bitcast<vec2f>(vec2u(both[0].y, both[1].y)) - place.y);
        let nearness = 1.0 - abs(within - vec2f(cell));
        storeys[corner] = select(both[1], both[0], gaps.x <= gaps.y);
        let weight = nearness.x * nearness.y * f32(min(gaps.x, gaps.y) < 0.5 + 2.0 * cell_size);
        weights = select(weights, vec4f(weight), vec4i(0, 1, 2, 3) == vec4i(corner));
    }
    // For each state, the blend of distances that are positive on its side. The greatest says which side this is.
    var best = storeys[0];
    var depth = -1e9;
    for (var corner = 0; corner < 4; corner++) {
        var sum = 0.0;
        for (var other = 0; other < 4; other++) {
            sum += weights[other] * bitcast<f32>(storeys[other].z) * select(-1.0, 1.0, storeys[other].x == storeys[corner].x);
        }
        if weights[corner] > 0.0 && sum + 1e-4 * weights[corner] > depth {
            depth = sum + 1e-4 * weights[corner];
            best = storeys[corner];
        }
    }
    let total = dot(weights, vec4f(1.0));
    let tint = unpack4x8unorm(best.x);
    let pop = unpack4x8unorm(best.w);
    // A pop's band is 30 cm wide where cells allow, and has a dark edge.
    let across = depth / max(total, 1e-9) / clamp(0.15 / cell_size, 1.0, 2.2);
    let band = vec4f(from_srgb(pop.rgb) * f32(across < 0.8), 1.0) * pop.a * f32(across < 1.0);
    return over(band, vec4f(from_srgb(tint.rgb), 1.0) * tint.a) * f32(total > 0.0);
}

fn ghost(pixel: vec2i, device_depth: f32) -> vec4f {
    let xray = textureLoad(xray_target, pixel, 0).xy;
    if nodes[xray.y & NODE_MASK].is_ghost == 0u || bitcast<f32>(xray.x) < device_depth {
        return vec4f(0.0);
    }
    let stripe = f32(((pixel.x + pixel.y) / i32(max(5.0 * frame.scale, 1.0))) & 1);
    return vec4f(0.25, 0.2, 0.85, 1.0) * (mix(0.55, 0.22, f32(xray.y >> VIEW_SHIFT) / 255.0) + 0.07 * stripe);
}

@compute @workgroup_size(8, 8)
fn draw_grid(@builtin(global_invocation_id) id: vec3u) {
    if is_outside(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    let surface = surface_at(pixel);
    paint_over(pixel, grid(views[0], pixel, device_depth_at(pixel)) * f32(!is_hole(surface) && surface.y >> VIEW_SHIFT == 0u));
}

@compute @workgroup_size(8, 8)
fn draw_coverage(@builtin(global_invocation_id) id: vec3u) {
    if is_outside(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    let surface = surface_at(pixel);
    paint_over(pixel, coverage_tint(views[surface.y >> VIEW_SHIFT], pixel, surface, device_depth_at(pixel)));
}

@compute @workgroup_size(8, 8)
fn draw_ghosts(@builtin(global_invocation_id) id: vec3u) {
    if is_outside(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    paint_over(pixel, ghost(pixel, device_depth_at(pixel)));
}
