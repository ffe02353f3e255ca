"""What is accepted, and what is refused in whose name."""

import inspect
import math
import re
import typing

import numpy as np
import pytest
from conftest import assert_same, random_poses, rod_checker
from pytest import approx
from scipy.spatial.transform import RigidTransform, Rotation

import styk

BOX, EYE, ZERO = styk.Box(half_extents=[1, 2, 3]), np.eye(4), [0, 0, 0]
SQUARE = styk.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], [[0, 1, 2], [2, 1, 3]])


def test_every_way_to_give_a_turn_agrees_with_scipy(random):
    turns, places = Rotation.from_quat(random.normal(size=(6, 4))), random.normal(size=(6, 3))
    expected, xyzw = RigidTransform.from_components(places, turns), turns.as_quat()
    for turn in [
        {"xyzw": 1e-200 * xyzw},
        {"wxyz": 3 * np.roll(xyzw, 1, axis=1)},
        {"rpy": turns.as_euler("xyz")},
        {"rotation": turns},
        {"rotation": turns.as_matrix()},
    ]:
        assert styk.pose(places, **turn) == approx(expected.as_matrix())
    assert_same(
        styk.distance(BOX, BOX, turns, expected),
        styk.distance(BOX, BOX, styk.pose(rotation=turns), expected.as_matrix()),
    )
    assert_same(styk.distance(BOX, BOX, [*turns], [*expected]), styk.distance(BOX, BOX, turns, expected))


def test_a_body_may_be_an_array_of_no_axes():
    scene = styk.Scene()
    first, second = map(np.array, scene.insert(BOX, [EYE, EYE]))
    scene.remove(first)
    scene.set_shape(second, SQUARE)
    assert [*scene] == [1] and scene.shape(second) is SQUARE


@pytest.mark.parametrize("shape", [(), (5,)])
def test_arrays_of_any_make(random, shape):
    poses = random_poses(random, *shape).astype(np.float32).astype(float)
    wide = np.zeros((*shape, 8, 8))
    wide[..., ::-2, ::2] = poses
    unaligned = np.frombuffer(b"\0" + poses.tobytes(), offset=1).reshape(poses.shape)
    read_only = np.broadcast_to(poses, poses.shape)
    expected, far = styk.distance(BOX, BOX, None, poses), styk.pose([5, 0, 0])
    for given in (
        poses.astype("f4"),
        poses.astype(">f8"),
        np.asfortranarray(poses),
        wide[..., ::-2, ::2],
        unaligned,
        read_only,
        poses.tolist(),
    ):
        assert_same(styk.distance(BOX, BOX, np.eye(4, dtype=int), given), expected)
        assert_same(styk.distance(BOX, BOX, None, given), expected)
        assert_same(styk.intersects(BOX, BOX, far, given), styk.distance(BOX, BOX, far, poses).distance <= 0)
        for limit in 0.5, 9.0, 9:
            is_within = styk.distance(BOX, BOX, far, poses).distance <= limit
            assert_same(styk.within(BOX, BOX, far, given, distance=limit), is_within)


def test_configurations_of_any_make():
    checker, wide = rod_checker(), np.array([[0.0, 9], [np.pi / 2, 9]])
    for make in np.array, np.ndarray.tolist, np.float32, tuple, lambda row: row.astype(">f8"):
        free, hit = make(wide[0, :1]), make(wide[1, :1])
        assert (checker.collides(free), checker.collides(hit)) == (False, True)
        assert (checker.is_motion_free(free, free), checker.is_motion_free(free, hit)) == (True, False)
    assert checker.collides([*wide[:, :1]]).tolist() == [False, True]


def test_empty_batches():
    none = np.empty((0, 4, 4))
    assert styk.distance(BOX, BOX, none).point_a.shape == (0, 3)
    assert styk.intersects(BOX, BOX, none).shape == styk.crossing_pairs(BOX, BOX, none).shape == (0,)
    assert styk.project(SQUARE, np.empty((2, 0, 3))).point.shape == (2, 0, 3)
    assert styk.contains(SQUARE, ZERO, none).shape == (0,)
    assert rod_checker().check_path(np.empty((0, 2, 1))).between.shape == (0, 2)


