extends SceneTree
## What Play in Godot runs: [code]godot -s play.gd -- SCENE X Y Z YAW PITCH[/code], with the eye's
## place in metres and its angles in degrees.


func _initialize() -> void:
	var given: PackedStringArray = OS.get_cmdline_user_args()
	var level: StencilfootLevel = (load(given[0]) as PackedScene).instantiate()
	var player := StencilfootPlayer.new()
	player.level = level
	var eye := Vector3(float(given[1]), float(given[2]), float(given[3]))
	player.position = eye + Vector3.DOWN * StencilfootPlayer.EYE_HEIGHT
	player.rotation_degrees.y = float(given[4])
	player.camera.rotation_degrees.x = float(given[5])
	root.add_child(level)
	await physics_frame
	# A view from close to the ground would put the feet under it.
	var ray := PhysicsRayQueryParameters3D.create(eye, player.position)
	var hit: Dictionary = root.world_3d.direct_space_state.intersect_ray(ray)
	player.position = hit.get("position", player.position) + Vector3.UP * 0.05
	root.add_child(player)
