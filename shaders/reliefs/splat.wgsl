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

@group(0) @binding(0) var<storage, read> splats: array<Splat>;
@group(0) @binding(3) var<storage, read> blocks: array<Block>;
@group(0) @binding(4) var<storage, read> listed: array<u32>;
// The height in millimetres, and the ground that it reaches: up to z over the tile's lowest, and down to w below
// its highest.
@group(0) @binding(5) var shapes: texture_storage_2d<rgba16float, write>;
@group(0) @binding(6) var covers: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(7) var paints: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(8) var owners: texture_storage_2d<r32uint, write>;

// The texels along a side of a slot.
const TILE = 128u;

@compute @workgroup_size(16, 16)
fn splat(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_id) within: vec3u) {
    let block = blocks[group.y * groups.x + group.x];
    let at = block.corner + within.xy;
    let texel = layered(block.first, block.end, (vec2f(at % TILE) + 0.5) * block.texel);
    textureStore(shapes, at, vec4f(1000.0 * texel.sample.height, 0.0, max(vec2f(texel.top, block.span - texel.bottom), vec2f(0.0))));
    textureStore(covers, at, cover_of(texel.sample));
    textureStore(paints, at, paint_of(texel.sample));
    textureStore(owners, at, vec4u(texel.owner));
}
