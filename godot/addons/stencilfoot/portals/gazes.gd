extends Node
## Has each of the game's cameras drawn from its own side of the portals.

const Crossings := preload("crossings.gd")
const Gate := preload("gate.gd")
const Gaze := preload("gaze.gd")
const Seen := preload("../level/seen.gd")
const Traveller := preload("traveller.gd")

var _level: StencilfootLevel
var _crossings: Crossings
## By the ids of their cameras, since the game may free those at any time.
var _gazes: Dictionary[int, Gaze] = {}
var _chosen: Dictionary[int, Node] = {}
var _shifted: Array[int] = []


func _init(level: StencilfootLevel, crossings: Crossings) -> void:
	_level = level
	_crossings = crossings
	crossings.went_through.connect(_on_went_through)
	crossings.righted.connect(_on_righted)
	crossings.settled.connect(_extend_arms)


func _enter_tree() -> void:
	RenderingServer.frame_pre_draw.connect(_place_pictures)


func _exit_tree() -> void:
	RenderingServer.frame_pre_draw.disconnect(_place_pictures)
	update([], 0.0)


func choose(camera: Camera3D, body: PhysicsBody3D) -> void:
	_chosen[camera.get_instance_id()] = body


func update(cameras: Array[Camera3D], delta: float) -> void:
	for id: int in _shifted:
		var camera := instance_from_id(id) as Camera3D
		if camera != null:
			camera.remove_meta(Seen.EYE)
			_draw_from_seen(camera)
	_shifted = []
	var known: Dictionary[int, Gaze] = _gazes
	_gazes = {}
	for camera: Camera3D in cameras:
		var id: int = camera.get_instance_id()
		var gaze: Gaze = known[id] if known.has(id) else Gaze.new(_level)
		_gazes[id] = gaze
		gaze.leader.chosen = _chosen[id] if is_instance_valid(_chosen.get(id)) else null
		gaze.update(camera, _crossings.travellers, delta)
		if gaze.leader.traveller != null and gaze.eye != camera.get_camera_transform():
			camera.set_meta(Seen.EYE, gaze.eye)
			_shifted.append(id)


## The room that a camera's picture is in.
func room_of(camera: Camera3D) -> StencilfootPortal:
	var gaze: Gaze = _gazes.get(camera.get_instance_id())
	return gaze.room if gaze != null and gaze.leader.traveller != null else _level.rooms.current


## The game has put its player somewhere else.
func forget() -> void:
	for gaze: Gaze in _gazes.values():
		gaze.forget()


## Only now has Godot told the renderer where the nodes are.
func _place_pictures() -> void:
	for id: int in _shifted.filter(is_instance_id_valid):
		_draw_from_seen(instance_from_id(id))


func _draw_from_seen(camera: Camera3D) -> void:
	if camera.is_inside_tree():
		RenderingServer.camera_set_transform(camera.get_camera_rid(), Seen.transform_of(camera))


func _on_went_through(traveller: Traveller, gate: Gate) -> void:
	for gaze: Gaze in _gazes.values():
		if gaze.leader.traveller == traveller:
			gaze.follow_through(gate)


func _on_righted(traveller: Traveller, move: Transform3D) -> void:
	for gaze: Gaze in _gazes.values():
		if gaze.leader.traveller == traveller and is_instance_valid(gaze.leader.rig):
			gaze.leader.rig.global_transform = move * gaze.leader.rig.global_transform


func _extend_arms() -> void:
	for id: int in _gazes:
		var above: Node = instance_from_id(id)
		while above != null and above is not SpringArm3D:
			above = above.get_parent()
		var leader: Traveller = _gazes[id].leader.traveller
		if above != null and above.is_inside_tree() and _crossings.travellers.find_key(leader):
			_gazes[id].extend(above)
