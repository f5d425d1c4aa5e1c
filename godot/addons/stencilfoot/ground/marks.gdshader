// Presses marks into the picture of the ground, on the inside of boxes around them.
//
// No albedo is known, so it is found as what is seen over the light that fell there. DIFFUSE_LIGHT sums that old light,
// and shows nowhere, since a metal has none. Each light then sets SPECULAR_LIGHT to what the result lacks.
shader_type spatial;
render_mode world_vertex_coords, depth_test_disabled, depth_draw_never, ambient_light_disabled, fog_disabled;

#include "relief.gdshaderinc"

uniform sampler2D depth_map: hint_depth_texture, filter_nearest, repeat_disable;
uniform sampler2D color_map: hint_screen_texture, filter_nearest, repeat_disable;
uniform vec3 ambient;
uniform float exposure = 1.0;
uniform vec3 fog_color;
// Its density, where it begins and ends, and its curve, or 0 for the exponential kind.
uniform vec4 fog;
// The height and the density of a layer, and the density of volumetric fog.
uniform vec3 fog_layer;

const float LEAST_LIGHT = 0.002;
const float MOST_SHADOW_STEPS = 5.0;
// A lamp lights less of the ground around than the sun does.
const float LAMP_SPREAD = 0.2;
const vec3 GLOW = vec3(0.1, 0.17, 0.26);

// Its square's column, row and side.
varying flat vec3 square;
// These go from the fragment to its lights.
varying vec3 kept_color;
varying vec3 paint;
varying vec3 added;
varying vec3 first_light;
varying vec3 relief_normal;
// The gloss, the glow, how much of the sky is hidden, and how much of all this is left so far away.
varying vec4 finish;
// On the relief, and the height over it of the highest rim.
varying vec4 hit_place;
varying vec4 site_place;
varying vec4 site_frame;
varying vec4 tile_place;
varying vec4 tile_frame;

void vertex() {
	square = INSTANCE_CUSTOM.xyz;
	float distance = PROJECTION_MATRIX[3][3] > 0.5 ? 0.0 : distance(VERTEX, CAMERA_POSITION_WORLD);
	vec3 outwards = sign(VERTEX - MODEL_MATRIX[3].xyz);
	VERTEX += outwards * (vec3(0.002, relief_tolerance, 0.002) + STRAYING * distance * vec3(0.1, 1.2, 0.1));
	NORMAL = vec3(0.0, 1.0, 0.0);
	// A picture of albedos has none of the marks: lines read their relief.
	VERTEX *= float(CAMERA_VISIBLE_LAYERS >> 20u != 4094u);
}

// The share of the ground's light that comes through, and the light that is put in its place.
vec4 fog_at(float distance, float height, vec3 seen) {
	float thick = fog.w > 0.0 ? pow(smoothstep(fog.y, fog.z, distance), fog.w) * fog.x : 1.0 - exp(-distance * fog.x);
	thick = clamp(max(thick, 1.0 - exp(min(0.0, (height - fog_layer.x) * fog_layer.y))), 0.0, 1.0);
	float clear = exp(-distance * fog_layer.z);
	vec3 light = mix(seen, min(fog_color * thick, seen * (0.85 + 0.15 * thick)), clear);
	return vec4(light, (1.0 - thick) * clear);
}

float hidden_sky(Site site, inout Tile tile, Hit hit) {
	float hidden = 0.0;
	vec2 way = vec2(0.966, 0.259);
	for (int tap = 0; tap < 4; tap++) {
		float reach = hit.texel + min(hit.extremes.z, 0.2) * (tap % 2 == 0 ? 0.16 : 0.3);
		float over = max(relief_at(site, tile, hit.at + way * reach) - hit.height, 0.0);
		hidden += over / length(vec2(reach, over));
		way = vec2(-way.y, way.x);
	}
	return min(1.1 * hidden / 4.0, 1.0);
}

// Tilts a normal as grains of snow or sand would.
vec3 grain(vec2 at, float pixel) {
	uvec2 cell = uvec2(ivec2(floor(at * 512.0)) & ivec2(1023));
	uint bits = cell.x * 2654435761u ^ cell.y * 2246822507u;
	bits = (bits ^ bits >> 15u) * 739982445u;
	return (unpackUnorm4x8((bits ^ bits >> 12u) * 695872825u).yzw - 0.5) * (1.0 - smoothstep(0.0008, 0.0025, pixel));
}

