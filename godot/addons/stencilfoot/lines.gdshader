// The lines of a whole scene, wherever no node's own style has drawn.
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled, depth_draw_never, blend_premul_alpha;
stencil_mode read, compare_not_equal, 174;

#include "lines/edges.gdshaderinc"

void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 1.0, 1.0);
}

void fragment() {
	vec4 paint = lines_at(SCREEN_UV, VIEWPORT_SIZE, INV_PROJECTION_MATRIX, INV_VIEW_MATRIX, CLIP_SPACE_FAR, 1.0);
	ALBEDO = paint.rgb;
	ALPHA = paint.a;
}
