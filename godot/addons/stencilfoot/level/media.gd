extends RefCounted
## Gives a level's objects the media that they have in the editor, as the metadata that
## [StencilfootGround] reads.

const Drawn := preload("drawn.gd")
const Probe := preload("../ground/probe.gd")
## In metres: how far a mesh may lie from its collision.
const REACH: float = 0.3


## Where no ground has a medium, all ground is left to [member StencilfootGround.medium].
static func name_them(level: StencilfootLevel) -> void:
	var objects: Dictionary[Node3D, Dictionary] = {}
	var has_media: bool = false
	for node: Node3D in level.geometry.named.values():
		var extras: Dictionary = StencilfootGeometry.extras_of(node)
		if extras.has("ground"):
			objects[node] = extras
			has_media = has_media or extras.has("medium") or extras.has("surfaces")
	for own: Node3D in objects:
		var extras: Dictionary = objects[own]
		var node: Node = _body_around(level.parts.node_of(own)) if extras.has("level") else own
		var is_plain: bool = extras["ground"] and not has_media
		var medium: String = "" if is_plain else StencilfootGround.NONE
		medium = extras.get("medium", medium) if extras["ground"] else medium
		if node == null or node.has_meta(Probe.METADATA) or medium == "":
			continue
		if extras.has("surfaces") and extras["ground"]:
			var drawers: Array = (
				level.parts.drawers_of(own) if extras.has("level") else _meshes_of(own)
			)
			node.set_meta(
				Probe.METADATA, _by_material.bind(drawers, {}, extras["surfaces"], medium)
			)
		else:
			node.set_meta(Probe.METADATA, medium)


## A game's mesh is often the only one under the body that it collides by.
static func _body_around(part: Node) -> Node:
	var body := part.get_parent() as StaticBody3D if part != null else null
	var is_alone: bool = (
		body != null and body.find_children("*", "MeshInstance3D", true, false) == [part]
	)
	return body if is_alone else part


static func _meshes_of(object: Node3D) -> Array:
	var is_its_own := func(node: Node) -> bool:
		return node is MeshInstance3D and StencilfootGeometry.holder_of(node) == object
	return ([object] + object.find_children("*", "MeshInstance3D", true, false)).filter(is_its_own)


## Collision knows no materials, so the drawn triangles are asked.
static func _by_material(
	point: Vector3, drawers: Array, known: Dictionary, surfaces: Dictionary, otherwise: String
) -> String:
	var found: String = otherwise
	var nearest: float = INF
	for node: Node3D in drawers.filter(is_instance_valid):
		var drawn: Dictionary[Mesh, Array] = (
			Drawn.meshes_of(node) if not known.has(node) else known[node]
		)
		known[node] = drawn
		for mesh: Mesh in drawn:
			for place: Transform3D in drawn[mesh]:
				var hit: Dictionary = _hit(mesh, node.global_transform * place, point)
				if not hit.is_empty() and hit["distance"] < nearest:
					nearest = hit["distance"]
					var material: Material = Drawn.material_of(
						node, mesh, _surface_of(mesh, hit["face_index"])
					)
					found = surfaces.get(Drawn.name_of(material), otherwise)
	return found


static func _hit(mesh: Mesh, place: Transform3D, point: Vector3) -> Dictionary:
	var top: Vector3 = place.affine_inverse() * (point + Vector3.UP * REACH)
	var bottom: Vector3 = place.affine_inverse() * (point + Vector3.DOWN * REACH)
	if mesh.get_aabb().grow(0.001).intersects_segment(top, bottom) == null:
		return {}
	var hit: Dictionary = mesh.generate_triangle_mesh().intersect_segment(top, bottom)
	if not hit.is_empty():
		hit["distance"] = point.distance_to(place * hit["position"])
	return hit


static func _surface_of(mesh: Mesh, face: int) -> int:
	var corners: int = 0
	var arrays := mesh as ArrayMesh
	for surface: int in mesh.get_surface_count() if arrays != null else 0:
		var indices: int = arrays.surface_get_array_index_len(surface)
		corners += indices if indices > 0 else arrays.surface_get_array_len(surface)
		if 3 * face < corners:
			return surface
	return 0
