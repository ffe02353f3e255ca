import numpy as np
import pytest
import trimesh

import styk


def solid(mesh):
    return styk.Mesh(mesh.vertices, mesh.faces, solid=True)


def test_a_ball_pressed_into_a_ring_has_its_depth_singly_and_in_a_batch():
    ring, ball = solid(trimesh.creation.annulus(1, 2, 1, sections=16)), styk.Sphere(0.25)
    heights = np.linspace(0.4, 1.0, 13)
    poses = styk.pose([[1.5, 0, z] for z in heights])
    batch = styk.distance(ring, ball, pose_b=poses, signed=True)
    assert batch.distance == pytest.approx(heights - 0.75, abs=1e-9)
    assert batch.normal[:7] == pytest.approx(np.tile([0, 0, 1], (7, 1)), abs=1e-6)
    assert styk.distance(ring, ball, pose_b=poses[0], signed=True).distance == batch.distance[0]
    assert styk.distance(ring, ball, pose_b=poses[0]).distance == 0
