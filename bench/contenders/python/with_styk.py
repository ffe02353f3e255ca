"""styk's single calls."""

from typing import Any

import inputs
from inputs import HALF_EXTENTS, MARGIN, Calls
from protocol import Job, modules, text

(styk,) = modules("styk")


def boxes(job: Job) -> tuple[Any, Any, list[Any]]:
    a, b = (styk.Box(half_extents=job[name]) for name in ("a.box", "b.box"))
    return a, b, [tuple(pair) for pair in inputs.poses_of(job)]


def distance(job: Job) -> Calls:
    (a, b, poses), call = boxes(job), styk.distance
    return Calls(poses, lambda some: [call(a, b, p, q).distance for p, q in some])


def intersects(job: Job) -> Calls:
    (a, b, poses), call = boxes(job), styk.intersects
    return Calls(poses, lambda some: [call(a, b, p, q) for p, q in some])


def within(job: Job) -> Calls:
    (a, b, poses), call = boxes(job), styk.within
    return Calls(poses, lambda some: [call(a, b, p, q, distance=MARGIN) for p, q in some])


def contacts(job: Job) -> Calls:
    (a, b, poses), call = boxes(job), styk.contacts
    return Calls(
        poses, lambda some: [call(a, b, p, q).distance for p, q in some], lambda gaps: min(gaps, default=0)
    )


def cast(job: Job) -> Calls:
    (a, b, _), call, motion = boxes(job), styk.sweep, styk.Motion
    return Calls(
        inputs.casts(job),
        lambda some: [call(a, b, p, motion(q, end)).time for p, q, end in some],
        lambda it: min(it, 1),
    )


def raycast(job: Job) -> Calls:
    mesh, call = styk.Mesh(*inputs.mesh_of(job)), styk.raycast
    return Calls(
        inputs.rays(), lambda some: [call(mesh, o, d).time for o, d in some], lambda time: min(time, 9)
    )


def project(job: Job) -> Calls:
    mesh, call = styk.Mesh(*inputs.mesh_of(job)), styk.project
    return Calls(inputs.points(), lambda some: [call(mesh, point).distance for point in some])


def contains(job: Job) -> Calls:
    mesh, call = styk.Mesh(*inputs.mesh_of(job), solid=True), styk.contains
    return Calls(inputs.points(), lambda some: [call(mesh, point) for point in some])


def lookup(job: Job) -> Calls:
    call = styk.Field(styk.Mesh(*inputs.mesh_of(job)), 0.01).lookup
    return Calls(inputs.points(), lambda some: [call(point).value for point in some])


def scene_of_boxes() -> tuple[Any, Any]:
    scene, shape = styk.Scene(), styk.Box(half_extents=HALF_EXTENTS)
    scene.insert(shape, inputs.scene_poses())
    return scene, shape


def scene_query(_: Job) -> Calls:
    scene, shape = scene_of_boxes()
    return Calls(inputs.random_poses(5), lambda some: [scene.intersects(shape, pose) for pose in some])


def scene_move(_: Job) -> Calls:
    scene, shape = scene_of_boxes()
    return Calls(
        inputs.moves(),
        lambda some: [scene.set_pose(body, p) or scene.intersects(shape, q) for body, p, q in some],
    )


def cell(job: Job) -> tuple[Any, Any]:
    checker = styk.Checker(
        styk.load_robot(text(job, "urdf"), text(job, "srdf"), package_path=text(job, "packages"))
    )
    for number, row in enumerate(job["boxes"].reshape(-1, 10)):
        checker.add_obstacle(
            f"box {number}", styk.Box(half_extents=row[:3]), styk.pose(row[3:6], xyzw=row[6:])
        )
    return checker, job["configurations"].reshape(-1, len(checker.variables))


def robot_config(job: Job) -> Calls:
    checker, rows = cell(job)
    return Calls([*rows], lambda some: [checker.collides(row) for row in some])


def robot_motion(job: Job) -> Calls:
    checker, rows = cell(job)
    ends = [*zip(rows[::2], rows[1::2], strict=False)]
    return Calls(ends, lambda some: [checker.is_motion_free(start, end) for start, end in some])


def sphere(_: Job) -> Calls:
    radii, make = [float(it[0]) for it in inputs.sizes()], styk.Sphere
    return Calls(radii, lambda some: [make(radius) and 1 for radius in some])


def box(_: Job) -> Calls:
    make = styk.Box
    return Calls(inputs.sizes(), lambda some: [make(half_extents=half) and 1 for half in some])


def pose_quaternion(_: Job) -> Calls:
    rows, make = [*zip(inputs.points(), inputs.quaternions(), strict=True)], styk.pose
    return Calls(rows, lambda some: [make(place, xyzw=turn) for place, turn in some], lambda it: it[0, 1])


def pose_rotation(_: Job) -> Calls:
    rows, make = [*map(inputs.split, inputs.random_poses(0))], styk.pose
    return Calls(rows, lambda some: [make(place, rotation=turn) for turn, place in some], lambda it: it[0, 1])
