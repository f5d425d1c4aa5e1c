class_name StencilfootGeometry
extends RefCounted
## The level's imported nodes, by the names that they have in the editor. It also gives stencil
## prints and ink their shaders, which glTF cannot hold.

const STAGES: Dictionary[String, Shader] = {
	"reveal": preload("../ground/reveal.gdshader"),
	"cutout": preload("../ground/cutout.gdshader"),
	"interior": preload("../ground/interior.gdshader"),
}
const INK: Shader = preload("../lines/ink.gdshader")
## The export leaves these out.
const INK_DEFAULTS: Dictionary = {
	"taps": "Four",
	"threshold": 0.1,
	"width": 1.0,
	"soft": false,
	"color": "#000000",
	"outer_width": 0.0,
	"mip_bias": 0.0,
	"emissive": false
}
const INK_TAPS: Dictionary[String, int] = {"One": 1, "Four": 4, "Eight": 8}
## Before the game's own transparent things.
const DECAL_PRIORITY: int = -128
const PRINT_PRIORITY: int = -120
const INK_PRIORITY: int = -110

var root: Node3D
var named: Dictionary[String, Node3D] = {}

var _stages: Dictionary[Material, Material] = {}


func _init(imported: Node3D) -> void:
	root = imported
	for node: Node in root.find_children("*", "Node3D", true, false):
		var extras: Dictionary = extras_of(node)
		if extras.has("name"):
			named.get_or_add(extras["name"], node)
		var instance := node as MeshInstance3D
		if instance != null and instance.mesh != null:
			_dress(instance)


## What the export wrote on a node or a material.
static func extras_of(item: Object) -> Dictionary:
	var extras: Variant = item.get_meta("extras", {}) if item != null else {}
	return (extras as Dictionary).get("stencilfoot", {}) if extras is Dictionary else {}


## The nearest node at or above one that has a name in the editor.
static func holder_of(node: Node) -> Node:
	while node != null and not extras_of(node).has("name"):
		node = node.get_parent()
	return node


func _dress(instance: MeshInstance3D) -> void:
	if extras_of(instance).has("silhouette"):
		instance.layers = 0
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var weights: Array = extras_of(instance).get("weights", [])
	for shape: int in mini(weights.size(), instance.get_blend_shape_count()):
		instance.set_blend_shape_value(shape, weights[shape])
	var count: int = instance.mesh.get_surface_count()
	for surface: int in count:
		var material := instance.mesh.surface_get_material(surface) as BaseMaterial3D
		var extras: Dictionary = extras_of(material)
		# Godot's default brightens matte ground towards the sun, which the editor does not.
		if material != null and material.diffuse_mode == BaseMaterial3D.DIFFUSE_BURLEY:
			material.diffuse_mode = BaseMaterial3D.DIFFUSE_LAMBERT
		if extras.has("decals"):
			_lay_flat(instance, material, extras["decals"])
		if extras.has("second_uvs"):
			_use_second_uvs(material, extras["second_uvs"])
		# An interior alone belongs to a carved hole, and is drawn as any object.
		if extras.has("draw_order") and count >= STAGES.size():
			var width: float = instance.mesh.get_aabb().size.x
			instance.set_surface_override_material(surface, _stage(material, extras, width))
			instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		elif extras.has("ink") and material.albedo_texture != null and material.next_pass == null:
			material.next_pass = _ink(material, INK_DEFAULTS.merged(extras["ink"], true))


## Decals are seen at a slant, and a simpler mesh would dip into the ground.
func _lay_flat(instance: MeshInstance3D, material: BaseMaterial3D, page: int) -> void:
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	instance.lod_bias = 128.0
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	material.render_priority = DECAL_PRIORITY + mini(page, 2)


## Godot's importer lays every map on by the first set.
func _use_second_uvs(material: BaseMaterial3D, maps: Array) -> void:
	material.ao_on_uv2 = maps.has("occlusionTexture")
	material.emission_on_uv2 = maps.has("emissiveTexture")
	if maps.has("normalTexture") and not material.detail_enabled:
		material.detail_enabled = true
		material.detail_blend_mode = BaseMaterial3D.BLEND_MODE_MUL
		material.detail_uv_layer = BaseMaterial3D.DETAIL_UV_2
		material.detail_normal = material.normal_texture


func _stage(material: BaseMaterial3D, extras: Dictionary, width: float) -> Material:
	if not _stages.has(material):
		var order: int = extras["draw_order"]
		var stage := ShaderMaterial.new()
		stage.shader = STAGES.values()[order - 1]
		stage.render_priority = PRINT_PRIORITY + order
		stage.set_shader_parameter("color", material.albedo_color)
		stage.set_shader_parameter("color_map", material.albedo_texture)
		stage.set_shader_parameter("roughness", material.roughness)
		var is_unlit: bool = material.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED
		stage.set_shader_parameter("is_unlit", is_unlit)
		# A narrow opening lets less light in.
		stage.set_shader_parameter("openness", minf(0.45 + 0.35 * width, 1.0))
		stage.set_shader_parameter("is_soft", material.vertex_color_use_as_albedo)
		_stages[material] = stage
	return _stages[material]


func _ink(material: BaseMaterial3D, ink: Dictionary) -> Material:
	var overlay := ShaderMaterial.new()
	overlay.shader = INK
	overlay.render_priority = INK_PRIORITY
	var is_unlit: bool = material.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED
	var is_cut_out: bool = material.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED
	var values: Dictionary[String, Variant] = {
		"color_map": material.albedo_texture,
		"uv_scale": material.uv1_scale,
		"uv_offset": material.uv1_offset,
		"alpha_cutoff": material.alpha_scissor_threshold if is_cut_out else 0.0,
		"color": Color.html(ink["color"]),
		"threshold": ink["threshold"],
		"widths": Vector2(ink["width"], ink["outer_width"]),
		"mip_bias": ink["mip_bias"],
		"taps": INK_TAPS[ink["taps"]],
		"is_soft": ink["soft"],
		"is_unlit": is_unlit or ink["emissive"],
	}
	for key: String in values:
		overlay.set_shader_parameter(key, values[key])
	return overlay