vec3 albedo_under(vec3 old_light, vec3 color, vec3 more) {
	return max(color / (max(ambient, LEAST_LIGHT) + old_light) + more, 1e-5);
}

void fragment() {
	vec2 uv = SCREEN_UV;
	float depth = textureLod(depth_map, uv, 0.0).x;
	vec3 seen = unprojected(uv, depth, INV_PROJECTION_MATRIX);
	Hit hit;
	Site site = site_of(seen, INV_PROJECTION_MATRIX, INV_VIEW_MATRIX, VIEWPORT_SIZE.y, hit);
	bool is_shown = depth > 0.0 && floor(site.place.xz / square.z) + site.anchor / square.z == round(square.xy);
	Tile tile;
	if (is_shown) {
		tile = seek(site, site.place.xz);
		is_shown = is_marked(site, tile, hit);
	}
	vec3 up;
	if (is_shown) {
		vec3 across = ground_step(depth_map, uv, vec2(1.0 / VIEWPORT_SIZE.x, 0.0), depth, INV_PROJECTION_MATRIX);
		vec3 down = ground_step(depth_map, uv, vec2(0.0, 1.0 / VIEWPORT_SIZE.y), depth, INV_PROJECTION_MATRIX);
		vec3 sight = PROJECTION_MATRIX[3][3] > 0.5 ? vec3(0.0, 0.0, -1.0) : normalize(seen);
		NORMAL = faceforward(normalize(cross(across, down)), sight, cross(across, down));
		up = mat3(INV_VIEW_MATRIX) * NORMAL;
		is_shown = up.y > LEAST_UPRIGHT;
		if (is_shown) {
			site.slope = -up.xz / up.y;
			vec3 direction = mat3(INV_VIEW_MATRIX) * sight;
			march(site, tile, direction, hit);
			float share = 1.0 - smoothstep(1.2, 2.0, hit.texel / hit.extremes.z);
			vec2 in_atlas = hit.at * tile.scale + tile.offset;
			float has_marks = tile.scale.x > 0.0 ? share : 0.0;
			vec4 cover = textureLod(relief_covers, in_atlas, 0.0) * has_marks;
			vec4 stain = textureLod(relief_paints, in_atlas, 0.0);
			vec2 gradient = gradient_in(tile, hit.at) * share;
			// A step may pass a crest and land behind it, on a slope that cannot be seen and would sparkle.
			vec2 ahead = direction.xz / max(length(direction.xz), 1e-4);
			float steepest = 0.6 * (direction.y - dot(site.slope, direction.xz)) / max(length(direction.xz), 1e-4);
			gradient += ahead * max(steepest - dot(gradient, ahead), 0.0);
			tile_place = vec4(tile.centre, tile.half_side, float(site.level));
			tile_frame = vec4(tile.scale, tile.offset);
			float hidden = hidden_sky(site, tile, hit) * share;

			// The ground's colour and its shadows move with it, unless something hides that ground.
			vec2 moved = hit.at - site.place.xz;
			vec3 source = seen + mat3(VIEW_MATRIX) * vec3(moved.x, dot(site.slope, moved), moved.y);
			vec4 clip = PROJECTION_MATRIX * vec4(source, 1.0);
			vec2 there = (floor(clamp(clip.xy / clip.w * 0.5 + 0.5, 0.0, 0.9999) * VIEWPORT_SIZE) + 0.5) / VIEWPORT_SIZE;
			vec3 seen_there = unprojected(there, textureLod(depth_map, there, 0.0).x, INV_PROJECTION_MATRIX);
			bool is_seen = abs(dot(seen_there - source, NORMAL)) < 0.012 + 0.5 * hit.pixel;
			LIGHT_VERTEX = is_seen ? seen_there : seen;
			vec3 color = textureLod(color_map, is_seen ? there : uv, 0.0).rgb;

			float graininess = 0.42 * (1.0 - 0.7 * cover.a) * min(abs(hit.height) / 0.003 + 2.0 * length(gradient), 1.0);
			vec3 normal = normalize(normalize(up - vec3(gradient.x, 0.0, gradient.y) * up.y) + grain(hit.at, hit.pixel) * graininess);
			vec4 haze = fog_at(length(seen), site.place.y, color);
			float mirrored = 0.04 + 0.35 * pow(1.0 - clamp(-dot(direction, normal), 0.0, 1.0), 5.0);
			kept_color = (color - haze.rgb) * (1.0 - cover.rgb);
			paint = stain.rgb * stain.rgb * has_marks * haze.a;
			added = haze.rgb + 1.5 * ambient * mirrored * cover.a * (1.0 - hidden) * haze.a;
			first_light = max(ambient, LEAST_LIGHT) * (1.0 - 0.7 * hidden) * (3.0 + normal.y) / (3.0 + up.y);
			relief_normal = mat3(VIEW_MATRIX) * normal;
			finish = vec4(cover.a * haze.a, stain.a * has_marks, hidden, share);
			hit_place = vec4(hit.at, hit.height, hit.extremes.x - hit.height);
			site_place = vec4(site.place, site.slack);
			site_frame = vec4(site.anchor, site.slope);
			EMISSION = (albedo_under(vec3(0.0), kept_color, paint) * first_light + added) / exposure;
		}
	}
	if (!is_shown) {
		discard;
	}
	ALBEDO = vec3(0.0);
	METALLIC = 1.0;
	ALPHA = 1.0;
}

