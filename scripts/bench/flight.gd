extends SceneTree
## Walks over a level: [code]godot -s flight.gd -- SCENE [decals][/code]. The second word adds one
## of Godot's own decals for each print in prints.json. The mean frame counts new tiles too.

const WARM_UP_FRAMES: int = 12
const FRAMES: int = 24
## In metres a second.
const SPEED: float = 3.0


func _initialize() -> void:
	await process_frame
	var words: PackedStringArray = OS.get_cmdline_user_args()
	var began: int = Time.get_ticks_usec()
	root.add_child((load(words[0]) as PackedScene).instantiate())
	var loading: float = (Time.get_ticks_usec() - began) / 1000.0
	if words.has("decals"):
		_add_decals()
	var eye: Camera3D = root.get_camera_3d()
	var start: Transform3D = eye.global_transform
	for frame: int in range(-WARM_UP_FRAMES, FRAMES):
		var seconds: float = maxi(frame, 0) / 60.0
		began = Time.get_ticks_usec() if frame == 0 else began
		eye.global_basis = start.basis.rotated(Vector3.UP, 0.1 * sin(3.0 * seconds))
		eye.global_position = start.origin + Vector3.FORWARD * SPEED * seconds
		await RenderingServer.frame_post_draw
	var found: Dictionary = {
		"frame_ms": (Time.get_ticks_usec() - began) / 1000.0 / FRAMES,
		"load_ms": loading,
		"video_mb": Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED) / 1e6,
	}
	print(JSON.stringify(found))
	quit()


func _add_decals() -> void:
	var picture := Image.new()
	picture.load_svg_from_string(FileAccess.get_file_as_string("res://boot.svg"))
	picture.generate_mipmaps()
	var boot := Decal.new()
	boot.size = Vector3(0.135, 0.15, 0.32)
	boot.texture_albedo = ImageTexture.create_from_image(picture)
	picture.bump_map_to_normal_map()
	boot.texture_normal = ImageTexture.create_from_image(picture)
	var placed: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://prints.json"))
	for trail: Dictionary in placed.trails:
		for one: Dictionary in trail.prints:
			var decal: Decal = boot.duplicate()
			decal.basis = Basis.looking_at(_vector(one.forward), _vector(one.normal))
			decal.position = _vector(one.position)
			root.add_child(decal)
	boot.free()


func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
