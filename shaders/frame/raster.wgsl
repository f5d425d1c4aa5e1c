// Put before every shader that draws triangles.

struct View {
    clip_from_view: mat4x4f,
    view_from_world: mat3x3f,
    eye: vec3f,
    index: u32,
    eye_cell: vec3i,
    sample: u32,
    // In view space. What lies on its negative side is cut away.
    clip_plane: vec4f,
    near: f32,
    // The depth that an orthographic view spans; 0 in perspective.
    ortho_range: f32,
    // Scales texture footprints: below 1 when jittered frames will be added up.
    texture_blur: f32,
    skips_back_faces: u32,
}

struct Draw {
    world_from_window: mat4x4f,
    color: vec4f,
    // A distant hole's least X and Z, and its greatest.
    sole: vec4f,
    style: u32,
    depth: f32,
    height: f32,
    window_cell: vec3i,
    // Of the prefab.
    width: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> draw: Draw;

struct Pixel {
    @location(0) depth: f32,
    @location(1) surface: vec4u,
    @location(2) entry: vec2u,
}

fn to_view(cell: vec3i, origin: vec3f, offset: vec3f) -> vec3f {
    return view.view_from_world * (between(view.eye_cell, view.eye, cell, origin) + offset);
}

// The point in view space that has that device depth, at a place in a picture of `size` pixels.
fn unprojected(place: vec2f, size: vec2f, depth: f32) -> vec3f {
    let z = -select(view.near / max(depth, 1e-15), view.near + (1.0 - depth) * view.ortho_range, view.ortho_range > 0.0);
    let on_axis = view.clip_from_view * vec4f(0.0, 0.0, z, 1.0);
    let clip = (place / size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0)) * on_axis.w;
    return vec3f((clip - on_axis.xy) / vec2f(view.clip_from_view[0].x, view.clip_from_view[1].y), z);
}

fn is_clipped(position: vec3f) -> bool {
    return dot(view.clip_plane, vec4f(position, 1.0)) < 0.0;
}

// `smooth_normal` turned to the side that is seen, or the triangle's own normal where the mesh has none.
fn seen_normal(position: vec3f, smooth_normal: vec3f) -> vec3f {
    let face = cross(dpdy(position), dpdx(position));
    let turned = smooth_normal * select(-1.0, 1.0, dot(smooth_normal, face) >= 0.0);
    return select(face, turned, any(smooth_normal != vec3f(0.0)));
}

// Right up to a factor, for any scale.
fn transform_normal(axes: mat3x3f, normal: vec3f) -> vec3f {
    let turned = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * normal;
    let largest = max(max(abs(turned.x), abs(turned.y)), max(abs(turned.z), 1e-30));
    let scaled = turned / largest;
    return view.view_from_world * scaled / max(length(scaled), 1e-6);
}

// One triangle over the whole target, at the far plane.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn no_color() -> Pixel {
    return Pixel();
}
