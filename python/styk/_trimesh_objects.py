"""What `styk.trimesh` holds and returns."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, floats, kept
from ._mesh import Mesh
from ._native import distance, mesh_is_convex
from ._poses import pose
from ._queries import crossing_pairs
from ._shape import Shape
from ._shapes import Hull, Triangle

#: A matrix this near a rotation is one that was rounded to single precision. Any other is a true scale.
_RIGID_WITHIN = 1e-6


def _is_nearly_convex(mesh: Any, surface: Mesh) -> bool:
    """trimesh's `is_convex`, which allows for rounding. Its own count of bodies would need scipy."""
    if not getattr(mesh, "is_watertight", False):
        return False
    rises = mesh.face_adjacency_projections[(mesh.area_faces > 1e-12)[mesh.face_adjacency].all(axis=1)]
    return bool(len(rises) and rises.max() < 1e-5 * mesh.scale and surface.report().shells == 1)


class Geometry:
    """A copy of a trimesh object, which its instances share."""

    def __init__(self, mesh: Any) -> None:
        if not hasattr(mesh, "faces") or not hasattr(mesh, "vertices"):
            raise TypeError(f"mesh must be a trimesh.Trimesh, not {type(mesh).__name__}")
        self.vertices, self.faces = kept("mesh.vertices", mesh.vertices, None, 3), np.array(mesh.faces)
        surface = Mesh(self.vertices, self.faces)
        self.is_convex = mesh_is_convex(surface) or _is_nearly_convex(mesh, surface)
        self.unscaled: Shape = Hull(surface) if self.is_convex else surface

    def on(self, vertices: Floats) -> Shape:
        return Hull(vertices[np.unique(self.faces)]) if self.is_convex else Mesh(vertices, self.faces)


class CollisionObject:
    """An object of a manager, as the styk `shape` and `pose` that its `transform` comes to."""

    def __init__(self, name: Hashable, geometry: Geometry, transform: ArrayLike | None) -> None:
        self.name, self._geometry = name, geometry
        self._place(np.eye(4) if transform is None else transform)

    def _place(self, transform: ArrayLike) -> None:
        given = floats("transform", transform, None, 4)
        matrix = kept("transform", np.vstack([given, [0, 0, 0, 1]]) if len(given) == 3 else given, 4, 4)
        if np.abs(matrix[3] - (0, 0, 0, 1)).max() > _RIGID_WITHIN:
            raise ValueError("transform must have the last row 0, 0, 0, 1; is it transposed?")
        linear = matrix[:3, :3]
        if np.abs(linear.T @ linear - np.eye(3)).max() <= _RIGID_WITHIN and np.linalg.det(linear) > 0:
            self.shape, self.pose = self._geometry.unscaled, matrix
        else:
            self.shape, self.pose = self._geometry.on(self._geometry.vertices @ linear.T), pose(matrix[:3, 3])
        self.transform = matrix

    def _pieces(self, triangles: Any) -> list[Shape]:
        """The convex shape for each of these triangles, or for a convex object itself."""
        if not isinstance(self.shape, Mesh):
            return [self.shape] * len(triangles)
        return [Triangle(corners) for corners in self.shape.vertices[self._geometry.faces[triangles]]]

    def __repr__(self) -> str:
        return f"<CollisionObject {self.name!r}>"


class ContactData:
    """A contact of two objects: `names`, a `point`, a `depth`, and the `normal` from first to second."""

    def __init__(
        self,
        names: tuple[Hashable, Hashable],
        faces: Any,
        points: tuple[Floats, Floats],
        normal: Floats,
        gap: float,
    ) -> None:
        self.names, self._faces = set(names), dict(zip(names, faces, strict=True))
        self.point, self.normal, self.depth = (points[0] + points[1]) / 2, normal, max(0.0, -float(gap))

    def index(self, name: Hashable) -> int:
        """The face of the named object that is in contact, or -1 if the object is convex."""
        return int(self._faces[name])

    def __repr__(self) -> str:
        return f"<ContactData of {[*self._faces]}: {self.depth:g} deep at {self.point.tolist()}>"


def contact_data(a: CollisionObject, b: CollisionObject) -> Iterator[ContactData]:
    """One for each pair of faces that cross, where a convex object counts as a single face."""
    names, are_meshes = (a.name, b.name), [isinstance(each.shape, Mesh) for each in (a, b)]
    pairs = crossing_pairs(a.shape, b.shape, a.pose, b.pose)
    pieces = a._pieces(pairs[:, 0]), b._pieces(pairs[:, 1])
    for faces, piece_a, piece_b in zip(np.where(are_meshes, pairs, -1), *pieces, strict=True):
        found = distance(piece_a, piece_b, a.pose, b.pose)
        yield ContactData(names, faces, (found.point_a, found.point_b), found.normal, found.distance)


class DistanceData:
    """The `distance` between two objects, and their `names`."""

    def __init__(self, names: tuple[Hashable, Hashable], found: Any) -> None:
        self.names, self.distance = set(names), float(found.distance)
        self._faces: dict[Hashable, int] = {names[0]: found.part_a, names[1]: found.part_b}
        self._points: dict[Hashable, Floats] = {names[0]: found.point_a, names[1]: found.point_b}

    def index(self, name: Hashable) -> int:
        """The nearest face of the named object, or -1 if the object is convex."""
        return self._faces[name]

    def point(self, name: Hashable) -> Floats:
        """The nearest point of the named object, in the world."""
        return self._points[name]

    def __repr__(self) -> str:
        return f"<DistanceData of {[*self._faces]}: {self.distance:g} apart>"
