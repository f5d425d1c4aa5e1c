class_name StencilfootWheel
extends Node3D
## Leaves an unbroken groove. Put it under a [VehicleWheel3D], or where any wheel, ski or runner
## meets the ground.

const Imprints := preload("ground/imprints.gd")
const Load := preload("ground/load.gd")
const Mark := preload("ground/mark.gd")
const Room := preload("ground/room.gd")
## In metres: how far below and above it the ground may be.
const BELOW: float = 0.15
const ABOVE: float = 0.25
## In metres: the shortest and the longest piece of a groove.
const SHORTEST: float = 0.15
const LONGEST: float = 0.35
## In metres. It has not rolled this far in one tick.
const JUMP: float = 4.0
## The cosine of a corner that is too sharp to mitre.
const CORNER: float = 0.9
## In metres: that of the imprints.
const USUAL_DEPTH: float = 0.04
## Each groove numbers its pieces from a multiple of this.
const LINKS: int = 1 << 12
const MOST_GROOVES: int = 1 << 19

static var _grooves: int = 0

## In metres.
@export_range(0.01, 3.0, 0.01, "or_greater") var width: float = 0.21
@export_enum("ski", "tyre", "lug", "plain", "drag") var tread: String = "tyre"
## In metres, before the medium's sink.
@export_range(0.001, 0.3, 0.001) var depth: float = 0.04
## For how many metres it leaves stains on ground that has no medium.
@export_range(0.0, 50.0) var carry: float = 6.0

var _load := Load.new()
var _ground: StencilfootGround
## Where its groove ends, if it is on the ground.
var _end: Mark.End
## The last piece of that: its room, its number there, its kind, its link and its ends.
var _room: Room
var _number: int = -1
var _kind: Imprints.Kind
var _link: int
var _ends: int


func _enter_tree() -> void:
	_ground = StencilfootGround.of(self)
	_end = null


func _physics_process(_delta: float) -> void:
	var wheel := get_parent() as VehicleWheel3D
	if (wheel != null and not wheel.is_in_contact()) or not is_visible_in_tree():
		_end = null
		return
	var point: Vector3 = wheel.get_contact_point() if wheel != null else global_position
	var hit: Dictionary = _ground.probe.ground_under(point, ABOVE, BELOW)
	if hit.is_empty():
		_end = null
		return
	var way: float = (hit["position"] - _end.position).slide(Vector3.UP).length() if _end else INF
	if way > JUMP or _room != _ground.current:
		_start(hit)
		return
	var start: Vector3 = _end.position
	var pieces: int = ceili(way / LONGEST) if way >= SHORTEST else 0
	for piece: int in range(1, pieces):
		var between: Vector3 = start.lerp(hit["position"], float(piece) / pieces)
		_roll_to(_ground.probe.ground_under(between, ABOVE, BELOW))
	if pieces > 0:
		_roll_to(hit)


func _start(hit: Dictionary) -> void:
	_end = Mark.End.new()
	_end.position = hit["position"]
	_end.normal = hit["normal"]
	_room = _ground.current
	_kind = null


func _roll_to(hit: Dictionary) -> void:
	if hit.is_empty():
		_end = null
		return
	var run: Vector3 = hit["position"] - _end.position if _end != null else Vector3.UP
	var heading := Vector2(run.x, run.z)
	# A wheel that falls off a ledge starts another groove below it.
	if absf(run.y) > 0.05 + 2.0 * heading.length() or heading.is_zero_approx():
		_start(hit)
		return
	var start: Mark.End = _end
	_end = Mark.End.new()
	_end.position = hit["position"]
	_end.normal = hit["normal"]
	_end.heading = heading.normalized()
	_end.along = start.along + heading.length()
	var kind: Imprints.Kind = _kind_on(hit, heading.length())
	if kind != null:
		_add_piece(kind, start)
	_kind = kind


## It also gives the groove's end its tint.
func _kind_on(hit: Dictionary, distance: float) -> Imprints.Kind:
	var medium: String = _ground.medium_of(hit)
	var tint: Color = StencilfootGround.NO_TINT
	if medium == StencilfootGround.NONE:
		tint = _load.leave(distance, carry)
	else:
		_load.take_up(_ground.imprints.carried_out_of(medium))
	var kind := _ground.kind_of(
		tread, "stain" if tint.a > 0.0 else medium, tint, maxf(width, 0.001)
	)
	_end.tint = tint.a if tint.a > 0.0 or kind == null else kind.imprint["tint"]
	return kind


func _add_piece(kind: Imprints.Kind, start: Mark.End) -> void:
	var is_mitred: bool = kind == _kind and start.heading.dot(_end.heading) > CORNER
	if kind != _kind or (_link + 1) % LINKS == 0:
		_grooves = _grooves % MOST_GROOVES + 1
		_link = _grooves * LINKS
		start.tint = _end.tint
	if is_mitred:
		# The new piece's box holds all that this changes, so its tiles are drawn again anyway.
		_room.store.amend(_number, Mark.ENDS_AT, _ends & Mark.ROUND_START)
	else:
		start.heading = _end.heading
	_link += 1
	_ends = Mark.ROUND_END | (0 if is_mitred else Mark.ROUND_START)
	var mark := Mark.new()
	mark.make_groove(kind, start, _end, depth / USUAL_DEPTH)
	mark.record.encode_u32(Mark.SEED_AT, 8 * (get_instance_id() & 0xFFFFFF))
	mark.record.encode_u32(Mark.ENDS_AT, _ends)
	mark.record.encode_u32(Mark.LINK_AT, _link)
	var middle: Vector3 = start.position.lerp(_end.position, 0.5)
	var aside: Vector3 = (
		(_end.position - start.position).cross(start.normal + _end.normal).normalized()
	)
	mark.set_rise(
		_ground.probe.rise_at([middle + aside * width * 0.7, middle - aside * width * 0.7])
	)
	_number = _room.add(mark, _ground.most_marks)
