"""Exports the examples into a Godot project, and holds Godot's pictures and portal states against ours.

Usage: compare_in_godot.py FOLDER [RENDERER]. STENCILFOOT names the binary. FOLDER keeps each pair of pictures.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from engines import ROOT, copy_of_project, godot, ours, verdict
from PIL import Image, ImageFilter

SIZE = "640x360"
# A scene, how its holes are exported, a camera, and a time on its rail.
SHOTS = [
    ("winter", "carved", "main", 0),
    ("winter", "carved", "fly-by", 5),
    ("winter", "stencil", "main", 0),
    ("winter", "live", "main", 0),
    ("poacher", "carved", "the clearing", 0),
    ("poacher", "live", "the clearing", 0),
    ("farmyard", "live", "the yard", 0),
    ("winter", "decals", "main", 0),
    ("../tests/decals", "decals", "eye", 0),
    ("doorways", "carved", "tour", 2.5),
    ("doorways", "carved", "tour", 5.3),
    ("corridor", "carved", "main", 0),
    ("feet", "carved", "low", 0),
    ("feet", "stencil", "above", 0),
    ("still-life", "carved", "main", 0),
    ("../godot/tests/scenes/dissolve", "carved", "edge", 0),
]
# Out of 255, between blurred pictures: the most for their mean, and what few pixels may pass.
MEAN, FAR, FAR_SHARE = 5, 40, 0.025


def compare(our_file: Path, their_file: Path) -> bool:
    pictures = [Image.open(file).convert("RGB") for file in (our_file, their_file)]
    Image.fromarray(np.hstack([np.asarray(picture) for picture in pictures])).save(their_file.with_suffix(".pair.png"))
    here, there = (np.asarray(picture.filter(ImageFilter.GaussianBlur(1.5))).astype(float) for picture in pictures)
    mean, share = np.abs(here - there).mean(), (np.abs(here - there).max(axis=2) > FAR).mean()
    return verdict(mean < MEAN and share < FAR_SHARE, f"{their_file.stem}: off by {mean:.1f}, and {share:.2%} far off")


def main(folder: Path, renderer: str) -> bool:
    project = copy_of_project(folder / "game")
    jobs: list[dict[str, Any]] = []
    pairs, wanted = [], []
    for path, holes, camera, time in SHOTS:
        scene, name = ROOT / f"scenes/{path}.ron", Path(path).name
        stem = f"{name}-{holes}-{camera}-{time}".replace(".", "_")
        pairs.append((folder / f"{stem}.ours.png", folder / f"{stem}.png"))
        ours("export", scene, "--holes", holes, "-o", project / f"levels/{name}-{holes}.tscn")
        ours("render", scene, "--camera", camera, "--time", time, "--size", SIZE, "-o", pairs[-1][0])
        frames = json.loads(ours("portals", scene, "--camera", camera, "--frames", 60 if time else 1, "--json"))[
            "frames"
        ]
        wanted += [{portal: found["state"] for portal, found in frame["portals"].items()} for frame in frames]
        shot = {"camera": camera, "time": time, "file": str(pairs[-1][1])}
        places = [frame["position"] for frame in frames]
        jobs.append({"scene": f"res://levels/{name}-{holes}.tscn", "places": places, "shots": [shot]})
    (project / "job.json").write_text(json.dumps(jobs))

    results = [
        godot(project, "--headless", "--import"),
        godot(
            project,
            "--rendering-method",
            renderer,
            "--resolution",
            SIZE,
            "--quit-after",
            "2000",
            "-s",
            "tests/pictures.gd",
        ),
    ]
    got = [states for job in json.loads((project / "states.json").read_text()) for states in job]
    agreeing = sum(here == there for here, there in zip(wanted, got, strict=True))
    results.append(verdict(agreeing == len(wanted), f"portal states agree at {agreeing} of {len(wanted)} places"))
    return all(results + [compare(*pair) for pair in pairs])


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1]).resolve(), sys.argv[2] if len(sys.argv) > 2 else "forward_plus") else 1)
