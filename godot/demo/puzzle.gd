extends Area3D
## Light the brazier in the pen with a ball. It cannot be thrown that high, so it has to fall far
## enough into the well to fly there from the spout.

const Parts := preload("parts.gd")
const THROW := Vector3(0.0, 2.0, -3.0)
const FIRE := Color(1.0, 0.5, 0.1)

var is_solved: bool = false
var ball := RigidBody3D.new()

var _flame: MeshInstance3D


func _ready() -> void:
	var floor_of_pen := BoxShape3D.new()
	var round_shape := SphereShape3D.new()
	floor_of_pen.size = Vector3(6.0, 1.0, 4.6)
	round_shape.radius = 0.16
	Parts.collide(self, floor_of_pen, Vector3.ZERO)
	Parts.add(self, Parts.box(Vector3(0.7, 2.4, 0.7)), Vector3.UP * 1.2, Color(0.2, 0.2, 0.22))
	_flame = Parts.add(self, Parts.capsule(0.4, 1.3), Vector3.UP * 2.9, FIRE)
	_flame.material_override.set("shading_mode", BaseMaterial3D.SHADING_MODE_UNSHADED)
	_flame.visible = false
	Parts.collide(ball, round_shape, Vector3.ZERO)
	Parts.add(ball, Parts.capsule(0.16, 0.32), Vector3.ZERO, FIRE)
	ball.angular_damp = 3.0
	ball.continuous_cd = true
	ball.top_level = true
	ball.position = Vector3(-4.5, 0.2, 2)
	add_child(ball)
	body_entered.connect(_on_body_entered)


## [param yaw] is the way that it goes.
func throw(from: Vector3, yaw: float) -> void:
	ball.global_position = from + Vector3(0.0, 1.3, -0.5).rotated(Vector3.UP, yaw)
	ball.linear_velocity = THROW.rotated(Vector3.UP, yaw)
	ball.angular_velocity = Vector3.ZERO


func _on_body_entered(body: Node3D) -> void:
	is_solved = is_solved or body == ball
	_flame.visible = is_solved
