// The lines of the nodes that have one style. A line straddles a border, and belongs to the surface in front.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never;
stencil_mode write, compare_always, 174;

#include "paint.gdshaderinc"
#include "sheet.gdshaderinc"

uniform int style;
// In pixels: the widest of any line.
uniform float border;

void vertex() {
	POSITION = corner_of_sheet(VERTEX.xy, CAMERA_VISIBLE_LAYERS, INV_VIEW_MATRIX);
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
	Lines lines = lines_at(SCREEN_UV, VIEWPORT_SIZE, INV_PROJECTION_MATRIX, INV_VIEW_MATRIX, CLIP_SPACE_FAR);
	vec4 paint = painted(lines, float(is_inside));
	LIGHT_VERTEX = lines.place;
	ALBEDO = paint.rgb;
	ALPHA = paint.a;
}
