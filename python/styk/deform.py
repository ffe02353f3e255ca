"""Surfaces and rods that change shape: self-intersection, proximity and continuous collision.

An element is a row of three: `[0, vertex, -1]`, `[1, vertex, vertex]` for an edge, or `[2, triangle, -1]`.
"""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._answers import SPACE, Listing, answer, column
from ._arrays import (
    Batch,
    Floats,
    Integers,
    Stacked,
    argument,
    count,
    dimension_of,
    finite,
    floats,
    integers,
    native,
    number,
    read_only,
)
from ._pickling import Saved

__all__ = ["Deformable", "Impacts", "NearPairs", "Tracker", "edge_edge", "vertex_face"]


@answer
class NearPairs(Listing):
    """Pairs of a vertex and a face, or of two edges, with their closest points, a row for each.

    `normal` points from the first to the second. `weights` are barycentric, by each element's corners.
    """

    distance: Floats = column()
    points: Floats = column(float, 2, SPACE)
    normal: Floats = column(float, SPACE)
    elements: Integers = column(int, 2, 3)
    weights: Floats = column(float, 2, 3)


@answer
class Impacts(Listing):
    """Pairs of elements that touch during a step, by `time`, which is never after their first contact."""

    time: Floats = column()
    elements: Integers = column(int, 2, 3)


class Deformable(Saved):
    """Triangles, or segments in space or in the plane, whose vertices move. They are in the world's frame.

    A query is on the body against itself, between elements that share no vertex, or against `other`.
    """

    __slots__ = ("__weakref__", "_cells", "_dimension", "_native")

    def __init__(self, vertices: ArrayLike, cells: ArrayLike) -> None:
        points = finite("vertices", vertices, None, None)
        self._dimension = dimension_of("vertices", points)
        self._cells = read_only(integers("cells", cells, np.uint32, None, None))
        if self.cells.shape[1] not in (2, self.dimension):
            raise ValueError(
                f"cells must be segments or, in space, triangles, not of the shape {self.cells.shape}"
            )
        self._native = _native.Deformable(points, self.cells)

    @property
    def dimension(self) -> int:
        """2 in the plane, and 3 in space."""
        return self._dimension

    @property
    def cells(self) -> NDArray[np.uint32]:
        """The vertex numbers of each triangle or segment."""
        return self._cells

    @property
    def vertices(self) -> Floats:
        """A read-only copy of the vertices. Assigning as many others refits the trees."""
        return read_only(self._native.vertices())

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        self._native.set_vertices(finite("vertices", vertices, None, self.dimension))

    def self_pairs(self) -> Integers:
        """The pairs of its own cells that meet, exactly. Neighbours count only beyond what they share."""
        return self._native.crossing_pairs(None)

    def crossing_pairs(self, other: Self) -> Integers:
        """The pairs of a cell of this body and one of `other` that meet, exactly."""
        return self._native.crossing_pairs(native("other", other, Deformable))

    def near_pairs(self, distance: float, other: Self | None = None) -> NearPairs:
        """Every pair of elements within `distance`."""
        return NearPairs._read(self._native.near_pairs(_other(other), distance), self.dimension)

    def impacts(
        self,
        end: ArrayLike,
        other: Self | None = None,
        other_end: ArrayLike | None = None,
        *,
        thickness: float = 0.0,
        tolerance: float | None = None,
        first_only: bool = False,
    ) -> Impacts:
        """The first contact of every pair while each vertex goes straight to `end`, from time 0 to 1.

        None is missed. Elements touch once they are `thickness` apart, and the gap at a reported time may be
        `tolerance` more. Without `other_end`, the other body is at rest.
        """
        if other is None and other_end is not None:
            raise ValueError("other_end needs other")
        ends = [
            floats("end", end, None, self.dimension),
            None if other_end is None else floats("other_end", other_end, None, self.dimension),
        ]
        against, lengths = _other(other), _lengths(thickness, tolerance)
        return Impacts._read(self._native.impacts(against, ends, lengths, not first_only))

    def safe_step(
        self,
        end: ArrayLike,
        other: Self | None = None,
        other_end: ArrayLike | None = None,
        *,
        thickness: float = 0.0,
        tolerance: float | None = None,
    ) -> float:
        """The time of the first of `impacts`, or 1 if there is none."""
        first = self.impacts(end, other, other_end, thickness=thickness, tolerance=tolerance, first_only=True)
        return float(first.time.min(initial=1.0))

    def _state(self) -> dict[str, Any]:
        return {"vertices": self.vertices, "cells": self.cells}

    def __repr__(self) -> str:
        return f"<Deformable: {len(self.cells)} {'segments' if self.cells.shape[1] == 2 else 'triangles'}>"


def _other(other: Deformable | None) -> Any:
    return None if other is None else native("other", other, Deformable)


def _lengths(thickness: float, tolerance: float | None) -> tuple[float, float | None]:
    return number("thickness", thickness), number("tolerance", tolerance)


def _first_contact(
    start: ArrayLike, end: ArrayLike, lengths: tuple[float, float | None], edges: bool
) -> Stacked:
    batch = Batch(argument("start", start, 4, 3), argument("end", end, 4, 3))
    times = _native.element_impacts(batch.count, batch.stacks, lengths, edges).reshape(batch.shape)
    return times if batch.shape else float(times)


def vertex_face(
    start: ArrayLike, end: ArrayLike, *, thickness: float = 0.0, tolerance: float | None = None
) -> Stacked:
    """When the first of four points meets the triangle of the others; infinite if it never does."""
    return _first_contact(start, end, _lengths(thickness, tolerance), False)


def edge_edge(
    start: ArrayLike, end: ArrayLike, *, thickness: float = 0.0, tolerance: float | None = None
) -> Stacked:
    """When the edge of the first two of four points meets that of the others; infinite if it never does."""
    return _first_contact(start, end, _lengths(thickness, tolerance), True)


class Tracker:
    """Follows the contacts of a surface with itself, or with another, from frame to frame. **It can miss.**

    Each surface is `(vertices, triangles)` in a typical frame. `samples` random pairs are tried in each
    frame. The first frame, and one in `refresh` after it, is an exact query; with 0 none is.
    """

    __slots__ = ("__weakref__", "_native")

    def __init__(
        self,
        surface: tuple[ArrayLike, ArrayLike],
        other: tuple[ArrayLike, ArrayLike] | None = None,
        *,
        samples: int | None = None,
        refresh: int | None = None,
        seed: int | None = None,
        thickness: float = 0.0,
    ) -> None:
        def checked(vertices: ArrayLike, triangles: ArrayLike) -> tuple[Floats, Any]:
            return finite("vertices", vertices, None, 3), integers("triangles", triangles, np.uint32, None, 3)

        tries = None if samples is None else int(integers("samples", samples, np.uint32))
        period = None if refresh is None else int(integers("refresh", refresh, np.uint32))
        second = None if other is None else checked(*other)
        options = tries, period, count("seed", seed), number("thickness", thickness)
        self._native = _native.Tracker(checked(*surface), second, options)

    def update(self, *vertices: ArrayLike) -> Integers:
        """Takes each surface's vertices, and gives the pairs of triangles that it finds in contact."""
        return self._native.update([floats("vertices", each, None, 3) for each in vertices])
