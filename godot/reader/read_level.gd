extends SceneTree
## What [code]stencilfoot refresh[/code] runs in a user's project:
## [code]godot --headless -s read_level.gd -- LEVEL FOLDER [imported][/code]. It writes the level
## there as [code]copy.json[/code] and [code]copy.bin[/code], which together are a glTF file.

## The status that asks for the project to be imported first.
const NEEDS_IMPORT: int = 3
const Sources := preload("sources.gd")
const Nodes := preload("nodes.gd")


func _initialize() -> void:
	# The project's autoloads, which have not entered the tree yet.
	for autoload: Node in root.get_children():
		root.remove_child(autoload)
	var given: PackedStringArray = OS.get_cmdline_user_args()
	if given.size() < 3 and Sources.need_import(given[0]):
		quit(NEEDS_IMPORT)
		return
	var packed := load(given[0]) as PackedScene
	var uses: Array[String] = Sources.used_by(given[0])
	var level: Node = _without_scripts(packed, {}).instantiate() if packed != null else null
	if level == null:
		quit(1)
		return
	level.process_mode = Node.PROCESS_MODE_DISABLED
	root.add_child(level)
	# CSG shapes are built at the end of a frame.
	await process_frame
	await process_frame
	var nodes := Nodes.new(level)
	var facts: Dictionary = nodes.facts.merged({"resource": given[0], "uses": uses})
	nodes.file.save(given[1].path_join("copy"), facts)
	quit()


## It changes the scenes in memory alone.
func _without_scripts(packed: PackedScene, done: Dictionary) -> PackedScene:
	if done.has(packed):
		return packed
	done[packed] = true
	var bundle: Dictionary = packed.get("_bundled")
	var values: Array = bundle["variants"]
	for at: int in values.size():
		if values[at] is Script:
			values[at] = null
		elif values[at] is PackedScene:
			_without_scripts(values[at], done)
	packed.set("_bundled", bundle)
	return packed
