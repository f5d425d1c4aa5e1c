class_name StencilfootLevel
extends Node3D
## A level exported from Stencilfoot. It needs no setting up.
##
## Its meshes are under [code]Geometry[/code]. Its portals and trails are its own children, with
## their names from the editor.

## The portal whose contents the player is in has changed. See [method enter].
signal entered(portal: StencilfootPortal)

## After whatever moves the camera, so that windows never lag behind it.
const LATE: int = 1_000_000
const GROUP: StringName = &"stencilfoot_levels"
## The levels whose prints are not live.
const CARVED_GROUP: StringName = &"stencilfoot_carved_levels"
const Cameras := preload("ground/cameras.gd")
const Crossings := preload("portals/crossings.gd")
const Gate := preload("portals/gate.gd")
const Gazes := preload("portals/gazes.gd")
const Halves := preload("portals/halves.gd")
const Rays := preload("portals/rays.gd")
const Seen := preload("level/seen.gd")
const Marks := preload("marks.gd")
const Media := preload("level/media.gd")
const Screens := preload("lines/screens.gd")
const Stages := preload("level/stages.gd")

## The sky and the light of the top of the level.
@export var environment: Environment
## Its screen-space lines, if it has any.
@export var lines: ShaderMaterial
## The editor's styles, by their names. See [method set_style].
@export var styles: Dictionary[String, Dictionary]
## The name of the whole scene's.
@export var style: String
## The most windows drawn for one camera. Further ones show their background.
@export_range(0, 64) var most_views: int = 12
## Whether its soft prints and tracks are drawn by a [StencilfootGround].
@export var is_live: bool = false
## The game's own levels that it dresses, by their paths, with the place of each one's root.
@export var stages: Dictionary[String, Transform3D]

## Every portal of the level.
var portals: Array[StencilfootPortal] = []
var rooms: StencilfootRooms
var geometry: StencilfootGeometry
var parts: Stages
var cameras: Cameras

var _occluders: StencilfootOccluders
var _views: StencilfootViews
var _crossings: Crossings
var _gazes: Gazes
var _halves := Halves.new()
var _screens: Screens
var _guest: StencilfootGuest
var _hiding := StencilfootHiding.new()


func _ready() -> void:
	process_priority = LATE
	environment = StencilfootGuest.chosen_environment(self)
	geometry = StencilfootGeometry.new(get_node("Geometry") as Node3D)
	parts = Stages.new(self)
	add_child(parts, false, INTERNAL_MODE_BACK)
	for child: Node in get_children():
		if child is StencilfootPortal:
			portals.append(child)
		if child is StencilfootPortal or child is StencilfootTrail:
			child.call("attach", self)
		if child is Marks:
			(child as Marks).follow(geometry.named)
	add_to_group(GROUP)
	if not is_live:
		add_to_group(CARVED_GROUP)
	Media.name_them(self)
	StencilfootGuest.fit_sun_to_renderer(self)
	rooms = StencilfootRooms.new(self)
	_occluders = StencilfootOccluders.new(self)
	_views = StencilfootViews.new(self)
	_guest = StencilfootGuest.new(self)
	_screens = Screens.new(self)
	cameras = Cameras.new()
	_crossings = Crossings.new(self)
	_gazes = Gazes.new(self, _crossings)
	for helper: Node in [rooms, cameras, _crossings, _gazes, _views, _guest, _screens]:
		add_child(helper, false, INTERNAL_MODE_BACK)
	refresh_gates()
	_crossings.went_through.connect(_on_went_through)
	parts.changed.connect(_on_stages_changed)


func _exit_tree() -> void:
	_hiding.apply([])
	_halves.update([], rooms)
	var ground := StencilfootGround.existing(self)
	if ground != null and get_tree().get_node_count_in_group(GROUP) == 1:
		ground.clear_marks()


func _process(delta: float) -> void:
	var seeing: Array[Camera3D] = _games_cameras()
	if not portals.is_empty():
		_show_portals(seeing, delta)
	_screens.update(_hiding.faint, seeing.size() == 1)


## Outlines any node of the game, and all below it, in one of [member styles]. With
## [code]""[/code] it has none of its own. Call it again after adding meshes to the node.
func set_style(node: Node, style_name: String) -> void:
	_screens.styles.set_style(node, style_name)


