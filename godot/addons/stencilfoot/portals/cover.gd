extends RefCounted
## Finds out whether walls hide the whole of a window. It takes one triangle's shadow after another
## off the opening, so it never hides one that shows through a gap.

const Drawn := preload("../level/drawn.gd")
const MOST_RAYS: int = 24
## A finer mesh is no wall, and would take long to prepare.
const MOST_CORNERS: int = 20000
## What is nearer to the window than this may be what it stands on.
const CLEARANCE: float = 0.05
## Neighbouring triangles overlap by this, so that no sliver is left between them.
const SEAM: float = 1e-4

## By the ids of meshes. Null for one that is too fine.
var _triangles: Dictionary[int, TriangleMesh] = {}
var _faces: Dictionary[int, PackedVector3Array] = {}


## [param window] is a convex polygon in the world.
func hides(window: PackedVector3Array, camera: Camera3D, eye: Vector3) -> bool:
	var left: Array[PackedVector3Array] = [window]
	for ray: int in MOST_RAYS:
		var piece: PackedVector3Array = left.pop_back()
		var middle := Vector3.ZERO
		for corner: Vector3 in piece:
			middle += corner / piece.size()
		var from: Vector3 = eye.move_toward(middle, 2.0 * camera.near)
		var wall: PackedVector3Array = _wall_between(
			from, middle.move_toward(from, CLEARANCE), camera
		)
		if wall.is_empty():
			return false
		for side: Plane in _shadow_of(wall, eye):
			var outside: PackedVector3Array = Geometry3D.clip_polygon(piece, -side)
			if outside.size() > 2:
				left.append(outside)
			piece = Geometry3D.clip_polygon(piece, side)
		if left.is_empty():
			return true
	return false


## The planes that it is below.
static func _shadow_of(triangle: PackedVector3Array, eye: Vector3) -> Array[Plane]:
	var planes: Array[Plane] = []
	for corner: int in 3:
		var side := Plane(eye, triangle[corner], triangle[(corner + 1) % 3])
		side = -side if side.is_point_over(triangle[(corner + 2) % 3]) else side
		planes.append(Plane(side.normal, side.d + SEAM))
	planes.append(Plane(triangle[0], triangle[1], triangle[2]))
	return planes


## An opaque triangle that faces the eye, or nothing.
func _wall_between(from: Vector3, to: Vector3, camera: Camera3D) -> PackedVector3Array:
	# This reaches the renderer's own tree of what it draws, doors that move included.
	for id: int in RenderingServer.instances_cull_ray(from, to, camera.get_world_3d().scenario):
		var node := instance_from_id(id) as GeometryInstance3D
		if not (node is MeshInstance3D or node is CSGShape3D) or not _is_solid(node, camera):
			continue
		var drawn: Dictionary[Mesh, Array] = Drawn.meshes_of(node)
		for mesh: Mesh in drawn:
			var triangles: TriangleMesh = _triangles_of(mesh)
			var place: Transform3D = node.global_transform
			if triangles == null or place.basis.determinant() <= 0.0 or not _is_opaque(node, mesh):
				continue
			var hit: Dictionary = triangles.intersect_segment(
				place.affine_inverse() * from, place.affine_inverse() * to
			)
			var first: int = 3 * hit.get("face_index", -1)
			if first >= 0:
				var wall: PackedVector3Array = (
					place * _faces[mesh.get_instance_id()].slice(first, first + 3)
				)
				if Plane(wall[0], wall[1], wall[2]).is_point_over(from):
					return wall
	return PackedVector3Array()


static func _is_solid(node: GeometryInstance3D, camera: Camera3D) -> bool:
	var is_posed: bool = node is MeshInstance3D and node.call("get_skin_reference") != null
	var is_faint: bool = node.transparency > 0.0 or node.visibility_range_end > 0.0
	var is_seen: bool = node.is_visible_in_tree() and node.layers & camera.cull_mask != 0
	return is_seen and not is_posed and not is_faint


static func _is_opaque(node: GeometryInstance3D, mesh: Mesh) -> bool:
	for surface: int in mesh.get_surface_count():
		var material: Material = Drawn.material_of(node, mesh, surface)
		var standard := material as BaseMaterial3D
		if material != null and (standard == null or not _is_plain(standard)):
			return false
	return true


static func _is_plain(material: BaseMaterial3D) -> bool:
	var unusual: Array[String] = [
		"transparency", "blend_mode", "billboard_mode", "distance_fade_mode", "refraction_enabled"
	]
	return material.cull_mode != BaseMaterial3D.CULL_FRONT and not unusual.any(material.get)


func _triangles_of(mesh: Mesh) -> TriangleMesh:
	var id: int = mesh.get_instance_id()
	if not _triangles.has(id):
		_triangles[id] = null
		var corners: int = 0
		for surface: int in mesh.get_surface_count() if mesh is ArrayMesh else 0:
			corners += (mesh as ArrayMesh).surface_get_array_len(surface)
		if corners <= MOST_CORNERS and mesh is not ImmediateMesh:
			_triangles[id] = mesh.generate_triangle_mesh()
			_faces[id] = mesh.get_faces()
			mesh.changed.connect(_forget.bind(id), CONNECT_ONE_SHOT)
	return _triangles[id]


func _forget(id: int) -> void:
	_triangles.erase(id)
