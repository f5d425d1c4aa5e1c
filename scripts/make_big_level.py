"""Writes a level for `stencilfoot bench`: a square kilometre of hills in 2.1 M triangles, a long trail and four portals.

Usage: python scripts/make_big_level.py FOLDER

FOLDER gets 10k.ron, 100k.ron and 1m.ron, named for their prints, with the cameras `walk` and `overview`.
"""

import sys
from pathlib import Path

import numpy as np
from make_assets import Field, noise
from PIL import Image

SIDE, METRES, HEIGHT = 1025, 1000.0, 40.0
ANCHOR_GAP, STRIDE = 10.0, 0.7


def place(hills: Field, x: float, z: float, lift: float = 0) -> str:
    row, column = (round((value / METRES + 0.5) * (SIDE - 1)) for value in (z, x))
    return f"({x:.3f}, {hills[row, column] * HEIGHT + lift:.3f}, {z:.3f})"


def route(length: float) -> list[tuple[float, float]]:
    """A Lissajous figure, which leaves the middle towards +X and crosses itself all over the level."""
    turns = np.arange(0, 300, 0.001)
    x, z = 450 * np.sin(turns), 225 * (np.sin(turns * 0.61) - np.sin(turns * 0.73))
    walked = np.cumsum(np.hypot(np.diff(x, prepend=0), np.diff(z, prepend=0)))
    return [(x[i], z[i]) for i in np.searchsorted(walked, np.arange(0, length + ANCHOR_GAP / 2, ANCHOR_GAP))]


def doorway(hills: Field, number: int) -> str:
    z = 5.0 * number - 7.5
    return f"""
        (name: "tower {number}", position: {place(hills, 17, z, 2)}, layer: "towers", kind: Object(shape: Box(size: (3, 5, 3)))),
        (name: "gate {number}", position: {place(hills, 13, z, 1.5)}, rotation: (0, -90, 0),
            kind: Portal(size: (2, 3), hides: ["tower {number}"], occluders: ["towers"], cast: Sphere(radius: 0.25)),
            children: [(name: "globe {number}", position: (0, 0, -5), kind: Object(shape: Sphere(radius: 1.5)))]),"""


def level(hills: Field, prints: int) -> str:
    """Past 100,000 prints the path grows no longer, and the prints shrink."""
    scale = min(1.0, 100_000 / prints)
    anchors = "".join(f"\n(position: {place(hills, x, z)}, mode: Auto)," for x, z in route(prints * STRIDE * scale))
    doorways = "".join(doorway(hills, number) for number in range(4))
    return f"""(
    version: 1,
    style: "lines",
    styles: {{"lines": (edges: [(source: Depth), (source: Normal)])}},
    nodes: [
        (name: "hills", kind: Object(ground: true,
            shape: Heightmap(file: "hills.png", size: ({METRES}, {METRES}), height: {HEIGHT}))),
        (name: "march", kind: Trail(gait: Single, spacing: {STRIDE * scale:g}, print_scale: {scale}, above: 2, anchors: [{anchors}
        ])),{doorways}
        (name: "walk", position: {place(hills, -2, 0, 2.5)}, kind: Camera(look_at: {place(hills, 10, 0)})),
        (name: "overview", position: (0, 350, 700), kind: Camera(look_at: (0, 0, 0))),
    ],
)
"""


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    hills = noise(11, 90, 600, SIDE)
    hills = (hills - hills.min()) / np.ptp(hills)
    Image.fromarray((hills * 65535).round().astype(np.uint16)).save(folder / "hills.png")
    for name, prints in (("10k", 10_000), ("100k", 100_000), ("1m", 1_000_000)):
        (folder / f"{name}.ron").write_text(level(hills, prints))


if __name__ == "__main__":
    main()
