extends SceneTree
## Runs each [code]test_[/code] method of the [code]_test.gd[/code] files beside it, and exits
## with 1 if one fails or Godot reports an error:
## [code]godot --path godot --headless --fixed-fps 60 -s tests/run.gd[/code]. Words after
## [code]--[/code] pick tests by name. With a display, it runs those in [code]drawn/[/code] instead.

const Case := preload("case.gd")


class ErrorCounter:
	extends Logger

	var count: int = 0
	var warnings := PackedStringArray()

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		_rationale: String,
		_editor_notify: bool,
		error_type: int,
		_script_backtraces: Array[ScriptBacktrace]
	) -> void:
		count += int(error_type != ERROR_TYPE_WARNING)
		# Jolt says that on a busy machine.
		if error_type == ERROR_TYPE_WARNING and not code.contains("maximum number of jobs"):
			warnings.append(code)


func _initialize() -> void:
	await process_frame
	var errors := ErrorCounter.new()
	OS.add_logger(errors)
	var failed: int = 0
	var passed: int = 0
	var folder: String = (
		"res://tests/" + ("" if DisplayServer.get_name() == "headless" else "drawn/")
	)
	for file: String in DirAccess.get_files_at(folder):
		var suite: GDScript = load(folder + file) if file.ends_with("_test.gd") else Case
		for method: Dictionary in suite.get_script_method_list():
			if _is_wanted(file, method["name"]):
				var before: int = errors.count
				var is_good: bool = (
					await _passes(suite, method["name"], errors) and errors.count == before
				)
				print("%s%s: %s" % ["ok      " if is_good else "FAILED  ", file, method["name"]])
				failed += int(not is_good)
				passed += int(is_good)
	OS.remove_logger(errors)
	print("%d tests passed, and %d failed" % [passed, failed])
	quit(int(failed > 0 or passed == 0 or errors.count > 0))


func _is_wanted(file: String, method: String) -> bool:
	var words := Array(OS.get_cmdline_user_args())
	var is_named := func(word: String) -> bool: return (file + method).contains(word)
	return method.begins_with("test_") and (words.is_empty() or words.any(is_named))


func _passes(suite: GDScript, method: String, errors: ErrorCounter) -> bool:
	var case: Case = suite.new()
	errors.warnings = case.warnings
	root.add_child(case)
	await case.call(method)
	var is_good: bool = case.expectations > 0 and case.failures == 0 and case.warnings.is_empty()
	case.free()
	var ground := StencilfootGround.existing(root)
	if ground != null:
		ground.free()
	await process_frame
	return is_good
