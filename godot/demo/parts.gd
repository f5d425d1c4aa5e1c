extends RefCounted
## Plain shapes for the walker, the truck and the puzzle.


static func add(
	parent: Node3D, mesh: PrimitiveMesh, place: Vector3, color: Color
) -> MeshInstance3D:
	var material := StandardMaterial3D.new()
	var instance := MeshInstance3D.new()
	material.albedo_color = color
	material.roughness = 0.8
	instance.mesh = mesh
	instance.material_override = material
	instance.position = place
	parent.add_child(instance)
	return instance


static func box(size: Vector3) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = size
	return mesh


static func capsule(radius: float, height: float) -> CapsuleMesh:
	var mesh := CapsuleMesh.new()
	mesh.radius = radius
	mesh.height = height
	mesh.radial_segments = 16
	mesh.rings = 4
	return mesh


static func collide(body: CollisionObject3D, shape: Shape3D, place: Vector3) -> void:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	collision.position = place
	body.add_child(collision)


## It shines along -Z.
static func lamp(parent: Node3D, place: Vector3, dip: float) -> SpotLight3D:
	var light := SpotLight3D.new()
	light.position = place
	light.rotation.x = -dip
	light.light_color = Color(1.0, 0.82, 0.58)
	light.light_energy = 5.0
	light.spot_range = 25.0
	light.spot_angle = 38.0
	light.shadow_enabled = true
	light.visible = false
	light.add_to_group("lamps")
	parent.add_child(light)
	return light
