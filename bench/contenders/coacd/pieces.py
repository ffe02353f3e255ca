"""CoACD with its defaults. The answers are the number of pieces, and how far they stand out from the mesh."""

import os
import sys
from typing import Any

from protocol import modules, read_job, serve

os.environ["OMP_NUM_THREADS"] = "1"
coacd, igl, np = modules("coacd", "igl", "numpy")

SAMPLES = 200_000


def standoff(vertices: Any, triangles: Any, pieces: Any) -> float:
    """From points on the pieces' faces. The true value is no less, so styk gets no easier a tolerance."""
    corners = np.concatenate([points[faces] for points, faces in pieces])
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    random = np.random.default_rng(1)
    chosen = corners[random.choice(len(corners), SAMPLES, p=areas / areas.sum())]
    points = np.einsum("ij,ijk->ik", random.dirichlet([1, 1, 1], SAMPLES), chosen)
    outside = points[abs(igl.fast_winding_number(vertices, triangles, points)) < 0.5]
    return float(igl.point_mesh_squared_distance(outside, vertices, triangles)[0].max() ** 0.5)


def main() -> None:
    coacd.set_log_level("off")
    job = read_job(sys.argv[2])
    vertices, triangles = job["vertices"].reshape(-1, 3).copy(), job["triangles"].reshape(-1, 3).astype("i8")
    serve(
        lambda _: coacd.run_coacd(coacd.Mesh(vertices, triangles)),
        after=lambda pieces: [len(pieces), standoff(vertices, triangles, pieces)],
    )


if __name__ == "__main__":
    main()
