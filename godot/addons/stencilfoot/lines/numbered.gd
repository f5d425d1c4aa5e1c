extends RefCounted
## Each room's objects as silhouettes with a number each, made when a [code]Mask[/code] edge first
## asks for them.

const Palette := preload("palette.gd")
const Twin := preload("twin.gd")
## Numbers up to this go to ground, so that nothing has the number of what it stands on.
const GROUND_NUMBERS: int = 15

var _level: StencilfootLevel
var _worlds: Dictionary[StencilfootPortal, World3D] = {}
var _twins: Array = []
var _materials: Dictionary[int, ShaderMaterial] = {}


func _init(level: StencilfootLevel) -> void:
	_level = level


func world_of(room: StencilfootPortal) -> World3D:
	if _worlds.is_empty():
		_build()
	return _worlds[room]


func clear() -> void:
	Twin.drop(_twins)
	_twins = []
	_worlds = {}


func _build() -> void:
	for room: StencilfootPortal in [null] + _level.portals:
		_worlds[room] = World3D.new()
	var turns: Array[int] = [0, 0]
	for node: Node3D in _level.geometry.named.values().filter(is_instance_valid):
		var extras: Dictionary = StencilfootGeometry.extras_of(node)
		if extras.get("kind") != "Object":
			continue
		var is_ground: bool = extras.get("ground") == true
		turns[int(is_ground)] += 1
		var number: int = 1 + turns[1] % GROUND_NUMBERS
		if not is_ground:
			number = Palette.NUMBERS - turns[0] % (Palette.NUMBERS - GROUND_NUMBERS)
		if not _materials.has(number):
			_materials[number] = Twin.plain_material(number)
		var drawers: Array[Node3D] = _own_nodes(node)
		drawers.append_array(_level.parts.drawers_of(node) if extras.has("level") else [])
		_twins.append_array(
			Twin.add_to(drawers, _worlds[_level.rooms.room_of(node)], _materials[number])
		)


static func _own_nodes(node: Node3D) -> Array[Node3D]:
	var nodes: Array[Node3D] = [node]
	for child: Node in node.get_children():
		var extras: Dictionary = StencilfootGeometry.extras_of(child)
		if child is Node3D and not extras.has("name") and not extras.has("decals"):
			nodes.append_array(_own_nodes(child))
	return nodes
