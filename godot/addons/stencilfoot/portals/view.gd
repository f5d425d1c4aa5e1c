class_name StencilfootView
extends SubViewport
## What one camera sees through one portal.
##
## Its camera faces along the portal's axis, and its near plane is the part of the opening that is
## seen. So nothing in front of the portal is drawn, and the picture fits the window as it is.

const WINDOW: Shader = preload("window.gdshader")
## The layers above Godot's twenty hold a view's number, so that each sees only its own panes.
const NUMBER_SHIFT: int = 20
const GAME_LAYERS: int = 0xFFFFF
const NEAREST: float = 0.01
## An orthographic camera is treated as an eye this far away.
const ORTHOGRAPHIC_EYE: float = 500.0
## Keeps the wall that holds a linked portal out of the view from it.
const CLIP_MARGIN: float = 0.0005
const SIZE_STEP: int = 32

var camera := Camera3D.new()
## Shows this view in the one outside it.
var pane := MeshInstance3D.new()

var _level: StencilfootLevel
var _portal: StencilfootPortal
var _number: int
var _links: int
var _material := ShaderMaterial.new()
var _copied_environment: Environment


func _init(
	level: StencilfootLevel, portal: StencilfootPortal, outer: StencilfootView, number: int
) -> void:
	_level = level
	_portal = portal
	_number = number
	_links = int(portal.link != null) + (outer._links if outer != null else 0)
	size = Vector2i.ONE * SIZE_STEP
	msaa_3d = level.get_viewport().msaa_3d
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	add_child(camera)
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners_of(portal)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	_material.shader = WINDOW
	_material.set_shader_parameter("seen_from", outer._number if outer != null else 0)
	_material.set_shader_parameter("background", portal.background)
	pane.mesh = mesh
	pane.material_override = _material
	pane.extra_cull_margin = 1.0
	pane.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	pane.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	pane.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF


func _ready() -> void:
	_material.set_shader_parameter("picture", get_texture())


static func corners_of(portal: StencilfootPortal) -> PackedVector3Array:
	var corners := PackedVector3Array()
	for corner: Vector2 in portal.opening:
		corners.append(Vector3(corner.x, corner.y, 0.0))
	return corners


## In the portal's frame.
static func eye_of(portal: StencilfootPortal, outer: Camera3D) -> Vector3:
	var seen: Transform3D = portal.global_transform.affine_inverse() * outer.get_camera_transform()
	var is_orthographic: bool = outer.projection == Camera3D.PROJECTION_ORTHOGONAL
	return seen.basis.z * ORTHOGRAPHIC_EYE if is_orthographic else seen.origin


## The part of a portal's rectangle that a camera sees from the front, in the world.
static func part_seen(
	portal: StencilfootPortal, outer: Camera3D, is_nested: bool
) -> PackedVector3Array:
	var polygon := PackedVector3Array()
	if eye_of(portal, outer).z <= 0.0:
		return polygon
	for side: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
		polygon.append(
			portal.to_global(Vector3(side.x * portal.size.x, side.y * portal.size.y, 0) / 2)
		)
	# The first plane is the near one. The game's camera sees a window however near it is.
	for plane: Plane in outer.get_frustum().slice(0 if is_nested else 1):
		polygon = Geometry3D.clip_polygon(polygon, plane)
	return polygon


## The room that it looks into.
func room() -> StencilfootPortal:
	return _portal.link.room() if _portal.link != null else _portal


func is_drawn() -> bool:
	return render_target_update_mode == UPDATE_ALWAYS


func rest() -> void:
	render_target_update_mode = UPDATE_DISABLED
	pane.visible = false


func aim(outer: Camera3D, seen: PackedVector3Array, is_allowed: bool) -> void:
	var is_open: bool = is_allowed and (_portal.link == null or _links <= _portal.recursion)
	render_target_update_mode = UPDATE_ALWAYS if is_open else UPDATE_DISABLED
	_material.set_shader_parameter("is_open", is_open)
	pane.visible = true
	pane.global_transform = _portal.global_transform
	pane.force_update_transform()
	if not is_open:
		return
	var rect: Rect2 = _fit(outer, seen)
	var eye: Vector3 = eye_of(_portal, outer)
	eye.z = maxf(eye.z, NEAREST)
	var frame: Transform3D = _portal.global_transform
	if _portal.link != null:
		frame = _portal.transform_to_link() * frame
	_use_world(_level.rooms.world_of(room()))
	var near: float = eye.z + (CLIP_MARGIN if _portal.link != null else -CLIP_MARGIN)
	var offset: Vector2 = rect.get_center() - Vector2(eye.x, eye.y)
	camera.set_frustum(rect.size.y * near / eye.z, offset * near / eye.z, near, near + outer.far)
	camera.cull_mask = outer.cull_mask & GAME_LAYERS | _number << NUMBER_SHIFT
	camera.global_transform = frame * Transform3D(Basis.IDENTITY, eye)
	camera.force_update_transform()
	var corner := Vector4(rect.position.x, rect.end.y, rect.size.x, -rect.size.y)
	_material.set_shader_parameter("rect", corner)


## Takes about a texel for each pixel, and gives the part of the portal's plane that those span.
func _fit(outer: Camera3D, seen: PackedVector3Array) -> Rect2:
	var view_from_world: Transform3D = outer.get_camera_transform().affine_inverse()
	var nearest: float = INF
	var bounds := AABB(_portal.to_local(seen[0]), Vector3.ZERO)
	for point: Vector3 in seen:
		nearest = minf(nearest, -(view_from_world * point).z)
		bounds = bounds.expand(_portal.to_local(point))
	if outer.projection == Camera3D.PROJECTION_ORTHOGONAL:
		nearest = 1.0
	var focal: float = outer.get_camera_projection().y.y * _pixels_of(outer.get_viewport()).y / 2.0
	var extent: Vector2 = Vector2(bounds.size.x, bounds.size.y).maxf(0.001) * 1.01
	var wanted: Vector2 = extent * absf(focal) / maxf(nearest, 0.001)
	var most: float = 1.5 * _pixels_of(_level.get_viewport()).length()
	wanted = wanted.limit_length(most)
	var stepped := Vector2i((wanted / SIZE_STEP).ceil().maxf(1.0)) * SIZE_STEP
	# Resizing is costly, so it grows with room to spare and shrinks late.
	if stepped.x > size.x or stepped.y > size.y or 2 * stepped.x * stepped.y < size.x * size.y:
		size = stepped + stepped / 8
	var metres: float = maxf(extent.x / wanted.x, extent.y / wanted.y)
	var centre: Vector3 = bounds.get_center()
	return Rect2(Vector2(centre.x, centre.y) - size * metres / 2.0, size * metres)


func _pixels_of(viewport: Viewport) -> Vector2:
	return viewport.get("size")


## The outermost view applies the game's tone mapping and effects, and they must not apply twice.
func _use_world(world: World3D) -> void:
	if world_3d != world:
		world_3d = world
	if world.environment != _copied_environment:
		_copied_environment = world.environment
		camera.environment = world.environment.duplicate() if world.environment != null else null
		if camera.environment != null:
			camera.environment.tonemap_mode = Environment.TONE_MAPPER_LINEAR
			camera.environment.tonemap_exposure = 1.0
			camera.environment.glow_enabled = false
			camera.environment.adjustment_enabled = false
