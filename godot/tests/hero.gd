extends CharacterBody3D
## A green character that walks straight ahead, and falls.

signal moved

var speed: float = 0.0
var drift := Vector3.ZERO
var body := MeshInstance3D.new()


func _init() -> void:
	var shape := CollisionShape3D.new()
	var capsule := CapsuleShape3D.new()
	var mesh := CapsuleMesh.new()
	var green := StandardMaterial3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	mesh.radius = capsule.radius
	mesh.height = capsule.height
	green.albedo_color = Color.GREEN
	green.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	shape.shape = capsule
	body.mesh = mesh
	body.material_override = green
	for part: Node3D in [shape, body]:
		part.position.y = capsule.height / 2.0
		add_child(part)


func _physics_process(delta: float) -> void:
	# With physics on its own thread, a body that is added in a tick has no space until it asks.
	PhysicsServer3D.body_get_space(get_rid())
	if speed != 0.0 or drift:
		velocity = -basis.z * speed + drift + velocity.project(up_direction)
	velocity -= up_direction * 10.0 * delta
	move_and_slide()
	moved.emit()
