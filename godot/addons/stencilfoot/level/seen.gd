@tool
extends RefCounted
## Where a camera's picture is drawn from. That is not where its node is while a portal lies between
## it and the body that it follows.

## On a camera: from its node's place to its picture's.
const SHIFT: StringName = &"_stencilfoot_shift"
## On a camera: the part of its near plane that anybody sees.
const PART: StringName = &"_stencilfoot_part"


static func transform_of(camera: Camera3D) -> Transform3D:
	return camera.get_meta(SHIFT, Transform3D.IDENTITY) * camera.get_camera_transform()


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
	if camera.has_meta(SHIFT):
		for index: int in planes.size():
			planes[index] = (camera.get_meta(SHIFT) as Transform3D) * planes[index]
	return planes


static func narrow(camera: Camera3D, part: Rect2) -> void:
	camera.set_meta(PART, part)
