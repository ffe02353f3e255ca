"""Robots: plain descriptions, and reading them from files."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Batch, Floats, argument, finite
from ._mesh import FileName, Mesh, ShapeLike, as_shape
from ._pickling import Saved
from ._shape import Shape
from ._shapes import Box, Capsule, Cylinder, Ellipsoid, Hull, Sphere

Vector: TypeAlias = Sequence[float] | Floats

_PRIMITIVES = (Box, Sphere, Cylinder, Capsule, Ellipsoid, Hull)


@dataclass(frozen=True, match_args=False)
class Collider:
    """A box, sphere, cylinder, capsule, ellipsoid, hull or solid mesh in a link's frame, as in URDF."""

    shape: ShapeLike
    _: KW_ONLY
    xyz: Vector = (0.0, 0.0, 0.0)
    rpy: Vector = (0.0, 0.0, 0.0)


@dataclass(frozen=True, match_args=False)
class Link:
    """A rigid part. One that `has_visual` and no collider is warned of.

    One that `is_world` is the surroundings, as in MJCF. It and each tree of links that hangs from it count as
    robots of their own, so the self clearance does not hold between them.
    """

    name: str
    colliders: Sequence[Collider] = ()
    _: KW_ONLY
    has_visual: bool = False
    is_world: bool = False


