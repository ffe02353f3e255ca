import math
import pickle
import runpy
import warnings

import numpy as np
import pytest
from conftest import EXAMPLES, rod_checker
from pytest import approx

import styk

#: Where the rod's side meets the wire.
TOUCH = math.acos(0.011 / 0.8)


def test_configurations():
    checker, angles = rod_checker(), [[0.5], [math.pi / 2]]
    assert checker.collides(angles).tolist() == [False, True]
    assert checker.colliding_pair(angles).tolist() == [[None, None], ["rod", "wire"]]
    assert [checker.colliding_pair(angle) for angle in angles] == [None, ("rod", "wire")]
    near = checker.clearance(angles[0])
    assert (near.distance, *near.gradient) == approx(
        (0.8 * math.cos(0.5) - 0.011, -0.8 * math.sin(0.5)), abs=1e-6
    )
    assert near.between == ("rod", "wire") and near.lower <= near.distance <= near.upper
    assert rod_checker(clearance=0.7).collides(angles[0])
    assert checker.limits.tolist() == [[-3], [3]]


def test_motions_and_paths():
    checker = rod_checker()
    assert checker.is_motion_free([0], [[1], [3]]).tolist() == [True, False]
    contact = checker.first_contact([0], [3])
    assert (contact.hit, contact.free, contact.time) == (True, False, approx(TOUCH / 3, abs=1e-5))
    assert contact.points[1][:2] == approx([0.001, 0.8], abs=1e-4)
    paths = [[[0], [1]], [[0], [1], [2]], [[3]]]
    found = checker.check_path(paths)
    assert (found.free.tolist(), found.segment.tolist()) == ([True, False, True], [-1, 1, -1])
    assert found.time[1] == checker.check_path(paths[1]).time == approx(TOUCH - 1, abs=1e-5)
    least = checker.least_clearance([[0], [1], [0.5]])
    assert least.lower <= 0.8 * math.cos(1) - 0.011 == approx(least.distance, abs=1e-4)


def test_edits():
    checker, up = rod_checker(), [math.pi / 2]
    checker.allow("wire", "rod")
    assert checker.clearance(up).distance == math.inf
    for ask in checker.collides, checker.colliding_pairs, lambda it: checker.check_path([it]):
        with pytest.raises(ValueError, match="no pair of bodies is tested"):
            ask(up)
    checker.attach("tool", "rod", styk.Sphere(0.1), styk.pose([0.8, 0, 0]))
    assert checker.colliding_pair(up) == ("tool", "wire")
    checker.remove("tool")
    checker.forbid("rod", "wire")
    checker.set_base(0, styk.pose([0.5, 0, 0]))
    assert not checker.collides(up)
    checker.set_pose("wire", styk.pose([0.5, 0.8, 0]))
    assert checker.collides(up)


