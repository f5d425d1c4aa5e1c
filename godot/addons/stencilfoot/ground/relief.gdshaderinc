// Finds the relief under a pixel. The depth buffer is the map of the uncut ground, so any material will do.
// Places have the world's axes and height, and are level from an anchor near the eye, so that they are exact anywhere.

// Two texels to an entry: its tag, 16 times its slot plus its empty quarters, and its lowest and highest ground; then
// its highest rim, its deepest press, its widest sole, and the height that its ground is measured from.
uniform sampler2D relief_table: filter_nearest, repeat_disable;
// The height in millimetres, and that of the highest ground that it moves.
uniform sampler2D relief_shapes: filter_linear, repeat_disable;
// The share of the ground's colour that goes, and the gloss.
uniform sampler2D relief_covers: filter_linear, repeat_disable;
// The square root of the colour that comes, and the glow.
uniform sampler2D relief_paints: filter_linear, repeat_disable;
// The pixels that a texel may span, or 0 with no marks in view.
uniform float relief_coarseness = 0.0;
uniform float relief_tolerance = 0.02;

const int TABLE = 2048;
const int COARSEST_LEVEL = 7;
const float FINEST_SIDE = 0.25;
const float TEXELS = 124.0;
const float ANCHOR_STEP = 32.0;
const float LEAST_UPRIGHT = 0.35;
const float MOST_STEPS = 10.0;
// For each metre from the eye: how much further the ground may stray, as terrain does that is drawn coarser there.
const float STRAYING = 0.002;
// In metres. Ground further below a mark is another floor.
const float FLOOR_DEPTH = 0.16;

struct Tile {
	vec2 centre;
	float half_side;
	// From a place to the atlas. With no marks, the scale is 0.
	vec2 scale;
	vec2 offset;
	int entry;
};

// All that is the same for a pixel's samples.
struct Site {
	vec2 anchor;
	int level;
	float slack;
	// Of the uncut ground.
	vec3 place;
	vec2 slope;
};

struct Hit {
	// On the uncut ground.
	vec2 at;
	float height;
	// The highest rim, the deepest press and the widest sole around it.
	vec3 extremes;
	// The size that a texel should have here, and that of a pixel.
	float texel;
	float pixel;
};

float ground_height(Site site, vec2 at) {
	return site.place.y + dot(site.slope, at - site.place.xz);
}

// The finest tile at a place that is no finer than the site's level.
Tile seek(Site site, vec2 at) {
	float height = ground_height(site, at);
	float side = FINEST_SIDE * exp2(float(site.level));
	vec2 cell = floor(at / side);
	Tile tile = Tile((cell + 0.5) * side, 0.5 * side, vec2(0.0), vec2(0.0), 0);
	int level = site.level;
	int quarter = 0;
	ivec2 wrapped = ivec2(cell + site.anchor / side) & ivec2(1023);
	int entry = 3 * wrapped.x + 89 * wrapped.y + 251 * level;
	bool is_known = false;
	while (true) {
		vec4 listed = texelFetch(relief_table, ivec2(0, entry & (TABLE - 1)), 0);
		if (listed.x == float(1 + (wrapped.x | wrapped.y << 10 | level << 20))) {
			is_known = true;
			int slot = int(listed.y);
			if (height > listed.z - FLOOR_DEPTH - site.slack && height < listed.w + site.slack + 0.05 && (slot & quarter) == 0) {
				vec2 atlas = vec2(textureSize(relief_shapes, 0));
				vec2 corner = vec2(ivec2(slot >> 4 & 15, slot >> 8)) * 128.0 + 2.0;
				tile.scale = TEXELS / side / atlas;
				tile.offset = corner / atlas - cell * side * tile.scale;
				tile.entry = entry & (TABLE - 1);
				break;
			}
		}
		entry++;
		if (listed.x == 0.0) {
			if (is_known || level == COARSEST_LEVEL) {
				break;
			}
			quarter = 1 << ((wrapped.x & 1) + 2 * (wrapped.y & 1));
			level++;
			side *= 2.0;
			cell = floor(0.5 * cell);
			wrapped = ivec2(cell + site.anchor / side) & ivec2(1023);
			entry = 3 * wrapped.x + 89 * wrapped.y + 251 * level;
		}
	}
	return tile;
}

// How far the uncut ground moves up, at a place in a tile or in its apron.
float relief_in(Tile tile, vec2 at) {
	return tile.scale.x > 0.0 ? 0.001 * textureLod(relief_shapes, at * tile.scale + tile.offset, 0.0).x : 0.0;
}

