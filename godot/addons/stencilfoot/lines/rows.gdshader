// The first half of a distance transform. For each texel: how far along its row the nearest of another node lies,
// its own node's number, and that other's.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "digits.gdshaderinc"

uniform sampler2D silhouettes: filter_nearest, repeat_disable;
uniform int reach;

float number_at(ivec2 texel) {
	return to_digits(texelFetch(silhouettes, clamp(texel, ivec2(0), textureSize(silhouettes, 0) - 1), 0).rgb).x;
}

void fragment() {
	ivec2 texel = ivec2(UV * vec2(textureSize(silhouettes, 0)));
	float own = number_at(texel);
	vec2 nearest = vec2(0.0);
	for (int tried = 2; tried <= 2 * reach + 1 && nearest.y == 0.0; tried++) {
		int along = tried / 2 * (tried % 2 * 2 - 1);
		float there = number_at(texel + ivec2(along, 0));
		nearest = vec2(float(along), there == own ? 0.0 : there);
	}
	COLOR = vec4(vec3(nearest.x + 128.0, own, nearest.y) / 255.0, 1.0);
}
