// Screen-space edges, as the editor finds them. The export fills in the kernels' weights.

#include "on_marks.gdshaderinc"
#include "survey.gdshaderinc"

uniform sampler2D depth_map: hint_depth_texture, filter_nearest, repeat_disable;
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
uniform sampler2D normal_map: hint_normal_roughness_texture, filter_nearest, repeat_disable;
#endif

uniform int edge_count;
// Each edge's source, how it combines its taps, their spacing in pixels, and whether it is shaped by a power.
uniform vec4 edges[8];
// The minimum and the scale, or the power.
uniform vec2 shaping[8];
// 5 by 5 for each edge, from the top left: the weights of the two gradients, and the tap's own.
uniform vec3 taps[200];

const int SUM_OF_DISTANCES = 1;
const int CONVOLUTION = 2;
const int ANGULAR = 3;
const int DIFFERENCE = 4;

// In view space, with a w of 0 where there is nothing.
vec4 seen_at(vec2 uv, mat4 from_clip, float far) {
	float depth = textureLod(depth_map, uv, 0.0).x;
	vec4 seen = from_clip * vec4(uv * 2.0 - 1.0, mix(far, 1.0, depth), 1.0);
	return vec4(seen.xyz / seen.w, depth > 0.0 ? 1.0 : 0.0);
}

// Greater for what is nearer, linear across a flat surface, and 0 where there is nothing.
float nearness(vec2 uv, mat4 from_clip, float far) {
	vec4 seen = seen_at(uv, from_clip, far);
	bool is_orthographic = from_clip[2][3] == 0.0;
	return seen.w * (is_orthographic ? 4096.0 + seen.z / abs(from_clip[1][1]) : -1.0 / seen.z);
}

// From the gentler side, so that a step beside the pixel does not tilt its plane.
float slope(vec2 uv, vec2 along, float centre, mat4 from_clip, float far) {
	float back = centre - nearness(uv - along, from_clip, far);
	float ahead = nearness(uv + along, from_clip, far) - centre;
	if (clamp(uv - along, 0.0, 1.0) != uv - along || clamp(uv + along, 0.0, 1.0) != uv + along) {
		return back + ahead;
	}
	return back * ahead > 0.0 ? (abs(back) < abs(ahead) ? back : ahead) : 0.0;
}

float depth_step(float centre, float expected, float seen, bool is_orthographic) {
	if (is_orthographic) {
		return 1.2 * ((centre <= 0.0) != (seen <= 0.0) ? sign(seen - centre) : clamp(seen - expected, -1.0, 1.0));
	}
	return 1.2 * clamp((seen <= 0.0 ? -centre : seen - expected) / max(max(centre, seen), 1e-6), -1.0, 1.0);
}

vec3 normal_at(vec2 uv, vec2 pixel, mat4 from_clip, float far) {
	vec4 here = seen_at(uv, from_clip, far);
	if (here.w == 0.0) {
		return vec3(0.0, 0.0, 1.0);
	}
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
	return normalize(textureLod(normal_map, uv, 0.0).xyz * 2.0 - 1.0);
#else
	// These renderers keep no normals, so they come from depth, and are those of the triangles.
	vec3 sides[2];
	for (int axis = 0; axis < 2; axis++) {
		vec2 along = axis == 0 ? vec2(pixel.x, 0.0) : vec2(0.0, pixel.y);
		vec3 back = here.xyz - seen_at(uv - along, from_clip, far).xyz;
		vec3 ahead = seen_at(uv + along, from_clip, far).xyz - here.xyz;
		bool has_both = uv[axis] > along[axis] && uv[axis] < 1.0 - along[axis];
		sides[axis] = (has_both ? abs(back.z) < abs(ahead.z) : uv[axis] > 0.5) ? back : ahead;
	}
	vec3 normal = normalize(cross(sides[0], sides[1]));
	return dot(normal, here.xyz) > 0.0 ? -normal : normal;
#endif
}

vec3 value_at(int source, vec2 uv, vec2 pixel, mat4 from_clip, float far) {
	return source == FROM_NORMAL ? normal_at(uv, pixel, from_clip, far) : textureLod(albedos, uv, 0.0).rgb;
}

