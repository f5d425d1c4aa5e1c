extends SceneTree
## Prints the winter example's frame time with its window, with lines and with one halo, each in
## times that with none. Run it in the project that scripts/compare_in_godot.py leaves.

const ROUNDS: int = 5
const HALO: Dictionary = {"halo": Vector4(6, 0, 0, 0), "color": Color.YELLOW}


func _initialize() -> void:
	await process_frame
	var times: Dictionary[String, Array] = {"none": [], "window": [], "lines": [], "halo": []}
	for turn: int in ROUNDS:
		for what: String in times:
			var level: StencilfootLevel = _level_with(what)
			for frame: int in 8:
				var start: int = Time.get_ticks_usec()
				await RenderingServer.frame_post_draw
				times[what].append_array([Time.get_ticks_usec() - start] if frame > 3 else [])
			level.free()
	for what: String in times:
		times[what].sort()
		var medians: Array = [what, "none"].map(
			func(key: String) -> int: return times[key][2 * ROUNDS]
		)
		print("%s: %.2f" % [what, float(medians[0]) / medians[1]])
	quit()


func _level_with(what: String) -> StencilfootLevel:
	var level: StencilfootLevel = _open("winter-live")
	var inked: StencilfootLevel = _open("still-life-carved")
	(level.get_node("doorway") as Node3D).visible = what == "window"
	level.lines = inked.lines if what == "lines" else null
	level.styles = {"picked": HALO}
	inked.free()
	root.add_child(level)
	if what == "halo":
		var hero := MeshInstance3D.new()
		hero.mesh = CapsuleMesh.new()
		hero.position = root.get_camera_3d().to_global(Vector3.FORWARD * 4.0)
		level.add_child(hero)
		level.set_style(hero, "picked")
	return level


func _open(scene: String) -> StencilfootLevel:
	return (load("res://levels/%s.tscn" % scene) as PackedScene).instantiate()
