extends RefCounted
## Many games never turn a character, and steer a figure or a head under it as if it stood square to
## the world. Once that shows, the turn that portals gave the body is handed to those nodes.

## In radians.
const LEAST_TURN: float = 0.03
## Figures and heads are no further below their body than this. Limbs are.
const DEEPEST: int = 2

var _body: Node3D
var _at_rest: Basis
## As portals last left it.
var _left: Basis
var _is_steered_itself: bool = false
## How the nodes under it stood at first, by their ids. Parents come first.
var _first: Dictionary[int, Basis] = {}


func _init(body: Node3D) -> void:
	_body = body
	_at_rest = body.global_basis
	_left = _at_rest
	_note_children(body, 1)


## Before portals move it in a tick.
func watch() -> void:
	_is_steered_itself = _is_steered_itself or not _body.global_basis.is_equal_approx(_left)


## After they have.
func settle() -> void:
	var is_upright: bool = _body.global_basis.y.is_equal_approx(_at_rest.y)
	if not _is_steered_itself and is_upright and not _body.global_basis.is_equal_approx(_at_rest):
		_hand_over()
	_left = _body.global_basis


func _note_children(node: Node, depth: int) -> void:
	for child: Node in node.get_children():
		if child is Node3D and not (child as Node3D).top_level and child is not BoneAttachment3D:
			_first[child.get_instance_id()] = (child as Node3D).basis
			if depth < DEEPEST:
				_note_children(child, depth + 1)


func _hand_over() -> void:
	var steered: Array[Node3D] = []
	var holders: Array[Node3D] = []
	for id: int in _first.keys().filter(is_instance_id_valid):
		var node := instance_from_id(id) as Node3D
		if not _body.is_ancestor_of(node) or node.top_level:
			continue
		var turn := Quaternion((node.basis * _first[id].inverse()).orthonormalized())
		var is_yawed: bool = absf(turn.y) > LEAST_TURN / 2.0 and absf(turn.x) + absf(turn.z) < 0.01
		if is_yawed and (_holds(node, "GeometryInstance3D") or _holds(node, "Camera3D")):
			steered.append(node)
		elif node.get_parent() == _body and _holds(node, "Camera3D"):
			holders.append(node)
	if steered.is_empty():
		return
	var places: Dictionary[Node3D, Transform3D] = {}
	for node: Node3D in holders + steered:
		if steered.has(node) or not steered.any(node.is_ancestor_of):
			places[node] = node.global_transform
	_body.global_basis = _at_rest
	for node: Node3D in places:
		node.global_transform = places[node]
	_body.reset_physics_interpolation()


static func _holds(node: Node, type: String) -> bool:
	return node.is_class(type) or not node.find_children("*", type, true, false).is_empty()
