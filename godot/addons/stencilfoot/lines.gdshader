// The lines of a whole scene, wherever no node's own style has drawn, and no window is.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never;
stencil_mode read, compare_not_equal, 174;

#include "level/addressed.gdshaderinc"
#include "lines/paint.gdshaderinc"

void vertex() {
	POSITION = is_addressed(CAMERA_VISIBLE_LAYERS, INV_VIEW_MATRIX) ? vec4(VERTEX.xy * 2.0, 1.0, 1.0) : NOWHERE;
}

void fragment() {
	Lines lines = lines_at(SCREEN_UV, VIEWPORT_SIZE, INV_PROJECTION_MATRIX, INV_VIEW_MATRIX, CLIP_SPACE_FAR);
	vec4 paint = painted(lines, 1.0);
	ALBEDO = paint.rgb;
	ALPHA = paint.a;
	LIGHT_VERTEX = lines.place;
}
