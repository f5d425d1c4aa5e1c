// A silhouette's texel is three digits of base 64: its node's number, or 0, and then the logarithm of its depth.
// They lie far enough apart to come through the 8 and 10 bits of every renderer.

const float NEAREST = 0.02;
const float DEPTH_STEPS = 300.0;

vec3 from_digits(vec3 digits) {
	return (digits * 3.0 + 66.0) / 255.0;
}

vec3 to_digits(vec3 texel) {
	return max(round((texel * 255.0 - 66.0) / 3.0), 0.0);
}

// The node's number, and its depth in metres.
vec2 silhouette_in(vec3 texel) {
	vec3 digits = to_digits(texel);
	return vec2(digits.x, NEAREST * exp((64.0 * digits.y + digits.z) / DEPTH_STEPS));
}

// How far the picture's own surface lies along the view.
float metres_at(sampler2D depths, vec2 uv, mat4 from_clip, float far) {
	float depth = textureLod(depths, uv, 0.0).x;
	vec4 seen = from_clip * vec4(uv * 2.0 - 1.0, mix(far, 1.0, depth), 1.0);
	return depth > 0.0 ? -seen.z / seen.w : 1e9;
}

// With smoothed edges, the two pictures differ by a part of a pixel.
bool is_in_front(vec2 silhouette, float metres) {
	return silhouette.x > 0.0 && silhouette.y < metres * 1.01 + 0.01;
}

// In view space, for fog.
vec3 place_at(vec2 uv, float metres, mat4 from_clip) {
	vec4 near = from_clip * vec4(uv * 2.0 - 1.0, 1.0, 1.0);
	return from_clip[2][3] == 0.0 ? vec3(near.xy, -metres) : near.xyz * metres / -near.z;
}
