# Written by Stencilfoot, and replaced by its next export.
class_name StencilfootViews
extends Node
## Decides each frame which windows are seen, and through which others.

var _level: StencilfootLevel
## For the level, and then for each view, those opened from it so far.
var _opened: Dictionary[Node, Dictionary] = {}
var _active: Array[StencilfootView] = []
var _count: int = 0


func _init(level: StencilfootLevel) -> void:
	_level = level


## Level by level, so that the deepest windows are the ones left out.
func update(camera: Camera3D) -> void:
	var before: Array[StencilfootView] = _active
	_active = []
	_look(null, camera, _level.rooms.current)
	var next: int = 0
	while next < _active.size():
		var view: StencilfootView = _active[next]
		next += 1
		if view.is_drawn():
			_look(view, view.camera, view.room())
	for view: StencilfootView in before:
		if not _active.has(view):
			view.rest()


func _look(outer: StencilfootView, camera: Camera3D, room: StencilfootPortal) -> void:
	for portal: StencilfootPortal in _level.portals:
		if not portal.is_shown() or portal.room() != room:
			continue
		var seen: PackedVector3Array = StencilfootView.part_seen(portal, camera, outer != null)
		if seen.size() > 2:
			var view: StencilfootView = _view_of(outer, portal)
			view.aim(camera, seen, _active.size() < _level.most_views)
			_active.append(view)


## A view is the child of the one that shows it, so Godot draws it first.
func _view_of(outer: StencilfootView, portal: StencilfootPortal) -> StencilfootView:
	var holder: Node = self if outer == null else outer as Node
	var known: Dictionary = _opened.get_or_add(holder, {})
	if not known.has(portal):
		_count += 1
		var view := StencilfootView.new(_level, portal, outer, _count)
		holder.add_child(view)
		holder.add_child(view.pane)
		known[portal] = view
	return known[portal]
