extends CharacterBody3D
## A figure with two animated feet. All that it does for its prints is in [method _add_feet].

const Parts := preload("parts.gd")
const SPEED: float = 1.9
const STEP: float = 0.62
const HIP := Vector3(0.1, 0.85, 0.0)
const COAT := Color(0.72, 0.16, 0.12)
const DARK := Color(0.16, 0.15, 0.2)

## Where it is asked to go, level and at most 2 long.
var wanted := Vector3.ZERO
var wants_to_jump: bool = false
var footsteps := StencilfootFootsteps.new()

var _skeleton := Skeleton3D.new()
var _boots: Array[Node3D] = []
var _legs: Array[Node3D] = []
## In steps.
var _walked: float = 0.0


func _ready() -> void:
	var shape := CapsuleShape3D.new()
	shape.radius = 0.25
	shape.height = 1.7
	Parts.collide(self, shape, Vector3.UP * 0.85)
	Parts.add(self, Parts.capsule(0.21, 0.8), Vector3.UP * 1.12, COAT)
	Parts.add(self, Parts.capsule(0.12, 0.26), Vector3.UP * 1.62, Color(0.9, 0.72, 0.58))
	Parts.add(self, Parts.capsule(0.125, 0.25), Vector3(0, 1.67, 0.02), DARK)
	Parts.lamp(self, Vector3(0.3, 0.9, -0.25), 0.35)
	_add_feet()


func _physics_process(delta: float) -> void:
	var level: Vector3 = velocity.slide(Vector3.UP).move_toward(wanted * SPEED, 14.0 * delta)
	var jump: float = 4.5 * float(wants_to_jump)
	velocity = level + Vector3.UP * (jump if is_on_floor() else velocity.y - 12.0 * delta)
	move_and_slide()
	if level.length() > 0.1:
		rotation.y = lerp_angle(rotation.y, atan2(-level.x, -level.z), 10.0 * delta)
	var step: float = STEP * clampf(level.length() / SPEED, 1.0, 1.5)
	_walked += level.length() * delta / step
	for side: int in 2:
		_pose_foot(side, fmod(_walked + side, 2.0), step * minf(level.length() / SPEED, 1.0))


func _add_feet() -> void:
	for bone: String in ["left foot", "right foot"]:
		_skeleton.add_bone(bone)
		_boots.append(Parts.add(self, Parts.box(Vector3(0.11, 0.11, 0.28)), Vector3.ZERO, DARK))
		_legs.append(Parts.add(self, Parts.capsule(0.07, 0.9), Vector3.ZERO, DARK))
	footsteps.skeleton = _skeleton
	footsteps.foot_bones = ["left foot", "right foot"]
	add_child(_skeleton)
	add_child(footsteps)


## It bears weight while [param phase] is under 1, and swings forwards from there to 2.
func _pose_foot(side: int, phase: float, step: float) -> void:
	var hip: Vector3 = HIP * Vector3(2 * side - 1, 1, 1)
	var lift: float = 0.25 * step * maxf(sin(PI * (phase - 1.0)), 0.0)
	var sole := Vector3(hip.x, lift, step * (0.5 - absf(phase - 1.0)))
	var ankle: Vector3 = sole + Vector3(0, 0.06, 0.06)
	_skeleton.set_bone_pose_position(side, sole)
	_boots[side].position = sole + Vector3.UP * 0.05
	_legs[side].position = (hip + ankle) / 2.0
	_legs[side].quaternion = Quaternion(Vector3.UP, (hip - ankle).normalized())
