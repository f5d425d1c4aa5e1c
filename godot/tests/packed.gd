extends Node
## The main scene of an exported game that holds one level and what that needs.


func _ready() -> void:
	var level := get_child(0)
	var camera := Camera3D.new()
	camera.position = Vector3(0, 1, 3)
	add_child(camera)
	camera.make_current()
	for frame: int in 3:
		await get_tree().process_frame
	print("the door is %s" % level.get_node("door").get("state"))
	get_tree().quit()
