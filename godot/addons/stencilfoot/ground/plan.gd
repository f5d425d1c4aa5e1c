@tool
extends RefCounted
## The tiles that some cameras need: finer near them, and none where there are no marks.

const Eye := preload("eye.gd")
const Index := preload("index.gd")
const Square := preload("square.gd")
const Store := preload("store.gd")
const COARSEST_LEVEL: int = Index.ROOT_LEVEL - 1
## Marks are too small to see where a texel is this many times their width.
const VANISHING: float = 2.0

## Those with tiles, from the largest down.
var squares: Array[Square] = []
## Those among them whose quarters are not used.
var leaves: Array[Square] = []
var tile_count: int = 0
## Some marks are still to be handed on.
var is_unfinished: bool = false

var _store: Store
var _work: int


## A texel may span [param coarseness] pixels. At most [param work] marks are handed on.
func _init(store: Store, index: Index, eyes: Array[Eye], coarseness: float, work: int) -> void:
	_store = store
	_work = work
	var vanishing: float = VANISHING * index.widest
	var waiting: Array[Square] = index.roots.values()
	var next: int = 0
	while next < waiting.size():
		var square: Square = waiting[next]
		next += 1
		square.prune(store)
		if square.marks.is_empty():
			continue
		var may_show: bool = square.level <= COARSEST_LEVEL and square.texel < vanishing
		if may_show:
			square.measure(store)
		var box: AABB = square.box if may_show else square.column(index.lowest, index.highest)
		var texel: float = INF
		for eye: Eye in eyes:
			texel = minf(texel, eye.pixel_in(box) * coarseness)
		var limit: float = VANISHING * square.extremes.z if may_show else vanishing
		if texel >= limit:
			if square.level == COARSEST_LEVEL and texel < INF and texel > 2.0 * limit:
				square.forget_quarters()
			continue
		var shows: bool = may_show and square.texel < limit
		if shows:
			squares.append(square)
			tile_count += square.tiles.size()
		var is_too_coarse: bool = square.level > 0 and (texel < square.texel or not shows)
		if is_too_coarse and _split(square, square.texel < 2.0 * vanishing):
			for quarter: Square in square.quarters:
				if quarter != null:
					waiting.append(quarter)
		elif shows:
			leaves.append(square)


func _split(square: Square, measures: bool) -> bool:
	if square.has_news():
		if _work > 0:
			_work -= square.split(_store, _work, measures)
		is_unfinished = is_unfinished or square.has_news()
	return square.is_split()
