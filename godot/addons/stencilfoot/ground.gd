@tool
class_name StencilfootGround
extends Node
## The prints and tracks of one [World3D]. It draws them on whatever ground the game has there.
##
## Get it with [method of]. [StencilfootFootsteps] and [StencilfootWheel] use it by themselves.

const Cameras := preload("ground/cameras.gd")
const Clock := preload("ground/clock.gd")
const Eye := preload("ground/eye.gd")
const Imprints := preload("ground/imprints.gd")
const Kernels := preload("ground/kernels.gd")
const Mark := preload("ground/mark.gd")
const Painter := preload("ground/painter.gd")
const Probe := preload("ground/probe.gd")
const Room := preload("ground/room.gd")
const SavedMarks := preload("ground/saved_marks.gd")
## The medium of ground that takes no prints.
const NONE: String = "none"
## In metres: how far above and below a point [method stamp] looks for ground.
const ABOVE: float = 0.3
const BELOW: float = 10.0
const NO_TINT := Color(0, 0, 0, 0)
const METADATA: StringName = &"_stencilfoot_ground"

## For ground that names none. A body, or a node above it, names its own in the metadata
## [code]stencilfoot_medium[/code].
var medium: String = "snow"
## Comes before both. It is given the position, and the body too if it takes two arguments, and
## gives a medium, or [code]""[/code] to leave the choice to those.
var medium_at: Callable
## The game's marks age, and are gone after this long. At 0 they stay.
var refill_seconds: float = 0.0:
	set(seconds):
		refill_seconds = maxf(seconds, 0.0)
		_clock.refill_seconds = refill_seconds
		for room: Room in _rooms.values():
			room.redraw()
## Past this many of the game's marks, the oldest goes.
var most_marks: int = 100_000
## In metres: how far over its collision the ground may be drawn. What is higher is left alone.
var tolerance: float = 0.02
## Each takes 192 kB of video memory. With too few, marks are drawn less sharply.
var most_tiles: int = 224:
	set(count):
		most_tiles = clampi(count, 16, 1024)
## What counts as ground. Bodies that move never do.
var collision_mask: int = 0xFFFFFFFF:
	set(mask):
		collision_mask = mask
		probe.mask = mask
## The visual layers that marks are drawn on.
var layers: int = 1:
	set(mask):
		layers = mask
		for room: Room in _rooms.values():
			put_in(room, room.world)

var imprints := Imprints.new()
var probe := Probe.new()
## The room that the game is in.
var current: Room

var _clock := Clock.new()
var _rooms: Dictionary[String, Room] = {}
var _kernels := Kernels.new()
var _cameras := Cameras.new()
var _said: Dictionary[String, bool] = {}


## That of the node's world. It is made when it is first asked for. The node must be in the tree.
static func of(node: Node) -> StencilfootGround:
	var viewport: Viewport = node if node is Viewport else node.get_viewport()
	var world: World3D = viewport.find_world_3d()
	var ground: StencilfootGround = existing(node)
	if ground == null:
		ground = StencilfootGround.new()
		ground.probe.world = world
		ground.current = ground.room_named("")
		world.set_meta(METADATA, ground.get_instance_id())
		var root: Window = node.get_tree().root
		_adopt.call_deferred(root if root.find_world_3d() == world else viewport, ground)
	return ground


## The same, or null if nobody has asked for it.
static func existing(node: Node) -> StencilfootGround:
	var viewport: Viewport = node if node is Viewport else node.get_viewport()
	return instance_from_id(viewport.find_world_3d().get_meta(METADATA, 0))


## A world's viewport may be busy with its other children, or gone by now.
static func _adopt(viewport: Variant, ground: Variant) -> void:
	if not is_instance_valid(ground):
		return
	if is_instance_valid(viewport):
		viewport.add_child(ground, false, INTERNAL_MODE_BACK)
	else:
		ground.free()


func _init() -> void:
	name = "StencilfootGround"
	add_child(_cameras)


