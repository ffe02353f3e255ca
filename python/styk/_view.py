"""Rays and shapes that are put to a scene."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._answers import SPACE, Answer, DistanceColumns, Listing, RayHit, answer, column
from ._arrays import Batch, Floats, Integers, Stacked, argument, number
from ._mesh import ShapeLike, as_shape
from ._poses import PoseLike, poses
from ._queries import rays
from ._shape import Shape
from ._sweeps import Impact, Motion, check_moves, motion_arguments, sweep_options

ALL_GROUPS = 2**32 - 1


@answer
class SceneHit(RayHit):
    """A `RayHit` with the `body` that is hit, or -1."""

    body: Stacked = column(int)


@answer
class SceneHits(Listing):
    """Where rays first meet each body, by `query` and by time.

    `query` is the ray's place in the batch of `batch_shape`, flattened.
    """

    query: Integers = column(int)
    time: Floats = column()
    point: Floats = column(float, SPACE)
    normal: Floats = column(float, SPACE)
    part: Integers = column(int)
    body: Integers = column(int)
    batch_shape: tuple[int, ...]


@answer
class Nearest(DistanceColumns):
    """The attributes of a `Distance` whose side b is `body`. With no body, that is -1 and infinitely far."""

    body: Stacked = column(int)


@answer
class SceneImpact(Impact):
    """An `Impact` whose side b is `body`, or -1."""

    body: Stacked = column(int)


@answer
class Moved(Answer):
    """Where a character's move ends, and the bodies that it stands on, was turned by and rose against.

    A body is -1 if there is none. Normals point at the character. If `stuck`, it overlaps bodies that leave
    it no way out, and has not moved.
    """

    pose: Floats
    position: Floats = column(float, SPACE)
    grounded: Stacked = column(bool)
    stuck: Stacked = column(bool)
    ground: Stacked = column(int)
    ground_point: Floats = column(float, SPACE)
    ground_normal: Floats = column(float, SPACE)
    wall: Stacked = column(int)
    wall_point: Floats = column(float, SPACE)
    wall_normal: Floats = column(float, SPACE)
    ceiling: Stacked = column(int)
    ceiling_point: Floats = column(float, SPACE)
    ceiling_normal: Floats = column(float, SPACE)


class View:
    """The bodies of a scene that pass a filter. A `Scene` is the view of all of its own."""

    __slots__ = ("__weakref__", "_dimension")

    _dimension: int

    @property
    def dimension(self) -> int:
        """2 in the plane, and 3 in space."""
        return self._dimension

    def _probe(self) -> _native.Probe:
        raise NotImplementedError

    def raycast(
        self, origins: ArrayLike, directions: ArrayLike, *, max_time: ArrayLike = math.inf, faces: str = "any"
    ) -> SceneHit:
        """The first body that each ray hits."""
        if (
            hit := self._probe().plain_raycast(SceneHit._form, origins, directions, max_time, faces)
        ) is not None:
            return hit
        batch = Batch(*rays(origins, directions, max_time, self.dimension))
        return SceneHit._read(
            self._probe().raycast(batch.count, batch.stacks, faces), batch.shape, self.dimension
        )

    def raycast_all(
        self, origins: ArrayLike, directions: ArrayLike, *, max_time: ArrayLike = math.inf, faces: str = "any"
    ) -> SceneHits:
        """Every body that each ray hits."""
        batch = Batch(*rays(origins, directions, max_time, self.dimension))
        return SceneHits._read(
            self._probe().raycast_all(batch.count, batch.stacks, faces),
            self.dimension,
            batch_shape=batch.shape,
        )

    def _bodies(self, shape: ShapeLike, pose: PoseLike) -> tuple[Shape, Batch]:
        return as_shape("shape", shape), Batch(poses("pose", pose, self.dimension))

    def intersects(self, shape: ShapeLike, pose: PoseLike = None, *, distance: float = 0.0) -> Stacked:
        """Whether any body meets this one, or is within `distance` of it. It stops at the first."""
        if (found := self._probe().plain_any_within(shape, pose, distance)) is not None:
            return found
        shape, batch = self._bodies(shape, pose)
        return batch.flags(self._probe().any_within(batch.count, shape, batch.stacks[0], distance))

    def intersecting(self, shape: ShapeLike, pose: PoseLike = None, *, distance: float = 0.0) -> Stacked:
        """The bodies that meet this one, or are within `distance` of it. A batch gives an array of arrays."""
        if (found := self._probe().plain_within(shape, pose, distance)) is not None:
            return found
        shape, batch = self._bodies(shape, pose)
        return batch.lists(self._probe().within(batch.count, shape, batch.stacks[0], distance))

    def nearest(self, shape: ShapeLike, pose: PoseLike = None, *, max_distance: float = math.inf) -> Nearest:
        """The body at the least distance from this one, which is side a. Of overlaps, the deepest wins."""
        if (found := self._probe().plain_nearest(Nearest._form, shape, pose, max_distance)) is not None:
            return found
        shape, batch = self._bodies(shape, pose)
        if not number("max_distance", max_distance) >= 0:
            raise ValueError(f"max_distance must be at least 0, not {max_distance}")
        table = self._probe().nearest(batch.count, shape, batch.stacks[0], max_distance)
        return Nearest._read(table, batch.shape, self.dimension)

    def sweep(
        self,
        shape: ShapeLike,
        motion: Motion,
        *,
        clearance: float = 0.0,
        tolerance: float | None = None,
        ignore_parting: bool = False,
        max_steps: int | None = None,
    ) -> SceneImpact:
        """The first body that a moving one meets, as `styk.sweep` finds it. The moving body is side a."""
        batch = Batch(*motion_arguments("motion", motion, self.dimension))
        check_moves(batch, motion)
        options = sweep_options(clearance, tolerance, ignore_parting, max_steps)
        table = self._probe().sweep(batch.count, as_shape("shape", shape), batch.stacks, options)
        return SceneImpact._read(table, batch.shape, self.dimension)

    def move_and_slide(
        self,
        shape: ShapeLike,
        pose: PoseLike,
        displacement: ArrayLike,
        *,
        up: ArrayLike | None = None,
        max_slope: float | None = None,
        step_height: float | None = None,
        snap_distance: float | None = None,
        skin: float | None = None,
    ) -> Moved:
        """Walks a character: it slides along walls, climbs steps and slopes, and keeps to the ground.

        `up` is by default the last axis, and `max_slope`, in radians, is 50 degrees. `step_height` and
        `snap_distance` are 1/5 of the shape's longest side, and the `skin` that it keeps clear is 1/200.
        """
        dimension = self.dimension
        start = poses("pose", pose, dimension)
        upward = argument("up", np.eye(dimension)[-1] if up is None else up, dimension)
        batch = Batch(start, argument("displacement", displacement, dimension), upward)
        gait = (
            number("max_slope", max_slope),
            number("step_height", step_height),
            number("snap_distance", snap_distance),
            number("skin", skin),
        )
        table = self._probe().move_and_slide(batch.count, as_shape("shape", shape), batch.stacks, gait)
        end = np.broadcast_to(start.array, (*batch.shape, dimension + 1, dimension + 1)).copy()
        end[..., :-1, -1] = table[:, :dimension].reshape(*batch.shape, dimension)
        return Moved._read(table, batch.shape, dimension, pose=end)


class Filtered(View):
    __slots__ = ("_exclude", "_groups", "_scene")

    def __init__(self, scene: View, groups: int, exclude: Sequence[int]) -> None:
        self._scene, self._groups, self._exclude, self._dimension = scene, groups, exclude, scene.dimension

    def _probe(self) -> _native.Probe:
        return self._scene._probe().filtered(self._groups, self._exclude)

    def __repr__(self) -> str:
        return f"<View of {self._scene!r}: groups {self._groups:#x}, without {self._exclude}>"
