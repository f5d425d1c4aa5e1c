class_name StencilfootObstacle
extends RefCounted
## Triangles to cast rays and spheres at. It uses no physics, which may be busy on another thread
## and holds only so many bodies.

## A box of the tree is split when a sphere first meets it, down to this many triangles.
const FEW: int = 6

var _faces: PackedVector3Array
var _mesh := TriangleMesh.new()
## The tree, with each box's triangles, or else the first of its two halves.
var _boxes: Array[AABB] = []
var _members: Array[PackedInt32Array] = []
var _halves := PackedInt32Array()


func _init(faces: PackedVector3Array) -> void:
	_faces = faces
	_mesh.create_from_faces(faces)


func meets_ray(from: Vector3, to: Vector3) -> bool:
	return not _mesh.intersect_segment(from, to).is_empty()


## Whether a sphere touches it on its way.
func meets_sphere(from: Vector3, to: Vector3, radius: float) -> bool:
	if meets_ray(from, to):
		return true
	if _boxes.is_empty():
		_add_box(PackedInt32Array(range(0, _faces.size(), 3)))
	var waiting: Array[int] = [0]
	while not waiting.is_empty():
		var box: int = waiting.pop_back()
		if _boxes[box].grow(radius).intersects_segment(from, to) == null:
			continue
		if _members[box].size() > FEW:
			_split(box)
		if _halves[box] > 0:
			waiting.append_array([_halves[box], _halves[box] + 1])
		for first: int in _members[box]:
			if _passes_within(first, from, to, radius):
				return true
	return false


func _add_box(members: PackedInt32Array) -> void:
	var box := AABB(_faces[members[0]], Vector3.ZERO)
	for first: int in members:
		box = box.expand(_faces[first]).expand(_faces[first + 1]).expand(_faces[first + 2])
	_boxes.append(box)
	_members.append(members)
	_halves.append(0)


func _split(box: int) -> void:
	var axis: int = _boxes[box].get_longest_axis_index()
	var middle: float = 3.0 * _boxes[box].get_center()[axis]
	var all: PackedInt32Array = _members[box]
	var low := PackedInt32Array()
	var high := PackedInt32Array()
	for first: int in all:
		var is_low: bool = (_faces[first] + _faces[first + 1] + _faces[first + 2])[axis] < middle
		(low if is_low else high).append(first)
	if low.is_empty() or high.is_empty():
		low = all.slice(0, all.size() >> 1)
		high = all.slice(all.size() >> 1)
	_members[box] = PackedInt32Array()
	_halves[box] = _boxes.size()
	_add_box(low)
	_add_box(high)


## For a segment that does not go through the triangle.
func _passes_within(first: int, from: Vector3, to: Vector3, radius: float) -> bool:
	var a: Vector3 = _faces[first]
	var b: Vector3 = _faces[first + 1]
	var c: Vector3 = _faces[first + 2]
	var across: Vector3 = (b - a).cross(c - a).normalized() * radius
	for end: Vector3 in [from, to]:
		if Geometry3D.segment_intersects_triangle(end - across, end + across, a, b, c) != null:
			return true
	for side: int in 3:
		var nearest: PackedVector3Array = Geometry3D.get_closest_points_between_segments(
			from, to, _faces[first + side], _faces[first + (side + 1) % 3]
		)
		if nearest[0].distance_to(nearest[1]) <= radius:
			return true
	return false
