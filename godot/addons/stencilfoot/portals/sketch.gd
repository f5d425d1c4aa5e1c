@tool
extends MeshInstance3D
## A portal's outline, its front and its link, in Godot's editor. It is never saved.

const COLOR := Color(0.3, 0.8, 1.0)
const ARROW: float = 0.5

var _drawn_from: Array = []


func _init() -> void:
	var material := StandardMaterial3D.new()
	material.albedo_color = COLOR
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.disable_fog = true
	material_override = material
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	mesh = ImmediateMesh.new()


func _process(_delta: float) -> void:
	var link: Node3D = get_parent().get("link")
	var opening: PackedVector2Array = get_parent().get("opening")
	var end: Vector3 = to_local(link.global_position) if link != null else Vector3.ZERO
	if _drawn_from == [opening, end]:
		return
	_drawn_from = [opening, end]
	var lines := mesh as ImmediateMesh
	lines.clear_surfaces()
	lines.surface_begin(Mesh.PRIMITIVE_LINES)
	for point: Vector3 in lines_of(opening, end):
		lines.surface_add_vertex(point)
	lines.surface_end()


## The ends of each line.
static func lines_of(opening: PackedVector2Array, link: Vector3) -> PackedVector3Array:
	var tip: Vector3 = Vector3.BACK * ARROW
	var points := PackedVector3Array([Vector3.ZERO, link, Vector3.ZERO, tip])
	for side: float in [-1.0, 1.0]:
		points.append_array([tip, Vector3(0.15 * side, 0.0, 0.7) * ARROW])
	var uses: Dictionary[Array, int] = {}
	for corner: int in opening.size():
		var ends: Array = [opening[corner], opening[corner - 2 if corner % 3 == 2 else corner + 1]]
		ends.sort()
		uses[ends] = uses.get(ends, 0) + 1
	for ends: Array in uses:
		for point: Vector2 in ends if uses[ends] == 1 else []:
			points.append(Vector3(point.x, point.y, 0.01))
	return points
