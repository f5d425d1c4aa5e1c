extends RefCounted
## Shows each body that is in a gate on both its sides.

const CutMaterial := preload("cut_material.gd")
const Half := preload("half.gd")
const Traveller := preload("traveller.gd")
## A pose may reach this far past a skinned mesh at rest.
const POSE_REACH: float = 0.5

var _materials := CutMaterial.new()
## By the ids of a node and of its mesh.
var _halves: Dictionary[Array, Half] = {}


func update(travellers: Array[Traveller], rooms: StencilfootRooms) -> void:
	var wanted: Dictionary[Array, Traveller] = {}
	for traveller: Traveller in travellers:
		if traveller.gate != null:
			for node: MeshInstance3D in _meshes_in_gate(traveller):
				wanted[[node.get_instance_id(), node.mesh.get_instance_id()]] = traveller
	# One that goes gives its node's materials back, so it goes first.
	for key: Array in _halves.keys():
		if not wanted.has(key):
			_halves.erase(key)
	for key: Array in wanted:
		if not _halves.has(key):
			_halves[key] = Half.new(instance_from_id(key[0]), _materials)
		_halves[key].place(wanted[key].gate, rooms.world_of(wanted[key].gate.far_room))


static func _meshes_in_gate(traveller: Traveller) -> Array[MeshInstance3D]:
	var found: Array[MeshInstance3D] = []
	if not traveller.gate.faces(traveller.centre()):
		return found
	for node: MeshInstance3D in traveller.body.find_children("*", "MeshInstance3D", true, false):
		if node.mesh == null or not node.is_visible_in_tree() or node.top_level:
			continue
		if node.has_meta(StencilfootRooms.Twin.HOUSED):
			continue
		var place: Transform3D = traveller.gate.to_frame * node.get_global_transform_interpolated()
		var reach: float = POSE_REACH if node.get_skin_reference() != null else 0.0
		if (place * node.get_aabb()).position.z < reach:
			found.append(node)
	return found
