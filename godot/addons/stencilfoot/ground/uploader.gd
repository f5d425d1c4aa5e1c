@tool
extends RefCounted
## Keeps the GPU's copy of a room's marks up to date, and has tiles drawn from it.

const Atlas := preload("atlas.gd")
const Imprints := preload("imprints.gd")
const Mark := preload("mark.gd")
const Sheet := preload("sheet.gd")
const Square := preload("square.gd")
const Store := preload("store.gd")
## Of a tile with more marks, the oldest are left out.
const MOST_IDS_IN_TILE: int = 8192
## Past this many new marks, the whole ring is sent.
const FEW: int = 128

var _atlas: Atlas
var _store: Store
var _imprints: Imprints
var _sent_marks := Vector2i(-1, -1)
var _sent_imprints: int = -1
var _are_groups_stale: bool = true
var _sent_cells: int = -1
var _jobs := PackedFloat32Array()
var _ids := PackedInt32Array()
var _count: int = 0
var _longest: int = 0


func _init(atlas: Atlas, store: Store, imprints: Imprints) -> void:
	_atlas = atlas
	_store = store
	_imprints = imprints


## After a group has been shown or hidden.
func outdate_groups() -> void:
	_are_groups_stale = true


## Before any [method draw] of a frame.
func send(now: float, refill_seconds: float) -> void:
	if _sent_marks.x != _store.layout or _sent_imprints != _imprints.revision or _are_groups_stale:
		_send_imprints()
	_send_marks()
	var ground := StreamPeerBuffer.new()
	ground.put_u32(_store.first_own)
	ground.put_u32(_store.ring_mask)
	ground.put_float(now)
	ground.put_float(refill_seconds)
	ground.put_data(PackedInt32Array([_store.sheets.size() + 1, 0, 0, 0]).to_byte_array())
	var first_group: int = 0
	for sheet: Sheet in _store.sheets:
		_put_sheet(ground, sheet.transform, sheet.first_id, first_group)
		first_group += sheet.mark_set.groups.size()
	_put_sheet(ground, Transform3D.IDENTITY, _store.first_own, first_group)
	_fill(Atlas.Binding.GROUND, ground.data_array)


## [param changed] is in the slot's texels.
func draw(square: Square, tile: Square.Tile, changed: Rect2) -> void:
	var ids: PackedInt32Array = square.marks.slice(maxi(square.marks.size() - MOST_IDS_IN_TILE, 0))
	if _count == Atlas.MOST_JOBS or _ids.size() + ids.size() > Atlas.MOST_IDS:
		flush()
	@warning_ignore("integer_division")
	var slot := (
		Vector2(tile.slot % Atlas.SLOTS_IN_ROW, tile.slot / Atlas.SLOTS_IN_ROW) * Atlas.TEXELS
	)
	_jobs.append_array([square.cell.x * square.side, tile.base, square.cell.y * square.side])
	_jobs.append_array([square.texel, changed.position.x, changed.position.y])
	_jobs.append_array([changed.end.x, changed.end.y, slot.x, slot.y])
	_jobs.append_array([tile.box.position.y - tile.base - 0.01, tile.box.end.y - tile.base + 0.01])
	_jobs.append_array([_ids.size(), ids.size(), 0, 0])
	_ids.append_array(ids)
	_count += 1
	_longest = maxi(_longest, ids.size())


func flush() -> void:
	if _count > 0:
		RenderingServer.call_on_render_thread(
			_atlas.draw.bind(_jobs.to_byte_array(), _ids.to_byte_array(), _count, _longest)
		)
	_jobs.clear()
	_ids.clear()
	_count = 0
	_longest = 0


func _send_imprints() -> void:
	var groups := PackedInt32Array()
	for sheet: Sheet in _store.sheets:
		groups.append_array(sheet.groups)
	for kind: Imprints.Kind in _imprints.kinds:
		groups.append_array([kind.places.x, kind.places.y, int(not kind.imprint.is_empty())])
	_fill(Atlas.Binding.GROUPS, groups.to_byte_array())
	_fill(Atlas.Binding.RECIPES, _imprints.recipes.duplicate())
	if _sent_cells != _imprints.cells.size():
		_fill(Atlas.Binding.CELLS, _imprints.cells.duplicate())
	_sent_cells = _imprints.cells.size()
	_sent_imprints = _imprints.revision
	_are_groups_stale = false


func _send_marks() -> void:
	var first_own: int = _store.first_own * Mark.BYTES
	if _sent_marks != Vector2i(_store.layout, _store.ring_mask):
		_sent_marks = Vector2i(_store.layout, _store.ring_mask)
		var all := PackedByteArray()
		for sheet: Sheet in _store.sheets:
			all.append_array(sheet.records)
		_fill(Atlas.Binding.MARKS, all + _store.own_records)
	elif _store.unsent.size() > FEW:
		_write_marks(first_own, _store.own_records.duplicate())
	else:
		for place: int in _store.unsent:
			var at: int = place * Mark.BYTES
			_write_marks(first_own + at, _store.own_records.slice(at, at + Mark.BYTES))
	_store.unsent.clear()


func _put_sheet(ground: StreamPeerBuffer, transform: Transform3D, id: int, group: int) -> void:
	for row: int in 3:
		for column: int in 4:
			ground.put_float(Projection(transform)[column][row])
	ground.put_data(PackedInt32Array([id, group, 0, 0]).to_byte_array())


func _fill(binding: Atlas.Binding, bytes: PackedByteArray) -> void:
	RenderingServer.call_on_render_thread(_atlas.fill.bind(binding, bytes))


func _write_marks(at: int, bytes: PackedByteArray) -> void:
	RenderingServer.call_on_render_thread(_atlas.write.bind(Atlas.Binding.MARKS, at, bytes))
