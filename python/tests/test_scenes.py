"""Scenes of balls against numpy."""

import numpy as np
import pytest
from pytest import approx

import styk

BALL = styk.Sphere(0.5)


def scene_of(centres):
    scene = styk.Scene()
    scene.insert(BALL, styk.pose(centres))
    return scene


def gaps(a, b):
    return np.linalg.norm(a[:, None] - b, axis=-1) - 1


def test_pairs(random):
    centres, others = random.uniform(0, 6, (40, 3)), random.uniform(0, 6, (9, 3))
    scene, other = scene_of(np.zeros((40, 3))), scene_of(others)
    scene.set_pose(range(40), styk.pose(centres))
    scene.refresh()
    own = np.where(np.tri(40), np.inf, gaps(centres, centres))
    for between, table in (None, own), (other, gaps(centres, others)):
        assert scene.colliding_pairs(between, distance=0.3).tolist() == np.argwhere(table <= 0.3).tolist()
        found = scene.closest_pair(between)
        a, b = found.body_a, found.body_b
        assert table[a, b] == table.min() == approx(found.distance)
        assert found.point_a == approx(centres[a] + found.normal / 2)
        assert scene.any_collision(between)
    assert len(scene.candidate_pairs()) > len(scene.colliding_pairs())
    lone = scene_of([[50, 0, 0]])
    assert not lone.any_collision() and not scene.any_collision(lone) and lone.closest_pair() is None


def test_probes(random):
    centres, probes = random.uniform(0, 6, (40, 3)), random.uniform(0, 6, (30, 3))
    scene, poses, table = scene_of(centres), styk.pose(probes), gaps(probes, centres)
    assert (scene.intersects(BALL, poses) == (table <= 0).any(axis=1)).all()
    assert [it.tolist() for it in scene.intersecting(BALL, poses)] == [
        np.flatnonzero(row <= 0).tolist() for row in table
    ]
    nearest = scene.nearest(BALL, poses)
    assert (nearest.body == table.argmin(axis=1)).all() and nearest.distance == approx(table.min(axis=1))


def test_rays_sweeps_and_filters():
    scene, ray = scene_of([[2, 0, 0], [4, 0, 0], [6, 0, 0]]), ([0, 0, 0], [1, 0, 0])
    scene.set_groups(1, member_of=2)
    assert (scene.raycast(*ray).body, scene.raycast(*ray).time) == (0, 1.5)
    assert scene.view(groups=1, exclude=[0]).raycast(*ray).body == 2
    assert scene.raycast(*ray, max_time=1).body == -1
    every = scene.raycast_all(*ray)
    assert (every.body.tolist(), every.time.tolist()) == ([0, 1, 2], [1.5, 3.5, 5.5])
    impact = scene.view(exclude=0).sweep(BALL, styk.Motion(displacement=[10, 0, 0]))
    assert (impact.body, impact.time) == approx((1, 0.3), abs=1e-5)


def test_a_removed_body_is_never_taken_for_a_new_one():
    scene = scene_of(np.zeros((2, 3)))
    assert scene.step().began.tolist() == [[0, 1]]
    scene.remove(0)
    assert scene.insert(BALL) == 2
    step = scene.step()
    assert (step.began.tolist(), step.ended.tolist(), list(scene)) == ([[1, 2]], [[0, 1]], [1, 2])
    with pytest.raises(ValueError, match="body 0 is not in this scene"):
        scene.set_pose(0, None)
    scene.set_ignored(1, 2)
    assert not scene.any_collision()


def test_a_refused_edit_changes_nothing():
    scene, poses = scene_of(np.zeros((2, 3))), [styk.pose([9, 0, 0]), np.zeros((4, 4))]
    for edit in (lambda: scene.set_pose([0, 1], poses), lambda: scene.insert(BALL, poses)):
        with pytest.raises(ValueError, match=r"pose\[1\]"):
            edit()
    assert (len(scene), scene.colliding_pairs().tolist(), scene.pose(0).tolist()) == (
        2,
        [[0, 1]],
        np.eye(4).tolist(),
    )


@pytest.mark.parametrize("dimension", [2, 3])
def test_characters_step_up_and_stop_at_walls(dimension):
    def side(x, height):
        return [x, *[0] * (dimension - 2), height]

    scene, player = styk.Scene(dimension=dimension), styk.Capsule(0.3, half_height=0.6, dimension=dimension)
    floor = scene.insert(styk.HalfSpace(side(0, 1)))
    kerb = scene.insert(styk.Box(half_extents=[5] * (dimension - 1) + [0.2]), styk.pose(side(6, 0)))
    start = styk.pose(side(0, 0.9))
    crowd = scene.move_and_slide(player, start, [side(3, -0.1), side(-3, -0.1), side(0, 1)], skin=0.01)
    assert np.allclose(crowd.position, [side(3, 1.11), side(-3, 0.91), side(0, 1.91)], atol=1e-3)
    assert crowd.ground.tolist() == [kerb, floor, -1]
    assert np.array_equal(crowd.pose[:, :-1, -1], crowd.position)
    stopped = scene.move_and_slide(player, start, side(3, 0), step_height=0.05)
    assert stopped.grounded and stopped.wall == kerb and stopped.position[0] < 1
    with pytest.raises(ValueError, match="skin"):
        scene.move_and_slide(player, start, side(3, 0), skin=-1)


@pytest.mark.parametrize("dimension", [2, 3])
def test_contacts_keep_their_ids_and_impulses(dimension):
    scene, up = styk.Scene(dimension=dimension), np.eye(dimension)[-1]
    floor = scene.insert(styk.Box(half_extents=5 - 4.5 * up))
    cube = scene.insert(styk.Box(half_extents=[0.5] * dimension), styk.pose(1.01 * up))
    assert len(scene.step_contacts().contacts) == 0
    scene.set_impulses(np.empty((0, dimension)))
    first = scene.step_contacts(max_distance=0.02, accuracy=1e-3)
    found = first.contacts
    assert first.began.tolist() == [[floor, cube]] and len(set(found.id)) == 2 ** (dimension - 1)
    assert found.distance == pytest.approx(0.01) and not found.impulse.any()
    assert (found.normal == up).all() and (found.body_b == cube).all()
    scene.set_impulses(np.outer(found.id, up))
    scene.set_pose(cube, styk.pose(0.3 + 0.69 * up))
    found = scene.step_contacts(max_distance=0.02, accuracy=1e-3).contacts
    assert found.distance == pytest.approx(-0.01) and (found.impulse == np.outer(found.id, up)).all()
    with pytest.raises(ValueError, match="impulses has 1 rows"):
        scene.set_impulses([up])
    with pytest.raises(ValueError, match="accuracy"):
        scene.step_contacts(accuracy=-1)
    scene.remove(cube)
    assert scene.step_contacts().ended.tolist() == [[floor, cube]]
