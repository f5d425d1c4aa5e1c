// A standard material's common settings, drawn on one side of a plane.

uniform vec4 cut_plane;
uniform vec4 albedo_color: source_color;
uniform sampler2D albedo_texture: source_color, hint_default_white, FILTER;
uniform sampler2D metallic_texture: hint_default_white, FILTER;
uniform sampler2D roughness_texture: hint_default_white, FILTER;
uniform sampler2D ao_texture: hint_default_white, FILTER;
uniform sampler2D normal_texture: hint_normal, FILTER;
uniform sampler2D emission_texture: source_color, hint_default_black, FILTER;
uniform vec4 metallic_channel;
uniform vec4 roughness_channel;
uniform vec4 ao_channel;
uniform float metallic;
uniform float metallic_specular;
uniform float roughness;
uniform float normal_scale;
uniform vec3 emission: source_color;
uniform float emission_energy_multiplier;
uniform int emission_operator;
uniform float rim;
uniform float rim_tint;
uniform float alpha_scissor_threshold;
uniform float grow_amount;
uniform vec3 uv1_scale;
uniform vec3 uv1_offset;
uniform bool vertex_color_use_as_albedo;
uniform bool vertex_color_is_srgb;

void vertex() {
	UV = UV * uv1_scale.xy + uv1_offset.xy;
	COLOR.rgb = vertex_color_is_srgb && !OUTPUT_IS_SRGB ? pow(COLOR.rgb, vec3(2.2)) : COLOR.rgb;
#ifdef GROW
	VERTEX += NORMAL * grow_amount;
#endif
}

void fragment() {
	if (dot(cut_plane, INV_VIEW_MATRIX * vec4(VERTEX, 1.0)) < 0.0) {
		discard;
	}
	vec4 color = albedo_color * texture(albedo_texture, UV) * (vertex_color_use_as_albedo ? COLOR : vec4(1.0));
	ALBEDO = color.rgb;
	METALLIC = metallic * dot(texture(metallic_texture, UV), metallic_channel);
	ROUGHNESS = roughness * dot(texture(roughness_texture, UV), roughness_channel);
	SPECULAR = metallic_specular;
#ifdef TRANSPARENCY
	ALPHA = color.a;
#endif
#ifdef SCISSOR
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
#ifdef NORMAL_ENABLED
	NORMAL_MAP = texture(normal_texture, UV).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef EMISSION_ENABLED
	vec3 glow = texture(emission_texture, UV).rgb;
	EMISSION = (emission_operator == 0 ? emission + glow : emission * glow) * emission_energy_multiplier;
#endif
#ifdef AO_ENABLED
	AO = dot(texture(ao_texture, UV), ao_channel);
#endif
#ifdef RIM_ENABLED
	RIM = rim;
	RIM_TINT = rim_tint;
#endif
}
