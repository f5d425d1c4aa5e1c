@tool
extends RefCounted
## A square of ground with the ids of its marks, from old to fresh. It hands them on to its four
## quarters only when those are wanted, so a new mark costs nothing until it is seen.

const Square := preload("square.gd")
const Store := preload("store.gd")
## In metres: the side at level 0. Each level doubles it.
const FINEST_SIDE: float = 0.25
## Along a side, less the apron that repeats the neighbours'.
const TEXELS: float = 124.0
## A mark is felt this many texels beyond its box.
const BLUR: float = 4.0
## In metres, and as a share of the side: marks further apart in height are on two floors.
const HEADROOM: float = 0.15
const HEADROOM_SHARE: float = 0.25
const NOTHING := AABB(Vector3.INF, Vector3.ZERO)


## The marks on one floor of a square.
class Tile:
	var box: AABB
	## What its ground's height is measured from.
	var base: float
	## Its place in the atlas, or -1.
	var slot: int = -1
	## Around what has changed since it was drawn.
	var changed: AABB = NOTHING
	## The plan that last wanted it, and the one that last drew it.
	var wanted_in: int = -1
	var drawn_in: int = -1
	## By the ground's clock.
	var drawn_at: float

	func touch(more: AABB) -> void:
		changed = changed.merge(more) if changed.position.is_finite() else more


var level: int
var cell: Vector2i
var side: float
var texel: float
var marks := PackedInt32Array()
## Null where there are no marks. Empty until it has been split.
var quarters: Array[Square] = []
var tiles: Array[Tile] = []
## Around its own part of all its tiles.
var box: AABB
var extremes := Vector3.ZERO

var _is_split: bool = false
## The first id that its quarters, and its tiles, do not know of.
var _handed_on: int = 0
var _measured: int = 0
## The store's oldest, when it last looked.
var _oldest: int = -1


func _init(its_level: int, its_cell: Vector2i) -> void:
	level = its_level
	cell = its_cell
	side = FINEST_SIDE * (1 << level)
	texel = side / TEXELS


func column(low: float, high: float) -> AABB:
	return AABB(Vector3(cell.x * side, low, cell.y * side), Vector3(side, high - low, side))


## Whether its quarters can stand in for it.
func is_split() -> bool:
	return _is_split


func has_news() -> bool:
	return not marks.is_empty() and marks[-1] >= _handed_on


## A bit for each quarter that is known to have no marks.
func empty_quarters() -> int:
	var bits: int = 0
	for index: int in 4 if _is_split else 0:
		bits |= int(quarters[index] == null) << index
	return bits


func forget_quarters() -> void:
	quarters = []
	_handed_on = 0
	_is_split = false


## Hands at most [param most] marks on, and gives how many those were.
func split(store: Store, most: int, measures: bool) -> int:
	var first: int = marks.bsearch(_handed_on)
	var end: int = mini(marks.size(), first + most)
	var lists: Array[PackedInt32Array] = _dealt(store, marks.slice(first, end))
	quarters.resize(4)
	for index: int in 4:
		if lists[index].is_empty():
			continue
		if quarters[index] == null:
			quarters[index] = Square.new(level - 1, 2 * cell + Vector2i(index & 1, index >> 1))
		quarters[index].marks.append_array(lists[index])
		if measures:
			quarters[index].measure(store)
	_handed_on = marks[end - 1] + 1 if end > first else _handed_on
	_is_split = _is_split or end == marks.size()
	return end - first


