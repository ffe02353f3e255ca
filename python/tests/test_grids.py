"""Height fields and voxels: their options, and their edits against shapes that are made anew."""

import pickle

import numpy as np
import pytest

import styk

POINTS = np.random.default_rng(1).uniform(-4, 4, (300, 3))


def alone(shape):
    scene = styk.Scene()
    return scene, scene.insert(shape)


def assert_answers_as(scene, shape):
    expected = styk.project(shape, POINTS)
    for each in scene, pickle.loads(pickle.dumps(scene)):
        found = each.nearest(styk.Point(), styk.pose(POINTS))
        np.testing.assert_allclose(found.distance.clip(0), expected.distance.clip(0), atol=1e-9)
        np.testing.assert_array_equal(styk.project(each.shape(0), POINTS).distance, expected.distance)


def test_the_ground_is_solid_to_its_depth_along_either_axis():
    ground = styk.HeightField(np.ones((3, 3)), [4, 4], holes=[[0, 0]], depth=3, up="y")
    points = [[2, 2, 2], [2, 0.5, 2], [2, -2.25, 2], [-1, 0, -2]]
    for each in ground, pickle.loads(pickle.dumps(ground)):
        np.testing.assert_allclose(styk.project(each, points).distance, [1, -0.5, 0.25, 1])
    assert styk.HeightField(np.ones((3, 3)), [4, 1]).depth == 8


def test_edited_ground_is_as_new_ground():
    random, heights = np.random.default_rng(2), np.zeros((6, 9))
    first = styk.HeightField(heights, [1, 1], depth=2, up="y")
    scene, body = alone(first)
    heights[1:4, 2:6] = random.uniform(-1, 1, (3, 4))
    scene.set_heights(body, np.moveaxis(np.mgrid[1:4, 2:6], 0, -1), heights[1:4, 2:6])
    scene.set_holes(body, [[0, 0], [4, 7], [2, 2]])
    scene.set_holes(body, [0, 0], False)
    scene.set_holes(body, [])
    assert_answers_as(scene, styk.HeightField(heights, [1, 1], holes=[[4, 7], [2, 2]], depth=2, up="y"))
    assert scene.shape(body).holes.tolist() == [[2, 2], [4, 7]]
    assert_answers_as(alone(first)[0], styk.HeightField(0 * heights, [1, 1], depth=2, up="y"))


def test_edited_voxels_keep_their_numbers():
    scene, body = alone(styk.Voxels([], 1))
    assert styk.distance(scene.shape(body), styk.Point()).distance == np.inf
    scene.set_voxels(body, [[0, 0, 0], [1, 0, 0], [-3, 2, 1]])
    scene.set_voxels(body, [[0, 0, 0], [2, 2, 2]], [False, True])
    assert_answers_as(scene, styk.Voxels([[1, 0, 0], [-3, 2, 1], [2, 2, 2]], 1))
    again = pickle.loads(pickle.dumps(scene)).shape(body)
    assert again.cells[styk.project(again, [2.5, 2.5, 9]).part].tolist() == [2, 2, 2]
    assert again.emptied.tolist() == [[0, 0, 0]]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda scene: scene.set_heights(0, [[0, 0], [3, 0]], 1), "no height in row 3 and column 0"),
        (lambda scene: scene.set_holes(0, [[0, 0], [0, 2]]), "no cell in row 0 and column 2"),
        (lambda scene: scene.set_heights(0, [[0, 0], [1, 0]], [1, np.nan]), r"heights\[1\]"),
        (lambda scene: scene.set_heights(0, [[0, 0], [1, 0]], [1, 2, 3]), "does not fit"),
        (lambda scene: scene.set_holes(0, [0, 0], 0.5), "booleans"),
        (lambda scene: scene.set_holes(0, [0, 0, 0]), "cells must have the shape"),
        (lambda scene: scene.set_voxels(0, [0, 0, 0]), "not a voxel set"),
        (lambda scene: scene.set_holes(1, [0, 0]), "body 1"),
        (lambda _: styk.HeightField(np.eye(2), [1, 1], up="x"), "up: "),
    ],
)
def test_a_bad_edit_changes_nothing(edit, message):
    ground = styk.HeightField(np.zeros((3, 3)), [1, 1])
    scene, _ = alone(ground)
    with pytest.raises(ValueError, match=message):
        edit(scene)
    assert_answers_as(scene, ground)
