extends "case.gd"

const GARDEN: PackedScene = preload("stages/garden.tscn")
const DRESSING: PackedScene = preload("levels/dressed.tscn")


func test_a_portal_hides_the_games_node_and_is_blocked_by_one_wherever_the_level_is() -> void:
	var garden: Node3D = GARDEN.instantiate()
	garden.add_child(DRESSING.instantiate())
	garden.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(100, 5, 0))
	add_child(garden)
	var camera: Camera3D = camera_at(Vector3.ZERO)
	var shown: Array[bool] = []
	for place: Vector3 in [
		Vector3(0, 1, 4), Vector3(5, 1, 4), Vector3(0, 1, -9), Vector3(-5, 1, 4)
	]:
		camera.position = garden.to_global(place)
		await frames(3)
		shown.append((garden.get_node("Props/Hut") as Node3D).visible)
	expect(shown == [false, true, true, false], "clear, blocked, behind and clear: %s" % [shown])
	var marks := StencilfootGround.of(self).marks_near(garden.to_global(Vector3(0, 0, 4)), 0.15)
	expect(marks.size() == 1, "the first print lies on the lawn")
	garden.get_child(-1).free()
	expect(garden.get_node("Props/Hut").get("visible"), "with the export gone, the hut is back")


func test_a_level_that_comes_later_is_found_and_gets_its_media() -> void:
	var level: StencilfootLevel = open("dressed")
	await frames(3)
	var garden: Node3D = GARDEN.instantiate()
	add_child(garden)
	await frames(3)
	expect(level.find_named("hut") == garden.get_node("Props/Hut"), "a part is the game's node")
	var ground := StencilfootGround.of(self)
	ground.stamp(Vector3(-1, 1, 8), Vector3.FORWARD)
	expect(ground.marks_near(Vector3(-1, 1, 8), 0.1)[0]["medium"] == "mud", "grass is mud")


func test_a_lost_part_is_one_warning() -> void:
	var garden: Node3D = GARDEN.instantiate()
	garden.get_node("Props/Hut").free()
	add_child(garden)
	var level: StencilfootLevel = open("dressed")
	camera_at(Vector3(0, 2, 4))
	await frames(5)
	expect_one_warning("Props/Hut")
	expect(level.portals[0].state == "clear", "and the portal goes on")


func test_an_unknown_style_is_one_warning() -> void:
	open("dressed").set_style(self, "pickled")
	expect_one_warning("pickled")
