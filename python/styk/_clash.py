"""The faults between the parts of an assembly."""

from __future__ import annotations

import json as jsonlib
import os
import reprlib
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._answers import answer
from ._arrays import Floats
from ._mesh import FileName, Mesh
from ._movement import MotionOutcome, movement, outcome
from ._unions import Part, posed

#: A file or a folder, or several.
Files: TypeAlias = FileName | Sequence[FileName]
Labels: TypeAlias = tuple[str | None, str | None]
Pairs: TypeAlias = Iterable[tuple[Hashable, Hashable]]

#: How many causes an `IncompleteCheckError` gives.
NAMED_CAUSES = 10


@answer
class Element:
    """What an IFC file says of an element. `failure` is why it has no geometry, if it has none."""

    name: str
    ifc_class: str | None
    global_id: str | None
    storey: str | None
    failure: str | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Assembly:
    """The parts of a file by name, each a mesh and its pose; and the file's unit, if it states one.

    `rounding` is how far the file's digits may have moved two surfaces against each other. For an IFC file,
    `elements` has an entry for each part, and `failed` lists the elements that have no part.
    """

    parts: dict[str, tuple[Mesh, Floats]]
    metres_per_unit: float | None
    single_precision: bool
    rounding: float
    elements: dict[str, Element] = field(default_factory=dict)
    failed: tuple[Element, ...] = ()
    #: What the file says of each part, by its name, as JSON.
    _provenance: str = "{}"

    def __repr__(self) -> str:
        return f"<Assembly: {len(self.parts)} parts>"


def _element(label: tuple[str, str | None, str | None, str | None], failure: str | None = None) -> Element:
    name, ifc_class, global_id, storey = label
    return Element(name=name, ifc_class=ifc_class, global_id=global_id, storey=storey, failure=failure)


def load_assembly(path: FileName, *, partial: bool = False) -> Assembly:
    """Reads the named parts of a file. Only COLLADA and IFC are converted, to metres, and STEP, to mm.

    Instances share their geometry. Open parts that close each other become one, as `top and 5 more`.
    An IFC element whose geometry fails is an error, unless the result may be `partial`.
    """
    parts, failed, voids, unit, is_single, rounding, provenance = _native.load_assembly(path, partial)
    if voids:
        shown = reprlib.repr(voids)
        warnings.warn(f"shells that are wound inwards are taken as voids, not parts: {shown}", stacklevel=2)
    placed = {label[0]: (Mesh._of(mesh), np.array(pose)) for label, mesh, pose in parts}
    return Assembly(
        parts=placed,
        metres_per_unit=unit,
        single_precision=is_single,
        rounding=rounding,
        elements={label[0]: _element(label) for label, _, _ in parts if label[1]},
        failed=tuple(_element(*each) for each in failed),
        _provenance=provenance,
    )


@answer
class Site:
    """One place where two parts overlap or break a clearance: a point of it, and about how far it reaches.

    A site of a clash has the `depth` there, and a gap its least `distance`.
    """

    location: Floats
    center: Floats
    radius: float
    depth: float | None = None
    distance: float | None = None


@answer
class Finding:
    """Two parts of which one is `contained` in the other, or that `clash`, `touch` or are `near`.

    A clash has a `depth` at `location`, within 5 % of the greatest, and the `volume` and the `sites` of the
    overlap. The kind `tessellation` has a `depth` that its `chord_error` explains. Near parts have a
    `distance`, and the two nearest `points`. `touch` is the overlap or gap that counted as a touch for this
    pair. If the depth could not be told, `unsettled` is a length that it does not exceed. A fault under a
    clearance has its `gaps`, the separate places where the parts are within that.

    `is_fault` is whether it needs mending. `is_new` is false if a baseline has it, and it has not got worse.
    """

    kind: str
    parts: tuple[Any, Any]
    location: Floats
    depth: float | None
    distance: float | None
    unsettled: float | None
    points: Floats | None
    is_new: bool = True
    chord_error: float | None = None
    volume: float | None = None
    touch: float | None = None
    sites: tuple[Site, ...] = ()
    gaps: tuple[Site, ...] = ()
    global_ids: Labels = (None, None)
    classes: Labels = (None, None)
    storeys: Labels = (None, None)
    rule: str | None = None
    _is_fault: bool | None = None

    @property
    def is_fault(self) -> bool:
        """Whether it needs mending. A touch does if it breaks a clearance or is unsettled."""
        # A pickle of version 1 does not say.
        by_kind = self.kind != "touch" or self.unsettled is not None
        return by_kind if self._is_fault is None else self._is_fault

    @property
    def fails(self) -> bool:
        """Whether it is a fault and new. The command's exit status is 1 if any finding fails."""
        return self.is_new and self.is_fault


class Findings(list[Finding]):
    """The findings of a check. With a baseline, `fixed` has those of its faults that are gone.

    If parts moved, `motion` says how far.
    """

    fixed: Sequence[Finding] = ()
    motion: MotionOutcome | None = None


