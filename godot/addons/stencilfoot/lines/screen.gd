extends Node
## All the lines of one viewport, whose child it is.

const Faint := preload("faint.gd")
const Numbered := preload("numbered.gd")
const Outlines := preload("outlines.gd")
const Palette := preload("palette.gd")
const Seen := preload("../level/seen.gd")
const Survey := preload("survey.gd")
const FAINT_PAINT: Shader = preload("faint_paint.gdshader")
## After the see-through meshes that it belongs to.
const FAINT_PRIORITY: int = 1

## Null until a node has a style.
var outlines: Outlines

var _palette: Palette
var _numbered: Numbered
var _survey := Survey.new()
## For each room's lines, its own copy.
var _sheets: Dictionary[ShaderMaterial, MeshInstance3D] = {}
var _faint_picture: SubViewport
var _faint_sheet: MeshInstance3D
## The rooms whose marks each material is told of.
var _listening: Dictionary[ShaderMaterial, StencilfootGround.Room] = {}


func _init(palette: Palette, numbered: Numbered) -> void:
	_palette = palette
	_numbered = numbered
	add_child(_survey)


func _exit_tree() -> void:
	for lines: ShaderMaterial in _listening:
		_listening[lines].lines.erase(lines)
	_listening = {}


func rest() -> void:
	_survey.rest()
	for sheet: MeshInstance3D in _sheets.values():
		sheet.visible = false
	if outlines != null:
		outlines.rest()
	if _faint_sheet != null:
		_faint_sheet.visible = false
		_faint_picture.render_target_update_mode = SubViewport.UPDATE_DISABLED


func show_lines(lines: ShaderMaterial) -> void:
	if not _sheets.has(lines):
		_sheets[lines] = Outlines.sheet_of(lines.duplicate())
		add_child(_sheets[lines])
	_sheets[lines].visible = true


func show_faint(faint: Faint, lines: ShaderMaterial) -> void:
	if _faint_sheet == null:
		_faint_picture = Survey.plain_viewport()
		_faint_picture.use_hdr_2d = true
		_faint_sheet = Outlines.sheet_of(Palette.variant_of(null, FAINT_PAINT, FAINT_PRIORITY))
		add_child(_faint_picture)
		add_child(_faint_sheet)
	Survey.repeat(get_viewport(), _faint_picture, faint.world)
	var paint := _faint_sheet.material_override as ShaderMaterial
	paint.set_shader_parameter("faint_lines", _faint_picture.get_texture())
	for uniform: String in ["color", "paper"]:
		paint.set_shader_parameter(uniform, lines.get_shader_parameter(uniform))
	_faint_sheet.visible = true


func with_outlines() -> Outlines:
	if outlines == null:
		outlines = Outlines.new(_palette)
		add_child(outlines)
	return outlines


## Gives each sheet that shows what it needs. [param is_alone] says that the game has one camera.
func supply(room: StencilfootPortal, marks: StencilfootGround.Room, is_alone: bool) -> void:
	for sheet: MeshInstance3D in find_children("*", "MeshInstance3D", true, false):
		var material := sheet.material_override as ShaderMaterial
		if not sheet.visible:
			continue
		Seen.address(material, get_viewport().get_camera_3d(), is_alone)
		if Palette.has_edges(material, Palette.Source.COLOR):
			_survey.find_albedos(material)
		if Palette.has_edges(material, Palette.Source.MASK):
			_survey.find_objects(material, _numbered.world_of(room))
		if (
			material.get_shader_parameter("edge_count") != null
			and _listening.get(material) != marks
		):
			if _listening.has(material):
				_listening[material].lines.erase(material)
			_listening[material] = marks
			marks.tell(material)
