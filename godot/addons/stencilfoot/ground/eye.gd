@tool
extends RefCounted
## What a camera needs of the ground. relief.gdshaderinc asks the same of each pixel.

const Seen := preload("../level/seen.gd")
## It sees this far past its picture, in metres and for each metre, so that a plan lasts a while.
const MARGIN: float = 0.15
const WIDENING: float = 0.07
## A plan lasts until it has moved this many metres, or turned this far.
const STEP: float = 0.08
const TURN: float = cos(0.035)
## Past these, the view is another.
const JUMP: float = 3.0
const CUT: float = cos(0.5)
const LEAST_STEEPNESS: float = 0.16
const STEEPNESS_POWER: float = -0.35

var environment: Environment
var attributes: CameraAttributes

var _transform: Transform3D
## From a point to how far it is outside each of the frustum's four sides, and from a box's half
## size to how far that reaches across each.
var _sides := Projection.ZERO
var _spans := Projection.ZERO
var _is_orthographic: bool
## In metres, or in metres for each metre.
var _pixel: float


func _init(viewport: Viewport, camera: Camera3D) -> void:
	var projection: Projection = camera.get_camera_projection()
	var size: Vector2 = viewport.get("size")
	_transform = Seen.transform_of(camera)
	var planes: Array[Plane] = Seen.frustum_of(camera).slice(2)
	for side: int in 4:
		_sides.w[side] = -planes[side].d
		for axis: int in 3:
			_sides[axis][side] = planes[side].normal[axis]
			_spans[axis][side] = absf(planes[side].normal[axis])
	_is_orthographic = projection.is_orthogonal()
	_pixel = 2.0 / maxf(absf(projection.y.y) * size.y * viewport.scaling_3d_scale, 1e-6)
	environment = camera.environment
	attributes = camera.attributes


## 0 if it sees what another did, 1 if it has moved on, and 2 if it has jumped.
func change_from(other: RefCounted) -> int:
	var before: Transform3D = other.get("_transform")
	var moved: float = _transform.origin.distance_to(before.origin)
	var turned: float = minf(
		_transform.basis.z.dot(before.basis.z), _transform.basis.x.dot(before.basis.x)
	)
	var zoomed: float = absf(log(_pixel / other.get("_pixel")))
	var sides: Projection = other.get("_sides")
	var alike: Vector4 = _sides.x * sides.x + _sides.y * sides.y + _sides.z * sides.z
	turned = minf(turned, alike[alike.min_axis_index()])
	if moved > JUMP or turned < CUT or zoomed > 0.7:
		return 2
	return int(moved > STEP or turned < TURN or zoomed > 0.03)


## The least that a pixel spans of the ground in a box, or INF where it sees none of it.
func pixel_in(box: AABB) -> float:
	var eye: Vector3 = _transform.origin
	var distance: float = eye.distance_to(eye.clamp(box.position, box.end))
	var centre: Vector3 = box.get_center()
	var half: Vector3 = box.size / 2.0
	var outside: Vector4 = _sides * Vector4(centre.x, centre.y, centre.z, 1.0)
	outside -= _spans * Vector4(half.x, half.y, half.z, 0.0)
	if outside[outside.max_axis_index()] > MARGIN + WIDENING * distance:
		return INF
	if _is_orthographic:
		return _pixel * pow(maxf(absf(_transform.basis.z.y), LEAST_STEEPNESS), STEEPNESS_POWER)
	distance = maxf(distance - STEP, 0.01)
	var steepness: float = (absf(eye.y - centre.y) + half.y) / distance
	return _pixel * distance * pow(clampf(steepness, LEAST_STEEPNESS, 1.0), STEEPNESS_POWER)
