"""The first contact of moving bodies."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._answers import SPACE, Answer, answer, column
from ._arrays import Argument, Batch, Floats, Stacked, argument, count, number
from ._mesh import ShapeLike
from ._poses import PoseLike, poses
from ._queries import two_shapes


@dataclass(frozen=True, eq=False, match_args=False)
class Motion:
    """A rigid motion while time goes from 0 to 1. Each part may be a stack.

    With `end`, the origin goes straight from `start` and the body turns the short way round. Otherwise the
    body turns about the vector `turn` by its length (in the plane, by that angle), however large. The axis
    passes through `pivot`, by default the body's origin, which travels by `displacement`.
    """

    start: PoseLike = None
    end: PoseLike = None
    _: KW_ONLY
    displacement: ArrayLike | None = None
    turn: ArrayLike | None = None
    pivot: ArrayLike | None = None


def check_moves(batch: Batch, *motions: object) -> None:
    """A start and an end in a tuple would pass for two resting poses, and all between go unchecked."""
    has_pair = any(isinstance(motion, tuple) and len(motion) == 2 for motion in motions)
    if batch.shape and (has_pair or not any(isinstance(motion, Motion) for motion in motions)):
        raise TypeError(
            "a stack of poses is at rest: for a move from one to the next, give Motion(start, end)"
        )


def motion_arguments(name: str, motion: Motion | PoseLike, dimension: int) -> list[Argument]:
    """A pose; a start and an end; or a start, a displacement, a turn and a pivot."""
    if not isinstance(motion, Motion):
        return [poses(name, motion, dimension)]
    start = poses(f"{name}.start", motion.start, dimension)
    twist = motion.displacement, motion.turn, motion.pivot
    if all(part is None for part in twist):
        return [start] if motion.end is None else [start, poses(f"{name}.end", motion.end, dimension)]
    if motion.end is not None:
        raise ValueError(f"{name} has an end, so it cannot have a displacement, a turn or a pivot")
    turn_axes = (3,) if dimension == 3 else ()
    defaults = np.zeros(dimension), np.zeros(turn_axes), start.array[..., :-1, -1]
    displacement, turn, pivot = (
        own if own is not None else other for own, other in zip(twist, defaults, strict=True)
    )
    return [
        start,
        argument(f"{name}.displacement", displacement, dimension),
        argument(f"{name}.turn", turn, *turn_axes),
        argument(f"{name}.pivot", pivot, dimension),
    ]


def sweep_options(
    clearance: float, tolerance: float | None, ignore_parting: bool, max_steps: int | None
) -> tuple[float, float | None, bool, int | None]:
    lengths = number("clearance", clearance), number("tolerance", tolerance)
    return *lengths, bool(ignore_parting), count("max_steps", max_steps)


@answer
class Impact(Answer):
    """How a motion ends. Only `free` says that all of it is safe; it is proven free before `time`.

    If `hit`, the rest is the first contact, in the world at that time. If neither is true, the work ran out
    at `time`. A free motion has an infinite time and zero vectors.
    """

    free: Stacked = column(bool)
    hit: Stacked = column(bool)
    time: Stacked = column()
    distance: Stacked = column()
    point_a: Floats = column(float, SPACE)
    point_b: Floats = column(float, SPACE)
    normal: Floats = column(float, SPACE)
    part_a: Stacked = column(int)
    part_b: Stacked = column(int)


def sweep(
    a: ShapeLike,
    b: ShapeLike,
    motion_a: Motion | PoseLike = None,
    motion_b: Motion | PoseLike = None,
    *,
    clearance: float = 0.0,
    tolerance: float | None = None,
    ignore_parting: bool = False,
    max_steps: int | None = None,
) -> Impact:
    """The first contact of two bodies, each with a `Motion` or at a pose. None is ever missed.

    Coming within `clearance` is contact, and the gap at a hit may be `tolerance` more. With `ignore_parting`,
    a contact at the start that gets no deeper does not count. A stack of poses is at rest, so it is refused
    unless the other body moves.
    """
    given = a, b, motion_a, motion_b, clearance, tolerance, ignore_parting, max_steps
    if (found := _native.plain_sweep(Impact._form, Motion, given)) is not None:
        return found
    a, b = two_shapes(a, b)
    own = motion_arguments("motion_a", motion_a, a.dimension)
    batch = Batch(*own, *motion_arguments("motion_b", motion_b, a.dimension))
    check_moves(batch, motion_a, motion_b)
    options = sweep_options(clearance, tolerance, ignore_parting, max_steps)
    table = _native.sweep(batch.count, a, b, [batch.stacks[: len(own)], batch.stacks[len(own) :]], options)
    return Impact._read(table, batch.shape, a.dimension)
