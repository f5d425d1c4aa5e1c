class_name StencilfootGuest
extends Node
## Makes the level's sun, sky and cameras step aside for the game's own.

const GAMMA: float = 2.2

var _level: StencilfootLevel
var _sun: DirectionalLight3D
var _sky: WorldEnvironment
## The camera of the level that Godot chose only because it came first.
var _stand_in: Camera3D
var _others: Array[Node] = []
var _is_sun_aside: bool = false
## Whether the sun was shown when it stepped aside.
var _was_sun_visible: bool = true
var _is_sky_aside: bool = false


func _init(level: StencilfootLevel) -> void:
	_level = level
	_sun = level.get_node_or_null("Sun")
	_sky = level.get_node_or_null("Sky")


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)


func _ready() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	_stand_in = camera if camera != null and _level.holds(camera) else null
	for type: String in ["DirectionalLight3D", "WorldEnvironment", "Camera3D"]:
		for node: Node in get_viewport().find_children("*", type, true, false):
			_on_node_added(node)
	show_sky()


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)
	get_tree().node_removed.disconnect(_on_node_removed)


## The game may show, hide or move its lights at any time, and no signal tells of all that.
func _process(_delta: float) -> void:
	review()


## The level's environment, or its sky's if somebody has given that one of their own.
static func chosen_environment(level: StencilfootLevel) -> Environment:
	var sky := level.get_node_or_null("Sky") as WorldEnvironment
	if sky == null or sky.environment == null:
		return level.environment
	var is_exported: bool = sky.environment.resource_path.contains("/level.tscn::")
	return level.environment if is_exported else sky.environment


## Compatibility adds a light that casts shadows to the rest after both are in sRGB, which burns
## pale ground out. This dims the sun so that level ground gets what it should.
static func fit_sun_to_renderer(level: StencilfootLevel) -> void:
	var sun := level.get_node_or_null("Sun") as DirectionalLight3D
	var sky: Sky = level.environment.sky if level.environment != null else null
	var material := (sky.sky_material if sky != null else null) as ShaderMaterial
	var ambient: Variant = material.get_shader_parameter("sky_light") if material != null else null
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		return
	if sun == null or not sun.shadow_enabled or ambient is not Vector3:
		return
	var steepness: float = maxf(sun.global_basis.z.normalized().y, 0.2)
	var light: Color = sun.light_color.srgb_to_linear() * sun.light_energy * steepness
	for channel: int in 3:
		var shade: float = (ambient as Vector3)[channel]
		var added: float = pow(shade + light[channel], 1.0 / GAMMA) - pow(shade, 1.0 / GAMMA)
		light[channel] = pow(added, GAMMA) / steepness
	sun.light_energy = maxf(maxf(light.r, light.g), maxf(light.b, 1e-6))
	sun.light_color = Color(light / sun.light_energy, 1.0).linear_to_srgb()


func review() -> void:
	if not is_inside_tree():
		return
	var has_sun: bool = false
	var has_sky: bool = false
	for node: Node in _others:
		if node is DirectionalLight3D:
			has_sun = has_sun or _shines_here(node)
		elif node is WorldEnvironment:
			has_sky = has_sky or (node as WorldEnvironment).environment != null
		elif _stand_in != null:
			if _stand_in.current:
				(node as Camera3D).make_current()
			_stand_in = null
	if is_instance_valid(_sun) and has_sun != _is_sun_aside:
		_is_sun_aside = has_sun
		_was_sun_visible = _sun.visible if has_sun else _was_sun_visible
		_sun.visible = _was_sun_visible and not has_sun
	if is_instance_valid(_sky) and has_sky != _is_sky_aside:
		_is_sky_aside = has_sky
		show_sky()


## The game's, or else the level's own.
func strongest_sun() -> DirectionalLight3D:
	var strongest: DirectionalLight3D = null
	for node: Variant in (_others + [_sun]).filter(is_instance_valid):
		if node is DirectionalLight3D and _shines_here(node) and not _level.holds(node):
			if strongest == null or node.light_energy > strongest.light_energy:
				strongest = node
	return strongest


## That of the room that the game is in, unless the game has its own.
func show_sky() -> void:
	if is_instance_valid(_sky):
		var own: Environment = _level.rooms.environment_of(_level.rooms.current)
		_sky.environment = null if _is_sky_aside else own


func _shines_here(light: DirectionalLight3D) -> bool:
	var level: Node = light
	while level != null and level is not StencilfootLevel:
		level = level.get_parent()
	var holder := level as StencilfootLevel
	if holder != null and holder.is_node_ready() and holder.holds(light):
		if holder.rooms.room_of(light) != holder.rooms.current:
			return false
	var lights_ground: bool = light.sky_mode != DirectionalLight3D.SKY_MODE_SKY_ONLY
	# One that is dimmed to nothing still counts: that is the game's night.
	return lights_ground and not light.editor_only and light.is_visible_in_tree()


## Of two levels, the first lights both.
func _is_the_games(node: Node) -> bool:
	if not (node is DirectionalLight3D or node is WorldEnvironment or node is Camera3D):
		return false
	if node == _sun or node == _sky:
		return false
	if node.get_viewport() != get_viewport():
		return false
	if node is Camera3D:
		return not _level.holds(node)
	var is_a_levels: bool = node.get_parent() is StencilfootLevel and node.name in [&"Sun", &"Sky"]
	return not is_a_levels or _level.is_greater_than(node)


func _on_node_added(node: Node) -> void:
	if _is_the_games(node) and not _others.has(node):
		_others.append(node)
		review.call_deferred()


func _on_node_removed(node: Node) -> void:
	_others.erase(node)
