extends SceneTree
## Times the scripts of live ground: [code]godot -s mark_times.gd -- BARE MARKED[/code], with
## two exports of one level on level ground, without and with its marks.

const WALKERS: int = 50
const FRAMES: int = 120


func _initialize() -> void:
	await process_frame
	var camera := Camera3D.new()
	root.add_child(camera)
	camera.look_at_from_position(Vector3(0, 1.7, 4), Vector3(0, 0, 1))
	var ground := StencilfootGround.of(root)
	await process_frame
	RenderingServer.frame_pre_draw.disconnect(ground.paint)
	var level: Node = null
	for scene: String in OS.get_cmdline_user_args():
		if level != null:
			level.free()
		var start: int = Time.get_ticks_usec()
		level = (load(scene) as PackedScene).instantiate()
		root.add_child(level)
		var loading: float = _since(start)
		await process_frame
		print(
			(
				"%s: %.0f ms to load, and %.0f ms for its first tiles"
				% [scene, loading, _paint(ground)]
			)
		)
	await physics_frame
	print("a stamp: %.3f ms among the first ten" % _stamp(ground, 10))
	_stamp(ground, 100_000)
	print("a stamp: %.3f ms past 100,000" % _stamp(ground, 2000))
	var start: int = Time.get_ticks_usec()
	var saved: PackedByteArray = ground.save_marks()
	print("saving those: %.0f ms, %.1f MB" % [_since(start), saved.size() / 1e6])
	start = Time.get_ticks_usec()
	ground.load_marks(saved)
	print("loading them: %.0f ms" % _since(start))
	_paint(ground)
	await _walk(ground, camera)
	RenderingServer.frame_pre_draw.connect(ground.paint)
	quit()


func _walk(ground: StencilfootGround, camera: Camera3D) -> void:
	var times := PackedFloat32Array()
	for frame: int in FRAMES:
		await physics_frame
		var start: int = Time.get_ticks_usec()
		camera.position.z -= 0.05
		# Each takes two steps a second.
		for walker: int in range(frame % 30, WALKERS, 30):
			ground.stamp(Vector3(walker * 0.3 - 7.5, 0, -frame / 40.0), Vector3.FORWARD)
		ground.paint()
		times.append(_since(start))
	times.sort()
	print(
		"%d walkers: %.2f ms a frame, and at most %.2f" % [WALKERS, times[FRAMES >> 1], times[-1]]
	)


func _stamp(ground: StencilfootGround, count: int) -> float:
	var start: int = Time.get_ticks_usec()
	for step: int in count:
		ground.stamp(Vector3(randf_range(-90, 90), 0, randf_range(-90, 90)), Vector3.FORWARD)
	return _since(start) / count


func _paint(ground: StencilfootGround) -> float:
	var start: int = Time.get_ticks_usec()
	ground.paint()
	return _since(start)


func _since(start: int) -> float:
	return (Time.get_ticks_usec() - start) / 1000.0
