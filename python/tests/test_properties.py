"""What an engine asks of a shape, against trimesh and closed forms."""

import pickle

import numpy as np
import pytest
import trimesh

import styk


def test_mass_properties_agree_with_trimesh():
    ring = trimesh.creation.torus(2.0, 0.5)
    mesh = styk.Scaled(styk.Mesh(ring), [1, -2, 3])
    pose = styk.pose([4, 5, 6], rpy=[0.3, 0.5, 0.7])
    found = styk.Compound([(mesh, pose)]).mass_properties(7.0)
    ring.apply_scale([1, -2, 3]).apply_transform(pose).density = 7.0
    assert (found.volume, found.mass) == pytest.approx((ring.volume, ring.mass))
    assert found.center == pytest.approx(ring.center_mass)
    assert found.inertia == pytest.approx(ring.moment_inertia)
    assert styk.Box(half_extents=[3, 1.5]).mass_properties(2).inertia == 135
    with pytest.raises(ValueError, match="a mass needs"):
        styk.HalfSpace([0, 0, 1]).mass_properties()


def test_world_bounds_take_stacks_of_poses():
    poses = styk.pose([[0, 0], [5, 0]], angle=[0, np.pi / 2])
    bounds = styk.Capsule(1, half_height=2, dimension=2).world_bounds(poses)
    assert bounds == pytest.approx(np.array([[[-1, -3], [1, 3]], [[2, -1], [8, 1]]]))
    assert styk.HalfSpace([0, 1]).world_bounds().tolist() == [[-np.inf] * 2, [np.inf] * 2]


def test_a_scaled_shape_tells_its_kind_and_pickles():
    egg = pickle.loads(pickle.dumps(styk.Scaled(styk.Sphere(0.5), [1, 1, 2])))
    assert (egg.kind, egg.sizes) == ("ellipsoid", {"radii": [0.5, 0.5, 1], "margin": 0})
    assert styk.Scaled(styk.Circle(1), 3).sizes == {"radius": 3}
    with pytest.raises(ValueError, match="factors"):
        styk.Scaled(egg, [1, 2])


def test_rays_choose_their_faces():
    ball, scene = styk.Sphere(1), styk.Scene()
    scene.insert(ball)
    for faces, time in [("any", 0), ("front", np.inf), ("back", 1)]:
        assert styk.raycast(ball, [0, 0, 0], [1, 0, 0], faces=faces).time == time
        assert scene.raycast([0, 0, 0], [1, 0, 0], faces=faces).time == time
    ledge = pickle.loads(pickle.dumps(styk.OneSided(styk.Polyline([[1, 0], [-1, 0]]))))
    assert styk.raycast(ledge, [[0, 2], [0, -2]], [[0, -1], [0, 1]]).time.tolist() == [2, np.inf]
    with pytest.raises(ValueError, match="faces: expected one of any, front, back"):
        styk.raycast(ball, [0, 0, 0], [1, 0, 0], faces="exit")
