@tool
extends Resource
## Feet, treads and media, and a level's own marks, as Stencilfoot writes them.

## Each foot's shape as a grid of distances, packed.
@export_storage var fields: Array
## What the marks of one foot or tread in one medium have in common.
@export_storage var imprints: Array
## What a game may stamp: for each name and then each medium, a place in [member imprints].
@export_storage var feet: Dictionary
@export_storage var treads: Dictionary
## Each medium's colour on ground that has none.
@export_storage var carried: Dictionary
## For each group of marks: its imprint, its node's name in the editor, and whether it shows.
@export_storage var groups: PackedInt32Array
@export_storage var owners: PackedStringArray
@export_storage var shown: PackedByteArray
## By the portal that holds them: the marks' records, centres, half sizes and extremes, packed.
@export_storage var rooms: Dictionary


static func unpacked(packed: PackedByteArray) -> PackedByteArray:
	return packed.slice(4).decompress(packed.decode_u32(0), FileAccess.COMPRESSION_GZIP)
