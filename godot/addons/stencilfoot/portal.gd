@tool
class_name StencilfootPortal
extends Node3D
## A doorway into its own contents or out of another portal, which hides things while the camera
## has a clear view of it. Its front is towards +Z.

## [member state] has changed.
signal state_changed(state: String)
## A body has gone through the opening. One that came from the front is already at the other
## end of the [member link], or among the contents.
signal body_crossed(body: Node3D, is_from_front: bool)

const Gate := preload("portals/gate.gd")
const Sketch := preload("portals/sketch.gd")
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
## Whether characters and rigid bodies go through: out of [member link], or into its contents.
@export var carries_bodies: bool = true
## Whether a character that comes out tilted turns upright. If not, its
## [member CharacterBody3D.up_direction] turns with it.
@export var rights_bodies: bool = true
## What shows where the view through it ends.
@export var background: Color
## Whether its contents keep their sky under the game's own environment.
@export var has_background: bool = false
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
var way_in: Gate
var way_back: Gate

var _level: StencilfootLevel
var _has_floor: bool = false
## All that [member state] and [member opacity] were last found from.
var _last_question: Array = []
var _hidden_nodes: Array = []


func _ready() -> void:
	if Engine.is_editor_hint():
		add_child(Sketch.new(), false, INTERNAL_MODE_BACK)


## Called by its level.
func attach(level: StencilfootLevel) -> void:
	_level = level
	contents = level.find_named(editor_name)
	way_in = Gate.new(self, false)
	way_back = Gate.new(self, true)
	_has_floor = not contents.find_children("*", "StaticBody3D", true, false).is_empty()


## Whether bodies go through. None goes into contents that have nothing to stand on.
func leads_on() -> bool:
	return carries_bodies and (link != null or _has_floor)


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
	return link.global_transform * Gate.HALF_TURN * global_transform.affine_inverse()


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
