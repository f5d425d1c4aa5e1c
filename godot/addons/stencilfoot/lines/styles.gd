extends RefCounted
## Knows which nodes have a style of their own, and keeps their silhouettes.

const Outlines := preload("outlines.gd")
const Palette := preload("palette.gd")
const Twin := preload("twin.gd")
## Past this many, the whole picture is searched, which is quicker than finding where they are.
const MOST_BOXES: int = 64


## A node with a style. All that is below it shares one outline.
class Bearer:
	var style: int
	## False where the style is that of its whole room, which draws the lines.
	var has_lines: bool
	var room: StencilfootPortal
	var twins: Array = []
	var is_stale: bool = true


## All those of one room.
class Styled:
	## Of their silhouettes.
	var world: World3D
	var boxes: Array[AABB] = []
	## For each style in use, whether it draws its own lines.
	var styles: Dictionary[int, bool] = {}


var palette: Palette

var _level: StencilfootLevel
## By the ids of their nodes, since the game may free those at any time.
var _bearers: Dictionary[int, Bearer] = {}
var _worlds: Dictionary[StencilfootPortal, World3D] = {}


func _init(level: StencilfootLevel) -> void:
	_level = level
	palette = Palette.new(level.styles)
	if not level.styles.is_empty():
		_take_the_editors(level.geometry.root, level.style)


func set_style(node: Node, style: String) -> void:
	if style != "" and not palette.names.has(style):
		push_warning(
			"Stencilfoot: there is no style %s. The level has %s." % [style, palette.names]
		)
		return
	for stand_in: Node in _level.parts.stand_ins():
		node = stand_in if _level.parts.node_of(stand_in) == node else node
	var above: Node = node
	while above != null:
		if _bearers.has(above.get_instance_id()):
			_drop_twins(_bearers[above.get_instance_id()])
		above = above.get_parent()
	_bearers.erase(node.get_instance_id())
	if style != "":
		_add(node, style, true)


## After the nodes that they stand for may have changed.
func renew() -> void:
	for bearer: Bearer in _bearers.values():
		_drop_twins(bearer)


func by_room() -> Dictionary[StencilfootPortal, Styled]:
	var rooms: Dictionary[StencilfootPortal, Array] = {}
	for id: int in _bearers.keys():
		if not is_instance_id_valid(id):
			_bearers.erase(id)
		elif (instance_from_id(id) as Node).is_inside_tree():
			if _bearers[id].is_stale:
				_make_twins(instance_from_id(id), _bearers[id])
			rooms.get_or_add(_bearers[id].room, []).append(_bearers[id])
	var styled: Dictionary[StencilfootPortal, Styled] = {}
	for room: StencilfootPortal in rooms:
		styled[room] = _styled(room, rooms[room])
	return styled


func _add(node: Node, style: String, has_lines: bool) -> void:
	var bearer := Bearer.new()
	bearer.style = palette.names.find(style)
	bearer.has_lines = has_lines
	_bearers[node.get_instance_id()] = bearer


## A room's style gives its halo to each object that is not ground.
func _take_the_editors(node: Node, of_room: String) -> void:
	var extras: Dictionary = StencilfootGeometry.extras_of(node)
	var own: String = extras["style"] if extras.get("style") is String else ""
	if extras.get("kind") == "Portal":
		of_room = own if own != "" else _level.style
	elif own != "":
		_add(node, own, true)
		of_room = ""
	elif extras.get("ground") == false and _level.styles.get(of_room, {}).has("halo"):
		_add(node, of_room, false)
	for child: Node in node.get_children():
		_take_the_editors(child, of_room)


func _drop_twins(bearer: Bearer) -> void:
	Twin.drop(bearer.twins)
	bearer.twins = []
	bearer.is_stale = true


func _make_twins(node: Node, bearer: Bearer) -> void:
	bearer.room = _level.rooms.room_of(node) if _level.holds(node) else _level.rooms.current
	bearer.is_stale = false
	var world: World3D = _worlds.get_or_add(bearer.room, World3D.new())
	var material: ShaderMaterial = Twin.plain_material(palette.next_number(bearer.style))
	bearer.twins = Twin.add_to(_drawers_under(node), world, material)


func _drawers_under(node: Node) -> Array[Node3D]:
	var drawers: Array[Node3D] = []
	var extras: Dictionary = StencilfootGeometry.extras_of(node)
	if extras.has("decals") or extras.get("kind") == "Portal" or node is Viewport:
		return drawers
	if extras.get("kind") in ["Trail", "Track", "Hole"]:
		for child: Node in node.get_children():
			if StencilfootGeometry.extras_of(child).has("silhouette"):
				drawers.append(child)
		return drawers
	drawers.append_array(_level.parts.drawers_of(node) if extras.has("level") else [])
	if node is Node3D:
		drawers.append(node)
	for child: Node in node.get_children():
		if not _bearers.has(child.get_instance_id()):
			drawers.append_array(_drawers_under(child))
	return drawers


func _styled(room: StencilfootPortal, bearers: Array) -> Styled:
	var styled := Styled.new()
	styled.world = _worlds[room]
	for bearer: Bearer in bearers:
		var draws: bool = _level.lines_of(room) != null or palette.lines_of(bearer.style) != null
		if not styled.styles.get(bearer.style, false):
			styled.styles[bearer.style] = bearer.has_lines and draws
		for twin: Variant in bearer.twins if styled.boxes.size() <= MOST_BOXES else []:
			if is_instance_valid(twin) and twin.is_visible_in_tree():
				styled.boxes.append(twin.get_global_transform_interpolated() * twin.box)
	if styled.boxes.size() > MOST_BOXES:
		styled.boxes = [Outlines.EVERYWHERE]
	return styled
