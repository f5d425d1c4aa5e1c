@tool
extends RefCounted
## Tells when the animated feet of a skeleton land.
##
## A foot is down near the lowest that it has lately been, so no animation needs marking up.

## In metres over that, for a leg of [constant LEG]: where a foot is lifted, and where it is down.
const LIFTED: float = 0.04
const DOWN: float = 0.015
const LEG: float = 0.9
## In metres a second: how fast the lowest is forgotten.
const FORGETTING: float = 0.02


class Step:
	var position: Vector3
	var forward: Vector3
	var is_left: bool


class Foot:
	var bone: int
	## The bone below it, or -1.
	var toe: int
	## In the skeleton's frame, as they were last drawn.
	var ankle_at: Vector3
	var toe_at: Vector3
	var is_left: bool
	var lowest: float
	var is_lifted: bool = false


var _skeleton: Skeleton3D
var _soles: Node3D
var _feet: Array[Foot] = []
var _size: float = 1.0
## Whether something bends the legs after the animation, as inverse kinematics does.
var _is_modified: bool


func _init(skeleton: Skeleton3D, bones: PackedStringArray, soles: Node3D) -> void:
	_skeleton = skeleton
	_soles = soles
	for bone: String in bones:
		if skeleton.find_bone(bone) < 0:
			push_warning('Stencilfoot: the skeleton of %s has no bone "%s".' % [soles.name, bone])
		else:
			_feet.append(_foot_of(skeleton.find_bone(bone)))
	_read_poses()
	_is_modified = not skeleton.find_children("*", "SkeletonModifier3D", false, false).is_empty()
	if _is_modified:
		skeleton.skeleton_updated.connect(_read_poses)


## Those that have landed since it was last asked. Toes point along [param facing] where no bone
## says otherwise.
func steps(delta: float, facing: Vector3) -> Array[Step]:
	var landed: Array[Step] = []
	if not _is_modified:
		_read_poses()
	for foot: Foot in _feet:
		var height: float = _height_of(foot.ankle_at)
		foot.lowest = minf(height, foot.lowest + FORGETTING * _size * delta)
		if height > foot.lowest + LIFTED * _size:
			foot.is_lifted = true
		elif foot.is_lifted and height < foot.lowest + DOWN * _size:
			foot.is_lifted = false
			landed.append(_step_of(foot, facing))
	return landed


## All of them, as they are now.
func stand(facing: Vector3) -> Array[Step]:
	var all: Array[Step] = []
	for foot: Foot in _feet:
		foot.is_lifted = false
		all.append(_step_of(foot, facing))
	return all


func _foot_of(bone: int) -> Foot:
	var foot := Foot.new()
	var below: PackedInt32Array = _skeleton.get_bone_children(bone)
	var rest: Vector3 = _skeleton.get_bone_global_rest(bone).origin
	var words: PackedStringArray = (
		_skeleton.get_bone_name(bone).capitalize().to_lower().replace(".", " ").split(" ")
	)
	var is_right: bool = words.has("r") or " ".join(words).contains("right")
	var is_left: bool = words.has("l") or " ".join(words).contains("left")
	foot.bone = bone
	foot.toe = -1 if below.is_empty() else below[0]
	foot.is_left = is_left or (not is_right and rest.x > 0.0)
	foot.lowest = _height_of(rest)
	var hip: int = _skeleton.get_bone_parent(maxi(_skeleton.get_bone_parent(bone), 0))
	if hip >= 0:
		var leg: float = _height_of(_skeleton.get_bone_global_rest(hip).origin) - foot.lowest
		_size = clampf(leg / LEG, 0.3, 10.0)
	return foot


func _read_poses() -> void:
	for foot: Foot in _feet:
		foot.ankle_at = _skeleton.get_bone_global_pose(foot.bone).origin
		foot.toe_at = (
			_skeleton.get_bone_global_pose(foot.toe).origin if foot.toe >= 0 else foot.ankle_at
		)


func _height_of(point: Vector3) -> float:
	return (_skeleton.global_transform * point).y - _soles.global_position.y


func _step_of(foot: Foot, facing: Vector3) -> Step:
	var step := Step.new()
	var to_toe: Vector3 = (_skeleton.global_basis * (foot.toe_at - foot.ankle_at)).slide(Vector3.UP)
	step.position = _skeleton.global_transform * foot.ankle_at + to_toe / 2.0
	step.position.y = _soles.global_position.y
	step.forward = to_toe.normalized() if to_toe.length() > 0.03 * _size else facing
	step.is_left = foot.is_left
	return step
