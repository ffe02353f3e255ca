"""scipy's k-d tree, with all points in one call, and its Qhull."""

import sys
from typing import Any

from protocol import modules, read_job, serve

(spatial,) = modules("scipy.spatial")


def width(points: Any) -> float:
    hull = spatial.ConvexHull(points)
    return float(hull.max_bound[0] - hull.min_bound[0])


def main() -> None:
    task, job = sys.argv[1], read_job(sys.argv[2])
    rows = {name: job[name].reshape(-1, 3) for name in ("a.hull", "a.cloud", "points") if name in job}
    if task == "single-hull":
        serve(lambda count: [width(rows["a.hull"]) for _ in range(count)])
    elif task == "single-project":
        tree = spatial.cKDTree(rows["a.cloud"], balanced_tree=False, compact_nodes=False)
        serve(lambda count: tree.query(rows["points"][:count])[0])
    else:
        cloud, point = rows["a.cloud"], rows["points"][0]
        serve(
            lambda count: [spatial.cKDTree(cloud, balanced_tree=False).query(point)[0] for _ in range(count)]
        )


if __name__ == "__main__":
    main()
