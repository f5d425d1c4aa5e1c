extends RefCounted
## One mesh of a body that is halfway through a gate. It is cut at the plane, and the rest is drawn
## beyond. Only the renderer is told, so the game's node and materials stay as they are.

const CutMaterial := preload("cut_material.gd")
const Gate := preload("gate.gd")
## The two parts overlap by this much, so that no seam shows.
const OVERLAP: float = 0.005

var _id: int
var _twin: RID
## For each surface, null where it cannot be cut.
var _near: Array[Material] = []
var _far: Array[Material] = []


func _init(node: MeshInstance3D, materials: CutMaterial) -> void:
	_id = node.get_instance_id()
	_twin = RenderingServer.instance_create2(node.mesh.get_rid(), RID())
	RenderingServer.instance_set_layer_mask(_twin, node.layers)
	RenderingServer.instance_geometry_set_cast_shadows_setting(_twin, node.cast_shadow as int)
	if node.get_skin_reference() != null:
		RenderingServer.instance_attach_skeleton(_twin, node.get_skin_reference().get_skeleton())
	RenderingServer.instance_geometry_set_material_override(node.get_instance(), RID())
	for surface: int in node.mesh.get_surface_count():
		var own: Material = node.get_active_material(surface)
		_near.append(materials.copy_of(own))
		_far.append(materials.copy_of(own))
		var is_cut: bool = _near[surface] != null
		_paint(node.get_instance(), surface, _near[surface] if is_cut else own)
		_paint(_twin, surface, _far[surface] if is_cut else own)


func _notification(what: int) -> void:
	if what != NOTIFICATION_PREDELETE:
		return
	RenderingServer.free_rid(_twin)
	var node := instance_from_id(_id) as MeshInstance3D
	if node != null:
		node.material_override = node.material_override
		for surface: int in node.get_surface_override_material_count():
			node.set_surface_override_material(surface, node.get_surface_override_material(surface))


func place(gate: Gate, far_world: World3D) -> void:
	var node := instance_from_id(_id) as MeshInstance3D
	var plane: Plane = gate.plane()
	for surface: int in _near.size():
		CutMaterial.set_plane(_near[surface], Plane(plane.normal, plane.d - OVERLAP))
		CutMaterial.set_plane(_far[surface], gate.beyond * Plane(-plane.normal, -plane.d - OVERLAP))
	RenderingServer.instance_set_scenario(_twin, far_world.scenario)
	var where: Transform3D = gate.beyond * node.get_global_transform_interpolated()
	RenderingServer.instance_set_transform(_twin, where)
	for shape: int in node.get_blend_shape_count():
		RenderingServer.instance_set_blend_shape_weight(
			_twin, shape, node.get_blend_shape_value(shape)
		)


static func _paint(instance: RID, surface: int, material: Material) -> void:
	var rid: RID = material.get_rid() if material != null else RID()
	RenderingServer.instance_set_surface_override_material(instance, surface, rid)
