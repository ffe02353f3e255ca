"""Converts a STEP file to GLB with OpenCASCADE, for the files that the built-in reader cannot take.

It runs as a program of its own, so that a crash or the prints of OpenCASCADE do not reach the user's.
"""

import importlib
import importlib.util
import json
import math
import re
import struct
import sys
from pathlib import Path

#: The greatest deflection in millimetres, and the greatest step along a curve.
DEFLECTION = 0.02
ANGLE = math.radians(10)


def command() -> list[str]:
    """What runs this file, or nothing without the extra `step`. An application that embeds Python cannot."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return [sys.executable, "-P", __file__] if is_python and importlib.util.find_spec("cascadio") else []


def faces_in(glb: bytes) -> int:
    (length,) = struct.unpack_from("<I", glb, 12)
    meshes = json.loads(glb[20 : 20 + length]).get("meshes", [])
    triangles = 4
    return sum(each.get("mode", triangles) == triangles for mesh in meshes for each in mesh["primitives"])


def convert(step: Path, glb: Path) -> None:
    """OpenCASCADE leaves out what it cannot read, so the faces are counted. Each is one primitive."""
    cascadio = importlib.import_module("cascadio")
    if (
        cascadio.step_to_glb(str(step), str(glb), DEFLECTION, ANGLE, merge_primitives=False)
        or not glb.exists()
    ):
        sys.exit("OpenCASCADE finds no shape in it")
    listed = len(re.findall(rb"=\s*(?:ADVANCED_FACE|FACE_SURFACE|FACE)\s*\(", step.read_bytes()))
    if (made := faces_in(glb.read_bytes())) < listed:
        sys.exit(f"OpenCASCADE makes only {made} of its {listed} faces")


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
