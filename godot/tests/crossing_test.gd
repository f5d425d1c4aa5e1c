extends "case.gd"

const FAST: Array[float] = [3.0, 40.0, 150.0]


func test_bodies_go_through_a_wall_at_any_speed() -> void:
	open("links")
	for speed: float in FAST:
		var ball: RigidBody3D = _ball(Vector3(0.3, 1.2, 0.2 * speed), Vector3.FORWARD * speed)
		ball.angular_velocity = Vector3.FORWARD * 2.0
		await _until(func() -> bool: return ball.position.x > 20.0)
		await frames(1)
		expect(ball.linear_velocity.distance_to(Vector3.RIGHT * speed) < 0.01, "at %f m/s" % speed)
		expect(ball.angular_velocity.distance_to(Vector3.RIGHT * 2.0) < 0.01, "with its spin")
		expect(absf(ball.position.z - 0.3) < 0.01, "at its place: %s" % ball.position)
		ball.free()
		var hero: Hero = hero_at(Vector3(0, 0.01, 0.09 * speed + 1.0), speed)
		await _until(func() -> bool: return hero.position.x > 20.0)
		expect(hero.velocity.x > 0.99 * speed, "a character too: %s" % hero.velocity)
		hero.free()


func test_a_wall_that_is_one_body_with_the_floor_opens_and_the_floor_holds() -> void:
	var level: StencilfootLevel = open("links")
	level.find_named("red").free()
	level.find_named("near wall-col").free()
	var room := CSGBox3D.new()
	var hollow := CSGBox3D.new()
	room.size = Vector3(10, 6, 10)
	room.position = Vector3(0, 2, 4)
	room.use_collision = true
	hollow.size = Vector3(8, 4, 8)
	hollow.operation = CSGShape3D.OPERATION_SUBTRACTION
	room.add_child(hollow)
	add_child(room)
	await frames(3)
	var hero: Hero = hero_at(Vector3(0, 0.01, 2), 1.0)
	var lowest: float = 0.0
	for tick: int in 200:
		await frames(1)
		lowest = minf(lowest, hero.position.y)
	expect(absf(hero.position.x - 41.3) < 0.1, "it walks through: %s" % hero.position)
	expect(lowest > -0.02, "and never sinks: %f" % lowest)


func test_a_ball_rolls_through_a_wall_of_any_shape_with_no_bump() -> void:
	var level: StencilfootLevel = open("links")
	level.find_named("near wall-col").free()
	var cylinder := CylinderShape3D.new()
	var cliff := HeightMapShape3D.new()
	var boundary := WorldBoundaryShape3D.new()
	var huge := BoxShape3D.new()
	huge.size = Vector3(20, 300, 300)
	cylinder.radius = 5.0
	cliff.map_width = 9
	cliff.map_depth = 9
	var depths: Dictionary[Shape3D, float] = {huge: 150.0, cylinder: 1.0, cliff: 0.0, boundary: 0.0}
	for shape: Shape3D in depths:
		var wall := StaticBody3D.new()
		wall.shape_owner_add_shape(wall.create_shape_owner(wall), shape)
		wall.position = Vector3(0, 0.3, -depths[shape])
		wall.rotation.x = PI / 2.0
		add_child(wall)
		var ball: RigidBody3D = _ball(Vector3(0.4, 0.08, 2), Vector3.FORWARD * 3.0)
		ball.gravity_scale = 1.0
		ball.angular_velocity = Vector3.LEFT * 3.0 / 0.08
		await frames(80)
		var off: float = ball.position.distance_to(Vector3(42, 0.08, 0.4))
		expect(off < 0.15, "through a %s: %s" % [shape.get_class(), ball.position])
		wall.free()
		ball.free()


func test_only_the_outline_lets_anything_in() -> void:
	var level: StencilfootLevel = open("links")
	var corner: RigidBody3D = _ball(Vector3(0.9, 2.5, 2), Vector3.FORWARD * 3.0)
	var beside: Hero = hero_at(Vector3(-1.6, 0.01, 2), 3.0)
	var middle: Hero = hero_at(Vector3(0, 0.01, 0.2), 0.0)
	await frames(60)
	expect(
		corner.position.z > 0.0 and corner.position.x < 20.0,
		"an arch's corner is wall: %s" % corner.position
	)
	expect(beside.position.z > 0.25, "the wall stops one who is beside it")
	middle.drift = Vector3.RIGHT * 2.0
	await frames(60)
	expect(middle.position.x < 1.0 or middle.position.z > 0.25, "and one who steps aside in it")
	(level.get_node("in") as StencilfootPortal).carries_bodies = false
	var refused: Hero = hero_at(Vector3(-0.3, 0.01, 2), 3.0)
	await frames(60)
	expect(refused.position.z > 0.25 and refused.position.x < 20.0, "it can be shut")


