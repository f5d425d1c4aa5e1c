// A sheet over the part of one camera's picture that has styled nodes, and what its silhouettes hold.

#include "digits.gdshaderinc"

uniform sampler2D silhouettes: filter_nearest, repeat_disable;
uniform int numbers_per_style;
// Its corner and its size, as shares of the picture.
uniform vec4 rect;
uniform vec3 eye;
uniform vec3 facing;

// Every camera in the world sees the sheet, and the others get none of it.
vec4 corner_of_sheet(vec2 corner, mat4 from_view) {
	bool is_mine = distance(from_view[3].xyz, eye) < 1e-3 + 1e-6 * length(eye) && dot(from_view[2].xyz, facing) > 0.99999;
	return is_mine ? vec4((rect.xy + (corner + 0.5) * rect.zw) * 2.0 - 1.0, 1.0, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}

// -1 for no node.
int style_of(float number) {
	return number == 0.0 ? -1 : (int(number) - 1) / numbers_per_style;
}

// The node's number, and its depth in metres.
vec2 silhouette_at(vec2 uv) {
	vec3 digits = to_digits(textureLod(silhouettes, (uv - rect.xy) / rect.zw, 0.0).rgb);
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
