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
	var ground: Node = (load("res://addons/stencilfoot/ground.gd") as GDScript).call("of", level)
	var marks: Array = ground.call("marks_near", Vector3(-2, 0, 1.5), 3.0)
	print("the door is %s, beside %d marks" % [level.get_node("door").get("state"), marks.size()])
	get_tree().quit()
