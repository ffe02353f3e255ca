"""trimesh's calls, each with one point or ray. It casts rays with Embree, and has no field."""

from typing import Any

import inputs
from inputs import Calls
from protocol import Job, modules

np, trimesh = modules("numpy", "trimesh")


def mesh_of(job: Job) -> Any:
    return trimesh.Trimesh(*inputs.mesh_of(job), process=False)


def points() -> list[Any]:
    return [point[None] for point in inputs.points()]


def raycast(job: Job) -> Calls:
    rays, call = [(o[None], d[None]) for o, d in inputs.rays()], mesh_of(job).ray.intersects_location
    return Calls(
        rays,
        lambda some: [(o, call(o, d, multiple_hits=False)[0]) for o, d in some],
        lambda it: np.linalg.norm(it[1] - it[0]) if len(it[1]) else 9,
    )


def project(job: Job) -> Calls:
    call = mesh_of(job).nearest.on_surface
    return Calls(points(), lambda some: [call(point)[1][0] for point in some])


def contains(job: Job) -> Calls:
    call = mesh_of(job).contains
    return Calls(points(), lambda some: [call(point)[0] for point in some])


def lookup(job: Job) -> Calls:
    call = mesh_of(job).nearest.signed_distance
    return Calls(points(), lambda some: [-call(point)[0] for point in some])
