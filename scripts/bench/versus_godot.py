"""Draws a level here and in Godot: bare, as it is exported, and with one of Godot's flat Decals for each print.

Usage: versus_godot.py LEVEL...    Godot needs a display, which `xvfb-run -a` can give it.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from levels import BINARY, level, run, write

PROJECT, SIZE = Path(__file__).resolve().parents[2], "960x540"
# Godot draws no more than this many.
MOST_DECALS = 8000


def godot(*arguments: str | Path, program: str = "") -> str:
    command = [PROJECT / "scripts/godot", *arguments]
    return subprocess.check_output(command, env={**os.environ, "PROGRAM": program}, text=True)


def play(folder: Path, script: str, *words: str) -> str:
    flags = "--resolution", SIZE, "--audio-driver", "Dummy", "--disable-vsync"
    return godot("--path", folder, *flags, "--script", script, "--", *words)


def fly(folder: Path, *words: str) -> dict[str, float]:
    found: dict[str, float] = json.loads(play(folder, "flight.gd", *words).splitlines()[-1])
    return found


def compare(name: str, folder: Path) -> None:
    nodes = level(name)
    scene = write(folder / "level.ron", nodes)
    placed = run("place", scene, "--json")
    (folder / "prints.json").write_bytes(placed)
    for file in ("scripts/bench/flight.gd", "scripts/bench/mark_times.gd", "assets/feet/boot.svg"):
        shutil.copy(PROJECT / file, folder)
    settings = "config_version=5\n[rendering]\nlimits/cluster_builder/max_clustered_elements=8192\n"
    (folder / "project.godot").write_text(settings)
    run(
        "export",
        write(folder / "bare.ron", [node for node in nodes if "Trail(" not in node]),
        "-o",
        folder / "bare.tscn",
    )
    run("export", scene, "--holes", "live", "-o", folder / "live.tscn")
    godot("--path", folder, "--headless", "--import")

    bare, live = fly(folder, "bare.tscn"), fly(folder, "live.tscn")
    frames = {
        "the editor": json.loads(godot("bench", scene, "--size", SIZE, "--json", program=BINARY))["frame_ms"],
        "bare": bare["frame_ms"],
        "live": live["frame_ms"],
    }
    if sum(len(trail["prints"]) for trail in json.loads(placed)["trails"]) <= MOST_DECALS:
        frames["Godot's decals"] = fly(folder, "bare.tscn", "decals")["frame_ms"]
    print(f"{name}:", ", ".join(f"{way} {time:.0f} ms" for way, time in frames.items()))
    print(
        f"live adds {live['video_mb'] - bare['video_mb']:.0f} MB and {live['load_ms'] - bare['load_ms']:.0f} ms of loading"
    )
    print(play(folder, "mark_times.gd", "bare.tscn", "live.tscn"))


def main() -> None:
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            compare(name, Path(folder))


if __name__ == "__main__":
    main()
