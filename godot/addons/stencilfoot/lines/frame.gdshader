// Over a window. Its view has its own lines and paper, so this adds only the inner half of its frame's.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never, depth_test_disabled;
stencil_mode write, compare_always, 174;

#define NO_SURVEY
#include "../level/addressed.gdshaderinc"
#include "paint.gdshaderinc"

void vertex() {
	vec4 clip = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
	POSITION = is_addressed(CAMERA_VISIBLE_LAYERS, INV_VIEW_MATRIX) ? vec4(clip.xy, 1e-5, clip.w) : NOWHERE;
}

void fragment() {
	float shown = metres_at(depth_map, SCREEN_UV, INV_PROJECTION_MATRIX, CLIP_SPACE_FAR);
	bool is_at_near_plane = textureLod(depth_map, SCREEN_UV, 0.0).x >= 1.0;
	if (abs(shown + VERTEX.z) > 0.002 + 0.001 * shown + fwidth(VERTEX.z) && !is_at_near_plane) {
		discard;
	}
	Lines lines = lines_at(SCREEN_UV, VIEWPORT_SIZE, INV_PROJECTION_MATRIX, INV_VIEW_MATRIX, CLIP_SPACE_FAR);
	vec4 paint = painted(lines, 0.0);
	ALBEDO = paint.rgb;
	ALPHA = paint.a;
}