func _enter_tree() -> void:
	RenderingServer.frame_pre_draw.connect(paint)


func _exit_tree() -> void:
	RenderingServer.frame_pre_draw.disconnect(paint)
	for room: Room in _rooms.values():
		room.stop_painting()
	RenderingServer.call_on_render_thread(_kernels.release)


func _process(delta: float) -> void:
	_clock.now += delta
	var scene: Node = get_tree().current_scene
	if scene != null and not scene.tree_exiting.is_connected(clear_marks):
		scene.tree_exiting.connect(clear_marks)
	for room: Room in _rooms.values():
		_drop_old_marks(room)


## Drops a print onto the static body below [param position], on top of all earlier marks, with its
## toes towards [param forward]. With no [param in_medium] it takes the ground's, and
## [code]"hard"[/code] gives it sheer walls. False where there is no ground, or no medium.
func stamp(
	position: Vector3,
	forward: Vector3,
	left: bool = false,
	foot: String = "boot",
	in_medium: String = ""
) -> bool:
	var hit: Dictionary = probe.ground_under(position, ABOVE, BELOW)
	if hit.is_empty():
		return false
	var kind: Imprints.Kind = kind_of(foot, in_medium if in_medium != "" else medium_of(hit))
	return kind != null and press(kind, sole_on(hit, forward, left))


## The marks within [param radius], freshest first, the level's own too. Each has a
## [code]position[/code], [code]forward[/code], [code]foot[/code], [code]medium[/code], an
## [code]age[/code] from 0 to 1, and the [code]seconds[/code] since the game made it. A groove is a
## mark every 20 cm or so, and its foot is its tread.
func marks_near(position: Vector3, radius: float) -> Array[Dictionary]:
	_drop_old_marks(current)
	return current.marks_near(position, radius, imprints)


## The game's marks, for a saved game. A level's own are not among them.
func save_marks() -> PackedByteArray:
	var saved := SavedMarks.new()
	saved.now = _clock.now
	for kind: Imprints.Kind in imprints.kinds:
		saved.kinds.append(kind.key)
	for room: String in _rooms:
		_drop_old_marks(_rooms[room])
		saved.rooms[room] = _rooms[room].store.own_marks()
	return saved.to_bytes()


## Puts saved marks in the place of the game's. Damaged bytes change nothing.
func load_marks(bytes: PackedByteArray) -> Error:
	var saved := SavedMarks.new()
	var complaint: String = saved.read(bytes)
	var numbers := PackedInt32Array()
	for key: Array in saved.kinds if complaint == "" else []:
		numbers.append(imprints.kind_of(key[0], key[1], key[2], key[3]).number)
	if complaint == "" and not saved.renumber(numbers):
		complaint = "the saved marks are damaged"
	if complaint != "":
		push_warning("Stencilfoot: %s, so nothing was loaded." % complaint)
		return ERR_FILE_CORRUPT
	clear_marks()
	_clock.now = saved.now
	for room: String in saved.rooms:
		var marks: Array = saved.rooms[room]
		room_named(room).store.replace_own(marks[0], [marks[1], marks[2], marks[3]])
	return OK


## Takes all of the game's marks away. That also happens when the current scene, or the last level,
## leaves the tree.
func clear_marks() -> void:
	var none := PackedVector3Array()
	for room: Room in _rooms.values():
		if room.store.oldest != room.store.next:
			room.store.replace_own(PackedByteArray(), [none, none, none])


## What a hit of [member probe] is made of.
func medium_of(hit: Dictionary) -> String:
	var found: Variant = null
	if medium_at.is_valid():
		var arguments: Array = [hit["position"], hit["collider"]]
		found = medium_at.callv(arguments.slice(0, clampi(medium_at.get_argument_count(), 0, 2)))
	if found == null or str(found) == "":
		found = probe.medium_of(hit)
	return medium if str(found) == "" else str(found)


