"""Optimises a path out of a shelf and over it with scipy, and proves it. Name a file to get a picture."""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import styk

folder = Path(__file__).with_name("arm")
robot = styk.load_robot(folder / "arm.urdf", folder / "arm.srdf", lock={"grip": 0.03})
cell, checker = styk.load_scene(folder / "cell.json"), styk.Checker(robot, clearance=0.01)
for name, (shape, pose) in cell.items():
    checker.add_obstacle(name, shape, pose)
checker.allow("base", "table")

#: The cost starts a little farther out than the clearance that is proven.
MARGIN = 0.015
straight = np.linspace([0, 0.621, 1.613, -0.663, 0], [0, 0.42, 1.016, 0.135, 0], 7)


def with_ends(inner: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.vstack([straight[0], inner.reshape(straight[1:-1].shape), straight[-1]])


def cost(inner: NDArray[np.float64], weight: float) -> tuple[float, NDArray[np.float64]]:
    """The squared steps, plus the squares of how far each motion comes within the margin."""
    path = with_ends(inner)
    steps, near = np.diff(path, axis=0), checker.motion_distances(path[:-1], path[1:], MARGIN)
    excess = MARGIN - near.distance
    gradient = -np.diff(steps, axis=0, prepend=0, append=0)
    # Motion k runs from waypoint k to waypoint k + 1.
    np.add.at(
        gradient,
        np.column_stack([near.query, near.query + 1]),
        -weight * excess[:, None, None] * near.gradient,
    )
    return 0.5 * (np.sum(steps**2) + weight * np.sum(excess**2)), gradient[1:-1].ravel()


inner, bounds = straight[1:-1].ravel(), np.tile(checker.limits.T, (len(straight) - 2, 1))
for weight in 1e2, 1e3, 1e4, 1e5:
    inner = minimize(cost, inner, args=(weight,), jac=True, method="L-BFGS-B", bounds=bounds).x
    if checker.check_path(path := with_ends(inner)).free:
        break

print(f"the straight path is free: {checker.check_path(straight).free}")
print(f"the optimised path is free: {checker.check_path(path).free}")
print(f"it keeps at least {1000 * checker.least_clearance(path).lower:.1f} mm")

if __name__ == "__main__" and sys.argv[1:]:
    from arm_picture import draw

    dense = (np.linspace(it[:-1], it[1:], 20, axis=1).reshape(-1, 5) for it in (straight, path))
    tips = (checker.link_pose(it, "hand") @ [0, 0, 0.1, 1] for it in dense)
    draw(
        sys.argv[1], robot, cell, [(q, "tab:blue", 0.25) for q in path], zip(tips, ["r--", "k"], strict=True)
    )
