"""Draws a decal export with Cycles, with and without its decals. Usage: draw_in_blender.py GLB PNG"""

import logging
import math
import sys
from typing import Any

import bpy  # type: ignore[import-not-found]
import numpy as np

# Shares of the picture that the decals visibly change. Their quads cover over half of it, so a fringe would pass the second.
LEAST_CHANGED, MOST_CHANGED = 0.08, 0.35
# Where faces coincide, Cycles draws them black.
MOST_BLACK = 0.0005


def draw(file: str) -> Any:
    bpy.context.scene.render.filepath = file
    bpy.ops.render.render(write_still=True)
    return np.array(bpy.data.images.load(file).pixels).reshape(-1, 4)


def main(level: str, picture: str) -> int:
    logging.disable(logging.INFO)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=level)
    scene = bpy.context.scene
    scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
    scene.render.engine, scene.cycles.samples = "CYCLES", 16
    scene.render.resolution_x, scene.render.resolution_y = 640, 360
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.23, 0.29, 0.42, 1)
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(48), 0, math.radians(-55)))
    bpy.context.object.data.energy = 2.5

    decals = [thing for thing in scene.objects if thing.name.startswith("decals")]
    for thing in decals:
        thing.hide_render = True
    bare = draw(picture)
    for thing in decals:
        thing.hide_render = thing.visible_shadow = thing.visible_diffuse = False
    drawn = draw(picture)
    changed = (np.abs(drawn - bare).max(axis=1) > 0.04).mean()
    black = (drawn[:, :3].max(axis=1) < 0.3).mean()
    is_good = LEAST_CHANGED < changed < MOST_CHANGED and black < MOST_BLACK
    print(f"{'ok' if is_good else 'FAILED':8}decals change {changed:.0%} of Blender's picture; {black:.2%} is black")
    return int(not is_good)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2]))
