"""Batches beside the rest of a program, and the command."""

import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from conftest import EXAMPLES, random_poses

import styk


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=120)


def test_a_batch_lets_another_thread_run_and_stops_on_its_ctrl_c(knot, random):
    # Unless it stops, this takes minutes and then fails on its last pose.
    poses = random_poses(random, 3000, 1, reach=0.1), random_poses(random, 3000, reach=0.1)
    poses[0][-1] = np.nan
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt) as raised:
            styk.within(styk.Mesh(knot), styk.Mesh(knot.vertices * 5, knot.faces), *poses, distance=0.1)
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert raised.value.__context__ is None
    assert styk.intersects(knot, knot, None, poses[1][:2]).all()


@pytest.mark.parametrize(
    "call",
    [
        "styk.tune(knot, knot, layouts=[styk.Layout(volume='hull')] * 1_000_000)",
        # Every pair of elements meets in the middle.
        "styk.deform.Deformable(heap, numpy.arange(len(heap)).reshape(-1, 3)).impacts(-heap)",
    ],
)
def test_ctrl_c_ends_a_call_that_would_take_hours(call):
    program = f"""
import numpy, signal, styk, threading
knot, random = styk.load_mesh({str(EXAMPLES / "knot.stl")!r}), numpy.random.default_rng(0)
heap = (random.normal(size=(100_000, 1, 3)) + random.normal(size=(100_000, 3, 3)) / 1e4).reshape(-1, 3)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(3, signal.raise_signal, [signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(styk.intersects(knot, knot))
"""
    assert python("-c", program).stdout == "True\n"


def test_a_forked_child_can_run_batches():
    program = """
import multiprocessing, numpy, styk
def count(_=None):
    return int(styk.contains(styk.Sphere(1), [0, 0, 0], styk.pose(numpy.zeros((1000, 3)))).sum())
count()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map(count, [0]))
"""
    assert python("-c", program).stdout == "[1000]\n"


def test_the_command_and_its_exit_status():
    apart = python("-m", "styk", "distance", "sphere:1", "sphere:1", "--position-b", "5,0,0")
    assert "apart by 3" in apart.stdout
    missing = python("-m", "styk", "info", str(EXAMPLES / "absent.obj"))
    assert missing.returncode == 2 and "absent.obj" in missing.stderr


def test_the_package_needs_only_numpy():
    program = (
        "import sys, styk.trimesh, styk.dask; print({'scipy', 'trimesh', 'dask', 'ompl'} & {*sys.modules})"
    )
    assert python("-c", program).stdout == "set()\n"
