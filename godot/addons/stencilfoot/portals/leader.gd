extends RefCounted
## Finds the body that a camera follows, and the node that has to go along for the camera to.

const Traveller := preload("traveller.gd")
const FARTHEST: float = 40.0
## A body leads once the camera has kept with it for this long, in seconds.
const ENOUGH: float = 0.05
const MOST: float = 1.0

var traveller: Traveller
## Null for a camera that its body takes along by itself.
var rig: Node3D
## The game's own choice.
var chosen: Node

## For each body near by, its place in the world and before the camera, and its seconds of evidence.
var _watched: Dictionary[Traveller, Array] = {}
var _last_eye: Transform3D
## The camera and the nodes above it, by their ids.
var _last_places: Dictionary[int, Transform3D] = {}


func watch(camera: Camera3D, travellers: Dictionary[Node, Traveller], delta: float) -> void:
	var above: Node3D = camera
	var detached: Node3D = null
	while above != null and not travellers.has(above):
		detached = above if detached == null and above.top_level else detached
		above = above.get_parent() as Node3D
	if above != null:
		traveller = travellers[above]
		rig = detached
		return
	var is_chosen: bool = is_instance_valid(chosen) and travellers.has(chosen)
	traveller = travellers[chosen] if is_chosen else _likeliest(camera, travellers, delta)
	_find_rig(camera)


## Bodies keep their place before a camera that follows them, while they move in the world.
func _likeliest(
	camera: Camera3D, travellers: Dictionary[Node, Traveller], delta: float
) -> Traveller:
	var eye: Transform3D = camera.get_camera_transform()
	var to_eye: Transform3D = eye.affine_inverse()
	var watched: Dictionary[Traveller, Array] = {}
	var best: Traveller = null
	var least: float = INF
	for one: Traveller in travellers.values():
		var place: Vector3 = one.centre()
		var seen: Vector3 = to_eye * place
		if seen.length() > FARTHEST and one != traveller:
			continue
		var last: Array = _watched.get(one, [place, seen, 0.0])
		var evidence: float = last[2]
		var moved: float = place.distance_to(last[0])
		if moved > 1e-4 and moved < Traveller.LONGEST_STEP:
			var drift: Vector3 = (seen - last[1]) * Vector3(1, 1, 0.5)
			var is_kept: bool = drift.length() < 0.8 * moved and not eye.is_equal_approx(_last_eye)
			evidence = clampf(evidence + (delta if is_kept else -0.5 * delta), 0.0, MOST)
		watched[one] = [place, seen, evidence]
		var off_centre: float = Vector2(seen.x, seen.y).length() + maxf(seen.z, -0.1 * seen.z)
		off_centre += float(one.body is RigidBody3D) + float(one != traveller)
		if evidence >= ENOUGH and off_centre < least:
			best = one
			least = off_centre
	_watched = watched
	_last_eye = eye
	return best


## The highest node above the camera that has been seen to move, and does not hold the body.
func _find_rig(camera: Camera3D) -> void:
	rig = rig if is_instance_valid(rig) and rig.is_ancestor_of(camera) else camera
	var above: Node3D = camera
	while above != null and (traveller == null or not above.is_ancestor_of(traveller.body)):
		var place: Transform3D = above.global_transform
		if _last_places.get(above.get_instance_id(), place) != place and above.is_ancestor_of(rig):
			rig = above
		_last_places[above.get_instance_id()] = place
		above = above.get_parent_node_3d()
