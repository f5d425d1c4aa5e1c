extends RefCounted
## What any kind of node draws, as plain meshes.

## Of a transform, and of a colour, in a [member MultiMesh.buffer].
const TRANSFORM_FLOATS: int = 12
const COLOR_FLOATS: int = 4


## Each mesh that the node itself draws, with its places in the node's frame.
static func meshes_of(node: Node) -> Dictionary[Mesh, Array]:
	var found: Dictionary[Mesh, Array] = {}
	if node is GeometryInstance3D and _is_unseen_from_near(node):
		return found
	if node is MeshInstance3D and node.get("mesh") != null:
		found[node.get("mesh")] = [Transform3D.IDENTITY]
	elif node is MultiMeshInstance3D:
		var many: MultiMesh = (node as MultiMeshInstance3D).multimesh
		if many != null and many.mesh != null and many.transform_format == MultiMesh.TRANSFORM_3D:
			found[many.mesh] = _places_in(many)
	elif node.is_class("GridMap") or node.is_class("CSGShape3D"):
		var listed: Array = node.call("get_meshes")
		for at: int in range(0, listed.size(), 2):
			found.get_or_add(listed[at + 1], []).append(listed[at])
	return found


static func multimesh_of(mesh: Mesh, places: Array) -> MultiMesh:
	var many := MultiMesh.new()
	many.transform_format = MultiMesh.TRANSFORM_3D
	many.mesh = mesh
	many.instance_count = places.size()
	for index: int in places.size():
		many.set_instance_transform(index, places[index])
	return many


static func material_of(node: Node, mesh: Mesh, surface: int) -> Material:
	if node is MeshInstance3D:
		return (node as MeshInstance3D).get_active_material(surface)
	var override: Material = node.get("material_override")
	return override if override != null else mesh.surface_get_material(surface)


## As the editor shows it.
static func name_of(material: Material) -> String:
	if material == null:
		return "default"
	if material.resource_name != "":
		return material.resource_name
	# One that is saved inside a scene has that scene's path, and then an id.
	return material.resource_path.rsplit("::", true, 1)[-1].get_file().get_basename()


## Whether it is a character, a pickup, or something else that takes all below it along.
static func moves(node: Node) -> bool:
	if node is Area3D:
		return (
			node.find_children("*", "StaticBody3D", true, false).is_empty()
			and _holds_no_level(node)
		)
	if node is PhysicsBody3D:
		return node is not StaticBody3D or node is AnimatableBody3D
	return node is SoftBody3D or node is PathFollow3D or node is Skeleton3D


static func _holds_no_level(area: Node) -> bool:
	var is_level := func(below: Node) -> bool: return below.get("use_collision") == true
	var csg: Array[Node] = area.find_children("*", "CSGShape3D", true, false)
	return not csg.any(is_level) and area.find_children("*", "GridMap", true, false).is_empty()


static func _is_unseen_from_near(instance: GeometryInstance3D) -> bool:
	var is_shadow := instance.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	return is_shadow or instance.visibility_range_begin > 0.0


## With no renderer, only the buffer has them.
static func _places_in(many: MultiMesh) -> Array:
	var floats: PackedFloat32Array = many.buffer
	var stride := (
		TRANSFORM_FLOATS + COLOR_FLOATS * (int(many.use_colors) + int(many.use_custom_data))
	)
	var count: int = floats.size() / stride
	if many.visible_instance_count >= 0:
		count = mini(count, many.visible_instance_count)
	var places: Array = []
	for at: int in range(0, count * stride, stride):
		var column := func(index: int) -> Vector3:
			return Vector3(floats[at + index], floats[at + index + 4], floats[at + index + 8])
		places.append(Transform3D(column.call(0), column.call(1), column.call(2), column.call(3)))
	return places
