extends RefCounted
## Copies of materials that draw only what is in front of a plane. Godot has no clipping planes.

const STANDARD: ShaderInclude = preload("cut.gdshaderinc")
const CUT: String = "if (dot(cut_plane, INV_VIEW_MATRIX * vec4(VERTEX, 1.0)) < 0.0) { discard; }"
const FEATURES: PackedStringArray = [
	"grow", "transparency", "normal_enabled", "emission_enabled", "ao_enabled", "rim_enabled"
]
## A standard material with one of these would look different, and is left whole.
const NOT_COPIED: PackedStringArray = [
	"uv1_triplanar",
	"billboard_mode",
	"detail_enabled",
	"heightmap_enabled",
	"refraction_enabled",
	"distance_fade_mode",
	"stencil_mode",
	"no_depth_test",
	"blend_mode",
]
## In the order of [BaseMaterial3D]'s own lists.
const MODES: Dictionary[String, Array] = {
	"cull_mode": ["cull_back", "cull_front", "cull_disabled"],
	"diffuse_mode": ["diffuse_burley", "diffuse_lambert", "diffuse_lambert_wrap", "diffuse_toon"],
	"specular_mode": ["specular_schlick_ggx", "specular_toon", "specular_disabled"],
	"shading_mode": ["unshaded", "blend_mix", "vertex_lighting"],
}
const CHANNELS: Array[Vector4] = [
	Vector4(1, 0, 0, 0),
	Vector4(0, 1, 0, 0),
	Vector4(0, 0, 1, 0),
	Vector4(0, 0, 0, 1),
	Vector4(0.333, 0.333, 0.333, 0),
]

## By their code, so that each is compiled once.
var _shaders: Dictionary[String, Shader] = {}
var _fragment := RegEx.create_from_string("(?m)^\\s*void\\s+fragment\\s*\\(\\s*\\)\\s*\\{")
var _default := StandardMaterial3D.new()


func _init() -> void:
	_default.albedo_color = Color(0.8, 0.8, 0.8)
	_default.roughness = 0.8
	_default.metallic = 0.2


## Null where the material cannot be cut.
func copy_of(material: Material) -> ShaderMaterial:
	material = material if material != null else _default
	var code: String = _code_for(material)
	if code == "":
		return null
	if not _shaders.has(code):
		_shaders[code] = Shader.new()
		_shaders[code].code = code
	var copy := ShaderMaterial.new()
	copy.shader = _shaders[code]
	copy.render_priority = material.render_priority
	for uniform: Dictionary in copy.shader.get_shader_uniform_list():
		copy.set_shader_parameter(uniform["name"], _value_of(material, uniform["name"]))
	if material.next_pass != null:
		var next: Material = copy_of(material.next_pass)
		copy.next_pass = next if next != null else material.next_pass
	return copy


static func set_plane(copy: Material, plane: Plane) -> void:
	while copy != null:
		if copy is ShaderMaterial:
			var sides := Vector4(plane.x, plane.y, plane.z, -plane.d)
			(copy as ShaderMaterial).set_shader_parameter("cut_plane", sides)
		copy = copy.next_pass


func _code_for(material: Material) -> String:
	var shader: Shader = material.get("shader")
	if shader != null:
		var found: RegExMatch = _fragment.search(shader.code)
		# A copy has no folder for an include to be relative to.
		if found == null or shader.code.count("#include") != shader.code.count('#include "res://'):
			return ""
		var code: String = shader.code.insert(found.get_end(), CUT)
		return code.insert(found.get_start(), "\nuniform vec4 cut_plane;\n")
	var standard := material as BaseMaterial3D
	if standard == null or Array(NOT_COPIED).any(standard.get):
		return ""
	var lines := PackedStringArray(["shader_type spatial;"])
	for setting: String in MODES:
		var mode: String = MODES[setting][standard.get(setting)]
		# Its inside closes the cut.
		var is_solid: bool = mode == "cull_back" and standard.transparency == 0
		lines.append("render_mode %s;" % ("cull_disabled" if is_solid else mode))
	for feature: String in Array(FEATURES).filter(standard.get):
		lines.append("#define " + feature.to_upper())
	if standard.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR:
		lines.append("#define SCISSOR")
	var filter: String = "linear" if standard.texture_filter % 2 == 1 else "nearest"
	lines.append("#define FILTER filter_%s_mipmap" % filter)
	return "\n".join(lines) + "\n" + STANDARD.code


static func _value_of(material: Material, uniform: String) -> Variant:
	if material is ShaderMaterial:
		return (material as ShaderMaterial).get_shader_parameter(uniform)
	var map: String = uniform.get_slice("_", 0)
	var channel_in_orm: int = ["ao", "roughness", "metallic"].find(map)
	if material is ORMMaterial3D and channel_in_orm >= 0 and uniform != "metallic_specular":
		var by_ending: Dictionary = {
			"_texture": material.get("orm_texture"), "_channel": CHANNELS[channel_in_orm], "": 1.0
		}
		return by_ending[uniform.trim_prefix(map)]
	if uniform.ends_with("_channel"):
		return CHANNELS[material.get(map + "_texture_channel")]
	return material.get(uniform)
