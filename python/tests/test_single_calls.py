"""A call on plain arguments runs in the native module. It must answer as the general way does."""

import dataclasses
import pickle

import numpy as np
import pytest
from conftest import random_poses

import styk


class Unusual(np.ndarray):
    """No plain argument, so it takes the general way."""


def unusual(value):
    if isinstance(value, styk.Motion):
        return styk.Motion(**{name: unusual(part) for name, part in vars(value).items()})
    return np.array(value).view(Unusual) if isinstance(value, np.ndarray | list | tuple) else value


def assert_identical(left, right):
    assert type(left) is type(right)
    if dataclasses.is_dataclass(left):
        assert [*vars(left)] == [*vars(right)]
        for name in vars(left):
            assert_identical(getattr(left, name), getattr(right, name))
        return
    np.testing.assert_array_equal(left, right, strict=True)


def both_ways(call, *arguments, **options):
    found = call(*arguments, **options)
    assert_identical(
        found, call(*map(unusual, arguments), **{name: unusual(it) for name, it in options.items()})
    )
    assert_identical(found, pickle.loads(pickle.dumps(found)))
    return found


@pytest.mark.parametrize("dimension", [2, 3])
def test_queries(random, dimension):
    box, capsule = (
        styk.Box(half_extents=[1, 2, 3][:dimension]),
        styk.Capsule(0.5, half_height=1, dimension=dimension),
    )
    union, scene, hits = styk.Compound([box, capsule]), styk.Scene(dimension=dimension), []
    scene.insert(box, [np.eye(dimension + 1)] * 2)
    for trial in range(30):
        point, towards = random.normal(size=(2, dimension)) * 2
        p, q, r = (
            random_poses(random, 3)
            if dimension == 3
            else styk.pose(random.normal(size=(3, 2)) * 2, angle=point[0])
        )
        point = [point, point.tolist(), (*point.round().astype(int).tolist(),), p[:-1, -1]][trial % 4]
        shape, turn = [box, union][trial % 2], towards if dimension == 3 else towards[0]
        both_ways(styk.project, shape, point, np.asfortranarray(p))
        both_ways(styk.contains, shape, point, p)
        both_ways(styk.raycast, shape, point, towards, p, max_time=2, faces=["any", "back"][trial % 2])
        both_ways(styk.contacts, shape, capsule, p, q, max_distance=0.5)
        for motion in (
            q,
            styk.Motion(q, r),
            styk.Motion(q, turn=turn),
            styk.Motion(displacement=towards, turn=turn, pivot=point),
        ):
            hits.append(both_ways(styk.sweep, shape, capsule, p, motion, clearance=0.01, max_steps=999).hit)
        scene.set_pose(1, r)
        assert_identical(scene.pose(1), r)
        for view in scene, scene.view(exclude=0):
            both_ways(view.raycast, point, towards)
            both_ways(view.intersects, capsule, q)
            both_ways(view.intersecting, capsule, q, distance=0.5)
            both_ways(view.nearest, capsule, q, max_distance=1)
    assert 0.2 < np.mean(hits) < 0.95


def test_lookups_and_poses(random):
    field = styk.Field(styk.Mesh(np.eye(4)[:, :3], [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]]), 0.1)
    for _ in range(10):
        point, quaternion = random.normal(size=3), random.normal(size=4)
        both_ways(field.lookup, point)
        rotation = both_ways(styk.pose, point, xyzw=quaternion)[:3, :3]
        for turn in (
            {},
            {"wxyz": quaternion},
            {"rpy": point},
            {"rotation": rotation.copy()},
            {"rotation": rotation.copy().T},
        ):
            both_ways(styk.pose, point, **turn)
        both_ways(styk.pose, point[:2])
        both_ways(styk.pose, point[:2], angle=point[2])


def test_sizes_of_any_make():
    for size in 2, 2.0, np.float32(2), np.array(2):
        assert repr(styk.Sphere(size)) == "Sphere(radius=2.0)"
        assert repr(styk.Cone(size, half_height=size)) == "Cone(radius=2.0, half_height=2.0)"
        assert repr(styk.Box(half_extents=[size, size])) == "Box(half_extents=[2.0, 2.0])"
    for wrong in True, "2", None, [2]:
        with pytest.raises(ValueError, match="half_height must"):
            styk.Cylinder(1, half_height=wrong)
    with pytest.raises(ValueError, match="points must be an array of real numbers"):
        styk.contains(styk.Sphere(1), [True, False, True])
