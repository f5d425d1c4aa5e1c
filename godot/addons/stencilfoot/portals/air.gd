extends RefCounted
## The environment of each room as it is now: the game's where that has one, under a portal's own
## background where that has one.

const BACKDROP: Array[StringName] = [&"background_mode", &"background_color", &"sky"]
## The square of the aperture times the shutter speed that practical attributes stand for.
const PRACTICAL_LENS: float = 16.0 * 16.0 * 100.0

## The outermost picture applies these, and they must not apply twice.
var _neutral: Dictionary[StringName, Variant] = {
	&"tonemap_mode": Environment.TONE_MAPPER_LINEAR,
	&"tonemap_exposure": 1.0 / headroom(),
	&"glow_enabled": false,
	&"adjustment_enabled": false,
}
var _plain := CameraAttributesPractical.new()
var _level: StencilfootLevel
var _settings: Array[StringName] = []
## By their source, their backdrop, and whether they are for a window. Each lasts while it is used.
var _copies: Dictionary[Array, Environment] = {}
var _earlier: Dictionary[Array, Environment] = {}
var _is_imposed: bool = false


func _init(level: StencilfootLevel) -> void:
	_level = level
	for setting: Dictionary in ClassDB.class_get_property_list(&"Environment", true):
		if setting["type"] != TYPE_NIL:
			_settings.append(setting["name"])


## How much darker a window's picture is kept. Only Forward+ can give it a range past white while
## the game's has none: Mobile would double the sky's light in it.
static func headroom() -> float:
	return 1.0 if RenderingServer.get_current_rendering_method() == "forward_plus" else 2.0


## Once a frame. A player who walks in keeps the background that the window showed.
func renew() -> void:
	_earlier = _copies
	_copies = {}
	var world: World3D = _level.get_world_3d()
	var backdrop: Environment = _backdrop_of(_level.rooms.current)
	var imposes: bool = backdrop != null and _games(null) != null
	if imposes or _is_imposed:
		var shown: Environment = (
			_copy(_games(null), backdrop, false) if imposes else world.environment
		)
		RenderingServer.scenario_set_environment(
			world.scenario, shown.get_rid() if shown else RID()
		)
	_is_imposed = imposes


## For a window into a room, which one of the game's cameras looks through.
func in_window(room: StencilfootPortal, camera: Camera3D) -> Environment:
	var games: Environment = _games(camera)
	if games != null:
		return _copy(games, _backdrop_of(room), true)
	if room == _level.rooms.current and _level.get_world_3d().environment == null:
		return null
	return _copy(_level.rooms.environment_of(room), null, true)


## Godot exposes lights and not pixels, so a window takes the camera's exposure. Blur and automatic
## exposure are left to the outermost picture.
func expose(window: CameraAttributesPractical, camera: Camera3D) -> void:
	var own: CameraAttributes = camera.attributes
	own = own if own != null else _level.get_world_3d().camera_attributes
	own = own if own != null else _plain
	var sensitivity: float = own.exposure_sensitivity
	var lens := own as CameraAttributesPhysical
	if lens != null:
		sensitivity *= PRACTICAL_LENS / (lens.exposure_aperture ** 2 * lens.exposure_shutter_speed)
	window.exposure_multiplier = own.exposure_multiplier
	window.exposure_sensitivity = sensitivity


func _games(camera: Camera3D) -> Environment:
	if camera != null and camera.environment != null:
		return camera.environment
	var world: World3D = _level.get_world_3d()
	if world.environment == null:
		return world.fallback_environment
	var is_ours: bool = world.environment == _level.rooms.environment_of(_level.rooms.current)
	return null if is_ours else world.environment


func _backdrop_of(room: StencilfootPortal) -> Environment:
	return room.environment if room != null and room.has_background else null


func _copy(source: Environment, backdrop: Environment, is_for_window: bool) -> Environment:
	var key: Array = [source, backdrop, is_for_window]
	if source == null or _copies.has(key):
		return _copies.get(key)
	var copy: Environment = _earlier[key] if _earlier.has(key) else Environment.new()
	for setting: StringName in _settings:
		var value: Variant = (backdrop if backdrop != null and setting in BACKDROP else source).get(
			setting
		)
		value = _neutral.get(setting, value) if is_for_window else value
		if copy.get(setting) != value:
			copy.set(setting, value)
	_copies[key] = copy
	return copy