class IncompleteCheckError(ValueError):
    """Something could not be checked, so `findings`, even if empty, does not clear the parts."""

    findings: Sequence[Finding] = ()


def clash(
    parts: Assembly | Mapping[Any, Part] | Files,
    *,
    against: Mapping[Any, Part] | Files | None = None,
    clearance: float | str | None = None,
    allow_touch: bool = False,
    touch: float | str | None = None,
    facets: bool = False,
    split: bool = False,
    rules: FileName | None = None,
    unit: str | Sequence[str] = (),
    only: Pairs | None = None,
    ignore: Pairs = (),
    baseline: FileName | None = None,
    move: Hashable | list[Any] | None = None,
    slide: float | str | None = None,
    turn_degrees: float | None = None,
    axis: Hashable | ArrayLike | None = None,
    through: ArrayLike | None = None,
    json: FileName | None = None,
    csv: FileName | None = None,
    html: FileName | None = None,
    bcf: FileName | None = None,
) -> Findings:
    """The findings between the parts, worst first, with the options and warnings of `styk clash`.

    `parts` is one or more files, folders or JSON scenes; an `Assembly`; or a mapping from names to shapes or
    `(shape, pose)`. Every mesh counts as solid. With `against`, which is of the same kind, only pairs across
    the two sets are checked. `only` and `ignore` hold pairs, each of a part's name or else a pattern.

    Parts are near if less than `clearance` apart, and a touch breaks it too unless `allow_touch`. An overlap
    or a gap of at most `touch` is a touch; its default is each pair's rounding. Both may have a unit, as
    `"0.5mm"`. `unit` is that of files that state none or a wrong one. `facets` takes the facets as the
    design, `split` makes each body a part, and `rules` names a TOML file. `json`, `csv`, `html` and `bcf`
    name reports to write, and `baseline` an earlier JSON report.

    `move` is a name or a pattern, or a list of them. Those parts `slide` along `axis`, or turn about it by
    `turn_degrees`, until they clash. The axis is a round part's name, or a direction `through` a point.

    If no pair is left to check, or a part cannot be judged, it raises `IncompleteCheckError`, after it has
    written the reports.
    """
    bodies = parts.parts if isinstance(parts, Assembly) else parts
    labels = _labels([key for it in (bodies, against) if isinstance(it, Mapping) for key in it])
    options = {
        "clearance": _length(clearance),
        "touch": _length(touch),
        "allow_touch": bool(allow_touch),
        "facets": bool(facets),
        "split": bool(split),
        "rules": rules,
        "only": _selectors("only", () if only is None else only, labels),
        "ignore": _selectors("ignore", ignore, labels),
        "baseline": baseline,
        "movement": movement(move, slide, turn_degrees, axis, through, labels),
        "outputs": (json, csv, html, bcf),
    }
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
    return _findings(jsonlib.loads(report), {label: key for key, label in labels.items()})


def _findings(report: dict[str, Any], keys: Mapping[str, Any]) -> Findings:
    findings = Findings(_finding(found, keys) for found in report["findings"])
    findings.fixed = [_finding(found | {"new": False}, keys) for found in report.get("fixed", ())]
    findings.motion = outcome(report["motion"], keys) if "motion" in report else None
    if unchecked := report["unchecked"]:
        more = f"; and {len(unchecked) - NAMED_CAUSES} more" if len(unchecked) > NAMED_CAUSES else ""
        error = IncompleteCheckError("; ".join(unchecked[:NAMED_CAUSES]) + more)
        error.findings = findings
        raise error
    return findings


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


def _file(parts: object) -> tuple[float | None, str] | None:
    return (parts.metres_per_unit, parts._provenance) if isinstance(parts, Assembly) else None


def _finding(found: dict[str, Any], keys: Mapping[str, Any]) -> Finding:
    a, b = (keys.get(name, name) for name in found["parts"])
    optional = ("depth", "distance", "unsettled", "chord_error", "volume", "touch", "rule")
    figures: dict[str, Any] = {key: found.get(key) for key in optional}
    labels: dict[str, Any] = {
        key: tuple(found[key]) for key in ("global_ids", "classes", "storeys") if key in found
    }
    return Finding(
        kind=found["kind"],
        parts=(a, b),
        location=np.array(found.get("location", [np.nan] * 3)),
        points=np.array(found["points"]) if "points" in found else None,
        is_new=found.get("new", True),
        sites=tuple(_site(site) for site in found.get("sites", ())),
        gaps=tuple(_site(gap) for gap in found.get("gaps", ())),
        _is_fault=found.get("fault", False),
        **figures,
        **labels,
    )


def _site(site: dict[str, Any]) -> Site:
    return Site(
        location=np.array(site["location"]),
        center=np.array(site["center"]),
        radius=site["radius"],
        depth=site.get("depth"),
        distance=site.get("distance"),
    )
