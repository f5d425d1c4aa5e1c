class_name StencilfootViews
extends Node
## Decides each frame which windows each camera sees, and through which others.

const Air := preload("air.gd")
const Cover := preload("cover.gd")
const Gate := preload("gate.gd")
const Seen := preload("../level/seen.gd")

var _level: StencilfootLevel
## For each of the game's viewports, and then for each view, those opened from it so far.
var _opened: Dictionary[int, Dictionary] = {}
var _active: Array = []
var _count: int = 0
var _air: Air
var _cover := Cover.new()
## Asking the renderer what it draws would stall one that has its own thread.
var _may_ask: bool = RenderingServer.is_on_render_thread()


func _init(level: StencilfootLevel) -> void:
	_level = level
	_air = Air.new(level)


func _exit_tree() -> void:
	for views: Dictionary in _opened.values():
		for view: Variant in views.values().filter(is_instance_valid):
			view.rest()
			view.queue_free()
			view.pane.queue_free()
	_opened = {}
	_active = []


func update(cameras: Array[Camera3D], has_shadows: bool) -> void:
	var before: Array = _active.filter(is_instance_valid)
	_active = []
	_air.renew()
	for camera: Camera3D in cameras:
		var views: Array[StencilfootView] = _seen_by(camera, has_shadows)
		for view: StencilfootView in views:
			view.camera.environment = _air.in_window(view.gate.far_room, camera)
			_air.expose(view.camera.attributes, camera)
			var outer: Camera3D = (view.get_parent() as Viewport).get_camera_3d()
			view.show_to(outer, cameras.size() == 1, _level.lines_of(view.gate.near_room))
		_active.append_array(views)
	for view: StencilfootView in before:
		if not _active.has(view):
			view.rest()


## Level by level, so that the deepest windows are the ones left out.
func _seen_by(camera: Camera3D, has_shadows: bool) -> Array[StencilfootView]:
	var views: Array[StencilfootView] = []
	var lookers: Array[Camera3D] = [camera]
	while not lookers.is_empty():
		var looker: Camera3D = lookers.pop_front()
		var outer := looker.get_viewport() as StencilfootView
		var room: StencilfootPortal = outer.gate.far_room if outer != null else _level.rooms.current
		for gate: Gate in _level.gates_in(room):
			var seen: PackedVector3Array = StencilfootView.part_seen(gate, looker, outer != null)
			if seen.size() < 3 or (outer == null and _is_covered(seen, camera)):
				continue
			var view: StencilfootView = _view_of(looker.get_viewport(), gate)
			view.aim(looker, seen, views.size() < _level.most_views, has_shadows)
			views.append(view)
			if view.is_drawn():
				lookers.append(view.camera)
	return views


func _is_covered(seen: PackedVector3Array, camera: Camera3D) -> bool:
	var has_eye: bool = camera.projection != Camera3D.PROJECTION_ORTHOGONAL
	return _may_ask and has_eye and _cover.hides(seen, camera, Seen.transform_of(camera).origin)


## A view is the child of the viewport that shows it, so Godot draws it first.
func _view_of(viewport: Viewport, gate: Gate) -> StencilfootView:
	var known: Dictionary = _opened.get_or_add(viewport.get_instance_id(), {})
	if not known.has(gate):
		_count += 1
		var view := StencilfootView.new(_level, gate, viewport, _count)
		viewport.add_child(view, false, INTERNAL_MODE_BACK)
		viewport.add_child(view.pane, false, INTERNAL_MODE_BACK)
		known[gate] = view
	return known[gate]
