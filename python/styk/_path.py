"""Path files and scene files, read as the `styk path` command reads them."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _native
from ._arrays import Floats, native
from ._mesh import FileName, Mesh
from ._robot import Robot
from ._shape import Shape


@dataclass(frozen=True, eq=False, kw_only=True)
class PathReport:
    """The verdict on a path, with the keys of the command's JSON report. `json` is that report's text.

    `verdict` is "free", "contact", "near", "undecided" or "untested". What does not apply to it is `None`.
    """

    verdict: str
    warnings: list[str]
    clearance: float
    unchecked_before: float | None = None
    segment: int | None = None
    fraction: float | None = None
    time: float | None = None
    joints: dict[str, float] | None = None
    between: list[str] | None = None
    pairs: list[list[str]] | None = None
    points: list[list[float]] | None = None
    distance: float | None = None
    lower: float | None = None
    least: dict[str, Any] | None = None
    json: str = field(repr=False)

    @property
    def free(self) -> bool:
        """Whether all of the path is proven free. If `unchecked_before` is set, the move to it is not."""
        return self.verdict == "free"

    def __bool__(self) -> bool:
        raise TypeError("a report is neither true nor false: use `.free`")


def check_path(
    robot: Robot,
    path: FileName,
    *,
    obstacles: FileName | Iterable[FileName] = (),
    unit: str | Iterable[str] = (),
    up: str | Iterable[str] = (),
    surfaces: str | Iterable[str] = (),
    attach: Iterable[tuple[str, FileName]] = (),
    clearance: float | None = None,
    self_clearance: float | None = None,
    pair_clearances: Mapping[tuple[str, str], float] | None = None,
    allow: Iterable[tuple[str, str]] = (),
    forbid: Iterable[tuple[str, str]] = (),
    resting: Mapping[tuple[str, str], float] | None = None,
    fixed: Mapping[str, float | str] | str | None = None,
    start: Mapping[str, float | str] | str | None = None,
    interpolation: str = "ros",
    wrap: str | None = None,
    moving: FileName | None = None,
    skip_columns: str | Iterable[str] = (),
    degrees: bool = False,
    accuracy: float | None = None,
) -> PathReport:
    """Proves that the path in a CSV, JSON or YAML file is free, or finds its first contact.

    The options are those of `styk path`, with lengths in metres. The report's warnings are also issued.
    """
    words = _listed(unit), _assignments(fixed), _listed(skip_columns)
    motion: dict[str, object] = {
        "start": _assignments(start),
        "interpolation": interpolation,
        "wrap": wrap,
        "moving": moving,
        "degrees": degrees,
    }
    cell: dict[str, object] = {
        "obstacles": _listed(obstacles),
        "up": _listed(up),
        "surfaces": _listed(surfaces),
        "attach": [(link, file) for link, file in attach],
        "forbid": list(forbid),
        "resting": list((resting or {}).items()),
        "self_clearance": self_clearance,
        "pair_clearances": list((pair_clearances or {}).items()),
    }
    text = _native.check_path(
        native("robot", robot, Robot),
        path,
        cell,
        list(allow),
        words,
        (clearance, accuracy),
        motion,
    )
    keys = {key: value for key, value in json.loads(text).items() if key in PathReport.__dataclass_fields__}
    for warning in keys["warnings"]:
        warnings.warn(warning, stacklevel=2)
    return PathReport(**keys, json=text)


def _assignments(values: Mapping[str, float | str] | str | None) -> list[str]:
    if isinstance(values, str):
        return [values]
    return [f"{joint}={value}" for joint, value in (values or {}).items()]


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | os.PathLike) else list(value)


class _SceneShape(Shape):
    """A body of a scene file that is not a mesh."""

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("only the meshes of a scene file can be pickled: load the file again instead")


def load_scene(path: FileName) -> dict[str, tuple[Shape, Floats]]:
    """The shape and the pose of each body of a JSON scene, by name and in the file's own numbers."""
    parts, notes = _native.load_scene(path)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return {
        name: ((Mesh if is_mesh else _SceneShape)._of(shape), np.array(pose))
        for name, shape, is_mesh, pose in parts
    }