func test_one_who_falls_through_the_floor_comes_out_of_a_wall_and_stands_up() -> void:
	for rights: bool in [true, false]:
		var level: StencilfootLevel = open("links")
		(level.get_node("trapdoor") as StencilfootPortal).rights_bodies = rights
		var hero: Hero = hero_at(Vector3(10, 1, 10), 0.0)
		await _until(func() -> bool: return hero.position.x > 20.0)
		expect(hero.velocity.x > 4.0, "its fall goes on sideways: %s" % hero.velocity)
		await frames(30)
		var up: Vector3 = Vector3.UP if rights else Vector3.LEFT
		expect(hero.basis.y.is_equal_approx(up), "its head is towards %s" % hero.basis.y)
		expect(hero.up_direction.is_equal_approx(up), "and it knows so")
		hero.free()
		level.free()


func test_a_figure_that_the_game_steers_in_place_of_its_body_faces_its_way() -> void:
	open("links")
	var hero: Hero = hero_at(Vector3(0, 0.01, 2), 0.0)
	var camera: Camera3D = camera_at(Vector3(0, 1.8, 5))
	camera.reparent(hero)
	for tick: int in 90:
		hero.drift = -camera.global_basis.z * 3.0
		hero.body.rotation.y = atan2(-hero.drift.x, -hero.drift.z)
		await frames(1)
	expect(hero.position.x > 42.0, "it goes on as the camera looks: %s" % hero.position)
	expect(hero.body.global_basis.z.x < -0.99, "and faces %s" % -hero.body.global_basis.z)


func test_a_ray_goes_through_walls_and_links_and_into_contents() -> void:
	var level: StencilfootLevel = open("links")
	await frames(3)
	var cast := func(from: Vector3, way: Vector3) -> Dictionary:
		return level.intersect_ray(PhysicsRayQueryParameters3D.create(from, from + way))
	var hit: Dictionary = cast.call(Vector3(0.5, 1, 3), Vector3.FORWARD * 20.0)
	expect(
		hit["position"].distance_to(Vector3(49.9, 1, 0.5)) < 0.01, "it hits %s" % hit["position"]
	)
	expect(hit["portals"] == [level.get_node("in")], "and tells its way")
	expect(cast.call(Vector3(0.5, 1, 3), Vector3.FORWARD * 12.0).is_empty(), "it keeps its length")
	expect(cast.call(Vector3(0.95, 2.55, 3), Vector3.FORWARD * 20.0)["portals"] == [], "a corner")
	level.free()
	var yard: StencilfootLevel = open("yard")
	await frames(3)
	hit = yard.intersect_ray(
		PhysicsRayQueryParameters3D.create(Vector3(0, 2, 4), Vector3(0, -1, -8))
	)
	expect(yard.find_named("desert").is_ancestor_of(hit["collider"]), "it finds a portal's ground")


func test_a_character_walks_into_contents_and_out_while_a_crate_stays() -> void:
	var level: StencilfootLevel = open("yard")
	var crate := slab(Vector3(5, 1, 13), Vector3.ONE, RigidBody3D.new()) as RigidBody3D
	var hero: Hero = hero_at(Vector3(0, 0.01, 2), 3.0)
	camera_at(Vector3(0, 1.6, 2)).reparent(hero)
	crate.can_sleep = false
	var rooms: Array = []
	level.entered.connect(rooms.append)
	await frames(100)
	expect(rooms == [level.get_node("door")] and hero.is_on_floor(), "it is inside")
	expect(crate.position.y > 0.9, "the crate keeps its floor")
	hero.speed = -3.0
	await frames(100)
	expect(rooms == [level.get_node("door"), null] and hero.is_on_floor(), "and outside again")


