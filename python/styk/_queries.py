"""Queries on one body or two. Stacked arguments broadcast, and make a batch."""

from __future__ import annotations

import math

from numpy.typing import ArrayLike

from . import _native
from ._answers import Contacts, Projection, RayHit, SeparatingAxis, read_distance
from ._arrays import Argument, Batch, Floats, Stacked, argument, number
from ._mesh import ShapeLike, as_shape
from ._native import Distance
from ._poses import PoseLike, poses
from ._shape import Shape


def two_shapes(a: ShapeLike, b: ShapeLike) -> tuple[Shape, Shape]:
    first, second = as_shape("a", a), as_shape("b", b)
    if first.dimension != second.dimension:
        raise ValueError(f"b is in {second.dimension} dimensions, where {first.dimension} are needed")
    return first, second


class _Pairs(Batch):
    __slots__ = ("dimension", "native")

    def __init__(
        self, a: ShapeLike, b: ShapeLike, pose_a: PoseLike, pose_b: PoseLike, *more: Argument
    ) -> None:
        a, b = two_shapes(a, b)
        self.dimension = a.dimension
        super().__init__(poses("pose_a", pose_a, a.dimension), poses("pose_b", pose_b, a.dimension), *more)
        self.native = (self.count, a, b, self.stacks[:2])


def distances(
    a: ShapeLike,
    b: ShapeLike,
    pose_a: PoseLike,
    pose_b: PoseLike,
    accuracy: float | None,
    limit: float | None,
    signed: bool,
) -> Distance:
    """What `styk.distance` hands on when an argument needs converting."""
    pairs = _Pairs(a, b, pose_a, pose_b)
    rows = _native.distances(pairs.native, (accuracy, limit), signed)
    return read_distance(rows, pairs.shape, pairs.dimension)


def are_within(
    a: ShapeLike, b: ShapeLike, pose_a: PoseLike, pose_b: PoseLike, distance: ArrayLike
) -> Stacked:
    """The same for `styk.within` and `styk.intersects`."""
    pairs = _Pairs(a, b, pose_a, pose_b, argument("distance", distance))
    return pairs.flags(_native.are_within(pairs.native, pairs.stacks[2]))


def crossing_pairs(a: ShapeLike, b: ShapeLike, pose_a: PoseLike = None, pose_b: PoseLike = None) -> Stacked:
    """Every pair of a triangle, segment or part of a and one of b that meet, as sorted rows.

    A batch gives an array of objects, each such an array.
    """
    pairs = _Pairs(a, b, pose_a, pose_b)
    return pairs.lists(_native.crossing_pairs(pairs.native), 2)


def contacts(
    a: ShapeLike,
    b: ShapeLike,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    max_distance: float | None = None,
    accuracy: float | None = None,
) -> Contacts:
    """Where two bodies touch, overlap or come within `max_distance`, as a physics engine needs it.

    Points whose depths differ by less than `accuracy` count as equally deep.
    """
    found = _native.plain_contacts(Contacts._form, a, b, pose_a, pose_b, accuracy, max_distance)
    if found is not None:
        return found
    pairs = _Pairs(a, b, pose_a, pose_b)
    options = number("accuracy", accuracy), number("max_distance", max_distance)
    return Contacts._read(_native.contacts(pairs.native, options), pairs.dimension, batch_shape=pairs.shape)


def separating_axis(a: Shape, b: Shape, pose_a: PoseLike = None, pose_b: PoseLike = None) -> SeparatingAxis:
    """The face normal or product of edges along which two flat-sided convex bodies are farthest apart."""
    pairs = _Pairs(a, b, pose_a, pose_b)
    return SeparatingAxis._read(_native.separating_axes(pairs.native), pairs.shape, pairs.dimension)


def deepest_point(a: ShapeLike, b: ShapeLike, pose_a: PoseLike = None, pose_b: PoseLike = None) -> Distance:
    """The point of a body at which a `Field`'s distance is least. The field is a, or else b."""
    pairs = _Pairs(a, b, pose_a, pose_b)
    return read_distance(_native.deepest_points(pairs.native), pairs.shape, pairs.dimension)


def _at_points(given: ShapeLike, name: str, points: ArrayLike, pose: PoseLike) -> tuple[Shape, Batch]:
    shape = as_shape("shape", given)
    return shape, Batch(poses("pose", pose, shape.dimension), argument(name, points, shape.dimension))


def project(shape: ShapeLike, points: ArrayLike, pose: PoseLike = None) -> Projection:
    """The nearest point of a body's boundary to each point, with the signed distance."""
    if (found := _native.plain_project(Projection._form, shape, points, pose)) is not None:
        return found
    shape, batch = _at_points(shape, "points", points, pose)
    return Projection._read(_native.project(batch.count, shape, *batch.stacks), batch.shape, shape.dimension)


def contains(shape: ShapeLike, points: ArrayLike, pose: PoseLike = None) -> Stacked:
    """Whether each point is in or on a body. A mesh has an inside only if it is solid."""
    if (found := _native.plain_contains(shape, points, pose)) is not None:
        return found
    shape, batch = _at_points(shape, "points", points, pose)
    return batch.flags(_native.contains(batch.count, shape, *batch.stacks))


def support_point(shape: Shape, directions: ArrayLike, pose: PoseLike = None) -> Floats:
    """A point of a convex body that is farthest along each direction."""
    shape, batch = _at_points(shape, "directions", directions, pose)
    return _native.support(batch.count, shape, *batch.stacks).reshape(*batch.shape, shape.dimension)


def rays(origins: ArrayLike, directions: ArrayLike, max_time: ArrayLike, dimension: int) -> list[Argument]:
    vectors = [argument("origins", origins, dimension), argument("directions", directions, dimension)]
    return [*vectors, argument("max_time", max_time)]


def raycast(
    shape: ShapeLike,
    origins: ArrayLike,
    directions: ArrayLike,
    pose: PoseLike = None,
    *,
    max_time: ArrayLike = math.inf,
    faces: str = "any",
) -> RayHit:
    """Where each ray first meets a body. A direction has any length but zero, and is the unit of time.

    With `faces="front"` it stops only where it enters the body, and with `"back"` only where it leaves.
    """
    hit = _native.plain_raycast(RayHit._form, shape, pose, origins, directions, max_time, faces)
    if hit is not None:
        return hit
    shape = as_shape("shape", shape)
    batch = Batch(poses("pose", pose, shape.dimension), *rays(origins, directions, max_time, shape.dimension))
    table = _native.raycast(batch.count, shape, batch.stacks[0], batch.stacks[1:], faces)
    return RayHit._read(table, batch.shape, shape.dimension)