// The share of a light that clears the walls and rims. Steps are closest near the start, where a low wall is enough.
float unshaded_share(Site site, Tile tile, vec4 from, vec3 towards, float softness) {
	float level = max(length(towards.xz), 1e-4);
	vec2 way = towards.xz / level;
	float rise = towards.y / level - dot(site.slope, way);
	float texel = 2.0 * tile.half_side / TEXELS;
	float reach = max(from.w, 0.0) / max(rise, 0.1);
	float steps = clamp(ceil(reach / (2.0 * texel)), 1.0, MOST_SHADOW_STEPS);
	float horizon = -1e3;
	for (float count = 0.5; count < steps; count += 1.0) {
		float share = count / steps;
		float distance = 1.5 * texel + reach * share * (0.3 + 0.7 * share);
		horizon = max(horizon, (relief_at(site, tile, from.xy + way * distance) - from.z) / distance);
	}
	// Untouched ground is never shaded by its own plane.
	return smoothstep(-1.0, 1.0, (atan(rise) - atan(horizon)) / clamp(0.9 * atan(rise), 0.01, softness));
}

void light() {
	vec3 shine = LIGHT_COLOR * ATTENUATION / PI;
	float on_ground = max(dot(NORMAL, LIGHT), 0.0);
	vec3 albedo = albedo_under(DIFFUSE_LIGHT, kept_color, paint);
	vec3 emitted = albedo_under(vec3(0.0), kept_color, paint) * first_light;
	vec3 new_light = (SPECULAR_LIGHT + emitted) / albedo;
	DIFFUSE_LIGHT += shine * on_ground;
	albedo = albedo_under(DIFFUSE_LIGHT, kept_color, paint);
	if (on_ground * ATTENUATION > 0.0) {
		Site site = Site(site_frame.xy, int(tile_place.w), site_place.w, site_place.xyz, site_frame.zw);
		Tile tile = Tile(tile_place.xy, tile_place.z, tile_frame.xy, tile_frame.zw, 0);
		float lit = max(dot(relief_normal, LIGHT), 0.0);
		lit *= mix(1.0, unshaded_share(site, tile, hit_place, mat3(INV_VIEW_MATRIX) * LIGHT, 0.09 + 0.08 * finish.y), finish.w);
		vec3 halfway = normalize(LIGHT + VIEW);
		float roughness = pow(mix(0.6, 0.27, finish.x), 4.0);
		float facing = max(dot(relief_normal, halfway), 0.0);
		float spread = facing * facing * (roughness - 1.0) + 1.0;
		float mirrored = 0.04 + 0.96 * pow(1.0 - max(dot(halfway, VIEW), 0.0), 5.0);
		float highlight = min(roughness / (spread * spread) * mirrored / (4.0 * max(dot(halfway, VIEW), 0.3)), 4.0);
		// What hides the sky is lit ground, which gives some light back. Snow also lets it through.
		vec3 from_walls = 0.16 * min(albedo, 1.0) * finish.z * on_ground + GLOW * finish.y * max(on_ground - lit, 0.0);
		from_walls *= LIGHT_IS_DIRECTIONAL ? 1.0 : LAMP_SPREAD;
		new_light += shine * (lit + from_walls + lit * highlight * finish.x / clamp(albedo, 0.02, 1.0));
	}
	SPECULAR_LIGHT = albedo * new_light - emitted;
}
