extends RefCounted
## A level's tree as glTF nodes. Each has its path in its extras, and those that have none only hold
## one more mesh for their parent.

const Drawn := preload("../addons/stencilfoot/level/drawn.gd")
const File := preload("file.gd")
const Materials := preload("materials.gd")
const Meshes := preload("meshes.gd")
const Sources := preload("sources.gd")
const PLACE_TRACKS: Array[int] = [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]
const PLACE_PROPERTIES: Array[String] = ["position", "rotation", "rotation_degrees", "transform"]

var file := File.new()
## What glTF has no words for.
var facts: Dictionary = {"terrains": []}

var _level: Node
var _materials := Materials.new(file)
var _meshes := Meshes.new(file, _materials)
var _animated: Dictionary[Node, bool] = {}


func _init(level: Node) -> void:
	_level = level
	for player: Node in level.find_children("*", "AnimationPlayer", true, false):
		_note_animated(player)
	_add(level, Transform3D.IDENTITY)
	facts["stand_ins"] = _materials.stand_ins
	facts["root"] = File.columns(_place_of(level, Transform3D.IDENTITY))


func _place_of(node: Node, otherwise: Transform3D) -> Transform3D:
	return (node as Node3D).global_transform if node is Node3D else otherwise


## Gives its place in the file.
func _add(node: Node, parent_place: Transform3D) -> int:
	var place: Transform3D = _place_of(node, parent_place)
	var is_flat: bool = not place.is_finite() or place.basis.determinant() == 0.0
	place = parent_place if is_flat else place
	var children: Array[int] = []
	var item: Dictionary = {
		"matrix": File.columns(parent_place.affine_inverse() * place),
		"extras": _extras_of(node),
		"children": children
	}
	var index: int = file.push("nodes", item)
	if node is Node3D and (node as Node3D).is_visible_in_tree() and not is_flat:
		children.append_array(_add_meshes(node))
		_note_terrain(node, item["extras"]["path"])
		_note_sun(node)
	for child: Node in node.get_children():
		var is_spatial: bool = child is Node3D or child.get_child_count() > 0
		var is_elsewhere: bool = child is Viewport or child.has_meta(Sources.EXPORTED)
		if is_spatial and not is_elsewhere and not is_flat:
			children.append(_add(child, place))
	return index


func _extras_of(node: Node) -> Dictionary:
	var extras: Dictionary = {"path": str(_level.get_path_to(node))}
	extras["moves"] = Drawn.moves(node) or _animated.has(node)
	var is_named := func(group: StringName) -> bool: return not group.begins_with("_")
	extras["groups"] = node.get_groups().filter(is_named)
	extras["collision_layers"] = []
	# A model's own collision is a child of its mesh.
	var body: Node = node
	for child: Node in node.get_children() if node is MeshInstance3D else []:
		body = child if child is StaticBody3D else body
	if body.get("collision_layer") is int and body.get("use_collision") != false:
		for layer: int in range(1, 33):
			if body.get("collision_layer") & 1 << layer - 1:
				var name: String = ProjectSettings.get_setting(
					"layer_names/3d_physics/layer_%d" % layer, ""
				)
				extras["collision_layers"].append(name if name != "" else "layer %d" % layer)
	return extras


func _add_meshes(node: Node3D) -> Array[int]:
	var added: Array[int] = []
	var drawn: Dictionary[Mesh, Array] = Drawn.meshes_of(node)
	for mesh: Mesh in drawn:
		var places: Array = drawn[mesh].filter(_is_solid)
		var index: int = _meshes.add(mesh, node) if not places.is_empty() else -1
		if index < 0 or _is_displaced_terrain(node, mesh):
			continue
		var item: Dictionary = {"mesh": index}
		if places.size() == 1:
			item["matrix"] = File.columns(places[0])
		else:
			item["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": _instances(places)}}
		added.append(file.push("nodes", item))
	return added


func _is_solid(place: Transform3D) -> bool:
	return place.is_finite() and place.basis.determinant() != 0.0


func _instances(places: Array) -> Dictionary:
	var origins := PackedVector3Array()
	var turns := PackedVector4Array()
	var scales := PackedVector3Array()
	for place: Transform3D in places:
		var turn: Quaternion = place.basis.get_rotation_quaternion()
		origins.append(place.origin)
		turns.append(Vector4(turn.x, turn.y, turn.z, turn.w))
		scales.append(place.basis.get_scale())
	return {
		"TRANSLATION": file.accessor(origins),
		"ROTATION": file.accessor(turns),
		"SCALE": file.accessor(scales)
	}


## A flat sheet that its shader raises into the hills of a height shape nearby.
func _is_displaced_terrain(node: Node3D, mesh: Mesh) -> bool:
	if mesh.get_aabb().size.y > 0.001 or node is not MeshInstance3D or node == _level:
		return false
	var material := (node as MeshInstance3D).get_active_material(0) as ShaderMaterial
	if material == null or material.shader == null or not material.shader.code.contains("VERTEX"):
		return false
	var near: Node = node.get_parent() if node.get_parent() is StaticBody3D else node
	var is_heights := func(holder: Node) -> bool: return holder.get("shape") is HeightMapShape3D
	return near.find_children("*", "CollisionShape3D", true, false).any(is_heights)


func _note_terrain(node: Node3D, path: String) -> void:
	var holder := node as CollisionShape3D
	if holder == null or holder.shape is not HeightMapShape3D or holder.disabled:
		return
	var shape := holder.shape as HeightMapShape3D
	var terrain: Dictionary = {"path": path, "place": File.columns(node.global_transform)}
	terrain["columns"] = shape.map_width
	terrain["heights"] = file.view(shape.map_data.to_byte_array())
	facts["terrains"].append(terrain)


func _note_sun(node: Node3D) -> void:
	var sun := node as DirectionalLight3D
	if sun == null or sun.sky_mode == DirectionalLight3D.SKY_MODE_SKY_ONLY or sun.editor_only:
		return
	if sun.light_energy > facts.get("sun", {}).get("strength", 0.0):
		var towards: Vector3 = sun.global_basis.z
		facts["sun"] = {
			"towards": [towards.x, towards.y, towards.z],
			"color": "#" + sun.light_color.to_html(false),
			"strength": sun.light_energy
		}


func _note_animated(player: AnimationPlayer) -> void:
	var base: Node = player.get_node_or_null(player.root_node)
	if base == null or not player.has_animation(player.autoplay):
		return
	var animation: Animation = player.get_animation(player.autoplay)
	for track: int in animation.get_track_count():
		var path: NodePath = animation.track_get_path(track)
		var property: String = path.get_subname(0) if path.get_subname_count() > 0 else ""
		var is_place := (
			animation.track_get_type(track) in PLACE_TRACKS or property in PLACE_PROPERTIES
		)
		if is_place and animation.track_get_key_count(track) > 1:
			_animated[base.get_node_or_null(path)] = true
