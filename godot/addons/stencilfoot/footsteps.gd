class_name StencilfootFootsteps
extends Node3D
## Leaves prints as it moves. Put it under any character, at the height of its soles.

## Whose foot it uses, and which holds the prints and caps their number. Without one, it is the
## first trail in the room that the game is in.
@export var trail: StencilfootTrail
## Metres from one print to the next.
@export_range(0.05, 5.0) var stride: float = 0.7
## Metres between the left and the right foot.
@export var stance: float = 0.2

var _last: Vector3 = Vector3.INF
var _is_left: bool = true


func _physics_process(_delta: float) -> void:
	var step: Vector3 = (global_position - _last).slide(Vector3.UP)
	var character := get_parent() as CharacterBody3D
	# The start, a jump, or a way through a portal.
	if not step.length() < 3.0 * stride or (character != null and not character.is_on_floor()):
		_last = global_position
	elif step.length() >= stride:
		var aside: Vector3 = step.cross(Vector3.UP).normalized() * stance / 2.0
		var used: StencilfootTrail = trail if trail != null else _first_trail()
		if used != null:
			used.stamp(global_position + (-aside if _is_left else aside), step, _is_left)
		_last = global_position
		_is_left = not _is_left


func _first_trail() -> StencilfootTrail:
	for node: Node in get_tree().get_nodes_in_group("stencilfoot_trails"):
		if (node as StencilfootTrail).is_here():
			return node
	return null
