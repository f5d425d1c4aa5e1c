extends RefCounted
## Where one camera's picture is drawn from. The camera's node stays with the body that it follows,
## and the picture goes through a portal when the eye itself does.

const Gate := preload("gate.gd")
const Leader := preload("leader.gd")
const Rays := preload("rays.gd")
const Traveller := preload("traveller.gd")
## A camera nearer than this to its body's middle looks out of the body, and is never steered.
const IN_THE_HEAD: float = 1.2
## How far inside the outline a steered line of sight passes.
const INSET: float = 0.15
## A line of sight that misses the opening by more is shortened, in metres a second.
const LONG_MISS: float = 0.6
const REELING: float = 8.0
## An eye that is nearer to a window would see it edge on.
const CLEARANCE: float = StencilfootView.NEAREST
## In seconds: how long after a crossing a camera is watched for a jump, how long one is smoothed
## over, and how long a camera that was left behind is waited for.
const WATCH: float = 0.12
const EASE: float = 0.6
const PATIENCE: float = 2.0

var leader := Leader.new()
## Where the picture is drawn from, if there is a leader.
var eye: Transform3D
var room: StencilfootPortal

var _level: StencilfootLevel
## Those between the body and the eye, from the body on.
var _gates: Array[Gate] = []
## The last pose on the body's side: its turn, and where the body was before it.
var _turn := Quaternion.IDENTITY
var _place := Vector3.ZERO
var _watching: float = 0.0
## From 0 to 1 while the picture eases from that pose to the camera's.
var _eased: float = 1.0
var _waited: float = 0.0
var _reeled: float = 0.0
var _hero := Vector3.ZERO
var _has_eye: bool = false


func _init(level: StencilfootLevel) -> void:
	_level = level


func update(camera: Camera3D, travellers: Dictionary[Node, Traveller], delta: float) -> void:
	if _gates.is_empty() and _eased >= 1.0 and _watching <= 0.0 or not _has_leader(travellers):
		leader.watch(camera, travellers, delta)
	if leader.traveller == null:
		forget()
		return
	var hero: Vector3 = leader.traveller.drawn_centre()
	if leader.traveller.is_teleport(hero.distance_to(_hero), delta):
		forget()
	_hero = hero
	var pose: Transform3D = _smoothed(camera.get_camera_transform(), hero, delta)
	var steered: Transform3D = _steered(pose, hero, delta)
	var count: int = _gates.size()
	var shift: Transform3D = _shift_for(steered.origin)
	if _gates.size() < count and steered != pose:
		_hold(steered, hero)
		_start_easing()
	elif _gates.size() == count and _has_eye:
		shift = _enter_gate(shift * hero, shift * steered.origin) * shift
	eye = _off_the_planes(shift * steered)
	_has_eye = true


func forget() -> void:
	_gates = []
	_eased = 1.0
	_watching = 0.0
	_has_eye = false


## Its leader has just gone through.
func follow_through(gate: Gate) -> void:
	if not _gates.is_empty() and _gates[0].is_like(gate):
		_gates.pop_front()
	else:
		_gates.push_front(gate.reversed())
	_hero = gate.beyond * _hero
	_turn = gate.beyond.basis.get_rotation_quaternion() * _turn
	if is_instance_valid(leader.rig) and gate.portal.link != null:
		Traveller.move_unseen(leader.rig, gate.beyond, leader.rig.global_transform)
		_watching = WATCH


## A spring arm that reaches through a gate meets what is beyond, and not the gate's wall.
func extend(arm: SpringArm3D) -> void:
	var from: Vector3 = arm.global_position
	var to: Vector3 = arm.to_global(Vector3.BACK * arm.spring_length)
	var gate: Gate = _gates[0] if not _gates.is_empty() else null
	if gate == null:
		gate = Gate.first_entered(_ways_from(leader.traveller.room), from, to)
		var stop: Vector3 = arm.to_global(Vector3.BACK * arm.get_hit_length())
		if gate == null or gate.height_of(stop) > IN_THE_HEAD / 2.0:
			return
	if gate.height_of(to) >= 0.0:
		return
	var start: Vector3 = Rays.past(gate, from, to)
	var query := PhysicsRayQueryParameters3D.create(
		gate.beyond * start, gate.beyond * to, arm.collision_mask, [leader.traveller.body.get_rid()]
	)
	var hit: Dictionary = Rays.cast(_level, query, gate.far_room)
	var length: float = arm.spring_length
	if not hit.is_empty() and hit["portals"].is_empty():
		length = (gate.beyond * from).distance_to(hit["position"]) - maxf(arm.margin, INSET)
	for child: Node in arm.get_children():
		if child is Node3D:
			(child as Node3D).position = Vector3.BACK * length


func _has_leader(travellers: Dictionary[Node, Traveller]) -> bool:
	var one: Traveller = leader.traveller
	return one != null and is_instance_valid(one.body) and travellers.has(one.body)


