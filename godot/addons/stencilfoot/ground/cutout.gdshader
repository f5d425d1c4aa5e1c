// A stencil print's second stage: its shell pushes the ground's depth back.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_test_inverted, depth_draw_always;
stencil_mode read, compare_equal, 173;

void fragment() {
	ALPHA = 0.0;
}
