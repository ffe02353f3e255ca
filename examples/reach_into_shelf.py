"""Inverse kinematics that keeps 1 cm from everything, with scipy. Name a file to get a picture."""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import styk

folder = Path(__file__).with_name("arm")
robot = styk.load_robot(folder / "arm.urdf", folder / "arm.srdf", lock={"grip": 0.03})
cell, checker = styk.load_scene(folder / "cell.json"), styk.Checker(robot)
for name, (shape, pose) in cell.items():
    checker.add_obstacle(name, shape, pose)
checker.allow("base", "table")

CLEARANCE = 0.01
#: A point between the fingers, in the hand's frame, and where it must go.
tip, target = np.array([0, 0, 0.09]), np.array([0.62, 0, 0.33])
start = np.array([0, 0.3, 1.0, 1.0, 0])


def miss(q: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((checker.link_pose(q, "hand") @ [*tip, 1])[:3] - target)


reaches = {"type": "eq", "fun": miss, "jac": lambda q: checker.jacobian(q, "hand", tip)[:3]}
# SLSQP needs the same constraints at every step, which an infinite margin gives.
keeps_clear = {
    "type": "ineq",
    "fun": lambda q: checker.distances(q, np.inf).distance - CLEARANCE,
    "jac": lambda q: checker.distances(q, np.inf).gradient,
}
naive, solution = (
    minimize(
        lambda q: (0.5 * np.sum((q - start) ** 2), q - start),
        start,
        jac=True,
        method="SLSQP",
        bounds=checker.limits.T,
        constraints=constraints,
    ).x
    for constraints in ([reaches], [reaches, keeps_clear])
)

for label, q in ("without distances", naive), ("with distances", solution):
    nearest = checker.clearance(q)
    print(f"{label}: {1000 * np.linalg.norm(miss(q)):.1f} mm from the target, ", end="")
    print(f"and {1000 * nearest.distance:.1f} mm between {' and '.join(nearest.between)}")

if __name__ == "__main__" and sys.argv[1:]:
    from arm_picture import draw

    draw(
        sys.argv[1],
        robot,
        cell,
        [(naive, "tab:red", 0.35), (solution, "tab:blue", 0.8)],
        [(target[None], "k+")],
    )
