"""Makes the levels of docs/performance.md and prints their figures. Needs NumPy, and Linux or macOS.

STENCILFOOT names the binary (default: a release build).
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import levels
from levels import level, report, write

LEVELS = ["yard", "hunt", "soft-yard", "soft-hunt", "soft-market", "soft-carpark", "forest"]


def cost(*arguments: str | Path) -> tuple[float, float]:
    """A whole command's seconds, and its peak memory in MB."""
    # A child's peak starts at its parent's, so a small process stands between.
    watcher = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
    seconds, peak = subprocess.check_output([sys.executable, "-c", watcher, levels.BINARY, *arguments]).split()
    return float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


def describe(name: str, whole: Any, bare: Any) -> None:
    frame = f"frame {whole['frame_ms']:.1f} ms, {whole['frame_ms'] / bare['frame_ms']:.1f} times bare"
    passes = ", ".join(f"{name} {took:.1f}" for name, took in whole["passes"].items())
    edit = f"edit {whole['edit_ms']:.1f} ms, drag {whole['drag_ms']:.2f} ms, load {whole['load_ms']:.0f} ms"
    print(f"{name}: {whole['prints']} prints, {edit}, {frame} ({passes})", flush=True)


def frames(folder: Path, args: argparse.Namespace) -> None:
    for name in args.levels:
        for times in args.times:
            nodes, flags = level(name, times), ("--size", args.size)
            file = write(folder / f"{name}.ron", nodes)
            describe(f"{name} x{times}", report("bench", file, *flags), report("bench", file, *flags, "--bare"))
        alone = report("bench", write(folder / "alone.ron", [nodes[0], *nodes[-2:]]), "--size", "64x64")
        print(f"  its trail alone: drag {alone['drag_ms']:.2f} ms")


def march(folder: Path, args: argparse.Namespace) -> None:
    ground = levels.hills_as_model(folder)
    for times in args.times:
        file, flags = levels.march(folder / "march.ron", ground, 100_000 * times), ("--size", args.size)
        describe(f"march x{times}", report("bench", file, *flags), report("bench", file, *flags, "--bare"))


def carving(folder: Path, args: argparse.Namespace) -> None:
    for times in args.times:
        file = write(folder / "walkers.ron", levels.walkers(40 * times, "boot"))
        seconds, memory = zip(*(cost("export", file, "-o", folder / "out.glb") for _ in range(3)), strict=True)
        print(f"{40 * times} walkers: carved in {statistics.median(seconds):.2f} s and {max(memory):.0f} MB")


def decals(folder: Path, _args: argparse.Namespace) -> None:
    for name in "soft-road", "soft-yard", "soft-hunt":
        file, exported = write(folder / "level.ron", level(name)), folder / "out.glb"
        seconds, _ = cost("export", file, "--holes", "decals", "-o", exported)
        print(f"{name}: {exported.stat().st_size / 1e6:.1f} MB in {seconds:.1f} s")


def terrain(folder: Path, _args: argparse.Namespace) -> None:
    (folder / "project.godot").write_text("config_version=5\n")
    walk = levels.trail(0, [(0, 3), (0, -5)], 'medium: "snow", above: 60')
    file = write(folder / "level.ron", [levels.hills(folder, 4097), walk])
    seconds, memory = cost("export", file, "-o", folder / "level.tscn")
    size = (folder / "level.stencilfoot/geometry.glb").stat().st_size / 1e6
    print(f"a heightmap of 4,097 a side, to Godot: {size:.0f} MB, in {seconds:.1f} s and {memory:.0f} MB")


def casts(folder: Path, args: argparse.Namespace) -> None:
    ground = levels.hills(folder, 1025)
    for times in args.times:
        seconds, _ = cost("portals", write(folder / "gates.ron", levels.gates(ground, 40 * times)), "--json")
        print(f"{40 * times} sphere casts on a rail: {seconds:.2f} s")


def duplicating(folder: Path, args: argparse.Namespace) -> None:
    for times in args.times:
        file = write(folder / "boxes.ron", level("boxes", 2 * times))
        took = report("bench", file, "--duplicate", "--size", "64x64", "--frames", "1")["duplicate_ms"]
        print(f"{10_000 * times} nodes: duplicated in {took:.0f} ms")


def memory(folder: Path, args: argparse.Namespace) -> None:
    def show(name: str, nodes: list[str]) -> None:
        file = write(folder / "level.ron", nodes)
        loaded, drawn = cost("check", file), cost("render", file, "--size", "64x64", "-o", folder / "out.png")
        print(f"{name}: {loaded[1]:.0f} MB loaded, {drawn[1]:.0f} MB drawn", flush=True)

    show("nothing", [levels.snow(10), levels.EYE])
    eye = f'(name: "eye", position: {levels.on_hills(0, 0, 2)}, kind: Camera(look_at: {levels.on_hills(20, 0)}))'
    show("a heightmap of 4,097 a side", [levels.hills(folder, 4097), eye])
    for times in args.times:
        show(f"{50_000 * times} boxes", level("boxes", 10 * times))
        for name in args.levels:
            show(f"{name} x{times}", level(name, times))


def main() -> None:
    jobs = {job.__name__: job for job in (frames, march, carving, decals, terrain, casts, duplicating, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", choices=jobs)
    parser.add_argument("--levels", nargs="*", choices=LEVELS, default=LEVELS)
    parser.add_argument("--times", nargs="+", type=int, default=[1], help="how many times as large each level is")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--keep", type=Path, help="an existing folder to leave the levels in")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for job in args.jobs:
            jobs[job](args.keep or Path(scratch), args)


if __name__ == "__main__":
    main()
