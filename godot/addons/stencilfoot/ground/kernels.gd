@tool
extends RefCounted
## The compute shaders that draw marks into tiles. They are Stencilfoot's own, as SPIR-V.

const SOURCES: Array[RDShaderSPIRV] = [
	preload("kernels/prepare.tres"), preload("kernels/bin.tres"), preload("kernels/splat.tres")
]

var shaders: Array[RID] = []
var pipelines: Array[RID] = []


## On the render thread.
func compile(device: RenderingDevice) -> void:
	for source: RDShaderSPIRV in SOURCES if shaders.is_empty() else []:
		shaders.append(device.shader_create_from_spirv(source, "Stencilfoot"))
		pipelines.append(device.compute_pipeline_create(shaders[-1]))


## Likewise.
func release() -> void:
	for shader: RID in shaders:
		RenderingServer.get_rendering_device().free_rid(shader)
	shaders = []
	pipelines = []
