// What Godot's own buffers lack: each pixel's albedo, and which object it shows. See survey.gd.

#include "digits.gdshaderinc"

uniform sampler2D albedos: source_color, filter_nearest, repeat_disable;
uniform sampler2D objects: filter_nearest, repeat_disable;

// 0 for nothing, and -1 for something of the game's own.
float object_at(vec2 uv, float metres) {
	vec2 silhouette = silhouette_in(textureLod(objects, uv, 0.0).rgb);
	return metres > 1e8 ? 0.0 : (is_in_front(silhouette, metres) ? silhouette.x : -1.0);
}
