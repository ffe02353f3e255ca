"""Convex pieces and spheres that cover a shape."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from . import _native
from ._arrays import Floats, count
from ._mesh import FileName, ShapeLike, as_shape
from ._shapes import Hull, Sphere
from ._unions import Compound


@dataclass(frozen=True, eq=False, kw_only=True)
class Decomposition:
    """Convex pieces whose union holds a shape. No point of them is farther from it than `error`."""

    pieces: tuple[Hull, ...]
    error: float

    def to_shape(self) -> Compound:
        """The pieces as one shape."""
        return Compound(self.pieces)


@dataclass(frozen=True, eq=False, kw_only=True)
class SphereCover:
    """Spheres whose union holds a shape, the largest first. None stands out by more than `error`."""

    centers: Floats
    radii: Floats
    error: float

    def to_shape(self) -> Compound:
        """The spheres as one shape."""
        poses = np.tile(np.eye(4), (len(self.radii), 1, 1))
        poses[:, :3, 3] = self.centers
        return Compound(zip(map(Sphere, self.radii), poses, strict=True))


def decompose(
    shape: ShapeLike, tolerance: float | None = None, *, at_most: int | None = None
) -> Decomposition:
    """Covers a shape with convex pieces. A mesh counts as solid, unless it was made with `solid=False`.

    They stand out by at most `tolerance`, which by default is 2 % of the shape's longest side. `at_most`
    limits their number, and wins over the tolerance.
    """
    pieces, error = _native.decompose(as_shape("shape", shape), (tolerance, count("at_most", at_most)))
    return Decomposition(pieces=tuple(map(Hull, pieces)), error=error)


def cover_with_spheres(
    shape: ShapeLike, tolerance: float | None = None, *, at_most: int | None = None
) -> SphereCover:
    """Covers a shape with spheres, its inside too. The arguments are those of `decompose`."""
    goal = (tolerance, count("at_most", at_most))
    centers, radii, error = _native.cover_with_spheres(as_shape("shape", shape), goal)
    return SphereCover(centers=np.array(centers), radii=np.array(radii), error=error)


def approximate_file(
    source: FileName,
    output: FileName,
    tolerance: float | None = None,
    *,
    at_most: int | None = None,
    spheres: bool = False,
    scale: float | None = None,
    package_paths: Iterable[FileName] = (),
) -> dict[str, float]:
    """Does what `styk approximate` does for a mesh or a robot, and gives the error of each link.

    `output` ends in .obj, .glb, .urdf, .xml (MJCF) or .yml (cuRobo). The options hold for each link.
    """
    folders = [package_paths] if isinstance(package_paths, str | os.PathLike) else package_paths
    files, goal = [os.fspath(source), os.fspath(output)], (tolerance, count("at_most", at_most))
    errors, notes = _native.approximate_file(files, spheres, goal, scale, [os.fspath(it) for it in folders])
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return dict(errors)