func test_no_kind_of_camera_jumps() -> void:
	for kind: String in ["face", "child", "high", "arm", "lerp", "fixed", "pivot", "ahead"]:
		var level: StencilfootLevel = open("links")
		var hero: Hero = hero_at(Vector3(0, 0.01, 5 if kind == "ahead" else 3), 3.0)
		var camera: Camera3D = _camera_for(hero, kind)
		var carried: Transform3D = (level.get_node("in") as StencilfootPortal).transform_to_link()
		await frames(10)
		var last: Transform3D = level.eye_of(camera)
		var worst := Vector2.ZERO
		for tick: int in 200:
			await frames(1)
			var eye: Transform3D = level.eye_of(camera)
			if eye.origin.x > 20.0 and last.origin.x < 20.0:
				var point := Vector2(last.origin.x, last.origin.y)
				expect(absf(last.origin.z) < 0.4 and point.y < 2.6, "%s: by the opening" % kind)
				last = carried * last
			var turn: float = eye.basis.get_rotation_quaternion().angle_to(Quaternion(last.basis))
			worst = worst.max(Vector2(eye.origin.distance_to(last.origin), turn))
			last = eye
		expect(worst.x < 0.35 and worst.y < 0.1, "%s: it moves at most %s" % [kind, worst])
		expect(last.origin.x > 40.0, "%s: it arrives, at %s" % [kind, last.origin])
		expect(
			last.is_equal_approx(camera.get_camera_transform()), "%s: and is itself again" % kind
		)
		if kind in ["lerp", "pivot"]:
			expect(camera.global_basis.z.x < -0.9, "what is relative to it keeps its heading")
		for node: Node in [camera, hero, level]:
			node.free()


func test_a_respawn_takes_along_an_eye_that_has_not_come_through() -> void:
	var level: StencilfootLevel = open("links")
	var hero: Hero = hero_at(Vector3(0, 0.01, 1), 3.0)
	var camera: Camera3D = _camera_for(hero, "child")
	await frames(30)
	expect(camera.global_position.x > 20.0 and level.eye_of(camera).origin.x < 20.0, "it lags")
	hero.position = Vector3(-8, 0.01, 8)
	await frames(2)
	expect(level.eye_of(camera) == camera.get_camera_transform(), "and then does not")


func test_the_games_own_level_leaves_its_world_while_the_player_is_inside() -> void:
	add_child((load("res://tests/stages/garden.tscn") as PackedScene).instantiate())
	var level: StencilfootLevel = open("dressed")
	var place := Vector3(-20, 9, 0)
	slab(Vector3(-20, 1, 0), Vector3.ONE).reparent(level.parts.roots()[0])
	var grid := CSGBox3D.new()
	grid.use_collision = true
	grid.position = Vector3(-30, 0.5, 0)
	(level.parts.roots()[0] as Node).add_child(grid)
	for room: StencilfootPortal in [level.portals[0], null]:
		level.enter(room)
		for x: float in [0.0, -10.0]:
			var height: float = await height_under(place + Vector3.RIGHT * x)
			expect(is_nan(height) == (room != null), "at %f it is %f high" % [x, height])


func _until(is_so: Callable) -> void:
	for tick: int in 120:
		if not is_so.call():
			await frames(1)


func _ball(place: Vector3, velocity: Vector3) -> RigidBody3D:
	var ball := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	(shape.shape as SphereShape3D).radius = 0.08
	ball.add_child(shape)
	ball.position = place
	ball.gravity_scale = 0.0
	ball.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	ball.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	ball.linear_velocity = velocity
	add_child(ball)
	return ball


func _camera_for(hero: Hero, kind: String) -> Camera3D:
	var offsets: Dictionary[String, Vector3] = {
		"face": Vector3(0, 1.6, -0.2), "high": Vector3(1, 4, 3), "ahead": Vector3(0, 1.5, -3)
	}
	var offset: Vector3 = offsets.get(kind, Vector3(0, 1.8, 3))
	var camera: Camera3D = camera_at(hero.position + offset)
	if kind != "face":
		camera.look_at(hero.position + Vector3.UP)
	match kind:
		"arm":
			var arm := SpringArm3D.new()
			# With physics on its own thread, its shape would come too late for its first tick.
			PhysicsServer3D.shape_get_data(camera.get_pyramid_shape_rid())
			arm.spring_length = 3.0
			arm.position.y = 1.5
			arm.add_excluded_object(hero.get_rid())
			hero.add_child(arm)
			camera.transform = Transform3D.IDENTITY
			camera.reparent(arm, false)
		"pivot":
			var pivot := Node3D.new()
			pivot.position = hero.position
			add_child(pivot)
			camera.reparent(pivot)
			hero.moved.connect(func() -> void: pivot.position = hero.position)
		"lerp", "fixed":
			hero.moved.connect(_follow.bind(camera, hero, kind == "fixed"))
		_:
			camera.reparent(hero)
	camera.make_current()
	return camera


func _follow(camera: Camera3D, hero: Hero, is_fixed: bool) -> void:
	var behind: Vector3 = (Basis.IDENTITY if is_fixed else hero.basis) * Vector3(0, 1.8, 3)
	camera.position = camera.position.lerp(hero.position + behind, 1.0 if is_fixed else 0.2)
	camera.look_at(hero.position + Vector3.UP)
