// Sun, sky and shadows, for surfaces and for the insides of holes.

struct ShadowTile {
    // To -1..1 across, and to reversed depth.
    tile_from_world: mat3x3f,
    centre: vec3f,
    texel: f32,
    cell: vec3i,
    layer: i32,
}

@group(1) @binding(0) var<storage, read> tiles: array<ShadowTile>;
@group(1) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(1) @binding(2) var shadow_sampler: sampler_comparison;

// The blocks of 8 by 8 pixels that hold some of a hole. Only those get the costlier light of `light_holes`.
struct HoleBlocks {
    // An indirect dispatch, in rows of BLOCKS_IN_ROW.
    groups: array<atomic<u32>, 3>,
    count: atomic<u32>,
    // The first half says which blocks are listed, and the second lists them.
    slots: array<atomic<u32>>,
}

const BLOCKS_IN_ROW = 32u;

override is_full: bool = false;
override has_relief: bool = false;

@group(1) @binding(3) var<storage, read_write> blocks: HoleBlocks;

// A point of a disc that differs for each sample of a still, and is the centre for the first.
fn sample_in_disc() -> vec2f {
    let angle = f32(frame.sample) * 2.399963;
    return vec2f(cos(angle), sin(angle)) * sqrt(fract(f32(frame.sample) * 0.381966));
}

fn sunlit(view: ViewInfo, position: vec3f, normal: vec3f) -> f32 {
    let grazing = 1.0 - saturate(dot(normal, frame.towards_sun));
    let from_eye = view.world_from_view * position;
    let lift = normal * (1.2 + 1.6 * grazing) + frame.towards_sun;
    let blur = sample_in_disc();
    var place = vec3f(0.0);
    var layer = -1;
    for (var index = view.first_tile; index < view.first_tile + view.tile_count && layer < 0; index++) {
        let tile = tiles[index];
        place = tile.tile_from_world * (between(tile.cell, tile.centre, view.eye_cell, view.eye) + from_eye + lift * tile.texel);
        // The border between tiles moves from sample to sample, which blends them.
        let border = 0.99 - 0.1 * length(blur) * f32(index + 1u < view.first_tile + view.tile_count);
        layer = select(-1, tile.layer, max(abs(place.x), abs(place.y)) < border);
    }
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5 + 1.3 * blur / f32(textureDimensions(shadow_maps).x);
    return select(textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, max(layer, 0), saturate(place.z + 0.5)), 1.0, layer < 0);
}

// Walls in the shade still differ from each other, because the sky is brighter on the sun's side.
fn sky_light(normal: vec3f) -> vec3f {
    let bounced = 0.35 * frame.sky + 0.16 * frame.sun * saturate(frame.towards_sun.y);
    return mix(bounced, frame.sky, normal.y * 0.5 + 0.5) * (1.0 + 0.3 * dot(normal.xz, frame.towards_sun.xz));
}

fn sky_color(view: ViewInfo, pixel: vec2i) -> vec3f {
    if view.background.a > 0.0 {
        return view.background.rgb;
    }
    let through = view_position(pixel, 1.0);
    let direction = normalize(view.world_from_view * vec3f(through.xy * select(1.0, 0.4 / frame.half_extent.y, frame.ortho_range > 0.0), -1.0));
    let towards_sun = saturate(dot(direction, frame.towards_sun));
    return sky_towards(direction) + frame.sun * (0.2 * pow(towards_sun + 1e-6, 12.0) + smoothstep(0.9994, 0.9997, towards_sun));
}

fn sky_towards(direction: vec3f) -> vec3f {
    let horizon = frame.sky * 1.25 + frame.sun * 0.45;
    let zenith = frame.sky * vec3f(0.75, 1.2, 1.75);
    let above = mix(horizon, zenith, 1.0 - exp(-4.0 * saturate(direction.y)));
    let below = mix(horizon, frame.sky * 0.5 + frame.sun * 0.13, 1.0 - exp(-7.0 * saturate(-direction.y)));
    return select(below, above, direction.y > 0.0);
}

