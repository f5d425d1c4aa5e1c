extends "case.gd"


func test_a_walker_leaves_prints_up_to_the_cap() -> void:
	var level: StencilfootLevel = open("yard")
	var trail: StencilfootTrail = level.get_node("walker")
	var stamped: Array[Node3D] = []
	trail.stamped.connect(stamped.append)
	trail.most_stamps = 5
	var before: int = trail.prints.get_child_count()
	walker_in(level, Vector3(-4, 0.1, 9))
	await frames(150)
	expect(stamped.size() > 5, "each step is signalled")
	expect(trail.prints.get_child_count() - before == 5, "and the oldest go")
