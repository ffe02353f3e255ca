"""The options and the outcome of a clash check in which parts move."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._answers import answer
from ._arrays import Floats


@answer
class MotionOutcome:
    """How far the parts that `styk.clash` moved got: the `verdict` is `free`, `clash` or `undecided`.

    They are proven free up to `free_until`, and the findings have them `at` the clash, or else there.
    Both are lengths for a slide, and degrees for a turn. `parts` is the pair that stops them.
    """

    verdict: str
    free_until: float
    at: float
    axis: Floats
    parts: tuple[Any, Any] | None


def movement(
    move: Hashable | list[Any] | None,
    slide: float | str | None,
    turn: float | None,
    axis: Hashable | ArrayLike | None,
    through: ArrayLike | None,
    labels: Mapping[Any, str],
) -> dict[str, object] | None:
    """What the native module takes. `labels` has the name of each key of a mapping of parts."""
    if all(it is None for it in (move, slide, turn, axis, through)):
        return None
    if move is None or axis is None or (slide is None) == (turn is None):
        raise TypeError("a motion needs move, axis, and one of slide and turn_degrees")
    name = labels.get(axis, axis) if np.ndim(np.asarray(axis, dtype=object)) == 0 else None
    return {
        "parts": [str(labels.get(key, key)) for key in (move if isinstance(move, list) else [move])],
        "slide": slide if isinstance(slide, str) else repr(float(slide or 0)),
        "turn": turn,
        "axis": ",".join(map(repr, _point("axis", axis))) if name is None else str(name),
        "through": None if through is None else _point("through", through),
    }


def _point(argument: str, value: Any) -> list[float]:
    if np.shape(value) != (3,):
        raise ValueError(f"{argument} must be three numbers")
    return [float(it) for it in value]


def outcome(found: dict[str, Any], keys: Mapping[str, Any]) -> MotionOutcome:
    """From the `motion` of a JSON report."""
    pair = [keys.get(name, name) for name in found.get("parts", ())]
    return MotionOutcome(
        verdict=found["verdict"],
        free_until=found["free_until"],
        at=found["at"],
        axis=np.array(found["axis"]),
        parts=(pair[0], pair[1]) if pair else None,
    )
