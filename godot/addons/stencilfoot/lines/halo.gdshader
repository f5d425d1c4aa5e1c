// The second half of the distance transform, and the halos that it gives. The widest line wins.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never;

#include "digits.gdshaderinc"
#include "sheet.gdshaderinc"

uniform sampler2D depth_map: hint_depth_texture, filter_nearest, repeat_disable;
uniform sampler2D rows: filter_nearest, repeat_disable;
uniform int reach;
// For each style: its width and its glow in pixels, and where it starts and ends to fade.
uniform vec4 halos[63];
uniform vec4 colors[63]: source_color;
uniform vec4 behind_colors[63]: source_color;

struct Line {
	// In pixels, past its width.
	float gap;
	int style;
	bool is_behind;
	float metres;
};

// The better of a line and that of the silhouette at an offset. `own` is the styled node that shows here, if any.
Line better(Line line, vec2 own, vec2 uv, vec2 offset, mat4 from_clip, float far) {
	vec2 at = uv + offset * rect.zw / vec2(textureSize(rows, 0));
	vec2 there = silhouette_at(at);
	if (there.x == 0.0 || there.x == own.x || (own.x > 0.0 && own.y < 0.97 * there.y)) {
		return line;
	}
	int style = style_of(there.x);
	float gap = length(offset) - halos[style].x;
	bool is_behind = !is_in_front(there, metres_at(depth_map, at, from_clip, far));
	if (gap >= line.gap || (is_behind ? behind_colors[style] : colors[style]).a == 0.0) {
		return line;
	}
	return Line(gap, style, is_behind, there.y);
}

void vertex() {
	POSITION = corner_of_sheet(VERTEX.xy, CAMERA_VISIBLE_LAYERS, INV_VIEW_MATRIX);
}

void fragment() {
	vec2 own = silhouette_at(SCREEN_UV);
	float here = metres_at(depth_map, SCREEN_UV, INV_PROJECTION_MATRIX, CLIP_SPACE_FAR);
	bool is_covered = own.x > 0.0 && !is_in_front(own, here) && behind_colors[max(style_of(own.x), 0)].a == 0.0;
	own.x = is_covered ? 0.0 : own.x;
	Line line = Line(1e6, 0, false, 0.0);
	ivec2 size = textureSize(rows, 0);
	ivec2 texel = ivec2((SCREEN_UV - rect.xy) / rect.zw * vec2(size));
	for (int down = -reach; down <= reach; down++) {
		vec3 row = round(texelFetch(rows, clamp(texel + ivec2(0, down), ivec2(0), size - 1), 0).rgb * 255.0);
		bool is_other = row.y > 0.0 && row.y != own.x;
		vec2 offset = vec2(is_other ? 0.0 : row.x - 128.0, float(down));
		float number = is_other ? row.y : row.z;
		if (number > 0.0 && number != own.x && length(offset) - halos[style_of(number)].x < line.gap) {
			line = better(line, own, SCREEN_UV, offset, INV_PROJECTION_MATRIX, CLIP_SPACE_FAR);
		}
	}
	// Where something covers a node, its line runs around the part that shows, which the rows do not know.
	for (int tried = 6; is_covered && tried < 6 * (reach + 1); tried++) {
		float angle = float(tried % 3 - 1) * PI / 4.0 + float(tried % 6 / 3) * PI;
		vec2 offset = round(vec2(cos(angle), sin(angle)) * float(tried / 6));
		line = better(line, own, SCREEN_UV, offset, INV_PROJECTION_MATRIX, CLIP_SPACE_FAR);
	}
	vec4 halo = halos[line.style];
	vec4 paint = line.is_behind ? behind_colors[line.style] : colors[line.style];
	float glow = clamp(1.0 - line.gap / max(halo.y, 1e-3), 0.0, 1.0);
	float faded = halo.w > 0.0 ? smoothstep(halo.z, halo.w + 1e-4, line.metres) : 0.0;
	LIGHT_VERTEX = place_at(SCREEN_UV, line.metres, INV_PROJECTION_MATRIX);
	ALBEDO = paint.rgb;
	ALPHA = paint.a * max(clamp(1.0 - line.gap, 0.0, 1.0), 0.6 * glow * glow * glow) * (1.0 - faded);
}
