"""Poses, which are homogeneous matrices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Argument, Floats, argument, common_shape, dimension_of, finite, floats, kept, read_only
from ._native import pose as pose


class HasMatrix(Protocol):
    """scipy's `Rotation` and `RigidTransform`."""

    def as_matrix(self) -> Any: ...


#: A 4×4 matrix (3×3 in the plane), a stack of them, a scipy rotation or transform, or `None`.
PoseLike: TypeAlias = ArrayLike | HasMatrix | Sequence[HasMatrix] | None

_IDENTITY = {dimension: read_only(np.eye(dimension + 1)) for dimension in (2, 3)}


def stacked_pose(
    position: ArrayLike | None,
    xyzw: ArrayLike | None,
    wxyz: ArrayLike | None,
    rotation: ArrayLike | HasMatrix | None,
    rpy: ArrayLike | None,
    angle: ArrayLike | None,
) -> Floats:
    """What `styk.pose` hands on when an argument needs converting."""
    turns = {"xyzw": xyzw, "wxyz": wxyz, "rotation": rotation, "rpy": rpy, "angle": angle}
    given = [Argument(name, _rotations(name, turn), 2) for name, turn in turns.items() if turn is not None]
    if len(given) > 1:
        raise ValueError(f"give one turn, not {' and '.join(each.name for each in given)}")
    size = given[0].array.shape[-1] if given else None
    place = np.zeros(size or 3) if position is None else finite("position", position, size, stacked=True)
    size = dimension_of("position", place)
    matrix = np.zeros((*common_shape(Argument("position", place, 1), *given), size + 1, size + 1))
    matrix[..., :size, :size] = given[0].array if given else np.eye(size)
    matrix[..., :size, size] = place
    matrix[..., size, size] = 1
    return matrix


def _rotations(name: str, turn: Any) -> Floats:
    if name == "rotation":
        matrix = finite(
            name, turn.as_matrix() if hasattr(turn, "as_matrix") else turn, None, None, stacked=True
        )
        return floats(name, matrix, *[dimension_of(name, matrix)] * 2, stacked=True)
    axes, size = {"angle": ((), 2), "rpy": ((3,), 3)}.get(name, ((4,), 3))
    turns = Argument(name, finite(name, turn, *axes, stacked=True), len(axes))
    if axes == (4,) and not turns.array.any(axis=-1).all():
        raise ValueError(f"{name} is zero, so it is no rotation")
    return _native.rotations(name, turns.stack(turns.batch_shape)).reshape(*turns.batch_shape, size, size)


def poses(name: str, value: PoseLike, dimension: int = 3) -> Argument:
    """One pose or a stack. The native module finds whether they are rigid."""
    if value is None:
        return Argument(name, _IDENTITY[dimension], 2)
    if isinstance(value, list | tuple) and value and hasattr(value[0], "as_matrix"):
        value = [*map(_homogeneous, value)]
    try:
        return argument(name, _homogeneous(value), dimension + 1, dimension + 1)
    except ValueError as error:
        raise ValueError(f"{error}; styk.pose makes a matrix from a position and a turn") from None


def _homogeneous(value: Any) -> Any:
    if not hasattr(value, "as_matrix"):
        return value
    matrix = value.as_matrix()
    return matrix if matrix.shape[-1] == 4 else pose(rotation=matrix)


def one_pose(name: str, value: PoseLike, dimension: int = 3) -> Argument:
    """A pose that is kept, as it was given: rounding it again would let a pickled copy answer otherwise."""
    return Argument(name, kept(name, poses(name, value, dimension).array, dimension + 1, dimension + 1), 2)
