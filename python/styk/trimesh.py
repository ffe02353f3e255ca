"""`trimesh.collision` on styk: the same methods, arguments and return values, and no need for FCL.

As there, a convex mesh is solid and any other is a surface. docs/python.md lists the differences.
"""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterable
from typing import Any

from numpy.typing import ArrayLike

from ._answers import DistanceColumns
from ._mesh import Mesh
from ._scene import Scene
from ._shapes import Hull
from ._trimesh_objects import CollisionObject, ContactData, DistanceData, Geometry, contact_data

__all__ = [
    "CollisionManager",
    "CollisionObject",
    "ContactData",
    "DistanceData",
    "mesh_to_BVH",
    "mesh_to_convex",
    "scene_to_collision",
]

#: What trimesh calls a mesh that is not in the manager.
_EXTERNAL = "__external"
#: The distance that FCL gives when there is no pair.
_NO_PAIR = sys.float_info.max

_Pair = tuple[CollisionObject, CollisionObject]


def _returned(first: Any, *optional: tuple[bool, Any]) -> Any:
    wanted = [value for is_wanted, value in optional if is_wanted]
    return (first, *wanted) if wanted else first


def _collisions(pairs: list[_Pair], names: Iterable[Hashable], return_names: bool, return_data: bool) -> Any:
    data = [each for pair in pairs for each in contact_data(*pair)] if return_data else None
    return _returned(bool(pairs), (return_names, return_names and set(names)), (return_data, data))


def _sorted(pair: _Pair) -> tuple[Any, ...]:
    names: list[Any] = [each.name for each in pair]
    return tuple(sorted(names))


