extends RefCounted
## A level's styles, by their numbers.

enum Source { DEPTH, NORMAL, COLOR, MASK }

## The most that a digit of a silhouette tells apart.
const NUMBERS: int = 63
## In pixels. Matches the byte that rows.gdshader writes.
const FARTHEST: int = 127

var names: Array[String] = []
## Each style's nodes take turns at this many numbers, so that neighbours have a line between them.
var numbers_per_style: int
## The uniforms of halo.gdshader.
var halos: Dictionary[String, Array] = {"halos": [], "colors": [], "behind_colors": []}

var _styles: Dictionary[String, Dictionary]
var _turns: Dictionary[int, int] = {}


func _init(styles: Dictionary[String, Dictionary]) -> void:
	_styles = styles
	names.assign(styles.keys())
	@warning_ignore("integer_division")
	numbers_per_style = NUMBERS / maxi(names.size(), 1)
	for style: Dictionary in styles.values():
		halos["halos"].append(style.get("halo", Vector4.ZERO))
		halos["colors"].append(style.get("color", Color.TRANSPARENT))
		halos["behind_colors"].append(style.get("behind_color", Color.TRANSPARENT))


func next_number(style: int) -> int:
	_turns[style] = (_turns.get(style, -1) + 1) % numbers_per_style
	return style * numbers_per_style + _turns[style] + 1


## Null for a style with no edges and no paper.
func lines_of(style: int) -> ShaderMaterial:
	return _styles[names[style]].get("lines")


## In pixels, and 0 for a style with none.
func halo_reach(style: int) -> int:
	var halo: Vector4 = halos["halos"][style]
	return mini(ceili(halo.x + maxf(halo.y, 1.0)), FARTHEST) if halo.x > 0.0 else 0


## In pixels: how far past a border its edges draw.
static func edge_reach(lines: ShaderMaterial) -> int:
	var widest: float = 0.0
	for edge: Vector4 in lines.get_shader_parameter("edges") if lines != null else []:
		widest = maxf(widest, edge.z)
	var soften: Variant = lines.get_shader_parameter("soften") if lines != null else null
	return ceili(widest + signf(widest) + (2.0 * soften if soften != null else 0.0))


static func has_edges(lines: ShaderMaterial, source: Source) -> bool:
	var edges: Variant = lines.get_shader_parameter("edges")
	return edges != null and Array(edges).any(func(edge: Vector4) -> bool: return edge.x == source)


## The same lines, if any, drawn by another shader.
static func variant_of(lines: ShaderMaterial, shader: Shader, priority: int) -> ShaderMaterial:
	var material: ShaderMaterial = lines.duplicate() if lines != null else ShaderMaterial.new()
	material.shader = shader
	material.render_priority = priority
	return material
