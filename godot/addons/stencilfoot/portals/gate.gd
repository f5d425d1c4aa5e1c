extends RefCounted
## One way through a portal. It is entered from +Z of its frame.

const Gate := preload("gate.gd")
const HALF_TURN := Transform3D(Basis(Vector3.LEFT, Vector3.UP, Vector3.FORWARD), Vector3.ZERO)
## A wall this near to the plane counts as behind it.
const SKIN: float = 0.02

var portal: StencilfootPortal
## Whether it is the way out of the contents, or back from the link.
var is_back: bool
var frame: Transform3D
var to_frame: Transform3D
## From behind it to where that is.
var beyond: Transform3D
var near_room: StencilfootPortal
var far_room: StencilfootPortal
## The opening's triangles.
var opening := PackedVector2Array()
## The convex outline around them, anticlockwise.
var hull := PackedVector2Array()


func _init(of_portal: StencilfootPortal, is_way_back: bool) -> void:
	portal = of_portal
	is_back = is_way_back
	opening = Transform2D(0.0, Vector2(-1 if is_back else 1, 1), 0.0, Vector2.ZERO) * portal.opening
	hull = Geometry2D.convex_hull(opening).slice(0, -1)


## The game may move a portal, or change its link, at any time.
func refresh() -> void:
	var is_link: bool = portal.link != null
	frame = portal.global_transform
	beyond = portal.transform_to_link() if is_link else Transform3D.IDENTITY
	near_room = portal.room()
	far_room = portal.link.room() if is_link else portal
	if is_back:
		frame = beyond * frame * HALF_TURN
		beyond = beyond.affine_inverse()
		far_room = near_room
		near_room = portal.link.room() if is_link else portal
	to_frame = frame.affine_inverse()


func reversed() -> Gate:
	return portal.way_in if is_back else portal.way_back


## The way back from a link is the way into it, where the two lead to each other.
func is_like(other: Gate) -> bool:
	var is_here: bool = frame.origin.distance_to(other.frame.origin) < SKIN
	var ahead: Vector3 = frame * Vector3.FORWARD
	return is_here and (beyond * ahead).distance_to(other.beyond * ahead) < SKIN


## How far a point is in front.
func height_of(point: Vector3) -> float:
	return (to_frame * point).z


func plane() -> Plane:
	return Plane(frame.basis.z.normalized(), frame.origin)


## Whether a point of its plane is in the opening.
func has(point: Vector2) -> bool:
	if absf(point.x) > portal.size.x / 2.0 or absf(point.y) > portal.size.y / 2.0:
		return false
	return nearest_to(point).distance_to(point) < 1e-4


## Whether a point of the world is straight before or behind the opening.
func faces(point: Vector3) -> bool:
	var place: Vector3 = to_frame * point
	return has(Vector2(place.x, place.y))


func nearest_to(point: Vector2) -> Vector2:
	var nearest := Vector2.INF
	for at: int in range(0, opening.size(), 3):
		if Geometry2D.point_is_inside_triangle(
			point, opening[at], opening[at + 1], opening[at + 2]
		):
			return point
		for side: int in 3:
			var on_side: Vector2 = Geometry2D.get_closest_point_to_segment(
				point, opening[at + side], opening[at + (side + 1) % 3]
			)
			if not nearest.is_finite() or point.distance_to(on_side) < point.distance_to(nearest):
				nearest = on_side
	return nearest


## The share of a line at which it goes through the opening from the front, or INF.
func entered_at(from: Vector3, to: Vector3) -> float:
	var start: Vector3 = to_frame * from
	var end: Vector3 = to_frame * to
	if start.z <= 0.0 or end.z > 0.0:
		return INF
	var share: float = start.z / (start.z - end.z)
	var point: Vector3 = start.lerp(end, share)
	return share if has(Vector2(point.x, point.y)) else INF


## The one of [param gates] that a line goes through first, if any.
static func first_entered(gates: Array[Gate], from: Vector3, to: Vector3) -> Gate:
	var first: Gate = null
	var least: float = INF
	for gate: Gate in gates:
		var share: float = gate.entered_at(from, to)
		if share < least:
			first = gate
			least = share
	return first
