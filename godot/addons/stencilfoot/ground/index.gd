@tool
extends RefCounted
## Finds a store's marks by place: it keeps the largest squares, which hold all the others.

const Square := preload("square.gd")
const Store := preload("store.gd")
const ROOT_LEVEL: int = 8
const ROOT_SIDE: float = Square.FINEST_SIDE * (1 << ROOT_LEVEL)
const MARGIN: float = Square.BLUR * ROOT_SIDE / Square.TEXELS
## In metres. A mark that reaches further is not drawn.
const LARGEST: float = 1000.0
## A search looks through a square with no more marks than this, and splits one with more.
const FEW: int = 64
const ALL: int = 1 << 30

var roots: Dictionary[Vector2i, Square] = {}
## Of all marks so far.
var widest: float = 0.0
var lowest: float = INF
var highest: float = -INF

var _store: Store
var _layout: int = -1
## The first id that the roots lack.
var _next: int = 0


func _init(store: Store) -> void:
	_store = store


## Takes in what is new. True if it had to start again.
func update() -> bool:
	var is_new: bool = _layout != _store.layout
	if is_new:
		_layout = _store.layout
		roots = {}
		widest = 0.0
		lowest = INF
		highest = -INF
		_add(0, _store.first_own)
		_next = 0
	_add(maxi(_next, _store.first_own + _store.oldest), _store.first_own + _store.next)
	_next = _store.first_own + _store.next
	return is_new


## The ids of all marks that may be in a box, from old to fresh. Some are there twice.
func ids_in(box: AABB) -> PackedInt32Array:
	var found := PackedInt32Array()
	var squares: Array[Square] = roots.values()
	while not squares.is_empty():
		var square: Square = squares.pop_back()
		if square == null or not square.column(box.position.y, box.end.y).intersects(box):
			continue
		square.prune(_store)
		if square.marks.size() <= FEW or square.level == 0 or square.side < box.size.x / 2.0:
			found.append_array(square.marks)
		else:
			square.split(_store, ALL, false)
			squares.append_array(square.quarters)
	found.sort()
	return found


func touch(box: AABB) -> void:
	for root: Square in roots.values():
		root.touch(box)


## Marks that follow each other mostly share their roots, and are handed over as a run.
func _add(first: int, end: int) -> void:
	var centres: PackedVector3Array = _store.centres
	var halves: PackedVector3Array = _store.halves
	var extremes: PackedVector3Array = _store.extremes
	var own: int = _store.first_own
	var mask: int = _store.ring_mask
	var margin := Vector4(-1, -1, 1, 1) * MARGIN
	var start: int = first
	var cells := Vector4()
	var low := Vector3.INF
	var high := -Vector3.INF
	var largest := Vector3.ZERO
	for id: int in range(first, end):
		var place: int = id if id < own else own + ((id - own) & mask)
		var least: Vector3 = centres[place] - halves[place]
		var most: Vector3 = centres[place] + halves[place]
		low = low.min(least)
		high = high.max(most)
		largest = largest.max(extremes[place])
		var now: Vector4 = (
			((Vector4(least.x, least.z, most.x, most.z) + margin) / ROOT_SIDE).floor()
		)
		if now != cells:
			_add_run(start, id, cells)
			start = id
			cells = now
	_add_run(start, end, cells)
	lowest = minf(lowest, low.y)
	highest = maxf(highest, high.y)
	widest = maxf(widest, largest.z)


func _add_run(first: int, end: int, cells: Vector4) -> void:
	if first >= end or not maxf(cells.z - cells.x, cells.w - cells.y) * ROOT_SIDE < LARGEST:
		return
	var ids := PackedInt32Array(range(first, end))
	for x: int in range(int(cells.x), int(cells.z) + 1):
		for z: int in range(int(cells.y), int(cells.w) + 1):
			var cell := Vector2i(x, z)
			if not roots.has(cell):
				roots[cell] = Square.new(ROOT_LEVEL, cell)
			roots[cell].marks.append_array(ids)
