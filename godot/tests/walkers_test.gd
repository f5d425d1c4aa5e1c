extends "case.gd"


func test_feet_carry_snow_onto_boards_and_each_step_tells_its_medium() -> void:
	var level: StencilfootLevel = open("trodden")
	var media: Array[String] = []
	_footsteps_of(walker_in(level, Vector3(3, 0.05, -4))).stepped.connect(
		func(medium: String, _place: Vector3, _is_left: bool) -> void: media.append(medium)
	)
	await frames(200)
	expect(media.count("snow") == 2 and media.count("none") > 8, str(media))
	var marks: Array[Dictionary] = StencilfootGround.of(self).marks_near(Vector3(3, 0, -10), 7.0)
	var stains: Array = marks.filter(
		func(mark: Dictionary) -> bool: return mark["medium"] == "stain"
	)
	expect(marks.size() == 8 and stains.size() == 6, "six stains follow two prints")


func test_a_fall_ends_on_both_feet_and_digs_deeper() -> void:
	var level: StencilfootLevel = open("trodden")
	walker_in(level, Vector3(3, 2, 0)).steering = Vector2.ZERO
	await frames(60)
	var store := StencilfootGround.of(self).current.store
	expect(store.next - store.oldest == 2, "two prints")
	expect(store.extremes[store.first_own].y > 0.08, "that are deep")


func test_prints_fall_where_animated_feet_land() -> void:
	slab(Vector3.ZERO, Vector3(20, 1, 20))
	var skeleton := Skeleton3D.new()
	var footsteps := StencilfootFootsteps.new()
	for bone: String in ["foot.L", "RightFoot"]:
		skeleton.set_bone_rest(skeleton.add_bone(bone), Transform3D(Basis(), Vector3.UP * 0.08))
	footsteps.skeleton = skeleton
	footsteps.foot_bones = ["foot.L", "RightFoot"]
	skeleton.add_child(footsteps)
	add_child(skeleton)
	var steps: Array[Array] = []
	footsteps.stepped.connect(
		func(_medium: String, place: Vector3, is_left: bool) -> void: steps.append([place, is_left])
	)
	for tick: int in 125:
		skeleton.position.z = -tick / 40.0
		for bone: int in 2:
			var lift: float = 0.2 * maxf(sin(TAU * (tick / 60.0 + bone / 2.0)), 0.0)
			skeleton.set_bone_pose_position(bone, Vector3(bone - 0.5, 0.08 + lift, 0))
		await frames(1)
	expect(steps.size() == 4, str(steps))
	for number: int in steps.size():
		var wanted := Vector3(number % 2 - 0.5, 0, -0.75 * (number + 1))
		expect(steps[number][0].distance_to(wanted) < 0.06, "%s, not %s" % [wanted, steps[number]])
		expect(steps[number][1] == (number % 2 == 0), "left and right in turn")


func test_a_vehicles_wheels_leave_grooves_only_while_they_touch() -> void:
	slab(Vector3.ZERO, Vector3(20, 1, 40))
	var car := VehicleBody3D.new()
	for corner: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(-1, 1), Vector2(1, 1)]:
		var wheel := VehicleWheel3D.new()
		wheel.position = Vector3(corner.x, -0.2, corner.y)
		wheel.suspension_stiffness = 60.0
		wheel.add_child(StencilfootWheel.new())
		car.add_child(wheel)
	slab(Vector3(0, 2.5, 10), Vector3(1.5, 0.2, 2), car)
	car.linear_velocity = Vector3(0, 0, -6)
	await frames(120)
	var ground := StencilfootGround.of(self)
	expect(ground.marks_near(Vector3(0, 0, 10), 2.0).is_empty(), "none in the air")
	for side: float in [-1.0, 1.0]:
		var marks: Array[Dictionary] = ground.marks_near(Vector3(side, 0, car.position.z + 2), 0.3)
		expect(marks.size() > 2 and marks[0]["foot"] == "tyre", "a groove on each side")


func _footsteps_of(walker: Node) -> StencilfootFootsteps:
	return walker.find_children("*", "StencilfootFootsteps", false, false)[0]
