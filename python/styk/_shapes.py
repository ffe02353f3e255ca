"""The shapes that are made from numbers. A name says whether a size is half or whole."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, dimension_of, floats, kept, number, read_only
from ._shape import Shape


class _Sized(Shape):
    @classmethod
    def _from_sizes(cls, kind: str, space: int, **sizes: float) -> Self:
        if space not in (2, 3):
            raise ValueError(f"dimension must be 2 or 3, not {space}")
        numbers = {name: float(floats(name, size)) for name, size in sizes.items()}
        return cls._of(_native.shape(kind, np.empty((0, space)), [*numbers.values()]), **numbers)

    @classmethod
    def _from_points(cls, kind: str, name: str, value: object, *axes: int | None) -> Self:
        points = kept(name, value, *axes)
        return cls._of(
            _native.shape(kind, points.reshape(-1, dimension_of(name, points)), []), **{name: points}
        )


class _Primitive(Shape):
    """Its native base class makes it, and holds its sizes."""

    _SIZES: tuple[str, ...] = ("radius", "half_height")

    def _state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._SIZES} | vars(self)


class _InEither(Shape):
    """A shape whose sizes do not tell its dimension."""

    def _state(self) -> dict[str, object]:
        return super()._state() | ({"dimension": 2} if self.dimension == 2 else {})


class Point(_InEither, _Sized):
    """The origin."""

    def __new__(cls, *, dimension: int = 3) -> Self:
        return cls._from_sizes("point", dimension)


class Sphere(_native.Sphere, _Primitive):
    """A solid ball."""

    _SIZES = ("radius",)


class Circle(_Sized):
    """A filled disc in the plane."""

    radius: float

    def __new__(cls, radius: float) -> Self:
        return cls._from_sizes("ball", 2, radius=radius)


class Capsule(_native.Capsule, _InEither, _Primitive):
    """All points within `radius` of a segment that reaches `half_height` each way along z (in 2D, y)."""


class Cylinder(_native.Cylinder, _Primitive):
    """A solid cylinder that reaches `half_height` each way along z."""


class Cone(_native.Cone, _Primitive):
    """A solid cone with its base at z = -`half_height` and its apex at z = `half_height`."""


class Box(_native.Box, _Primitive):
    """A solid box, or in the plane a rectangle, that reaches `half_extents` each way."""

    _SIZES = ("half_extents",)

    @property
    def half_extents(self) -> Floats:
        """As given."""
        return read_only(np.array(self._half_extents[: self.dimension]))


class Ellipsoid(_Sized):
    """A solid ellipsoid with these radii along x, y and z."""

    radii: Floats

    def __new__(cls, radii: ArrayLike) -> Self:
        return cls._from_points("ellipsoid", "radii", radii, 3)


class HalfSpace(_Sized):
    """The points x with `normal @ x <= 0`."""

    normal: Floats

    def __new__(cls, normal: ArrayLike) -> Self:
        return cls._from_points("half-space", "normal", normal, None)


class Segment(_Sized):
    """The segment between two points."""

    points: Floats

    def __new__(cls, points: ArrayLike) -> Self:
        return cls._from_points("segment", "points", points, 2, None)


class Triangle(_Sized):
    """The filled triangle between three points."""

    points: Floats

    def __new__(cls, points: ArrayLike) -> Self:
        return cls._from_points("triangle", "points", points, 3, None)


class Hull(_Sized):
    """The convex hull of points, or of a mesh's faces. They may be repeated, flat or collinear."""

    points: Floats

    def __new__(cls, points: object) -> Self:
        corners: Any = getattr(points, "vertices", points)
        faces = getattr(points, "faces" if hasattr(points, "faces") else "triangles", None)
        if corners is not points and isinstance(faces, np.ndarray) and faces.size:
            corners = np.asarray(corners)[np.unique(faces)]
        return cls._from_points("hull", "points", corners, None, None)


class Polygon(_Sized):
    """A filled outline in the plane, convex or not. It must not cross or touch itself."""

    points: Floats

    def __new__(cls, points: ArrayLike) -> Self:
        return cls._from_points("polygon", "points", points, None, 2)


class Polyline(_Sized):
    """The segments from each point in the plane to the next."""

    points: Floats

    def __new__(cls, points: ArrayLike) -> Self:
        return cls._from_points("polyline", "points", points, None, 2)


class PointCloud(Shape):
    """A ball of one radius on each point. Answers number the points, as parts.

    For a sensor's frames, which may be empty or hold NaN, see `Checker.set_points`.
    """

    points: Floats
    radius: float

    def __new__(cls, points: ArrayLike, radius: float = 0.0) -> Self:
        points, radius = kept("points", points, None, 3), number("radius", radius)
        return cls._of(_native.shape("point cloud", points, [radius]), points=points, radius=radius)
