# Written by Stencilfoot, and replaced by its next export.
class_name StencilfootGuest
extends Node
## Makes the level's sun, sky and cameras step aside for the game's own.

var _level: StencilfootLevel
var _sun: DirectionalLight3D
var _sky: WorldEnvironment
## The camera of the level that Godot chose only because it came first.
var _stand_in: Camera3D
var _others: Array[Node] = []


func _init(level: StencilfootLevel) -> void:
	_level = level
	_sun = level.get_node_or_null("Sun")
	_sky = level.get_node_or_null("Sky")


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)


func _ready() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	_stand_in = camera if camera != null and _level.geometry.root.is_ancestor_of(camera) else null
	for type: String in ["DirectionalLight3D", "WorldEnvironment", "Camera3D"]:
		for node: Node in get_viewport().find_children("*", type, true, false):
			_on_node_added(node)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)
	get_tree().node_removed.disconnect(_on_node_removed)


func review() -> void:
	if not is_inside_tree():
		return
	var has_sun: bool = false
	var has_sky: bool = false
	for node: Node in _others:
		has_sun = has_sun or node is DirectionalLight3D
		has_sky = has_sky or node is WorldEnvironment
		if node is Camera3D and _stand_in != null:
			if _stand_in.current:
				(node as Camera3D).make_current()
			_stand_in = null
	if _sun != null:
		_sun.visible = not has_sun
	if _sky != null:
		_sky.environment = null if has_sky else _level.rooms.environment_of(_level.rooms.current)


## Of two levels, the first lights both.
func _is_the_games(node: Node) -> bool:
	if not (node is DirectionalLight3D or node is WorldEnvironment or node is Camera3D):
		return false
	if node == _sun or node == _sky or node.get_parent() is StencilfootRooms:
		return false
	if node.get_viewport() != get_viewport():
		return false
	if node is Camera3D:
		return not _level.geometry.root.is_ancestor_of(node)
	var is_a_levels: bool = node.get_parent() is StencilfootLevel and node.name in [&"Sun", &"Sky"]
	return not is_a_levels or _level.is_greater_than(node)


func _on_node_added(node: Node) -> void:
	if _is_the_games(node) and not _others.has(node):
		_others.append(node)
		review.call_deferred()


func _on_node_removed(node: Node) -> void:
	if _others.has(node):
		_others.erase(node)
		review.call_deferred()
