"""Trajectories against scipy's splines, and against closed forms."""

import json
import pickle

import numpy as np
import pytest
from scipy.interpolate import BPoly, BSpline, CubicHermiteSpline, CubicSpline
from scipy.spatial.transform import Rotation, Slerp

import styk


def slider():
    """A ball of radius 0.05 that slides along x, within ±1.1."""
    links = [styk.Link("base"), styk.Link("tip", [styk.Collider(styk.Sphere(0.05))])]
    return styk.Robot("slider", links, [styk.Joint("j", "prismatic", "base", "tip", limits=(-1.1, 1.1))])


@pytest.mark.parametrize("seed", range(5))
def test_every_kind_is_the_curve_of_scipy_and_survives_a_pickle(seed):
    random = np.random.default_rng(seed)
    times, (q, v, a) = np.cumsum(random.uniform(0.2, 2, 6)), random.normal(size=(3, 6, 2))
    knots, spline = np.r_[[times[0]] * 3, times[[0, 2, 3, 5]], [times[5]] * 3], CubicSpline(times, q)
    for ours, theirs in [
        (styk.Trajectory(times, q, v), CubicHermiteSpline(times, q, v)),
        (styk.Trajectory(times, q, v, a), BPoly.from_derivatives(times, np.stack([q, v, a], 1))),
        (styk.Trajectory.cubic_spline(times, q), CubicSpline(times, q, bc_type="clamped")),
        (styk.Trajectory.cubic_spline(times, q, ends="natural"), CubicSpline(times, q, bc_type="natural")),
        (styk.Trajectory.from_polynomials(spline.x, spline.c[::-1].transpose(1, 2, 0)), spline),
        (styk.Trajectory.from_b_spline(knots, q, 3), BSpline(knots, q, 3)),
    ]:
        moments = random.uniform(times[0], times[-1], 50)
        again = pickle.loads(pickle.dumps(ours.beside(ours)))
        np.testing.assert_allclose(again.at(moments), np.tile(theirs(moments), 2), atol=1e-10)
    turns = Rotation.from_quat(random.normal(size=(6, 4)))
    angles = styk.Trajectory.through_poses(times, styk.pose(rotation=turns)).at(moments)[:, 3:]
    assert (Rotation.from_euler("xyz", angles) * Slerp(times, turns)(moments).inv()).magnitude().max() < 1e-8


def test_an_overshoot_is_found_and_warned_of():
    trajectory = styk.Trajectory([0, 1, 2], [[0], [1], [1]], [[0], [1], [0]])
    checker = styk.Checker(slider())
    checker.add_obstacle("wall", styk.HalfSpace([-1, 0, 0]), styk.pose([1.2, 0, 0]))
    with pytest.warns(UserWarning, match="overshoots to 1.148148 at time 1.3333"):
        assert checker.check_path(trajectory).free
    assert checker.least_clearance(trajectory).distance == pytest.approx(0.15 - 4 / 27, abs=1e-4)
    checker.set_pose("wall", styk.pose([1.05 + 0.081, 0, 0]))
    with pytest.warns(UserWarning, match="overshoots"):
        outcome = checker.check_path(trajectory)
    assert trajectory.time(outcome.segment, outcome.time) == pytest.approx(1.1, abs=1e-5)
    assert not checker.is_trajectory_free(trajectory)


def test_an_obstacle_and_a_second_robot_move_on_the_same_clock():
    checker = styk.Checker(slider())
    checker.add_obstacle("floor", styk.HalfSpace([0, 0, 1]), styk.pose([0, 0, -0.1]))
    checker.add_moving_obstacle("ball", styk.Sphere(0.15))
    checker.add_robot("other/", slider(), styk.pose([2, 0, 0]))
    checker = pickle.loads(pickle.dumps(checker))
    own, other = styk.Trajectory([0, 2], [[0], [1]]), styk.Trajectory([3, 4], [[0], [-1]])
    for delay, pair, time in [(0, ["tip", "ball"], 1 - 0.2 / 1.25**0.5), (1, ["tip", "other/tip"], 3.9)]:
        ball = styk.Trajectory.through_poses([delay, delay + 2], styk.pose([[0.5, -1, 0], [0.5, 1, 0]]))
        together = own.beside(ball).beside(other)
        outcome = checker.check_path(together)
        assert list(outcome.between) == pair
        assert together.time(outcome.segment, outcome.time) == pytest.approx(time, abs=1e-5)


def test_a_file_takes_the_options_of_the_command(tmp_path):
    wall = {"name": "wall", "type": "halfspace", "normal": [-1, 0, 0], "position": [1.1, 0, 0]}
    (cell := tmp_path / "cell.json").write_text(json.dumps({"parts": [wall]}))
    (path := tmp_path / "path.csv").write_text("time,j\n1,0.9\n2,0.9\n3,0\n")
    assert styk.check_path(slider(), path, obstacles=cell, start={"j": 0}).free
    with pytest.warns(UserWarning, match="overshoots"):
        report = styk.check_path(slider(), path, obstacles=cell, start={"j": 0}, interpolation="cubic")
    assert report.verdict == "contact"
    least = styk.check_path(slider(), path, obstacles=cell, clearance=0.2).least
    assert least["distance"] == pytest.approx(0.15, abs=1e-4)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: styk.Trajectory([0, 0], [[0], [1]]), "waypoint 1: its time must be later"),
        (lambda: styk.Trajectory([0, 1], [[0], [1]], [[0]]), "velocities must have the shape"),
        (lambda: styk.Trajectory([0, 1], [[0], [1]], None, [[0], [0]]), "need velocities"),
        (lambda: styk.Trajectory.cubic_spline([0], [[0]], ends="free"), "ends must be"),
        (lambda: styk.Trajectory([0], [[0]]).time(-1, 0), "segment must be"),
    ],
)
def test_bad_arguments_are_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
