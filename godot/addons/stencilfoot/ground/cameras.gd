@tool
extends Node
## Knows every viewport of the game, so that each camera gets the tiles that it needs.

const Eye := preload("eye.gd")
const Seen := preload("../level/seen.gd")
const EDITOR_VIEWPORTS: int = 4

var _viewports: Array[Viewport] = []


func _enter_tree() -> void:
	_viewports = []
	if Engine.is_editor_hint():
		for number: int in EDITOR_VIEWPORTS:
			_viewports.append(
				Engine.get_singleton("EditorInterface").get_editor_viewport_3d(number)
			)
		return
	_viewports.append(get_tree().root)
	_viewports.append_array(get_tree().root.find_children("*", "Viewport", true, false))
	get_tree().node_added.connect(_on_node_added)


func _exit_tree() -> void:
	if not Engine.is_editor_hint():
		get_tree().node_added.disconnect(_on_node_added)


func eyes_in(world: World3D) -> Array[Eye]:
	var eyes: Array[Eye] = []
	for viewport: Viewport in viewports_of(world):
		eyes.append(Eye.new(viewport, viewport.get_camera_3d()))
	return eyes


## Those that draw it.
func viewports_of(world: World3D) -> Array[Viewport]:
	var found: Array[Viewport] = []
	for number: int in range(_viewports.size() - 1, -1, -1):
		if not is_instance_valid(_viewports[number]) or not _viewports[number].is_inside_tree():
			_viewports.remove_at(number)
	for viewport: Viewport in _viewports:
		var camera: Camera3D = viewport.get_camera_3d()
		if camera != null and _is_drawn(viewport) and viewport.find_world_3d() == world:
			found.append(viewport)
	return found


func _is_drawn(viewport: Viewport) -> bool:
	var inner := viewport as SubViewport
	var is_resting: bool = (
		inner != null and inner.render_target_update_mode == SubViewport.UPDATE_DISABLED
	)
	return not is_resting and not viewport.has_meta(Seen.UNSEEN) and not viewport.disable_3d


func _on_node_added(node: Node) -> void:
	if node is Viewport and not _viewports.has(node):
		_viewports.append(node)
