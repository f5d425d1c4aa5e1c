extends RefCounted
## The files that a level is made from.

const ADDON: String = "res://addons/stencilfoot/"
## The root of an exported level has this.
const EXPORTED: StringName = &"_addon"


## Whether Godot's editor has yet to import one of them as it now is.
static func need_import(level: String) -> bool:
	return _reached_from(level, func(_path: String) -> bool: return true).any(_is_unimported)


## What Stencilfoot has exported into the level is left out, or each export would outdate the copy.
static func used_by(level: String) -> Array[String]:
	var files: Array[String] = _reached_from(level, _is_the_games)
	for file: String in files.duplicate():
		if FileAccess.file_exists(file + ".import"):
			files.append(file + ".import")
	return files


static func _reached_from(level: String, is_wanted: Callable) -> Array[String]:
	var found: Array[String] = [level]
	var known: Dictionary[String, bool] = {level: true}
	var next: int = 0
	while next < found.size():
		var from: String = found[next]
		next += 1
		if not ResourceLoader.exists(from) or _is_unimported(from):
			continue
		for dependency: String in ResourceLoader.get_dependencies(from):
			var path: String = _path_of(dependency)
			if not known.has(path) and is_wanted.call(path):
				found.append(path)
			known[path] = true
	return found


## Godot gives a path, or an id and then the path that it last had.
static func _path_of(dependency: String) -> String:
	var first: String = dependency.get_slice("::", 0)
	if not first.begins_with("uid://"):
		return first
	var id: int = ResourceUID.text_to_id(first)
	return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else dependency.get_slice("::", 2)


static func _is_unimported(path: String) -> bool:
	if not FileAccess.file_exists(path + ".import"):
		return not ResourceLoader.exists(path)
	var data: bool = ProjectSettings.get_setting(
		"application/config/use_hidden_project_data_directory"
	)
	var name: String = "%s-%s.md5" % [path.get_file(), path.md5_text()]
	var record := ConfigFile.new()
	record.load(("res://.godot" if data else "res://godot").path_join("imported").path_join(name))
	return record.get_value("", "source_md5", "") != FileAccess.get_md5(path)


static func _is_the_games(path: String) -> bool:
	if path.begins_with(ADDON):
		return false
	var packed := ResourceLoader.get_cached_ref(path) as PackedScene
	var state: SceneState = packed.get_state() if packed != null else null
	while state != null:
		for property: int in state.get_node_property_count(0):
			if state.get_node_property_name(0, property) == "metadata/" + EXPORTED:
				return false
		state = state.get_base_scene_state()
	return true
