// The lines of the nodes that have one style. A line straddles a border, and belongs to the surface in front.
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled, depth_draw_never, blend_premul_alpha;
stencil_mode write, compare_always, 174;

#include "edges.gdshaderinc"
#include "sheet.gdshaderinc"

uniform int style;
// In pixels: the widest of any line.
uniform float border;

void vertex() {
	POSITION = corner_of_sheet(VERTEX.xy, INV_VIEW_MATRIX);
}

void fragment() {
	float here = metres_at(depth_map, SCREEN_UV, INV_PROJECTION_MATRIX, CLIP_SPACE_FAR);
	vec2 own = silhouette_at(SCREEN_UV);
	bool is_inside = style_of(own.x) == style && is_in_front(own, here);
	bool is_near = is_inside;
	for (int corner = 0; corner < 4 && !is_near; corner++) {
		vec2 at = SCREEN_UV + vec2(ivec2(corner % 2, corner / 2) * 2 - 1) * border / VIEWPORT_SIZE;
		vec2 there = silhouette_at(at);
		float shown = metres_at(depth_map, at, INV_PROJECTION_MATRIX, CLIP_SPACE_FAR);
		is_near = style_of(there.x) == style && is_in_front(there, shown) && shown < 1.03 * here;
	}
	if (!is_near) {
		discard;
	}
	vec4 paint = lines_at(SCREEN_UV, VIEWPORT_SIZE, INV_PROJECTION_MATRIX, INV_VIEW_MATRIX, CLIP_SPACE_FAR, float(is_inside));
	ALBEDO = paint.rgb;
	ALPHA = paint.a;
}