def changed(array, index, value):
    array = np.array(array, float)
    array[index] = value
    return array


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: styk.distance(BOX, BOX, np.eye(3)), "pose_a must have the shape (..., 4, 4), not (3, 3)"),
        (
            lambda: styk.distance(BOX, BOX, EYE, changed(EYE, (0, 0), 2)),
            "pose_b: the matrix is not a rigid motion",
        ),
        (
            lambda: styk.distance(BOX, BOX, changed(EYE, (0, 0), -1)),
            "pose_a: the matrix is not a rigid motion: it mirrors",
        ),
        (
            lambda: styk.distance(BOX, BOX, styk.pose([1, 2, 3]).T),
            "pose_a: the matrix is not a rigid motion: its last row",
        ),
        (lambda: styk.distance(BOX, BOX, changed(EYE, (3, 3), math.nan)), "pose_a: "),
        (
            lambda: styk.distance(BOX, BOX, changed([EYE] * 900, (slice(7, None), 0, 3), math.nan)),
            "pose_a[7]: ",
        ),
        (lambda: styk.distance(BOX, BOX, [[EYE]] * 3, [EYE, 2 * EYE]), "pose_b[1]: "),
        (lambda: styk.distance(BOX, BOX, [EYE] * 2, [EYE] * 3), "pose_a (2,), pose_b (3,)"),
        (lambda: styk.distance(BOX, BOX, EYE + 0j), "pose_a must be an array of real numbers"),
        (lambda: styk.distance(BOX, BOX, [[1, 2], [3]]), "pose_a must be an array"),
        (lambda: styk.distance(BOX, BOX, accuracy=math.nan), "accuracy"),
        (lambda: styk.within(BOX, BOX, distance=-1), "distance"),
        (lambda: styk.within(BOX, BOX, distance=-1.0), "distance"),
        (lambda: styk.intersects(BOX, BOX, EYE, 2 * EYE), "pose_b: "),
        (lambda: styk.raycast(BOX, ZERO, [[1, 0, 0], ZERO]), "directions[1]: "),
        (lambda: styk.raycast(BOX, [math.inf, 0, 0], [1, 0, 0]), "origins has the value inf"),
        (lambda: styk.raycast(BOX, ZERO, [1, 0, 0], max_time=math.nan), "max_time"),
        (lambda: styk.project(SQUARE, [ZERO, [0, math.nan, 0]]), "points[1] has the value NaN"),
        (lambda: styk.sweep(BOX, BOX, styk.Motion(turn=[math.nan, 0, 0])), "motion_a.turn"),
        (lambda: styk.sweep(BOX, BOX, styk.Motion(EYE, EYE, turn=ZERO)), "motion_a has an end"),
        (lambda: styk.pose(xyzw=[0, 0, 0, 0]), "xyzw is zero"),
        (lambda: styk.pose(rpy=ZERO, wxyz=[1, 0, 0, 0]), "give one turn"),
        (lambda: styk.pose([0, 0], rpy=ZERO), "position"),
        (lambda: styk.distance(BOX, BOX, (ZERO, [0, 0, 0, 1])), "styk.pose makes a matrix"),
        (lambda: styk.contacts(BOX, BOX, max_distance=[1, 2]), "max_distance must have the shape ()"),
        (lambda: styk.sweep(BOX, BOX, clearance=[1, 2]), "clearance must have the shape ()"),
        (lambda: styk.sweep(BOX, BOX, max_steps=[1, 2]), "max_steps must have the shape ()"),
        (lambda: styk.HitSearch(BOX, BOX, stop_above=[1, 1]), "stop_above must have the shape ()"),
        (lambda: styk.PointCloud([ZERO, ZERO], [1, 2]), "radius must have the shape ()"),
        (lambda: styk.deform.edge_edge([ZERO] * 4, [ZERO] * 4, thickness=[1, 2]), "thickness must"),
        (lambda: styk.Scene().nearest(BOX, max_distance=math.nan), "max_distance must"),
        (lambda: styk.Mesh([ZERO, ZERO, [0, math.nan, 0]], [[0, 1, 2]]), "vertices[2, 1]"),
        (lambda: rod_checker().set_base(0.0, EYE), "robot must"),
        (lambda: styk.Sphere(-1), "radius"),
        (lambda: styk.Box(half_extents=[1]), "half_extents"),
        (lambda: styk.Hull([ZERO, [math.nan] * 3]), "points[1, 0]"),
        (lambda: styk.Hull(np.empty((0, 3))), "points"),
        (lambda: styk.HeightField(np.empty((0, 0)), [1, 1]), "too few"),
        (lambda: styk.Compound([]), "parts"),
        (lambda: styk.Compound([BOX, styk.Circle(1)]), "a part is in 2 dimensions"),
        (lambda: styk.Mesh(np.eye(3), [[0, 1, -1]]), "triangles"),
        (lambda: styk.Mesh(np.eye(3), [[0, 1, 2**32 + 2]]), "triangles"),
        (lambda: styk.Mesh(np.eye(3), [[0, 1, 1.5]]), "triangles"),
        (lambda: styk.Mesh(np.eye(3), [[0, 1, 3]]), "triangle 0 uses vertex 3"),
        (lambda: styk.Mesh(SQUARE, layout=styk.Layout(volume="box")), "volume: expected one of"),
        (lambda: styk.Field(SQUARE, math.nan), "tolerance"),
        (lambda: styk.HitSearch(BOX, BOX).resume(seconds=-1), "seconds"),
        (lambda: styk.HitSearch(BOX, BOX).resume(tests=-1), "tests"),
        (lambda: styk.clash({"a": BOX}, ignore=[("a", 7)]), "ignore names 7"),
        (lambda: styk.Scene().remove(-1), "body"),
        (lambda: rod_checker().collides([1, 2]), "configuration must have the shape (..., 1)"),
        (lambda: rod_checker().collides([math.nan]), "configuration: "),
        (lambda: rod_checker().collides([[1], [math.nan]]), "configuration[1]: "),
        (lambda: rod_checker().is_motion_free([0.0], [math.nan]), "end has the value NaN"),
        (lambda: rod_checker().check_path([[[0]], [[0], [math.nan]]]), "path[1]: "),
        (lambda: rod_checker().check_path(np.empty((0, 1))), "path: "),
        (lambda: styk.deform.Deformable(np.eye(3), [[0, 1, 2]]).safe_step([ZERO]), "end: "),
        (lambda: styk.deform.Tracker((np.eye(3), [[0, 1, 2]])).update(), "for each surface"),
    ],
)
def test_bad_input_is_a_value_error_that_names_it(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()


def test_other_mistakes(tmp_path):
    with pytest.raises(TypeError, match="b must be a styk shape"):
        styk.distance(BOX, EYE)
    with pytest.raises(FileNotFoundError, match="absent.obj"):
        styk.load_mesh(tmp_path / "absent.obj")
    with pytest.raises(AttributeError):
        BOX.half_extents = ZERO
    with pytest.raises(AttributeError):
        del BOX.half_extents
    for thing in styk.Scene(), rod_checker(), styk.deform.Deformable(np.eye(3), [[0, 1, 2]]):
        for option in "clearance", "thickness":
            with pytest.raises(AttributeError):
                setattr(thing, option, 0.1)
    ends = styk.pose([[-9, 0, 0], [9, 0, 0]])
    for motions in [ends, None], [tuple(ends), styk.Motion(turn=[0, 0, 1])]:
        with pytest.raises(TypeError, match=re.escape("Motion(start, end)")):
            styk.sweep(BOX, BOX, *motions)
    with pytest.raises(TypeError, match="other must be a Scene, not Box"):
        styk.Scene().colliding_pairs(BOX)
    for answer in styk.distance(BOX, BOX), styk.raycast(BOX, ZERO, [1, 0, 0]), styk.sweep(BOX, BOX):
        with pytest.raises(TypeError, match="neither true nor false"):
            bool(answer)


def test_signatures_show_the_names_of_types():
    assert "a: 'ShapeLike'" in str(inspect.signature(styk.sweep))
    assert typing.get_type_hints(styk.Polytope)["margin"] is float


def test_reprs():
    assert (
        repr(styk.Capsule(1, half_height=2, dimension=2))
        == "Capsule(radius=1.0, half_height=2.0, dimension=2)"
    )
    assert repr(BOX) == "Box(half_extents=[1.0, 2.0, 3.0])"
    assert repr(SQUARE) == "<Mesh: 4 vertices, 2 triangles, a surface>"
