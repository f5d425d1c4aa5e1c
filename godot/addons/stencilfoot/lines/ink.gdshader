// Lines along a texture's own edges, laid over the surface.
shader_type spatial;
render_mode cull_disabled, depth_draw_never, specular_disabled, diffuse_lambert;

uniform sampler2D color_map: source_color, filter_linear_mipmap;
uniform vec3 uv_scale;
uniform vec3 uv_offset;
uniform float alpha_cutoff;
uniform vec3 color: source_color;
uniform float threshold;
// In texels. The second ring of taps is left out at 0.
uniform vec2 widths;
uniform float mip_bias;
uniform int taps;
uniform bool is_soft;
uniform bool is_unlit;

// The first four are along the axes, and a single tap is the fifth.
const vec2 TAPS[8] = {
	vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0),
	vec2(-1.0, 1.0), vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)
};

void fragment() {
	vec2 uv = UV * uv_scale.xy + uv_offset.xy;
	vec2 size = vec2(textureSize(color_map, 0));
	vec2 across = dFdx(uv) * size;
	vec2 down = dFdy(uv) * size;
	float major = max(max(length(across), length(down)), 1e-6);
	float minor = clamp(abs(across.x * down.y - across.y * down.x) / major, major / 3.0, major);
	float level = max(log2(minor / 2.0), 0.0) + mip_bias;
	vec4 centre = textureLod(color_map, uv, level);
	int first = taps == 1 ? 4 : 0;
	float strength = 0.0;
	for (int ring = 0; ring < (widths.y > 0.0 ? 2 : 1); ring++) {
		for (int tap = first; tap < first + taps; tap++) {
			vec3 there = textureLod(color_map, uv + TAPS[tap] * widths[ring] / size, level).rgb;
			strength = max(strength, distance(centre.rgb, there));
		}
	}
	float ink = is_soft ? smoothstep(threshold, threshold * 1.3 + 1e-6, strength) : step(threshold, strength);
	ALBEDO = is_unlit ? vec3(0.0) : color;
	EMISSION = is_unlit ? color : vec3(0.0);
	SPECULAR = 0.0;
	ALPHA = ink * step(alpha_cutoff, centre.a);
}
