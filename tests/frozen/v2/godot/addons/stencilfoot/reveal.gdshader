// Written by Stencilfoot, and replaced by its next export.
// A stencil print's first stage: its flat cap marks the pixels where the ground is open.
shader_type spatial;
render_mode unshaded, depth_draw_never, skip_vertex_transform;
stencil_mode write, compare_always, 1;

// The cap is moved this far along the line of sight, so that small bumps do not bury it.
const float LIFT = 0.03;

void vertex() {
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec3 towards_eye = PROJECTION_MATRIX[3][3] > 0.5 ? vec3(0.0, 0.0, 1.0) : -normalize(VERTEX);
	VERTEX += towards_eye * LIFT;
}

void fragment() {
	ALPHA = 0.0;
}
