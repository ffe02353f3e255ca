import math

import numpy as np
from pytest import approx

from styk import deform

FLOOR = np.array([[-5.0, -5, 0], [5, -5, 0], [0, 5, 0]])
ONE, TWO = [[0, 1, 2]], [[0, 1, 2], [3, 4, 5]]


def dart(height):
    return np.array([[0, 0, height], [1, 0, height + 1], [0, 1, height + 1]])


def test_a_dart_falls_through_its_own_floor():
    cloth, end = deform.Deformable([*FLOOR, *dart(1)], TWO), [*FLOOR, *dart(-0.5)]
    impacts = cloth.impacts(end)
    assert impacts.elements.tolist() == [[[0, 3, -1], [2, 0, -1]]]
    assert 0.999 / 1.5 < cloth.safe_step(end) <= 1 / 1.5
    near = cloth.near_pairs(1.1)
    assert (near.distance, near.points[0].tolist()) == (approx([1]), [[0, 0, 1], [0, 0, 0]])
    assert near.weights[0, 1] == approx([0.25, 0.25, 0.5])
    assert len(cloth.self_pairs()) == 0
    cloth.vertices = end
    assert cloth.self_pairs().tolist() == deform.Tracker((end, TWO)).update(end).tolist() == [[0, 1]]


def test_a_tracker_without_samples_finds_contacts_by_its_refresh():
    def found(refresh):
        tracker = deform.Tracker((dart(1), ONE), (FLOOR, ONE), samples=0, refresh=refresh)
        return [len(tracker.update(dart(height), FLOOR)) for height in (1, -0.25, -0.25)]

    assert [found(0), found(1), found(2)] == [[0, 0, 0], [0, 1, 1], [0, 0, 1]]


def test_two_bodies():
    floor, falling = deform.Deformable(FLOOR, ONE), deform.Deformable(dart(1), ONE)
    assert falling.safe_step(dart(0.5), floor) == 1
    assert falling.safe_step(dart(0), floor, FLOOR + [0, 0, 1], thickness=0.5) == approx(0.25, abs=1e-3)
    rod = deform.Deformable([[0, 1], [0, 2]], [[0, 1]])
    assert rod.safe_step([[0, -1], [0, 0]], deform.Deformable([[-1, 0], [1, 0]], [[0, 1]])) == approx(
        0.5, abs=1e-3
    )


def test_single_elements():
    ends = [[[0, 0, height], *FLOOR] for height in (-3, 0.5)]
    assert deform.vertex_face([[0, 0, 1], *FLOOR], ends) == approx([0.25, math.inf], abs=1e-3)
    start, end = ([[-1, 0, height], [1, 0, height], [0, -1, 0], [0, 1, 0]] for height in (1, -1))
    assert deform.edge_edge(start, end) == approx(0.5, abs=1e-3)
