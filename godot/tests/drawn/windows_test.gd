extends "case.gd"


func test_each_viewport_has_its_own_window_and_none_is_drawn_behind_a_wall() -> void:
	var level: StencilfootLevel = open("links")
	var into: SubViewport = view_of(Vector3(1, 1.3, 4), Vector3(0, 1.3, 0))
	var back: SubViewport = view_of(Vector3(44, 1.3, -1), Vector3(40, 1.3, 0))
	var shares: Array[int] = [await count(into, Color.BLUE), await count(back, Color.RED)]
	expect(shares[0] > 3000 and shares[1] > 3000, "each sees the other's floor: %s" % [shares])
	into.free()
	var drawn: Array[int] = []
	for gap: float in [0.02, 0.0]:
		var walls: Array[Node3D] = []
		for side: float in [-1.0, 1.0]:
			walls.append(slab(Vector3(42, 4, side * (2.0 + gap) - 0.5), Vector3(0.001, 5, 4)))
		await picture_of(back)
		drawn.append(level.cameras.viewports_of(level.get_world_3d()).size() - 1)
		for wall: Node3D in walls:
			wall.free()
	expect(drawn == [1, 0], "it is drawn for a crack, and not for a whole wall: %s" % [drawn])


func test_the_wall_that_a_window_lies_on_never_shows_through_it() -> void:
	open("links")
	var view: SubViewport = view_of(Vector3(2, 2.5, 2), Vector3(0, 0.6, 0))
	var blues: Array[int] = []
	for samples: Viewport.MSAA in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		view.msaa_3d = samples
		blues.append(await count(view, Color.BLUE))
	expect(blues[0] > 2000 and blues[1] > 0.9 * blues[0], "without and with MSAA: %s" % [blues])


func test_one_who_is_halfway_is_cut_and_shows_at_both_ends() -> void:
	var level: StencilfootLevel = open("links")
	for wall: String in ["near wall-col", "far wall-col"]:
		level.find_named(wall).free()
	var near: SubViewport = view_of(Vector3(4, 0.9, -0.01), Vector3(0, 0.9, -0.01))
	var far: SubViewport = view_of(Vector3(39.99, 0.9, 4), Vector3(39.99, 0.9, 0))
	for is_skinned: bool in [false, true]:
		var hero: Hero = hero_at(Vector3(0, 0.001, 1), 0.0)
		if is_skinned:
			_raise_by_a_bone(hero)
		var whole: float = await count(near, Color.GREEN)
		hero.position.z = 0.01
		var halves: Array[float] = [await count(near, Color.GREEN), await count(far, Color.GREEN)]
		for half: float in halves:
			expect(absf(half / whole - 0.5) < 0.1, "%s of %d pixels" % [halves, whole])
		hero.position.z = 1.0
		expect(await count(near, Color.GREEN) == whole, "it is whole again")
		expect(await count(far, Color.GREEN) == 0, "and only here")
		hero.free()


func test_a_window_has_the_games_light_and_fog_as_they_are_now() -> void:
	var level: StencilfootLevel = open("links")
	var sky := WorldEnvironment.new()
	var sun := DirectionalLight3D.new()
	sky.environment = Environment.new()
	sky.environment.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	sky.environment.tonemap_white = 6.0
	sky.environment.fog_light_color = Color.ORANGE
	sky.environment.fog_density = 0.1
	sky.camera_attributes = CameraAttributesPractical.new()
	sky.camera_attributes.exposure_multiplier = 0.8
	sun.rotation.y = -PI / 2.0
	sun.light_energy = 1.8
	add_child(sky)
	add_child(sun)
	(level.find_named("target-col") as MeshInstance3D).material_override = StandardMaterial3D.new()
	var through: SubViewport = view_of(Vector3(0, 1.3, 0.5), Vector3(0, 1.3, 0))
	var there: SubViewport = view_of(Vector3(40.01, 1.3, 0), Vector3(50, 1.3, 0))
	var seen: Array[Color] = []
	for has_fog: bool in [false, true]:
		sky.environment.fog_enabled = has_fog
		seen.append((await picture_of(there)).get_pixel(SIZE >> 1, SIZE >> 1))
		var off: Color = (await picture_of(through)).get_pixel(SIZE >> 1, SIZE >> 1) - seen[-1]
		expect(Vector3(off.r, off.g, off.b).length() < 0.04, "it is off by %s" % off)
	expect(seen[0].b - seen[1].b > 0.1, "the fog shows: %s" % [seen])


func test_contents_are_lit_by_the_levels_sun_and_then_by_the_games() -> void:
	open("yard")
	var view: SubViewport = view_of(Vector3(0, 1.5, 2), Vector3(0, 0.5, 0))
	var night := DirectionalLight3D.new()
	night.light_energy = 0.0
	var outside: Array[float] = []
	for is_night: bool in [false, true]:
		if is_night:
			add_child(night)
		var picture: Image = await picture_of(view)
		var inside: float = picture.get_pixel(80, 80).g
		outside.append(picture.get_pixel(5, 80).g)
		expect(
			absf(inside - outside[-1]) < 0.03, "%f inside, and %f outside" % [inside, outside[-1]]
		)
	expect(outside[0] > outside[1] + 0.1, "the sun shows: %s" % [outside])


func test_a_camera_that_stops_in_the_plane_still_sees_its_hero() -> void:
	open("links")
	var hero: Hero = hero_at(Vector3(0, 0.001, 0.5), 3.0)
	var view: SubViewport = view_of(Vector3(0, 1.3, 3.5), Vector3(0, 1.3, 0))
	var mount := RemoteTransform3D.new()
	hero.add_child(mount)
	mount.global_transform = view.get_camera_3d().global_transform
	mount.remote_path = view.get_camera_3d().get_path()
	while hero.position.x < 42.0:
		await frames(1)
	hero.set_physics_process(false)
	for x: float in [42.9, 42.999, 43.0, 43.001]:
		hero.position.x = x
		var green: int = await count(view, Color.GREEN)
		expect(green > 2000, "%d pixels at %f" % [green, x])


## The mesh lies below the floor, so only its pose shows it.
func _raise_by_a_bone(hero: Hero) -> void:
	var arrays: Array = (hero.body.mesh as PrimitiveMesh).get_mesh_arrays()
	var bones := PackedInt32Array()
	var weights := PackedFloat32Array()
	for corner: Vector3 in arrays[Mesh.ARRAY_VERTEX]:
		bones.append_array([0, 0, 0, 0])
		weights.append_array([1, 0, 0, 0])
	arrays[Mesh.ARRAY_BONES] = bones
	arrays[Mesh.ARRAY_WEIGHTS] = weights
	var mesh := ArrayMesh.new()
	var skeleton := Skeleton3D.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	skeleton.add_bone("all")
	skeleton.position.y = -4.1
	hero.add_child(skeleton)
	hero.body.mesh = mesh
	hero.body.position = skeleton.position
	hero.body.skeleton = skeleton.get_path()
	skeleton.set_bone_pose_position(0, Vector3.UP * 5.0)
