extends Node
## Draws one viewport's picture again for the edges that need it: unlit for [code]Color[/code], and
## as numbered silhouettes for [code]Mask[/code].

const Seen := preload("../level/seen.gd")

var _albedos: SubViewport = plain_viewport()
var _objects: SubViewport = plain_viewport()


func _init() -> void:
	_albedos.debug_draw = Viewport.DEBUG_DRAW_UNSHADED
	add_child(_albedos)
	add_child(_objects)


## With a black background, and a camera that no sheet or pane is meant for.
static func plain_viewport() -> SubViewport:
	var viewport := SubViewport.new()
	var camera := Camera3D.new()
	viewport.positional_shadow_atlas_size = 0
	viewport.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	viewport.set_meta(Seen.UNSEEN, true)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.attributes = CameraAttributesPractical.new()
	viewport.add_child(camera)
	return viewport


## Has one of those draw a world as the whole of another's picture.
static func repeat(picture: Viewport, copy: SubViewport, world: World3D) -> void:
	copy.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	copy.size = Vector2(picture.get("size")) * picture.scaling_3d_scale
	if copy.world_3d != world:
		copy.world_3d = world
	Seen.look_like(copy.get_camera_3d(), picture.get_camera_3d(), Rect2(0, 0, 1, 1))


func rest() -> void:
	for viewport: SubViewport in [_albedos, _objects]:
		viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED


func find_albedos(lines: ShaderMaterial) -> void:
	repeat(get_viewport(), _albedos, get_viewport().find_world_3d())
	lines.set_shader_parameter("albedos", _albedos.get_texture())


func find_objects(lines: ShaderMaterial, numbered: World3D) -> void:
	repeat(get_viewport(), _objects, numbered)
	lines.set_shader_parameter("objects", _objects.get_texture())
