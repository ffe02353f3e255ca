"""fcpw's closest points on a mesh, in f32, with all points in one call on one core."""

import os
import sys
from typing import Any

from protocol import modules, read_job, serve


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    fcpw, np = modules("fcpw", "numpy")
    job, scene = read_job(sys.argv[2]), fcpw.scene_3D()

    def rows(name: str, kind: str) -> Any:
        return np.asfortranarray(job[name].reshape(-1, 3), kind)

    scene.set_object_count(1)
    scene.set_object_vertices(rows("a.vertices", "f4"), 0)
    scene.set_object_triangles(rows("triangles", "i4"), 0)
    scene.build(fcpw.aggregate_type.bvh_surface_area, True)

    def question(count: int) -> tuple[Any, Any, Any]:
        points = np.asfortranarray(rows("points", "f4")[:count])
        return points, np.full(count, np.inf, "f4"), fcpw.interaction_3D_list()

    def closest(arguments: tuple[Any, Any, Any]) -> Any:
        scene.find_closest_points(*arguments)
        return arguments[2]

    serve(closest, before=question, after=lambda found: [each.d for each in found])


if __name__ == "__main__":
    main()
