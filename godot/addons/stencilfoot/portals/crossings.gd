extends Node
## Takes the game's bodies through the portals. It follows each from tick to tick, since an
## [Area3D] would report a fast one too late.

## It is already on the other side.
signal went_through(traveller: Traveller, gate: Gate)
signal righted(traveller: Traveller, move: Transform3D)
## All bodies are where they will be until the next tick.
signal settled

const Gate := preload("gate.gd")
const Passage := preload("passage.gd")
const Traveller := preload("traveller.gd")
## A wall opens for a body this far before it would touch.
const EARLY: float = 0.75

var travellers: Dictionary[Node, Traveller] = {}

var _level: StencilfootLevel
var _passages: Dictionary[Gate, Passage] = {}


func _init(level: StencilfootLevel) -> void:
	_level = level
	process_physics_priority = StencilfootLevel.LATE


func _enter_tree() -> void:
	if _level.portals.is_empty():
		return
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)
	for node: Node in get_tree().root.find_children("*", "PhysicsBody3D", true, false):
		_on_node_added(node)


func _exit_tree() -> void:
	if _level.portals.is_empty():
		return
	get_tree().node_added.disconnect(_on_node_added)
	get_tree().node_removed.disconnect(_on_node_removed)
	for node: Node in travellers.keys():
		_on_node_removed(node)
	_passages = {}


func _physics_process(delta: float) -> void:
	if travellers.is_empty() and _passages.is_empty():
		return
	_level.refresh_gates()
	var gates: Dictionary[StencilfootPortal, Array] = {}
	var busy: Array[Traveller] = []
	for traveller: Traveller in travellers.values():
		if not travellers.has(traveller.body) or not traveller.is_astir():
			continue
		if traveller.heading != null:
			traveller.heading.watch()
		if not gates.has(traveller.room):
			gates[traveller.room] = _level.gates_in(traveller.room)
		var near: Array[Gate] = _near(traveller, gates[traveller.room], delta)
		if not near.is_empty() or traveller.gate != null:
			busy.append(traveller)
			_follow(traveller, near, delta)
		if travellers.has(traveller.body):
			var move: Transform3D = traveller.right(delta)
			if move != Transform3D.IDENTITY:
				righted.emit(traveller, move)
			if traveller.heading != null:
				traveller.heading.settle()
			traveller.before = traveller.body.global_transform
	_open_walls(busy.filter(func(one: Traveller) -> bool: return travellers.has(one.body)), delta)
	settled.emit()


## After the room that is in the game's world has changed.
func house_all() -> void:
	for traveller: Traveller in travellers.values():
		_level.rooms.house_tree(traveller.body, traveller.room)


## When the game itself enters a room, its bodies come along.
func take_along(from: StencilfootPortal, to: StencilfootPortal) -> void:
	for traveller: Traveller in travellers.values():
		if traveller.room == from and not _level.holds(traveller.body):
			traveller.room = to
			traveller.arrival = null


func _near(traveller: Traveller, gates: Array[Gate], delta: float) -> Array[Gate]:
	var centre: Vector3 = traveller.centre()
	var reach: float = _reach_of(traveller, delta) + Traveller.LONGEST_STEP
	var near: Array[Gate] = []
	for gate: Gate in gates:
		if centre.distance_to(gate.frame.origin) < reach + gate.portal.size.length() / 2.0:
			near.append(gate)
	return near


func _reach_of(traveller: Traveller, delta: float) -> float:
	return traveller.radius() + EARLY + 2.0 * traveller.velocity().length() * delta


