// Written by Stencilfoot, and replaced by its next export.
// A stencil print's last stage: its walls and floor.
shader_type spatial;
render_mode cull_disabled, depth_draw_always, diffuse_lambert;
stencil_mode read, compare_equal, 1;

uniform vec3 color: source_color;
uniform sampler2D color_map: source_color, filter_linear_mipmap, hint_default_white;
uniform float roughness = 1.0;
uniform bool is_unlit;
uniform float openness;
uniform bool is_soft;

// The uncut ground would shade every floor, so this much of a hole is lit as if it lay on top.
const float LIT_DEPTH = 0.15;
// A soft print slopes out into the ground, and its rim shades it fully only at this depth.
const float SHADED_DEPTH = 0.1;

varying vec3 to_surface;

void vertex() {
	to_surface = (MODELVIEW_MATRIX * vec4(0.0, -VERTEX.y, 0.0, 0.0)).xyz;
}

void fragment() {
	LIGHT_VERTEX = VERTEX + to_surface * min(1.0, LIT_DEPTH / max(length(to_surface), 1e-6));
	vec3 paint = color * COLOR.rgb * texture(color_map, UV).rgb;
	ALBEDO = is_unlit ? vec3(0.0) : paint;
	EMISSION = is_unlit ? paint : vec3(0.0);
	SPECULAR = is_unlit ? 0.0 : 0.5;
	ROUGHNESS = roughness;
	// Stands in for the shade of the rim.
	float shade = is_soft ? min(length(to_surface) / SHADED_DEPTH, 1.0) : 1.0;
	AO = mix(1.0, openness, shade) / (1.0 + 2.5 * dot(to_surface, to_surface));
	AO_LIGHT_AFFECT = 1.0;
	ALPHA = 1.0;
}
