extends RefCounted
## Godot's ray, continued through portals.

const Gate := preload("gate.gd")
const MOST_PORTALS: int = 32


static func cast(
	level: StencilfootLevel, query: PhysicsRayQueryParameters3D, room: StencilfootPortal
) -> Dictionary:
	var leg := PhysicsRayQueryParameters3D.create(
		query.from, query.to, query.collision_mask, query.exclude
	)
	for setting: StringName in [
		&"collide_with_areas", &"collide_with_bodies", &"hit_back_faces", &"hit_from_inside"
	]:
		leg.set(setting, query.get(setting))
	var portals: Array[StencilfootPortal] = []
	while portals.size() <= MOST_PORTALS:
		var hit: Dictionary = level.rooms.world_of(room).direct_space_state.intersect_ray(leg)
		var gate: Gate = Gate.first_entered(level.gates_in(room), leg.from, leg.to)
		if gate == null or (not hit.is_empty() and gate.height_of(hit["position"]) > Gate.SKIN):
			return hit if hit.is_empty() else hit.merged({"portals": portals})
		var start: Vector3 = past(gate, leg.from, leg.to)
		leg.from = gate.beyond * start
		leg.to = gate.beyond * leg.to
		room = gate.far_room
		portals.append(gate.portal)
	return {}


## Where a line is clear of the wall that the far side of a gate stands on.
static func past(gate: Gate, from: Vector3, to: Vector3) -> Vector3:
	var share: float = inverse_lerp(gate.height_of(from), gate.height_of(to), -Gate.SKIN)
	return from.lerp(to, clampf(share, 0.0, 1.0))
