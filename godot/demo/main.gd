extends Node3D
## Walk and drive through snow and mud, by day and by torchlight, and throw a ball through portals.

const Puzzle := preload("puzzle.gd")
const Truck := preload("truck.gd")
const Walker := preload("walker.gd")
const LEVEL: String = "res://demo/levels/lane.tscn"
const START := Vector3(0, 0.05, 6)
const RADIANS_PER_PIXEL: float = 0.004

var walker := Walker.new()
var truck := Truck.new()
var puzzle := Puzzle.new()
var camera := Camera3D.new()
## The camera's, around whoever it follows.
var yaw: float = 0.5
var pitch: float = -0.6
var is_driving: bool = false
## Added to what the keys ask for, with Y forwards.
var steering := Vector2.ZERO

var _level: StencilfootLevel
var _moon := DirectionalLight3D.new()
var _night := WorldEnvironment.new()
var _focus := Vector3.ZERO


func _ready() -> void:
	if not ResourceLoader.exists(LEVEL):
		($Help as Label).text = "Run godot/demo/run once, to export the level."
		process_mode = PROCESS_MODE_DISABLED
		return
	get_viewport().msaa_3d = Viewport.MSAA_4X
	walker.position = START
	truck.position = Vector3(4.5, 0.5, 10)
	_focus = walker.position
	camera.fov = 55.0
	_moon.rotation_degrees = Vector3(-35, 60, 0)
	_moon.light_color = Color(0.55, 0.68, 1.0)
	_moon.light_energy = 0.06
	_moon.visible = false
	_level = (load(LEVEL) as PackedScene).instantiate()
	for node: Node in [_level, walker, truck, camera, _moon, _night]:
		add_child(node)
	_level.find_named("brazier").add_child(puzzle)
	for portal: StencilfootPortal in _level.portals:
		portal.body_crossed.connect(_on_crossed.bind(portal))


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var key := event as InputEventKey
	if motion != null and motion.button_mask != 0:
		yaw -= motion.relative.x * RADIANS_PER_PIXEL
		pitch = clampf(pitch - motion.relative.y * RADIANS_PER_PIXEL, -1.4, -0.05)
	elif key != null and key.pressed and not key.echo:
		match key.physical_keycode:
			KEY_E:
				is_driving = not is_driving
			KEY_B:
				puzzle.throw(walker.position, yaw)
			KEY_R:
				walker.position = START
			KEY_N:
				set_night(not _moon.visible)
			KEY_F:
				var ground := StencilfootGround.of(self)
				ground.refill_seconds = 20.0 - ground.refill_seconds


func _physics_process(_delta: float) -> void:
	var keys := Vector2(_held(KEY_D) - _held(KEY_A), _held(KEY_W) - _held(KEY_S)) + steering
	var way: Vector3 = Vector3(keys.x, 0.0, -keys.y).limit_length().rotated(Vector3.UP, yaw)
	truck.wanted = keys if is_driving else Vector2.ZERO
	walker.wanted = Vector3.ZERO if is_driving else way * (1.0 + _held(KEY_SHIFT))
	walker.wants_to_jump = not is_driving and Input.is_physical_key_pressed(KEY_SPACE)


func _process(delta: float) -> void:
	_level.follow(camera, _followed())
	_focus = _focus.lerp(_followed().position, minf(5.0 * delta, 1.0))
	camera.basis = Basis.from_euler(Vector3(pitch, yaw, 0.0))
	camera.position = _focus + Vector3.UP * 0.4 + camera.basis.z * (5.2 if is_driving else 3.2)


## The level's own sun and sky step aside for these.
func set_night(is_night: bool) -> void:
	var dark := Environment.new()
	dark.background_mode = Environment.BG_COLOR
	dark.background_color = Color(0.07, 0.09, 0.16)
	_night.environment = dark if is_night else null
	_moon.visible = is_night
	get_tree().set_group("lamps", "visible", is_night)


func _followed() -> PhysicsBody3D:
	return truck as PhysicsBody3D if is_driving else walker


## This camera keeps its angle and its focus in variables, which no portal knows of.
func _on_crossed(body: Node3D, is_from_front: bool, portal: StencilfootPortal) -> void:
	if body == _followed() and is_from_front:
		var carried: Transform3D = portal.transform_to_link()
		var behind: Vector3 = carried.basis * Vector3.BACK.rotated(Vector3.UP, yaw)
		_focus = carried * _focus
		yaw = atan2(behind.x, behind.z) if absf(behind.y) < 0.9 else yaw


func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))
