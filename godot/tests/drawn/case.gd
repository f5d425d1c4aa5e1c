extends "../case.gd"
## What tests of pictures share.

const SIZE: int = 160


func view_of(eye: Vector3, target: Vector3) -> SubViewport:
	var view := SubViewport.new()
	var camera := Camera3D.new()
	view.size = Vector2i(SIZE, SIZE)
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	camera.fov = 50.0
	view.add_child(camera)
	add_child(view)
	camera.look_at_from_position(eye, target)
	return view


func picture_of(view: SubViewport) -> Image:
	for frame: int in 4:
		await RenderingServer.frame_post_draw
	return view.get_texture().get_image()


func count(view: SubViewport, color: Color) -> int:
	var picture: Image = await picture_of(view)
	var found: int = 0
	for at: int in SIZE * SIZE:
		@warning_ignore("integer_division")
		var off: Color = picture.get_pixel(at % SIZE, at / SIZE) - color
		found += int(Vector3(off.r, off.g, off.b).length() < 0.3)
	return found
