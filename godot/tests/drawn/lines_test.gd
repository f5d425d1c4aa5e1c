extends "case.gd"


func test_mask_finds_objects_and_color_finds_albedo_and_neither_finds_shadows() -> void:
	var level: StencilfootLevel = open("lined")
	var view: SubViewport = view_of(Vector3(0, 4, 0.001), Vector3.ZERO)
	slab(Vector3(0, 6, 0), Vector3(60, 0.1, 0.3)).position.z = 6.0 * _sun_slant(level)
	var found: Array[int] = []
	for style: String in ["mask", "albedo"]:
		level.lines = level.styles[style]["lines"]
		var picture: Image = await picture_of(view)
		var inked: int = 0
		for x: int in SIZE:
			for y: int in SIZE:
				inked += int(picture.get_pixel(x, y).r - picture.get_pixel(x, y).g > 0.5)
		found.append(inked)
	expect(found == [4 * SIZE, 2 * SIZE], "two lines of two pixels, and then one: %s" % [found])


func test_softening_spreads_a_line_and_keeps_its_weight() -> void:
	var level: StencilfootLevel = open("lined")
	var view: SubViewport = view_of(Vector3(-0.9, 3, 0.001), Vector3(-0.9, 0, 0))
	var rows: Array[Array] = []
	for style: String in ["mask", "soft"]:
		level.lines = level.styles[style]["lines"]
		var picture: Image = await picture_of(view)
		var white: float = picture.get_pixel(SIZE - 5, SIZE >> 1).srgb_to_linear().g
		var row: Array = []
		for x: int in range(120, 145):
			row.append(1.0 - picture.get_pixel(x, SIZE >> 1).srgb_to_linear().g / white)
		rows.append(
			[row.max(), row.reduce(func(sum: float, one: float) -> float: return sum + one)]
		)
	expect(rows[0][0] > 0.85 and rows[1][0] < 0.5, "its peak is lower: %s" % [rows])
	expect(absf(rows[1][1] / rows[0][1] - 1.0) < 0.15, "and its sum the same")


func test_lines_sink_into_fog() -> void:
	open("lined")
	var view: SubViewport = view_of(Vector3(0, 4, 0.001), Vector3.ZERO)
	var air := Environment.new()
	air.fog_enabled = true
	air.fog_light_color = Color.BLUE
	view.get_camera_3d().environment = air
	var found: Array[bool] = []
	for density: float in [0.0, 1.0]:
		air.fog_density = density
		found.append(await count(view, Color.RED) > 100)
	expect(found == [true, false], "they show without it alone: %s" % [found])


func test_paper_is_laid_once_on_a_window() -> void:
	var level: StencilfootLevel = open("lined")
	level.lines = level.styles["paper"]["lines"]
	(level.get_node("window") as StencilfootPortal).lines = level.lines
	var view: SubViewport = view_of(Vector3(200, 0, 4), Vector3(200, 0, 0))
	var picture: Image = await picture_of(view)
	var greys: Array[float] = [picture.get_pixel(5, 5).g, picture.get_pixel(80, 80).g]
	expect(
		absf(greys[0] - 0.735) < 0.02 and absf(greys[0] - greys[1]) < 0.02,
		"outside, inside: %s" % [greys]
	)
	expect(await count(view, Color.RED) > 600, "and its frame has a whole line")


func test_lines_fade_with_what_a_blend_dissolves() -> void:
	open("lined")
	var view: SubViewport = view_of(Vector3(100, 0, 9), Vector3(100, 0, 0))
	var inks: Array[float] = []
	for distance: float in [9.2, 8.0, 6.8]:
		view.get_camera_3d().position.z = distance
		var picture: Image = await picture_of(view)
		var ink: float = 0.0
		for x: int in SIZE:
			ink += 1.0 - picture.get_pixel(x, 70).srgb_to_linear().g
		inks.append(snappedf(ink / 4.0, 0.5))
	var middle: float = (
		0.5 if RenderingServer.get_current_rendering_method() == "forward_plus" else inks[1]
	)
	expect(inks == [1.0, middle, 0.0], "whole, half and gone: %s" % [inks])


## Along Z, for each metre of height.
func _sun_slant(level: StencilfootLevel) -> float:
	var towards_sun: Vector3 = (level.get_node("Sun") as Node3D).basis.z
	return towards_sun.z / towards_sun.y
