import pickle

import pytest
from pytest import approx

import styk

ARM = """<robot><link name="base"/><link name="cart"/><link name="drawn"><visual/></link>
<link name="ball"><collision><geometry><sphere radius="$(arg radius)"/></geometry></collision></link>
<xacro:macro name="joint" params="name type parent child"><joint name="${name}" type="${type}">
<parent link="${parent}"/><child link="${child}"/></joint></xacro:macro>
<xacro:joint name="x" type="prismatic" parent="base" child="cart"/>
<xacro:joint name="y" type="prismatic" parent="cart" child="ball"/>
<xacro:joint name="f" type="fixed" parent="ball" child="drawn"/></robot>"""

SRDF = """<robot><virtual_joint name="v" type="planar" parent_frame="map" child_link="base"/>
<group name="tip"><link name="ball"/></group>
<group_state name="out" group="tip"><joint name="x" value="2"/><joint name="y" value="3"/></group_state>
</robot>"""

MJCF = """<mujoco><asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 0 0 1"/></asset><worldbody>
<geom type="ellipsoid" size="1 2 3" pos="5 0 0"/>
<body name="tip"><joint name="j" type="ball"/><geom type="mesh" mesh="m"/></body></worldbody></mujoco>"""


def test_text_arguments_groups_and_locks_survive_a_pickle():
    with pytest.warns(UserWarning, match="no collision geometry.*`drawn`"):
        robot = styk.load_robot(ARM, SRDF, xacro_args={"radius": 0.5})
    robot = pickle.loads(pickle.dumps(robot))
    assert (robot.groups, robot.states, robot.group("tip")) == (("tip",), ("out",), [1])
    assert [it.name for it in robot.on_virtual_joint().variables] == ["v/x", "v/y", "v/theta", "x", "y"]
    for held in robot.only_group("tip", robot.state("out")), robot.locked({"x": 2}):
        checker = styk.Checker(pickle.loads(pickle.dumps(held)))
        checker.add_obstacle("post", styk.Sphere(0.5), styk.pose([10, 0, 0]))
        assert checker.clearance([1]).distance == approx(6)


def test_mjcf_has_hulls_ellipsoids_and_ball_joints():
    robot = pickle.loads(pickle.dumps(styk.load_robot(MJCF)))
    assert [it.name for it in robot.variables] == ["j/roll", "j/pitch", "j/yaw"]
    assert styk.Checker(robot).clearance([0, 0, 0]).distance == approx(3, abs=1e-6)
    assert 'link1="world" link2="tip" reason="Never" proven="true"' in robot.srdf(samples=10)


def test_a_planar_joint_moves_in_x_and_y():
    robot = styk.Robot("r", [styk.Link("a"), styk.Link("b")], [styk.Joint("j", "planar", "a", "b")])
    assert robot.link_poses([2, 3, 0])[1, :3, 3].tolist() == [2, 3, 0]
