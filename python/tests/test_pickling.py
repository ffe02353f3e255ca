"""`python test_pickling.py` writes the fixture of a new version. An older one is never written again."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import assert_same, random_poses, rod_checker

import styk
from styk import _pickling

FIXTURES = Path(__file__).with_name("fixtures")


def one_of_each():
    box, ball = styk.Box(half_extents=[1, 2, 3]), styk.Sphere(0.5)
    turned = styk.pose([1, 0, 0], rpy=[0.1, 0.2, 0.3])
    corners, faces = [[0, 0, 0], *np.eye(3)], [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
    mesh = styk.Mesh(corners, faces, solid=True, layout=styk.Layout(volume="aabb", arity=4, build="median"))
    shapes = [
        *(box, ball, mesh, styk.Field(mesh, 0.5), styk.Point(), styk.Ellipsoid([1, 2, 3])),
        *(kind(0.5, half_height=1) for kind in (styk.Capsule, styk.Cylinder, styk.Cone)),
        *(
            styk.HalfSpace([0, 1, 1]),
            styk.Segment(corners[:2]),
            styk.Triangle(corners[1:]),
            styk.Hull(corners),
        ),
        *(styk.PointCloud(corners, 0.1), styk.Voxels([[0, 1, 2]], 0.5)),
        styk.HeightField(np.eye(2), [1, 2], depth=0),
        *(styk.Grown(box, 0.1), styk.Compound([ball, (mesh, turned)])),
        *(styk.MinkowskiSum(box, ball, turned), styk.MinkowskiDifference(box, box, turned, explicit=True)),
        *(styk.Circle(1), styk.Capsule(1, half_height=1, dimension=2), styk.Point(dimension=2)),
        *(styk.Polygon([[0, 0], [1, 0], [0, 1]]), styk.Polyline(np.eye(2))),
    ]
    scene = styk.Scene()
    scene.insert(ball, styk.pose(np.arange(15).reshape(5, 3) / 10, rpy=[1, 2, 3]))
    scene.remove(1)
    scene.insert(mesh, turned)
    scene.set_groups(0, member_of=0)
    scene.set_ignored(2, 3)
    checker = rod_checker(clearance=0.01)
    tip = styk.Link("tip", [styk.Collider(mesh, rpy=[0, 1, 0])])
    checker.add_robot("other/", styk.Robot("post", [tip], []), styk.pose([-1.2, 0, 0]))
    checker.attach("tool", "rod", ball, styk.pose([1, 0, 0]))
    checker.allow("tool", "wire")
    return [*shapes, scene, checker, styk.deform.Deformable(corners, faces)]


def answers(thing):
    random = np.random.default_rng(1)
    if isinstance(thing, styk.Shape):
        return [styk.project(thing, random.uniform(-2, 2, (20, thing.dimension))).distance]
    if isinstance(thing, styk.Scene):
        nearest = thing.nearest(styk.Point(), random_poses(random, 20))
        return [
            thing.colliding_pairs(),
            nearest.body,
            nearest.distance,
            np.array(copy.copy(thing).insert(styk.Point())),
        ]
    if isinstance(thing, styk.Checker):
        angles = np.linspace(-3, 3, 200)[:, None]
        return [thing.collides(angles), thing.clearance(angles).distance]
    return [thing.vertices, thing.near_pairs(9).distance]


def test_a_copy_answers_to_the_bit():
    for thing in one_of_each():
        again = pickle.loads(pickle.dumps(thing))
        assert (type(again), repr(again)) == (type(thing), repr(thing))
        for left, right in zip(answers(again), answers(thing), strict=True):
            assert_same(left, right)


def test_the_fixture_of_version_1_is_still_read():
    for old, new in zip(
        pickle.loads((FIXTURES / "version-1.pickle").read_bytes()), one_of_each(), strict=True
    ):
        assert type(old) is type(new)
        for left, right in zip(answers(old), answers(new), strict=True):
            np.testing.assert_allclose(left, right, atol=1e-6)


def test_answers_are_pickled_by_name():
    ball = styk.Sphere(1)
    for found in styk.distance(ball, ball), styk.distance(ball, ball, [np.eye(4)]), styk.sweep(ball, ball):
        assert_same(pickle.loads(pickle.dumps(found)), found)


def test_a_newer_version_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(_pickling, "VERSION", 99)
        saved = pickle.dumps(styk.Sphere(1))
    with pytest.raises(ValueError, match="Sphere was pickled in version 99"):
        pickle.loads(saved)


def test_instances_stay_shared_and_later_changes_do_not_reach_a_shape():
    points = np.eye(3)
    hull, scene = styk.Hull(points), styk.Scene()
    points[:] = 0
    scene.insert(hull, [np.eye(4)] * 2)
    again = pickle.loads(pickle.dumps(scene))
    assert again.shape(0) is again.shape(1) and (again.shape(0).points == np.eye(3)).all()


@pytest.mark.parametrize(
    "damage",
    [
        *({"poses": np.zeros((2, 9))}, {"bodies": [0, 0]}, {"shapes": [1, 2]}, {"dimension": 3.0}),
        *({"next": number} for number in (1, 2.5, 2**53 + 1, 2**64)),
    ],
)
def test_a_damaged_scene_is_refused(damage):
    scene = styk.Scene()
    scene.insert(styk.Point(), [np.eye(4)] * 2)
    restore, (version, kind, state) = scene.__reduce__()
    with pytest.raises(ValueError, match="Scene is damaged"):
        restore(version, kind, state | damage)


@pytest.mark.parametrize(("version", "kind"), [(1, 0.5), (2, None), (1, dict), ("1", styk.Sphere)])
def test_a_pickle_without_its_version_or_class_is_refused(version, kind):
    with pytest.raises(ValueError, match="damaged"):
        _pickling.restore(version, kind, {"radius": 1.0})


if __name__ == "__main__":
    with (FIXTURES / f"version-{_pickling.VERSION}.pickle").open("xb") as file:
        pickle.dump(one_of_each(), file, protocol=4)
