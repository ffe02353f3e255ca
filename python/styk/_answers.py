"""Answers. The native module gives a table of doubles, and a class here lists its columns in order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, NoReturn, Self, TypeVar, dataclass_transform

import numpy as np

from ._arrays import Floats, Integers, Stacked
from ._native import Distance, Form

#: In the axes of a column, the dimension of space.
SPACE = 0

T = TypeVar("T")


def column(kind: type = float, *axes: int) -> Any:
    """An attribute that takes the next columns of the table. Those of kind `str` number a list of names."""
    return field(metadata={"kind": kind, "axes": axes})


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(column,))
def answer(cls: type[T]) -> type[T]:
    """Its attributes have no places that users can rely on, so that it can gain more."""
    made: Any = dataclass(frozen=True, eq=False, kw_only=True)(cls)
    layouts = [
        [(name, kind, columns.start, axes) for name, kind, columns, axes in _layout(made, dimension)]
        for dimension in (2, 3)
    ]
    made._form = Form(made, layouts)
    return cls


@cache
def _layout(cls: Any, dimension: int) -> list[tuple[str, type, slice, tuple[int, ...]]]:
    layout, start = [], 0
    for each in fields(cls):
        if each.metadata:
            axes = tuple(length or dimension for length in each.metadata["axes"])
            columns = slice(start, start := start + math.prod(axes))
            layout.append((each.name, each.metadata["kind"], columns, axes))
    return layout


def _values(
    cls: Any, table: Floats, shape: tuple[int, ...], dimension: int, names: Sequence[str]
) -> dict[str, Any]:
    values: dict[str, Any] = {} if shape else cls._form.attributes(table, dimension)
    for name, kind, columns, axes in _layout(cls, dimension):
        if shape:
            numbers = table[:, columns].reshape(shape + axes)
            values[name] = numbers if kind is str else numbers.astype(kind, copy=False)
        if kind is str:
            values[name] = named(values[name], names)
    return values


def named(numbers: Floats, names: Sequence[str]) -> Stacked:
    """Pairs of names: a tuple or `None`, or for a batch an array of objects."""
    pairs = np.array([*names, None], object)[numbers.astype(int)]
    if pairs.ndim > 1:
        return pairs
    return None if pairs[0] is None else tuple(pairs)


class Answer:
    """For a batch, each attribute has the batch's shape in front."""

    _form: ClassVar[Form[Self]]

    @classmethod
    def _read(
        cls, table: Floats, shape: tuple[int, ...], dimension: int = 3, names: Sequence[str] = (), **rest: Any
    ) -> Self:
        return cls(**_values(cls, table, shape, dimension, names), **rest)

    def __bool__(self) -> NoReturn:
        raise TypeError(f"this {type(self).__name__} is neither true nor false; test one of its attributes")


class Listing:
    """Any number of findings. Each attribute has a row for each."""

    _form: ClassVar[Form[Self]]

    @classmethod
    def _read(cls, table: Floats, dimension: int = 3, names: Sequence[str] = (), **rest: Any) -> Self:
        return cls(**_values(cls, table, (len(table),), dimension, names), **rest)

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))


@answer
class DistanceColumns(Answer):
    distance: Stacked = column()
    lower: Stacked = column()
    upper: Stacked = column()
    point_a: Floats = column(float, SPACE)
    point_b: Floats = column(float, SPACE)
    normal: Floats = column(float, SPACE)
    part_a: Stacked = column(int)
    part_b: Stacked = column(int)


def attributes(found: Any) -> dict[str, Any]:
    """Those of any answer, by name."""
    kind = DistanceColumns if isinstance(found, Distance) else type(found)
    return {each.name: getattr(found, each.name) for each in fields(kind)}


def read_distance(table: Floats, shape: tuple[int, ...], dimension: int) -> Distance:
    return Distance(**_values(DistanceColumns, table, shape, dimension, ()))


@answer
class RayHit(Answer):
    """Where a ray first meets a body: at `origin + time * direction`, which is `point`.

    A miss has `hit` false, an infinite time and zero vectors. `normal` is on the ray's side. `part` is the
    triangle, segment or part of a compound, or -1.
    """

    hit: Stacked = column(bool)
    time: Stacked = column()
    point: Floats = column(float, SPACE)
    normal: Floats = column(float, SPACE)
    part: Stacked = column(int)


@answer
class Projection(Answer):
    """The nearest `point` of a body's boundary, and its outward `normal`. `distance` is negative inside."""

    distance: Stacked = column()
    inside: Stacked = column(bool)
    point: Floats = column(float, SPACE)
    normal: Floats = column(float, SPACE)
    part: Stacked = column(int)


@answer
class SeparatingAxis(Answer):
    """The gap between two bodies' shadows on `axis`, from a to b. Features are as in `Contacts`."""

    separation: Stacked = column()
    axis: Floats = column(float, SPACE)
    feature_a: Integers = column(int, 3)
    feature_b: Integers = column(int, 3)


@answer
class ContactColumns(Listing):
    """Those of a contact point. The columns of a later base class come before them."""

    distance: Floats = column()
    point_a: Floats = column(float, SPACE)
    point_b: Floats = column(float, SPACE)
    normal: Floats = column(float, SPACE)
    part_a: Integers = column(int)
    part_b: Integers = column(int)
    feature_a: Integers = column(int, 3)
    feature_b: Integers = column(int, 3)


@answer
class _InBatch:
    query: Integers = column(int)
    manifold: Integers = column(int)


@answer
class Contacts(ContactColumns, _InBatch):
    """Contact points, a row for each: `point_b` is `point_a + distance * normal`, and a depth is negative.

    `query` is the place in the batch of `batch_shape`, flattened. The points of one of its `manifold`s
    share a normal. Parts and features name a contact from frame to frame; a feature is `[0, vertex, -1]`,
    `[1, vertex, vertex]` for an edge, or `[2, face, -1]`.
    """

    batch_shape: tuple[int, ...]