class CollisionManager:
    """Named meshes, each with a transform."""

    def __init__(self) -> None:
        self._scene = Scene()
        self._bodies: dict[Hashable, int] = {}
        self._objects: dict[int, CollisionObject] = {}

    def __repr__(self) -> str:
        return f"<CollisionManager: {len(self._bodies)} objects>"

    def add_object(self, name: Hashable, mesh: Any, transform: ArrayLike | None = None) -> CollisionObject:
        """Adds a copy of a trimesh object at a (4, 4) or (3, 4) transform. It replaces one of that name."""
        return self._add(CollisionObject(name, Geometry(mesh), transform))

    def _add(self, added: CollisionObject) -> CollisionObject:
        body = self._scene.insert(added.shape, added.pose)
        if added.name in self._bodies:
            self.remove_object(added.name)
        self._bodies[added.name], self._objects[body] = body, added
        return added

    def _body(self, name: Hashable) -> int:
        if name not in self._bodies:
            raise ValueError(f"{name} not in collision manager!")
        return self._bodies[name]

    def remove_object(self, name: Hashable) -> None:
        """Takes an object out."""
        self._scene.remove(self._body(name))
        del self._objects[self._bodies.pop(name)]

    def set_transform(self, name: Hashable, transform: ArrayLike) -> None:
        """Replaces an object's transform."""
        body = self._body(name)
        moved = self._objects[body]
        moved._place(transform)
        if moved.shape is not self._scene.shape(body):
            self._scene.set_shape(body, moved.shape)
        self._scene.set_pose(body, moved.pose)

    def in_collision_single(
        self,
        mesh: Any,
        transform: ArrayLike | None = None,
        return_names: bool = False,
        return_data: bool = False,
    ) -> Any:
        """Whether a mesh meets any object; then, if asked, the set of names and a list of `ContactData`."""
        probe = CollisionObject(_EXTERNAL, Geometry(mesh), transform)
        if not (return_names or return_data):
            return self._scene.intersects(probe.shape, probe.pose)
        pairs = [(self._objects[body], probe) for body in self._scene.intersecting(probe.shape, probe.pose)]
        return _collisions(pairs, (own.name for own, _ in pairs), return_names, return_data)

    def in_collision_internal(self, return_names: bool = False, return_data: bool = False) -> Any:
        """Whether two objects meet; then, if asked, the set of sorted pairs of names and `ContactData`."""
        if not (return_names or return_data):
            return self._scene.any_collision()
        pairs = [(self._objects[a], self._objects[b]) for a, b in self._scene.colliding_pairs().tolist()]
        return _collisions(pairs, map(_sorted, pairs), return_names, return_data)

    def in_collision_other(
        self, other_manager: CollisionManager, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """As `in_collision_internal`, for pairs of an object of this manager and then one of the other."""
        if not (return_names or return_data):
            return self._scene.any_collision(other_manager._scene)
        bodies = self._scene.colliding_pairs(other_manager._scene).tolist()
        pairs = [(self._objects[a], other_manager._objects[b]) for a, b in bodies]
        return _collisions(pairs, ((a.name, b.name) for a, b in pairs), return_names, return_data)

    def min_distance_single(
        self,
        mesh: Any,
        transform: ArrayLike | None = None,
        return_name: bool = False,
        return_data: bool = False,
    ) -> Any:
        """The distance from a mesh to the nearest object; then, if asked, its name and the `DistanceData`."""
        probe = CollisionObject(_EXTERNAL, Geometry(mesh), transform)
        found = self._scene.nearest(probe.shape, probe.pose)
        if found.body < 0:
            return _returned(_NO_PAIR, (return_name, None), (return_data, None))
        name = self._objects[found.body].name
        data = DistanceData((_EXTERNAL, name), found)
        return _returned(found.distance, (return_name, name), (return_data, data))

    def min_distance_internal(
        self, name: Hashable | None = None, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """The least distance between objects, or from the named one; then the sorted names and data."""
        if name is None:
            return self._closest(self._closest_pair(None), None, return_names, return_data)
        body = self._body(name)
        found = self._scene.view(exclude=body).nearest(self._objects[body].shape, self._objects[body].pose)
        return self._closest(
            None if found.body < 0 else (body, found.body, found), None, return_names, return_data
        )

    def min_distance_other(
        self, other_manager: CollisionManager, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """The least distance from an object here to one there; then the names in that order, and data."""
        return self._closest(
            self._closest_pair(other_manager._scene), other_manager, return_names, return_data
        )

    def _closest_pair(self, other: Scene | None) -> tuple[int, int, DistanceColumns] | None:
        found = self._scene.closest_pair(other)
        return None if found is None else (found.body_a, found.body_b, found)

    def _closest(
        self,
        closest: tuple[int, int, DistanceColumns] | None,
        other: CollisionManager | None,
        return_names: bool,
        return_data: bool,
    ) -> Any:
        if closest is None:
            return _returned(_NO_PAIR, (return_names, (None, None)), (return_data, None))
        a, b, found = closest
        pair = self._objects[a], (other or self)._objects[b]
        names = pair[0].name, pair[1].name
        shown = _sorted(pair) if return_names and other is None else names
        return _returned(found.distance, (return_names, shown), (return_data, DistanceData(names, found)))


def mesh_to_BVH(mesh: Any) -> Mesh:
    """The surface of a trimesh object, with its tree. It is a styk shape, where trimesh gives FCL's."""
    return Mesh(mesh)


def mesh_to_convex(mesh: Any) -> Hull:
    """The solid hull of a trimesh object. It is a styk shape, where trimesh gives FCL's."""
    return Hull(mesh)


def scene_to_collision(scene: Any) -> tuple[CollisionManager, dict[Hashable, CollisionObject]]:
    """A manager with an object for each node of a `trimesh.Scene` with geometry, and the objects by node."""
    manager, objects = CollisionManager(), {}
    geometries: dict[Hashable, Geometry] = {}
    for node in scene.graph.nodes_geometry:
        transform, key = scene.graph[node]
        if key not in geometries:
            geometries[key] = Geometry(scene.geometry[key])
        objects[node] = manager._add(CollisionObject(node, geometries[key], transform))
    return manager, objects
