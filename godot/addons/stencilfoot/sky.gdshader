// The editor's sky, and the light that comes from it. Colours are linear, times their strength.
shader_type sky;

uniform vec3 sun;
uniform vec3 sky_light;
uniform vec3 towards_sun;
// With no alpha, the sky itself is seen.
uniform vec4 background: source_color;

// Once a matte surface has gathered this over its half of the sky, it has the editor's ambient light.
vec3 ambient(vec3 direction) {
	vec3 bounced = 0.35 * sky_light + 0.16 * sun * clamp(towards_sun.y, 0.0, 1.0);
	float sunward = 1.0 + 0.45 * dot(direction.xz, towards_sun.xz);
	return max(mix(bounced, sky_light, direction.y * 0.75 + 0.5) * sunward, 0.0);
}

vec3 seen(vec3 direction) {
	vec3 horizon = sky_light * 1.25 + sun * 0.45;
	vec3 above = mix(horizon, sky_light * vec3(0.75, 1.2, 1.75), 1.0 - exp(-4.0 * direction.y));
	vec3 below = mix(horizon, sky_light * 0.5 + sun * 0.13, 1.0 - exp(7.0 * direction.y));
	float nearness = clamp(dot(direction, towards_sun), 1e-6, 1.0);
	float glare = 0.2 * pow(nearness, 12.0) + smoothstep(0.9994, 0.9997, nearness);
	return (direction.y > 0.0 ? above : below) + sun * glare;
}

void sky() {
	if (AT_CUBEMAP_PASS) {
		COLOR = ambient(EYEDIR);
	} else {
		COLOR = seen(EYEDIR);
	}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// This renderer takes a sky's colour as sRGB.
	COLOR = pow(COLOR, vec3(1.0 / 2.2));
#endif
	if (!AT_CUBEMAP_PASS && background.a > 0.0) {
		COLOR = background.rgb;
	}
}
