class_name StencilfootView
extends SubViewport
## What one camera sees through one gate.
##
## Its camera faces along the gate's axis, and its near plane is the gate's. So nothing in front of
## the portal is drawn, and the picture fits the window as it is. Godot fits the sun's shadows to a
## centred frustum, so under those the picture reaches as far to the other side of the eye.

const Air := preload("air.gd")
const Gate := preload("gate.gd")
const Outlines := preload("../lines/outlines.gd")
const Palette := preload("../lines/palette.gd")
const Seen := preload("../level/seen.gd")
const WINDOW: Shader = preload("window.gdshader")
const BLINDS: Shader = preload("blinds.gdshader")
const FRAME: Shader = preload("../lines/frame.gdshader")
## Before all other lines.
const FRAME_PRIORITY: int = -102
const NEAREST: float = 0.01
## An orthographic camera is treated as an eye this far away.
const ORTHOGRAPHIC_EYE: float = 500.0
## Keeps the wall that holds a linked portal out of the view from it.
const CLIP_MARGIN: float = 0.0005
const SIZE_STEP: int = 32
## In texels, for effects that look at a pixel's neighbours.
const BORDER: float = 8.0
## A picture's diagonal, in the game's. Past twice this, sharpness counts for more than shadows.
const LONGEST: float = 1.5
const CORNERS: Array[Vector2] = [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]

var gate: Gate
var camera := Camera3D.new()
## Shows this view in the one outside it.
var pane := MeshInstance3D.new()

var _level: StencilfootLevel
## The game's own, which shows the outermost view.
var _screen: Viewport
var _number: int
var _links: int
var _material := ShaderMaterial.new()
var _lines: ShaderMaterial
var _blinds := ShaderMaterial.new()


func _init(level: StencilfootLevel, through: Gate, shown_in: Viewport, number: int) -> void:
	var outer := shown_in as StencilfootView
	gate = through
	_level = level
	_screen = outer._screen if outer != null else shown_in
	_number = number
	_links = int(gate.portal.link != null) + (outer._links if outer != null else 0)
	size = Vector2i.ONE * SIZE_STEP
	msaa_3d = _screen.msaa_3d
	use_hdr_2d = Air.headroom() == 1.0 or _screen.use_hdr_2d
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	camera.attributes = CameraAttributesPractical.new()
	add_child(camera)
	_add_blinds()
	_material.shader = WINDOW
	_material.set_shader_parameter("is_nested", outer != null)
	_material.set_shader_parameter("sill", -gate.portal.size.y / 2.0)
	_material.set_shader_parameter("background", gate.portal.background)
	pane.mesh = _mesh_of(corners_of(gate.opening))
	pane.material_override = _material
	pane.extra_cull_margin = 1.0
	pane.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	pane.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	pane.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF


func _ready() -> void:
	_material.set_shader_parameter("picture", get_texture())


static func corners_of(opening: PackedVector2Array) -> PackedVector3Array:
	var corners := PackedVector3Array()
	for corner: Vector2 in opening:
		corners.append(Vector3(corner.x, corner.y, 0.0))
	return corners


## In the gate's frame.
static func eye_of(through: Gate, outer: Camera3D) -> Vector3:
	var seen: Transform3D = through.to_frame * Seen.transform_of(outer)
	var is_orthographic: bool = outer.projection == Camera3D.PROJECTION_ORTHOGONAL
	return seen.basis.z * ORTHOGRAPHIC_EYE if is_orthographic else seen.origin


## The part of a gate's rectangle that a camera sees from the front, in the world.
static func part_seen(through: Gate, outer: Camera3D, is_nested: bool) -> PackedVector3Array:
	var polygon := PackedVector3Array()
	if eye_of(through, outer).z <= 0.0:
		return polygon
	for side: Vector2 in CORNERS:
		var corner: Vector2 = side * through.portal.size / 2.0
		polygon.append(through.frame * Vector3(corner.x, corner.y, 0.0))
	# The first plane is the near one. The game's camera sees a window however near it is.
	for plane: Plane in Seen.frustum_of(outer).slice(0 if is_nested else 1):
		polygon = Geometry3D.clip_polygon(polygon, plane)
	return polygon


func is_drawn() -> bool:
	return render_target_update_mode == UPDATE_ALWAYS


func rest() -> void:
	render_target_update_mode = UPDATE_DISABLED
	pane.visible = false


## [param lines] are those of the room that its pane is in.
func show_to(outer: Camera3D, is_alone: bool, lines: ShaderMaterial) -> void:
	if lines != _lines:
		_lines = lines
		pane.material_overlay = Palette.variant_of(lines, FRAME, FRAME_PRIORITY) if lines else null
	_material.set_shader_parameter("gain", Air.headroom() if camera.environment else 1.0)
	Seen.address(_material, outer, is_alone)
	if lines != null:
		Seen.address(pane.material_overlay, outer, is_alone)


