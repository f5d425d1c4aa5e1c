@tool
extends RefCounted
## The marks that one level has in one room.

const MarkSet := preload("mark_set.gd")
const Imprints := preload("imprints.gd")

var mark_set: MarkSet
var transform := Transform3D.IDENTITY
var records: PackedByteArray
## In the level's frame.
var centres: PackedVector3Array
var halves: PackedVector3Array
var extremes: PackedVector3Array
## Three numbers for each group: its recipe, its first cell, and whether it shows.
var groups := PackedInt32Array()
## Among the marks of its room.
var first_id: int


func _init(of_level: MarkSet, room: String, imprints: Imprints) -> void:
	mark_set = of_level
	var packed: Array = mark_set.rooms[room]
	records = MarkSet.unpacked(packed[0])
	centres = MarkSet.unpacked(packed[1]).to_vector3_array()
	halves = MarkSet.unpacked(packed[2]).to_vector3_array()
	extremes = MarkSet.unpacked(packed[3]).to_vector3_array()
	var places: Array[Vector2i] = []
	for imprint: Dictionary in mark_set.imprints:
		places.append(Vector2i(-1, -1))
	for group: int in mark_set.groups.size():
		var number: int = mark_set.groups[group]
		if places[number].x < 0:
			var imprint: Dictionary = mark_set.imprints[number]
			places[number] = imprints.place(mark_set, imprint, imprint["recipe"])
		groups.append_array([places[number].x, places[number].y, mark_set.shown[group]])


func halves_in_world() -> PackedVector3Array:
	var basis: Basis = transform.basis
	return Transform3D(basis.x.abs(), basis.y.abs(), basis.z.abs(), Vector3.ZERO) * halves
