// Covers all of a view's picture but its window's part, so that the rest is never shaded.
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled;

#include "../level/addressed.gdshaderinc"

// The least and the greatest corner of what stays open, in clip space.
uniform vec4 open;

// The mesh is a square ring. A vertex's Z is 1 on its inner edge.
void vertex() {
	vec2 inner = mix(open.xy, open.zw, VERTEX.xy * 0.5 + 0.5);
	vec2 place = mix(VERTEX.xy, clamp(inner, -1.0, 1.0), VERTEX.z);
	place.y *= sign(PROJECTION_MATRIX[1][1]);
	POSITION = is_addressed(CAMERA_VISIBLE_LAYERS, INV_VIEW_MATRIX) ? vec4(place, 1.0, 1.0) : NOWHERE;
}

void fragment() {
	ALBEDO = vec3(0.0);
}
