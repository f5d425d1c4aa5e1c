// Every camera in a world meets all that is in it. This tells the one that a material is meant for.

// The number in its layers past Godot's twenty.
uniform int seen_from;
// The game's own cameras have none, so they are told by their place, unless `facing` is zero.
uniform vec3 eye;
uniform vec3 facing;

const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

bool is_addressed(uint layers, mat4 from_view) {
	bool is_there = distance(from_view[3].xyz, eye) < 1e-3 + 1e-6 * length(eye) && dot(from_view[2].xyz, facing) > 0.99999;
	return int(layers >> 20u) == seen_from && (is_there || facing == vec3(0.0));
}
