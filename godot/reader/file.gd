extends RefCounted
## A glTF file's lists and its buffer.

const FLOAT: int = 5126
const UNSIGNED_INT: int = 5125
const TYPES: Dictionary[int, String] = {
	TYPE_PACKED_INT32_ARRAY: "SCALAR",
	TYPE_PACKED_VECTOR2_ARRAY: "VEC2",
	TYPE_PACKED_VECTOR3_ARRAY: "VEC3",
	TYPE_PACKED_VECTOR4_ARRAY: "VEC4",
	TYPE_PACKED_COLOR_ARRAY: "VEC4",
}

var _json: Dictionary = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]}
var _bytes := PackedByteArray()


static func columns(place: Transform3D) -> Array[float]:
	var numbers: Array[float] = []
	for index: int in 4:
		var column: Vector4 = Projection(place)[index]
		numbers.append_array([column.x, column.y, column.z, column.w])
	return numbers


## Each of these gives the place of what it adds.
func push(list: String, item: Dictionary) -> int:
	_json.get_or_add(list, []).append(item)
	return _json[list].size() - 1


func view(bytes: PackedByteArray) -> int:
	var item: Dictionary = {"buffer": 0, "byteOffset": _bytes.size(), "byteLength": bytes.size()}
	_bytes.append_array(bytes)
	_bytes.resize(_bytes.size() + posmod(-_bytes.size(), 4))
	return push("bufferViews", item)


func accessor(packed: Variant) -> int:
	var item: Dictionary = {"bufferView": view(packed.to_byte_array()), "count": packed.size()}
	item["type"] = TYPES[typeof(packed)]
	item["componentType"] = UNSIGNED_INT if packed is PackedInt32Array else FLOAT
	return push("accessors", item)


func save(stem: String, facts: Dictionary) -> void:
	_json["buffers"] = [{"byteLength": _bytes.size()}]
	_json["extras"] = facts
	FileAccess.open(stem + ".bin", FileAccess.WRITE).store_buffer(_bytes)
	FileAccess.open(stem + ".json", FileAccess.WRITE).store_string(
		JSON.stringify(_json, "", true, true)
	)
