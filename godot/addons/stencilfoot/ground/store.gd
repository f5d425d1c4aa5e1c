@tool
extends RefCounted
## All the marks of one room, from old to fresh: those of its levels, and then the game's.
##
## A mark's id is its place in that order. The game's lie in a ring, so that the oldest can go
## without moving the rest.

const Mark := preload("mark.gd")
const Sheet := preload("sheet.gd")
const LEAST_RING: int = 256

var sheets: Array[Sheet] = []
## For each mark, at [method place_of] its id.
var centres := PackedVector3Array()
var halves := PackedVector3Array()
var extremes := PackedVector3Array()
var own_records := PackedByteArray()
## The id that the game's first mark had.
var first_own: int = 0
## The game's marks are numbered from 0. These are the oldest that is left, and the next.
var oldest: int = 0
var next: int = 0
var ring_mask: int = LEAST_RING - 1
## Changes when ids or places do.
var layout: int = 0
## Changes with any mark.
var revision: int = 0
## Places in the ring that the GPU has not got yet.
var unsent := PackedInt32Array()


func _init() -> void:
	replace_own(
		PackedByteArray(), [PackedVector3Array(), PackedVector3Array(), PackedVector3Array()]
	)


func is_empty() -> bool:
	return first_own == 0 and oldest == next


func place_of(id: int) -> int:
	return id if id < first_own else first_own + ((id - first_own) & ring_mask)


func box_of(id: int) -> AABB:
	var place: int = place_of(id)
	return AABB(centres[place] - halves[place], 2.0 * halves[place])


## Null for one of the game's.
func sheet_of(id: int) -> Sheet:
	for sheet: Sheet in sheets:
		if id < sheet.first_id + sheet.centres.size():
			return sheet
	return null


func record_of(id: int) -> PackedByteArray:
	var sheet: Sheet = sheet_of(id)
	var at: int = (id - sheet.first_id if sheet != null else place_of(id) - first_own) * Mark.BYTES
	return (sheet.records if sheet != null else own_records).slice(at, at + Mark.BYTES)


## After sheets have come, gone or moved.
func lay_out() -> void:
	var own: Array[PackedVector3Array] = _own_arrays()
	centres = PackedVector3Array()
	halves = PackedVector3Array()
	extremes = PackedVector3Array()
	for sheet: Sheet in sheets:
		var scale := Basis.from_scale(Vector3.ONE * sheet.transform.basis.y.length())
		sheet.first_id = centres.size()
		centres.append_array(sheet.transform * sheet.centres)
		halves.append_array(sheet.halves_in_world())
		extremes.append_array(Transform3D(scale) * sheet.extremes)
	first_own = centres.size()
	_append(own)
	layout += 1
	revision += 1


## Gives its number among the game's.
func add(mark: Mark) -> int:
	if next - oldest > ring_mask:
		# With a copy after it, each number finds its mark under the wider mask.
		_append(_own_arrays())
		own_records.append_array(own_records.duplicate())
		ring_mask = 2 * ring_mask + 1
	var place: int = next & ring_mask
	centres[first_own + place] = mark.box.get_center()
	halves[first_own + place] = mark.box.size / 2.0
	extremes[first_own + place] = mark.extremes
	for at: int in range(0, Mark.BYTES, 8):
		own_records.encode_s64(place * Mark.BYTES + at, mark.record.decode_s64(at))
	_note_change(place)
	next += 1
	return next - 1


## Changes a word of one of the game's records. False if that mark has gone.
func amend(number: int, at: int, value: int) -> bool:
	if number < oldest or number >= next:
		return false
	own_records.encode_u32((number & ring_mask) * Mark.BYTES + at, value)
	_note_change(number & ring_mask)
	return true


func keep_at_most(count: int) -> void:
	if next - oldest > count:
		oldest = next - count
		revision += 1


func keep_born_since(time: float) -> void:
	while oldest < next:
		if own_records.decode_float((oldest & ring_mask) * Mark.BYTES + Mark.BORN_AT) > time:
			return
		oldest += 1
		revision += 1


## The game's records, centres, half sizes and extremes, from old to fresh.
func own_marks() -> Array:
	var first: int = oldest & ring_mask
	var end: int = first + next - oldest
	var all: Array = [(own_records + own_records).slice(first * Mark.BYTES, end * Mark.BYTES)]
	for array: PackedVector3Array in _own_arrays():
		all.append((array + array).slice(first, end))
	return all


## The opposite. No earlier number stands for a mark afterwards.
func replace_own(records: PackedByteArray, arrays: Array[PackedVector3Array]) -> void:
	var count: int = arrays[0].size()
	var size: int = maxi(nearest_po2(count), LEAST_RING)
	ring_mask = size - 1
	oldest = (next + ring_mask) & ~ring_mask
	next = oldest + count
	own_records = records.duplicate()
	own_records.resize(size * Mark.BYTES)
	centres.resize(first_own)
	halves.resize(first_own)
	extremes.resize(first_own)
	_append(arrays)
	centres.resize(first_own + size)
	halves.resize(first_own + size)
	extremes.resize(first_own + size)
	layout += 1
	revision += 1


func _own_arrays() -> Array[PackedVector3Array]:
	return [centres.slice(first_own), halves.slice(first_own), extremes.slice(first_own)]


func _append(arrays: Array[PackedVector3Array]) -> void:
	centres.append_array(arrays[0])
	halves.append_array(arrays[1])
	extremes.append_array(arrays[2])


## Past a ring's worth, all are sent.
func _note_change(place: int) -> void:
	revision += 1
	if unsent.size() <= ring_mask:
		unsent.append(place)
