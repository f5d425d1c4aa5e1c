extends "case.gd"


func test_a_walker_leaves_prints_up_to_the_cap() -> void:
	var level: StencilfootLevel = open("yard")
	var trail: StencilfootTrail = level.get_node("walker")
	var stamped: Array[Node3D] = []
	trail.stamped.connect(stamped.append)
	trail.most_stamps = 5
	var before: int = trail.prints.get_child_count()
	var walker: StencilfootPlayer = walker_in(level, Vector3(-4, 0.1, 9))
	for child: Node in walker.get_children():
		if child is StencilfootFootsteps:
			(child as StencilfootFootsteps).trail = trail
	await frames(150)
	expect(stamped.size() > 5, "each step is signalled")
	expect(trail.prints.get_child_count() - before == 5, "and the oldest go")


func test_a_live_trail_keeps_its_cap_and_its_prints_go_with_their_nodes() -> void:
	var trail: StencilfootTrail = open("trodden").get_node("walker")
	var ground := StencilfootGround.of(self)
	trail.most_stamps = 3
	await frames(2)
	var made: Array[Node3D] = []
	for step: int in 5:
		made.append(trail.stamp(Vector3(3, 0, -step), Vector3.FORWARD))
	made[-1].queue_free()
	await frames(2)
	var found: Array[Dictionary] = ground.marks_near(Vector3(3, 0, -2), 2.1)
	expect(_each(found, "position") == [Vector3(3, 0, -3), Vector3(3, 0, -2)], str(found))


func test_the_medium_is_the_callers_then_the_callables_then_the_bodys_then_the_grounds() -> void:
	var body: PhysicsBody3D = slab(Vector3.ZERO, Vector3(9, 1, 9))
	var ground := StencilfootGround.of(self)
	await frames(2)
	ground.stamp(Vector3.ZERO, Vector3.FORWARD)
	set_meta("stencilfoot_medium", "mud")
	ground.stamp(Vector3.ZERO, Vector3.FORWARD)
	ground.medium_at = func(place: Vector3) -> String: return "sand" if place.x > 0.5 else ""
	ground.stamp(Vector3.RIGHT, Vector3.FORWARD)
	ground.stamp(Vector3.RIGHT, Vector3.FORWARD, true, "paw", "hard")
	body.set_meta("stencilfoot_medium", "none")
	expect(not ground.stamp(Vector3.ZERO, Vector3.FORWARD), "none takes no print")
	expect(not ground.stamp(Vector3.RIGHT, Vector3.UP), "nor does a foot with no heading")
	expect(not ground.stamp(Vector3.RIGHT * NAN, Vector3.FORWARD), "nor nowhere")
	var media: Array = _each(ground.marks_near(Vector3.ZERO, 2.0), "medium")
	expect(media == ["hard", "sand", "mud", "snow"], str(media))


func test_an_unknown_foot_or_medium_is_named_once() -> void:
	slab(Vector3.ZERO, Vector3(9, 1, 9))
	await frames(2)
	for names: Array in [["claw", "snow", '"claw"'], ["boot", "lava", '"lava"']]:
		for attempt: int in 3:
			var ground := StencilfootGround.of(self)
			expect(
				not ground.stamp(Vector3.ZERO, Vector3.FORWARD, false, names[0], names[1]),
				"no print"
			)
		expect_one_warning(names[2])


func test_a_level_brings_its_marks_its_feet_and_its_media_wherever_it_stands() -> void:
	var level: StencilfootLevel = open("trodden")
	var ground := StencilfootGround.of(self)
	level.transform = Transform3D(Basis(Vector3.UP, PI / 2.0), Vector3(100, 5, 0))
	await frames(3)
	var heel: Vector3 = level.to_global(Vector3(0.15, 0, 1.15))
	var found: Array[Dictionary] = ground.marks_near(heel, 0.05)
	expect(found.size() == 1 and found[0]["forward"].is_equal_approx(Vector3.LEFT), str(found))
	expect(ground.stamp(heel, Vector3.LEFT, false, "hand", "slush"), "its own foot and medium")
	expect(not ground.stamp(level.to_global(Vector3(0, 0, -9)), Vector3.LEFT), "boards have none")
	ground.stamp(level.to_global(Vector3(4, 0.1, 4)), Vector3.LEFT)
	found = ground.marks_near(level.to_global(Vector3(4, 0, 4)), 0.5)
	expect(_each(found, "medium") == ["mud"], "a material has its own: %s" % [found])
	level.get_node("walker").set("visible", false)
	expect(_each(ground.marks_near(heel, 0.05), "foot") == ["hand"], "a hidden trail has no marks")


