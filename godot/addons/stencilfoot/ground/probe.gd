@tool
extends RefCounted
## Finds the ground under a point, and what it is made of.

## In metres. Ground further from a mark's plane is a step or a ledge, and is left alone.
const ROUGHEST: float = 0.06
## The ground may stray further between the places that were tried.
const ROUGHNESS_MARGIN: float = 1.4
const LEAST_UPRIGHT: float = 0.3
const METADATA: StringName = &"stencilfoot_medium"

var world: World3D
var mask: int = 0xFFFFFFFF

var _ray := PhysicsRayQueryParameters3D.new()


## The first thing that does not move, as Godot gives a hit. Empty if that is no ground.
func ground_under(point: Vector3, above: float, below: float) -> Dictionary:
	var space: PhysicsDirectSpaceState3D = world.direct_space_state
	if space == null or not point.is_finite():
		return {}
	_ray.from = point + Vector3.UP * above
	_ray.to = point + Vector3.DOWN * below
	_ray.collision_mask = mask
	var passed: Array[RID] = []
	_ray.exclude = passed
	var hit: Dictionary = space.intersect_ray(_ray)
	while not hit.is_empty() and _moves(hit["collider"]):
		passed.append(hit["rid"])
		_ray.exclude = passed
		hit = space.intersect_ray(_ray)
	var is_ground: bool = not hit.is_empty() and hit["collider"] is not AnimatableBody3D
	return hit if is_ground and hit["normal"].y > LEAST_UPRIGHT else {}


## How far the ground strays from some points of a plane.
func rise_at(points: PackedVector3Array) -> float:
	var rise: float = 0.0
	for point: Vector3 in points:
		var hit: Dictionary = ground_under(point, ROUGHEST, ROUGHEST)
		if not hit.is_empty():
			rise = maxf(rise, absf(hit["position"].y - point.y))
	return ROUGHNESS_MARGIN * rise


## What the body that was hit, or a node above it, says that it is made of. Empty if none does.
func medium_of(hit: Dictionary) -> String:
	var node := hit["collider"] as Node
	while node != null and not node.has_meta(METADATA):
		node = node.get_parent()
	var medium: Variant = node.get_meta(METADATA) if node != null else ""
	return medium.call(hit["position"]) if medium is Callable else str(medium)


func _moves(body: Object) -> bool:
	return (body is PhysicsBody3D and body is not StaticBody3D) or body is SoftBody3D