func aim(outer: Camera3D, seen: PackedVector3Array, is_allowed: bool, has_shadows: bool) -> void:
	var is_link: bool = gate.portal.link != null
	var is_open: bool = is_allowed and (not is_link or _links <= gate.portal.recursion)
	render_target_update_mode = UPDATE_ALWAYS if is_open else UPDATE_DISABLED
	_material.set_shader_parameter("is_open", is_open)
	pane.visible = true
	pane.global_transform = gate.frame
	pane.force_update_transform()
	if not is_open:
		return
	var eye: Vector3 = eye_of(gate, outer)
	eye.z = maxf(eye.z, NEAREST)
	var foot := Vector2(eye.x, eye.y)
	var part: Rect2 = _bounds_of(seen)
	var rect: Rect2 = _fit(part, foot if has_shadows else part.get_center(), _density(outer, seen))
	var world: World3D = _level.rooms.world_of(gate.far_room)
	if world_3d != world:
		world_3d = world
	var near: float = eye.z + (CLIP_MARGIN if is_link or gate.is_back else -CLIP_MARGIN)
	var offset: Vector2 = rect.get_center() - foot
	camera.set_frustum(rect.size.y * near / eye.z, offset * near / eye.z, near, near + outer.far)
	camera.cull_mask = Seen.numbered(outer.cull_mask, _number)
	camera.global_transform = gate.beyond * gate.frame * Transform3D(Basis.IDENTITY, eye)
	camera.force_update_transform()
	var corner := Vector4(rect.position.x, rect.end.y, rect.size.x, -rect.size.y)
	_material.set_shader_parameter("rect", corner)
	part = part.grow(BORDER * rect.size.y / size.y)
	var least: Vector2 = (part.position - rect.get_center()) / rect.size * 2.0
	var most: Vector2 = (part.end - rect.get_center()) / rect.size * 2.0
	_blinds.set_shader_parameter("open", Vector4(least.x, least.y, most.x, most.y))
	Seen.narrow(camera, Rect2((part.position - foot) * near / eye.z, part.size * near / eye.z))


static func _mesh_of(corners: PackedVector3Array) -> ArrayMesh:
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


func _add_blinds() -> void:
	var ring := PackedVector3Array()
	for side: int in 4:
		for corner: int in [0, 1, 2, 1, 3, 2]:
			var place: Vector2 = CORNERS[(side + (corner & 1)) % 4]
			ring.append(Vector3(place.x, place.y, corner >> 1))
	_blinds.shader = BLINDS
	_blinds.set_shader_parameter("seen_from", _number)
	var blinds: MeshInstance3D = Outlines.sheet_of(_blinds)
	blinds.mesh = _mesh_of(ring)
	camera.add_child(blinds)


func _bounds_of(seen: PackedVector3Array) -> Rect2:
	var bounds := AABB(gate.to_frame * seen[0], Vector3.ZERO)
	for point: Vector3 in seen:
		bounds = bounds.expand(gate.to_frame * point)
	return Rect2(bounds.position.x, bounds.position.y, bounds.size.x, bounds.size.y).grow(0.0005)


## The texels to a metre that give about one for each pixel.
func _density(outer: Camera3D, seen: PackedVector3Array) -> float:
	var view_from_world: Transform3D = Seen.transform_of(outer).affine_inverse()
	var nearest: float = INF
	for point: Vector3 in seen:
		nearest = minf(nearest, -(view_from_world * point).z)
	if outer.projection == Camera3D.PROJECTION_ORTHOGONAL:
		nearest = 1.0
	var focal: float = outer.get_camera_projection().y.y * _pixels_of(outer.get_viewport()).y / 2.0
	return absf(focal) / maxf(nearest, 0.001)


## Sizes the picture to hold [param part], and gives what it spans of the gate's plane.
func _fit(part: Rect2, centre: Vector2, density: float) -> Rect2:
	var longest: float = LONGEST * _pixels_of(_screen).length()
	var extent: Vector2 = 2.02 * (part.end - centre).max(centre - part.position)
	var sharpest: float = minf(density, longest / part.size.length())
	if extent.length() * sharpest > 2.0 * longest:
		centre = part.get_center()
		extent = 1.01 * part.size
	var wanted: Vector2 = (extent * density).limit_length(longest)
	var stepped := Vector2i((wanted / SIZE_STEP).ceil().maxf(1.0)) * SIZE_STEP
	# Resizing is costly, so it grows with room to spare and shrinks late.
	if stepped.x > size.x or stepped.y > size.y or 2 * stepped.x * stepped.y < size.x * size.y:
		size = stepped + stepped / 8
	var metres: float = extent.x / wanted.x
	return Rect2(centre - size * metres / 2.0, size * metres)


func _pixels_of(viewport: Viewport) -> Vector2:
	return viewport.get("size")
