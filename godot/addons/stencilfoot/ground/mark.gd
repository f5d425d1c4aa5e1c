@tool
extends RefCounted
## One mark that the game makes: the record that the GPU reads, and the box around it.

const Imprints := preload("imprints.gd")
const BYTES: int = 104
## In a record, which is `LiveMark` in Stencilfoot's live.wgsl.
const RUN_AT: int = 16
const AGE_AT: int = 32
const SEED_AT: int = 68
const ENDS_AT: int = 72
const LINK_AT: int = 76
const ORIGIN_AT: int = 80
const GROUP_AT: int = 92
const RISE_AT: int = 96
const BORN_AT: int = 100
const ERASED: int = 0xFFFFFFFF
const ROUND_START: int = 1
const ROUND_END: int = 2
## The link of marks that do not lie on each other, among which the deepest wins.
const UNORDERED: int = 1
## In a recipe's bytes.
const KIND_AT: int = 72
const SHEER_AT: int = 108
const STAMP: int = 1
## In metres. A mark knows the ground this far around itself.
const SURROUNDINGS: float = 0.06
## In metres. A groove's unevenness repeats after this.
const PERIOD: float = 64.0


## A point of a groove.
class End:
	var position: Vector3
	var normal: Vector3
	var heading: Vector2
	var along: float
	var tint: float


var record: PackedByteArray
var box: AABB
## The highest rim, the deepest press, and the sole's width.
var extremes: Vector3


## [param sole] takes the foot into the world. [param depth] multiplies its own.
func make_print(kind: Imprints.Kind, sole: Transform3D, depth: float, tint: float) -> void:
	var imprint: Dictionary = kind.imprint
	var scale: float = sole.basis.y.length()
	var slope: Vector2 = _slope_of(sole.basis.y)
	var from_above := Transform2D(_level(sole.basis.x), _level(sole.basis.z), Vector2.ZERO)
	var axes: Transform2D = from_above.affine_inverse()
	var sunk: float = imprint["depth"] * scale * depth
	var reach: float = imprint["reach"] * scale * scale / sole.basis.y.y
	var pose := PackedFloat32Array([axes.x.x, axes.x.y, axes.y.x, axes.y.y, 0, 0, slope.x, slope.y])
	pose.append_array([0, 0, tint, tint, sunk, reach, scale, 1, 0])
	_make(kind, pose, sole.origin)
	var recipe: PackedByteArray = imprint["recipe"]
	if recipe.decode_u32(KIND_AT) == STAMP or recipe.decode_u32(SHEER_AT) == 1:
		record.encode_u32(LINK_AT, UNORDERED)
	var outline: Rect2 = imprint["outline"].grow(SURROUNDINGS / scale)
	var corner := Vector3(outline.position.x, 0.0, outline.position.y)
	box = sole * AABB(corner, Vector3(outline.size.x, 0.0, outline.size.y))
	extremes = imprint["extremes"] * Vector3(depth, depth, 1.0) * scale


## Both its ends are round, until [constant ENDS_AT] says otherwise.
func make_groove(kind: Imprints.Kind, start: End, end: End, depth: float) -> void:
	var imprint: Dictionary = kind.imprint
	var width: float = kind.key[3]
	var run: Vector2 = _level(end.position - start.position)
	var aside: Vector2 = run.orthogonal().normalized()
	var rising: Vector2 = run * (end.position.y - start.position.y) / run.length_squared()
	var slope: Vector2 = rising + aside * _slope_of(start.normal + end.normal).dot(aside)
	var pose := PackedFloat32Array([start.heading.x, start.heading.y, end.heading.x, end.heading.y])
	pose.append_array([run.x, run.y, slope.x, slope.y, 0, 0, start.tint, end.tint])
	pose.append_array([imprint["depth"] * depth, 0.1 + 0.25 * width, 1, 1])
	pose.append(fmod(start.along, PERIOD))
	_make(kind, pose, start.position)
	record.encode_u32(ENDS_AT, ROUND_START | ROUND_END)
	var wide: float = (
		0.575 * width + imprint["outline"].end.x * maxf(depth / 2.0, 1.0) + SURROUNDINGS
	)
	var around := Vector3(1.0, slope.length(), 1.0) * wide * sqrt(2.0)
	box = AABB(start.position, Vector3.ZERO).expand(end.position)
	box = AABB(box.position - around, box.size + 2.0 * around)
	extremes = Vector3(imprint["extremes"].x * depth, imprint["extremes"].y * depth, width)


## How far the ground strays from its plane.
func set_rise(rise: float) -> void:
	record.encode_float(RISE_AT, rise)
	box = AABB(box.position + Vector3.DOWN * rise, box.size + Vector3.UP * 2.0 * rise)


static func origin_in(bytes: PackedByteArray) -> Vector3:
	return bytes.slice(ORIGIN_AT, GROUP_AT).to_vector3_array()[0]


## Where the toes point, or where the wheel went.
static func forward_in(bytes: PackedByteArray) -> Vector3:
	var pose: PackedVector2Array = bytes.slice(0, AGE_AT).to_vector2_array()
	var heading: Vector2 = pose[2]
	if heading == Vector2.ZERO:
		heading = -Transform2D(pose[0], pose[1], Vector2.ZERO).affine_inverse().y
	return Vector3(heading.x, pose[3].dot(heading), heading.y).normalized()


func _make(kind: Imprints.Kind, pose: PackedFloat32Array, origin: Vector3) -> void:
	pose.append_array([0, 0, 0, origin.x, origin.y, origin.z, 0, 0, 0])
	record = pose.to_byte_array()
	record.encode_u32(GROUP_AT, kind.number)


func _level(vector: Vector3) -> Vector2:
	return Vector2(vector.x, vector.z)


func _slope_of(normal: Vector3) -> Vector2:
	return -_level(normal) / maxf(normal.y, 0.05 * normal.length())
