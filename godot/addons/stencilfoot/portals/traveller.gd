extends RefCounted
## A character or a rigid body, as portals see it. It is through when its middle is.

const Gate := preload("gate.gd")
const Heading := preload("heading.gd")
## A longer move than this, and than its speed explains, is the game's own teleport.
const LONGEST_STEP: float = 3.0
## In radians a second.
const RIGHTING_SPEED: float = 6.0

var body: PhysicsBody3D
var room: StencilfootPortal
## The way back through the gate that it came by, until it is clear of that.
var arrival: Gate
## The gate that it is on its way into, or out of.
var gate: Gate
## One that it has come through from behind, until it is clear of that.
var passed: Gate
## Around its shapes, in its own frame.
var bounds: AABB
## Where it was a tick ago.
var before: Transform3D
## Null for a rigid body.
var heading: Heading

var _is_known: bool = false
var _is_righting: bool = false
var _ignored: Array[RID] = []


func _init(node: PhysicsBody3D, in_room: StencilfootPortal) -> void:
	body = node
	room = in_room


static func is_one(node: Node) -> bool:
	return node is CharacterBody3D or node is RigidBody3D


## Whether portals have anything to do with it in this tick.
func is_astir() -> bool:
	if not _is_known:
		_is_known = true
		measure()
		before = body.global_transform
		if body is CharacterBody3D:
			heading = Heading.new(body)
			before.origin -= (body as CharacterBody3D).get_position_delta()
		return true
	return gate != null or _is_righting or before != body.global_transform or velocity()


func measure() -> void:
	var boxes: Array[AABB] = []
	for holder: int in body.get_shape_owners():
		for index: int in body.shape_owner_get_shape_count(holder):
			if not body.is_shape_owner_disabled(holder):
				var outline: Mesh = body.shape_owner_get_shape(holder, index).get_debug_mesh()
				boxes.append(body.shape_owner_get_transform(holder) * outline.get_aabb())
	bounds = boxes[0] if not boxes.is_empty() else AABB()
	for box: AABB in boxes:
		bounds = bounds.merge(box)


func centre() -> Vector3:
	return body.global_transform * bounds.get_center()


## Between ticks, where the game interpolates.
func drawn_centre() -> Vector3:
	return body.get_global_transform_interpolated() * bounds.get_center()


func radius() -> float:
	return (body.global_transform * bounds).size.length() / 2.0


func velocity() -> Vector3:
	return body.get(&"velocity" if body is CharacterBody3D else &"linear_velocity")


## Where its middle set out from in this tick.
func start_of_move(delta: float) -> Vector3:
	var start: Vector3 = before * bounds.get_center()
	return centre() if is_teleport(start.distance_to(centre()), delta) else start


func is_teleport(distance: float, seconds: float) -> bool:
	return distance > LONGEST_STEP + 2.0 * velocity().length() * seconds


## With what it was a tick ago, so that interpolation carries on unbroken.
static func move_unseen(node: Node3D, by: Transform3D, was: Transform3D) -> void:
	var now: Transform3D = node.global_transform
	node.global_transform = by * was
	node.reset_physics_interpolation()
	node.global_transform = by * now
	node.force_update_transform()


func go_through(way: Gate) -> void:
	room = way.far_room
	arrival = way.reversed()
	passed = null
	if way.portal.link == null:
		return
	var character := body as CharacterBody3D
	var rigid := body as RigidBody3D
	var turn: Basis = way.beyond.basis
	var stands: bool = character != null or rigid.lock_rotation
	_is_righting = way.portal.rights_bodies and stands and (_is_righting or _tilt() < 0.01)
	move_unseen(body, way.beyond, before)
	if character == null:
		rigid.linear_velocity = turn * rigid.linear_velocity
		rigid.angular_velocity = turn * rigid.angular_velocity
		return
	character.velocity = turn * character.velocity
	if not way.portal.rights_bodies:
		character.up_direction = turn * character.up_direction


## Turns it a little towards upright, about its middle, and gives that move.
func right(delta: float) -> Transform3D:
	var tilt: float = _tilt() if _is_righting else 0.0
	_is_righting = tilt > RIGHTING_SPEED * delta
	if tilt < 1e-5:
		return Transform3D.IDENTITY
	var axis: Vector3 = body.global_basis.y.normalized().cross(_up())
	# Upside down, it rolls, and so keeps its heading.
	axis = axis if axis.length() > 1e-3 or tilt < 1.0 else body.global_basis.z
	var turn := Basis(axis.normalized(), minf(tilt, RIGHTING_SPEED * delta))
	var move := Transform3D(turn, centre() - turn * centre())
	body.global_transform = move * body.global_transform
	return move


## From now on it collides with all but these bodies.
func ignore_only(bodies: Array[RID]) -> void:
	for other: RID in _ignored:
		if not bodies.has(other):
			PhysicsServer3D.body_remove_collision_exception(body.get_rid(), other)
	for other: RID in bodies:
		if not _ignored.has(other):
			PhysicsServer3D.body_add_collision_exception(body.get_rid(), other)
	_ignored = bodies


func _up() -> Vector3:
	return (body as CharacterBody3D).up_direction if body is CharacterBody3D else Vector3.UP


func _tilt() -> float:
	return body.global_basis.y.angle_to(_up())
