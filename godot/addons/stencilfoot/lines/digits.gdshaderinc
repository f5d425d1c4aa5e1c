// A silhouette's texel is three digits of base 64: its node's number, or 0, and then the logarithm of its depth.
// They lie far enough apart to come through the 8 and 10 bits of every renderer.

const float NEAREST = 0.02;
const float DEPTH_STEPS = 300.0;

vec3 from_digits(vec3 digits) {
	return (digits * 3.0 + 66.0) / 255.0;
}

vec3 to_digits(vec3 texel) {
	return max(round((texel * 255.0 - 66.0) / 3.0), 0.0);
}