func test_a_room_keeps_its_own_marks() -> void:
	var level: StencilfootLevel = open("trodden")
	var ground := StencilfootGround.of(self)
	var place := Vector3(-3, 0, -2)
	await frames(2)
	ground.stamp(place, Vector3.FORWARD, false, "hoof")
	level.enter(level.portals[0])
	var feet: Array = _each(ground.marks_near(place, 1.0), "foot")
	expect(feet.has("bare") and not feet.has("hoof"), str(feet))
	level.enter(null)
	expect(_each(ground.marks_near(place, 1.0), "foot") == ["hoof"], "and so does the top")


func test_the_oldest_marks_go_past_the_limit_and_as_snow_fills_them() -> void:
	slab(Vector3.ZERO, Vector3(200, 1, 200))
	var ground := StencilfootGround.of(self)
	ground.most_marks = 600
	await frames(2)
	for step: int in 2000:
		ground.stamp(Vector3(step * 0.08 - 80.0, 0, 0), Vector3.FORWARD)
		if step % 300 == 0:
			ground.marks_near(Vector3(step * 0.08 - 80.0, 0, 0), 1.0)
	var places: Array = _each(ground.marks_near(Vector3.ZERO, 100.0), "position")
	expect(places.size() == 600 and absf(places[-1].x - 32.0) < 0.01, "the freshest are left")
	expect(ground.marks_near(Vector3(50, 0, 0), 1.0).size() in [25, 26], "and are found")
	ground.refill_seconds = 1.0
	await frames(30)
	expect(absf(ground.marks_near(places[0], 0.01)[0]["age"] - 0.5) < 0.1, "they age")
	await frames(35)
	expect(ground.marks_near(Vector3.ZERO, 100.0).is_empty(), "and are gone")


func test_saved_marks_come_back_and_damaged_ones_change_nothing() -> void:
	slab(Vector3.ZERO, Vector3(9, 1, 9))
	var ground := StencilfootGround.of(self)
	await frames(2)
	ground.stamp(Vector3.ZERO, Vector3.RIGHT, true, "paw", "mud")
	var bytes: PackedByteArray = ground.save_marks()
	ground.stamp(Vector3.ZERO, Vector3.RIGHT)
	var damaged: Array[PackedByteArray] = [PackedByteArray(), bytes.slice(0, -9)]
	for at: int in range(0, bytes.size(), 17):
		damaged.append(bytes.duplicate())
		damaged[-1][at] ^= 4
	for wrong: PackedByteArray in damaged:
		expect(ground.load_marks(wrong) != OK, "it is refused")
		expect_one_warning("saved marks")
	expect(_each(ground.marks_near(Vector3.ZERO, 1.0), "foot") == ["boot", "paw"], "all are there")
	expect(ground.load_marks(bytes) == OK, "it is taken")
	expect(_each(ground.marks_near(Vector3.ZERO, 1.0), "foot") == ["paw"], "in their place")


func test_marks_that_version_one_saved_still_load() -> void:
	var ground := StencilfootGround.of(self)
	expect(
		ground.load_marks(FileAccess.get_file_as_bytes("res://tests/frozen/marks-1.bin")) == OK,
		"they load"
	)
	var found: Array[Dictionary] = ground.marks_near(Vector3.ZERO, 5.0)
	expect(_each(found, "foot") == ["tyre", "tyre", "paw", "boot"], str(found))
	expect(_each(found, "medium") == ["snow", "snow", "mud", "snow"], "in their media")
	expect(found[2]["position"].is_equal_approx(Vector3(1, 0, 2)), "in their places")
	expect(found[2]["forward"].is_equal_approx(Vector3.RIGHT), "with their headings")


func _each(marks: Array[Dictionary], key: String) -> Array:
	return marks.map(func(mark: Dictionary) -> Variant: return mark[key])
