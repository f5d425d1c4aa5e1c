extends RefCounted
## Lets bodies through what a gate stands on. They ignore those walls and meet copies with a hole in
## their place, since a wall is often one body with the floor.

const Gate := preload("gate.gd")
const Holed := preload("holed.gd")
## Jolt gives a result for each triangle.
const MOST_RESULTS: int = 16384
## The share of the opening in which walls are looked for, which leaves out a floor at its sill.
const CORE: float = 0.9
## The editor stands a portal up to 25 cm clear of its wall.
const GAP: float = 0.3

## The bodies behind the opening.
var walls: Array[RID] = []
var copies: Array[RID] = []

var _frame: Transform3D
var _reach: float
var _space: RID
## Where the walls' nodes were, by their ids.
var _places: Dictionary[int, Transform3D] = {}
var _shapes: Array[Shape3D] = []


## It holds as far as [param reach] around the opening. [param ignored] are other passages' copies.
func _init(gate: Gate, world: World3D, reach: float, ignored: Array[RID]) -> void:
	_frame = gate.frame
	_reach = reach
	_space = world.space
	var half := Vector3(gate.portal.size.x, gate.portal.size.y, 0.0) / 2.0
	var core := AABB(Vector3(-half.x * CORE, -half.y * CORE, -reach), half * 2.0 * CORE)
	core.size.z = reach + Gate.SKIN
	var near: AABB = AABB(-half, 2.0 * half).grow(reach)
	near.size.z += GAP
	var holed := Holed.new(gate, near)
	# Jolt meets a triangle only with a shape whose middle is in front of it.
	var astride: AABB = core
	astride.position.z = -GAP
	astride.size.z = 2.0 * (GAP + Gate.SKIN)
	for hit: Dictionary in _hits(world, core, ignored) + _hits(world, astride, ignored):
		if not walls.has(hit["rid"]) and _is_fixed(hit["collider"]):
			walls.append(hit["rid"])
			copies.append(_empty_copy(hit))
	var done: Dictionary[Array, bool] = {}
	for hit: Dictionary in _hits(world, near, ignored) if not walls.is_empty() else []:
		var wall: RID = hit["rid"]
		if walls.has(wall) and done.get_or_add([wall, hit["shape"]], true):
			done[[wall, hit["shape"]]] = false
			var place: Transform3D = (
				gate.to_frame
				* PhysicsServer3D.body_get_state(wall, PhysicsServer3D.BODY_STATE_TRANSFORM)
				* PhysicsServer3D.body_get_shape_transform(wall, hit["shape"])
			)
			var shape: RID = PhysicsServer3D.body_get_shape(wall, hit["shape"])
			for piece: Shape3D in holed.pieces_of(shape, place):
				_shapes.append(piece)
				PhysicsServer3D.body_add_shape(copies[walls.find(wall)], piece.get_rid())
	for copy: RID in copies:
		PhysicsServer3D.body_set_space(copy, _space)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for copy: RID in copies:
			PhysicsServer3D.free_rid(copy)


func serves(gate: Gate, world: World3D, reach: float) -> bool:
	for id: int in _places:
		var node := instance_from_id(id) as Node3D
		if node == null or not node.is_inside_tree() or node.global_transform != _places[id]:
			return false
	return reach <= _reach and gate.frame == _frame and world.space == _space


static func box_query(size: Vector3) -> PhysicsShapeQueryParameters3D:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = BoxShape3D.new()
	(query.shape as BoxShape3D).size = size
	# Physics on its own thread takes the size only once it is asked something.
	PhysicsServer3D.shape_get_data(query.shape.get_rid())
	return query


## A [GridMap], a CSG shape or a terrain is not a body itself.
static func _is_fixed(collider: Object) -> bool:
	return collider is StaticBody3D or not (collider is PhysicsBody3D or collider is SoftBody3D)


func _hits(world: World3D, box: AABB, ignored: Array[RID]) -> Array[Dictionary]:
	var query: PhysicsShapeQueryParameters3D = box_query(box.size)
	query.transform = _frame.translated_local(box.get_center())
	query.exclude = ignored
	return world.direct_space_state.intersect_shape(query, MOST_RESULTS)


func _empty_copy(hit: Dictionary) -> RID:
	var wall: RID = hit["rid"]
	var copy: RID = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(copy, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_set_state(copy, PhysicsServer3D.BODY_STATE_TRANSFORM, _frame)
	PhysicsServer3D.body_set_collision_layer(copy, PhysicsServer3D.body_get_collision_layer(wall))
	PhysicsServer3D.body_set_collision_mask(copy, PhysicsServer3D.body_get_collision_mask(wall))
	PhysicsServer3D.body_attach_object_instance_id(copy, hit["collider_id"])
	for setting: int in [PhysicsServer3D.BODY_PARAM_BOUNCE, PhysicsServer3D.BODY_PARAM_FRICTION]:
		PhysicsServer3D.body_set_param(copy, setting, PhysicsServer3D.body_get_param(wall, setting))
	if hit["collider"] is Node3D:
		_places[hit["collider_id"]] = (hit["collider"] as Node3D).global_transform
	return copy
