extends Node
## Finds the game's own levels that an export dresses, and their parts. The export has only an
## empty node in the place of each part.

## One of them has been found, or has gone.
signal changed

const Drawn := preload("drawn.gd")

var _level: StencilfootLevel
var _roots: Dictionary[String, Node] = {}
## For each stage, its parts' empty nodes.
var _stand_ins: Dictionary[String, Array] = {}
var _reported: Dictionary[Node, bool] = {}
var _is_search_due: bool = false


func _init(level: StencilfootLevel) -> void:
	_level = level
	for node: Node3D in level.geometry.named.values():
		var stage: String = StencilfootGeometry.extras_of(node).get("level", "")
		if stage != "":
			_stand_ins.get_or_add(stage, []).append(node)


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)
	_is_search_due = true


func _ready() -> void:
	set_process(not _stand_ins.is_empty())
	search()


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)


func _process(_delta: float) -> void:
	if _is_search_due or not _roots.keys().all(_is_there):
		search()
	_follow_stage()


## Whether a node is an instance of the scene at that path, or of one that inherits it.
static func is_instance_of_scene(node: Node, path: String) -> bool:
	if node.scene_file_path == "" or node.scene_file_path == path:
		return node.scene_file_path == path
	var packed := ResourceLoader.get_cached_ref(node.scene_file_path) as PackedScene
	var state: SceneState = packed.get_state() if packed != null else null
	while state != null and state.get_path() != path:
		state = state.get_base_scene_state()
	return state != null


func search() -> void:
	_is_search_due = false
	var before: Dictionary[String, Node] = _roots.duplicate()
	for stage: String in _stand_ins:
		if not _is_there(stage):
			_roots.erase(stage)
			var found: Node = _nearest(stage)
			if found != null:
				_roots[stage] = found
	_follow_stage()
	if _roots != before:
		changed.emit()


func roots() -> Array:
	return _roots.values().filter(is_instance_valid)


func has_root(node: Node) -> bool:
	return _roots.values().has(node)


## The game's own node for a part, and null for any other node.
func node_of(stand_in: Node) -> Node:
	var extras: Dictionary = StencilfootGeometry.extras_of(stand_in)
	if not _is_there(extras.get("level", "")):
		return null
	return _roots[extras["level"]].get_node_or_null(extras["part"])


## The same, with one warning if the stage is there and the part is not.
func needed_node_of(stand_in: Node) -> Node:
	var node: Node = node_of(stand_in)
	var extras: Dictionary = StencilfootGeometry.extras_of(stand_in)
	if node != null or not _is_there(extras.get("level", "")) or _reported.has(stand_in):
		return node
	_reported[stand_in] = true
	# A lost node takes all below it along, and is named once.
	var above: Node = StencilfootGeometry.holder_of(stand_in.get_parent())
	if not _reported.has(above):
		push_warning(
			"Stencilfoot: %s has no node %s, so it is left out." % [extras["level"], extras["part"]]
		)
	return null


## What to hide in the game for the parts at and below one of the export's nodes.
func nodes_under(holder: Node) -> Array[Node3D]:
	var nodes: Array[Node3D] = []
	for stand_in: Node in stand_ins():
		var node: Node = null
		if stand_in == holder or holder.is_ancestor_of(stand_in):
			node = needed_node_of(stand_in)
		if node != null:
			nodes.append_array(_without_the_level(node))
	return nodes


func stand_ins() -> Array:
	return _stand_ins.values().reduce(func(all: Array, some: Array) -> Array: return all + some, [])


## The nodes that draw a part: all below its own, but for other parts and what moves by itself.
func drawers_of(stand_in: Node) -> Array[Node3D]:
	var top: Node = needed_node_of(stand_in)
	var parts: Dictionary[Node, bool] = {}
	for other: Node in stand_ins() if top != null and top.get_child_count() > 0 else []:
		parts[node_of(other)] = true
	var found: Array[Node3D] = []
	var waiting: Array[Node] = [top]
	while top != null and not waiting.is_empty():
		var node: Node = waiting.pop_back()
		var is_other: bool = parts.has(node) or (Drawn.moves(node) and not Drawn.moves(top))
		if node is StencilfootLevel or node is Viewport or (is_other and node != top):
			continue
		if node is Node3D:
			found.append(node)
		waiting.append_array(node.get_children())
	return found


func _without_the_level(node: Node) -> Array[Node3D]:
	var nodes: Array[Node3D] = []
	if node is Node3D and node != _level and not node.is_ancestor_of(_level):
		nodes.append(node)
	elif node != _level:
		for child: Node in node.get_children():
			nodes.append_array(_without_the_level(child))
	return nodes


func _is_there(stage: String) -> bool:
	return is_instance_valid(_roots.get(stage)) and _roots[stage].is_inside_tree()


## The one above the level, or else the one that stands nearest among its closest relatives.
func _nearest(stage: String) -> Node:
	var is_it := func(node: Node) -> bool: return is_instance_of_scene(node, stage)
	var above: Node = _level.get_parent()
	while above != null and not is_it.call(above):
		above = above.get_parent()
	if above != null:
		return above
	var place: Vector3 = _level.to_global(_level.stages.get(stage, Transform3D.IDENTITY).origin)
	var distance := func(node: Node) -> float:
		return place.distance_to((node as Node3D).global_position) if node is Node3D else 0.0
	above = _level.get_parent()
	while above != null:
		var found: Array[Node] = above.find_children("*", "", true, false).filter(is_it)
		found.sort_custom(
			func(a: Node, b: Node) -> bool: return distance.call(a) < distance.call(b)
		)
		if not found.is_empty():
			return found[0]
		above = above.get_parent()
	return _holder_of_all_parts(stage)


## For a stage whose file has been moved or renamed since the export.
func _holder_of_all_parts(stage: String) -> Node:
	var parent: Node = _level.get_parent()
	var has_it := func(stand_in: Node) -> bool:
		return parent.has_node(StencilfootGeometry.extras_of(stand_in)["part"])
	return parent if not ResourceLoader.exists(stage) and _stand_ins[stage].all(has_it) else null


## Prints stay on their ground wherever the game puts that. With several stages, none leads.
func _follow_stage() -> void:
	if _level.stages.size() != 1 or not _is_there(_level.stages.keys()[0]):
		return
	var root := _roots.values()[0] as Node3D
	if root == null or _level.is_ancestor_of(root):
		return
	var wanted: Transform3D = root.global_transform * _level.stages.values()[0].affine_inverse()
	if not wanted.is_equal_approx(_level.global_transform):
		_level.global_transform = wanted


func _on_node_added(node: Node) -> void:
	for stage: String in _stand_ins:
		_is_search_due = (
			_is_search_due or (not _is_there(stage) and is_instance_of_scene(node, stage))
		)
