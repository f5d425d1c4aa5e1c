// Put before every shader: what keeps threads in step.
//
// Software Vulkan runs eight at once, through both sides of every branch, and through a whole round of a loop even where
// all have left it. So costly loops test at their end.

// Eight threads in a row get 4 by 2 pixels, which are more alike than 8 by 1, where those run in step.
fn pixel_of_thread(id: vec3u) -> vec2i {
    return vec2i(vec2u((id.x & ~4u) | ((id.y & 1u) << 2u), (id.y & ~1u) | ((id.x >> 2u) & 1u)));
}

// From a list of `tables.rs`.
fn item(table: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(table, vec2u(index & 8191u, index >> 13u), 0);
}

fn floats(table: texture_2d<u32>, index: u32) -> vec4f {
    return bitcast<vec4f>(item(table, index));
}
