extends RefCounted
## Godot's meshes as glTF's, each once.

const Drawn := preload("../addons/stencilfoot/level/drawn.gd")
const File := preload("file.gd")
const Materials := preload("materials.gd")

var _file: File
var _materials: Materials
## By all that they are made from.
var _known: Dictionary[Array, int] = {}


func _init(file: File, materials: Materials) -> void:
	_file = file
	_materials = materials


## The place of a mesh as that node draws it, or -1 if it has no triangles.
func add(mesh: Mesh, node: Node3D) -> int:
	var materials: Array[Material] = []
	for surface: int in mesh.get_surface_count():
		materials.append(Drawn.material_of(node, mesh, surface))
	var joints: Array[Transform3D] = _joints_of(node)
	var follows_world := func(material: Material) -> bool:
		return material is BaseMaterial3D and material.get("uv1_world_triplanar")
	var place := node.global_transform if materials.any(follows_world) else Transform3D.IDENTITY
	var key: Array = [mesh, materials, joints, place]
	if not _known.has(key):
		var primitives: Array[Dictionary] = []
		for surface: int in materials.size():
			var arrays: Array = _triangles_of(mesh, surface)
			if not arrays.is_empty():
				_pose(arrays, joints)
				primitives.append(_primitive(arrays, materials[surface], place))
		_known[key] = (
			-1 if primitives.is_empty() else _file.push("meshes", {"primitives": primitives})
		)
	return _known[key]


## With indices that run anticlockwise, as glTF's do. Empty for points and lines.
func _triangles_of(mesh: Mesh, surface: int) -> Array:
	var kind := Mesh.PRIMITIVE_POINTS if mesh is PointMesh else Mesh.PRIMITIVE_TRIANGLES
	if mesh is ArrayMesh:
		kind = (mesh as ArrayMesh).surface_get_primitive_type(surface)
	var arrays: Array = mesh.surface_get_arrays(surface)
	if kind < Mesh.PRIMITIVE_TRIANGLES or arrays.is_empty():
		return []
	if arrays[Mesh.ARRAY_VERTEX] is not PackedVector3Array:
		return []
	var indices := PackedInt32Array(arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else [])
	if indices.is_empty():
		indices = PackedInt32Array(range(arrays[Mesh.ARRAY_VERTEX].size()))
	if kind == Mesh.PRIMITIVE_TRIANGLE_STRIP:
		var strip: PackedInt32Array = indices
		indices = PackedInt32Array()
		for at: int in strip.size() - 2:
			indices.append_array([strip[at + at % 2], strip[at + 1 - at % 2], strip[at + 2]])
	indices.reverse()
	arrays[Mesh.ARRAY_INDEX] = indices
	return arrays if indices.size() >= 3 else []


func _primitive(arrays: Array, material: Material, place: Transform3D) -> Dictionary:
	var standard := material as BaseMaterial3D
	var attributes: Dictionary = {"POSITION": arrays[Mesh.ARRAY_VERTEX]}
	attributes["NORMAL"] = arrays[Mesh.ARRAY_NORMAL]
	attributes["TEXCOORD_0"] = arrays[Mesh.ARRAY_TEX_UV]
	if standard != null and standard.uv1_triplanar and standard.albedo_texture != null:
		attributes["TEXCOORD_0"] = _projected(arrays, standard, place)
	if standard != null and standard.vertex_color_use_as_albedo and arrays[Mesh.ARRAY_COLOR]:
		var colors: PackedColorArray = arrays[Mesh.ARRAY_COLOR]
		for at: int in colors.size() if standard.vertex_color_is_srgb else 0:
			colors[at] = colors[at].srgb_to_linear()
		attributes["COLOR_0"] = colors
	var written: Dictionary = {}
	for name: String in attributes:
		if attributes[name]:
			written[name] = _file.accessor(attributes[name])
	var indices: int = _file.accessor(arrays[Mesh.ARRAY_INDEX])
	return {"attributes": written, "indices": indices, "material": _materials.add(material)}


## Triplanar mapping, from the side that each vertex faces most.
func _projected(arrays: Array, material: BaseMaterial3D, place: Transform3D) -> PackedVector2Array:
	var uvs := PackedVector2Array()
	var normals: Variant = arrays[Mesh.ARRAY_NORMAL]
	for vertex: Vector3 in arrays[Mesh.ARRAY_VERTEX]:
		var facing: Vector3 = place.basis * normals[uvs.size()] if normals else Vector3.UP
		var at: Vector3 = place * vertex * material.uv1_scale + material.uv1_offset
		var sides: Array[Vector2] = [
			Vector2(-at.z, -at.y), Vector2(at.x, at.z), Vector2(at.x, -at.y)
		]
		uvs.append(sides[facing.abs().max_axis_index()])
	return uvs


## How each joint moves a skinned mesh, in its node's frame.
func _joints_of(node: Node3D) -> Array[Transform3D]:
	var joints: Array[Transform3D] = []
	var instance := node as MeshInstance3D
	if instance == null or instance.skin == null or instance.skeleton.is_empty():
		return joints
	var skeleton := instance.get_node_or_null(instance.skeleton) as Skeleton3D
	for bind: int in instance.skin.get_bind_count() if skeleton != null else 0:
		var name: StringName = instance.skin.get_bind_name(bind)
		var bone: int = skeleton.find_bone(name) if name else instance.skin.get_bind_bone(bind)
		joints.append(skeleton.get_bone_global_pose(bone) * instance.skin.get_bind_pose(bind))
	return joints


func _pose(arrays: Array, joints: Array[Transform3D]) -> void:
	if joints.is_empty() or not arrays[Mesh.ARRAY_BONES] or not arrays[Mesh.ARRAY_NORMAL]:
		return
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
	var bones: PackedInt32Array = arrays[Mesh.ARRAY_BONES]
	var weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS]
	var each: int = bones.size() / vertices.size()
	for index: int in vertices.size():
		var vertex := Vector3.ZERO
		var normal := Vector3.ZERO
		for at: int in range(index * each, (index + 1) * each):
			var joint: Transform3D = joints[mini(bones[at], joints.size() - 1)]
			vertex += joint * vertices[index] * weights[at]
			normal += joint.basis * normals[index] * weights[at]
		vertices[index] = vertex
		normals[index] = normal
	arrays[Mesh.ARRAY_VERTEX] = vertices
	arrays[Mesh.ARRAY_NORMAL] = normals
