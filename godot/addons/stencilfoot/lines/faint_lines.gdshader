// In a picture of only what is dissolving: its lines' coverage, their distance, and its paper's share.
// The number in each silhouette is its opacity.
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled, depth_draw_never;

#define NO_SURVEY
#include "paint.gdshaderinc"

uniform sampler2D silhouettes: hint_screen_texture, filter_nearest, repeat_disable;

float opacity_at(vec2 uv) {
	return to_digits(1.055 * pow(textureLod(silhouettes, uv, 0.0).rgb, vec3(1.0 / 2.4)) - 0.055).x / 63.0;
}

void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 1.0, 1.0);
}

void fragment() {
	Lines lines = lines_at(SCREEN_UV, VIEWPORT_SIZE, INV_PROJECTION_MATRIX, INV_VIEW_MATRIX, CLIP_SPACE_FAR);
	ALBEDO = vec3(lines.coverage * opacity_at(lines.front), min(-lines.place.z, 6e4), opacity_at(SCREEN_UV));
	ALPHA = 1.0;
}
