// The shadow of a mesh that is dissolving. Its dither is as fine as the shadow map, whose filter smooths it.
shader_type spatial;
render_mode unshaded, cull_disabled;

uniform float opacity = 1.0;

void fragment() {
	if (opacity <= fract(dot(floor(FRAGCOORD.xy), vec2(0.7548777, 0.5698403)))) {
		discard;
	}
}
