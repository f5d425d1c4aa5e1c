"""Import exports into Blender, and compare its counts with each file's own and with the baked JSON beside it."""

import json
import logging
import struct
import sys
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found]

# A stain has only the second.
OF_A_PRINT = ("reveal", "rim")


def read_gltf(file: Path) -> Any:
    data = file.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if data.startswith(b"glTF") else data)


def expected_counts(file: Path) -> dict[str, int]:
    gltf = read_gltf(file)
    scene, mode = file.name.split(".")[:2]
    baked = json.loads(file.with_name(f"{scene}.json").read_text(encoding="utf-8"))

    def triangles(node: Any) -> int:
        instancing = node.get("extensions", {}).get("EXT_mesh_gpu_instancing")
        copies = gltf["accessors"][instancing["attributes"]["TRANSLATION"]]["count"] if instancing else 1
        primitives = gltf["meshes"][node["mesh"]]["primitives"]
        return int(copies * sum(gltf["accessors"][primitive["indices"]]["count"] // 3 for primitive in primitives))

    holes = sum(len(trail["prints"]) for trail in baked["trails"]) + len(baked["holes"])
    return {
        "triangles": sum(triangles(node) for node in gltf["nodes"] if "mesh" in node),
        "stencil holes": 0 if mode in ("carved", "decals") else holes,
        "portals": len(baked["portals"]),
        "cameras": len(gltf.get("cameras", [])),
        "rails": len(gltf.get("animations", [])),
    }


def imported_counts(file: Path) -> dict[str, int]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(file))
    objects = list(bpy.data.objects)
    meshes = [thing.data for thing in objects if thing.type == "MESH"]
    return {
        "triangles": sum(len(mesh.polygons) for mesh in meshes),
        "stencil holes": sum(
            any(material.name.startswith(OF_A_PRINT) for material in mesh.materials) for mesh in meshes
        ),
        "portals": sum("portal" in thing.get("stencilfoot", {}) for thing in objects),
        "cameras": sum(thing.type == "CAMERA" for thing in objects),
        "rails": len(bpy.data.actions),
    }


def main() -> int:
    logging.disable(logging.INFO)
    failures = 0
    for file in map(Path, sys.argv[1:]):
        seen, expected = imported_counts(file), expected_counts(file)
        failures += seen != expected
        print(f"ok      {file.name}: {seen}" if seen == expected else f"FAILED  {file.name}: {seen}, not {expected}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
