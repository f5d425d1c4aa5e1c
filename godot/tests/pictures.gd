extends SceneTree
## Takes the pictures and notes the portal states that job.json asks for, with a camera of its own.


func _initialize() -> void:
	var jobs: Array = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var results: Array = []
	for job: Dictionary in jobs:
		var level: StencilfootLevel = (load(job["scene"]) as PackedScene).instantiate()
		var camera := Camera3D.new()
		root.add_child(level)
		root.add_child(camera)
		await physics_frame
		var states: Array = []
		for place: Array in job["places"]:
			camera.position = Vector3(place[0], place[1], place[2])
			states.append(await _states(level))
		for shot: Dictionary in job["shots"]:
			await _take(level, camera, shot)
		results.append(states)
		level.free()
		camera.free()
	FileAccess.open("res://states.json", FileAccess.WRITE).store_string(JSON.stringify(results))
	quit()


func _states(level: StencilfootLevel) -> Dictionary:
	RenderingServer.render_loop_enabled = false
	await process_frame
	await process_frame
	RenderingServer.render_loop_enabled = true
	var states: Dictionary = {}
	for portal: StencilfootPortal in level.portals:
		states[portal.editor_name] = portal.state
	return states


## The camera jumps for the very frame that is kept, so a window that lagged would show.
func _take(level: StencilfootLevel, camera: Camera3D, shot: Dictionary) -> void:
	for player: AnimationPlayer in level.find_children("*", "AnimationPlayer", true, false):
		if player.has_animation(shot["camera"]):
			player.play(shot["camera"])
			player.seek(shot["time"], true)
			player.pause()
	var lens: Camera3D = level.find_child(shot["camera"] + " lens", true, false)
	camera.projection = lens.projection
	camera.fov = lens.fov
	camera.size = lens.size
	camera.global_transform = lens.global_transform.translated_local(Vector3(0.3, 0.1, 0.0))
	for frame: int in 3:
		await process_frame
	camera.global_transform = lens.global_transform
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(shot["file"])
