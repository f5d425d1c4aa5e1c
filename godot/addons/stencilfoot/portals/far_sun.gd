extends RefCounted
## The game's sun, in worlds that are not the game's. It is no node, so the game never meets it.

var _light: RID = RenderingServer.directional_light_create()
var _instances: Array[RID] = []
var _copied: Array = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for rid: RID in _instances + [_light]:
			RenderingServer.free_rid(rid)


func shine_in(world: World3D) -> void:
	_instances.append(RenderingServer.instance_create2(_light, world.scenario))


## With null it goes out.
func copy(sun: DirectionalLight3D) -> void:
	var settings: Array = []
	if sun != null:
		settings = range(Light3D.PARAM_MAX).map(sun.get_param)
		settings += [sun.global_transform, sun.light_color, sun.shadow_enabled]
	if settings == _copied and sun != null:
		return
	_copied = settings
	for instance: RID in _instances:
		RenderingServer.instance_set_visible(instance, sun != null)
		if sun != null:
			RenderingServer.instance_set_transform(instance, sun.global_transform)
	if sun == null:
		return
	for setting: int in Light3D.PARAM_MAX:
		RenderingServer.light_set_param(_light, setting, settings[setting])
	RenderingServer.light_set_color(_light, sun.light_color)
	RenderingServer.light_set_shadow(_light, sun.shadow_enabled)
	RenderingServer.light_directional_set_shadow_mode(_light, sun.directional_shadow_mode as int)
