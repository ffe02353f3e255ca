"""Robots among obstacles."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._answers import Answer, Listing, answer, column, named
from ._arrays import (
    Batch,
    Floats,
    Integers,
    Stack,
    Stacked,
    argument,
    count,
    finite,
    floats,
    integers,
    native,
    number,
)
from ._mesh import ShapeLike, as_shape
from ._pickling import Saved
from ._poses import PoseLike, one_pose
from ._robot import Robot, Variable, variables_of
from ._shape import Shape
from ._shapes import Point
from ._trajectory import Trajectory

#: An array of the shape (..., waypoints, variables), or a list of paths of any lengths.
Paths: TypeAlias = ArrayLike | Sequence[ArrayLike]
_Waypoints: TypeAlias = tuple[Stack, NDArray[np.uintp]]
#: A shape, or a sensor's points with their radius, or cells with their size.
_Body: TypeAlias = Shape | tuple[NDArray[Any], float]

#: In place of the link that carries an object, this marks a moving obstacle.
_MOVING = "\0moving"


@answer
class Clearance(Answer):
    """The nearest tested pair: their names (an obstacle second), nearest points, and bounds that hold.

    An overlap is minus its depth. `gradient` is the derivative of `distance` by each variable. With no pair
    to test, the distance is infinite.
    """

    distance: Stacked = column()
    lower: Stacked = column()
    upper: Stacked = column()
    between: Stacked = column(str, 2)
    points: Floats = column(float, 2, 3)
    normal: Floats = column(float, 3)
    gradient: Floats


@answer
class Distances(Listing):
    """The pairs of shapes within a margin, a row for each. An overlap is minus its depth.

    `query` is the place in the batch of `batch_shape`, flattened. `between` has their names, an obstacle
    second, and `parts` says which shape of each it is. `gradient` is the derivative of `distance` by each
    variable. For a motion, a pair is nearest at `time`, and `gradient[:, 0]` is by the start and
    `gradient[:, 1]` by the end.
    """

    query: Integers = column(int)
    between: Stacked = column(str, 2)
    parts: Integers = column(int, 2)
    distance: Floats = column()
    lower: Floats = column()
    upper: Floats = column()
    time: Floats = column()
    points: Floats = column(float, 2, 3)
    normal: Floats = column(float, 3)
    gradient: Floats
    batch_shape: tuple[int, ...]


@answer
class Outcome(Answer):
    """What a motion or a path comes to. Only `free` says that all of it is safe.

    Otherwise it is proven free before `time`, from 0 to 1 along the motion numbered `segment`. If `hit`, the
    rest is the contact there; if not, the work limit was reached. A free path has an infinite time and
    segment -1. With `short_way`, all this is for continuous joints that go the short way round.
    """

    free: Stacked = column(bool)
    hit: Stacked = column(bool)
    short_way: Stacked = column(bool)
    segment: Stacked = column(int)
    time: Stacked = column()
    distance: Stacked = column()
    between: Stacked = column(str, 2)
    points: Floats = column(float, 2, 3)
    normal: Floats = column(float, 3)


@answer
class LeastClearance(Answer):
    """Where a path comes nearest to a contact. No tested pair is ever nearer than `lower`.

    An overlap counts as 0, whatever its depth. `short_way` is as in `Outcome`.
    """

    distance: Stacked = column()
    lower: Stacked = column()
    segment: Stacked = column(int)
    time: Stacked = column()
    between: Stacked = column(str, 2)
    points: Floats = column(float, 2, 3)
    short_way: Stacked = column(bool)


class Checker(Saved):
    """Robots, what they carry and their obstacles. In a motion, every variable changes at a constant rate.

    A pair within `clearance` collides; within one robot and what it carries, `self_clearance` takes its place
    if given. A pass within `tolerance` (by default 1e-6) of that may count as a contact. A motion is
    undecided after `max_steps`, by default a million. If no pair is tested, a query that could say "free"
    raises a `ValueError`.

    If a continuous joint makes a step of more than half a turn, the motion must be free both as written and
    the short way round, unless `wrap` is "never" or "short".
    """

    __slots__ = ("__weakref__", "_native", "_objects", "_robots", "_rules", "_settings", "_width")

    def __init__(
        self,
        robot: Robot,
        base: PoseLike = None,
        *,
        clearance: float = 0.0,
        self_clearance: float | None = None,
        tolerance: float | None = None,
        self_collision: bool = True,
        max_steps: int | None = None,
        wrap: str | None = None,
    ) -> None:
        pose = one_pose("base", base)
        self._native = _native.Checker(native("robot", robot, Robot), pose.stack())
        self._native.configure(
            clearance, self_clearance, tolerance, self_collision, count("max_steps", max_steps), wrap
        )
        self._settings = dict(
            clearance=clearance,
            self_clearance=self_clearance,
            tolerance=tolerance,
            self_collision=self_collision,
            max_steps=max_steps,
            wrap=wrap,
        )
        self._robots: list[tuple[str, Robot | None, Floats]] = [("", robot, pose.array)]
        self._objects: dict[str, tuple[str | None, _Body, Floats]] = {}
        # For each sorted pair, the method that made its rule, and the arguments after the names.
        self._rules: dict[tuple[str, str], tuple[Any, ...]] = {}
        self._width = len(robot.variables)

    @property
    def variables(self) -> tuple[Variable, ...]:
        """What each value of a configuration stands for."""
        return variables_of(self._native.variables())

    @property
    def limits(self) -> Floats:
        """Two rows, of each variable's least and greatest value. They are infinite where it has none."""
        return np.reshape([each.limits or (-math.inf, math.inf) for each in self.variables], (-1, 2)).T

    def add_robot(self, prefix: str, robot: Robot, base: PoseLike = None) -> int:
        """Adds a robot and gives its number. Its names get the `prefix`, and its values follow the others."""
        pose = one_pose("base", base)
        number = self._native.add_robot(prefix, native("robot", robot, Robot), pose.stack())
        self._robots.append((prefix, robot, pose.array))
        self._width += len(robot.variables)
        return number

    def set_base(self, robot: int, base: PoseLike) -> None:
        """Puts the root link of the robot with this number somewhere else. The first robot's is 0."""
        robot, pose = int(integers("robot", robot, np.uintp)), one_pose("base", base)
        self._native.set_base(robot, pose.stack())
        self._robots[robot] = (*self._robots[robot][:2], pose.array)

    def add_obstacle(self, name: str, shape: ShapeLike, pose: PoseLike = None) -> None:
        """Adds a body that stands still. A closed mesh is solid unless it was made with `solid=False`."""
        self._add(name, None, shape, pose)
        self._warn_about(name)

    def add_moving_obstacle(self, name: str, shape: ShapeLike) -> None:
        """Adds an obstacle whose pose is in six more variables, which `Trajectory.through_poses` gives.

        It is tested against robots and what they carry, and not against other obstacles.
        """
        own = as_shape("shape", shape)
        self._native.add_moving_obstacle(name, own)
        # A pickle adds robots and moving obstacles again in this order, which is that of their variables.
        self._robots.append((name, None, np.eye(4)))
        self._objects[name] = _MOVING, own, np.eye(4)
        self._width += 6
        self._warn_about(name)

    def attach(self, name: str, link: str, shape: ShapeLike, pose: PoseLike = None) -> None:
        """Fixes a body to a link, at `pose` in its frame. Use `allow` for the fingers that hold it."""
        self._add(name, link, shape, pose)
        self._warn_about(name)

    def _add(self, name: str, link: str | None, given: ShapeLike, at: PoseLike) -> None:
        shape, pose = as_shape("shape", given), one_pose("pose", at)
        self._native.add(name, link, shape, pose.stack())
        self._objects[name] = link, shape, pose.array

    def _warn_about(self, name: str) -> None:
        if note := self._native.obstacle_warning(name):
            warnings.warn(note, stacklevel=3)

    def set_shape(self, name: str, shape: ShapeLike) -> None:
        """Gives an obstacle or an attached object another shape. It keeps its pose and its pairs' rules."""
        self._set_shape(name, as_shape("shape", shape))
        self._warn_about(name)

    def _set_shape(self, name: str, shape: Shape) -> None:
        self._native.set_shape(name, shape)
        link, _, pose = self._objects[name]
        self._objects[name] = link, shape, pose

    def set_points(self, name: str, points: ArrayLike, radius: float, pose: PoseLike = None) -> None:
        """Makes an obstacle of a sensor's points, each a ball of this `radius`, with the sensor at `pose`.

        Call it for each frame: an obstacle of that name is replaced, and keeps its pairs' rules. `points` has
        the shape (..., 3) and may be empty. Those with a NaN or an infinity are passed over.
        """
        rows, radius, own = _sensor_points(points).copy(), number("radius", radius), one_pose("pose", pose)
        self._native.set_points(name, rows, radius, own.stack())
        self._objects[name] = None, (rows, radius), own.array

    def set_voxels(self, name: str, cells: ArrayLike, size: float, pose: PoseLike = None) -> None:
        """As `set_points`, for the occupied cells of a map. They are numbered as for `Voxels`."""
        rows = integers("cells", cells if np.size(cells) else np.empty((0, 3), int), np.int32, None, 3)
        size, own = number("size", size), one_pose("pose", pose)
        self._native.set_voxels(name, rows, size, own.stack())
        self._objects[name] = None, (rows, size), own.array

    def filter_points(
        self, configuration: ArrayLike, points: ArrayLike, padding: float, pose: PoseLike = None
    ) -> Floats:
        """Those of a sensor's points that are farther than `padding` from the robot and its loads, as rows.

        The arguments are as for `set_points`. `padding` should exceed the radius plus the clearance.
        """
        values, own = finite("configuration", configuration, self._width).tolist(), one_pose("pose", pose)
        return self._native.filter_points(
            values, _sensor_points(points), number("padding", padding), own.stack()
        )

    def set_pose(self, name: str, pose: PoseLike) -> None:
        """Moves an obstacle in the world, or an attached object in its link's frame."""
        own = one_pose("pose", pose)
        self._native.set_pose(name, own.stack())
        self._objects[name] = (*self._objects[name][:2], own.array)

    def remove(self, name: str) -> None:
        """Takes an obstacle or an attached object away, with the rules for its pairs."""
        self._native.remove(name)
        del self._objects[name]
        self._rules = {pair: rule for pair, rule in self._rules.items() if name not in pair}

    def allow(self, a: str, b: str) -> None:
        """Lets two links, attached objects or obstacles touch."""
        self._set_rule(a, b, "allow")

    def forbid(self, a: str, b: str) -> None:
        """Has a pair tested, whatever `allow`, the robot's description or `self_collision` say."""
        if self._rules.get((min(a, b), max(a, b)), ("",))[0] != "require_pair_clearance":
            self._set_rule(a, b, "forbid")

    def require_pair_clearance(self, a: str, b: str, clearance: float) -> None:
        """Has a pair tested, as `forbid` does, with a clearance of its own."""
        self._set_rule(a, b, "require_pair_clearance", number("clearance", clearance))

    def allow_resting(self, a: str, b: str, sink: ArrayLike = (0, 0, -0.001)) -> None:
        """Lets a link or an attached object rest on an obstacle, but not pass through it.

        For this pair alone, the obstacle is moved by `sink` in the world and no clearance is required.
        """
        self._set_rule(a, b, "allow_resting", finite("sink", sink, 3).tolist())

    def _set_rule(self, a: str, b: str, method: str, *arguments: object) -> None:
        getattr(self._native, method)(a, b, *arguments)
        self._rules[min(a, b), max(a, b)] = (method, *arguments)

    def _batch(self, **configurations: ArrayLike) -> Batch:
        return Batch(*(argument(name, value, self._width) for name, value in configurations.items()))

    def collides(self, configuration: ArrayLike) -> Stacked:
        """Whether any tested pair touches. False is proven, the rounding of the kinematics included."""
        if (found := self._native.plain_collides(configuration)) is not None:
            return found
        batch = self._batch(configuration=configuration)
        return batch.flags(self._native.collides(batch.count, batch.stacks[0]))

    def colliding_pair(self, configuration: ArrayLike) -> Stacked:
        """The names of one pair that collides, or `None`. A batch gives an array with two for each."""
        batch = self._batch(configuration=configuration)
        table, names = self._native.colliding_pair(batch.count, batch.stacks[0])
        return named(table.reshape(*batch.shape, 2), names)

    def colliding_pairs(self, configuration: ArrayLike) -> Stacked:
        """The names of all pairs that collide, as a sorted list. A batch gives an array of lists."""
        batch = self._batch(configuration=configuration)
        lists = self._native.colliding_pairs(batch.count, batch.stacks[0])
        return np.fromiter(lists, object, batch.count).reshape(batch.shape) if batch.shape else lists[0]

    def clearance(self, configuration: ArrayLike) -> Clearance:
        """The nearest of the tested pairs. The required clearance plays no part."""
        batch = self._batch(configuration=configuration)
        (table, names), gradients = self._native.clearance(batch.count, batch.stacks[0])
        gradient = gradients.reshape(*batch.shape, self._width)
        return Clearance._read(table, batch.shape, 3, names, gradient=gradient)

    def distances(self, configuration: ArrayLike, margin: float) -> Distances:
        """Every tested pair of shapes whose signed distance is at most `margin`, with its gradient.

        An infinite margin gives the same rows in every configuration. The required clearance plays no part.
        """
        batch = self._batch(configuration=configuration)
        (table, names), rates = self._native.distances(batch.count, batch.stacks[0], number("margin", margin))
        gradient = rates.reshape(len(table), self._width)
        return Distances._read(table, 3, names, gradient=gradient, batch_shape=batch.shape)

    def motion_distances(
        self, start: ArrayLike, end: ArrayLike, margin: float, *, accuracy: float = 1e-4
    ) -> Distances:
        """As `distances`, with each pair's least distance during the motion, and its gradient in both ends.

        No moment is nearer by more than `accuracy`. Only where shapes that are not convex overlap is the
        deepest moment sought by samples, and `lower` is then minus infinity.
        """
        batch, lengths = (
            self._batch(start=start, end=end),
            (number("margin", margin), number("accuracy", accuracy)),
        )
        (table, names), rates = self._native.motion_distances(
            batch.count, batch.stacks[0], batch.stacks[1], *lengths
        )
        gradient = rates.reshape(len(table), 2, self._width)
        return Distances._read(table, 3, names, gradient=gradient, batch_shape=batch.shape)

    def link_pose(self, configuration: ArrayLike, name: str) -> Floats:
        """The pose in the world of a link or an attached object, with the shape (..., 4, 4)."""
        batch = self._batch(configuration=configuration)
        return self._native.link_pose(batch.count, batch.stacks[0], name).reshape(*batch.shape, 4, 4)

    def jacobian(self, configuration: ArrayLike, name: str, point: ArrayLike = (0, 0, 0)) -> Floats:
        """The geometric Jacobian of a link or an attached object, with the shape (..., 6, variables).

        Its rows are the velocity of `point`, which is given in the link's frame, and then the angular
        velocity. Both are along the world's axes.
        """
        batch, place = self._batch(configuration=configuration), finite("point", point, 3).tolist()
        columns = self._native.jacobian(batch.count, batch.stacks[0], name, place)
        return columns.reshape(*batch.shape, self._width, 6).swapaxes(-1, -2)

    def is_motion_free(self, start: ArrayLike, end: ArrayLike) -> Stacked:
        """Whether the motion is proven free, its ends included. This is the quick test for planners."""
        if (found := self._native.plain_is_motion_free(start, end)) is not None:
            return found
        batch = self._batch(start=start, end=end)
        return batch.flags(self._native.is_motion_free(batch.count, *batch.stacks))

    def first_contact(self, start: ArrayLike, end: ArrayLike) -> Outcome:
        """When a tested pair first touches during the motion."""
        batch = self._batch(start=start, end=end)
        table, names = self._native.first_contact(batch.count, *batch.stacks)
        return Outcome._read(table, batch.shape, 3, names)

    def is_trajectory_free(self, trajectory: Trajectory) -> bool:
        """As `is_motion_free`, for all of a trajectory."""
        return self._native.is_trajectory_free(native("trajectory", trajectory, Trajectory))

    def check_path(self, path: Paths | Trajectory) -> Outcome:
        """The first contact along the motions from each waypoint to the next, for one path or many.

        It also takes one `Trajectory`, and warns where that goes beyond a joint's limits.
        """
        if isinstance(path, Trajectory):
            (table, names), notes = self._native.check_trajectory(path._native)
            for note in notes:
                warnings.warn(note, stacklevel=2)
            return Outcome._read(table, (), 3, names)
        shape, paths = self._paths(path)
        table, names = self._native.check_paths(paths)
        return Outcome._read(table, shape, 3, names)

    def least_clearance(self, path: Paths | Trajectory, *, accuracy: float = 1e-4) -> LeastClearance:
        """The least distance along paths or a trajectory. Between meshes, time grows as 1 / `accuracy`."""
        if isinstance(path, Trajectory):
            table, names = self._native.trajectory_clearance(path._native, accuracy)
            return LeastClearance._read(table, (), 3, names)
        shape, paths = self._paths(path)
        table, names = self._native.least_clearances(paths, accuracy)
        return LeastClearance._read(table, shape, 3, names)

    def _paths(self, path: Any) -> tuple[tuple[int, ...], _Waypoints]:
        """The shape of the batch; all waypoints, and where each path starts among them."""
        if isinstance(path, list | tuple) and path and np.ndim(path[0]) == 2:
            each = [floats(f"path[{index}]", one, None, self._width) for index, one in enumerate(path)]
            shape, rows, lengths = (len(each),), np.concatenate(each), np.array([len(one) for one in each])
            return shape, (("path", rows, None), np.cumsum(np.append(0, lengths), dtype=np.uintp))
        array = floats("path", path, None, self._width, stacked=True)
        paths, length = math.prod(array.shape[:-2]), array.shape[-2]
        starts = (np.arange(paths + 1) * length).astype(np.uintp)
        return array.shape[:-2], (("path", array.reshape(paths * length, self._width), None), starts)

    def _state(self) -> dict[str, Any]:
        return {
            "settings": self._settings,
            "robots": self._robots,
            "objects": self._objects,
            "rules": self._rules,
        }

    @classmethod
    def _from_version_1(cls, state: dict[str, Any]) -> dict[str, Any]:
        return state | {"rules": {(a, b): ("allow",) for a, b in state["allowed"]}}

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        (_, robot, base), *others = state["robots"]
        checker = cls(robot, base, **state["settings"])
        for name, other, base in others:
            if other is None:
                checker.add_moving_obstacle(name, Point())
                checker.set_base(len(checker._robots) - 1, base)
                if state["objects"].get(name, (None,))[0] != _MOVING:
                    checker.remove(name)
            else:
                checker.add_robot(name, other, base)
        for name, (link, body, pose) in state["objects"].items():
            if link == _MOVING:
                checker._set_shape(name, body)
                checker.set_pose(name, pose)
            elif isinstance(body, tuple):
                put = checker.set_points if body[0].dtype.kind == "f" else checker.set_voxels
                put(name, body[0], body[1], pose)
            else:
                checker._add(name, link, body, pose)
        for (a, b), rule in state["rules"].items():
            checker._set_rule(a, b, *rule)
        return checker

    def __repr__(self) -> str:
        robots = ", ".join(repr(robot.name) for _, robot, _ in self._robots if robot is not None)
        return f"<Checker of {robots}: {self._width} variables, {len(self._objects)} objects>"


def _sensor_points(points: ArrayLike) -> Floats:
    """As rows. A masked entry counts as missing, as a NaN does."""
    if np.ma.isMaskedArray(points):
        points = np.ma.filled(np.ma.asarray(points, float), np.nan)
    array = floats("points", points, stacked=True)
    return (floats("points", array, 3, stacked=True) if array.size else array).reshape(-1, 3)
