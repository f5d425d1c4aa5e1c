@tool
extends RefCounted
## Draws one room's marks, for all the cameras that look into it.

const Atlas := preload("atlas.gd")
const Clock := preload("clock.gd")
const Drawing := preload("drawing.gd")
const Eye := preload("eye.gd")
const Imprints := preload("imprints.gd")
const Index := preload("index.gd")
const Kernels := preload("kernels.gd")
const Lighting := preload("lighting.gd")
const Plan := preload("plan.gd")
const Store := preload("store.gd")
const Tiles := preload("tiles.gd")
const Uploader := preload("uploader.gd")
## The pixels that a texel may span while the atlas has room. Tiles are up to twice as fine.
const SHARPEST: float = 1.3
## Marks that are handed on in a frame.
const WORK: int = 600

var drawing := Drawing.new()
## The values of relief.gdshaderinc's uniforms and of marks.gdshader's.
var uniforms: Dictionary = {}
## Other materials that include relief.gdshaderinc.
var lines: Array[ShaderMaterial] = []

var _store: Store
var _index: Index
var _atlas: Atlas
var _uploader: Uploader
var _tiles: Tiles
var _lighting := Lighting.new()
var _coarseness: float = SHARPEST
## What the last plan was made for.
var _eyes: Array[Eye] = []
var _revision: int = -1
var _layout: int = -1
var _planned_at: float = 0.0
var _is_unfinished: bool = false
var _is_urgent: bool = true
## In the last frame.
var _has_planned: bool = false


func _init(store: Store, index: Index, imprints: Imprints, kernels: Kernels) -> void:
	_store = store
	_index = index
	_atlas = Atlas.new(kernels)
	_uploader = Uploader.new(_atlas, store, imprints)
	_tiles = Tiles.new(_atlas, _uploader)


func release() -> void:
	for texture: String in ["relief_shapes", "relief_covers", "relief_paints", "relief_table"]:
		_set_uniform(texture, null)
	_set_uniform("relief_coarseness", 0.0)
	RenderingServer.call_on_render_thread(_atlas.release)


## Has all tiles drawn again at once, as after marks have been hidden.
func redraw() -> void:
	_index.touch(AABB(-Vector3.ONE * 1e9, Vector3.ONE * 2e9))
	_uploader.outdate_groups()
	_is_urgent = true


func paint(eyes: Array[Eye], world: World3D, clock: Clock, settings: Dictionary) -> void:
	var environment: Environment = eyes[0].environment if eyes[0].environment else world.environment
	var attributes: CameraAttributes = eyes[0].attributes
	var light: Dictionary = _lighting.uniforms(
		environment if environment != null else world.fallback_environment,
		attributes if attributes != null else world.camera_attributes
	)
	light["relief_tolerance"] = settings["tolerance"]
	for uniform: String in light:
		_set_uniform(uniform, light[uniform])
	var change: int = 0 if eyes.size() == _eyes.size() else 2
	for number: int in eyes.size() if change == 0 else 0:
		change = maxi(change, eyes[number].change_from(_eyes[number]))
	var has_aged: bool = (
		clock.refill_seconds > 0.0
		and clock.now > _planned_at + clock.refill_seconds / Tiles.REFILL_STEPS
	)
	_is_urgent = _is_urgent or change == 2 or _layout != _store.layout
	var has_news: bool = _is_unfinished or has_aged or _revision != _store.revision
	# A crowd has news in every frame, and nobody sees a print come one frame late.
	var is_resting: bool = _has_planned and not OS.low_processor_usage_mode
	_has_planned = _is_urgent or change > 0 or (has_news and not is_resting)
	if _has_planned:
		_plan(eyes, clock, settings["most_tiles"])


func _plan(eyes: Array[Eye], clock: Clock, most_tiles: int) -> void:
	_index.update()
	var work: int = Index.ALL if _is_urgent else WORK
	var plan := Plan.new(_store, _index, eyes, _coarseness, work)
	while plan.tile_count > most_tiles and _coarseness < 100.0:
		_coarseness *= 1.15
		plan = Plan.new(_store, _index, eyes, _coarseness, work)
	if plan.tile_count > 0:
		_uploader.send(clock.now, clock.refill_seconds)
	_tiles.follow(plan, most_tiles, _is_urgent, clock, _store.first_own)
	drawing.show(plan)
	_set_uniform("relief_coarseness", _coarseness if plan.tile_count > 0 else 0.0)
	if plan.tile_count > 0:
		_set_uniform("relief_table", drawing.table)
		_set_uniform("relief_shapes", _atlas.textures[0])
		_set_uniform("relief_covers", _atlas.textures[1])
		_set_uniform("relief_paints", _atlas.textures[2])
	var may_sharpen: bool = _coarseness > SHARPEST and plan.tile_count < 0.75 * most_tiles
	if may_sharpen:
		_coarseness = maxf(_coarseness / 1.03, SHARPEST)
	_is_unfinished = plan.is_unfinished or _tiles.is_unfinished or may_sharpen
	_is_urgent = false
	_eyes = eyes
	_revision = _store.revision
	_layout = _store.layout
	_planned_at = clock.now


func _set_uniform(uniform: String, value: Variant) -> void:
	if not is_same(uniforms.get(uniform), value):
		uniforms[uniform] = value
		drawing.material.set_shader_parameter(uniform, value)
		for material: ShaderMaterial in lines if uniform.begins_with("relief_") else []:
			material.set_shader_parameter(uniform, value)
