"""Libraries as Python calls them. The variant names the library, and each has a module with its tasks."""

import importlib
import sys
from collections.abc import Callable
from typing import Any

from inputs import poses_of
from protocol import Job, modules, read_job, serve

(styk,) = modules("styk")

#: Answers the first so many queries.
Pass = Callable[[int], Any]


def styk_batch(task: str, job: Job, has_field: bool) -> Pass:
    if task == "signed-distance":
        points = job["points"].reshape(-1, 3)
        mesh = styk.Mesh(
            job["vertices"].reshape(-1, 3), job["triangles"].reshape(-1, 3).astype(int), solid=True
        )
        if not has_field:
            return lambda count: styk.project(mesh, points[:count]).distance
        field = styk.Field(mesh, 2e-3 * abs(mesh.vertices).max(), layout="voronoi")
        return lambda count: field.lookup(points[:count]).value
    a, b = (styk.Box(half_extents=job[name]) for name in ("a.box", "b.box"))
    p, q = poses_of(job).swapaxes(0, 1).copy()
    if task == "intersect":
        return lambda count: styk.intersects(a, b, p[:count], q[:count])
    return lambda count: styk.distance(a, b, p[:count], q[:count]).distance


def main(task: str, path: str, variant: str) -> None:
    job = read_job(path)
    if variant.endswith("batch"):
        serve(styk_batch(task, job, "field" in variant))
        return
    library, _, option = variant.partition("-")
    calls = getattr(
        importlib.import_module(f"with_{library}"), "_".join(filter(None, [*task.split("-"), option]))
    )(job)
    serve(
        calls.run, before=lambda count: calls.inputs[:count], after=lambda found: [*map(calls.answer, found)]
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
