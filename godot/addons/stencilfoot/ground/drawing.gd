@tool
extends RefCounted
## The boxes around the marks that are in view, and the table by which their shader finds a tile.

const Plan := preload("plan.gd")
const Square := preload("square.gd")
const SHADER: Shader = preload("marks.gdshader")
## Entries. Matches relief.gdshaderinc.
const TABLE: int = 2048
## Before stencil prints, lines, and the game's own transparent things.
const PRIORITY: int = -125
## For each box: its transform, and then its square.
const FLOATS: int = 16

var material := ShaderMaterial.new()
var table := ImageTexture.new()

var _boxes := MultiMesh.new()
var _instance: RID


func _init() -> void:
	var cube := BoxMesh.new()
	cube.flip_faces = true
	cube.material = material
	material.shader = SHADER
	material.render_priority = PRIORITY
	table.set_image(Image.create_empty(2, TABLE, false, Image.FORMAT_RGBAF))
	_boxes.transform_format = MultiMesh.TRANSFORM_3D
	_boxes.use_custom_data = true
	_boxes.mesh = cube
	_instance = RenderingServer.instance_create()
	RenderingServer.instance_set_base(_instance, _boxes.get_rid())
	RenderingServer.instance_geometry_set_cast_shadows_setting(
		_instance, RenderingServer.SHADOW_CASTING_SETTING_OFF
	)
	RenderingServer.instance_geometry_set_flag(
		_instance, RenderingServer.INSTANCE_FLAG_IGNORE_OCCLUSION_CULLING, true
	)
	# Physics interpolation would slide one plan's boxes into the next one's.
	RenderingServer.multimesh_set_physics_interpolated(_boxes.get_rid(), false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_instance)


func put_in(world: World3D, layers: int) -> void:
	RenderingServer.instance_set_scenario(_instance, world.scenario)
	RenderingServer.instance_set_layer_mask(_instance, layers)


func show(plan: Plan) -> void:
	_list_tiles(plan)
	var buffer := PackedFloat32Array()
	var all := Square.NOTHING
	for square: Square in plan.leaves:
		for tile: Square.Tile in square.tiles:
			var box: AABB = square.box if square.tiles.size() == 1 else square.own_part_of(tile.box)
			var at: Vector3 = box.get_center()
			var size: Vector3 = box.size.maxf(0.001)
			buffer.append_array([size.x, 0, 0, at.x, 0, size.y, 0, at.y, 0, 0, size.z, at.z])
			buffer.append_array([square.cell.x, square.cell.y, square.side, 0])
			all = all.merge(box) if all.position.is_finite() else box
	@warning_ignore("integer_division")
	var count: int = buffer.size() / FLOATS
	RenderingServer.instance_set_visible(_instance, count > 0)
	if count == 0:
		return
	if count > _boxes.instance_count:
		_boxes.instance_count = nearest_po2(count)
	buffer.resize(_boxes.instance_count * FLOATS)
	_boxes.custom_aabb = all.grow(0.5)
	_boxes.buffer = buffer
	_boxes.visible_instance_count = count


## A hash table with two texels to an entry. relief.gdshaderinc says what they hold.
func _list_tiles(plan: Plan) -> void:
	var texels := PackedVector4Array()
	texels.resize(2 * TABLE)
	for square: Square in plan.squares:
		var x: int = square.cell.x & 1023
		var z: int = square.cell.y & 1023
		var tag: int = 1 + (x | z << 10 | square.level << 20)
		var at: int = (3 * x + 89 * z + 251 * square.level) % TABLE
		var most: Vector3 = square.extremes
		for tile: Square.Tile in square.tiles:
			if tile.slot < 0:
				continue
			while texels[2 * at].x != 0.0:
				at = (at + 1) % TABLE
			var slot: int = 16 * tile.slot + square.empty_quarters()
			texels[2 * at] = Vector4(tag, slot, tile.box.position.y, tile.box.end.y)
			texels[2 * at + 1] = Vector4(most.x, most.y, most.z, tile.base)
	table.update(
		Image.create_from_data(2, TABLE, false, Image.FORMAT_RGBAF, texels.to_byte_array())
	)
