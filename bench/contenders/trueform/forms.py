"""trueform, in single precision. It has no setting for its threads, so the process keeps to one core."""

import os
import sys
from typing import Any

from protocol import Job, digest_mesh, modules, read_job, serve, text

os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
np, tf = modules("numpy", "trueform")


def load(path: str) -> Any:
    return tf.read_obj(path, ngon=3) if path.endswith(".obj") else tf.read_stl(path)


def rows(job: Job, name: str, kind: str = "f4") -> Any:
    return job[name].reshape(-1, 3).astype(kind)


def with_tree(faces: Any, points: Any) -> Any:
    mesh = tf.Mesh(faces, points)
    mesh.build_tree()
    return mesh


def construct(job: Job) -> None:
    point = tf.Point(rows(job, "points")[0])
    if "a.cloud" in job:
        cloud = rows(job, "a.cloud")
        serve(lambda count: [tf.distance(tf.PointCloud(cloud), point) for _ in range(count)])
        return
    faces, points = rows(job, "triangles", "i4"), rows(job, "a.vertices")
    measure = tf.signed_distance if "is-solid" in job else tf.distance
    serve(lambda count: [max(0.0, measure(tf.Mesh(faces, points), point)) for _ in range(count)])


def main() -> None:
    task, job = sys.argv[1], read_job(sys.argv[2])
    if task == "load":
        path = text(job, "file")
        serve(lambda _: load(path), after=lambda mesh: digest_mesh(*mesh[::-1]))
    elif task == "build":
        arrays = rows(job, "triangles", "i4"), rows(job, "vertices")
        serve(lambda _: with_tree(*arrays), has_answers=False)
    else:
        construct(job)


if __name__ == "__main__":
    main()
