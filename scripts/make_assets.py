"""Writes the built-in textures, terrain, stamps and models into assets/, and the icon into packaging/.

Saved scenes name these files, so one that has been released must not change: add new ones instead.
"""

import itertools
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Field = NDArray[np.float64]
Point = tuple[float, float, float]
Face = list[Point]

ASSETS = Path(__file__).resolve().parent.parent / "assets"
SIDE = 256


def noise(seed: int, finest: float, coarsest: float, side: int = SIDE) -> Field:
    """Noise that tiles, with features between two sizes in pixels and a standard deviation of 1."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side)))
    band = np.exp(-((frequency * finest) ** 2)) * (1 - np.exp(-((frequency * coarsest) ** 2)))
    white = np.random.default_rng(seed).normal(size=(side, side))
    field: Field = np.fft.ifft2(np.fft.fft2(white) * band / np.maximum(frequency, 1 / side)).real
    return field / float(field.std())


def save_texture(name: str, color: Field, shade: Field) -> None:
    pixels = (color * (1 + shade[..., None])).round().clip(0, 255).astype(np.uint8)
    Image.fromarray(pixels).save(ASSETS / "textures" / f"{name}.png", optimize=True)


def masonry(name: str, courses: int, per_course: int, block: Point, joint: Point) -> None:
    """Staggered blocks of nearly flat colour, which gives ink clean edges to find."""
    y, x = np.mgrid[:SIDE, :SIDE]
    course = y * courses // SIDE
    shifted = (x + course * SIDE * 7 // (16 * per_course) * (course % 2)) % SIDE
    tones = np.random.default_rng(courses).uniform(-0.08, 0.08, (courses, per_course))
    is_joint = (y % (SIDE // courses) < 3) | (shifted % (SIDE // per_course) < 3)
    shade = np.where(is_joint, 0, tones[course, shifted * per_course // SIDE]) + 0.012 * noise(courses, 3, 30)
    save_texture(name, np.where(is_joint[..., None], joint, block).astype(float), shade)


def textures() -> None:
    y = np.mgrid[:SIDE, :SIDE][0]
    save_texture("snow", np.array([241.0, 245, 251]), 0.007 * noise(1, 10, 90) + 0.011 * noise(2, 1, 4))
    ripples = np.sin(2 * np.pi * (y * 10 / SIDE + 0.3 * noise(3, 70, 200)))
    save_texture("sand", np.array([226.0, 186, 128]), 0.022 * ripples + 0.018 * noise(4, 1, 4))
    save_texture("mud", np.array([139.0, 112, 86]), 0.03 * noise(5, 6, 70) + 0.025 * noise(6, 1, 5))
    masonry("bricks", 8, 4, (176, 92, 68), (214, 204, 190))
    masonry("stone", 4, 2, (170, 168, 166), (96, 94, 98))
    masonry("planks", 8, 1, (150, 102, 66), (66, 42, 30))


def drifts() -> None:
    """A clearing that lies level at a quarter of the height, ringed by banks."""
    side = 257
    z, x = np.mgrid[:side, :side] / (side - 1) * 2 - 1
    rim = np.clip((np.hypot(x, z) - 0.24) / 0.6, 0, 1)
    rim = rim * rim * (3 - 2 * rim)
    height = 0.25 + 0.006 * noise(7, 9, 30, side) + rim * (0.3 + 0.13 * noise(8, 45, 120, side))
    Image.fromarray((height.clip(0, 1) * 65535).astype(np.uint16)).save(ASSETS / "terrain" / "drifts.png")


def hand() -> None:
    """A right hand pressed flat, as a stamp of 24 by 28 cm: where someone broke a fall."""
    z, x = (np.mgrid[:224, :192] + 0.5) * 1.25 - np.reshape((140, 120), (2, 1, 1))
    # Each pad runs between two points in millimetres, with a radius and a share of the depth.
    pads = [(-8, 62, 18, 58, 24.0, 1.0), (-20, 12, 28, 14, 21.0, 0.8), (28, 20, 26, 55, 17.0, 0.9)]
    pads += [(-4, 25, 4, 45, 30, 0.65), (-18, 55, -48, 30, 15, 0.85), (-48, 30, -72, 6, 10.5, 0.75)]
    for base, tip in [((-27, 0), (-42, -76)), ((-5, -4), (-7, -92)), ((16, -2), (27, -83)), ((36, 6), (58, -54))]:
        pads += [(*base, *tip, 8.5, 0.6), (*tip, *tip, 9.5, 0.85)]
    press, nearest = np.zeros_like(x), np.full_like(x, np.inf)
    for x0, z0, x1, z1, radius, depth in pads:
        along = np.clip(((x - x0) * (x1 - x0) + (z - z0) * (z1 - z0)) / ((x1 - x0) ** 2 + (z1 - z0) ** 2 + 1e-9), 0, 1)
        distance = np.hypot(x - x0 - along * (x1 - x0), z - z0 - along * (z1 - z0)) - radius
        wall = np.clip((5 - distance) / 13, 0, 1)
        press, nearest = np.maximum(press, depth * wall * wall * (3 - 2 * wall)), np.minimum(nearest, distance)
    rim = np.sin(np.pi * np.clip((nearest - 5) / 28, 0, 1)) ** 2 * (0.6 + 0.16 * noise(9, 8, 40)[:224, :192])
    (ASSETS / "stamps").mkdir(exist_ok=True)
    grey = np.round((1 + rim.clip(0, 1) - press) / 2 * 65535).astype(np.uint16)
    Image.fromarray(grey).save(ASSETS / "stamps" / "hand.png")


def lathe(profile: list[tuple[float, float]], sides: int) -> list[Face]:
    """Turns (radius, y) points about Y. Going up the profile, faces look outwards."""

    def at(point: tuple[float, float], side: int) -> Point:
        angle = 2 * math.pi * (side % sides) / sides
        return (point[0] * math.cos(angle), point[1], -point[0] * math.sin(angle))

    return [
        list(dict.fromkeys([at(a, side), at(a, side + 1), at(b, side + 1), at(b, side)]))
        for a, b in itertools.pairwise(profile)
        for side in range(sides)
    ]


def save_model(name: str, materials: dict[str, tuple[Point, list[Face]]]) -> None:
    """Each material has a linear colour and its faces."""
    numbers: dict[str, int] = {}
    faces = []
    for material, (_, polygons) in materials.items():
        faces.append(f"usemtl {material}")
        for polygon in polygons:
            keys = ["v " + " ".join(f"{round(value, 4) + 0.0:g}" for value in point) for point in polygon]
            faces.append("f " + " ".join(str(numbers.setdefault(key, len(numbers) + 1)) for key in keys))
    lines = [f"mtllib {name}.mtl", f"o {name}", *numbers, *faces]
    (ASSETS / "models" / f"{name}.obj").write_text("\n".join(lines) + "\n")
    library = (f"newmtl {material}\nKd {r} {g} {b}\n" for material, ((r, g, b), _) in materials.items())
    (ASSETS / "models" / f"{name}.mtl").write_text("".join(library))


def well() -> None:
    """A concave hole: steps down to a neck, and a chamber that is wider than the neck."""
    steps = [(0.8, 0.0), (0.8, -0.14), (0.66, -0.14), (0.66, -0.3), (0.5, -0.3), (0.5, -0.55)]
    inside = lathe([*steps, (0.95, -0.8), (0.95, -1.3), (0.0, -1.3)], 32)
    shell = lathe([(0.8, 0.0), (1.0, -0.75), (1.0, -1.35), (0.0, -1.35)], 32)
    grey = (0.42, 0.4, 0.38)
    cap = lathe([(0.8, 0.0), (0.0, 0.0)], 32)
    save_model("well", {"reveal": (grey, cap), "cutout": (grey, shell), "interior": (grey, inside)})


def pine() -> None:
    needles, snow = [], []
    for radius, low, high in [(1.25, 0.8, 2.6), (1.0, 1.8, 3.4), (0.7, 2.75, 4.3)]:
        snow_line = (radius * 0.62, low + (high - low) * 0.38)
        needles += lathe([(0.0, low + 0.2), (radius, low), snow_line], 9)
        snow += lathe([snow_line, (0.0, high)], 9)
    trunk = lathe([(0.2, -0.6), (0.14, 1.1)], 7)
    parts = {"bark": ((0.12, 0.06, 0.03), trunk), "needles": ((0.03, 0.14, 0.09), needles)}
    save_model("pine", {**parts, "snow": ((0.85, 0.89, 0.95), snow)})


def roof() -> None:
    """A gable over the unit square, with its ridge along Z."""

    def band(outline: list[tuple[float, float]], reach: float) -> list[Face]:
        ends = [[(x, y, z) for x, y in outline[::order]] for z, order in [(reach, 1), (-reach, -1)]]
        pairs = itertools.pairwise([*outline, outline[0]])
        return ends + [[(*a, reach), (*a, -reach), (*b, -reach), (*b, reach)] for a, b in pairs]

    def slopes(low: float, high: float, span: float) -> list[tuple[float, float]]:
        eaves = 1 - 2 * span
        under = [(-span, eaves + low), (0.0, 1 + low), (span, eaves + low)]
        return [*under, (span, eaves + high), (0.0, 1 + high), (-span, eaves + high)]

    parts = {
        "gable": ((0.2, 0.09, 0.04), band([(-0.5, 0.0), (0.5, 0.0), (0.0, 1.0)], 0.5)),
        "boards": ((0.07, 0.035, 0.02), band(slopes(0.002, 0.08, 0.6), 0.58)),
        "snow": ((0.85, 0.89, 0.95), band(slopes(0.082, 0.2, 0.59), 0.57)),
    }
    save_model("roof", parts)


def icon() -> None:
    """A boot print in the editor's orange."""
    picture = Image.new("RGBA", (1024, 1024))
    ImageDraw.Draw(picture).rounded_rectangle((32, 32, 992, 992), 200, fill="#ff9d2e")
    mask = Image.new("L", picture.size)
    sole = ImageDraw.Draw(mask)
    sole.ellipse((340, 120, 690, 560), fill=255)
    sole.polygon([(347, 390), (683, 390), (645, 620), (405, 620)], fill=255)
    sole.rounded_rectangle((395, 680, 655, 905), 115, fill=255, corners=(False, False, True, True))
    for top in (270, 385, 500):
        sole.line([(330, top + 45), (515, top), (700, top + 45)], fill=0, width=34, joint="curve")
    picture.paste("#23262d", mask=mask.rotate(-16, Image.Resampling.BICUBIC))
    small = picture.resize((SIDE, SIDE), Image.Resampling.LANCZOS)
    small.save(ASSETS.parent / "packaging/stencilfoot.png")
    small.save(ASSETS.parent / "packaging/stencilfoot.ico", sizes=[(side, side) for side in (16, 32, 48, 256)])


if __name__ == "__main__":
    for make in (textures, drifts, hand, well, pine, roof, icon):
        make()
