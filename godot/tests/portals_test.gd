extends "case.gd"


func test_a_walker_goes_into_a_portals_contents() -> void:
	var level: StencilfootLevel = open("yard")
	var player: StencilfootPlayer = walker_in(level, Vector3(0, 0.1, 9))
	var states: Array[String] = []
	(level.get_node("door") as StencilfootPortal).state_changed.connect(states.append)
	await frames(270)
	expect(states == ["far", "clear", "behind"], "the door signals its states: %s" % [states])
	expect(level.rooms.current == level.get_node("door"), "the player is in the desert")
	expect(player.is_on_floor() and player.position.z < -3, "and walks on its ground")


func test_a_link_carries_a_character() -> void:
	var level: StencilfootLevel = open("odd")
	var player: StencilfootPlayer = walker_in(level, Vector3(0, 0.1, 2))
	var crossed: Array[Node3D] = []
	level.portals[0].body_crossed.connect(
		func(body: Node3D, _front: bool) -> void: crossed.append(body)
	)
	await frames(70)
	expect(crossed == [player], "a portal signals a crossing once")
	expect(player.position.x > 20 and absf(player.position.z) < 0.01, "it comes out of the link")
	expect(player.velocity.distance_to(Vector3(3, 0, 0)) < 0.01, "with its heading and speed")


func test_a_ray_and_a_sphere_are_blocked_until_the_pillar_moves() -> void:
	var level: StencilfootLevel = open("yard")
	var door: StencilfootPortal = level.get_node("door")
	var camera: Camera3D = camera_at(Vector3.ZERO)
	var states: Array[String] = []
	for x: float in [4.0, 2.6, 1.0]:
		camera.position = Vector3(x, 1, 4)
		await frames(3)
		states.append(door.state)
	expect(states == ["blocked", "blocked", "clear"], "by the ray, then the sphere: %s" % [states])
	level.find_named("pillar").position.x = 0.5
	level.refresh_occluders()
	await frames(3)
	expect(door.state == "blocked", "a moved occluder blocks where it is")


func test_a_sphere_meets_the_triangles_that_are_near_its_way() -> void:
	var ball := SphereMesh.new()
	var obstacle := StencilfootObstacle.new(ball.get_faces())
	var random := RandomNumberGenerator.new()
	random.seed = 20
	for attempt: int in 200:
		var from := Vector3(random.randfn(), random.randfn(), random.randfn()).normalized() * 2.0
		var to := Vector3(random.randfn(), random.randfn(), random.randfn())
		var gap: float = Geometry3D.get_closest_point_to_segment(Vector3.ZERO, from, to).length()
		if absf(gap - ball.radius - 0.3) > 0.005:
			expect(obstacle.meets_sphere(from, to, 0.3) == (gap < 0.8), "at a gap of %f" % gap)


func test_a_blend_dissolves_and_restores() -> void:
	var level: StencilfootLevel = open("dissolve")
	var shed := level.find_named("shed") as MeshInstance3D
	var camera: Camera3D = camera_at(Vector3.ZERO)
	var seen: Array[float] = []
	for distance: float in [9.2, 8.0, 6.8, 8.0, 9.2]:
		camera.position = Vector3(0, 1, distance)
		await frames(3)
		seen.append(snappedf(1.0 - shed.transparency, 0.25) if shed.visible else 0.0)
	expect(seen == [1.0, 0.5, 0.0, 0.5, 1.0], "it fades out and in: %s" % [seen])
	var has_shadow: bool = shed.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_ON
	expect(has_shadow and shed.get_child_count(true) == 0, "and leaves the node as it was")


func test_the_sketch_for_godots_editor_is_the_outline_an_arrow_and_the_link() -> void:
	var portal: StencilfootPortal = open("odd").portals[0]
	var link := Vector3(20, 0, 0)
	var ends: PackedVector3Array = StencilfootPortal.Sketch.lines_of(portal.opening, link)
	expect(ends.size() == 2 * (4 + 3 + 1) and ends.has(link), "no diagonal: %s" % ends)
