"""Triangle meshes, and what passes for a shape."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, Integers, finite, integers, read_only
from ._shape import Shape

FileName: TypeAlias = str | os.PathLike[str]


class HasFaces(Protocol):
    """A `trimesh.Trimesh`."""

    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


ShapeLike: TypeAlias = Shape | HasFaces


@dataclass(frozen=True, kw_only=True)
class Layout:
    """A kind of tree. It changes what queries cost, never what they answer.

    `volume` is obb, aabb, sphere, dop14, dop18, dop26, ssv or hull; `arity` is 2, 4 or 8; `build` is
    top-down, largest-child, median or bottom-up.
    """

    volume: str = "obb"
    arity: int = 8
    build: str = "top-down"


def plain_layout(name: str, layout: Layout) -> tuple[str, int, str]:
    if not isinstance(layout, Layout):
        raise TypeError(f"{name} must be a Layout, not {type(layout).__name__}")
    return layout.volume, layout.arity, layout.build


def layout_of(volume: str, arity: int, build: str) -> Layout:
    return Layout(volume=volume, arity=arity, build=build)


@dataclass(frozen=True, kw_only=True)
class MeshReport:
    """Whether a mesh is closed, its volume if so, and what had to be mended to give it an inside."""

    closed: bool
    volume: float | None
    shells: int
    cavities: int
    boundary_edges: int
    non_manifold_edges: int
    reversed_triangles: int
    collapsed_triangles: int
    repeated_triangles: int
    wall_triangles: int
    hole_edges: int
    sheet_triangles: int


class Mesh(Shape):
    """A surface of triangles, from two arrays or from a trimesh object. Any triangles will do.

    What lies wholly inside touches it only if it is `solid`. In a `Checker`, a closed mesh is solid unless
    `solid` is False. One made from a Mesh keeps what that was given.
    """

    def __new__(
        cls,
        vertices: ArrayLike | HasFaces,
        triangles: ArrayLike | None = None,
        *,
        solid: bool | None = None,
        layout: Layout | None = None,
    ) -> Self:
        runs = _native.true_surfaces(vertices) if isinstance(vertices, Mesh) and triangles is None else []
        if solid is None and isinstance(vertices, Mesh):
            solid = _native.mesh_facts(vertices)[3]
        if triangles is None:
            if not hasattr(vertices, "faces"):
                raise TypeError("a Mesh needs vertices and triangles, or an object with vertices and faces")
            vertices, triangles = vertices.vertices, vertices.faces  # type: ignore[union-attr]
        points = finite("vertices", vertices, None, 3)
        corners = integers("triangles", triangles, np.uint32, None, 3)
        built = _native.mesh(points, corners, plain_layout("layout", layout or Layout()))
        if runs:
            built = _native.with_true_surfaces(built, runs)
        return cls._of(built if solid is None else _native.solid_mesh(built, bool(solid)))

    @property
    def vertices(self) -> Floats:
        """A copy of the vertices."""
        return read_only(_native.mesh_arrays(self)[0])

    @property
    def triangles(self) -> NDArray[np.uint32]:
        """A copy of the triangles, in the order in which answers number them."""
        return read_only(_native.mesh_arrays(self)[1])

    faces = triangles

    @property
    def memory_bytes(self) -> int:
        """All the memory that it holds."""
        return _native.mesh_facts(self)[2]

    @property
    def solid(self) -> bool:
        """Whether its inside counts."""
        return bool(_native.mesh_facts(self)[3])

    @property
    def layout(self) -> Layout:
        """The kind of tree that it has."""
        return layout_of(*_native.mesh_facts(self)[4])

    def with_vertices(self, vertices: ArrayLike) -> Self:
        """The same triangles on other vertices, with the tree refitted. A rigid motion needs only a pose."""
        return self._of(_native.moved_mesh(self, finite("vertices", vertices, None, 3)))

    def report(self) -> MeshReport:
        """Whether it is closed, and what is wrong with it."""
        closed, volume, counts = _native.mesh_report(self)
        names = (each.name for each in fields(MeshReport))
        values: list[Any] = [closed, volume, *counts]
        return MeshReport(**dict(zip(names, values, strict=True)))

    def self_pairs(self) -> Integers:
        """The pairs of its own triangles that meet, beyond the corners and edges that they share."""
        return _native.self_pairs(self)

    def _state(self) -> dict[str, Any]:
        vertices, triangles = _native.mesh_arrays(self)
        solid = _native.mesh_facts(self)[3]
        state = {"vertices": vertices, "triangles": triangles, "solid": solid, "layout": self.layout}
        runs = _native.true_surfaces(self)
        return state | {"true_surfaces": runs} if runs else state

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        runs = state.pop("true_surfaces", [])
        return cls._of(_native.with_true_surfaces(cls(**state), runs))

    @classmethod
    def _from_version_1(cls, state: dict[str, Any]) -> dict[str, Any]:
        return state | {"solid": state["solid"] or None}

    def __repr__(self) -> str:
        vertices, triangles, _, solid, _ = _native.mesh_facts(self)
        return f"<Mesh: {vertices} vertices, {triangles} triangles, {'solid' if solid else 'a surface'}>"


def load_mesh(path: FileName, *, solid: bool | None = None) -> Mesh:
    """Reads an OBJ, STL, PLY, OFF, glTF, COLLADA, 3MF, STEP or IFC file, with all its parts in place."""
    built = _native.load_mesh(path)
    return Mesh._of(built if solid is None else _native.solid_mesh(built, bool(solid)))


def as_shape(name: str, value: object) -> Shape:
    """The shape, or a new mesh from a trimesh object."""
    if isinstance(value, Shape):
        return value
    if hasattr(value, "vertices") and hasattr(value, "faces"):
        return Mesh(value.vertices, value.faces)
    raise TypeError(f"{name} must be a styk shape or a trimesh object, not {type(value).__name__}")


def as_mesh(name: str, value: object) -> Mesh:
    shape = as_shape(name, value)
    if not isinstance(shape, Mesh):
        raise TypeError(f"{name} must be a mesh, not a {type(shape).__name__}")
    return shape
