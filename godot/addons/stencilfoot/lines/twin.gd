extends Node3D
## Draws a styled node's meshes once more, as silhouettes in a world of their own. As that node's
## child it moves, hides and goes with it.

const Twin := preload("twin.gd")
const Drawn := preload("../level/drawn.gd")
const SILHOUETTE: Shader = preload("silhouette.gdshader")
## Marks an instance that stays in the world that it was given.
const HOUSED: StringName = &"_stencilfoot_housed"

## Around its meshes.
var box: AABB

var _world: World3D


func _init(
	node: Node3D, drawn: Dictionary[Mesh, Array], world: World3D, plain: ShaderMaterial
) -> void:
	_world = world
	for mesh: Mesh in drawn:
		var instance: GeometryInstance3D = _instance_of(node, mesh, drawn[mesh])
		for place: Transform3D in drawn[mesh]:
			box = box.merge(place * mesh.get_aabb()) if box.size else place * mesh.get_aabb()
		instance.material_override = _material_for(node, mesh, plain)
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		instance.set_meta(HOUSED, true)
		instance.tree_entered.connect(_house.bind(instance))
		add_child(instance)


static func plain_material(number: int) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = SILHOUETTE
	material.set_shader_parameter("number", number)
	return material


## To each of those nodes that draws anything.
static func add_to(nodes: Array[Node3D], world: World3D, plain: ShaderMaterial) -> Array:
	var twins: Array = []
	for node: Node3D in nodes:
		var drawn: Dictionary[Mesh, Array] = Drawn.meshes_of(node)
		if not drawn.is_empty():
			twins.append(Twin.new(node, drawn, world, plain))
			node.add_child(twins[-1], false, INTERNAL_MODE_BACK)
	return twins


static func drop(twins: Array) -> void:
	for twin: Variant in twins.filter(is_instance_valid):
		twin.visible = false
		twin.queue_free()


func renumber(number: int) -> void:
	for instance: GeometryInstance3D in get_children():
		(instance.material_override as ShaderMaterial).set_shader_parameter("number", number)


func _house(instance: GeometryInstance3D) -> void:
	RenderingServer.instance_set_scenario(instance.get_instance(), _world.scenario)


func _instance_of(node: Node3D, mesh: Mesh, places: Array) -> GeometryInstance3D:
	if places.size() > 1:
		var many := MultiMeshInstance3D.new()
		many.multimesh = Drawn.multimesh_of(mesh, places)
		return many
	var one := MeshInstance3D.new()
	one.mesh = mesh
	one.transform = (
		places[0] if not places.is_empty() else Transform3D.IDENTITY.scaled(Vector3.ZERO)
	)
	var own := node as MeshInstance3D
	if own != null and own.get_skin_reference() != null:
		one.skin = own.skin
		one.skeleton = own.get_node(own.skeleton).get_path()
		# A pose may reach well past the mesh at rest.
		box = mesh.get_aabb().grow(mesh.get_aabb().get_longest_axis_size())
	return one


## Leaves and fences are outlined by their texture's shape.
func _material_for(node: Node3D, mesh: Mesh, plain: ShaderMaterial) -> ShaderMaterial:
	var own: Material = Drawn.material_of(node, mesh, 0) if mesh.get_surface_count() == 1 else null
	var standard := own as BaseMaterial3D
	if standard == null or standard.transparency != BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR:
		return plain
	var cut: ShaderMaterial = plain.duplicate()
	cut.set_shader_parameter("cutout_map", standard.albedo_texture)
	cut.set_shader_parameter("cutoff", standard.alpha_scissor_threshold)
	return cut
