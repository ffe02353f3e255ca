"""The faults between the parts of an assembly."""

from __future__ import annotations

import json as jsonlib
import os
import reprlib
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._answers import answer
from ._arrays import Floats
from ._mesh import FileName, Mesh
from ._unions import Part, posed

#: A file or a folder, or several.
Files: TypeAlias = FileName | Sequence[FileName]
Pairs: TypeAlias = Iterable[tuple[Hashable, Hashable]]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Assembly:
    """The parts of a file by name, each a mesh and its pose; and the file's unit, if it states one.

    `rounding` is how far the file's digits may have moved two surfaces against each other.
    """

    parts: dict[str, tuple[Mesh, Floats]]
    metres_per_unit: float | None
    single_precision: bool
    rounding: float

    def __repr__(self) -> str:
        return f"<Assembly: {len(self.parts)} parts>"


def load_assembly(path: FileName) -> Assembly:
    """Reads the named parts of a mesh file, unconverted but for COLLADA, which comes in metres.

    Instances share their geometry. Open parts that close each other become one, as `top and 5 more`.
    """
    parts, voids, unit, is_single, rounding = _native.load_assembly(path)
    if voids:
        shown = reprlib.repr(voids)
        warnings.warn(f"shells that are wound inwards are taken as voids, not parts: {shown}", stacklevel=2)
    placed = {name: (Mesh._of(mesh), np.array(pose)) for name, mesh, pose in parts}
    return Assembly(parts=placed, metres_per_unit=unit, single_precision=is_single, rounding=rounding)


@answer
class Finding:
    """Two parts of which one is `contained` in the other, or that `clash`, `touch` or are `near`.

    A clash has a `depth` at `location`, within 5 % of the greatest. Near parts have a `distance`, and the two
    nearest `points`. If the search for a depth gave up, `unsettled` is a length that it does not exceed.
    `is_new` is false if a baseline has the finding, and it has not got worse.
    """

    kind: str
    parts: tuple[Any, Any]
    location: Floats
    depth: float | None
    distance: float | None
    unsettled: float | None
    points: Floats | None
    is_new: bool = True

    @property
    def is_fault(self) -> bool:
        """Whether it needs mending, which all do but a touch that was told from a clash."""
        return self.kind != "touch" or self.unsettled is not None

    @property
    def fails(self) -> bool:
        """Whether it is a fault and new. The command's exit status is 1 if any finding fails."""
        return self.is_new and self.is_fault


def clash(
    parts: Assembly | Mapping[Any, Part] | Files,
    *,
    against: Mapping[Any, Part] | Files | None = None,
    clearance: float | str | None = None,
    touch: float | str | None = None,
    unit: str | Sequence[str] = (),
    only: Pairs | None = None,
    ignore: Pairs = (),
    baseline: FileName | None = None,
    json: FileName | None = None,
    csv: FileName | None = None,
    html: FileName | None = None,
) -> list[Finding]:
    """The findings between the parts, worst first, with the options and warnings of `styk clash`.

    `parts` is one or more files, folders or JSON scenes; an `Assembly`; or a mapping from names to shapes or
    `(shape, pose)`. Every mesh counts as solid. With `against`, which is of the same kind, only pairs across
    the two sets are checked. `only` and `ignore` hold pairs, each of a part's name or else a pattern.

    Parts are near if less than `clearance` apart. An overlap or a gap of at most `touch` is a touch; its
    default hides rounding. Both may have a unit, as `"0.5mm"`. `unit` is that of files that state none or a
    wrong one. `json`, `csv` and `html` name reports to write, and `baseline` an earlier JSON report.
    """
    bodies = parts.parts if isinstance(parts, Assembly) else parts
    labels = _labels([key for it in (bodies, against) if isinstance(it, Mapping) for key in it])
    options = {
        "clearance": _length(clearance),
        "touch": _length(touch),
        "only": _selectors("only", () if only is None else only, labels),
        "ignore": _selectors("ignore", ignore, labels),
        "baseline": baseline,
        "outputs": (json, csv, html),
    }
    if isinstance(parts, Assembly) and len(labels) < 2:
        raise ValueError("a check needs two parts or more, and the file is one however many solids it holds")
    if only is not None and not options["only"]:
        raise ValueError("only has no pair, so nothing would be checked")
    if not isinstance(bodies, Mapping):
        units, others = [unit] if isinstance(unit, str) else unit, [] if against is None else _paths(against)
        report, notes = _native.clash_files(_paths(bodies), others, units, options)
    elif unit or not (against is None or isinstance(against, Mapping)):
        raise TypeError("where parts are not files, against must be a mapping, and there is no unit to set")
    else:
        second = None if against is None else _shapes("against", against, labels)
        report, notes = _native.clash_shapes(_shapes("parts", bodies, labels), second, _file(parts), options)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    keys = {label: key for key, label in labels.items()}
    return [_finding(found, keys) for found in jsonlib.loads(report)["findings"]]


def _labels(keys: list[Any]) -> dict[Any, str]:
    """A name of its own for each key, in text that a report can hold."""
    labels, taken = {}, set()
    for number, key in enumerate(sorted(keys, key=lambda key: not isinstance(key, str))):
        label = str(key).encode(errors="backslashreplace").decode()
        labels[key] = f"{label} #{number}" if label in taken else label
        taken.add(label)
    return labels


def _length(length: float | str | None) -> str | None:
    return length if length is None or isinstance(length, str) else repr(float(length))


def _selectors(argument: str, pairs: Pairs, labels: Mapping[Any, str]) -> list[tuple[str, str]]:
    def selector(key: Hashable) -> str:
        if isinstance(label := labels.get(key, key), str):
            return label
        raise ValueError(f"{argument} names {key!r}, which is not a part")

    return [(selector(a), selector(b)) for a, b in pairs]


def _paths(files: Any) -> list[FileName]:
    paths = list(files) if isinstance(files, list | tuple) else [files]
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError(f"parts and against must be files or mappings alike, not {reprlib.repr(files)}")
    return paths


def _shapes(argument: str, parts: Mapping[Any, Part], labels: Mapping[Any, str]) -> _native._Parts:
    bodies = (posed(f"{argument}[{key!r}]", part) for key, part in parts.items())
    return [labels[key] for key in parts], [(shape, pose.stack()) for shape, pose in bodies]


def _file(parts: object) -> tuple[float | None, bool, float] | None:
    return (
        (parts.metres_per_unit, parts.single_precision, parts.rounding)
        if isinstance(parts, Assembly)
        else None
    )


def _finding(found: dict[str, Any], keys: Mapping[str, Any]) -> Finding:
    a, b = (keys.get(name, name) for name in found["parts"])
    return Finding(
        kind=found["kind"],
        parts=(a, b),
        location=np.array(found["location"]),
        points=np.array(found["points"]) if "points" in found else None,
        is_new=found.get("new", True),
        **{figure: found.get(figure) for figure in ("depth", "distance", "unsettled")},
    )
