extends SceneTree
## Plays the demo by itself, for the README's picture: [code]godot --fixed-fps 60 -s demo/film.gd --
## FOLDER[/code] saves every fifth frame there.

const Demo := preload("main.gd")

var _demo: Demo = load("res://demo/main.tscn").instantiate()
var _saved: int = 0


func _initialize() -> void:
	root.add_child(_demo)
	_demo.get_node("Help").set("visible", false)
	_demo.walker.position = Vector3(-0.5, 0.05, 4.5)
	await _play(1.4, Vector2(0.45, 0.9), false)
	await _play(2.6, Vector2(0.4, 0.9), true)
	_demo.is_driving = true
	_demo.yaw = -0.5
	await _play(1.3, Vector2(0.1, 1), false)
	await _play(1.9, Vector2(0.25, 0.6), true)
	_demo.is_driving = false
	_demo.walker.position = Vector3(2.2, 0.05, 7.5)
	_demo.yaw = -0.3
	_demo.set_night(true)
	await _play(1.2, Vector2(0.3, 0.6), false)
	await _play(2.0, Vector2(0.1, 0.6), true)
	quit()


func _play(seconds: float, steering: Vector2, is_filmed: bool) -> void:
	_demo.steering = steering
	for frame: int in roundi(60.0 * seconds):
		RenderingServer.render_loop_enabled = is_filmed and frame % 5 == 0
		if RenderingServer.render_loop_enabled:
			await RenderingServer.frame_post_draw
			var file: String = OS.get_cmdline_user_args()[0].path_join("%03d.png" % _saved)
			root.get_texture().get_image().save_png(file)
			_saved += 1
		await process_frame
