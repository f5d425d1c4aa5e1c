extends VehicleBody3D
## A small truck, whose front is towards -Z. Each wheel has a [StencilfootWheel] under it.

const Parts := preload("parts.gd")
const PAINT := Color(0.13, 0.36, 0.3)
const RADIUS: float = 0.36
const TOP_SPEED: float = 9.0

## To the right and forwards, each from -1 to 1.
var wanted := Vector2.ZERO


func _ready() -> void:
	var shape := BoxShape3D.new()
	shape.size = Vector3(1.5, 0.9, 3.3)
	mass = 900.0
	center_of_mass_mode = CENTER_OF_MASS_MODE_CUSTOM
	center_of_mass = Vector3.DOWN * 0.2
	Parts.collide(self, shape, Vector3.UP * 0.45)
	Parts.add(self, Parts.box(Vector3(1.45, 0.5, 3.3)), Vector3.UP * 0.25, PAINT)
	Parts.add(
		self, Parts.box(Vector3(1.3, 0.45, 1.2)), Vector3(0, 0.72, -0.2), Color(0.2, 0.27, 0.36)
	)
	Parts.add(self, Parts.box(Vector3(1.38, 0.08, 1.3)), Vector3(0, 0.98, -0.2), PAINT)
	Parts.lamp(self, Vector3(0, 0.4, -1.7), 0.15)
	for corner: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(-1, 1), Vector2(1, 1)]:
		_add_wheel(Vector3(0.78 * corner.x, 0.1, 1.1 * corner.y))


func _physics_process(delta: float) -> void:
	steering = move_toward(steering, -0.5 * wanted.x, 2.0 * delta)
	engine_force = -900.0 * wanted.y * float(linear_velocity.length() < TOP_SPEED)
	brake = 12.0 * float(wanted.y == 0.0)


func _add_wheel(place: Vector3) -> void:
	var wheel := VehicleWheel3D.new()
	var tyre := CylinderMesh.new()
	wheel.position = place
	wheel.wheel_radius = RADIUS
	wheel.suspension_stiffness = 45.0
	wheel.damping_compression = 1.5
	wheel.damping_relaxation = 2.0
	wheel.wheel_friction_slip = 3.0
	wheel.use_as_traction = true
	wheel.use_as_steering = place.z < 0.0
	tyre.top_radius = RADIUS
	tyre.bottom_radius = RADIUS
	tyre.height = 0.21
	Parts.add(wheel, tyre, Vector3.ZERO, Color(0.09, 0.09, 0.1)).rotation.z = PI / 2.0
	wheel.add_child(StencilfootWheel.new())
	add_child(wheel)
