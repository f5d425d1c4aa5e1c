class_name StencilfootOccluders
extends RefCounted
## What can block each portal. It is kept in the level's frame, so moving the level changes nothing.

const Drawn := preload("../level/drawn.gd")

## Grows whenever casts may give something else than they did.
var revision: int = 0

var _level: StencilfootLevel
## For each portal, its [StencilfootObstacle]s. Things that block the same portals share one.
var _obstacles: Dictionary[StencilfootPortal, Array] = {}


func _init(level: StencilfootLevel) -> void:
	_level = level
	# The game's CSG shapes have no meshes until the end of their first frame.
	if level.stages.is_empty():
		_build()


## They are built again on the next cast.
func clear() -> void:
	_obstacles.clear()
	revision += 1


## A ray, or a sphere with a [param radius]. Both ends are in the portal's frame.
func blocks(portal: StencilfootPortal, from: Vector3, to: Vector3, radius: float = 0.0) -> bool:
	if _obstacles.is_empty():
		_build()
	var frame: Transform3D = _in_level(portal)
	var start: Vector3 = frame * from
	var end: Vector3 = frame * to
	for obstacle: StencilfootObstacle in _obstacles[portal]:
		if (
			obstacle.meets_sphere(start, end, radius)
			if radius > 0.0
			else obstacle.meets_ray(start, end)
		):
			return true
	return false


func _in_level(node: Node3D) -> Transform3D:
	return _level.global_transform.affine_inverse() * node.global_transform


func _faces_of(node: Node3D) -> PackedVector3Array:
	var faces := PackedVector3Array()
	var drawn: Dictionary[Mesh, Array] = Drawn.meshes_of(node)
	for mesh: Mesh in drawn:
		var own: PackedVector3Array = mesh.get_faces()
		for place: Transform3D in drawn[mesh]:
			faces.append_array(_in_level(node) * place * own)
	return faces


func _build() -> void:
	var hidden: Dictionary[StencilfootPortal, Array] = {}
	for portal: StencilfootPortal in _level.portals:
		_obstacles[portal] = []
		if not portal.occluders.is_empty():
			hidden[portal] = portal.hidden_nodes()
	if hidden.is_empty():
		return
	var groups: Dictionary[Array, PackedVector3Array] = {}
	for node: Node in _level.geometry.root.find_children("*", "MeshInstance3D", true, false):
		var instance := node as MeshInstance3D
		var holder: Node = StencilfootGeometry.holder_of(node)
		var is_object: bool = StencilfootGeometry.extras_of(holder).get("kind") == "Object"
		var blocked: Array = _blocked_by(holder, hidden) if is_object else []
		if not blocked.is_empty() and instance.mesh != null:
			var faces: PackedVector3Array = _in_level(instance) * instance.mesh.get_faces()
			groups.get_or_add(blocked, PackedVector3Array()).append_array(faces)
	for stand_in: Node in _level.parts.stand_ins():
		var blocked: Array = _blocked_by(stand_in, hidden)
		for node: Node3D in _level.parts.drawers_of(stand_in) if not blocked.is_empty() else []:
			var holds_it := func(above: Node) -> bool:
				return above == node or above.is_ancestor_of(node)
			var is_blocked := func(portal: StencilfootPortal) -> bool:
				return not hidden[portal].any(holds_it)
			if _level.is_shown_but_for_portals(node):
				groups.get_or_add(blocked.filter(is_blocked), PackedVector3Array()).append_array(
					_faces_of(node)
				)
	for portal: StencilfootPortal in _level.portals:
		var faces: PackedVector3Array = (
			_in_level(portal) * StencilfootView.corners_of(portal.opening)
		)
		groups.get_or_add(_blocked_by(portal.contents, hidden), PackedVector3Array()).append_array(
			faces
		)
	for blocked: Array in groups:
		if not blocked.is_empty() and not groups[blocked].is_empty():
			var obstacle := StencilfootObstacle.new(groups[blocked])
			for portal: StencilfootPortal in blocked:
				_obstacles[portal].append(obstacle)


## The portals that a named node can block, of those that have what they hide in [param hidden].
func _blocked_by(holder: Node, hidden: Dictionary[StencilfootPortal, Array]) -> Array:
	var extras: Dictionary = StencilfootGeometry.extras_of(holder)
	var holds_it := func(node: Node) -> bool: return node == holder or node.is_ancestor_of(holder)
	var blocked: Array = []
	for portal: StencilfootPortal in hidden:
		if (
			extras.get("visible", false)
			and portal.occluders.has(extras["layer"])
			and holder != portal.contents
			and _level.rooms.room_of(holder) == portal.room()
			and not hidden[portal].any(holds_it)
		):
			blocked.append(portal)
	return blocked
