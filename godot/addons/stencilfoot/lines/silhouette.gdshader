// What a styled node's twin draws.
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled;

#include "digits.gdshaderinc"

uniform float number;
uniform sampler2D cutout_map: hint_default_white;
uniform float cutoff;

void fragment() {
	if (texture(cutout_map, UV).a < cutoff) {
		discard;
	}
	float depth = floor(clamp(log(max(-VERTEX.z / NEAREST, 1.0)) * DEPTH_STEPS, 0.0, 4095.0));
	vec3 texel = from_digits(vec3(number, floor(depth / 64.0), mod(depth, 64.0)));
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	ALBEDO = texel;
#else
	ALBEDO = pow((texel + 0.055) / 1.055, vec3(2.4));
#endif
}
