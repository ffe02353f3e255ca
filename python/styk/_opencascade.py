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

import numpy as np

#: The greatest deflection in millimetres, and the greatest step along a curve.
DEFLECTION = 0.02
ANGLE = math.radians(10)

INDEX_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4"}


def command() -> list[str]:
    """What runs this file, or nothing without the extra `step`. An application that embeds Python cannot."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return [sys.executable, "-P", __file__] if is_python and importlib.util.find_spec("cascadio") else []


def faces_in(glb: bytes) -> int:
    """Each face has vertices of its own, above those of the faces before it. Instances count once."""
    (length,) = struct.unpack_from("<I", glb, 12)
    document = json.loads(glb[20 : 20 + length])
    primitives = (each for mesh in document.get("meshes", []) for each in mesh["primitives"])
    triangles, count = 4, 0
    for number in {each["indices"] for each in primitives if each.get("mode", triangles) == triangles}:
        accessor = document["accessors"][number]
        view = document["bufferViews"][accessor["bufferView"]]
        start = 28 + length + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        kind = INDEX_TYPES[accessor["componentType"]]
        corners = np.frombuffer(glb, kind, accessor["count"], start).reshape(-1, 3)
        highest = np.maximum.accumulate(corners.max(axis=1))
        lowest = np.minimum.accumulate(corners.min(axis=1)[::-1])[::-1]
        count += 1 + int(np.count_nonzero(highest[:-1] < lowest[1:]))
    return count


def convert(step: Path, glb: Path) -> None:
    """OpenCASCADE leaves out what it cannot read, so the faces are counted."""
    cascadio = importlib.import_module("cascadio")
    # It states the surfaces of only one colour of each part.
    text = re.sub(rb"=\s*(?:\w+_)?STYLED_ITEM\s*\(", b"=UNUSED(", step.read_bytes())
    made = cascadio.load(text, tol_linear=DEFLECTION, tol_angular=ANGLE, include_brep=True)
    if not made:
        sys.exit("OpenCASCADE finds no shape in it")
    listed = len(re.findall(rb"=\s*(?:ADVANCED_FACE|FACE_SURFACE|FACE)\s*\(", text))
    if (count := faces_in(made)) < listed:
        sys.exit(f"OpenCASCADE makes only {count} of its {listed} faces")
    glb.write_bytes(made)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
