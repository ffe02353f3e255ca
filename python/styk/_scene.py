"""Many bodies."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._answers import SPACE, ContactColumns, DistanceColumns, answer, column
from ._arrays import Batch, Floats, Integers, Stacked, finite, floats, integers, native, number
from ._grids import HeightField, Voxels, as_edited, flags, for_each, rows
from ._mesh import ShapeLike, as_shape
from ._pickling import Saved
from ._poses import PoseLike, poses
from ._shape import Shape
from ._view import ALL_GROUPS, Filtered, View

#: Answers carry a body's number as a double. This leaves room to count on.
_MOST_NUMBERS = 2**52


@answer
class ClosestPair(DistanceColumns):
    """The attributes of a `Distance` between the bodies `body_a` and `body_b`."""

    body_a: int = column(int)
    body_b: int = column(int)


@answer
class Step:
    """The pairs in contact now, those of them that are new, and those of the step before that are gone."""

    pairs: Integers
    began: Integers
    ended: Integers


@answer
class _InScene:
    body_a: Integers = column(int)
    body_b: Integers = column(int)
    manifold: Integers = column(int)
    id: Integers = column(int)


@answer
class LastingContacts(ContactColumns, _InScene):
    """Contact points as in `Contacts`, a row for each, with the normal from `body_a` to `body_b`.

    Within a pair, `manifold` and `id` last as long as the manifold and the point do. `impulse` is what
    `Scene.set_impulses` stored for the point, and zero for a new one.
    """

    impulse: Floats = column(float, SPACE)


@answer
class ContactStep(Step):
    """A `Step`, and the `contacts` of its pairs."""

    contacts: LastingContacts


def _bits(name: str, value: int) -> int:
    return int(integers(name, value, np.uint32))


def _number(body: int) -> int:
    return int(integers("body", body, np.uintp))


def _other(other: Scene | None) -> Any:
    return None if other is None else native("other", other, Scene)


class Scene(View, Saved):
    """Bodies with a tree over them. A body is a number, counted from 0 and never given out twice.

    Lists of pairs are sorted rows. Any number of threads can query at once, but none may edit meanwhile.
    """

    __slots__ = ("_native", "_next", "_shapes", "_whole")

    def __init__(self, *, dimension: int = 3) -> None:
        if dimension not in (2, 3):
            raise ValueError(f"dimension must be 2 or 3, not {dimension}")
        self._dimension = operator.index(dimension)
        self._native = _native.Scene(dimension == 2)
        self._whole = _native.Probe(self._native)
        #: `None` for a grid that has been edited since its shape was last asked for.
        self._shapes: dict[int, Shape | None] = {}
        self._next = 0

    def __len__(self) -> int:
        return len(self._shapes)

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(self._shapes))

    def __contains__(self, body: object) -> bool:
        return body in self._shapes

    def insert(self, shape: ShapeLike, pose: PoseLike = None) -> Stacked:
        """Adds a body and gives its number. A stack of poses adds one at each, sharing the geometry."""
        shape, batch, first = as_shape("shape", shape), Batch(poses("pose", pose, self.dimension)), self._next
        self._native.insert(batch.count, first, shape, batch.stacks[0])
        self._next += batch.count
        self._shapes.update(dict.fromkeys(range(first, self._next), shape))
        return np.arange(first, self._next).reshape(batch.shape) if batch.shape else first

    def remove(self, body: int) -> None:
        """Takes a body out. The next step reports that its pairs ended."""
        body = _number(body)
        self._native.remove(body)
        del self._shapes[body]

    def set_pose(self, body: ArrayLike, pose: PoseLike) -> None:
        """Moves a body, or an array of them to as many poses. After an error none has moved."""
        if self._native.plain_set_pose(body, pose):
            return
        bodies, matrices = integers("body", body, np.uintp, stacked=True), poses("pose", pose, self.dimension)
        if matrices.batch_shape not in ((), bodies.shape):
            raise ValueError(
                f"pose is a stack of {matrices.batch_shape}, but body has the shape {bodies.shape}"
            )
        self._native.set_poses(bodies.ravel(), matrices.stack(bodies.shape))

    def set_shape(self, body: int, shape: ShapeLike) -> None:
        """Gives a body another shape. Its number, pose, groups and ignored pairs stay."""
        body, shape = _number(body), as_shape("shape", shape)
        self._native.set_shape(body, shape)
        self._shapes[body] = shape

    def set_voxels(self, body: int, cells: ArrayLike, filled: ArrayLike = True) -> None:
        """Fills or empties a cell of a body's `Voxels`, or a stack of cells, in place."""
        own = rows("cells", cells, np.int32, 3)
        self._native.set_voxels(self._editing(body), own, for_each(cells, "filled", flags("filled", filled)))

    def set_heights(self, body: int, places: ArrayLike, heights: ArrayLike) -> None:
        """Changes the height at a `[row, column]` of a body's `HeightField`, or at a stack of them."""
        own, values = rows("places", places, np.uintp, 2), finite("heights", heights, stacked=True)
        self._native.set_heights(self._editing(body), own, for_each(places, "heights", values))

    def set_holes(self, body: int, cells: ArrayLike, holes: ArrayLike = True) -> None:
        """Opens or closes the cell at a `[row, column]` of a body's `HeightField`, or a stack of cells."""
        own = rows("cells", cells, np.uintp, 2)
        self._native.set_holes(self._editing(body), own, for_each(cells, "holes", flags("holes", holes)))

    def _editing(self, body: int) -> int:
        if isinstance(self._shapes.get(body := _number(body)), HeightField | Voxels):
            self._shapes[body] = None
        return body

    def set_groups(self, body: int, *, member_of: int = ALL_GROUPS, mask: int = ALL_GROUPS) -> None:
        """Sets 32 bits of groups. Two bodies form a pair only if each is in a group of the other's mask."""
        self._native.set_groups(_number(body), _bits("member_of", member_of), _bits("mask", mask))

    def set_ignored(self, a: int, b: int, ignored: bool = True) -> None:
        """Leaves the pair out of every list of pairs, or lets it in again."""
        self._native.set_ignored(_number(a), _number(b), ignored)

    def shape(self, body: int) -> Shape:
        """A body's shape."""
        if (body := _number(body)) not in self._shapes:
            raise ValueError(f"body {body} is not in this scene")
        if (shape := self._shapes[body]) is None:
            shape = self._shapes[body] = as_edited(self._native.shape(body))
        return shape

    def pose(self, body: int) -> Floats:
        """A copy of a body's pose."""
        return np.reshape(self._native.matrix(_number(body)), (self.dimension + 1, -1))

    def view(self, *, groups: int = ALL_GROUPS, exclude: ArrayLike = ()) -> View:
        """The bodies that are in one of these groups, without a few. It sees later edits."""
        excluded = integers("exclude", exclude, np.uintp, stacked=True).ravel().tolist()
        return Filtered(self, _bits("groups", groups), excluded)

    def _probe(self) -> _native.Probe:
        return self._whole

    def refresh(self) -> None:
        """Updates the tree now, on all cores. Otherwise the next query does, on one."""
        self._native.refresh()

    def colliding_pairs(self, other: Self | None = None, *, distance: float = 0.0) -> Integers:
        """Every pair that meets or is within `distance`: of this scene, or of a body here and one of `other`.

        Between two scenes, masks and ignored pairs play no part.
        """
        if other is None:
            return self._native.pairs(distance, False)
        return self._native.pairs_with(_other(other), distance)

    def any_collision(self, other: Self | None = None) -> bool:
        """Whether there are any `colliding_pairs`. It stops at the first."""
        return self._native.any_pair(_other(other))

    def candidate_pairs(self, *, distance: float = 0.0) -> Integers:
        """The broad phase alone: the pairs whose aligned boxes are within `distance` along every axis."""
        return self._native.pairs(distance, True)

    def closest_pair(self, other: Self | None = None) -> ClosestPair | None:
        """The pair at the least distance, among those that `colliding_pairs` looks at, if there is any."""
        table = self._native.closest_pair(_other(other))
        return ClosestPair._read(table, (), self.dimension) if len(table) else None

    def step(self, *, distance: float = 0.0) -> Step:
        """The colliding pairs, and which began and ended since the last step. Unedited pairs cost no test."""
        pairs, began, ended = self._native.step(distance)
        return Step(pairs=pairs, began=began, ended=ended)

    def step_contacts(
        self, *, max_distance: float | None = None, accuracy: float | None = None
    ) -> ContactStep:
        """A `step` that also finds the contacts, with the options of `styk.contacts`, on all cores.

        A pair's contacts are kept while they are right to the `accuracy`, so set that to your solver's slop.
        """
        options = number("accuracy", accuracy), number("max_distance", max_distance)
        (pairs, began, ended), table = self._native.step_contacts(options)
        contacts = LastingContacts._read(table, self.dimension)
        return ContactStep(pairs=pairs, began=began, ended=ended, contacts=contacts)

    def set_impulses(self, impulses: ArrayLike) -> None:
        """Stores a vector for each of the last step's contacts, which later steps give back."""
        self._native.set_impulses(finite("impulses", impulses, None, self.dimension))

    def _state(self) -> dict[str, Any]:
        bodies = self._native.bodies()
        return {
            "dimension": self.dimension,
            "next": self._next,
            "bodies": bodies,
            "shapes": [self.shape(body) for body in bodies],
            "poses": np.array([self._native.matrix(body) for body in bodies]),
            "groups": [self._native.groups(body) for body in bodies],
            "ignored": self._native.ignored_pairs().tolist(),
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        scene = cls(dimension=state["dimension"])
        scene._next = operator.index(state["next"])
        if not 0 <= scene._next <= _MOST_NUMBERS:
            raise ValueError("the next body's number is out of range")
        for body, shape, pose, groups in zip(
            *map(state.__getitem__, ("bodies", "shapes", "poses", "groups")), strict=True
        ):
            if body in scene or not body < scene._next:
                raise ValueError(f"the number of body {body} is given out twice")
            matrix = floats("pose", [pose], 1, (scene.dimension + 1) ** 2)
            scene._native.insert(1, body, shape, ("pose", matrix, None))
            scene._native.set_groups(body, *groups)
            scene._shapes[body] = shape
        for a, b in state["ignored"]:
            scene._native.set_ignored(a, b, True)
        return scene

    def __repr__(self) -> str:
        return f"<Scene: {len(self)} bodies in {self.dimension}D>"
