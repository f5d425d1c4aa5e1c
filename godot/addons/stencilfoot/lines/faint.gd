extends RefCounted
## What a [code]blend[/code] is dissolving leaves no depth to find lines in. So it is drawn once
## more, opaque, in a world of its own that has the room's lines.

const Outlines := preload("outlines.gd")
const Palette := preload("palette.gd")
const Twin := preload("twin.gd")
const LINES: Shader = preload("faint_lines.gdshader")

var world := World3D.new()

var _lines: ShaderMaterial
var _quad := QuadMesh.new()
var _sheet: RID
## By the ids of the nodes.
var _twins: Dictionary[int, Array] = {}


func _init(lines: ShaderMaterial) -> void:
	_lines = Palette.variant_of(lines, LINES, 0)
	_quad.material = _lines
	_quad.custom_aabb = Outlines.EVERYWHERE
	_sheet = RenderingServer.instance_create2(_quad.get_rid(), world.scenario)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_sheet)
		for twins: Array in _twins.values():
			Twin.drop(twins)


## [param opacities] are by the ids of nodes.
func show_only(opacities: Dictionary[int, float]) -> void:
	for id: int in _twins.keys():
		if not opacities.has(id):
			Twin.drop(_twins[id])
			_twins.erase(id)
	for id: int in opacities:
		if not _twins.has(id):
			_twins[id] = Twin.add_to([instance_from_id(id)], world, Twin.plain_material(0))
		for twin: Twin in _twins[id]:
			twin.renumber(roundi(opacities[id] * Palette.NUMBERS))
