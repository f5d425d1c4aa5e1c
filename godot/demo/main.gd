extends Node3D
## Walks through the winter example, once the script beside this one has exported it.

const LEVEL: String = "res://demo/levels/winter.tscn"


func _ready() -> void:
	if not ResourceLoader.exists(LEVEL):
		($Help as Label).text = "Run godot/demo/run once, to export the levels."
		return
	get_viewport().msaa_3d = Viewport.MSAA_4X
	var player := StencilfootPlayer.new()
	player.level = (load(LEVEL) as PackedScene).instantiate()
	player.position = Vector3(0, 0.5, 6)
	add_child(player.level)
	add_child(player)
