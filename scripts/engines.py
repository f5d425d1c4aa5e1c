"""Runs Stencilfoot and Godot for the other scripts. STENCILFOOT names the binary."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def ours(*arguments: object) -> str:
    command = [os.environ["STENCILFOOT"], *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def godot(project: Path, *arguments: str, must_say: str = "") -> bool:
    """Whether it ends well, with no complaint about a script, a shader or a resource."""
    command = [str(ROOT / "scripts/godot"), "--path", str(project), "--audio-driver", "Dummy", *arguments]
    screen = [] if "--headless" in arguments else ["xvfb-run", "-a"]
    done = subprocess.run([*screen, *command], capture_output=True, text=True, timeout=900, check=False)
    lines = (done.stdout + done.stderr).splitlines()
    about_the_machine = ("V-Sync", "XDG_RUNTIME_DIR", "as `root`", "Xkb", "XIM", "ontconfig", "maximum number of jobs")
    # The add-on's tests ask for some warnings, and fail by themselves on any other.
    kinds = ["ERROR"] if "tests/run.gd" in arguments else ["ERROR", "WARNING"]
    complaints = [
        "\n".join(lines[at : at + 2])
        for at, line in enumerate(lines)
        if any(kind in line for kind in kinds) and not any(words in line for words in about_the_machine)
    ]
    for line in [line for line in lines if line.startswith("FAILED")] + list(dict.fromkeys(complaints)):
        print(line)
    return done.returncode == 0 and not complaints and must_say in done.stdout


def verdict(is_good: bool, words: str) -> bool:
    print(("ok      " if is_good else "FAILED  ") + words)
    return is_good


def copy_of_project(folder: Path) -> Path:
    """godot/ as a clean clone has it."""
    leavings = shutil.ignore_patterns(".godot", "*.uid", "*.import", "checksums.txt")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "godot", folder, ignore=leavings)
    shutil.rmtree(folder / "demo/levels", ignore_errors=True)
    return folder
