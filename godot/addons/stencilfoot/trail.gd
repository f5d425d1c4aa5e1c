class_name StencilfootTrail
extends Node3D
## A trail of prints, to which the game can add more.

## [method stamp] has added a print.
signal stamped(print_node: Node3D)

## Its name in the editor.
@export var editor_name: String
## Past this many added prints, the oldest is taken up again.
@export_range(1, 10000) var most_stamps: int = 200
## How far above and below the given point [method stamp] looks for ground.
@export var above: float = 1.0
@export var below: float = 10.0
## In degrees. Steeper ground takes no print.
@export_range(0, 180) var max_slope: float = 60.0
@export var print_scale: float = 1.0
## Degrees by which each foot is turned outwards.
@export var toe_out: float = 0.0
## The foot of the live prints that [method stamp] adds. With none, it adds stencil prints.
@export var foot: String
## Their medium, or [code]""[/code] for the ground's.
@export var medium: String
## Their tint, with its share as the alpha.
@export var tint := Color(0, 0, 0, 0)
## What counts as ground. Only static bodies do.
@export_flags_3d_physics var ground_mask: int = 1

## The imported node that holds its prints.
var prints: Node3D

var _level: StencilfootLevel
## The right foot, and the left.
var _feet: Array[MeshInstance3D] = [null, null]
var _stamps: Array = []


## Called by its level.
func attach(level: StencilfootLevel) -> void:
	_level = level
	prints = level.find_named(editor_name)
	visibility_changed.connect(func() -> void: prints.visible = visible)
	for child: Node in prints.get_children():
		var side: String = StencilfootGeometry.extras_of(child).get("foot", "")
		if side != "":
			_feet[int(side == "left")] = child


## Whether it is in the room that the game collides with.
func is_here() -> bool:
	return _level != null and _level.rooms.room_of(prints) == _level.rooms.current


## Drops one more print onto the ground below [param point], with its toes towards
## [param forward]. Both are in world space. Gives [code]null[/code] where it finds no ground.
## Freeing the node takes the print away.
func stamp(point: Vector3, forward: Vector3, left: bool = false) -> Node3D:
	var hit: Dictionary = _ground_under(point)
	if hit.is_empty() or rad_to_deg(Vector3.UP.angle_to(hit["normal"])) > max_slope:
		return null
	var up: Vector3 = hit["normal"]
	var right: Vector3 = forward.cross(up).normalized()
	if right.is_zero_approx():
		return null
	var turn := Basis(up, deg_to_rad(toe_out if left else -toe_out))
	var sole := Transform3D(turn * Basis(right, up, right.cross(up)) * print_scale, hit["position"])
	var made: Node3D = _stencil_print(left) if foot == "" else _live_print(hit, sole, left)
	if made == null:
		return null
	while _stamps.size() >= most_stamps:
		var oldest: Variant = _stamps.pop_front()
		if is_instance_valid(oldest):
			oldest.queue_free()
	prints.add_child(made)
	made.global_transform = sole
	_stamps.append(made)
	stamped.emit(made)
	return made


func _stencil_print(left: bool) -> Node3D:
	if _feet[int(left)] == null:
		return null
	var made: Node3D = _feet[int(left)].duplicate()
	made.remove_meta("extras")
	made.visible = true
	return made


## An empty node stands for it.
func _live_print(hit: Dictionary, sole: Transform3D, left: bool) -> Node3D:
	var ground := StencilfootGround.of(self)
	var kind := ground.kind_of(foot, medium if medium != "" else ground.medium_of(hit), tint)
	if kind == null:
		return null
	var room: StencilfootGround.Room = _level.rooms.marks_of(_level.rooms.room_of(prints))
	var mirrored: Transform3D = sole.scaled_local(Vector3(-1.0 if left else 1.0, 1.0, 1.0))
	var number: int = room.add(ground.print_of(kind, mirrored, 1.0, tint.a), ground.most_marks)
	var made := Node3D.new()
	made.tree_exiting.connect(room.erase.bind(number))
	return made


func _ground_under(point: Vector3) -> Dictionary:
	var top: Vector3 = point + Vector3.UP * above
	var ray := PhysicsRayQueryParameters3D.create(top, point + Vector3.DOWN * below, ground_mask)
	var world: World3D = _level.rooms.world_of(_level.rooms.room_of(prints))
	var hit: Dictionary = world.direct_space_state.intersect_ray(ray)
	while hit.get("collider") is CharacterBody3D or hit.get("collider") is RigidBody3D:
		var passed: Array[RID] = ray.exclude
		passed.append(hit["rid"])
		ray.exclude = passed
		hit = world.direct_space_state.intersect_ray(ray)
	return hit