// glTF's metal and roughness model: a GGX highlight of the sun, and the sky mirrored as sharply as roughness lets it.
// The sun's strength already holds the factor of pi that makes white in full light white.
fn finished(color: vec3f, finish: vec3f, normal: vec3f, towards_eye: vec3f, sunlight: f32) -> vec3f {
    let roughness = max(finish.x, 0.06);
    let head_on = mix(vec3f(0.04), color, finish.y);
    let halfway = normalize(towards_eye + frame.towards_sun + 1e-6);
    let facing = vec2f(saturate(dot(normal, towards_eye)), saturate(dot(normal, frame.towards_sun)));
    let spread = pow(roughness, 4.0);
    let peak = pow(saturate(dot(normal, halfway)), 2.0) * (spread - 1.0) + 1.0;
    let masking = facing + sqrt(spread + (1.0 - spread) * facing * facing);
    let highlight = spread / (peak * peak * masking.x * masking.y);
    let of_sun = mix(head_on, vec3f(1.0), pow(1.0001 - saturate(dot(towards_eye, halfway)), 5.0));
    let of_sky = mix(head_on, max(head_on, vec3f(1.0 - roughness)), pow(1.0001 - facing.x, 5.0));
    let mirrored = mix(sky_towards(reflect(-towards_eye, normal)), sky_light(normal), smoothstep(0.1, 0.8, roughness));
    let matte = color * (1.0 - finish.y);
    let direct = (matte * (1.0 - of_sun) + of_sun * highlight) * frame.sun * sunlight;
    return direct + (matte * (1.0 - of_sky) * sky_light(normal) + of_sky * mirrored) * finish.z;
}

// What hides the sky from a relief is lit ground, which gives some of that light back. Snow also lets the sun through.
fn light_from_walls(color: vec3f, open_sky: f32, glow: f32, sunlight: f32, unshaded: f32) -> vec3f {
    let around = saturate(frame.towards_sun.y) * unshaded;
    let bounced = color * (1.0 - open_sky) * (0.35 * frame.sky + 0.16 * frame.sun * around);
    return bounced + frame.sun * vec3f(0.1, 0.17, 0.26) * glow * max(around - sunlight, 0.0);
}

// Whether a point on the uncut ground lies in a hole's opening. The opening is known only where it is seen, so a
// point that is out of sight gets the benefit of the doubt. This makes overlapping prints share one rim.
// A mesh hole has walls of its own, so no other hole lets light into it.
fn is_open(hole: vec4u, point: vec3f, slack: f32) -> bool {
    let pixel = pixel_of(point);
    let there = surface_at(clamped(pixel));
    let is_joined = there.y == hole.y || ((hole.z | there.z) & HAS_OWN_COLOR) == 0u;
    if any(pixel != clamped(pixel)) || (is_hole(there) && is_joined) {
        return true;
    }
    return metres(device_depth_at(pixel)) < -point.z * 0.98 - slack;
}

fn light_in_hole(view: ViewInfo, pixel: vec2i, surface: vec4u, position: vec3f, normal: vec3f) -> vec3f {
    let up = unpack_direction(surface.z);
    let sunk = depth_in_hole(pixel, surface);
    let slack = 0.15 + sunk;
    // A wall's own rim lies right over it, so the search starts a little way out from the wall.
    let pixel_size = 2.0 * frame.half_extent.y / f32(frame.size.y) * select(-position.z, 1.0, frame.ortho_range > 0.0);
    let overhead = position + up * sunk + (normal - up * dot(normal, up)) * (0.05 * sunk + 1.5 * pixel_size);
    let right = normalize(cross(up, select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), abs(up.z) > 0.9)));
    let ahead = cross(up, right);

    let sun = frame.towards_sun * view.world_from_view;
    let blur = sample_in_disc() * 0.12;
    let to_rim = ((sun - up * dot(sun, up)) / max(dot(sun, up), 0.05) + right * blur.x + ahead * blur.y) * sunk;
    var sunlight = saturate(dot(normal, sun)) * step(0.0, dot(sun, up));
    // A prism is open all the way up, so places along the way count too. A mesh may be undercut.
    for (var quarter = select(1, 4, (surface.z & HAS_OWN_COLOR) != 0u); ; quarter++) {
        sunlight *= f32(is_open(surface, overhead + to_rim * f32(quarter) / 4.0, slack));
        if quarter == 4 || sunlight == 0.0 {
            break;
        }
    }
    let world_up = view.world_from_view * up;
    // The shadow map holds the uncut ground, which would shade every floor. It is asked about the surface instead.
    sunlight *= sunlit(view, view_position(pixel, metres(bitcast<f32>(entry_at(pixel).x))), world_up);

    var openness = 0.0;
    for (var ray = 0; ray < 6; ray++) {
        let angle = f32(ray) * TAU / 6.0 + f32(frame.sample) * 2.399963;
        let spread = 0.15 + 0.8 * fract(f32(ray) * 0.618 + f32(frame.sample) * 0.382);
        openness += f32(is_open(surface, overhead + (right * cos(angle) + ahead * sin(angle)) * sunk * spread, slack)) / 6.0;
    }
    // However deep a hole is, its walls stay apart from each other and from black.
    let gloom = min(sunk, 0.5);
    let bounced = 0.16 * frame.sun * saturate(dot(sun, up)) / (1.0 + 2.0 * gloom);
    let light = frame.sun * sunlight + (sky_light(view.world_from_view * normal) + bounced) * mix(0.5, 1.0, openness) / (1.0 + gloom);
    // In unlit ground a hole is shaded relative to the surface around it.
    let on_surface = frame.sun * saturate(dot(sun, up)) + sky_light(world_up);
    let is_unlit = (surface.z & HAS_OWN_COLOR) == 0u && (entry_at(pixel).y & UNLIT) != 0u;
    return select(light, saturate(light / max(on_surface, vec3f(1e-3))), is_unlit);
}