float relief_at(Site site, inout Tile tile, vec2 at) {
	vec2 outside = abs(at - tile.centre);
	if (max(outside.x, outside.y) > tile.half_side) {
		tile = seek(site, at);
	}
	return relief_in(tile, at);
}

vec2 gradient_in(Tile tile, vec2 at) {
	vec2 apart = vec2(0.75 * 2.0 * tile.half_side / TEXELS, 0.0);
	vec2 ahead = vec2(relief_in(tile, at + apart), relief_in(tile, at + apart.yx));
	return (ahead - vec2(relief_in(tile, at - apart), relief_in(tile, at - apart.yx))) / (2.0 * apart.x);
}

vec3 unprojected(vec2 uv, float depth, mat4 from_clip) {
	vec4 seen = from_clip * vec4(uv * 2.0 - 1.0, depth, 1.0);
	return seen.xyz / seen.w;
}

// To the next pixel's ground, in view space. The gentler side is taken, so that an edge beside it does not tilt it.
vec3 ground_step(sampler2D depths, vec2 uv, vec2 along, float depth, mat4 from_clip) {
	float back = depth - textureLod(depths, uv - along, 0.0).x;
	float ahead = textureLod(depths, uv + along, 0.0).x - depth;
	bool is_back = dot(uv + along, sign(along)) > 1.0 || (abs(back) < abs(ahead) && dot(uv - along, sign(along)) > 0.0);
	return unprojected(uv + along, depth + (is_back ? back : ahead), from_clip) - unprojected(uv, depth, from_clip);
}

// `seen` is in view space. Its slope is still to be found.
Site site_of(vec3 seen, mat4 from_clip, mat4 from_view, float pixels_high, out Hit hit) {
	bool is_orthographic = from_clip[2][3] == 0.0;
	vec3 from_eye = mat3(from_view) * seen;
	float distance = length(from_eye);
	float steepness = abs(is_orthographic ? from_view[2].y : from_eye.y / distance);
	hit.pixel = 2.0 * abs(from_clip[1][1]) / pixels_high * (is_orthographic ? 1.0 : distance);
	hit.texel = relief_coarseness * hit.pixel * pow(clamp(steepness, 0.16, 1.0), -0.35);
	vec2 anchor = floor(from_view[3].xz / ANCHOR_STEP) * ANCHOR_STEP;
	int level = clamp(int(log2(max(hit.texel * TEXELS / FINEST_SIDE, 1.0))), 0, COARSEST_LEVEL);
	vec3 place = from_view[3].xyz - vec3(anchor.x, 0.0, anchor.y) + from_eye;
	return Site(anchor, level, relief_tolerance + STRAYING * (is_orthographic ? 0.0 : distance), place, vec2(0.0));
}

// Whether a mark knows the site's ground. What stands on that is higher, and the road under a bridge lower.
bool is_marked(Site site, Tile tile, inout Hit hit) {
	if (tile.scale.x == 0.0) {
		return false;
	}
	vec4 more = texelFetch(relief_table, ivec2(1, tile.entry), 0);
	float over = site.place.y - more.w - textureLod(relief_shapes, site.place.xz * tile.scale + tile.offset, 0.0).y;
	hit.extremes = more.xyz;
	return over < site.slack && over > -FLOOR_DEPTH - site.slack;
}

// Follows the sight line to where it meets the relief. One step lands on the uncut ground, which so stays exactly
// where it is if nothing has touched it.
void march(Site site, inout Tile tile, vec3 direction, inout Hit hit) {
	float fall = max(dot(site.slope, direction.xz) - direction.y, 0.1);
	vec2 drift = direction.xz / fall;
	float range = hit.extremes.x + hit.extremes.y + 1e-4;
	float stride = range / clamp(range * length(drift) / (2.5 * hit.texel), 1.0, MOST_STEPS);
	// Each has how far the line has sunk, and its gap over the relief.
	vec2 over = vec2(-floor(hit.extremes.x / stride + 1.0) * stride, stride);
	vec2 under = over;
	int rounds = 0;
	float sunk = over.x + stride;
	for (int count = 0; count < 16; count++) {
		hit.at = site.place.xz + drift * sunk;
		hit.height = relief_at(site, tile, hit.at);
		vec2 here = vec2(sunk, -sunk - hit.height);
		if (abs(here.y) * length(drift) < 0.25 * hit.texel || rounds == 3) {
			break;
		}
		rounds += int(rounds > 0 || here.y < 0.0);
		over = here.y < 0.0 ? over : here;
		under = here.y < 0.0 ? here : under;
		sunk = rounds == 0 ? sunk + stride : mix(over.x, under.x, over.y / (over.y - under.y));
	}
}
