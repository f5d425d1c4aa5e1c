@tool
extends RefCounted
## The textures that hold the tiles, and the buffers that they are drawn from. Its methods run on
## the render thread. Stencilfoot's live.wgsl says what each binding holds.

enum Binding { SPLATS, RECIPES, CELLS, MARKS, GROUPS, GROUND, JOBS, IDS, LISTS, SHAPES }

const Kernels := preload("kernels.gd")
const TEXELS: int = 128
const SLOTS_IN_ROW: int = 16
const BLOCKS_IN_ROW: int = 16
## In one batch.
const MOST_JOBS: int = 8
const MOST_IDS: int = 16384
const JOB_BYTES: int = 64
const SPLAT_BYTES: int = 136
const LIST_BYTES: int = 512
const FORMATS: Array[RenderingDevice.DataFormat] = [
	RenderingDevice.DATA_FORMAT_R16G16_SFLOAT,
	RenderingDevice.DATA_FORMAT_R8G8B8A8_UNORM,
	RenderingDevice.DATA_FORMAT_R8G8B8A8_UNORM,
]
const USAGE: int = (
	RenderingDevice.TEXTURE_USAGE_STORAGE_BIT
	| RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT
	| RenderingDevice.TEXTURE_USAGE_CAN_COPY_FROM_BIT
	| RenderingDevice.TEXTURE_USAGE_CAN_COPY_TO_BIT
)

## The shapes, the covers and the paints.
var textures: Array[Texture2DRD] = [Texture2DRD.new(), Texture2DRD.new(), Texture2DRD.new()]

var _device: RenderingDevice = RenderingServer.get_rendering_device()
var _kernels: Kernels
var _images: Array[RID] = []
var _rows: int = 0
var _buffers: Dictionary[Binding, RID] = {}
var _sizes: Dictionary[Binding, int] = {}
var _sets: Array[RID] = []


func _init(kernels: Kernels) -> void:
	_kernels = kernels


## It keeps what it held.
func grow(rows: int) -> void:
	var format := RDTextureFormat.new()
	format.width = SLOTS_IN_ROW * TEXELS
	format.height = rows * TEXELS
	format.usage_bits = USAGE
	var before: Array[RID] = _images
	_images = []
	for index: int in FORMATS.size():
		format.format = FORMATS[index]
		_images.append(_device.texture_create(format, RDTextureView.new()))
		textures[index].texture_rd_rid = _images[index]
		if _rows > 0:
			var size := Vector3(format.width, _rows * TEXELS, 1)
			var corner := Vector3.ZERO
			_device.texture_copy(before[index], _images[index], corner, corner, size, 0, 0, 0, 0)
			_device.free_rid(before[index])
	_rows = rows


func fill(binding: Binding, bytes: PackedByteArray) -> void:
	_reserve(binding, bytes.size())
	write(binding, 0, bytes)


func write(binding: Binding, at: int, bytes: PackedByteArray) -> void:
	if not bytes.is_empty():
		_device.buffer_update(_buffers[binding], at, bytes.size(), bytes)


## [param longest] is the most ids that one job has.
func draw(jobs: PackedByteArray, ids: PackedByteArray, count: int, longest: int) -> void:
	_kernels.compile(_device)
	_reserve(Binding.SPLATS, MOST_IDS * SPLAT_BYTES)
	_reserve(Binding.LISTS, MOST_JOBS * BLOCKS_IN_ROW * BLOCKS_IN_ROW * LIST_BYTES)
	_reserve(Binding.JOBS, MOST_JOBS * JOB_BYTES)
	_reserve(Binding.IDS, MOST_IDS * 4)
	write(Binding.JOBS, 0, jobs)
	write(Binding.IDS, 0, ids)
	var sizes: Array[Vector3i] = [
		Vector3i(maxi(ceili(longest / 64.0), 1), count, 1),
		Vector3i(2, 2, count),
		Vector3i(BLOCKS_IN_ROW, BLOCKS_IN_ROW, count),
	]
	_bind()
	for stage: int in sizes.size():
		var list: int = _device.compute_list_begin()
		_device.compute_list_bind_compute_pipeline(list, _kernels.pipelines[stage])
		_device.compute_list_bind_uniform_set(list, _sets[stage], 0)
		_device.compute_list_dispatch(list, sizes[stage].x, sizes[stage].y, sizes[stage].z)
		_device.compute_list_end()


func release() -> void:
	for texture: Texture2DRD in textures:
		texture.texture_rd_rid = RID()
	for rid: RID in _images + _buffers.values():
		_device.free_rid(rid)


func _reserve(binding: Binding, bytes: int) -> void:
	if _sizes.get(binding, -1) < bytes:
		if _buffers.has(binding):
			_device.free_rid(_buffers[binding])
		_sizes[binding] = maxi(bytes, 256)
		_buffers[binding] = _device.storage_buffer_create(_sizes[binding])


## Godot frees a set along with anything in it.
func _bind() -> void:
	_sets.resize(_kernels.shaders.size())
	for stage: int in _sets.size():
		if _sets[stage].is_valid() and _device.uniform_set_is_valid(_sets[stage]):
			continue
		var uniforms: Array[RDUniform] = []
		for binding: int in Binding.SHAPES + _images.size():
			var is_image: bool = binding >= Binding.SHAPES
			var uniform := RDUniform.new()
			uniform.binding = binding
			uniform.uniform_type = (
				RenderingDevice.UNIFORM_TYPE_IMAGE
				if is_image
				else RenderingDevice.UNIFORM_TYPE_STORAGE_BUFFER
			)
			uniform.add_id(_images[binding - Binding.SHAPES] if is_image else _buffers[binding])
			uniforms.append(uniform)
		_sets[stage] = _device.uniform_set_create(uniforms, _kernels.shaders[stage], 0)