// -1 for an edge that this picture cannot find.
int source_of(int edge) {
	int source = int(edges[edge].x);
#ifdef NO_SURVEY
	return source == FROM_COLOR ? -1 : (source == FROM_MASK ? FROM_DEPTH : source);
#else
	return source;
#endif
}

// The strength at `shift` pixels from `middle`, and the gradient of the channel that changes most.
vec3 respond(int edge, vec2 middle, vec2 shift, float spacing, vec2 pixel, mat4 from_clip, float far, Marked marked) {
	int source = source_of(edge);
	if (source < 0) {
		return vec3(0.0);
	}
	vec2 uv = clamp(middle + shift * pixel, abs(pixel) / 2.0, 1.0 - abs(pixel) / 2.0);
	int combine = int(edges[edge].y);
	float depth = nearness(uv, from_clip, far);
	vec3 centre = vec3(0.0);
	vec2 tilt = vec2(0.0);
	if (source == FROM_MASK) {
		centre.x = object_at(uv, metres_at(depth_map, uv, from_clip, far));
	}
	if (source == FROM_DEPTH || source == FROM_MASK) {
		tilt.x = slope(uv, vec2(pixel.x, 0.0), depth, from_clip, far);
		tilt.y = slope(uv, vec2(0.0, pixel.y), depth, from_clip, far);
	} else {
		centre = value_at(source, uv, pixel, from_clip, far);
	}
	vec3 on_centre = value_on_marks(marked, source, shift);
	vec3 gx = vec3(0.0);
	vec3 gy = vec3(0.0);
	vec3 convolved = vec3(0.0);
	float distances = 0.0;
	for (int index = 0; index < 25; index++) {
		vec3 tap = taps[25 * edge + index];
		if (tap != vec3(0.0)) {
			vec2 offset = vec2(ivec2(index % 5, index / 5) - 2) * spacing;
			vec2 at = clamp(uv + offset * pixel, abs(pixel) / 2.0, 1.0 - abs(pixel) / 2.0);
			vec3 change = vec3(0.0);
			if (source == FROM_DEPTH || source == FROM_MASK) {
				float expected = depth + dot(tilt, round((at - uv) / pixel));
				change.x = depth_step(depth, expected, nearness(at, from_clip, far), from_clip[2][3] == 0.0);
			} else {
				change = value_at(source, at, pixel, from_clip, far) - centre;
			}
			if (source == FROM_MASK) {
				// The game's own things have no numbers, and are told apart by depth.
				float object = object_at(at, metres_at(depth_map, at, from_clip, far));
				change.x = object < 0.0 && centre.x < 0.0 ? sign(change.x) * step(0.06, abs(change.x)) : sign(object - centre.x);
				change.x = combine == CONVOLUTION ? abs(change.x) : change.x;
			}
			change += (value_on_marks(marked, source, shift + offset) - on_centre) * marked.share;
			gx += tap.x * change;
			gy += tap.y * change;
			convolved += tap.z * change;
			distances += tap.z * length(change);
		}
	}
	vec2 lengths = vec2(length(gx), length(gy));
	float strength = length(lengths);
	if (combine == SUM_OF_DISTANCES) {
		strength = distances;
	} else if (combine == CONVOLUTION) {
		strength = length(convolved);
	} else if (combine == ANGULAR) {
		strength = strength < 0.02 ? 0.0 : clamp(1.0 - dot(centre.xy, lengths) / strength, 0.0, 1.0);
	} else if (combine == DIFFERENCE) {
		strength = distance(centre, (centre + convolved) / max(length(centre + convolved), 1e-6));
	}
	vec3 energy = gx * gx + gy * gy;
	int channel = energy.x >= max(energy.y, energy.z) ? 0 : (energy.y >= energy.z ? 1 : 2);
	return vec3(strength, gx[channel], gy[channel]);
}

float shaped(int edge, float response) {
	if (edges[edge].w != 0.0) {
		return response <= 1e-6 ? 0.0 : pow(min(response, 1.0), shaping[edge].x);
	}
	return clamp((response - shaping[edge].x) * shaping[edge].y, 0.0, 1.0);
}
