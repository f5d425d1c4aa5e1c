extends RefCounted
## Gives a level's objects the media that they have in the editor, as the metadata that
## [StencilfootGround] reads.

const Probe := preload("../ground/probe.gd")
## In metres: how far a mesh may lie from its collision.
const REACH: float = 0.3


## Where no ground has a medium, all ground is left to [member StencilfootGround.medium].
static func name_them(named: Dictionary[String, Node3D]) -> void:
	var objects: Dictionary[Node3D, Dictionary] = {}
	var has_media: bool = false
	for node: Node3D in named.values():
		var extras: Dictionary = StencilfootGeometry.extras_of(node)
		if extras.has("ground"):
			objects[node] = extras
			has_media = has_media or extras.has("medium") or extras.has("surfaces")
	for node: Node3D in objects:
		var extras: Dictionary = objects[node]
		var is_plain: bool = extras["ground"] and not has_media
		var medium: String = "" if is_plain else StencilfootGround.NONE
		medium = extras.get("medium", medium) if extras["ground"] else medium
		if node.has_meta(Probe.METADATA) or medium == "":
			continue
		if extras.has("surfaces") and extras["ground"]:
			node.set_meta(
				Probe.METADATA, _by_material.bind(_meshes_of(node), extras["surfaces"], medium)
			)
		else:
			node.set_meta(Probe.METADATA, medium)


static func _meshes_of(object: Node3D) -> Array:
	var is_its_own := func(node: Node) -> bool:
		return node is MeshInstance3D and StencilfootGeometry.holder_of(node) == object
	return ([object] + object.find_children("*", "MeshInstance3D", true, false)).filter(is_its_own)


## Collision knows no materials, so the drawn triangles are asked.
static func _by_material(
	point: Vector3, meshes: Array, surfaces: Dictionary, otherwise: String
) -> String:
	var found: String = otherwise
	var nearest: float = INF
	for instance: Variant in meshes:
		if not is_instance_valid(instance) or instance.mesh == null:
			continue
		var top: Vector3 = instance.to_local(point + Vector3.UP * REACH)
		var bottom: Vector3 = instance.to_local(point + Vector3.DOWN * REACH)
		var mesh: Mesh = instance.mesh
		if mesh.get_aabb().grow(0.001).intersects_segment(top, bottom) == null:
			continue
		var hit: Dictionary = mesh.generate_triangle_mesh().intersect_segment(top, bottom)
		if not hit.is_empty() and point.distance_to(instance.to_global(hit["position"])) < nearest:
			nearest = point.distance_to(instance.to_global(hit["position"]))
			found = surfaces.get(_material_of(mesh, hit["face_index"]), otherwise)
	return found


static func _material_of(mesh: ArrayMesh, face: int) -> String:
	var corners: int = 0
	for surface: int in mesh.get_surface_count():
		var indices: int = mesh.surface_get_array_index_len(surface)
		corners += indices if indices > 0 else mesh.surface_get_array_len(surface)
		if 3 * face < corners:
			var material: Material = mesh.surface_get_material(surface)
			return material.resource_name if material != null else ""
	return ""