func _follow(traveller: Traveller, near: Array[Gate], delta: float) -> void:
	traveller.measure()
	var body: PhysicsBody3D = traveller.body
	var from: Vector3 = traveller.start_of_move(delta)
	var to: Vector3 = traveller.centre()
	var ways: Array[Gate] = near.filter(func(gate: Gate) -> bool: return gate.portal.leads_on())
	if traveller.arrival != null:
		ways.append(traveller.arrival)
	var way: Gate = Gate.first_entered(ways, from, to)
	if way != null:
		var room: StencilfootPortal = traveller.room
		traveller.go_through(way)
		if room != traveller.room:
			_level.rooms.house_tree(body, traveller.room)
		ways = _level.ways_from(traveller.room)
	for gate: Gate in near if way == null else []:
		if gate.entered_at(to, from) < INF:
			traveller.passed = gate
	traveller.gate = _gate_ahead(traveller, ways, delta)
	if way != null:
		went_through.emit(traveller, way)
		way.portal.body_crossed.emit(body, not way.is_back)
		return
	for gate: Gate in near:
		var is_from_front: bool = gate.entered_at(from, to) < INF
		if not gate.is_back and (is_from_front or gate.entered_at(to, from) < INF):
			gate.portal.body_crossed.emit(body, is_from_front)


## The nearest that it is in front of, and in the opening of or headed for.
func _gate_ahead(traveller: Traveller, ways: Array[Gate], delta: float) -> Gate:
	var centre: Vector3 = traveller.centre()
	var is_over := func(gate: Gate, reach: float) -> bool:
		var height: float = gate.height_of(centre)
		return height > -1e-4 and height < reach and gate.faces(centre)
	if traveller.passed != null and not is_over.call(traveller.passed, traveller.radius()):
		traveller.passed = null
	if traveller.arrival != null and is_over.call(traveller.arrival, traveller.radius()):
		return traveller.arrival
	var reach: float = _reach_of(traveller, delta)
	var soon: Vector3 = centre + traveller.velocity().normalized() * reach
	var nearest: Gate = null
	for gate: Gate in ways:
		var is_new: bool = gate != traveller.passed and gate != traveller.arrival
		if is_new and (is_over.call(gate, reach) or gate.entered_at(centre, soon) < INF):
			if nearest == null or gate.height_of(centre) < nearest.height_of(centre):
				nearest = gate
	traveller.arrival = null
	return nearest


func _open_walls(busy: Array[Traveller], delta: float) -> void:
	var reaches: Dictionary[Gate, float] = {}
	for traveller: Traveller in busy:
		if traveller.gate != null:
			var reach: float = _reach_of(traveller, delta) + traveller.radius()
			reaches[traveller.gate] = maxf(reaches.get(traveller.gate, 0.0), reach)
	for gate: Gate in _passages.keys():
		var world: World3D = _level.rooms.world_of(gate.near_room)
		if not reaches.has(gate) or not _passages[gate].serves(gate, world, reaches[gate]):
			_passages.erase(gate)
	for gate: Gate in reaches:
		if not _passages.has(gate):
			var world: World3D = _level.rooms.world_of(gate.near_room)
			# With room to spare, so that it need not be built again as a body speeds up.
			_passages[gate] = Passage.new(gate, world, 1.5 * reaches[gate], _copies_but(gate))
	for traveller: Traveller in busy:
		var ignored: Array[RID] = []
		if traveller.gate != null:
			ignored = _passages[traveller.gate].walls + _copies_but(traveller.gate)
		traveller.ignore_only(ignored)


## The copies of walls that were made for other gates have no hole at this one.
func _copies_but(gate: Gate) -> Array[RID]:
	var copies: Array[RID] = []
	for other: Gate in _passages:
		if other != gate:
			copies.append_array(_passages[other].copies)
	return copies


func _on_node_added(node: Node) -> void:
	if Traveller.is_one(node) and node.get_viewport().find_world_3d() == _level.get_world_3d():
		var rooms: StencilfootRooms = _level.rooms
		var room: StencilfootPortal = rooms.room_of(node) if _level.holds(node) else rooms.current
		travellers[node] = Traveller.new(node, room)


func _on_node_removed(node: Node) -> void:
	if travellers.has(node):
		travellers[node].ignore_only([])
		travellers.erase(node)
