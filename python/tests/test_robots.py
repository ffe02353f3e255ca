import math

import numpy as np
import pytest
from conftest import rod_checker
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
