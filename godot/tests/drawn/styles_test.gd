extends "../case.gd"

const SIZE: int = 160


func test_a_part_of_the_games_level_has_its_halo_in_each_viewport() -> void:
	add_child((load("res://tests/stages/garden.tscn") as PackedScene).instantiate())
	open("dressed")
	var towards: SubViewport = _view(Vector3(0, 2, -12), Vector3(0, 2, -6))
	var away: SubViewport = _view(Vector3(0, 2, -12), Vector3(0, 2, -20))
	# The hut's near side is 3 by 2 m, from 5 m away.
	var pixels_per_metre: float = SIZE / (2.0 * 5.0 * tan(deg_to_rad(25.0)))
	var around: float = 10.0 * pixels_per_metre * 6.0 + PI * 36.0
	var found: int = await _count(towards, Color.YELLOW)
	expect(absf(found / around - 1.0) < 0.15, "%d pixels, for %d" % [found, around])
	expect(await _count(away, Color.YELLOW) == 0, "a camera that looks away sees none")


func test_the_game_gives_and_takes_a_style_and_a_wall_covers_it() -> void:
	var level: StencilfootLevel = open("dressed")
	var crate: Node3D = slab(Vector3(0, 0.5, 0), Vector3.ONE)
	var view: SubViewport = _view(Vector3(0, 0, 4), Vector3.ZERO)
	var counts: Array[bool] = []
	for style: String in ["picked", "inked", ""]:
		level.set_style(crate, style)
		counts.append(await _count(view, Color.YELLOW) > 500)
		counts.append(await _count(view, Color.BLUE) > 100)
	expect(counts == [true, false, false, true, false, false], "halo, lines, none: %s" % [counts])
	level.set_style(crate, "picked")
	slab(Vector3(0, 5, 2), Vector3(10, 10, 0.1))
	expect(await _count(view, Color.YELLOW) == 0, "nothing shows through a wall")


func _view(eye: Vector3, target: Vector3) -> SubViewport:
	var view := SubViewport.new()
	var camera := Camera3D.new()
	view.size = Vector2i(SIZE, SIZE)
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	camera.fov = 50.0
	view.add_child(camera)
	add_child(view)
	camera.look_at_from_position(eye, target)
	return view


func _count(view: SubViewport, color: Color) -> int:
	for frame: int in 4:
		await RenderingServer.frame_post_draw
	var picture: Image = view.get_texture().get_image()
	var count: int = 0
	for at: int in SIZE * SIZE:
		@warning_ignore("integer_division")
		var off: Color = picture.get_pixel(at % SIZE, at / SIZE) - color
		count += int(Vector3(off.r, off.g, off.b).length() < 0.3)
	return count
