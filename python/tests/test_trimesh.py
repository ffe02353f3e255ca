"""Every method beside that of trimesh.collision on python-fcl, over random scenes."""

import inspect
from types import SimpleNamespace

import numpy as np
import pytest
import trimesh
from conftest import random_poses
from pytest import approx
from trimesh import collision as theirs

import styk
from styk import trimesh as ours

#: FCL's GJK and EPA stop at about 1e-6, and trimesh rounds transforms to single precision.
CLOSE = 1e-4

MESHES = [
    trimesh.creation.box([1, 0.6, 0.4]),
    trimesh.creation.icosphere(1, 0.5),
    trimesh.creation.icosphere(0, 0.08),
    trimesh.creation.cone(0.4, 1, sections=7),
    trimesh.creation.torus(0.5, 0.2, 8, 5),
    trimesh.creation.annulus(0.3, 0.5, 0.8, sections=6),
]


def random_objects(random, prefix, count, reach):
    poses = random_poses(random, count, reach=reach).astype(np.float32).astype(float)
    return {
        f"{prefix}{9 - at}": (MESHES[random.integers(len(MESHES))], pose) for at, pose in enumerate(poses)
    }


def managers(objects):
    """Both managers, after some edits."""
    pair = ours.CollisionManager(), theirs.CollisionManager()
    for manager in pair:
        manager.add_object("gone", MESHES[0])
        for at, (name, (mesh, pose)) in enumerate(objects.items()):
            manager.add_object(name, mesh, pose if at % 2 else None)
            if not at % 2:
                manager.set_transform(name, pose)
        manager.remove_object("gone")
    return pair


def gap_to(objects, name, point, face):
    """From a point to a face, or with -1 to a convex solid."""
    mesh, pose = objects[name]
    local = trimesh.transform_points([point], np.linalg.inv(pose))
    if face < 0:
        assert mesh.is_convex
        return ((local - mesh.triangles[:, 0]) * mesh.face_normals).sum(axis=1).max()
    return np.linalg.norm(trimesh.triangles.closest_point(mesh.triangles[[face]], local) - local)


def faces_of(contacts):
    return {frozenset((name, it.index(name)) for name in it.names) for it in contacts}


