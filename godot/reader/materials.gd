extends RefCounted
## Godot's materials as glTF's: their colour and their texture.

const Drawn := preload("../addons/stencilfoot/level/drawn.gd")
const File := preload("file.gd")
const LARGEST_SIDE: int = 2048
## Larger pictures with no alpha are kept as JPEG, which is many times quicker to write.
const MOST_PNG_TEXELS: int = 512 * 512
const PLAIN := Color(0.6, 0.6, 0.6)
const COLOR_UNIFORMS: Array[StringName] = [&"albedo", &"albedo_color", &"base_color", &"color"]
const NEAREST: int = 9728
const CLAMP: int = 33071

## How many materials had a shader of their own.
var stand_ins: int = 0

var _file: File
var _known: Dictionary[Material, int] = {}
var _images: Dictionary[Texture2D, int] = {}


func _init(file: File) -> void:
	_file = file


func add(material: Material) -> int:
	if not _known.has(material):
		var item: Dictionary = (
			_standard(material) if material is BaseMaterial3D else _plain(material)
		)
		item["name"] = Drawn.name_of(material)
		_known[material] = _file.push("materials", item)
	return _known[material]


func _factors(color: Color, roughness: float, metallic: float) -> Dictionary:
	var linear: Color = color.srgb_to_linear()
	return {
		"baseColorFactor": [linear.r, linear.g, linear.b, linear.a],
		"roughnessFactor": roughness,
		"metallicFactor": metallic
	}


func _plain(material: Material) -> Dictionary:
	var color: Color = PLAIN
	if material is ShaderMaterial:
		stand_ins += 1
		for name: StringName in COLOR_UNIFORMS:
			var value: Variant = (material as ShaderMaterial).get_shader_parameter(name)
			color = value if value is Color else color
	return {"pbrMetallicRoughness": _factors(color, 1.0, 0.0), "doubleSided": material != null}


func _standard(material: BaseMaterial3D) -> Dictionary:
	# Where a map says what is metal, most is not.
	var is_mapped: bool = material.metallic_texture != null or material is ORMMaterial3D
	var metallic: float = 0.0 if is_mapped else material.metallic
	var factors: Dictionary = _factors(material.albedo_color, material.roughness, metallic)
	var item: Dictionary = {"pbrMetallicRoughness": factors, "extensions": {}}
	item["doubleSided"] = material.cull_mode != BaseMaterial3D.CULL_BACK
	if material.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED:
		item["extensions"]["KHR_materials_unlit"] = {}
	if material.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
		var is_cut: bool = material.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
		item["alphaMode"] = "MASK"
		item["alphaCutoff"] = (
			material.alpha_scissor_threshold
			if is_cut
			else maxf(material.albedo_color.a / 2.0, 0.01)
		)
	if material.emission_enabled and material.emission_texture == null:
		var glow: Color = material.emission.srgb_to_linear() * material.emission_energy_multiplier
		item["emissiveFactor"] = [glow.r, glow.g, glow.b]
	if _image_of(material.albedo_texture) >= 0:
		factors["baseColorTexture"] = _texture(material)
	return item


func _texture(material: BaseMaterial3D) -> Dictionary:
	var sampler: Dictionary = {} if material.texture_repeat else {"wrapS": CLAMP, "wrapT": CLAMP}
	# Every other filter is a nearest one.
	if material.texture_filter % 2 == BaseMaterial3D.TEXTURE_FILTER_NEAREST:
		sampler["magFilter"] = NEAREST
	var texture: Dictionary = {"source": _image_of(material.albedo_texture)}
	texture["sampler"] = _file.push("samplers", sampler)
	var reference: Dictionary = {"index": _file.push("textures", texture)}
	if not material.uv1_triplanar:
		var transform: Dictionary = {"scale": [material.uv1_scale.x, material.uv1_scale.y]}
		transform["offset"] = [material.uv1_offset.x, material.uv1_offset.y]
		reference["extensions"] = {"KHR_texture_transform": transform}
	return reference


## -1 where there is no picture, as for a viewport's texture.
func _image_of(texture: Texture2D) -> int:
	if not _images.has(texture):
		var has_image: bool = texture != null and texture is not ViewportTexture
		# With no renderer, a gradient that is in use has lost its picture.
		var is_gradient: bool = texture is GradientTexture1D or texture is GradientTexture2D
		var source: Texture2D = texture.duplicate() if is_gradient else texture
		var image: Image = source.get_image() if has_image else null
		_images[texture] = _add_image(image.duplicate()) if image != null else -1
	return _images[texture]


func _add_image(image: Image) -> int:
	if image.is_empty() or (image.is_compressed() and image.decompress() != OK):
		return -1
	image.clear_mipmaps()
	image.convert(Image.FORMAT_RGBA8)
	while maxi(image.get_width(), image.get_height()) > LARGEST_SIDE:
		image.shrink_x2()
	var is_large: bool = image.get_width() * image.get_height() > MOST_PNG_TEXELS
	var is_photo: bool = is_large and image.detect_alpha() == Image.ALPHA_NONE
	var bytes := image.save_jpg_to_buffer(0.9) if is_photo else image.save_png_to_buffer()
	return _file.push("images", {"bufferView": _file.view(bytes)})