def test_a_urdf_file(tmp_path):
    (tmp_path / "tip.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    (tmp_path / "slide.urdf").write_text("""<robot name="slide">
      <link name="rail"><visual><geometry><box size="1 1 1"/></geometry></visual></link>
      <link name="cart">
        <collision><geometry><cylinder radius="0.1" length="0.4"/></geometry></collision>
        <collision><origin xyz="0 0 1"/><geometry><mesh filename="tip.obj"/></geometry></collision>
      </link>
      <joint name="travel" type="prismatic"><parent link="rail"/><child link="cart"/>
        <origin xyz="0 0 2"/><axis xyz="0 1 0"/><limit lower="0" upper="5" effort="1" velocity="1"/></joint>
    </robot>""")
    with pytest.warns(UserWarning, match="rail"):
        robot = styk.load_robot(tmp_path / "slide.urdf")
        mobile = styk.load_robot(tmp_path / "slide.urdf", moving_base="planar")
    assert robot.variables == (styk.Variable(name="travel", limits=(0, 5), is_angle=False),)
    assert [it.name for it in mobile.variables] == ["base/x", "base/y", "base/theta", "travel"]
    assert repr(robot.links[1].colliders[0].shape) == "Cylinder(radius=0.1, half_height=0.2)"
    assert robot.link_poses([robot.configuration({"travel": 3})])[0, 1] == approx(styk.pose([0, 3, 2]))
    checker = styk.Checker(robot)
    checker.add_obstacle("ceiling", styk.HalfSpace([0, 0, -1]), styk.pose([0, 0, 4]))
    assert checker.clearance(np.zeros((2, 1))).distance == approx([1, 1])


def test_distances():
    checker = rod_checker()
    checker.attach("tool", "rod", styk.Sphere(0.1), styk.pose([0.8, 0, 0]))
    near = checker.distances([[[0.5]], [[1.5]]], 0.05)
    assert (near.batch_shape, near.query.tolist(), near.parts.tolist()) == ((2, 1), [1, 1], [[0, 0]] * 2)
    assert near.between.tolist() == [["rod", "wire"], ["tool", "wire"]]
    half = (math.pi / 2 - 1.5) / 2
    assert near.distance == approx([0.8 * math.cos(1.5) - 0.011, 1.6 * math.sin(half) - 0.101], abs=1e-6)
    assert near.gradient[:, 0] == approx([-0.8 * math.sin(1.5), -0.8 * math.cos(half)], abs=1e-5)
    assert near.points[:, 1] - near.points[:, 0] == approx(near.distance[:, None] * near.normal)
    assert len(checker.distances([0], math.inf)) == 2
    none = checker.distances([0], 0.05)
    assert (len(none), none.gradient.shape, none.between.shape) == (0, (0, 1), (0, 2))
    with pytest.raises(ValueError, match="margin"):
        checker.distances([0], -1)


def test_motion_distances():
    near = rod_checker().motion_distances([0], [[1], [1.5], [3]], 0.05)
    assert (near.query.tolist(), near.gradient.shape) == ([1, 2], (2, 2, 1))
    assert near.distance == approx([0.8 * math.cos(1.5) - 0.011, -0.011], abs=1e-6)
    assert near.time == approx([1, math.pi / 6], abs=1e-5)
    assert near.gradient[..., 0] == approx(np.array([[0, -0.8 * math.sin(1.5)], [0, 0]]), abs=1e-5)


def test_link_poses_and_jacobians():
    checker, quarter = rod_checker(), [math.pi / 2]
    checker.set_base(0, styk.pose([0, 0, 2]))
    assert checker.link_pose([quarter], "rod")[0] @ [1, 0, 0, 1] == approx([0, 1, 2, 1])
    jacobians = checker.jacobian([[0], quarter], "rod", [1, 0, 0])
    assert jacobians[..., 0] == approx(np.array([[0, 1, 0, 0, 0, 1], [-1, 0, 0, 0, 0, 1]]))
    with pytest.raises(ValueError, match="no link or attached object named `wire`"):
        checker.jacobian([0], "wire")


def test_the_world_of_a_model_is_an_obstacle():
    robot = styk.load_robot("""<mujoco><worldbody><geom type="box" size="0.1 1 1" pos="0.21 0 0"/>
      <body name="ball"><joint/><geom size="0.1"/></body></worldbody></mujoco>""")
    for each in robot, pickle.loads(pickle.dumps(robot)):
        assert styk.Checker(each, clearance=0.02, self_clearance=0).collides([0])
        assert not styk.Checker(each, self_clearance=0.02, self_collision=False).collides([0])


def test_what_moves_is_warned_of_if_it_has_holes():
    checker, lid = rod_checker(), styk.Mesh(np.eye(3), [[0, 1, 2]])
    with pytest.warns(UserWarning, match="`lid` is not closed"):
        checker.attach("lid", "rod", lid)
    with pytest.warns(UserWarning, match="`flap` is not closed"):
        checker.add_moving_obstacle("flap", lid)


def test_the_example_of_inverse_kinematics():
    example = runpy.run_path(str(EXAMPLES / "reach_into_shelf.py"))
    checker, solution = example["checker"], example["solution"]
    assert checker.collides(example["naive"]) and checker.clearance(solution).distance > 0.0099
    assert example["miss"](solution) == approx([0, 0, 0], abs=1e-5)


def test_the_example_of_an_optimised_path():
    example = runpy.run_path(str(EXAMPLES / "optimise_out_of_shelf.py"))
    checker = example["checker"]
    assert checker.least_clearance(example["straight"]).distance == 0
    assert checker.check_path(example["path"]).free


def test_a_continuous_joint_is_proven_both_ways_round_as_by_the_command(tmp_path):
    rod = styk.Link("rod", [styk.Collider(styk.Sphere(0.1), xyz=(1, 0, 0))])
    turn = styk.Joint("turn", "revolute", "base", "rod", axis=(0, 0, 1))
    robot, path = styk.Robot("arm", [styk.Link("base"), rod], [turn]), [[2], [-2]]
    (tmp_path / "path.csv").write_text("turn\n2\n-2\n")
    post = styk.Mesh([[-1, 0, 0], [-1.01, 0, 0], [-1, 0, 0.01]], [[0, 1, 2]], solid=False)
    (tmp_path / "post.obj").write_text("v -1 0 0\nv -1.01 0 0\nv -1 0 0.01\nf 1 2 3\n")
    for wrap, free in [(None, False), ("never", True), ("short", False)]:
        checker = styk.Checker(robot, wrap=wrap)
        checker.add_obstacle("post", post)
        checker = pickle.loads(pickle.dumps(checker))
        with warnings.catch_warnings(action="ignore"):
            cell = {"obstacles": tmp_path / "post.obj", "unit": "m"}
            assert styk.check_path(robot, tmp_path / "path.csv", wrap=wrap, **cell).free == free
        assert checker.is_motion_free(*path) == free
        for each in path, styk.Trajectory.cubic_spline([0, 1], path):
            outcome = checker.check_path(each)
            assert outcome.free == free and outcome.short_way != free
            assert checker.least_clearance(each).short_way != free
    with pytest.raises(ValueError, match="wrap: expected short or never"):
        styk.Checker(robot, wrap="always")
