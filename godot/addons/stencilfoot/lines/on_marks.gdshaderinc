// Live marks are in none of Godot's buffers, so lines ask their relief what it adds to each source.

#include "../ground/relief.gdshaderinc"

const int FROM_DEPTH = 0;
const int FROM_NORMAL = 1;
const int FROM_COLOR = 2;
const int FROM_MASK = 3;
// How far paper goes towards the lines' colour on a print, since it hides the shade that prints show by.
const float SMALL_WASH = 0.62;
const float LARGE_WASH = 0.14;

struct Marked {
	// 0 where there are no marks, and where they are so small that lines would fill them in.
	float share;
	float wash;
	Site site;
	Tile tile;
	vec2 at;
	// Along the ground, to the next pixel across and down.
	mat2 steps;
	mat3 to_view;
	// From a height to the response of depth.
	float steepness;
};

Marked marked_at(sampler2D depths, vec2 uv, vec2 size, mat4 from_clip, mat4 from_view) {
	Marked marked;
	marked.share = 0.0;
	marked.wash = 0.0;
	float depth = textureLod(depths, uv, 0.0).x;
	if (relief_coarseness == 0.0 || depth == 0.0) {
		return marked;
	}
	vec3 seen = unprojected(uv, depth, from_clip);
	Hit hit;
	Site site = site_of(seen, from_clip, from_view, size.y, hit);
	Tile tile = seek(site, site.place.xz);
	vec3 across = mat3(from_view) * ground_step(depths, uv, vec2(1.0 / size.x, 0.0), depth, from_clip);
	vec3 down = mat3(from_view) * ground_step(depths, uv, vec2(0.0, 1.0 / size.y), depth, from_clip);
	vec3 up = normalize(cross(down, across));
	if (!is_marked(site, tile, hit) || up.y < LEAST_UPRIGHT) {
		return marked;
	}
	bool is_orthographic = from_clip[2][3] == 0.0;
	vec3 direction = mat3(from_view) * (is_orthographic ? vec3(0.0, 0.0, -1.0) : normalize(seen));
	site.slope = -up.xz / up.y;
	march(site, tile, direction, hit);
	float size_in_pixels = log2(hit.extremes.z / hit.pixel * sqrt(abs(dot(direction, up))) + 1e-6);
	float stain = textureLod(relief_covers, hit.at * tile.scale + tile.offset, 0.0).g * float(tile.scale.x > 0.0);
	float is_print = max(smoothstep(0.08, 0.16, -hit.height / max(hit.extremes.y, 1e-3)), smoothstep(0.15, 0.3, stain));
	float wash = is_print * mix(SMALL_WASH, LARGE_WASH, smoothstep(3.0, 5.5, size_in_pixels));
	float nearness = 1.2 / (is_orthographic ? abs(from_clip[1][1]) : length(seen));
	mat2 steps = mat2(across.xz, down.xz);
	return Marked(smoothstep(1.8, 4.2, size_in_pixels), wash, site, tile, hit.at, steps, transpose(mat3(from_view)), nearness);
}

// So many pixels away.
vec3 value_on_marks(Marked marked, int source, vec2 offset) {
	if (marked.share == 0.0) {
		return vec3(0.0);
	}
	Tile tile = marked.tile;
	vec2 at = marked.at + marked.steps * offset;
	float height = relief_at(marked.site, tile, at);
	if (source == FROM_DEPTH) {
		return vec3(height * marked.steepness, 0.0, 0.0);
	}
	if (source == FROM_NORMAL) {
		vec2 slope = marked.site.slope + gradient_in(tile, at);
		// A relief is uneven all over, so only its walls and its sharpest creases are to count.
		return 0.3 * marked.to_view * normalize(vec3(-slope.x, 1.0, -slope.y));
	}
	if (source == FROM_MASK) {
		return vec3(smoothstep(0.002, 0.004, -height), 0.0, 0.0);
	}
	vec2 in_atlas = at * tile.scale + tile.offset;
	vec3 paint = textureLod(relief_paints, in_atlas, 0.0).rgb;
	return (paint * paint - 0.6 * textureLod(relief_covers, in_atlas, 0.0).rgb) * float(tile.scale.x > 0.0);
}
