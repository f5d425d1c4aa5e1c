// Lays the lines and the paper of what is dissolving over it.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never;

#include "../level/addressed.gdshaderinc"
#include "digits.gdshaderinc"

uniform sampler2D depth_map: hint_depth_texture, filter_nearest, repeat_disable;
uniform sampler2D faint_lines: filter_nearest, repeat_disable;
uniform vec3 color: source_color;
uniform vec4 paper: source_color;

void vertex() {
	POSITION = is_addressed(CAMERA_VISIBLE_LAYERS, INV_VIEW_MATRIX) ? vec4(VERTEX.xy * 2.0, 1.0, 1.0) : NOWHERE;
}

void fragment() {
	vec3 found = textureLod(faint_lines, SCREEN_UV, 0.0).rgb;
	if (!is_in_front(vec2(1.0, found.y), metres_at(depth_map, SCREEN_UV, INV_PROJECTION_MATRIX, CLIP_SPACE_FAR))) {
		discard;
	}
	float papered = paper.a * found.z * (1.0 - found.x);
	ALPHA = found.x + papered;
	ALBEDO = mix(color, paper.rgb, papered / max(ALPHA, 1e-6));
	LIGHT_VERTEX = place_at(SCREEN_UV, found.y, INV_PROJECTION_MATRIX);
}
