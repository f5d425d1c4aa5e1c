// From the edges around a pixel to its paint.

#include "edges.gdshaderinc"

uniform vec3 color: source_color;
uniform float opacity = 1.0;
uniform vec4 paper: source_color;
uniform vec2 fade;
uniform float grain;
uniform float soften;
uniform bool angle_hue;

// In pixels. The editor takes many samples of each pixel, and this blur stands for those.
const float SMOOTHING = 0.45;

struct Lines {
	float coverage;
	vec2 gradient;
	float wash;
	// The nearest surface beside the pixel, which a line belongs to: in the picture, and in view space.
	vec2 front;
	vec3 place;
};

float speckle(ivec2 cell) {
	uint bits = uint(cell.x) * 2654435761u ^ uint(cell.y) * 2246822507u;
	bits = (bits ^ bits >> 15u) * 739982445u;
	return float((bits ^ bits >> 12u) * 695872825u >> 24u) / 255.0;
}

vec3 hue(vec2 gradient) {
	float turns = atan(gradient.y, gradient.x + 1e-6) / TAU;
	return pow(clamp(abs(fract(turns + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0), vec3(2.2));
}

// The coverage, and the strongest gradient. No pass may follow another, so a blur finds the edges at each of its taps.
vec3 blurred_edges(vec2 uv, vec2 pixel, mat4 from_clip, float far, Marked marked) {
	float sigma = length(vec2(soften, SMOOTHING));
	float stride = max(round(sigma), 1.0);
	int reach = sigma < 0.8 ? 1 : 2;
	int side = 2 * reach + 1;
	vec3 best = vec3(0.0);
	vec2 sum = vec2(0.0);
	float hint = 0.0;
	// A wide look comes first and the centre next. Most pixels have no edge in either, and stop there.
	for (int turn = -1; turn < side * side && (turn < 1 || hint > 0.01); turn++) {
		int cell = (max(turn, 0) + side * side / 2) % (side * side);
		vec2 shift = vec2(ivec2(cell % side, cell / side) - reach) * stride;
		float weight = exp(-dot(shift, shift) / (2.0 * sigma * sigma));
		float coverage = 0.0;
		for (int edge = 0; edge < edge_count && weight > 0.02; edge++) {
			float spacing = turn < 0 ? edges[edge].z + float(reach) * stride : max(edges[edge].z, stride);
			vec3 response = respond(edge, uv, shift, spacing, pixel, from_clip, far, marked);
			response.x = shaped(edge, response.x);
			hint = max(hint, response.x);
			best = turn >= 0 && response.x * weight > best.x ? vec3(response.x * weight, response.yz) : best;
			coverage = max(coverage, response.x * edges[edge].z / spacing);
		}
		ivec2 fibre = ivec2(uv / pixel + shift);
		coverage *= 1.0 - grain * smoothstep(0.25, 0.75, 0.6 * speckle(fibre) + 0.4 * speckle(fibre / 3));
		sum += turn >= 0 && weight > 0.02 ? weight * vec2(coverage, 1.0) : vec2(0.0);
	}
	return vec3(sum.x / sum.y, best.yz);
}

Lines lines_at(vec2 uv, vec2 size, mat4 from_clip, mat4 from_view, float far) {
	vec2 pixel = 1.0 / size;
	Marked marked = marked_at(depth_map, uv, size, from_clip, from_view);
	vec3 found = blurred_edges(uv, pixel, from_clip, far, marked);
	float reach = 1.0;
	for (int edge = 0; edge < edge_count; edge++) {
		reach = max(reach, edges[edge].z);
	}
	vec2 front = uv;
	for (int corner = 0; corner < 4 && found.x > 0.0; corner++) {
		vec2 at = uv + vec2(ivec2(corner % 2, corner / 2) * 2 - 1) * (reach + ceil(soften) + 1.0) * pixel;
		front = textureLod(depth_map, at, 0.0).x > textureLod(depth_map, front, 0.0).x ? at : front;
	}
	vec4 seen = seen_at(front, from_clip, far);
	float coverage = found.x * opacity;
	if (fade.y > 0.0) {
		coverage *= seen.w * (1.0 - smoothstep(fade.x, fade.y + 1e-4, -seen.z));
	}
	return Lines(coverage, found.yz, marked.wash, front, seen.xyz);
}

// Paper lies only where `papered` is 1.
vec4 painted(Lines lines, float papered) {
	vec3 washed = pow(mix(pow(paper.rgb, vec3(1.0 / 2.2)), pow(color, vec3(1.0 / 2.2)), lines.wash * opacity), vec3(2.2));
	float alpha = lines.coverage + paper.a * papered * (1.0 - lines.coverage);
	return vec4(mix(washed, angle_hue ? hue(lines.gradient) : color, lines.coverage / max(alpha, 1e-6)), alpha);
}
