extends Node
## Has each camera draw the lines of the room that it looks at. With none, it does nothing.

const Faint := preload("faint.gd")
const Numbered := preload("numbered.gd")
const Palette := preload("palette.gd")
const Screen := preload("screen.gd")
const Styles := preload("styles.gd")

var styles: Styles

var _level: StencilfootLevel
var _numbered: Numbered
## By the ids of their viewports.
var _screens: Dictionary[int, Screen] = {}
var _faint: Faint


func _init(level: StencilfootLevel) -> void:
	_level = level
	_numbered = Numbered.new(level)
	styles = Styles.new(level)


func _exit_tree() -> void:
	for screen: Variant in _screens.values().filter(is_instance_valid):
		screen.rest()
		screen.queue_free()
	_screens = {}
	renew()


## After the nodes that there are, or the room that the game is in, may have changed.
func renew() -> void:
	styles.renew()
	_numbered.clear()
	_faint = null


## Once the windows' cameras are in place. [param dissolving] has opacities by the ids of nodes.
func update(dissolving: Dictionary[int, float], is_alone: bool) -> void:
	for id: int in _screens.keys():
		if is_instance_valid(_screens[id]):
			_screens[id].rest()
		else:
			_screens.erase(id)
	var styled: Dictionary[StencilfootPortal, Styles.Styled] = styles.by_room()
	_find_faint(dissolving)
	for room: StencilfootPortal in [null] + _level.portals:
		var lines: ShaderMaterial = _level.lines_of(room)
		if lines == null and not styled.has(room):
			continue
		for viewport: Viewport in _level.cameras.viewports_of(_level.rooms.world_of(room)):
			var screen: Screen = _screen_of(viewport)
			if lines != null:
				screen.show_lines(lines)
			if _faint != null and room == _level.rooms.current:
				screen.show_faint(_faint, lines)
			if styled.has(room):
				var own: Styles.Styled = styled[room]
				screen.with_outlines().aim(
					own.world, own.boxes, own.styles, Palette.edge_reach(lines)
				)
			screen.supply(room, _level.rooms.marks_of(room), is_alone)


func _find_faint(dissolving: Dictionary[int, float]) -> void:
	var lines: ShaderMaterial = _level.lines_of(_level.rooms.current)
	var here: Dictionary[int, float] = {}
	for id: int in dissolving if lines != null else {}:
		if _level.rooms.room_of(instance_from_id(id)) == _level.rooms.current:
			here[id] = dissolving[id]
	if here.is_empty():
		_faint = null
		return
	_faint = _faint if _faint != null else Faint.new(lines)
	_faint.show_only(here)


func _screen_of(viewport: Viewport) -> Screen:
	var id: int = viewport.get_instance_id()
	if not _screens.has(id):
		_screens[id] = Screen.new(styles.palette, _numbered)
		viewport.add_child(_screens[id], false, INTERNAL_MODE_BACK)
	return _screens[id]
