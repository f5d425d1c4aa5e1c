@tool
extends RefCounted
## What a camera really sees. Its picture is not drawn from where its node is while a portal lies
## between it and the body that it follows.

## On a camera: where its picture is drawn from.
const EYE: StringName = &"_stencilfoot_eye"
## On a camera: the part of its near plane that anybody sees.
const PART: StringName = &"_stencilfoot_part"
## On a viewport whose picture only other shaders read.
const UNSEEN: StringName = &"_stencilfoot_unseen"
## The layers above Godot's twenty hold a number, so that a camera sees only what is meant for it.
const NUMBER_SHIFT: int = 20
## Nothing is meant for this one. marks.gdshader has it too.
const NOBODY: int = 4094


static func transform_of(camera: Camera3D) -> Transform3D:
	return camera.get_meta(EYE, camera.get_camera_transform())


## The near plane, the far one, and then the sides.
static func frustum_of(camera: Camera3D) -> Array[Plane]:
	var planes: Array[Plane] = camera.get_frustum()
	if camera.has_meta(PART):
		var part: Rect2 = camera.get_meta(PART)
		var projection := Projection.create_frustum(
			part.position.x, part.end.x, part.position.y, part.end.y, camera.near, camera.far
		)
		for index: int in range(2, planes.size()):
			planes[index] = camera.get_camera_transform() * projection.get_projection_plane(index)
	if camera.has_meta(EYE):
		var shift: Transform3D = (
			transform_of(camera) * camera.get_camera_transform().affine_inverse()
		)
		for index: int in planes.size():
			planes[index] = shift * planes[index]
	return planes


static func narrow(camera: Camera3D, part: Rect2) -> void:
	camera.set_meta(PART, part)


static func numbered(cull_mask: int, number: int) -> int:
	return cull_mask & ((1 << NUMBER_SHIFT) - 1) | number << NUMBER_SHIFT


## Has a material with addressed.gdshaderinc draw for one camera. Where the game has only one, its
## place is left out, which differs between the two eyes of a headset.
static func address(material: ShaderMaterial, camera: Camera3D, is_alone: bool) -> void:
	var eye: Transform3D = transform_of(camera)
	material.set_shader_parameter("seen_from", camera.cull_mask >> NUMBER_SHIFT)
	material.set_shader_parameter("eye", eye.origin)
	material.set_shader_parameter("facing", Vector3.ZERO if is_alone else eye.basis.z)


## Has [param copy] see just that part of a camera's picture.
static func look_like(copy: Camera3D, camera: Camera3D, rect: Rect2) -> void:
	copy.cull_mask = numbered(camera.cull_mask, NOBODY)
	var from_clip: Projection = camera.get_camera_projection().inverse()
	var on_near_plane := func(uv: Vector2) -> Vector2:
		var seen: Vector4 = from_clip * Vector4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, -1.0, 1.0)
		return Vector2(seen.x, seen.y) / seen.w
	var height: float = on_near_plane.call(rect.position).y - on_near_plane.call(rect.end).y
	var centre: Vector2 = on_near_plane.call(rect.get_center())
	copy.global_transform = transform_of(camera)
	if camera.projection == Camera3D.PROJECTION_ORTHOGONAL:
		copy.set_orthogonal(height, camera.near, camera.far)
		copy.translate_object_local(Vector3(centre.x, centre.y, 0.0))
	else:
		copy.set_frustum(height, centre, camera.near, camera.far)
	copy.force_update_transform()
