@tool
extends RefCounted
## The feet, treads and media that a world knows, and what the GPU needs of those in use.

const MarkSet := preload("mark_set.gd")
const BUILT_IN: MarkSet = preload("built_in.res")
## In a recipe's bytes.
const TINT_AT: int = 16
const HALF_AT: int = 40
const RECIPE_BYTES: int = 112
const CELL_BYTES: int = 8


## What a game's marks are made with. One whose foot or medium is unknown has no imprint.
class Kind:
	## Its foot or tread, its medium, its tint, and a tread's width or 0.
	var key: Array
	var number: int
	var imprint: Dictionary
	## Its recipe and its first cell.
	var places: Vector2i


var recipes := PackedByteArray()
var cells := PackedByteArray()
var kinds: Array[Kind] = []
## Changes with any of those.
var revision: int = 0

var _sets: Array[MarkSet] = [BUILT_IN]
var _kinds: Dictionary[Array, Kind] = {}
var _recipe_places: Dictionary[PackedByteArray, int] = {}
var _cell_places: Dictionary[PackedByteArray, int] = {}


## A level's feet and media stay known after it has gone, as the marks made with them do.
func learn(mark_set: MarkSet) -> void:
	_sets.erase(mark_set)
	_sets.push_front(mark_set)
	for kind: Kind in kinds:
		_resolve(kind)


## A tint with no alpha is the medium's own.
func kind_of(foot: String, medium: String, tint: Color, width: float) -> Kind:
	var key: Array = [foot, medium, Color(tint, 1.0) if tint.a > 0.0 else Color(0, 0, 0, 0), width]
	var kind: Kind = _kinds.get(key)
	if kind == null:
		kind = Kind.new()
		kind.key = key
		kind.number = kinds.size()
		kinds.append(kind)
		_kinds[key] = kind
		_resolve(kind)
	return kind


func carried_out_of(medium: String) -> Color:
	for mark_set: MarkSet in _sets:
		if mark_set.carried.has(medium):
			return mark_set.carried[medium]
	return Color(0, 0, 0, 0)


## Why a kind has no imprint.
func complaint(kind: Kind) -> String:
	var is_tread: bool = kind.key[3] > 0.0
	var feet: Dictionary = {}
	var media: Dictionary = {}
	for mark_set: MarkSet in _sets:
		feet.merge(mark_set.treads if is_tread else mark_set.feet)
		media.merge(mark_set.carried)
	if feet.has(kind.key[0]):
		return 'there is no medium "%s"; there are %s' % [kind.key[1], ", ".join(media.keys())]
	var what: String = "tread" if is_tread else "foot"
	return 'there is no %s "%s"; there are %s' % [what, kind.key[0], ", ".join(feet.keys())]


## The places of a recipe and of its field's first cell.
func place(mark_set: MarkSet, imprint: Dictionary, recipe: PackedByteArray) -> Vector2i:
	if not _recipe_places.has(recipe):
		_recipe_places[recipe] = _recipe_places.size()
		recipes.append_array(recipe)
		revision += 1
	if imprint["field"] < 0:
		return Vector2i(_recipe_places[recipe], 0)
	var field: PackedByteArray = mark_set.fields[imprint["field"]]
	if not _cell_places.has(field):
		@warning_ignore("integer_division")
		_cell_places[field] = cells.size() / CELL_BYTES
		cells.append_array(MarkSet.unpacked(field))
		revision += 1
	return Vector2i(_recipe_places[recipe], _cell_places[field])


func _resolve(kind: Kind) -> void:
	var tint: Color = kind.key[2]
	var width: float = kind.key[3]
	revision += 1
	for mark_set: MarkSet in _sets:
		var offers: Dictionary = mark_set.treads if width > 0.0 else mark_set.feet
		var number: int = offers.get(kind.key[0], {}).get(kind.key[1], -1)
		if number < 0:
			continue
		kind.imprint = mark_set.imprints[number]
		var recipe: PackedByteArray = kind.imprint["recipe"].duplicate()
		for channel: int in 3 if tint.a > 0.0 else 0:
			recipe.encode_float(TINT_AT + 4 * channel, tint.srgb_to_linear()[channel])
		for axis: int in 2 if width > 0.0 else 0:
			recipe.encode_float(HALF_AT + 4 * axis, width / 2.0)
		kind.places = place(mark_set, kind.imprint, recipe)
		return
