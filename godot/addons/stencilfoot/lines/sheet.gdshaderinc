// A sheet over the part of one camera's picture that has styled nodes, and what its silhouettes hold.

#include "../level/addressed.gdshaderinc"

uniform sampler2D silhouettes: filter_nearest, repeat_disable;
uniform int numbers_per_style;
// Its corner and its size, as shares of the picture.
uniform vec4 rect;

vec4 corner_of_sheet(vec2 corner, uint layers, mat4 from_view) {
	return is_addressed(layers, from_view) ? vec4((rect.xy + (corner + 0.5) * rect.zw) * 2.0 - 1.0, 1.0, 1.0) : NOWHERE;
}

// -1 for no node.
int style_of(float number) {
	return number == 0.0 ? -1 : (int(number) - 1) / numbers_per_style;
}

vec2 silhouette_at(vec2 uv) {
	return silhouette_in(textureLod(silhouettes, (uv - rect.xy) / rect.zw, 0.0).rgb);
}
