// Marks into tiles of the atlas.

// A workgroup's texels.
struct Block {
    corner: vec2u,
    // Its marks in `listed`.
    first: u32,
    end: u32,
    texel: f32,
    // The tile's range of heights.
    span: f32,
}

@group(0) @binding(0) var splats: texture_2d<u32>;
@group(0) @binding(1) var recipes: texture_2d<u32>;
@group(0) @binding(2) var fields: texture_2d<u32>;
@group(0) @binding(3) var<storage, read> blocks: array<Block>;
@group(0) @binding(4) var listed: texture_2d<u32>;
// The height in millimetres, and the ground that it reaches: up to z over the tile's lowest, and down to w below
// its highest.
@group(0) @binding(5) var shapes: texture_storage_2d<rgba16float, write>;
@group(0) @binding(6) var covers: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(7) var paints: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(8) var owners: texture_storage_2d<r32uint, write>;

// The texels along a side of a slot.
const TILE = 128u;

fn listed_at(index: i32) -> u32 {
    return item(listed, u32(index)).x;
}

fn pose_at(first: u32) -> Pose {
    let axes = floats(splats, first);
    let lie = floats(splats, first + 1u);
    let wear = floats(splats, first + 2u);
    let size = floats(splats, first + 3u);
    let rest = item(splats, first + 4u);
    return Pose(mat2x2f(axes.xy, axes.zw), lie.xy, lie.zw, wear.xy, wear.zw, size.x, size.y, size.z, size.w, bitcast<f32>(rest.x), rest.y, rest.z, rest.w);
}

fn splat_at(index: u32) -> Splat {
    let first = 9u * index;
    let quad = floats(splats, first + 5u);
    let places = floats(splats, first + 6u);
    let look = floats(splats, first + 7u);
    let rest = item(splats, first + 8u);
    return Splat(pose_at(first), mat2x2f(quad.xy, quad.zw), places.xy, places.zw, look.x, look.y, look.z, look.w, rest.x, rest.y, rest.z);
}

fn recipe_at(index: u32) -> Recipe {
    let first = 7u * index;
    let shade = floats(recipes, first);
    let tint = floats(recipes, first + 1u);
    let sole = floats(recipes, first + 2u);
    let field = floats(recipes, first + 3u);
    let counts = item(recipes, first + 4u);
    let edge = floats(recipes, first + 5u);
    let rest = item(recipes, first + 6u);
    let loose = bitcast<vec3f>(rest.xyz);
    return Recipe(
        shade.xyz, shade.w, tint.xyz, tint.w, sole.xy, sole.zw, field.xy, field.zw, counts.xy, counts.z, bitcast<f32>(counts.w),
        edge.x, edge.y, edge.z, edge.w, loose.x, loose.y, loose.z, rest.w,
    );
}

fn cell_at(index: u32) -> vec2f {
    return floats(fields, index).xy;
}

@compute @workgroup_size(16, 16)
fn splat(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_id) within: vec3u) {
    let block = blocks[group.y * groups.x + group.x];
    let at = block.corner + vec2u(pixel_of_thread(within));
    let texel = layered(i32(block.first), i32(block.end), (vec2f(at % TILE) + 0.5) * block.texel);
    textureStore(shapes, at, vec4f(1000.0 * texel.sample.height, 0.0, max(vec2f(texel.top, block.span - texel.bottom), vec2f(0.0))));
    textureStore(covers, at, cover_of(texel.sample));
    textureStore(paints, at, paint_of(texel.sample));
    textureStore(owners, at, vec4u(texel.owner));
}