## Makes a portal's contents the place that the game sees and collides with. With [code]null[/code]
## it is the top of the level again. A player who walks through the portal needs no call.
func enter(portal: StencilfootPortal) -> void:
	if portal != rooms.current:
		_crossings.take_along(rooms.current, portal)
		_gazes.forget()
		_make_current(portal)


## [method PhysicsDirectSpaceState3D.intersect_ray], continued through portals. A hit also has the
## [code]portals[/code] that the ray passed.
func intersect_ray(query: PhysicsRayQueryParameters3D) -> Dictionary:
	refresh_gates()
	return Rays.cast(self, query, rooms.current)


## Says which body a camera follows through portals. The level finds that out by itself, unless the
## camera keeps still or looks elsewhere. With [code]null[/code] it does so again.
func follow(camera: Camera3D, body: PhysicsBody3D) -> void:
	_gazes.choose(camera, body)


## Where a camera's picture is drawn from, which is not where its node is while a portal lies
## between it and its body.
func eye_of(camera: Camera3D) -> Transform3D:
	return Seen.transform_of(camera)


## Whether a node is part of the export.
func holds(node: Node) -> bool:
	return geometry.root.is_ancestor_of(node)


func lines_of(room: StencilfootPortal) -> ShaderMaterial:
	return room.lines if room != null else lines


## The ways out of a room.
func gates_in(room: StencilfootPortal) -> Array[Gate]:
	var gates: Array[Gate] = []
	for portal: StencilfootPortal in portals:
		if portal.way_in.near_room == room and portal.is_shown():
			gates.append(portal.way_in)
	if room != null and room.link == null:
		gates.append(room.way_back)
	return gates


## Those of them that bodies go through.
func ways_from(room: StencilfootPortal) -> Array[Gate]:
	return gates_in(room).filter(func(gate: Gate) -> bool: return gate.portal.leads_on())


func refresh_gates() -> void:
	for portal: StencilfootPortal in portals:
		portal.way_in.refresh()
		portal.way_back.refresh()


## The node of anything that has a name in the editor. For a part of the game's own level, that is
## the game's node.
func find_named(editor_name: String) -> Node3D:
	var own: Node3D = geometry.named.get(editor_name)
	return parts.node_of(own) as Node3D if parts.node_of(own) is Node3D else own


## Whether that is the root of one of its [member stages].
func dresses(node: Node) -> bool:
	return parts.has_root(node)


## Whether a node would show if no portal hid anything.
func is_shown_but_for_portals(node: Node3D) -> bool:
	while node != null and (node.visible or _hiding.hides(node)):
		node = node.get_parent_node_3d()
	return node == null


## Call this after moving, adding or removing something that blocks portals.
func refresh_occluders() -> void:
	_occluders.clear()


## Those that draw its world. The first is the one whose place the hiding rule goes by.
func _games_cameras() -> Array[Camera3D]:
	var found: Array[Camera3D] = []
	for viewport: Viewport in cameras.viewports_of(get_world_3d()):
		if viewport is not StencilfootView:
			found.insert(
				0 if viewport == get_viewport() else found.size(), viewport.get_camera_3d()
			)
	return found


func _show_portals(seeing: Array[Camera3D], delta: float) -> void:
	refresh_gates()
	_gazes.update(seeing, delta)
	if not seeing.is_empty():
		_make_current(_gazes.room_of(seeing[0]))
		for portal: StencilfootPortal in portals:
			portal.judge(eye_of(seeing[0]).origin, _occluders)
		_hiding.apply(portals)
	_halves.update(_crossings.travellers.values(), rooms)
	var sun: DirectionalLight3D = _guest.strongest_sun()
	rooms.light_by(sun)
	_views.update(seeing, sun != null and sun.shadow_enabled)


func _make_current(room: StencilfootPortal) -> void:
	if room != rooms.current:
		rooms.make_current(room)
		_crossings.house_all()
		_guest.show_sky()
		_screens.renew()
		entered.emit(room)


## With no camera to go by, the game is where its last character went.
func _on_went_through(traveller: Crossings.Traveller, _gate: Gate) -> void:
	if traveller.body is CharacterBody3D and _games_cameras().is_empty():
		_make_current(traveller.room)


func _on_stages_changed() -> void:
	Media.name_them(self)
	refresh_occluders()
	_screens.renew()
	for portal: StencilfootPortal in portals:
		portal.forget_hidden_nodes()
