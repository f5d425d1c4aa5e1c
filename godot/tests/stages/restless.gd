extends Node3D
## It would show in a copy of the level, if reading that ran any script.


func _init() -> void:
	var extra := MeshInstance3D.new()
	extra.mesh = BoxMesh.new()
	extra.position.y = 30.0
	add_child(extra)
