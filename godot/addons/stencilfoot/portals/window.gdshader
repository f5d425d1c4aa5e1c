// A portal's opening, showing one view.
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled;

#include "../level/addressed.gdshaderinc"

uniform sampler2D picture: source_color, filter_linear, repeat_disable;
// The picture's top left corner in the portal's plane, and its extent.
uniform vec4 rect;
uniform float sill;
uniform float gain = 1.0;
uniform bool is_nested;
uniform bool is_open;
uniform vec3 background: source_color;

varying vec2 place;

void vertex() {
	place = VERTEX.xy;
	// A window shows however near it is, so the near plane must not clip it.
	vec4 clip = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
	POSITION = is_addressed(CAMERA_VISIBLE_LAYERS, INV_VIEW_MATRIX) ? vec4(clip.xy, 1e-5, clip.w) : NOWHERE;
}

void fragment() {
	// A little nearer than it is, so that it wins against the wall that it lies on, at each of a pixel's samples.
	float depth = -VERTEX.z * (1.0 - 1e-4) - 0.6 * fwidth(VERTEX.z) - 3e-4;
	vec4 clip = PROJECTION_MATRIX * vec4(0.0, 0.0, -max(depth, 1e-5), 1.0);
	if (is_nested && clip.z > clip.w) {
		discard;
	}
	DEPTH = min((clip.z / clip.w - CLIP_SPACE_FAR) / (1.0 - CLIP_SPACE_FAR), 1.0);
	// Past the sill the picture has what is under the floor, which must not be blended in.
	float lowest = sill + abs(rect.w) / float(textureSize(picture, 0).y);
	vec3 seen = texture(picture, (vec2(place.x, max(place.y, lowest)) - rect.xy) / rect.zw).rgb;
	ALBEDO = is_open ? seen * (OUTPUT_IS_SRGB ? pow(gain, 1.0 / 2.2) : gain) : background;
}
