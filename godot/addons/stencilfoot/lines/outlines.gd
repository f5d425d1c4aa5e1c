extends Node
## Draws the styled nodes' lines and halos for one viewport. It works only on the part of the
## picture that they cover.

const Palette := preload("palette.gd")
const Seen := preload("../level/seen.gd")
const Survey := preload("survey.gd")
const ROWS: Shader = preload("rows.gdshader")
const HALO: Shader = preload("halo.gdshader")
const OWN_LINES: Shader = preload("own_lines.gdshader")
const EVERYWHERE := AABB(Vector3.ONE * -1e6, Vector3.ONE * 2e6)
const SIZE_STEP: int = 32
## Before the scene's lines, and after them.
const LINES_PRIORITY: int = -101
const HALO_PRIORITY: int = -99

var _palette: Palette
var _rows := SubViewport.new()
var _rows_material := ShaderMaterial.new()
var _silhouettes: SubViewport = Survey.plain_viewport()
var _halos: MeshInstance3D
var _lines: Dictionary[int, MeshInstance3D] = {}


func _init(palette: Palette) -> void:
	_palette = palette
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	var canvas := ColorRect.new()
	canvas.material = _rows_material
	canvas.set_anchors_preset(Control.PRESET_FULL_RECT)
	_rows_material.shader = ROWS
	_rows.disable_3d = true
	# Godot draws a viewport before the one that it is in.
	_rows.add_child(_silhouettes)
	_rows.add_child(canvas)
	add_child(_rows)


func _ready() -> void:
	_rows_material.set_shader_parameter("silhouettes", _silhouettes.get_texture())
	var material: ShaderMaterial = Palette.variant_of(null, HALO, HALO_PRIORITY)
	material.set_shader_parameter("rows", _rows.get_texture())
	for uniform: String in _palette.halos:
		material.set_shader_parameter(uniform, _palette.halos[uniform])
	_halos = _sheet(material)


static func sheet_of(material: Material) -> MeshInstance3D:
	var sheet := MeshInstance3D.new()
	sheet.mesh = QuadMesh.new()
	sheet.material_override = material
	sheet.custom_aabb = EVERYWHERE
	sheet.ignore_occlusion_culling = true
	sheet.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	sheet.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	return sheet


func rest() -> void:
	for viewport: SubViewport in [_rows, _silhouettes]:
		viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	for sheet: MeshInstance3D in _lines.values() + [_halos]:
		sheet.visible = false


## [param boxes] are around the styled nodes, and [param styles] says for each style in use whether
## it draws its own lines. [param least_border] is how far the scene's lines reach.
func aim(
	world: World3D, boxes: Array[AABB], styles: Dictionary[int, bool], least_border: int
) -> void:
	rest()
	var reach: int = styles.keys().map(_palette.halo_reach).max()
	var border: int = least_border
	for style: int in styles:
		border = maxi(border, Palette.edge_reach(_palette.lines_of(style)))
	var camera: Camera3D = get_viewport().get_camera_3d()
	var size: Vector2 = get_viewport().get("size")
	var wanted: Rect2 = _covered(camera, boxes, size).grow(maxi(reach, border) + 2)
	wanted = wanted.intersection(Rect2(Vector2.ZERO, size))
	if not wanted.has_area():
		return
	_fit(wanted.size + Vector2.ONE)
	var rect := Rect2(wanted.position.floor() / size, Vector2(_rows.size) / size)
	Seen.look_like(_silhouettes.get_camera_3d(), camera, rect)
	if _silhouettes.world_3d != world:
		_silhouettes.world_3d = world
	_silhouettes.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	if reach > 0:
		_rows.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		_rows_material.set_shader_parameter("reach", reach)
		_show(_halos, rect).set_shader_parameter("reach", reach)
	for style: int in styles:
		if styles[style]:
			_show(_lines_of(style), rect).set_shader_parameter("border", border)


func _sheet(material: ShaderMaterial) -> MeshInstance3D:
	material.set_shader_parameter("silhouettes", _silhouettes.get_texture())
	material.set_shader_parameter("numbers_per_style", _palette.numbers_per_style)
	var sheet: MeshInstance3D = sheet_of(material)
	add_child(sheet)
	return sheet


func _lines_of(style: int) -> MeshInstance3D:
	if not _lines.has(style):
		var lines: ShaderMaterial = _palette.lines_of(style)
		var material: ShaderMaterial = Palette.variant_of(lines, OWN_LINES, LINES_PRIORITY)
		material.set_shader_parameter("style", style)
		_lines[style] = _sheet(material)
	return _lines[style]


func _show(sheet: MeshInstance3D, rect: Rect2) -> ShaderMaterial:
	var material := sheet.material_override as ShaderMaterial
	material.set_shader_parameter(
		"rect", Vector4(rect.position.x, rect.position.y, rect.size.x, rect.size.y)
	)
	sheet.visible = true
	return material


## In pixels.
func _covered(camera: Camera3D, boxes: Array[AABB], size: Vector2) -> Rect2:
	var to_clip := (
		camera.get_camera_projection() * Projection(Seen.transform_of(camera).affine_inverse())
	)
	var least := Vector2.INF
	var most := -Vector2.INF
	for box: AABB in boxes:
		var corners_behind: int = 0
		for index: int in 8:
			var corner: Vector3 = box.get_endpoint(index)
			var clip: Vector4 = to_clip * Vector4(corner.x, corner.y, corner.z, 1.0)
			corners_behind += int(clip.w <= 0.0)
			if clip.w > 0.0:
				var pixel: Vector2 = (Vector2(clip.x, -clip.y) / clip.w + Vector2.ONE) * size / 2.0
				least = least.min(pixel)
				most = most.max(pixel)
		if corners_behind % 8 != 0:
			return Rect2(Vector2.ZERO, size)
	return Rect2(least, most - least) if least.is_finite() else Rect2(-size - size, Vector2.ZERO)


## Resizing is costly, so it grows in steps and shrinks late.
func _fit(wanted: Vector2) -> void:
	var size := Vector2i((wanted / SIZE_STEP).ceil()) * SIZE_STEP
	if (
		size.x > _rows.size.x
		or size.y > _rows.size.y
		or 2 * size.x * size.y < _rows.size.x * _rows.size.y
	):
		_rows.size = size
		_silhouettes.size = size
