import math
import pickle

import numpy as np
import pytest
from conftest import EXAMPLES, rod_checker

import styk
from styk import _pickling


def copy_of(thing):
    return pickle.loads(pickle.dumps(thing))


def test_a_closed_mesh_is_solid_unless_the_user_says_otherwise(cube):
    corners, faces = 5 * cube.vertices, cube.triangles
    room = styk.Mesh(corners, faces, solid=False)
    old = _pickling.restore(1, styk.Mesh, room._state())
    for mesh, is_buried in (
        (styk.Mesh(corners, faces), True),
        (old, True),
        (room, False),
        (styk.Mesh(room), False),
    ):
        checker = rod_checker()
        checker.add_obstacle("room", mesh)
        assert checker.collides([0]) == copy_of(checker).collides([0]) == is_buried
    with pytest.warns(UserWarning, match="`room` is not closed"):
        checker.set_shape("room", styk.Mesh(corners, faces[1:]))


def test_rules_for_pairs_outlive_a_pickle():
    checker = rod_checker(clearance=0.9, self_clearance=0.1)
    checker.attach("tool", "rod", styk.Sphere(0.1), styk.pose([1.15, 0, 0]))
    checker.add_obstacle("floor", styk.HalfSpace([0, 0, 1]), styk.pose([0, 0, -0.1]))
    steps = [
        (lambda: None, ["rod floor", "rod wire", "tool floor"]),
        (lambda: checker.allow_resting("tool", "floor"), ["rod floor", "rod wire"]),
        (lambda: checker.require_pair_clearance("rod", "floor", 0.05), ["rod wire"]),
        (lambda: checker.forbid("floor", "rod"), ["rod wire"]),
        (lambda: checker.forbid("tool", "rod"), ["rod tool", "rod wire"]),
    ]
    for step, expected in steps:
        step()
        pairs = [tuple(pair.split()) for pair in expected]
        assert checker.colliding_pairs([0]) == copy_of(checker).colliding_pairs([0]) == pairs
    assert checker.colliding_pairs([[[0], [0]]]).tolist() == [[pairs, pairs]]


def test_frames_of_a_depth_camera():
    checker, camera = rod_checker(), styk.pose([0, 0, 1])
    image = np.full((4, 5, 3), np.nan, np.float32)
    image[1, 2], image[3, 0] = [0.5, 0, -0.99], [-0.5, 0, -1]
    for nothing in [], np.empty((0, 5, 3)), image[:1], np.ma.masked_all((2, 3)):
        checker.set_points("camera", nothing, 0.01, camera)
        assert not checker.collides([0])
    checker.set_points("camera", image, 0.01, camera)
    assert copy_of(checker).colliding_pair([0]) == ("rod", "camera")
    others = checker.filter_points([0], image, 0.02, camera)
    assert others.tolist() == [[-0.5, 0, -1]]
    checker.set_points("camera", others, 0.01, camera)
    assert checker.collides([[0], [math.pi]]).tolist() == [False, True]
    for cells, collides in ([], False), ([[5, 0, -10]], True), ([[5, 0, -9]], False):
        checker.set_voxels("camera", cells, 0.1, camera)
        assert checker.collides([0]) == copy_of(checker).collides([0]) == collides
    checker.allow("rod", "camera")
    checker.set_points("camera", image, 0.01, camera)
    assert not checker.collides([0])
    with pytest.raises(ValueError, match="must have the shape"):
        checker.set_points("camera", np.zeros((3, 4)), 0.01)


def test_check_path_takes_the_options_of_the_cell(tmp_path):
    arm, load = EXAMPLES / "arm", tmp_path / "rod.obj"
    load.write_text("v 0 0 0\nv 0 0 2000\nv 1 0 2000\nf 1 2 3\n")
    robot = styk.load_robot(arm / "arm.urdf", arm / "arm.srdf")

    def check(**options):
        return styk.check_path(robot, arm / "free.csv", obstacles=arm / "cell.json", **options)

    resting = {"resting": {("base", "table"): 0.001}}
    assert check(**resting).free and check(**resting, self_clearance=0.3).verdict == "near"
    assert check(**resting, forbid=[("base", "table")]).pairs == [["base", "table"]]
    assert check(**resting, pair_clearances={("*_finger", "upper shelf"): 0.02}).verdict == "near"
    with pytest.raises(ValueError, match="states no unit"):
        check(attach=[("left_finger", load)])
    assert (
        "rod" in check(**resting, attach=[("left_finger", load)], unit="mm", up="z", surfaces="rod").between
    )
