extends "../case.gd"

const SIZE: int = 160
## Out of 1.
const VISIBLE: float = 0.03


func test_the_heights_are_those_that_stencilfoot_finds_with_no_gpu() -> void:
	open("trodden")
	await _picture(_view_of(Vector3(0.125, 0, 0.125), 0.2))
	var room := StencilfootGround.of(self).current
	var square := room.index.roots[Vector2i.ZERO]
	while square.level > 0:
		square = square.quarters[0]
	var texture: Texture2DRD = room.painter.uniforms["relief_shapes"]
	var texels: PackedByteArray = RenderingServer.get_rendering_device().texture_get_data(
		texture.texture_rd_rid, 0
	)
	var corner := (
		Vector2i(square.tiles[0].slot & 15, square.tiles[0].slot >> 4) * 128 + Vector2i(2, 2)
	)
	var wanted: Array = JSON.parse_string(
		FileAccess.get_file_as_string("res://tests/drawn/heights.json")
	)
	var worst: float = 0.0
	var next: int = 0
	for row: int in range(0, 124, 3):
		for column: int in range(0, 124, 3):
			var height: float = texels.decode_half(
				4 * ((corner.y + row) * texture.get_width() + corner.x + column)
			)
			worst = maxf(worst, absf(height - wanted[next]))
			next += 1
	expect(wanted.min() < -30.0 and worst < 0.15, "%f mm off" % worst)


func test_a_level_looks_the_same_turned_and_kilometres_away() -> void:
	var level: StencilfootLevel = open("trodden")
	var view: SubViewport = _view_of(Vector3.ZERO, 0.0)
	var here: Image = await _picture(view)
	level.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(3000, 200, -4000))
	view.get_camera_3d().transform = level.transform * view.get_camera_3d().transform
	var there: Image = await _picture(view)
	level.get_node("Marks").set("visible", false)
	var bare: Image = await _picture(view)
	expect(_changed(here, there, 0.12) < 0.15 * _changed(here, bare, 0.12), "the same marks")
	expect(_changed(here, bare, 0.12) > 500, "which show")


func test_only_ground_takes_marks_and_each_floor_its_own() -> void:
	_light()
	slab(Vector3.ZERO, Vector3(9, 1, 9))
	slab(Vector3(0, 0.6, 0), Vector3(2, 0.05, 2))
	var plank := RigidBody3D.new()
	plank.freeze = true
	slab(Vector3(0, 0.635, 0), Vector3(2, 0.03, 0.1), plank)
	var views: Array[SubViewport] = [_view_of(Vector3(0, 0.6, 0), 0.8), _view_of(Vector3.ZERO, 0.8)]
	var bare: Array[Image] = [await _picture(views[0]), await _picture(views[1])]
	var ground := StencilfootGround.of(self)
	ground.stamp(Vector3(0, 0.6, 0), Vector3.FORWARD)
	var bridge: Image = await _picture(views[0])
	expect(_changed(bare[0], bridge) > 500, "the bridge is marked")
	expect(_changed(bare[0], bridge, 0.005, Rect2i(0, 72, SIZE, 16)) == 0, "the plank is not")
	expect(_changed(bare[1], await _picture(views[1]), 0.005) == 0, "nor is the road")
	ground.stamp(Vector3.ZERO, Vector3.RIGHT)
	expect(_changed(bare[1], await _picture(views[1])) > 500, "until it gets its own")
	expect(_changed(bridge, await _picture(views[0]), 0.005) == 0, "which leaves the bridge alone")


func test_each_viewport_shows_marks_on_a_slope_with_any_antialiasing() -> void:
	_light()
	slab(Vector3.ZERO, Vector3(200, 1, 9)).rotation.x = 0.5
	var places: Array[Vector3] = [Vector3(-80, 0, 0), Vector3.ZERO, Vector3(80, 0, 0)]
	var views: Array = places.map(_view_of.bind(0.0))
	views[0].msaa_3d = Viewport.MSAA_4X
	views[1].use_taa = RenderingServer.get_current_rendering_method() == "forward_plus"
	views[2].scaling_3d_scale = 0.6
	for number: int in views.size():
		var bare: Image = await _picture(views[number])
		StencilfootGround.of(self).stamp(places[number], Vector3.RIGHT)
		expect(_changed(bare, await _picture(views[number])) > 300, "view %d" % number)


