@tool
class_name StencilfootFootsteps
extends Node3D
## Leaves prints as it moves. Put it under any character, at the height of its soles.

## A foot has come down, on [code]"none"[/code] where the ground has no medium. Use it for sounds.
signal stepped(medium: String, position: Vector3, is_left: bool)

const Feet := preload("ground/feet.gd")
const Load := preload("ground/load.gd")
## In metres: how far above and below its soles it finds ground.
const REACH: float = 0.3
## In metres a second. From the first, a fall ends on both feet, and at the second they dig twice
## as deep.
const LANDING: float = 2.0
const HARD_LANDING: float = 9.0

## A built-in foot, or one of a level's own.
@export var foot: String = "boot"
@export_range(0.05, 10.0, 0.01, "or_greater") var print_scale: float = 1.0
## Multiplies the foot's depth.
@export_range(0.05, 2.0) var depth: float = 1.0
## For how many steps its feet leave stains on ground that has no medium.
@export_range(0, 50) var carry: int = 6
## If set, prints are added to this trail, with its foot and its medium.
@export var trail: StencilfootTrail

@export_group("By distance")
## Metres from one print to the next.
@export_range(0.05, 5.0) var stride: float = 0.7
## Metres between the left and the right foot.
@export var stance: float = 0.2

@export_group("By animation")
## With [member foot_bones], prints fall where the animated feet land.
@export var skeleton: Skeleton3D:
	set(chosen):
		skeleton = chosen
		_feet = null
		update_configuration_warnings()
## The ankle of each foot.
@export var foot_bones: PackedStringArray:
	set(chosen):
		foot_bones = chosen
		_feet = null
		update_configuration_warnings()

var _feet: Feet
var _load := Load.new()
var _last_print := Vector3.INF
var _last_place := Vector3.INF
var _heading := Vector3.ZERO
var _is_left: bool = true
var _falling: float = 0.0


func _ready() -> void:
	set_physics_process(not Engine.is_editor_hint())


func _physics_process(delta: float) -> void:
	var moved: Vector3 = global_position - _last_place
	var level: Vector3 = moved.slide(Vector3.UP)
	_last_place = global_position
	# The start, or a way through a portal.
	if not moved.length() < maxf(3.0 * stride, 2.0):
		_last_print = global_position
		return
	if level.length() > 0.05 * delta:
		_heading = level.normalized()
	var landed: Array[Feet.Step] = _animated_steps(delta)
	var character := get_parent() as CharacterBody3D
	if character != null and not character.is_on_floor():
		_falling = maxf(-character.velocity.y, -moved.y / delta)
		_last_print = global_position
	elif _falling > LANDING:
		_land(1.0 + minf(_falling / HARD_LANDING, 1.0))
	elif _feet != null:
		for step: Feet.Step in landed:
			_step(step, 1.0)
	elif (global_position - _last_print).slide(Vector3.UP).length() >= stride:
		_heading = (global_position - _last_print).slide(Vector3.UP).normalized()
		_step(_beside_middle(_is_left), 1.0)
		_last_print = global_position
		_is_left = not _is_left
	if character == null or character.is_on_floor():
		_falling = 0.0


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	if (skeleton == null) != foot_bones.is_empty():
		warnings.append("For prints where the feet land, set both the skeleton and its foot bones.")
	for bone: String in foot_bones if skeleton != null else PackedStringArray():
		if skeleton.find_bone(bone) < 0:
			warnings.append('The skeleton has no bone "%s".' % bone)
	return warnings


func _animated_steps(delta: float) -> Array[Feet.Step]:
	if not is_instance_valid(skeleton) or foot_bones.is_empty():
		_feet = null
		return []
	if _feet == null:
		_feet = Feet.new(skeleton, foot_bones, self)
	return _feet.steps(delta, _facing())


func _facing() -> Vector3:
	return _heading if _heading != Vector3.ZERO else -global_basis.z


func _beside_middle(is_left: bool) -> Feet.Step:
	var step := Feet.Step.new()
	step.forward = _facing()
	step.is_left = is_left
	step.position = (
		global_position + step.forward.cross(Vector3.UP) * stance * (-0.5 if is_left else 0.5)
	)
	return step


func _land(weight: float) -> void:
	var steps: Array[Feet.Step] = [_beside_middle(true), _beside_middle(false)]
	for step: Feet.Step in _feet.stand(_facing()) if _feet != null else steps:
		_step(step, weight)


func _step(step: Feet.Step, weight: float) -> void:
	var ground := StencilfootGround.of(self)
	var used: StencilfootTrail = trail if trail != null else _trail_of_carved_level()
	var hit: Dictionary = ground.probe.ground_under(step.position, REACH, REACH)
	var medium: String = ground.medium_of(hit) if not hit.is_empty() else StencilfootGround.NONE
	if used != null:
		used.stamp(step.position, step.forward, step.is_left)
	elif not hit.is_empty():
		var tint: Color = StencilfootGround.NO_TINT
		if medium == StencilfootGround.NONE:
			tint = _load.leave(1.0, carry)
		else:
			_load.take_up(ground.imprints.carried_out_of(medium))
		var kind := ground.kind_of(foot, "stain" if tint.a > 0.0 else medium, tint)
		if kind != null:
			var sole: Transform3D = StencilfootGround.sole_on(hit, step.forward, step.is_left)
			ground.press(kind, sole.scaled_local(Vector3.ONE * print_scale), depth * weight, tint.a)
	var character := get_parent() as CharacterBody3D
	if character != null or not hit.is_empty():
		stepped.emit(medium, hit.get("position", step.position), step.is_left)


## In a level whose prints are not live, new ones are like those of its first trail.
func _trail_of_carved_level() -> StencilfootTrail:
	for level: Node in get_tree().get_nodes_in_group(StencilfootLevel.CARVED_GROUP):
		for child: Node in level.get_children():
			if child is StencilfootTrail and (child as StencilfootTrail).is_here():
				return child
	return null
