extends "case.gd"


func test_a_part_of_the_games_level_has_its_halo_in_each_viewport() -> void:
	add_child((load("res://tests/stages/garden.tscn") as PackedScene).instantiate())
	open("dressed")
	var towards: SubViewport = view_of(Vector3(0, 2, -12), Vector3(0, 2, -6))
	var away: SubViewport = view_of(Vector3(0, 2, -12), Vector3(0, 2, -20))
	# The hut's near side is 3 by 2 m, from 5 m away.
	var pixels_per_metre: float = SIZE / (2.0 * 5.0 * tan(deg_to_rad(25.0)))
	var around: float = 10.0 * pixels_per_metre * 6.0 + PI * 36.0
	var found: int = await count(towards, Color.YELLOW)
	expect(absf(found / around - 1.0) < 0.15, "%d pixels, for %d" % [found, around])
	expect(await count(away, Color.YELLOW) == 0, "a camera that looks away sees none")


func test_a_print_and_a_track_have_their_own_halos() -> void:
	open("lined").lines = null
	var rut: int = await count(view_of(Vector3(300, 1, 3.001), Vector3(300, 0, 3)), Color.YELLOW)
	var step: int = await count(view_of(Vector3(300, 1, 0.001), Vector3(300, 0, 0)), Color.YELLOW)
	expect(absi(rut - 2 * 3 * SIZE) <= SIZE, "along both sides: %d" % rut)
	expect(step > 250 and step < 700, "around a foot: %d" % step)


func test_the_game_gives_and_takes_a_style_and_a_wall_covers_it() -> void:
	var level: StencilfootLevel = open("dressed")
	var crate: Node3D = slab(Vector3(0, 0.5, 0), Vector3.ONE)
	var view: SubViewport = view_of(Vector3(0, 0, 4), Vector3.ZERO)
	var counts: Array[bool] = []
	for style: String in ["picked", "inked", ""]:
		level.set_style(crate, style)
		counts.append(await count(view, Color.YELLOW) > 500)
		counts.append(await count(view, Color.BLUE) > 100)
	expect(counts == [true, false, false, true, false, false], "halo, lines, none: %s" % [counts])
	level.set_style(crate, "picked")
	slab(Vector3(0, 5, 2), Vector3(10, 10, 0.1))
	expect(await count(view, Color.YELLOW) == 0, "nothing shows through a wall")
