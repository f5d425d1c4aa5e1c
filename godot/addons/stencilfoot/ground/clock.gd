@tool
extends RefCounted
## The time by which a game's marks age. It stands still while the game is paused.

var now: float = 0.0
## Never, at 0.
var refill_seconds: float = 0.0


## From 0 to 1.
func age_of(born: float) -> float:
	return clampf((now - born) / refill_seconds, 0.0, 1.0) if refill_seconds > 0.0 else 0.0
