"""Height fields and voxel sets. A `Scene` edits them in place."""

from __future__ import annotations

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, integers, kept, number, read_only
from ._shape import Shape


def rows(name: str, value: ArrayLike, dtype: type[np.integer], width: int) -> NDArray[Any]:
    """A copy of any number of rows of integers."""
    given = integers(name, value, dtype, stacked=True)
    return read_only(integers(name, given, dtype, width, stacked=True) if given.size else given).reshape(
        -1, width
    )


def flags(name: str, value: ArrayLike) -> NDArray[np.bool_]:
    """An array of booleans. Numbers do not pass for them."""
    given = np.asarray(value)
    if given.size and given.dtype != bool:
        raise ValueError(f"{name} must be booleans, not {given.dtype}")
    return given.astype(bool)


def for_each(places: ArrayLike, name: str, values: NDArray[Any]) -> NDArray[Any]:
    """A value for each of the `rows` of a stack of places."""
    stack = given.shape[:-1] if (given := np.asarray(places)).size else (0,)
    try:
        return np.broadcast_to(values, stack).flatten()
    except ValueError:
        raise ValueError(
            f"{name} has the shape {values.shape}, which does not fit a stack of {stack}"
        ) from None


class Voxels(Shape):
    """Solid cubes. The cell `[i, j, k]` reaches from `size` times those numbers to `size` times the next.

    Answers number the `cells`, as parts. There may be none. Those in `emptied` have a number but no cube.
    """

    cells: NDArray[np.int32]
    size: float
    emptied: NDArray[np.int32]

    def __new__(cls, cells: ArrayLike, size: float, *, emptied: ArrayLike = ()) -> Self:
        own, size = rows("cells", cells, np.int32, 3), number("size", size)
        empty = rows("emptied", emptied, np.int32, 3)
        return cls._of(_native.voxels(own, size, empty), cells=own, size=size, emptied=empty)


class HeightField(Shape):
    """Solid ground under a grid of heights that is centred on the `up` axis.

    Columns advance along x and rows along the third axis, by the two numbers of `spacing`. `holes` lists the
    row and the column of each cell that has no ground. The ground reaches `depth` below the surface: by
    default the longest side of its box. With 0 it is the surface alone.
    """

    heights: Floats
    spacing: Floats
    holes: NDArray[np.uintp]
    depth: float
    up: Literal["y", "z"]

    def __new__(
        cls,
        heights: ArrayLike,
        spacing: ArrayLike,
        *,
        holes: ArrayLike = (),
        depth: float | None = None,
        up: Literal["y", "z"] = "z",
    ) -> Self:
        heights, spacing = kept("heights", heights, None, None), kept("spacing", spacing, 2)
        holes = rows("holes", holes, np.uintp, 2)
        built, depth = _native.height_field(heights, spacing.tolist(), holes, number("depth", depth), up)
        return cls._of(built, heights=heights, spacing=spacing, holes=holes, depth=depth, up=up)

    @classmethod
    def _from_version_1(cls, state: dict[str, Any]) -> dict[str, Any]:
        return state | {"depth": 0.0}


def as_edited(built: _native.Shape) -> HeightField | Voxels:
    """A scene's grid, with the attributes that would make it."""
    if (facts := _native.height_field_facts(built)) is None:
        cells, size, emptied = _native.voxel_facts(built)
        return Voxels._of(built, cells=read_only(cells), size=size, emptied=read_only(emptied))
    heights, spacing, holes = map(read_only, (facts[0], np.array(facts[1]), facts[2]))
    return HeightField._of(built, heights=heights, spacing=spacing, holes=holes, depth=facts[3], up=facts[4])
