"""What all shapes have in common."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Batch, Floats, floats, kept, number
from ._pickling import Saved
from ._poses import PoseLike, poses


@dataclass(frozen=True, eq=False, kw_only=True)
class Polytope:
    """The corners of a convex shape, its faces counter-clockwise from outside, and the margin around them."""

    vertices: Floats
    faces: list[list[int]]
    margin: float


@dataclass(frozen=True, eq=False, kw_only=True)
class MassProperties:
    """In the shape's frame. `inertia` is about `center`: a 3 by 3 tensor, or in the plane a number."""

    volume: float
    mass: float
    center: Floats
    inertia: Floats | float


class Shape(Saved, _native.Shape):
    """A shape in its own frame. It cannot change, and what it was made from are its attributes."""

    @classmethod
    def _of(cls, built: _native.Shape, **made_from: object) -> Self:
        shape = _native.Shape.__new__(cls, built)
        vars(shape).update(made_from)
        return shape

    def _state(self) -> dict[str, Any]:
        return dict(vars(self))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"this {type(self).__name__} cannot change: make a new one")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    @property
    def local_bounds(self) -> Floats | None:
        """The lowest and the highest corner of its box in its own frame, or `None` if it has no end."""
        corners = self._bounds()
        return None if corners is None else np.array(corners)

    def world_bounds(self, pose: PoseLike = None) -> Floats:
        """The lowest and the highest corner of its box at each pose. They are infinite if it has no end."""
        batch = Batch(poses("pose", pose, self.dimension))
        corners = _native.world_bounds(batch.count, self, batch.stacks[0])
        return corners.reshape(*batch.shape, 2, self.dimension)

    @property
    def kind(self) -> str:
        """What it is, however it was made, such as "ball" or "cuboid"."""
        return _native.shape_kind(self)[0]

    @property
    def sizes(self) -> dict[str, Any]:
        """The sizes of its `kind`, by name."""
        return _native.shape_kind(self)[1]

    def mass_properties(self, density: float = 1.0) -> MassProperties:
        """Its mass, centre and inertia. A compound adds up its parts, and a mesh must be closed."""
        volume, mass, center, entries = _native.mass_properties(self, number("density", density))
        inertia = entries[0] if self.dimension == 2 else np.reshape(entries, (3, 3))
        return MassProperties(volume=volume, mass=mass, center=np.array(center), inertia=inertia)

    def polytope(self) -> Polytope | None:
        """The vertices and faces of a hull, box, triangle, segment or point, grown or not."""
        if (found := self._polytope()) is None:
            return None
        return Polytope(vertices=np.reshape(found[0], (-1, self.dimension)), faces=found[1], margin=found[2])


class Grown(Shape):
    """All points within `margin` of a convex shape or a half-space."""

    shape: Shape
    margin: float

    def __new__(cls, shape: Shape, margin: float) -> Self:
        return cls._of(_native.grown(shape, margin), shape=shape, margin=float(margin))


class Scaled(Shape):
    """A shape stretched about its origin, by one factor or by one for each axis. A negative one mirrors."""

    shape: Shape
    factors: Floats

    def __new__(cls, shape: Shape, factors: ArrayLike) -> Self:
        given = floats("factors", factors, stacked=True)
        own = kept("factors", given if given.ndim else np.full(shape.dimension, given), shape.dimension)
        return cls._of(_native.scaled(shape, own.tolist()), shape=shape, factors=own)


class OneSided(Shape):
    """A mesh or a polyline that rays and contacts pass through from behind."""

    shape: Shape

    def __new__(cls, shape: Shape) -> Self:
        return cls._of(_native.one_sided(shape), shape=shape)