## Takes its new marks into its tiles.
func measure(store: Store) -> void:
	if marks.is_empty() or marks[-1] < _measured:
		return
	var gap := Vector3.UP * (HEADROOM + HEADROOM_SHARE * side)
	var centres: PackedVector3Array = store.centres
	var halves: PackedVector3Array = store.halves
	var all_extremes: PackedVector3Array = store.extremes
	var own: int = store.first_own
	var mask: int = store.ring_mask
	var low := Vector3.INF
	var high := -Vector3.INF
	for id: int in marks.slice(marks.bsearch(_measured)):
		var place: int = id if id < own else own + ((id - own) & mask)
		var least: Vector3 = centres[place] - halves[place]
		var most: Vector3 = centres[place] + halves[place]
		if low.y < INF and (least.y > high.y + gap.y or most.y < low.y - gap.y):
			_add_to_floor(AABB(low, high - low), gap.y)
			low = least
			high = most
		low = low.min(least)
		high = high.max(most)
		extremes = extremes.max(all_extremes[place])
	_add_to_floor(AABB(low, high - low), gap.y)
	_measured = marks[-1] + 1


## Lets go of the game's marks that have gone.
func prune(store: Store) -> void:
	if _oldest == store.oldest:
		return
	_oldest = store.oldest
	var first: int = marks.bsearch(store.first_own)
	var end: int = marks.bsearch(store.first_own + store.oldest)
	if first == end:
		return
	var is_overwritten: bool = marks[first] - store.first_own < store.next - store.ring_mask - 1
	var gone: AABB = box
	if end - first == 1 and not is_overwritten:
		gone = store.box_of(marks[first])
	marks = marks.slice(0, first) + marks.slice(end)
	for tile: Tile in tiles:
		tile.touch(gone)
	if marks.is_empty():
		tiles = []
		extremes = Vector3.ZERO


## Has all tiles in a box drawn again.
func touch(around: AABB) -> void:
	if column(around.position.y, around.end.y).grow(BLUR * texel).intersects(around):
		for tile: Tile in tiles:
			tile.touch(around)
		for quarter: Square in quarters:
			if quarter != null:
				quarter.touch(around)


func _dealt(store: Store, ids: PackedInt32Array) -> Array[PackedInt32Array]:
	var middle: Vector3 = column(0.0, 0.0).get_center()
	var margin: float = BLUR * texel / 2.0
	var centres: PackedVector3Array = store.centres
	var halves: PackedVector3Array = store.halves
	var own: int = store.first_own
	var mask: int = store.ring_mask
	var first := PackedInt32Array()
	var second := PackedInt32Array()
	var third := PackedInt32Array()
	var fourth := PackedInt32Array()
	for id: int in ids:
		var place: int = id if id < own else own + ((id - own) & mask)
		var least: Vector3 = centres[place] - middle - halves[place]
		var most: Vector3 = centres[place] - middle + halves[place]
		if least.z < margin:
			if least.x < margin:
				first.append(id)
			if most.x > -margin:
				second.append(id)
		if most.z > -margin:
			if least.x < margin:
				third.append(id)
			if most.x > -margin:
				fourth.append(id)
	return [first, second, third, fourth]


## Floors that it joins become one.
func _add_to_floor(more: AABB, gap: float) -> void:
	var joined: Tile = null
	for tile: Tile in tiles.duplicate():
		if more.position.y > tile.box.end.y + gap or more.end.y < tile.box.position.y - gap:
			continue
		if joined != null:
			more = more.merge(tile.box)
			tiles.erase(tile)
		else:
			joined = tile
	if joined == null:
		joined = Tile.new()
		joined.box = more
		joined.base = more.get_center().y
		tiles.append(joined)
	joined.box = joined.box.merge(more)
	joined.touch(more)
	box = joined.box
	for tile: Tile in tiles:
		box = box.merge(tile.box)
	box = own_part_of(box)


## With the blur around it.
func own_part_of(around: AABB) -> AABB:
	var margin := Vector3(1.0, 0.0, 1.0) * 2.0 * BLUR * texel
	var square: AABB = column(around.position.y, around.end.y)
	var low: Vector3 = (around.position - margin).clamp(square.position, square.end)
	return AABB(low, (around.end + margin).clamp(square.position, square.end) - low)