def compare_collisions(objects, own, other):
    hit, names, contacts = own(return_names=True, return_data=True)
    expected = other(return_names=True, return_data=True)
    assert (hit, names, faces_of(contacts)) == (*expected[:2], faces_of(expected[2]))
    assert (
        own() is hit
        and own(return_names=True) == (hit, names)
        and len(own(return_data=True)[1]) == len(contacts)
    )
    for it in contacts[:: 1 + len(contacts) // 8]:
        assert it.depth >= 0 and np.linalg.norm(it.normal) == approx(1)
        assert all(gap_to(objects, name, it.point, it.index(name)) <= it.depth + 1e-9 for name in it.names)
    return hit


def compare_distances(objects, own, other, flag="return_names"):
    distance, names, data = own(**{flag: True}, return_data=True)
    expected, expected_names = other(**{flag: True})
    assert own() == distance == data.distance and own(**{flag: True}) == (distance, names)
    if expected <= 0:
        # FCL stops at the first pair that overlaps, whichever that is.
        assert distance <= 0
        return
    assert (distance, names) == (approx(expected, abs=CLOSE), expected_names)
    assert data.names == other(return_data=True)[1].names
    assert np.linalg.norm(np.subtract(*map(data.point, data.names))) == approx(distance)
    assert all(abs(gap_to(objects, name, data.point(name), data.index(name))) < 1e-6 for name in data.names)


def test_random_scenes():
    verdicts = []
    for seed in range(40):
        random = np.random.default_rng(seed)
        first, second, lone = (
            random_objects(random, *it, 1 + seed % 3) for it in [("a", 5), ("b", 3), ("c", 1)]
        )
        (probe,), near, far = lone.values(), managers(first), managers(second)
        objects = first | second | {"__external": probe}

        def both(method, own=(), other=None, near=near):
            arguments = own, own if other is None else other
            return [
                lambda manager=manager, given=given, **flags: getattr(manager, method)(*given, **flags)
                for manager, given in zip(near, arguments, strict=True)
            ]

        verdicts.append(
            [
                compare_collisions(objects, *both("in_collision_internal")),
                compare_collisions(objects, *both("in_collision_single", probe)),
                compare_collisions(objects, *both("in_collision_other", far[:1], far[1:])),
            ]
        )
        compare_distances(objects, *both("min_distance_internal"))
        compare_distances(objects, *both("min_distance_internal", ["a7"]))
        compare_distances(objects, *both("min_distance_single", probe), flag="return_name")
        compare_distances(objects, *both("min_distance_other", far[:1], far[1:]))
    assert (abs(np.mean(verdicts, axis=0) - 0.5) < 0.4).all()


def test_only_convex_meshes_are_solid():
    for holder, place in (MESHES[1], [0, 0, 0]), (MESHES[4], [0.5, 0, 0]):
        objects = {
            "in": (MESHES[2], trimesh.transformations.translation_matrix(place)),
            "out": (holder, np.eye(4)),
        }
        own, other = managers(objects)
        assert own.in_collision_internal() == other.in_collision_internal() == holder.is_convex


def test_the_depth_of_two_convex_meshes_is_a_negative_distance():
    moved = trimesh.transformations.translation_matrix([0.1, 0.05, 0.3])
    own, other = managers({"a": (MESHES[0], np.eye(4)), "b": (MESHES[0], moved)})
    assert own.min_distance_internal() == approx(other.min_distance_internal(), abs=CLOSE) == approx(-0.1)


def test_signatures_and_empty_managers():
    def parameters(function):
        return [(it.name, it.default) for it in inspect.signature(function).parameters.values()]

    for name, method in vars(theirs.CollisionManager).items():
        if not name.startswith("_"):
            assert parameters(getattr(ours.CollisionManager, name)) == parameters(method)
    own, other = managers({})
    assert own.min_distance_single(MESHES[0]) == other.min_distance_single(MESHES[0])
    assert own.min_distance_internal() == other.min_distance_internal()
    assert own.in_collision_internal(True, True) == other.in_collision_internal(True, True)
    for manager in own, other:
        with pytest.raises(ValueError, match="x not in collision manager"):
            manager.remove_object("x")


def test_scene_to_collision(random):
    scene = trimesh.Scene()
    for name, (mesh, pose) in random_objects(random, "node", 8, 1).items():
        scene.add_geometry(mesh, node_name=name, transform=pose)
    (own, objects), (other, expected) = ours.scene_to_collision(scene), theirs.scene_to_collision(scene)
    assert objects.keys() == expected.keys()
    assert own.in_collision_internal(True) == other.in_collision_internal(True) != (False, set())


def test_the_differences_on_purpose():
    cube, manager, move = (
        trimesh.creation.box(),
        ours.CollisionManager(),
        trimesh.transformations.translation_matrix,
    )
    manager.add_object("a", cube, np.diag([4, 1, -1, 1]))
    assert manager.min_distance_single(cube, move([5, 0, 0])) == approx(2.5)
    manager.set_transform("a", np.eye(4))
    assert manager.min_distance_single(cube, move([5, 0, 0])) == approx(4)
    manager.add_object("a", cube, move([1e6 + 0.01, 0, 0]))
    assert not manager.in_collision_single(cube)
    assert manager.min_distance_single(cube, move([1e6 + 1.02, 0, 0])) == approx(0.01, abs=1e-8)


def test_convexity_is_judged_without_trimesh():
    """Its `is_convex` needs scipy."""
    for mesh in MESHES:
        added = ours.CollisionManager().add_object(
            "a", SimpleNamespace(vertices=mesh.vertices, faces=mesh.faces)
        )
        assert isinstance(added.shape, styk.Hull if mesh.is_convex else styk.Mesh)


def test_transforms_of_three_rows(random):
    own, other = managers({"a": (MESHES[0], np.eye(4)), "b": (MESHES[4], np.eye(4))})
    moved, probe = random_poses(random, 2, reach=9)[:, :3]
    for manager in own, other:
        manager.set_transform("b", moved)
    expected = other.min_distance_single(MESHES[1], probe), other.min_distance_internal()
    assert (own.min_distance_single(MESHES[1], probe), own.min_distance_internal()) == approx(
        expected, abs=CLOSE
    )


def test_meshes_as_shapes():
    ring, dot = MESHES[4], styk.Point()
    nearest = trimesh.triangles.closest_point(ring.triangles, np.zeros((len(ring.faces), 3)))
    assert styk.distance(ours.mesh_to_BVH(ring), dot).distance == approx(min(map(np.linalg.norm, nearest)))
    assert styk.intersects(ours.mesh_to_convex(ring), dot)


@pytest.mark.parametrize("place", [(0, 0, 0), (5, 3, 1), (100, 50, 0)])
def test_a_convex_mesh_stays_solid_when_it_is_rounded(place, random):
    pebble, judged = trimesh.creation.box([0.01] * 3), 0
    for turn in random_poses(random, 6):
        turn[:3, 3] = place
        for mesh in (
            trimesh.creation.box([1, 1, 1], turn),
            trimesh.creation.cylinder(0.05, 0.2, transform=turn),
        ):
            for vertices in mesh.vertices.astype("f4"), mesh.vertices.round(6):
                rounded, manager = trimesh.Trimesh(vertices, mesh.faces), ours.CollisionManager()
                manager.add_object("a", rounded)
                judged += rounded.is_convex
                assert manager.in_collision_single(pebble, turn) or not rounded.is_convex
    assert judged >= 12
