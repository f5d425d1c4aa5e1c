@tool
extends RefCounted
## A game's marks as bytes, for saved games. Stencilfoot's docs/live-ground.md has the layout.

const Mark := preload("mark.gd")
const MAGIC: String = "SFMK"
const VERSION: int = 1
const HEADER_BYTES: int = 28
const CHECKSUM_AT: int = 12
const MOST_BYTES: int = 1 << 30

## By the ground's clock, when they were saved.
var now: float
## The key of each kind that the records name.
var kinds: Array
## By name: each room's records, centres, half sizes and extremes.
var rooms: Dictionary


func to_bytes() -> PackedByteArray:
	var body: PackedByteArray = var_to_bytes([now, kinds, rooms])
	var packed: PackedByteArray = body.compress(FileAccess.COMPRESSION_ZSTD)
	var sizes: PackedByteArray = PackedInt32Array([VERSION, body.size()]).to_byte_array()
	return MAGIC.to_ascii_buffer() + sizes + _checksum(sizes + packed) + packed


## Gives what is wrong with them, or nothing.
func read(bytes: PackedByteArray) -> String:
	if bytes.size() <= HEADER_BYTES or bytes.slice(0, 4) != MAGIC.to_ascii_buffer():
		return "these bytes are not saved marks"
	var packed: PackedByteArray = bytes.slice(HEADER_BYTES)
	if _checksum(bytes.slice(4, CHECKSUM_AT) + packed) != bytes.slice(CHECKSUM_AT, HEADER_BYTES):
		return "the saved marks are damaged or cut short"
	if bytes.decode_u32(4) > VERSION:
		return "the marks were saved by a newer version of the add-on"
	var size: int = clampi(bytes.decode_u32(8), 1, MOST_BYTES)
	var body: Variant = bytes_to_var(packed.decompress(size, FileAccess.COMPRESSION_ZSTD))
	if not _has_types(body, [TYPE_FLOAT, TYPE_ARRAY, TYPE_DICTIONARY]):
		return "the saved marks are damaged"
	now = body[0]
	kinds = body[1]
	rooms = body[2]
	var is_kind: Callable = _has_types.bind([TYPE_STRING, TYPE_STRING, TYPE_COLOR, TYPE_FLOAT])
	return (
		"" if kinds.all(is_kind) and rooms.values().all(_is_room) else "the saved marks are damaged"
	)


## Gives each record the number that its kind has now. False if one names no kind.
func renumber(numbers: PackedInt32Array) -> bool:
	for marks: Array in rooms.values():
		var records: PackedByteArray = marks[0]
		for at: int in range(Mark.GROUP_AT, records.size(), Mark.BYTES):
			var kind: int = records.decode_u32(at)
			if kind < numbers.size():
				records.encode_u32(at, numbers[kind])
			elif kind != Mark.ERASED:
				return false
	return true


func _is_room(marks: Variant) -> bool:
	var vectors: int = TYPE_PACKED_VECTOR3_ARRAY
	if not _has_types(marks, [TYPE_PACKED_BYTE_ARRAY, vectors, vectors, vectors]):
		return false
	var count: int = marks[1].size()
	return (
		marks[0].size() == count * Mark.BYTES
		and marks[2].size() == count
		and marks[3].size() == count
	)


func _has_types(value: Variant, types: Array) -> bool:
	return value is Array and value.map(func(item: Variant) -> int: return typeof(item)) == types


func _checksum(bytes: PackedByteArray) -> PackedByteArray:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_MD5)
	hashing.update(bytes)
	return hashing.finish()
