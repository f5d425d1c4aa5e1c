extends Node
## Takes the game's own levels out of its world while the player is among a portal's contents.

const Drawn := preload("../level/drawn.gd")
const Passage := preload("passage.gd")
const Traveller := preload("traveller.gd")
const EVERYWHERE: float = 1e5

var _level: StencilfootLevel
## Where they are, or null for the game's world.
var _world: World3D
## A [GridMap] tells nobody its instances, so it is hidden, and these are drawn in its place.
var _hidden: Array = []
var _copies: Array[RID] = []
var _kept: Array[MultiMesh] = []
## Bodies that have no node: a [GridMap]'s, a CSG shape's, a terrain's.
var _bodies: Dictionary[RID, int] = {}
var _is_search_due: bool = false


func _init(level: StencilfootLevel) -> void:
	_level = level


func _exit_tree() -> void:
	put_in(_level.get_world_3d())


func _physics_process(_delta: float) -> void:
	if not _is_search_due:
		return
	_is_search_due = false
	var query: PhysicsShapeQueryParameters3D = Passage.box_query(Vector3.ONE * EVERYWHERE)
	var space: PhysicsDirectSpaceState3D = _level.get_world_3d().direct_space_state
	var hits: Array[Dictionary] = space.intersect_shape(query)
	while not hits.is_empty():
		var met: Array[RID] = query.exclude
		for hit: Dictionary in hits:
			met.append(hit["rid"])
			if hit["collider"] is not CollisionObject3D and _is_staged(hit["collider"] as Node):
				_bodies[hit["rid"]] = hit["collider_id"]
		query.exclude = met
		hits = space.intersect_shape(query)
	for body: RID in _bodies:
		PhysicsServer3D.body_set_space(body, _world.space)


func put_in(world: World3D) -> void:
	var far: World3D = world if world != _level.get_world_3d() else null
	if far == _world:
		return
	_world = far
	_is_search_due = far != null and not _level.parts.roots().is_empty()
	for body: RID in _bodies:
		if is_instance_id_valid(_bodies[body]):
			PhysicsServer3D.body_set_space(body, world.space)
	for node: Variant in _hidden.filter(is_instance_valid):
		node.visible = true
	for copy: RID in _copies:
		RenderingServer.free_rid(copy)
	_bodies = {}
	_hidden = []
	_copies = []
	_kept = []
	for root: Node in _level.parts.roots():
		_move(root, world)


func _is_staged(node: Node) -> bool:
	var holds_it := func(root: Node) -> bool: return root == node or root.is_ancestor_of(node)
	return node != null and _level.parts.roots().any(holds_it)


func _move(node: Node, world: World3D) -> void:
	var stays: bool = node is Camera3D or node is DirectionalLight3D or node is Viewport
	if stays or node is StencilfootLevel or Traveller.is_one(node) or not node.is_inside_tree():
		return
	StencilfootRooms.house(node, world)
	if node.is_class("GridMap") and _world != null and (node as Node3D).is_visible_in_tree():
		_stand_in_for(node)
	for child: Node in node.get_children():
		_move(child, world)


func _stand_in_for(grid: Node3D) -> void:
	var drawn: Dictionary[Mesh, Array] = Drawn.meshes_of(grid)
	for mesh: Mesh in drawn:
		_kept.append(Drawn.multimesh_of(mesh, drawn[mesh]))
		_copies.append(RenderingServer.instance_create2(_kept[-1].get_rid(), _world.scenario))
		RenderingServer.instance_set_transform(_copies[-1], grid.global_transform)
	grid.visible = false
	_hidden.append(grid)
