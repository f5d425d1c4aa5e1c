extends RefCounted
## What sticks to feet or to a wheel, and comes off on ground that has no medium.

## The share of the first stain.
const FIRST_STAIN: float = 0.9

var _color := Color(0, 0, 0, 0)
var _gone: float = 0.0


func take_up(color: Color) -> void:
	_color = color
	_gone = 0.0


## The tint of its stain now, with no alpha once it is clean. It lasts for [param carry] steps
## or metres, of which this one takes [param distance].
func leave(distance: float, carry: float) -> Color:
	var share: float = FIRST_STAIN * (1.0 - _gone / carry) if _gone < carry else 0.0
	_gone += distance
	return Color(_color, _color.a * share)
