extends Node
## The main scene of an exported game, which stamps a print on its level and looks for it.

const PLACE := Vector3(-3, 0, 4)
## In bytes of a picture.
const LEAST_CHANGED: int = 3000


func _ready() -> void:
	var camera := Camera3D.new()
	add_child(camera)
	camera.look_at_from_position(PLACE + Vector3(0, 0.8, 0.3), PLACE)
	camera.make_current()
	var before: PackedByteArray = await _picture()
	var level: Node = get_child(0)
	var ground: Node = (load("res://addons/stencilfoot/ground.gd") as GDScript).call("of", level)
	ground.call("stamp", PLACE, Vector3.FORWARD, false, "boot", "mud")
	var after: PackedByteArray = await _picture()
	var changed: int = 0
	for at: int in before.size():
		changed += int(absi(before[at] - after[at]) > 12)
	print("the print shows" if changed > LEAST_CHANGED else "only %d bytes changed" % changed)
	get_tree().quit()


func _picture() -> PackedByteArray:
	for frame: int in 6:
		await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image().get_data()