func test_marks_show_through_a_window_and_sink_into_fog() -> void:
	var level: StencilfootLevel = open("trodden")
	var camera: Camera3D = camera_at(Vector3(-3, 0.8, 0.3))
	camera.rotation.x = -0.7
	var counts: Array[int] = []
	for is_foggy: bool in [false, true]:
		var environment: Environment = level.portals[0].environment.duplicate()
		environment.fog_enabled = is_foggy
		environment.fog_density = 5.0
		level.rooms.world_of(level.portals[0]).environment = environment
		level.get_node("bather").set("visible", true)
		var marked: Image = await _picture(get_viewport())
		level.get_node("bather").set("visible", false)
		counts.append(_changed(marked, await _picture(get_viewport())))
	expect(counts[0] > 100 and counts[1] == 0, str(counts))


func test_a_styles_lines_show_on_marks() -> void:
	open("inked")
	var picture: Image = await _picture(_view_of(Vector3.ZERO, 0.5))
	var inked: int = 0
	for row: int in SIZE:
		for column: int in SIZE:
			inked += int(picture.get_pixel(column, row).g < 0.2)
	expect(inked > 150 and inked < 4000, "%d pixels" % inked)


func test_marks_past_the_limit_leave_the_ground_as_it_was() -> void:
	_light()
	slab(Vector3.ZERO, Vector3(90, 1, 90))
	var view: SubViewport = _view_of(Vector3.ZERO, 1.0)
	var ground := StencilfootGround.of(self)
	var bare: Image = await _picture(view)
	ground.most_marks = 2
	ground.stamp(Vector3(-0.25, 0, 0), Vector3.FORWARD)
	ground.stamp(Vector3(0.25, 0, 0), Vector3.FORWARD)
	var both: Image = await _picture(view)
	ground.stamp(Vector3(30, 0, 0), Vector3.FORWARD)
	var one: Image = await _picture(view)
	expect(_changed(bare, both, VISIBLE, Rect2i(0, 0, 80, SIZE)) > 300, "the first showed")
	expect(_changed(bare, one, 0.005, Rect2i(0, 0, 80, SIZE)) == 0, "and has gone")
	expect(_changed(both, one, 0.005, Rect2i(80, 0, 80, SIZE)) == 0, "and the second stays")


func _light() -> void:
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-30, 70, 0)
	add_child(sun)


## From half a metre above and [param width] metres across, or at a slant with 0.
func _view_of(place: Vector3, width: float) -> SubViewport:
	var view := SubViewport.new()
	var camera := Camera3D.new()
	view.size = Vector2i(SIZE, SIZE)
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.add_child(camera)
	add_child(view)
	if width > 0.0:
		camera.look_at_from_position(place + Vector3.UP * 0.5, place, Vector3.FORWARD)
		camera.set_orthogonal(width, 0.05, 10.0)
	else:
		camera.look_at_from_position(place + Vector3(0.1, 0.5, 0.5), place)
	return view


func _picture(view: Viewport) -> Image:
	await frames(2)
	for frame: int in 3:
		await RenderingServer.frame_post_draw
	await frames(1)
	return view.get_texture().get_image()


func _changed(before: Image, after: Image, least: float = VISIBLE, part: Rect2i = Rect2i()) -> int:
	var rect: Rect2i = part if part.has_area() else Rect2i(Vector2i.ZERO, before.get_size())
	var count: int = 0
	for row: int in range(rect.position.y, rect.end.y):
		for column: int in range(rect.position.x, rect.end.x):
			count += int(
				absf(before.get_pixel(column, row).g - after.get_pixel(column, row).g) > least
			)
	return count
