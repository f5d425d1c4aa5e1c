extends SceneTree
## Prints the winter example's median frame time, with and without its window and with lines. Run it
## in the project that scripts/compare_in_godot.py leaves.


func _initialize() -> void:
	await process_frame
	var inked: StencilfootLevel = (
		(load("res://levels/still-life-carved.tscn") as PackedScene).instantiate()
	)
	for has: Array in [[false, false], [true, false], [true, true]]:
		var level: StencilfootLevel = (
			(load("res://levels/winter-carved.tscn") as PackedScene).instantiate()
		)
		(level.get_node("doorway") as Node3D).visible = has[0]
		level.lines = inked.lines if has[1] else null
		root.add_child(level)
		var times: Array[int] = []
		for frame: int in 15:
			var start: int = Time.get_ticks_usec()
			await RenderingServer.frame_post_draw
			times.append(Time.get_ticks_usec() - start)
		times.sort()
		print("window %s, lines %s: %.1f ms" % [has[0], has[1], times[7] / 1000.0])
		level.free()
	inked.free()
	quit()
