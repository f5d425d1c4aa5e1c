@tool
extends Node3D
## Hands a level's own prints and tracks to the [StencilfootGround] of its world, in Godot's editor
## too.

const MarkSet := preload("ground/mark_set.gd")
const Sheet := preload("ground/sheet.gd")

@export_storage var mark_set: MarkSet

var _ground: StencilfootGround
var _sheets: Dictionary[String, Sheet] = {}
## Whether each group's own node shows.
var _shown: PackedByteArray


func _enter_tree() -> void:
	if mark_set == null:
		return
	_ground = StencilfootGround.of(self)
	_ground.imprints.learn(mark_set)
	_shown = mark_set.shown.duplicate() if _shown.is_empty() else _shown
	for room: String in mark_set.rooms:
		_sheets[room] = Sheet.new(mark_set, room, _ground.imprints)
		_ground.room_named(room).store.sheets.append(_sheets[room])
	set_notify_transform(true)
	_move()
	_show_groups(range(_shown.size()))


func _exit_tree() -> void:
	for room: String in _sheets if is_instance_valid(_ground) else {}:
		_ground.room_named(room).store.sheets.erase(_sheets[room])
		_ground.room_named(room).store.lay_out()
	_sheets = {}


func _notification(what: int) -> void:
	if _sheets.is_empty():
		return
	if what == NOTIFICATION_TRANSFORM_CHANGED and _sheets.values()[0].transform != global_transform:
		_move()
	elif what == NOTIFICATION_VISIBILITY_CHANGED:
		_show_groups(range(_shown.size()))


## Lets marks show and hide with their nodes, which have these names in the editor.
func follow(named: Dictionary[String, Node3D]) -> void:
	var groups: Dictionary[String, Array] = {}
	for group: int in mark_set.owners.size():
		groups.get_or_add(mark_set.owners[group], []).append(group)
	for holder: String in groups:
		if named.has(holder):
			named[holder].visibility_changed.connect(
				_on_visibility.bind(named[holder], groups[holder])
			)


func _on_visibility(holder: Node3D, groups: Array) -> void:
	for group: int in groups:
		_shown[group] = int(holder.is_visible_in_tree())
	_show_groups(groups)


func _show_groups(groups: Array) -> void:
	var is_shown: int = int(is_visible_in_tree())
	for room: String in _sheets:
		var has_changed: bool = false
		for group: int in groups:
			has_changed = (
				has_changed or _sheets[room].groups[3 * group + 2] != _shown[group] & is_shown
			)
			_sheets[room].groups[3 * group + 2] = _shown[group] & is_shown
		if has_changed:
			_ground.room_named(room).redraw()


func _move() -> void:
	for room: String in _sheets:
		_sheets[room].transform = global_transform
		_ground.room_named(room).store.lay_out()
