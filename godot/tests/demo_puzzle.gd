extends SceneTree
## Plays the demo's puzzle: a throw from the ground falls short, and one from the tower does not.

const Demo := preload("../demo/main.gd")

var _demo: Demo = load("res://demo/main.tscn").instantiate()


func _initialize() -> void:
	root.add_child(_demo)
	await _wait(0.1)
	_demo.puzzle.throw(Vector3(-16, 0, 25), 0.0)
	await _wait(4.0)
	var is_too_easy: bool = _demo.puzzle.is_solved
	_demo.walker.position = Vector3(-7, 0.05, 3)
	_demo.yaw = 0.0
	_demo.steering = Vector2(0, 1)
	await _wait(2.7)
	_demo.steering = Vector2.ZERO
	await _wait(0.5)
	_demo.puzzle.throw(_demo.walker.position, _demo.yaw)
	await _wait(4.0)
	if _demo.puzzle.is_solved and not is_too_easy:
		print("the puzzle is solved")
	else:
		print(
			(
				"The walker is at %s, the ball at %s."
				% [_demo.walker.position, _demo.puzzle.ball.position]
			)
		)
	quit()


func _wait(seconds: float) -> void:
	for tick: int in roundi(60.0 * seconds):
		await physics_frame