## Null for [constant NONE], and for what is unknown, which it warns of once.
func kind_of(
	foot: String, in_medium: String, tint: Color = NO_TINT, width: float = 0.0
) -> Imprints.Kind:
	if in_medium == NONE:
		return null
	var kind: Imprints.Kind = imprints.kind_of(foot, in_medium, tint, width)
	if kind.imprint.is_empty():
		_say_once(imprints.complaint(kind))
		return null
	return kind


## Takes a foot onto a hit. Its basis is zero if [param forward] has no heading.
static func sole_on(hit: Dictionary, forward: Vector3, left: bool) -> Transform3D:
	var up: Vector3 = hit["normal"]
	var ahead: Vector3 = Vector3(
		forward.x * up.y, -forward.x * up.x - forward.z * up.z, forward.z * up.y
	)
	ahead = ahead.normalized() if ahead.is_finite() else Vector3.ZERO
	return Transform3D(ahead.cross(up) * (-1.0 if left else 1.0), up, -ahead, hit["position"])


## Adds a print. [param tint] is its share, if its kind has its own. False if it has no heading.
func press(kind: Imprints.Kind, sole: Transform3D, depth: float = 1.0, tint: float = 0.0) -> bool:
	if sole.basis.z == Vector3.ZERO:
		return false
	current.add(print_of(kind, sole, depth, tint), most_marks)
	return true


func print_of(kind: Imprints.Kind, sole: Transform3D, depth: float, tint: float) -> Mark:
	var mark := Mark.new()
	mark.make_print(
		kind, sole, clampf(depth, 0.01, 2.0), tint if tint > 0.0 else kind.imprint["tint"]
	)
	mark.record.encode_u32(Mark.SEED_AT, hash(sole.origin) & 0xFFFFFFFF)
	var outline: Rect2 = kind.imprint["outline"]
	var half: Vector2 = outline.end.min(-outline.position) * 0.8
	var ends := PackedVector3Array([Vector3(0, 0, -half.y), Vector3(0, 0, half.y)])
	ends.append_array([Vector3(-half.x, 0, 0), Vector3(half.x, 0, 0)])
	mark.set_rise(probe.rise_at(sole * ends))
	return mark


## A portal's name in the editor, or [code]""[/code] for the top of the level.
func room_named(portal: String) -> Room:
	if not _rooms.has(portal):
		_rooms[portal] = Room.new(_clock)
		_rooms[portal].world = probe.world if portal == "" else null
	return _rooms[portal]


func put_in(room: Room, world: World3D) -> void:
	room.world = world
	if world == null:
		room.stop_painting()
	elif room.painter != null:
		room.painter.drawing.put_in(world, layers)


## Called before each frame is drawn.
func paint() -> void:
	for room: Room in _rooms.values():
		if room.store.is_empty() or room.world == null:
			room.stop_painting()
			continue
		var eyes: Array[Eye] = _cameras.eyes_in(room.world)
		if eyes.is_empty() or not _can_draw():
			continue
		if room.painter == null:
			room.painter = Painter.new(room.store, room.index, imprints, _kernels)
			room.painter.lines = room.lines
			put_in(room, room.world)
		var settings: Dictionary = {"tolerance": tolerance, "most_tiles": most_tiles}
		room.painter.paint(eyes, room.world, _clock, settings)


func _drop_old_marks(room: Room) -> void:
	room.store.keep_at_most(maxi(most_marks, 0))
	if refill_seconds > 0.0:
		room.store.keep_born_since(_clock.now - refill_seconds)


func _can_draw() -> bool:
	if RenderingServer.get_rendering_device() != null:
		return true
	if DisplayServer.get_name() != "headless":
		_say_once("live prints need the Forward+ or Mobile renderer, and are not drawn")
	return false


func _say_once(complaint: String) -> void:
	if not _said.has(complaint):
		_said[complaint] = true
		push_warning("Stencilfoot: %s." % complaint)
