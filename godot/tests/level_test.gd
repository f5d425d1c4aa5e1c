extends "case.gd"


func test_the_sun_and_sky_and_cameras_step_aside_for_the_games() -> void:
	var level: StencilfootLevel = open("dissolve")
	var sun: DirectionalLight3D = level.get_node("Sun")
	var sky: WorldEnvironment = level.get_node("Sky")
	await frames(2)
	expect(sun.visible and sky.environment != null, "a level alone has its sun and sky")
	var own: Array[Node] = [DirectionalLight3D.new(), WorldEnvironment.new(), Camera3D.new()]
	(own[1] as WorldEnvironment).environment = Environment.new()
	for node: Node in own:
		add_child(node)
	await frames(2)
	expect(not sun.visible and sky.environment == null, "they step aside")
	expect(get_viewport().get_camera_3d() == own[2], "and so do its cameras")
	for node: Node in own:
		node.free()
	await frames(2)
	expect(sun.visible and sky.environment != null, "and they come back")


func test_only_a_light_that_shines_here_turns_the_sun_off() -> void:
	var level: StencilfootLevel = open("yard")
	var sun: DirectionalLight3D = level.get_node("Sun")
	var hidden := DirectionalLight3D.new()
	hidden.visible = false
	add_child(hidden)
	level.find_named("desert").add_child(DirectionalLight3D.new())
	await frames(2)
	expect(sun.visible, "not a hidden one, or one inside a portal")
	hidden.visible = true
	await frames(2)
	expect(not sun.visible, "until it is shown")
	hidden.light_energy = 0.0
	await frames(2)
	expect(not sun.visible, "and the sun does not rise when the game dims its own")
	hidden.visible = false
	level.enter(level.get_node("door"))
	await frames(2)
	expect(not sun.visible, "or the portal is entered")


func test_a_sun_that_the_game_hides_stays_hidden() -> void:
	var sun: DirectionalLight3D = open("yard").get_node("Sun")
	sun.visible = false
	var own := DirectionalLight3D.new()
	add_child(own)
	await frames(2)
	own.free()
	await frames(2)
	expect(not sun.visible, "another light has come and gone")


func test_names_are_text_and_order_nothing() -> void:
	var level: StencilfootLevel = open("odd")
	await frames(30)
	var door: StencilfootPortal = level.portals[0]
	expect(door.editor_name == 'a/"b"\n\\c]' and door.hidden_nodes().size() == 1, "names are text")
	for scenery: String in ["parked_vehicle", "mill_wheel", "pipe_rigid", "old-noimp"]:
		var node: Node3D = level.find_named(scenery)
		expect(node is MeshInstance3D and node.global_position.y == 2.0, scenery + " stays")


func test_carved_and_upside_down_ground_collides_as_it_was() -> void:
	var level: StencilfootLevel = open("odd")
	expect(absf(await height_under(Vector3(5, 1, 5))) < 1e-3, "a print changes no collision")
	expect(absf(await height_under(Vector3(-9, 4, 9)) - 3.0) < 1e-3, "a sheet holds either way up")
	expect(level.find_children("*", "StaticBody3D", true, false).size() == 2, "with a body each")