func _ways_from(place: StencilfootPortal) -> Array[Gate]:
	var ways: Array[Gate] = _level.ways_from(place)
	if _gates.is_empty() and leader.traveller.arrival != null:
		ways.append(leader.traveller.arrival)
	return ways


## It drops the gates that the eye has come through.
func _shift_for(place: Vector3) -> Transform3D:
	var shift := Transform3D.IDENTITY
	room = leader.traveller.room
	for index: int in _gates.size():
		if _gates[index].height_of(shift * place) > 0.0:
			_gates.resize(index)
			break
		shift = _gates[index].beyond * shift
		room = _gates[index].far_room
	return shift


## Where the eye has gone through ahead of its body.
func _enter_gate(hero: Vector3, place: Vector3) -> Transform3D:
	var was_in_front := func(gate: Gate) -> bool:
		return gate.entered_at(eye.origin, place) < INF and gate.height_of(hero) > 0.0
	var gate: Gate = Gate.first_entered(_ways_from(room).filter(was_in_front), eye.origin, place)
	if gate == null:
		return Transform3D.IDENTITY
	_gates.append(gate)
	room = gate.far_room
	return gate.beyond


func _off_the_planes(pose: Transform3D) -> Transform3D:
	for gate: Gate in _level.ways_from(room):
		var height: float = gate.height_of(pose.origin)
		if absf(height) < CLEARANCE and gate.faces(pose.origin):
			pose.origin += gate.plane().normal * (CLEARANCE - height)
	return pose


func _hold(pose: Transform3D, hero: Vector3) -> void:
	_turn = pose.basis.get_rotation_quaternion()
	_place = pose.affine_inverse() * hero


func _start_easing() -> void:
	_eased = 0.0
	_waited = 0.0
	_watching = 0.0


## A script that keeps its own angle or focus undoes the crossing, and its camera jumps.
func _smoothed(actual: Transform3D, hero: Vector3, delta: float) -> Transform3D:
	var turn: Quaternion = actual.basis.get_rotation_quaternion()
	var place: Vector3 = actual.affine_inverse() * hero
	if _watching > 0.0 and (turn.angle_to(_turn) > 0.25 or place.distance_to(_place) > 1.0):
		_start_easing()
	_watching -= delta
	if _eased >= 1.0:
		_hold(actual, hero)
		return actual
	_waited += delta
	var weight: float = smoothstep(0.0, 1.0, _eased)
	if place.distance_to(_place) < _place.length() + 1.0 or _waited > PATIENCE:
		_eased += delta / EASE
	var basis := Basis(_turn.slerp(turn, weight))
	return Transform3D(basis, hero - basis * _place.lerp(place, weight))


## Swings the eye about the body, just enough to see it through the opening.
func _steered(pose: Transform3D, hero: Vector3, delta: float) -> Transform3D:
	var arm: Vector3 = pose.origin - hero
	if _gates.size() != 1 or arm.length() < IN_THE_HEAD:
		_reeled = 0.0
		return pose
	var gate: Gate = _gates[0]
	var start: Vector3 = gate.to_frame * hero
	var end: Vector3 = gate.to_frame * pose.origin
	var share: float = clampf(start.z / (start.z - end.z), 0.0, 1.0) if end.z < 0.0 else 1.0
	var crossing: Vector3 = start.lerp(end, share)
	var point := Vector2(crossing.x, crossing.y)
	var body: Vector3 = leader.traveller.bounds.size * (1.0 - share)
	var needed: Vector2 = Vector2(body.x, body.y) + Vector2.ONE * 2.0 * INSET
	var scale: Vector2 = (Vector2.ONE - needed / gate.portal.size).maxf(0.3)
	var inside: Vector2 = gate.nearest_to(point / scale) * scale
	var miss: float = inside.distance_to(point)
	if miss < 1e-4 and _reeled == 0.0:
		return pose
	_reeled += REELING * delta * float(miss > LONG_MISS or _reeled > 0.0)
	var through: Vector3 = gate.frame * Vector3(inside.x, inside.y, 0.0) - hero
	# A body that is still in the opening is seen from anywhere.
	var weight: float = smoothstep(0.0, 0.8, absf(start.z))
	var swing: Basis = _level_turn(arm, arm.normalized().lerp(through.normalized(), weight))
	var length: float = maxf(arm.length() - _reeled, minf(arm.length(), IN_THE_HEAD))
	return Transform3D(swing * pose.basis, hero + swing * arm.normalized() * length)


## It keeps the horizon level where it can.
static func _level_turn(from: Vector3, to: Vector3) -> Basis:
	if maxf(absf(from.normalized().y), absf(to.normalized().y)) > 0.95:
		return Basis(Quaternion(from, to))
	return Basis.looking_at(to) * Basis.looking_at(from).inverse()
