class_name StencilfootRooms
extends Node
## Keeps each portal's contents in a world of their own. A room is named by its portal, and the top
## of the level by [code]null[/code].
##
## Nodes are not moved in the tree, so paths to them hold. Only the servers are told where they are.

const FarSun := preload("far_sun.gd")
const Stages := preload("far_stages.gd")
const Twin := preload("../lines/twin.gd")

## The room that is in the game's own world.
var current: StencilfootPortal

var _level: StencilfootLevel
var _ground: StencilfootGround
var _portal_of_holder: Dictionary[Node, StencilfootPortal] = {}
var _worlds: Dictionary[StencilfootPortal, World3D] = {}
var _stages: Stages
var _sun := FarSun.new()


func _init(level: StencilfootLevel) -> void:
	_level = level
	_stages = Stages.new(level)
	add_child(_stages)
	for portal: StencilfootPortal in level.portals:
		_portal_of_holder[portal.contents] = portal


func _enter_tree() -> void:
	_ground = StencilfootGround.of(self)
	get_tree().node_added.connect(_on_node_added)
	if is_node_ready():
		make_current.call_deferred(current)


func _ready() -> void:
	_add_room(null, _level.environment)
	for portal: StencilfootPortal in _level.portals:
		_add_room(portal, portal.environment)
	make_current(null)
	for portal: StencilfootPortal in _level.portals:
		portal.contents.visible = portal.visible


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)
	if not is_instance_valid(_ground):
		return
	for room: StencilfootPortal in _worlds:
		_ground.put_in(marks_of(room), _ground.probe.world if room == null else null)
	_ground.current = marks_of(null)


func world_of(room: StencilfootPortal) -> World3D:
	return _level.get_world_3d() if room == current else _worlds[room]


func marks_of(room: StencilfootPortal) -> StencilfootGround.Room:
	return _ground.room_named(room.editor_name if room != null else "")


func environment_of(room: StencilfootPortal) -> Environment:
	return _worlds[room].environment


## The room that an imported node is in.
func room_of(node: Node) -> StencilfootPortal:
	var above: Node = node.get_parent()
	while above != null and not _portal_of_holder.has(above):
		above = above.get_parent()
	return _portal_of_holder.get(above)


func make_current(room: StencilfootPortal) -> void:
	current = room
	if not _level.portals.is_empty():
		for node: Node in _level.geometry.root.find_children("*", "Node3D", true, false):
			house(node, world_of(room_of(node)))
	_stages.put_in(world_of(null))
	for own: StencilfootPortal in _worlds:
		_ground.put_in(marks_of(own), world_of(own))
	_ground.current = marks_of(room)


## A node and all below it.
func house_tree(node: Node, room: StencilfootPortal) -> void:
	if node is not Viewport:
		house(node, world_of(room))
		for child: Node in node.get_children():
			house_tree(child, room)


func light_by(sun: DirectionalLight3D) -> void:
	_sun.copy(sun)


func _add_room(room: StencilfootPortal, environment: Environment) -> void:
	_worlds[room] = World3D.new()
	_worlds[room].environment = environment
	if not _level.portals.is_empty():
		_sun.shine_in(_worlds[room])


static func house(node: Node, world: World3D) -> void:
	if node is VisualInstance3D and not node.has_meta(Twin.HOUSED):
		var instance: RID = (node as VisualInstance3D).get_instance()
		RenderingServer.instance_set_scenario(instance, world.scenario)
	elif node is PhysicsBody3D:
		PhysicsServer3D.body_set_space((node as PhysicsBody3D).get_rid(), world.space)
	elif node is Area3D:
		PhysicsServer3D.area_set_space((node as Area3D).get_rid(), world.space)


func _on_node_added(node: Node) -> void:
	if _level.holds(node) and room_of(node) != current:
		house(node, world_of(room_of(node)))
