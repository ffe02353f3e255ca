"""Signed distance fields."""

from __future__ import annotations

from typing import Any, Self

from numpy.typing import ArrayLike

from . import _native
from ._answers import Answer, answer, column
from ._arrays import Batch, Floats, Stacked, argument, count
from ._mesh import FileName, ShapeLike, as_mesh
from ._shape import Shape


@answer
class Lookup(Answer):
    """The signed distance to within the tolerance, bounds that hold, and the direction in which it rises."""

    value: Stacked = column()
    lower: Stacked = column()
    upper: Stacked = column()
    gradient: Floats = column(float, 3)


class Field(Shape):
    """The signed distance to what a mesh encloses, tabulated to a tolerance. It is a shape too.

    `layout` is grid, octree, bsp or voronoi, which is exact. A tolerance that needs more than `memory_limit`
    bytes (by default 1 GiB) is refused, with one that fits.
    """

    def __new__(
        cls, mesh: ShapeLike, tolerance: float, *, layout: str = "octree", memory_limit: float | None = None
    ) -> Self:
        limit = count("memory_limit", memory_limit)
        return cls._of(_native.build_field(as_mesh("mesh", mesh), layout, tolerance, limit))

    @property
    def layout(self) -> str:
        """The layout, as given."""
        return _native.field_facts(self)[0]

    @property
    def tolerance(self) -> float:
        """The tolerance, as given."""
        return _native.field_facts(self)[1]

    @property
    def memory_bytes(self) -> int:
        """The memory that it holds, its mesh included."""
        return _native.field_facts(self)[2]

    @property
    def has_holes(self) -> bool:
        """Whether the mesh has holes. Across them the sign jumps, lookups are slow and bounds wide."""
        return _native.field_facts(self)[3]

    def lookup(self, points: ArrayLike) -> Lookup:
        """The distance at any points of the mesh's frame."""
        if (found := _native.plain_lookup(Lookup._form, self, points)) is not None:
            return found
        batch = Batch(argument("points", points, 3))
        return Lookup._read(_native.lookup(batch.count, self, batch.stacks[0]), batch.shape)

    def save(self, path: FileName) -> None:
        """Writes the file that `load_field` and the `styk` command read."""
        _native.save_field(self, path)

    def _state(self) -> dict[str, Any]:
        return {"file": _native.field_bytes(self)}

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        return cls._of(_native.field_from_bytes(state["file"]))

    def __repr__(self) -> str:
        return f"<Field: {self.layout}, tolerance {self.tolerance:g}>"


def load_field(path: FileName) -> Field:
    """Reads a saved field. A file that is cut short, damaged or newer is refused."""
    return Field._of(_native.load_field(path))
