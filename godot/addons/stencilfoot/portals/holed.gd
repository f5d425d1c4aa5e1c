extends RefCounted
## Collision shapes with a gate's opening cut out of them. All is in the gate's frame.

const Gate := preload("gate.gd")
## A floor that is level with the sill must not leave an edge to catch on.
const SLACK: float = 0.02
const MOST_SIDES: int = 16

## The hole is below all of these.
var _sides: Array[Plane] = [Plane(Vector3.BACK, Gate.SKIN)]
## What is outside this may be left out.
var _near: AABB


func _init(gate: Gate, near: AABB) -> void:
	_near = near
	var hull: PackedVector2Array = gate.hull
	for side: int in range(0, hull.size(), ceili(float(hull.size()) / MOST_SIDES)):
		var out: Vector2 = (hull[(side + 1) % hull.size()] - hull[side]).orthogonal().normalized()
		_sides.append(Plane(Vector3(out.x, out.y, 0.0), out.dot(hull[side]) + SLACK))
	if hull.size() > MOST_SIDES:
		var half: Vector2 = gate.portal.size / 2.0
		for out: Vector2 in [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]:
			_sides.append(Plane(Vector3(out.x, out.y, 0.0), half.dot(out.abs()) + SLACK))


## What is left of one of the physics server's shapes at [param place].
func pieces_of(shape: RID, place: Transform3D) -> Array[Shape3D]:
	var data: Variant = PhysicsServer3D.shape_get_data(shape)
	var type: PhysicsServer3D.ShapeType = PhysicsServer3D.shape_get_type(shape)
	if type == PhysicsServer3D.SHAPE_CONCAVE_POLYGON:
		return _surface(place * (data["faces"] as PackedVector3Array), data["backface_collision"])
	if type == PhysicsServer3D.SHAPE_HEIGHTMAP:
		return _surface(place * _faces_of_heights(data, place.affine_inverse() * _near), false)
	return _solids(place * _corners_of(type, data, place.affine_inverse() * _near))


## Of a large shape only the part that is [param near], since Jolt rounds a hull by its size.
static func _corners_of(type: int, data: Variant, near: AABB) -> PackedVector3Array:
	var corners := PackedVector3Array()
	match type:
		PhysicsServer3D.SHAPE_CONVEX_POLYGON:
			corners = data
		PhysicsServer3D.SHAPE_BOX:
			for corner: int in 8:
				corners.append(AABB(-data, 2.0 * data).intersection(near).get_endpoint(corner))
		PhysicsServer3D.SHAPE_WORLD_BOUNDARY:
			var plane: Plane = data
			var slab := AABB(
				Vector3(-0.5, -1, -0.5) * near.size.length(), Vector3.ONE * near.size.length()
			)
			var turn := Quaternion(Vector3.UP, plane.normal)
			for corner: int in 8:
				corners.append(plane.project(near.get_center()) + turn * slab.get_endpoint(corner))
		PhysicsServer3D.SHAPE_SPHERE:
			corners = _round_corners(data, 2.0 * data, data)
		PhysicsServer3D.SHAPE_CAPSULE:
			corners = _round_corners(data["radius"], data["height"], data["radius"])
		PhysicsServer3D.SHAPE_CYLINDER:
			corners = _round_corners(data["radius"], data["height"], 0.0)
	return corners


## [param cap] is how high each rounded end is.
static func _round_corners(radius: float, height: float, cap: float) -> PackedVector3Array:
	var corners := PackedVector3Array()
	for ring: int in 3 if cap > 0.0 else 1:
		for step: int in 16:
			var around: Vector2 = Vector2.from_angle(step * TAU / 16.0) * radius * cos(0.6 * ring)
			var up: float = height / 2.0 - cap + cap * sin(0.6 * ring)
			corners.append_array(
				[Vector3(around.x, up, around.y), Vector3(around.x, -up, around.y)]
			)
	return corners


static func _faces_of_heights(data: Dictionary, near: AABB) -> PackedVector3Array:
	var size := Vector2i(data["width"], data["depth"])
	var heights: Variant = data["heights"]
	var middle := Vector2(size - Vector2i.ONE) / 2.0
	var first := Vector2i(Vector2(near.position.x, near.position.z) + middle).maxi(0)
	var last := Vector2i((Vector2(near.end.x, near.end.z) + middle).ceil()).min(size - Vector2i.ONE)
	var faces := PackedVector3Array()
	for z: int in range(first.y, last.y):
		for x: int in range(first.x, last.x):
			for corner: int in [0, 1, 2, 1, 3, 2]:
				var at := Vector2i(x + (corner & 1), z + (corner >> 1))
				var height: float = heights[at.y * size.x + at.x]
				faces.append(Vector3(at.x - middle.x, height, at.y - middle.y))
	return faces


## The part of a convex solid outside each side of the hole. They overlap, which does no harm.
func _solids(corners: PackedVector3Array) -> Array[Shape3D]:
	var pieces: Array[Shape3D] = []
	for side: Plane in _sides:
		var kept: Array = Array(corners).filter(side.is_point_over)
		var piece := ConvexPolygonShape3D.new()
		if kept.size() == corners.size():
			piece.points = corners
			return [piece]
		if not kept.any(func(corner: Vector3) -> bool: return side.distance_to(corner) > 0.005):
			continue
		var points := PackedVector3Array(kept)
		for lost: Vector3 in corners:
			for corner: Vector3 in kept if not side.is_point_over(lost) else []:
				var above: float = side.distance_to(corner)
				points.append(corner.lerp(lost, above / (above - side.distance_to(lost))))
		piece.points = points
		pieces.append(piece)
	return pieces


func _surface(faces: PackedVector3Array, has_two_sides: bool) -> Array[Shape3D]:
	var kept := PackedVector3Array()
	for at: int in range(0, faces.size(), 3):
		if _near.intersects(
			AABB(faces[at], Vector3.ZERO).expand(faces[at + 1]).expand(faces[at + 2])
		):
			kept.append_array(_outside(faces.slice(at, at + 3)))
	if kept.is_empty():
		return []
	var surface := ConcavePolygonShape3D.new()
	surface.backface_collision = has_two_sides
	surface.set_faces(kept)
	return [surface]


func _outside(triangle: PackedVector3Array) -> PackedVector3Array:
	var faces := PackedVector3Array()
	var rest: PackedVector3Array = triangle
	for side: Plane in _sides:
		var part: PackedVector3Array = Geometry3D.clip_polygon(rest, -side)
		for corner: int in range(2, part.size()):
			faces.append_array([part[0], part[corner - 1], part[corner]])
		rest = Geometry3D.clip_polygon(rest, side)
		if rest.size() < 3:
			return triangle
	return faces
