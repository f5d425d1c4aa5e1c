class_name StencilfootPlayer
extends CharacterBody3D
## A plain first-person walker for trying a level out: WASD, Shift, Space and the mouse. It leaves
## prints, and walks into portals' contents.

const EYE_HEIGHT: float = 1.7
const GRAVITY: float = 12.0
const JUMP: float = 4.5
const RADIANS_PER_PIXEL: float = 0.003
## Having fallen this far, it starts again.
const LONGEST_FALL: float = 200.0

@export var level: StencilfootLevel
@export var speed: float = 3.0

## Added to what the keys ask for, with Y forwards.
var steering := Vector2.ZERO
var camera := Camera3D.new()

var _start: Transform3D


func _ready() -> void:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.25
	capsule.height = EYE_HEIGHT + 0.1
	var shape := CollisionShape3D.new()
	shape.shape = capsule
	shape.position.y = capsule.height / 2.0
	camera.position.y = EYE_HEIGHT
	for part: Node in [shape, camera, StencilfootFootsteps.new()]:
		add_child(part)
	camera.make_current()
	floor_max_angle = deg_to_rad(60.0)
	floor_snap_length = 0.3
	_start = global_transform


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif motion != null and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-motion.relative.x * RADIANS_PER_PIXEL)
		camera.rotation.x = clampf(
			camera.rotation.x - motion.relative.y * RADIANS_PER_PIXEL, -1.5, 1.5
		)


func _physics_process(delta: float) -> void:
	var keys := Vector2(_held(KEY_D) - _held(KEY_A), _held(KEY_W) - _held(KEY_S))
	var wanted: Vector2 = (keys + steering).limit_length() * speed * (1.0 + _held(KEY_SHIFT))
	var rising: float = JUMP * _held(KEY_SPACE) if is_on_floor() else velocity.y - GRAVITY * delta
	velocity = global_basis * Vector3(wanted.x, 0.0, -wanted.y) + Vector3.UP * rising
	move_and_slide()
	if global_position.y < _start.origin.y - LONGEST_FALL:
		global_transform = _start
		velocity = Vector3.ZERO
		level.enter(null)


func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))
