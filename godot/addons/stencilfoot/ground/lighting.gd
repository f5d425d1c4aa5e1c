@tool
extends RefCounted
## What a shader cannot ask Godot about the light: the ambient light, the fog and the exposure.

## A sky that may change is measured again after this many milliseconds, which stalls the GPU.
const SKY_LASTS: int = 10_000
## Frames that Godot needs to light a new sky.
const SKY_WARMS: int = 3

var _sky: Material
var _sky_light := Color(0.3, 0.35, 0.45)
var _measured_at: int = 0
var _frames: int = 0


## The values of marks.gdshader's uniforms.
func uniforms(environment: Environment, attributes: CameraAttributes) -> Dictionary:
	var exposure: float = _exposure(attributes)
	var ambient: Color = _ambient(environment) * exposure
	var values: Dictionary = {
		"ambient": Vector3(ambient.r, ambient.g, ambient.b),
		"exposure": exposure,
		"fog": Vector4.ZERO,
		"fog_layer": Vector3.ZERO,
	}
	if environment == null:
		return values
	var haze: float = environment.volumetric_fog_density * float(environment.volumetric_fog_enabled)
	values["fog_layer"] = Vector3(0.0, 0.0, haze)
	if environment.fog_enabled:
		var color: Color = (
			environment.fog_light_color.srgb_to_linear() * environment.fog_light_energy
		)
		var is_by_depth: bool = environment.fog_mode == Environment.FOG_MODE_DEPTH
		values["fog_color"] = Vector3(color.r, color.g, color.b)
		values["fog_layer"] = Vector3(environment.fog_height, environment.fog_height_density, haze)
		values["fog"] = Vector4(
			environment.fog_density,
			environment.fog_depth_begin,
			environment.fog_depth_end,
			environment.fog_depth_curve if is_by_depth else 0.0
		)
	return values


## On level ground, in linear light.
func _ambient(environment: Environment) -> Color:
	var clear: Color = RenderingServer.get_default_clear_color().srgb_to_linear()
	if environment == null:
		return clear
	var source: Environment.AmbientSource = environment.ambient_light_source
	var energy: float = environment.background_energy_multiplier
	var own: Color = (
		environment.ambient_light_color.srgb_to_linear() * environment.ambient_light_energy
	)
	if source == Environment.AMBIENT_SOURCE_COLOR:
		return own
	if (
		source == Environment.AMBIENT_SOURCE_BG
		and environment.background_mode != Environment.BG_SKY
	):
		var is_colored: bool = environment.background_mode == Environment.BG_COLOR
		return (environment.background_color.srgb_to_linear() if is_colored else clear) * energy
	if source == Environment.AMBIENT_SOURCE_DISABLED:
		return Color.BLACK
	var sky: Color = _light_of(environment.sky) * energy if environment.sky != null else Color.BLACK
	return own.lerp(sky, environment.ambient_light_sky_contribution)


func _light_of(sky: Sky) -> Color:
	var procedural := sky.sky_material as ProceduralSkyMaterial
	if procedural != null:
		var top: Color = procedural.sky_top_color.srgb_to_linear()
		var mean: Color = top.lerp(procedural.sky_horizon_color.srgb_to_linear(), 0.2)
		return mean * procedural.sky_energy_multiplier * procedural.energy_multiplier
	var shaded := sky.sky_material as ShaderMaterial
	var ours: Variant = shaded.get_shader_parameter("sky_light") if shaded != null else null
	if ours is Vector3:
		return Color(ours.x, ours.y, ours.z)
	_frames = _frames + 1 if _sky == sky.sky_material else 0
	_sky = sky.sky_material
	var is_old: bool = (
		Time.get_ticks_msec() > _measured_at + SKY_LASTS and _sky is not PanoramaSkyMaterial
	)
	if _frames == SKY_WARMS or (_frames > SKY_WARMS and is_old):
		_measured_at = Time.get_ticks_msec()
		var panorama: Image = RenderingServer.sky_bake_panorama(
			sky.get_rid(), 1.0, true, Vector2i(2, 4)
		)
		if panorama != null:
			_sky_light = panorama.get_pixel(0, 0).lerp(panorama.get_pixel(1, 0), 0.5)
	return _sky_light


## What Godot multiplies a material's emission by.
func _exposure(attributes: CameraAttributes) -> float:
	if attributes == null:
		return 1.0
	if not ProjectSettings.get_setting("rendering/lights_and_shadows/use_physical_light_units"):
		return attributes.exposure_multiplier
	var physical := attributes as CameraAttributesPhysical
	if physical == null:
		return attributes.exposure_multiplier * attributes.exposure_sensitivity / 3072000.0
	var stops: float = physical.exposure_aperture ** 2.0 * physical.exposure_shutter_speed
	return attributes.exposure_multiplier * physical.exposure_sensitivity / (120.0 * stops)
