class_name StencilfootPortal
extends Node3D
## A doorway into its own contents or out of another portal, which hides things while the camera
## has a clear view of it. Its front is towards +Z.

## [member state] has changed.
signal state_changed(state: String)
## A body has gone through the opening. With a [member link], one that came from the front is
## already at the other end.
signal body_crossed(body: Node3D, is_from_front: bool)

## The camera is not on its front side.
const BEHIND: String = "behind"
## The camera is beyond [member max_distance].
const FAR: String = "far"
## Something on one of the [member occluders] layers is in the way.
const BLOCKED: String = "blocked"
## The camera has a clear view of its centre, and [member hides] are hidden.
const CLEAR: String = "clear"
## Casts stop this far short of it, so that the wall which holds it does not block it.
const CLEARANCE: float = 0.001
## Bodies are watched this far to each side.
const WATCHED: float = 1.5
## A body's origin is often at its feet, a little below the opening.
const STEP: float = 0.5
## How many places around the camera [member blend] asks, on a spiral that covers a disc evenly.
const PLACES: int = 128
const GOLDEN_ANGLE: float = PI * (3.0 - sqrt(5.0))

## Its name in the editor.
@export var editor_name: String
@export var size: Vector2 = Vector2.ONE
## The opening's triangles.
@export var opening: PackedVector2Array
## The editor's names of what it hides.
@export var hides: PackedStringArray
## The editor's layers that can block it.
@export var occluders: PackedStringArray
## Of the sphere that is cast from the camera; 0 for a ray.
@export var cast_radius: float = 0.0
@export var max_distance: float = INF
## What it hides dissolves while the camera is within this many metres of a change.
@export var blend: float = 0.0
## The portal that it looks and leads out of.
@export var link: StencilfootPortal
## How many links deep one sees.
@export var recursion: int = 5
## Whether a [CharacterBody3D] that walks in comes out of [member link].
@export var carries_bodies: bool = true
## What shows where the view through it ends.
@export var background: Color
## The sky and the light of its contents.
@export var environment: Environment
## The screen-space lines of its contents.
@export var lines: ShaderMaterial

## One of [constant BEHIND], [constant FAR], [constant BLOCKED] and [constant CLEAR], for the
## current camera.
var state: String = BEHIND
## Of what it hides, from 0 to 1.
var opacity: float = 1.0
## The imported node that holds its contents.
var contents: Node3D

var _level: StencilfootLevel
var _area: Area3D
## All that [member state] and [member opacity] were last found from.
var _last_question: Array = []
var _hidden_nodes: Array = []
var _last_places: Dictionary[Node3D, Vector3] = {}


func _physics_process(_delta: float) -> void:
	var places: Dictionary[Node3D, Vector3] = {}
	if _area != null and is_shown() and _level.rooms.current in [room(), self]:
		for body: Node3D in _area.get_overlapping_bodies():
			var now: Vector3 = to_local(body.global_position)
			var before: Vector3 = _last_places.get(body, now)
			if (before.z > 0.0) != (now.z > 0.0) and _is_in_opening(before, now):
				_cross(body, before.z > 0.0)
			else:
				places[body] = now
	_last_places = places


## Called by its level.
func attach(level: StencilfootLevel) -> void:
	_level = level
	contents = level.find_named(editor_name)
	process_physics_priority = StencilfootLevel.LATE
	var box := BoxShape3D.new()
	box.size = Vector3(size.x, size.y, 2.0 * WATCHED)
	_area = Area3D.new()
	_area.collision_layer = 0
	_area.collision_mask = 0xFFFFFFFF
	_area.shape_owner_add_shape(_area.create_shape_owner(_area), box)
	add_child(_area, false, INTERNAL_MODE_BACK)


## The portal whose contents it stands in, if any.
func room() -> StencilfootPortal:
	return _level.rooms.room_of(contents)


## Whether it applies its rule, which it does even while another portal hides it.
func is_switched_on() -> bool:
	return is_visible_in_tree()


## Whether its window is drawn.
func is_shown() -> bool:
	return is_visible_in_tree() and contents.is_visible_in_tree()


## The nodes that [member hides] names.
func hidden_nodes() -> Array[Node3D]:
	if _hidden_nodes.is_empty():
		for hidden: String in hides:
			var node: Variant = _level.geometry.named.get(hidden)
			if is_instance_valid(node):
				_hidden_nodes.append_array([node] + _level.parts.nodes_under(node))
	var nodes: Array[Node3D] = []
	nodes.assign(_hidden_nodes.filter(is_instance_valid))
	return nodes


## Called by its level.
func forget_hidden_nodes() -> void:
	_hidden_nodes = []


## Carries what is in front of it to behind [member link].
func transform_to_link() -> Transform3D:
	var half_turn := Transform3D(Basis(Vector3.UP, PI))
	return link.global_transform * half_turn * global_transform.affine_inverse()


## Called by its level, each frame.
func judge(eye: Vector3, blockers: StencilfootOccluders) -> void:
	var question: Array = [
		eye, global_transform, blockers.revision, cast_radius, max_distance, blend
	]
	if question == _last_question:
		return
	_last_question = question
	var now: String = _state_from(to_local(eye), blockers)
	opacity = _opacity_from(eye, blockers) if blend > 0.0 else float(now != CLEAR)
	if now != state:
		state = now
		state_changed.emit(now)


func _opacity_from(eye: Vector3, blockers: StencilfootOccluders) -> float:
	var centre: Vector3 = to_local(eye)
	if centre.z + blend <= 0.0 or centre.length() - blend > max_distance:
		return 1.0
	var from_level: Basis = global_basis.inverse() * _level.global_basis
	var showing: int = 0
	for index: int in PLACES:
		var offset := Vector2.from_angle(index * GOLDEN_ANGLE) * sqrt((index + 0.5) / PLACES)
		var place: Vector3 = centre + from_level * Vector3(offset.x, 0.0, offset.y) * blend
		showing += int(_state_from(place, blockers) != CLEAR)
	return float(showing) / PLACES


func _state_from(eye: Vector3, blockers: StencilfootOccluders) -> String:
	if eye.z <= 0.0:
		return BEHIND
	if eye.length() > max_distance:
		return FAR
	if occluders.is_empty() or eye.length() <= CLEARANCE:
		return CLEAR
	if blockers.blocks(self, eye, eye.normalized() * CLEARANCE):
		return BLOCKED
	var least: float = cast_radius + CLEARANCE
	var is_swept: bool = cast_radius > 0.0 and eye.z >= least
	if is_swept and blockers.blocks(self, eye, eye * least / eye.z, cast_radius):
		return BLOCKED
	return CLEAR


func _is_in_opening(before: Vector3, now: Vector3) -> bool:
	var crossing: Vector3 = before.lerp(now, before.z / (before.z - now.z))
	var is_a_step: bool = before.distance_to(now) < 2.0 * WATCHED
	return is_a_step and absf(crossing.x) < size.x / 2.0 and absf(crossing.y) < size.y / 2.0 + STEP


func _cross(body: Node3D, is_from_front: bool) -> void:
	var character := body as CharacterBody3D
	if is_from_front and link != null and carries_bodies and character != null:
		var carried: Transform3D = transform_to_link()
		character.global_transform = carried * character.global_transform
		character.velocity = carried.basis * character.velocity
		character.reset_physics_interpolation()
		_level.enter(link.room())
	body_crossed.emit(body, is_from_front)
