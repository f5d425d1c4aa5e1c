@tool
extends RefCounted
## Gives the tiles of a plan their slots in the atlas, and has a few of them drawn in each frame.

const Atlas := preload("atlas.gd")
const Clock := preload("clock.gd")
const Plan := preload("plan.gd")
const Square := preload("square.gd")
const Uploader := preload("uploader.gd")
const APRON: float = 2.0
const WHOLE := Rect2(0, 0, Atlas.TEXELS, Atlas.TEXELS)
## Whole tiles in a frame. A changed part counts for its share, and for this much more.
const BUDGET: float = 12.0
const OVERHEAD: float = 0.25
## Marks that are filling in are drawn again this many times.
const REFILL_STEPS: float = 32.0

## Some tiles are still to be drawn.
var is_unfinished: bool = false

var _atlas: Atlas
var _uploader: Uploader
var _holders: Array[Square.Tile] = []
var _free := PackedInt32Array()
var _plans: int = 0


func _init(atlas: Atlas, uploader: Uploader) -> void:
	_atlas = atlas
	_uploader = uploader


## Marks with ids from [param first_ageing] on fill in.
func follow(plan: Plan, most: int, is_urgent: bool, clock: Clock, first_ageing: int) -> void:
	var now: float = clock.now
	var stale_before: float = (
		now - clock.refill_seconds / REFILL_STEPS if clock.refill_seconds > 0.0 else -INF
	)
	_plans += 1
	_make_room(mini(plan.tile_count, most), most)
	var waiting: Array[Square] = []
	for square: Square in plan.squares:
		for tile: Square.Tile in square.tiles:
			tile.wanted_in = _plans
			if tile.drawn_at < stale_before and square.marks[-1] >= first_ageing:
				tile.touch(tile.box)
			if tile.slot < 0 or tile.changed.position.is_finite():
				waiting.append(square)
	var budget: float = INF if is_urgent else BUDGET
	is_unfinished = false
	# Those that have waited longest go first, and of new ones the largest.
	var order := PackedInt64Array()
	for index: int in waiting.size():
		order.append((waiting[index].tiles[0].drawn_in + 1) << 16 | index)
	order.sort()
	for key: int in order:
		var square: Square = waiting[key & 0xFFFF]
		for tile: Square.Tile in square.tiles:
			if budget <= 0.0:
				is_unfinished = true
			elif tile.slot < 0 or tile.changed.position.is_finite():
				budget -= _draw(square, tile, now)
	_uploader.flush()


## Gives the share of a tile that it took.
func _draw(square: Square, tile: Square.Tile, now: float) -> float:
	var part: Rect2 = WHOLE
	if tile.slot >= 0:
		var low: Vector3 = (tile.changed.position - square.column(0, 0).position) / square.texel
		var size: Vector3 = tile.changed.size / square.texel
		part = Rect2(low.x + APRON, low.z + APRON, size.x, size.z).grow(Square.BLUR).intersection(
			WHOLE
		)
	elif not _take_slot(tile):
		return 0.0
	if part == WHOLE or tile.changed.encloses(tile.box):
		tile.drawn_at = now
	tile.changed = Square.NOTHING
	tile.drawn_in = _plans
	_uploader.draw(square, tile, part)
	return part.get_area() / WHOLE.get_area() + OVERHEAD


func _take_slot(tile: Square.Tile) -> bool:
	if _free.is_empty():
		var oldest: Square.Tile = _holders[0]
		for holder: Square.Tile in _holders:
			oldest = holder if holder.wanted_in < oldest.wanted_in else oldest
		if oldest.wanted_in == _plans:
			return false
		_free.append(oldest.slot)
		oldest.slot = -1
		oldest.drawn_in = -1
	tile.slot = _free[-1]
	_free.remove_at(_free.size() - 1)
	_holders[tile.slot] = tile
	return true


func _make_room(count: int, most: int) -> void:
	if count <= _holders.size():
		return
	var rows: int = ceili(minf(count * 1.4, most) / Atlas.SLOTS_IN_ROW)
	_free.append_array(range(_holders.size(), rows * Atlas.SLOTS_IN_ROW))
	_holders.resize(rows * Atlas.SLOTS_IN_ROW)
	RenderingServer.call_on_render_thread(_atlas.grow.bind(rows))
