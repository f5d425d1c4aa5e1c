@tool
extends RefCounted
## The marks of one place: the game's own world, or the contents of a portal.

const Clock := preload("clock.gd")
const Imprints := preload("imprints.gd")
const Index := preload("index.gd")
const Mark := preload("mark.gd")
const Painter := preload("painter.gd")
const Sheet := preload("sheet.gd")
const Store := preload("store.gd")

var store := Store.new()
var index := Index.new(store)
## Null while it has nothing to draw.
var painter: Painter
var world: World3D
## The materials of its screen-space lines, which read its relief.
var lines: Array[ShaderMaterial] = []

var _clock: Clock


func _init(clock: Clock) -> void:
	_clock = clock


## Gives its number. Past [param most] of the game's marks, the oldest goes.
func add(mark: Mark, most: int) -> int:
	mark.record.encode_float(Mark.BORN_AT, _clock.now)
	store.keep_at_most(maxi(most - 1, 0))
	return store.add(mark)


func erase(number: int) -> void:
	if store.amend(number, Mark.GROUP_AT, Mark.ERASED) and painter != null:
		index.touch(store.box_of(store.first_own + number))


func tell(material: ShaderMaterial) -> void:
	lines.append(material)
	material.set_shader_parameter("relief_coarseness", 0.0)
	for uniform: String in painter.uniforms if painter != null else {}:
		if uniform.begins_with("relief_"):
			material.set_shader_parameter(uniform, painter.uniforms[uniform])


func redraw() -> void:
	if painter != null:
		painter.redraw()


func stop_painting() -> void:
	if painter != null:
		painter.release()
		painter = null
		index = Index.new(store)


func marks_near(position: Vector3, radius: float, imprints: Imprints) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var last: int = -1
	index.update()
	for id: int in index.ids_in(AABB(position, Vector3.ZERO).grow(maxf(radius, 1e-6))):
		var is_new: bool = id != last
		last = id
		if is_new and store.box_of(id).grow(radius).has_point(position):
			var mark: Dictionary = _described(id, imprints)
			if not mark.is_empty() and position.distance_to(mark["position"]) <= radius:
				found.append(mark)
	found.reverse()
	return found


## Empty for one that does not show.
func _described(id: int, imprints: Imprints) -> Dictionary:
	var record: PackedByteArray = store.record_of(id)
	var group: int = record.decode_u32(Mark.GROUP_AT)
	var sheet: Sheet = store.sheet_of(id)
	if group == Mark.ERASED or (sheet != null and sheet.groups[3 * group + 2] == 0):
		return {}
	var frame: Transform3D = sheet.transform if sheet != null else Transform3D.IDENTITY
	var mark: Dictionary = {
		"position": frame * Mark.origin_in(record),
		"forward": (frame.basis * Mark.forward_in(record)).normalized(),
		"age": record.decode_float(Mark.AGE_AT),
		"seconds": INF,
	}
	if sheet != null:
		var imprint: Dictionary = sheet.mark_set.imprints[sheet.mark_set.groups[group]]
		return mark.merged({"foot": imprint["foot"], "medium": imprint["medium"]})
	mark["seconds"] = maxf(_clock.now - record.decode_float(Mark.BORN_AT), 0.0)
	mark["age"] = _clock.age_of(record.decode_float(Mark.BORN_AT))
	return mark.merged(
		{"foot": imprints.kinds[group].key[0], "medium": imprints.kinds[group].key[1]}
	)