// A floor shows the ground that was over it, so that its texture shifts with the view as a real one would.
fn color_in_hole(pixel: vec2i, surface: vec4u, position: vec3f) -> vec3f {
    if (surface.z & HAS_OWN_COLOR) != 0u {
        return paint_color(surface.w);
    }
    let sunk = depth_in_hole(pixel, surface);
    let overhead = position + unpack_direction(surface.z) * sunk;
    let there = entry_at(clamped(pixel_of(overhead)));
    let is_seen = abs(metres(bitcast<f32>(there.x)) + overhead.z) < 0.05 - 0.02 * overhead.z;
    return pressed(paint_color(select(entry_at(pixel).y, there.y, is_seen)), sunk);
}

fn block_count() -> vec2u {
    return vec2u(frame.size + 7) / 8u;
}

@compute @workgroup_size(8, 8)
fn light_surfaces(@builtin(global_invocation_id) id: vec3u) {
    if stays(id) {
        return;
    }
    let pixel = vec2i(id.xy);
    let surface = surface_at(pixel);
    let depth = device_depth_at(pixel);
    let view = views[surface.y >> VIEW_SHIFT];
    let normal = view.world_from_view * unpack_direction(surface.x);
    let position = view_position(pixel, min(metres(depth), 1e9));
    let is_pressed = has_relief && is_relief(surface);
    var unshaded = 0.0;
    if has_relief {
        // The shadow map holds the uncut ground, so that is what it is asked about.
        let uncut = view_position(pixel, min(metres(bitcast<f32>(entry_at(pixel).x)), 1e9));
        unshaded = sunlit(view, select(position, uncut, is_pressed), select(normal, vec3f(0.0, 1.0, 0.0), is_pressed && normal.y < 0.97));
    } else {
        unshaded = sunlit(view, position, normal);
    }
    let sunlight = saturate(dot(normal, frame.towards_sun)) * unshaded * select(1.0, f32((surface.z >> 3u) & 31u) / 31.0, is_pressed);
    let color = paint_color(surface.w);
    let towards_eye = view.world_from_view * select(-normalize(position), vec3f(0.0, 0.0, 1.0), frame.ortho_range > 0.0);
    let finish = unpack4x8unorm(surface.z).yzw * vec3f(1.0, f32(!is_pressed), 1.0);
    var lit = color * (frame.sun * sunlight + sky_light(normal) * select(1.0, finish.z, is_pressed));
    if is_pressed && (surface.z & HAS_FINISH) == 0u && finish.x > 0.0 {
        lit = mix(lit, finished(color, vec3f(mix(0.6, 0.24, finish.x), 0.0, finish.z), normal, towards_eye, sunlight), finish.x);
    }
    if is_full && (surface.z & (IS_HOLE | HAS_FINISH)) == HAS_FINISH {
        lit = finished(color, finish, normal, towards_eye, sunlight) + paint_color(textureLoad(emission_target, pixel, 0).x);
    }
    if is_pressed {
        lit += color * light_from_walls(color, finish.z, f32((surface.z >> 16u) & 15u) / 15.0, sunlight, unshaded);
    }
    lit = select(lit, color, (surface.w & (UNLIT | INKED)) != 0u);
    set_picture(pixel, select(lit, sky_color(view, pixel), depth <= 0.0));

    let block = id.y / 8u * block_count().x + id.x / 8u;
    if is_hole(surface) && atomicExchange(&blocks.slots[block], 1u) == 0u {
        let place = atomicAdd(&blocks.count, 1u);
        atomicStore(&blocks.slots[block_count().x * block_count().y + place], block);
        atomicMax(&blocks.groups[1], place / BLOCKS_IN_ROW + 1u);
    }
}

@compute @workgroup_size(8, 8)
fn light_holes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
    let place = group.y * BLOCKS_IN_ROW + group.x;
    if place >= atomicLoad(&blocks.count) {
        return;
    }
    let block = atomicLoad(&blocks.slots[block_count().x * block_count().y + place]);
    let pixel = clamped(vec2i(vec2u(block % block_count().x, block / block_count().x) * 8u + within.xy));
    let surface = surface_at(pixel);
    if is_hole(surface) {
        let position = view_position(pixel, metres(device_depth_at(pixel)));
        let light = light_in_hole(views[surface.y >> VIEW_SHIFT], pixel, surface, position, unpack_direction(surface.x));
        set_picture(pixel, color_in_hole(pixel, surface, position) * light);
    }
}