@dataclass(frozen=True, match_args=False)
class Joint:
    """How `child` hangs from `parent`: fixed, revolute, prismatic, planar, floating or ball.

    Its `axis` is x unless given, or z for a planar joint. With `mimic`, which is
    `(leader, multiplier, offset)`, it has no value of its own.
    """

    name: str
    kind: str
    parent: str
    child: str
    _: KW_ONLY
    xyz: Vector = (0.0, 0.0, 0.0)
    rpy: Vector = (0.0, 0.0, 0.0)
    axis: Vector | None = None
    limits: tuple[float, float] | None = None
    mimic: tuple[str, float, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Variable:
    """What one value of a configuration stands for."""

    name: str
    limits: tuple[float, float] | None
    is_angle: bool


def variables_of(plain: list[tuple[str, list[float] | None, bool]]) -> tuple[Variable, ...]:
    return tuple(
        Variable(name=name, limits=(ends[0], ends[1]) if ends else None, is_angle=is_angle)
        for name, ends, is_angle in plain
    )


def _plain_collider(link: str, collider: Collider) -> tuple[Any, ...]:
    shape, origin = collider.shape, (collider.xyz, collider.rpy)
    if isinstance(shape, Mesh):
        return "mesh", [], shape, origin
    if not isinstance(shape, _PRIMITIVES) or shape.dimension != 3:
        kinds = "a box, sphere, cylinder, capsule, ellipsoid, hull or mesh"
        raise ValueError(f"a collider of {link} must be {kinds} in space")
    kind = next(kind for kind in _PRIMITIVES if isinstance(shape, kind))
    return kind.__name__.lower(), np.hstack([*shape._state().values()]).ravel().tolist(), None, origin


def _shape_of(kind: str, sizes: list[float], mesh: _native.Shape | None) -> Shape:
    if mesh is not None:
        return Mesh._of(mesh)
    if kind == "box":
        return Box(half_extents=sizes)
    if kind == "sphere":
        return Sphere(sizes[0])
    if kind == "ellipsoid":
        return Ellipsoid(sizes)
    if kind == "hull":
        return Hull(np.reshape(sizes, (-1, 3)))
    return (Cylinder if kind == "cylinder" else Capsule)(sizes[0], half_height=sizes[1])


def _vectors(owner: str, **vectors: Vector) -> dict[str, Any]:
    return {name: tuple(finite(f"{name} of {owner}", vector, 3).tolist()) for name, vector in vectors.items()}


def _own_link(link: Link) -> Link:
    owner = f"a collider of {link.name}"
    colliders = (
        Collider(as_shape(owner, it.shape), **_vectors(owner, xyz=it.xyz, rpy=it.rpy))
        for it in link.colliders
    )
    return replace(link, colliders=tuple(colliders))


def _own_joint(joint: Joint) -> Joint:
    usual = (0.0, 0.0, 1.0) if joint.kind == "planar" else (1.0, 0.0, 0.0)
    axis = usual if joint.axis is None else joint.axis
    return replace(joint, **_vectors(joint.name, xyz=joint.xyz, rpy=joint.rpy, axis=axis))


class Robot(Saved):
    """Links, the joints that make them a tree, and the pairs that may touch. A `Checker` answers the queries.

    With `allow_adjacent`, the neighbours of each joint may touch too. `locked` values are no part of a
    configuration. `groups` list joints, and each of `states` is `(name, group, values)`. A `virtual_joint` is
    `(name, kind)`, `differential_drives` are planar joints that cannot slide sideways, and `notes`
    become warnings.
    """

    __slots__ = (
        "__weakref__",
        "_allow_adjacent",
        "_allowed",
        "_joints",
        "_links",
        "_name",
        "_named",
        "_native",
        "_variables",
    )

    def __init__(
        self,
        name: str,
        links: Iterable[Link],
        joints: Iterable[Joint],
        *,
        allowed: Iterable[tuple[str, str]] = (),
        allow_adjacent: bool = True,
        locked: Mapping[str, float] | None = None,
        groups: Mapping[str, Sequence[str]] | None = None,
        states: Iterable[tuple[str, str, Mapping[str, float]]] = (),
        virtual_joint: tuple[str, str] | None = None,
        differential_drives: Iterable[str] = (),
        notes: Iterable[str] = (),
    ) -> None:
        named: dict[str, Any] = {
            "locked": dict(locked or {}),
            "groups": {group: tuple(members) for group, members in (groups or {}).items()},
            "states": tuple((state, group, dict(values)) for state, group, values in states),
            "virtual_joint": virtual_joint,
            "differential_drives": tuple(differential_drives),
            "notes": tuple(notes),
        }
        self._named = named
        self._name, self._allow_adjacent = name, allow_adjacent
        self._links, self._joints = tuple(map(_own_link, links)), tuple(map(_own_joint, joints))
        self._allowed = tuple((a, b) for a, b in allowed)
        plain_links = [
            (it.name, [_plain_collider(it.name, each) for each in it.colliders], it.has_visual, it.is_world)
            for it in self._links
        ]
        plain_joints = [
            ((it.name, it.kind, it.parent, it.child), (it.xyz, it.rpy), it.axis, it.limits, it.mimic)
            for it in self._joints
        ]
        plain_named = (
            [*named["locked"].items()],
            [*named["groups"].items()],
            [(state, group, [*values.items()]) for state, group, values in named["states"]],
            virtual_joint,
            named["differential_drives"],
            named["notes"],
        )
        self._native = _native.Robot(
            (name, plain_links, plain_joints, self._allowed, allow_adjacent, plain_named)
        )
        self._variables = variables_of(self._native.variables())

    @property
    def name(self) -> str:
        """Its name."""
        return self._name

    @property
    def links(self) -> tuple[Link, ...]:
        """Its links, in the order of `link_poses`."""
        return self._links

    @property
    def joints(self) -> tuple[Joint, ...]:
        """Its joints."""
        return self._joints

    @property
    def variables(self) -> tuple[Variable, ...]:
        """What each value of a configuration stands for."""
        return self._variables

    @property
    def warnings(self) -> list[str]:
        """What a user should be told, such as that a link has no collision geometry."""
        return self._native.warnings()

    def configuration(self, values: Mapping[str, float]) -> Floats:
        """The configuration with these named values. Each must be known, and none may be missing."""
        return np.array(self._native.configuration([*values.items()]))

    @property
    def groups(self) -> tuple[str, ...]:
        """The names of its groups."""
        return tuple(self._named["groups"])

    @property
    def states(self) -> tuple[str, ...]:
        """The names of its states."""
        return tuple(dict.fromkeys(name for name, _, _ in self._named["states"]))

    def group(self, name: str) -> list[int]:
        """The places in a configuration of the values of a group."""
        return self._native.group(name)

    def state(self, name: str) -> dict[str, float]:
        """The values of a named state. Where groups disagree on one name, ask for `GROUP/NAME`."""
        return dict(self._native.state(name))

    def locked(self, values: Mapping[str, float]) -> Robot:
        """The robot with these joints held, so that they are no part of a configuration."""
        return _robot_of(self._native.locked([*values.items()], None))

    def only_group(self, name: str, rest: Mapping[str, float]) -> Robot:
        """The robot with all joints outside a group held. `rest` has their values, and may have others."""
        return _robot_of(self._native.locked([*rest.items()], name))

    def on_virtual_joint(self) -> Robot:
        """The robot on its SRDF's planar or floating virtual joint, if it has one. Its values come first."""
        return _robot_of(self._native.on_virtual_joint())

    def srdf(self, *, samples: int = 10_000, proven_only: bool = True, allow_at_zero: bool = False) -> str:
        """The text that `styk srdf` writes. Its warnings are issued."""
        text, messages = self._native.srdf(samples, proven_only, allow_at_zero)
        for message in messages:
            warnings.warn(message, stacklevel=2)
        return text

    def link_poses(self, configuration: ArrayLike) -> Floats:
        """The pose of each of `links` in the root link's frame, with the shape (..., links, 4, 4)."""
        batch = Batch(argument("configuration", configuration, len(self.variables)))
        return self._native.link_poses(batch.count, batch.stacks[0]).reshape(
            *batch.shape, len(self._links), 4, 4
        )

    def _state(self) -> dict[str, Any]:
        return {
            "name": self._name,
            "links": self._links,
            "joints": self._joints,
            "allowed": self._allowed,
            "allow_adjacent": self._allow_adjacent,
            **{keyword: value for keyword, value in self._named.items() if value},
        }

    def __repr__(self) -> str:
        return f"<Robot {self._name!r}: {len(self._links)} links, {len(self.variables)} variables>"


def _robot_of(plain: tuple[Any, ...]) -> Robot:
    name, links, joints, allowed, adjacent, (locked, groups, states, virtual_joint, drives, notes) = plain
    return Robot(
        name,
        [
            Link(
                link,
                [Collider(_shape_of(*shape), xyz=xyz, rpy=rpy) for *shape, (xyz, rpy) in colliders],
                has_visual=visual,
                is_world=is_world,
            )
            for link, colliders, visual, is_world in links
        ],
        [
            Joint(*names, xyz=xyz, rpy=rpy, axis=axis, limits=tuple(limits) if limits else None, mimic=mimic)
            for names, (xyz, rpy), axis, limits, mimic in joints
        ],
        allowed=allowed,
        allow_adjacent=adjacent,
        locked=dict(locked),
        groups=dict(groups),
        states=[(state, group, dict(values)) for state, group, values in states],
        virtual_joint=virtual_joint,
        differential_drives=drives,
        notes=notes,
    )


def _file_or_text(source: FileName) -> tuple[FileName, str | None]:
    is_text = isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("<")
    return ("", str(source)) if is_text else (source, None)


def load_robot(
    urdf: FileName,
    srdf: FileName | None = None,
    *,
    package_path: FileName | Iterable[FileName] = (),
    moving_base: str | None = None,
    xacro_args: Mapping[str, object] | None = None,
    collada_unit: str | None = None,
    gltf_up: str | None = None,
    lock: Mapping[str, float] | None = None,
) -> Robot:
    """Reads URDF, xacro or MJCF, with its meshes. The SRDF's pairs may touch, or with none adjacent links.

    In place of either path there may be the file's text. `package://` is looked for in `package_path`, ROS's
    variables and the folders above the file. A `moving_base` is planar or floating; its values come first,
    named as in `base/x`. `collada_unit` is apply or ignore, and `gltf_up` is y or z. The robot's warnings
    are issued.
    """
    folders = [package_path] if isinstance(package_path, str | os.PathLike) else list(package_path)
    files = _file_or_text(urdf), None if srdf is None else _file_or_text(srdf)
    arguments = [(name, str(value)) for name, value in (xacro_args or {}).items()]
    named = arguments, [*(lock or {}).items()]
    robot = _robot_of(_native.read_urdf(*files, folders, moving_base, (collada_unit, gltf_up), named))
    for message in robot.warnings:
        warnings.warn(message, stacklevel=2)
    return robot
