# Written by Stencilfoot, and replaced by its next export.
class_name StencilfootOccluders
extends Node
## What can block portals, in a physics space of its own, where the game never meets it.

var _level: StencilfootLevel
## In the level's frame, so that moving the level changes nothing.
var _world := World3D.new()
var _shapes: Array[Shape3D] = []
var _bodies: Dictionary[Node, RID] = {}
## For each portal, the bodies that cannot block it.
var _ignored: Dictionary[StencilfootPortal, Array] = {}
var _capsule := CapsuleShape3D.new()


func _init(level: StencilfootLevel) -> void:
	_level = level


func _ready() -> void:
	_build()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		clear()


## They are built again on the next cast.
func clear() -> void:
	for body: RID in _bodies.values():
		PhysicsServer3D.free_rid(body)
	_bodies.clear()
	_shapes.clear()
	_ignored.clear()


## Both ends are in the portal's frame.
func meets_ray(portal: StencilfootPortal, from: Vector3, to: Vector3) -> bool:
	var frame: Transform3D = _in_level(portal)
	var ray := PhysicsRayQueryParameters3D.create(frame * from, frame * to)
	ray.exclude = _ignored_by(portal)
	return not _world.direct_space_state.intersect_ray(ray).is_empty()


func meets_sphere(portal: StencilfootPortal, from: Vector3, to: Vector3) -> bool:
	_capsule.radius = portal.cast_radius
	_capsule.height = from.distance_to(to) + 2.0 * portal.cast_radius
	var along := Basis(Quaternion(Vector3.UP, from.normalized()))
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = _capsule
	query.transform = _in_level(portal) * Transform3D(along, (from + to) / 2.0)
	query.exclude = _ignored_by(portal)
	return not _world.direct_space_state.intersect_shape(query, 1).is_empty()


func _in_level(node: Node3D) -> Transform3D:
	return _level.global_transform.affine_inverse() * node.global_transform


func _ignored_by(portal: StencilfootPortal) -> Array[RID]:
	if _ignored.is_empty():
		_build()
	return _ignored[portal]


func _build() -> void:
	var layers := PackedStringArray()
	for portal: StencilfootPortal in _level.portals:
		layers.append_array(portal.occluders)
	for node: Node in _level.geometry.root.find_children("*", "MeshInstance3D", true, false):
		var holder: Node = StencilfootGeometry.holder_of(node)
		var instance := node as MeshInstance3D
		if _is_on(holder, layers) and StencilfootGeometry.extras_of(holder)["kind"] == "Object":
			_add(holder, _in_level(instance) * instance.mesh.get_faces())
	for portal: StencilfootPortal in _level.portals:
		if _is_on(portal.contents, layers):
			_add(portal.contents, _in_level(portal) * StencilfootView.corners_of(portal))
	for portal: StencilfootPortal in _level.portals:
		var ignored: Array[RID] = []
		for holder: Node in _bodies:
			if not _can_block(holder, portal):
				ignored.append(_bodies[holder])
		_ignored[portal] = ignored


func _is_on(holder: Node, layers: PackedStringArray) -> bool:
	var extras: Dictionary = StencilfootGeometry.extras_of(holder)
	return extras.get("visible", false) and layers.has(extras["layer"])


func _can_block(holder: Node, portal: StencilfootPortal) -> bool:
	for hidden: Node in portal.hidden_nodes():
		if hidden == holder or hidden.is_ancestor_of(holder):
			return false
	var is_beside: bool = _level.rooms.room_of(holder) == portal.room()
	return holder != portal.contents and is_beside and _is_on(holder, portal.occluders)


func _add(holder: Node, faces: PackedVector3Array) -> void:
	var shape := ConcavePolygonShape3D.new()
	shape.backface_collision = true
	shape.set_faces(faces)
	_shapes.append(shape)
	if not _bodies.has(holder):
		_bodies[holder] = PhysicsServer3D.body_create()
		PhysicsServer3D.body_set_mode(_bodies[holder], PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(_bodies[holder], shape.get_rid())
	PhysicsServer3D.body_set_space(_bodies[holder], _world.space)
