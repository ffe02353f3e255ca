"""Convex pieces and spheres, against the closed form of a cross of two boxes; and the command."""

import subprocess
import sys

import numpy as np
import pytest
import trimesh
from conftest import ROOT

import styk

HALVES = np.array([[2.0, 0.5, 0.5], [0.5, 0.5, 2.0]])


@pytest.mark.parametrize("cover", [styk.decompose, styk.cover_with_spheres])
@pytest.mark.parametrize("goal", [{"tolerance": 0.3}, {"at_most": 1}])
def test_a_cross_is_covered_to_the_stated_error(cover, goal):
    found = cover(styk.Compound([styk.Box(half_extents=half) for half in HALVES]), **goal)
    points = np.random.default_rng(1).uniform(-2.5, 2.5, (20_000, 3))
    distances = np.linalg.norm(np.maximum(abs(points)[:, None] - HALVES, 0), axis=2).min(axis=1)
    held = styk.contains(found.to_shape(), points)
    assert held[distances == 0].all()
    assert distances[held].max() <= found.error <= goal.get("tolerance", 2)
    assert len(found.to_shape().parts) <= goal.get("at_most", 200)


def test_bad_goals_are_refused():
    with pytest.raises(ValueError, match="too few pieces"):
        styk.decompose(styk.Sphere(1), at_most=0)
    with pytest.raises(ValueError, match="tolerance"):
        styk.cover_with_spheres(styk.Sphere(1), float("nan"))


def test_trimesh_reads_the_pieces_of_a_file(tmp_path):
    errors = styk.approximate_file(ROOT / "examples/gear.obj", tmp_path / "gear.glb", at_most=3)
    pieces = trimesh.load(tmp_path / "gear.glb").dump()
    assert len(pieces) == 3 and list(errors) == ["gear"]
    vertices = styk.load_mesh(ROOT / "examples/gear.obj").vertices
    assert styk.contains(styk.Compound([styk.Hull(piece) for piece in pieces]), vertices).all()


def test_the_command_reports_saves_and_draws(tmp_path):
    arm = ROOT / "examples/arm/arm.urdf"
    command = [sys.executable, "-m", "styk", "approximate", arm, "--spheres", "--at-most", "2"]
    outputs = ["-o", tmp_path / "arm.yml", "--html", tmp_path / "arm.html"]
    run = subprocess.run([*command, *outputs], capture_output=True, text=True, check=True)
    assert (
        f"in all: {(tmp_path / 'arm.yml').read_text().count('radius')} spheres, error at most" in run.stdout
    )
    assert "forearm, sphere 1" in (tmp_path / "arm.html").read_text()
    run = subprocess.run([*command, "-o", tmp_path / "arm.obj"], capture_output=True, text=True, check=False)
    assert run.returncode == 2 and "triangles cannot hold spheres" in run.stderr
