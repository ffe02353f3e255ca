"""MeshLib on one core. Its mesh is made before the clock starts, and its tree on the clock."""

import os
import sys
from typing import Any

from protocol import Job, modules, read_job, serve

# Its thread pool takes its size from this, when it is loaded.
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
mr, mrnumpy, np = modules("meshlib.mrmeshpy", "meshlib.mrmeshnumpy", "numpy")


def mesh_of(job: Job) -> Any:
    faces, vertices = job["triangles"].astype(np.int32), job["vertices"].astype(np.float32)
    return mrnumpy.meshFromFacesVerts(faces.reshape(-1, 3), vertices.reshape(-1, 3))


def serve_grids(job: Job, variant: str) -> None:
    """A grid over styk's box, whose step is the longest that keeps interpolation within the tolerance."""
    vertices, step = job["vertices"].reshape(-1, 3), job["tolerance"][0] * 2 / 3**0.5
    padding = np.ptp(vertices, axis=0).max() / 16
    low, high = vertices.min(axis=0) - padding, vertices.max(axis=0) + padding
    voxel, params = mr.Vector3f(step, step, step), mr.MeshToDistanceVolumeParams()
    params.vol.origin, params.vol.voxelSize = mr.Vector3f(*(low - step / 2)), voxel
    params.vol.dimensions = mr.Vector3i(*(int(steps) + 1 for steps in np.ceil((high - low) / step)))
    # OpenVDB fills a band about the surface, which must reach the corners of the box.
    corners = [np.where(corner, high, low) for corner in np.ndindex(2, 2, 2)]
    band = max(np.linalg.norm(vertices - corner, axis=1).min() for corner in corners) / step

    def build(mesh: Any) -> Any:
        if variant == "vdb":
            return mr.meshToLevelSet(mesh, mr.AffineXf3f.translation(mr.Vector3f(*-low)), voxel, band)
        return mr.meshToDistanceVolume(mesh, params)

    def samples(volume: Any, places: Any) -> Any:
        if variant == "vdb":
            return step * np.array([mr.getValue(volume, mr.Vector3i(*place)) for place in places.tolist()])
        return mrnumpy.getNumpy3Darray(volume)[tuple(places.T)]

    def mean_value(volume: Any) -> list[float]:
        whole, parts = np.divmod((job["points"].reshape(-1, 3) - low) / step, 1)
        values = sum(
            samples(volume, whole.astype(int) + corner) * np.where(corner, parts, 1 - parts).prod(axis=1)
            for corner in np.ndindex(2, 2, 2)
        )
        return [float(np.mean(values))]

    serve(build, before=lambda _: mesh_of(job), after=mean_value)


def main(task: str, path: str, variant: str = "") -> None:
    job = read_job(path)
    if task == "field-build":
        serve_grids(job, variant)
    else:
        serve(
            lambda mesh: [float(len(mr.findSelfCollidingTriangles(mesh)) > 0)], before=lambda _: mesh_of(job)
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
