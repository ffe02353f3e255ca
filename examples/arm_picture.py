"""Draws the example arm in its cell, from the side. It needs matplotlib."""

from collections.abc import Iterable

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import ConvexHull

import styk


def outline(shape: styk.Shape, pose: NDArray[np.float64]) -> NDArray[np.float64]:
    """The shadow of a convex shape on the plane y = 0, from its nearest points to a wide circle."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    circle = pose[:3, 3] + 100 * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
    points = styk.distance(shape, styk.Point(), pose, styk.pose(circle)).point_a[:, [0, 2]]
    return np.asarray(points[ConvexHull(points).vertices])


def draw(
    file: str,
    robot: styk.Robot,
    cell: dict[str, tuple[styk.Shape, NDArray[np.float64]]],
    arms: Iterable[tuple[ArrayLike, str, float]],
    lines: Iterable[tuple[NDArray[np.float64], str]],
) -> None:
    """Each of `arms` is a configuration, a colour and an opacity. Each of `lines` is points and a format."""
    figure, axes = plt.subplots(figsize=(4.4, 3.6))
    for name, (shape, pose) in cell.items():
        axes.fill(
            *outline(shape, pose).T,
            color="0.88" if name.startswith("post") else "0.3",
            zorder="post" not in name,
        )
    for configuration, colour, opacity in arms:
        for link, pose in zip(robot.links, robot.link_poses(configuration), strict=True):
            for it in link.colliders:
                assert isinstance(it.shape, styk.Shape)
                corners = outline(it.shape, pose @ styk.pose(it.xyz, rpy=it.rpy))
                axes.fill(*corners.T, color=colour, alpha=opacity, linewidth=0, zorder=2)
    for points, style in lines:
        axes.plot(points[:, 0], points[:, 2], style, linewidth=1.2, zorder=3)
    axes.set(xlim=(-0.15, 0.85), ylim=(-0.04, 0.75), aspect="equal")
    axes.axis("off")
    figure.savefig(file, dpi=90, bbox_inches="tight")
