extends Node3D
## What tests share. Each runs in a node of its own, which takes what is added to it along.

const Hero := preload("hero.gd")

var expectations: int = 0
var failures: int = 0
## Those that Godot has given. A test fails unless it expects them.
var warnings := PackedStringArray()


func expect(is_so: bool, what: String) -> void:
	expectations += 1
	failures += int(not is_so)
	if not is_so:
		print("FAILED    " + what)


func expect_one_warning(words: String) -> void:
	expect(warnings.size() == 1 and warnings[0].contains(words), "%s, among %s" % [words, warnings])
	warnings.clear()


## A slab of the game's own, with its top at [param place].
func slab(place: Vector3, size: Vector3, body: PhysicsBody3D = StaticBody3D.new()) -> PhysicsBody3D:
	var shape := CollisionShape3D.new()
	var box := BoxShape3D.new()
	var instance := MeshInstance3D.new()
	var mesh := BoxMesh.new()
	box.size = size
	mesh.size = size
	shape.shape = box
	instance.mesh = mesh
	for part: Node3D in [shape, instance]:
		part.position.y = -size.y / 2.0
		body.add_child(part)
	body.position = place
	add_child(body)
	return body


## An export of one of the scenes in [code]scenes/[/code].
func open(scene: String) -> StencilfootLevel:
	var packed: PackedScene = load("res://tests/levels/%s.tscn" % scene)
	var level: StencilfootLevel = packed.instantiate()
	add_child(level)
	return level


func frames(count: int) -> void:
	for frame: int in count:
		await get_tree().physics_frame


## It walks towards -Z.
func walker_in(level: StencilfootLevel, place: Vector3) -> StencilfootPlayer:
	var player := StencilfootPlayer.new()
	player.level = level
	player.position = place
	player.steering = Vector2(0, 1)
	add_child(player)
	return player


func hero_at(place: Vector3, speed: float) -> Hero:
	var hero := Hero.new()
	hero.position = place
	hero.speed = speed
	add_child(hero)
	return hero


func camera_at(place: Vector3) -> Camera3D:
	var camera := Camera3D.new()
	camera.position = place
	add_child(camera)
	camera.make_current()
	return camera


## The height of what a ray meets below a point, or NAN.
func height_under(point: Vector3) -> float:
	await frames(2)
	var probe := RayCast3D.new()
	probe.position = point
	probe.target_position = Vector3.DOWN * 100.0
	add_child(probe)
	await frames(3)
	return probe.get_collision_point().y if probe.is_colliding() else NAN
