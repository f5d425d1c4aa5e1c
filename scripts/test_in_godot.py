"""Runs the add-on's tests on each physics engine and renderer, in an exported game, and on what an earlier release exported.

Usage: test_in_godot.py FOLDER. STENCILFOOT names the binary.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from engines import ROOT, copy_of_project, godot, ours, verdict

PHYSICS = {
    "Godot Physics": '3d/physics_engine="GodotPhysics3D"',
    "interpolation": "common/physics_interpolation=true",
    "Jolt on its own thread": "3d/run_on_separate_thread=true",
}
PACKED_GAME = """[gd_scene format=3]
[ext_resource type="Script" path="res://packed.gd" id="1"]
[ext_resource type="PackedScene" path="res://levels/yard.tscn" id="2"]
[node name="Game" type="Node"]
script = ExtResource("1")
[node name="Yard" parent="." instance=ExtResource("2")]
"""
SELECTED_SCENES = """[preset.0]
name="Pack"
platform="Linux"
runnable=false
export_filter="scenes"
export_files=PackedStringArray("res://game.tscn")
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/embed_pck=false
"""
STARTS_THE_GAME = 'config_version=5\n[application]\nrun/main_scene="res://game.tscn"\n'
PLAY = ("--headless", "--fixed-fps", "60", "--quit-after", "50000")


def imports(project: Path) -> bool:
    return godot(project, "--headless", "--import")


def passes_tests(project: Path, how: str) -> bool:
    return verdict(godot(project, *PLAY, "-s", "tests/run.gd", must_say="and 0 failed"), f"the add-on's tests {how}")


def test_project(folder: Path) -> list[bool]:
    project = copy_of_project(folder / "project")
    results = [imports(project), passes_tests(project, "as the project is")]
    subprocess.run(
        [project / "tests/export_levels"], check=True, env={"GODOT": str(ROOT / "scripts/godot"), **os.environ}
    )
    results.append(imports(project))
    for name, setting in PHYSICS.items():
        (project / "override.cfg").write_text(f"[physics]\n{setting}\n")
        results.append(passes_tests(project, f"on fresh exports, with {name}"))
    # With two, the Mobile renderer can hang while it compiles: godotengine/godot#123060.
    (project / "override.cfg").write_text("[threading]\nworker_pool/max_threads=16\n")
    for renderer in "forward_plus", "mobile":
        drawn = godot(
            project, "--rendering-method", renderer, "--fixed-fps", "60", "-s", "tests/run.gd", must_say="and 0 failed"
        )
        results.append(verdict(drawn, f"the add-on's pictures on {renderer}"))
    (project / "override.cfg").unlink()
    return results


def test_demo(folder: Path) -> list[bool]:
    project = folder / "project"
    ours("export", project / "demo/lane.ron", "-o", project / "demo/levels/lane.tscn")
    plays = imports(project) and godot(project, *PLAY, "-s", "tests/demo_puzzle.gd", must_say="the puzzle is solved")
    return [verdict(plays, "the demo and its puzzle")]


def test_live_pack(folder: Path) -> list[bool]:
    project, pack = folder / "project", folder / "packed/live.pck"
    level = PACKED_GAME.replace("res://levels/yard", "res://tests/levels/trodden")
    (project / "game.tscn").write_text(level.replace("res://packed.gd", "res://tests/packed_marks.gd"))
    (project / "export_presets.cfg").write_text(SELECTED_SCENES)
    (project / "project.godot").write_text(STARTS_THE_GAME)
    pack.parent.mkdir(exist_ok=True)
    is_packed = imports(project) and godot(project, "--headless", "--export-pack", "Pack", str(pack))
    shows = godot(pack.parent, "--main-pack", str(pack), "--quit-after", "200", must_say="the print shows")
    return [verdict(is_packed and shows, "live prints in a .pck of selected scenes")]


def test_upgraded_game(folder: Path, version: int, frozen_marks: int) -> list[bool]:
    project = folder / "game"
    shutil.rmtree(project, ignore_errors=True)
    shutil.copytree(ROOT / f"tests/frozen/v{version}/godot", project)
    shutil.copy(ROOT / "godot/tests/packed.gd", project)
    (project / "game.tscn").write_text(PACKED_GAME)
    (project / "export_presets.cfg").write_text(SELECTED_SCENES)
    (project / "project.godot").write_text(STARTS_THE_GAME)
    results, report = [], f"the door is clear, beside {frozen_marks} marks"
    steps = ("other", f"a level of version {version} with today's add-on"), ("yard", "that level, exported again")
    for level, what in steps:
        ours("export", project / "yard.ron", "-o", project / f"levels/{level}.tscn")
        results.append(verdict(imports(project) and godot(project, *PLAY, must_say=report), what))
    pack = folder / "packed/game.pck"
    pack.parent.mkdir(exist_ok=True)
    results.append(godot(project, "--headless", "--export-pack", "Pack", str(pack)))
    plays = godot(pack.parent, *PLAY, "--main-pack", str(pack), must_say=report)
    return [*results, verdict(plays, "a .pck of selected scenes")]


def test_upgraded_games(folder: Path) -> list[bool]:
    return test_upgraded_game(folder, 2, frozen_marks=0) + test_upgraded_game(folder, 3, frozen_marks=5)


if __name__ == "__main__":
    scratch = Path(sys.argv[1]).resolve()
    tests = test_project, test_demo, test_live_pack, test_upgraded_games
    outcomes = [outcome for test in tests for outcome in test(scratch)]
    sys.exit(0 if all(outcomes) else 1)
