class_name StencilfootHiding
extends RefCounted
## Hides and dissolves nodes for the portals. What the game itself has hidden stays so.

const Drawn := preload("../level/drawn.gd")
const FAINT_SHADOW: Shader = preload("faint_shadow.gdshader")

## The opacities of the meshes that are dissolving, by their ids.
var faint: Dictionary[int, float] = {}

var _hidden: Array[Node3D] = []
## Godot's see-through meshes cast full shadows, so a dithered twin casts each one's instead.
var _twins: Dictionary[int, GeometryInstance3D] = {}
## How the meshes with a twin cast their shadows before.
var _casting: Dictionary[int, GeometryInstance3D.ShadowCastingSetting] = {}
## Only this renderer has [member GeometryInstance3D.transparency].
var _can_dissolve: bool = RenderingServer.get_current_rendering_method() == "forward_plus"
## Drawn first, so that a see-through mesh shows its nearest surface alone.
var _depth_only := StandardMaterial3D.new()


func _init() -> void:
	_depth_only.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_depth_only.albedo_color = Color.TRANSPARENT
	_depth_only.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_depth_only.depth_draw_mode = BaseMaterial3D.DEPTH_DRAW_ALWAYS
	_depth_only.render_priority = -1


func apply(portals: Array[StencilfootPortal]) -> void:
	var hidden: Array[Node3D] = []
	faint = {}
	for portal: StencilfootPortal in portals:
		var is_clear: bool = portal.state == StencilfootPortal.CLEAR
		var opacity: float = portal.opacity if _can_dissolve else float(not is_clear)
		if opacity == 1.0 or not portal.is_switched_on():
			continue
		for node: Node3D in portal.hidden_nodes():
			if opacity == 0.0:
				hidden.append(node)
				continue
			for id: int in _meshes_of(node):
				faint[id] = minf(faint.get(id, 1.0), opacity)
	_hide_only(hidden)
	for id: int in _twins.keys():
		if not faint.has(id):
			_restore(id)
	for id: int in faint:
		_dissolve(id, faint[id])


func hides(node: Node3D) -> bool:
	return _hidden.has(node)


func _hide_only(wanted: Array[Node3D]) -> void:
	var now: Array[Node3D] = []
	for node: Variant in _hidden:
		if is_instance_valid(node):
			(node as Node3D).visible = not wanted.has(node)
			if wanted.has(node):
				now.append(node)
	for node: Node3D in wanted:
		if node.visible:
			node.visible = false
			now.append(node)
	_hidden = now


## As ids, since the game may free them at any time.
func _meshes_of(node: Node) -> Array[int]:
	var ids: Array[int] = []
	if node is GeometryInstance3D:
		ids.append(node.get_instance_id())
	for child: Node in node.get_children():
		ids.append_array(_meshes_of(child))
	return ids


func _dissolve(id: int, opacity: float) -> void:
	var instance := instance_from_id(id) as GeometryInstance3D
	if not _twins.has(id):
		_casting[id] = instance.cast_shadow
		_twins[id] = _twin_of(instance)
		instance.add_child(_twins[id], false, Node.INTERNAL_MODE_BACK)
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	instance.transparency = 1.0 - opacity
	(_twins[id].material_override as ShaderMaterial).set_shader_parameter("opacity", opacity)


## It draws what the instance does.
func _copy_of(instance: GeometryInstance3D) -> GeometryInstance3D:
	if instance is MultiMeshInstance3D:
		var many := MultiMeshInstance3D.new()
		many.multimesh = (instance as MultiMeshInstance3D).multimesh
		return many
	var copy := MeshInstance3D.new()
	for mesh: Mesh in Drawn.meshes_of(instance):
		copy.mesh = mesh
	return copy


func _twin_of(instance: GeometryInstance3D) -> GeometryInstance3D:
	var dither := ShaderMaterial.new()
	dither.shader = FAINT_SHADOW
	var twin: GeometryInstance3D = _copy_of(instance)
	twin.material_override = dither
	twin.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	if instance.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_OFF:
		twin.layers = 0
	var shell: GeometryInstance3D = _copy_of(instance)
	shell.material_override = _depth_only
	shell.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	twin.add_child(shell)
	return twin


func _restore(id: int) -> void:
	var instance := instance_from_id(id) as GeometryInstance3D
	if instance != null:
		instance.transparency = 0.0
		instance.cast_shadow = _casting[id]
		_twins[id].free()
	_twins.erase(id)
	_casting.erase(id)
