extends SceneTree
## What Play in Godot runs for a level that lives in Godot:
## [code]godot -s play_game.gd -- EXPORT LEVEL[/code]. It starts the project's own game, and adds
## the export to each instance of that level that lacks it.

const Stages := preload("level/stages.gd")

var _export: String = OS.get_cmdline_user_args()[0]
var _stage: String = OS.get_cmdline_user_args()[1]


func _initialize() -> void:
	node_added.connect(_on_node_added)
	var main: String = ProjectSettings.get_setting("application/run/main_scene")
	change_scene_to_file(main if main != "" else _stage)


func _on_node_added(node: Node) -> void:
	if Stages.is_instance_of_scene(node, _stage):
		_dress.call_deferred(node)


func _dress(stage: Variant) -> void:
	if not is_instance_valid(stage) or not stage.is_inside_tree():
		return
	for level: StencilfootLevel in get_nodes_in_group(StencilfootLevel.GROUP):
		if level.scene_file_path == _export and level.dresses(stage):
			return
	stage.add_child((load(_export) as PackedScene).instantiate())
