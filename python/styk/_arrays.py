"""Arguments on their way to the native module: conversion, checks and broadcasting."""

import math
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
#: A Python scalar for a single query, and for a batch an array with the batch's shape.
Stacked: TypeAlias = Any
#: An argument's name, its rows, and which row each query takes if it was broadcast.
Stack: TypeAlias = tuple[str, Floats, NDArray[np.uintp] | None]
#: The lengths of an array's last axes. `None` is any length.
Axes: TypeAlias = tuple[int | None, ...]

MAX_COORDINATE = 1e30


def _converted(name: str, value: object, kinds: str, what: str) -> NDArray[Any]:
    if hasattr(value, "mask") and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries; fill them in or leave them out")
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of {what}: {error}") from None
    if array.size and array.dtype.kind not in kinds:
        found = type(value).__name__ if array.dtype == object and not array.ndim else array.dtype
        raise ValueError(f"{name} must be an array of {what}, not {found}")
    return array


def _check_shape(name: str, shape: tuple[int, ...], axes: Axes, stacked: bool) -> None:
    last = shape[len(shape) - len(axes) :] if stacked else shape
    if last == axes:
        return
    if len(last) != len(axes) or any(want not in (None, have) for want, have in zip(axes, last, strict=True)):
        wanted = ["..."] * stacked + ["n" if length is None else str(length) for length in axes]
        raise ValueError(f"{name} must have the shape ({', '.join(wanted)}), not {shape}")


def floats(name: str, value: object, *axes: int | None, stacked: bool = False) -> Floats:
    """Contiguous doubles with these axes, after any others if `stacked`. It copies only if it must."""
    array = np.asarray(_converted(name, value, "fiu", "real numbers"), np.float64, order="C")
    _check_shape(name, array.shape, axes, stacked)
    return array if array.flags.aligned else array.copy()


def finite(name: str, value: object, *axes: int | None, stacked: bool = False) -> Floats:
    """As `floats`, but checked here and not by a query."""
    array = floats(name, value, *axes, stacked=stacked)
    in_range = np.abs(array) <= MAX_COORDINATE
    if not in_range.all():
        index = np.argwhere(~in_range)[0].tolist()
        raise ValueError(
            f"{name}{index or ''} has the value {array[tuple(index)]}, "
            f"but numbers must be finite and at most {MAX_COORDINATE:g} in size"
        )
    return array


def kept(name: str, value: object, *axes: int | None) -> Floats:
    """As `finite`, in a read-only copy that the caller's later changes cannot reach."""
    return read_only(finite(name, value, *axes).copy())


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def integers(
    name: str, value: object, dtype: type[np.integer], *axes: int | None, stacked: bool = False
) -> Any:
    """Contiguous integers of this type, which must be able to hold them."""
    array, limits = _converted(name, value, "iu", "integers"), np.iinfo(dtype)
    _check_shape(name, array.shape, axes, stacked)
    if array.size and not limits.min <= int(array.min()) <= int(array.max()) <= limits.max:
        raise ValueError(f"{name} must be from {limits.min} to {limits.max}")
    return np.array(array, dtype, order="C")


@overload
def number(name: str, value: float) -> float: ...
@overload
def number(name: str, value: None) -> None: ...
def number(name: str, value: float | None) -> float | None:
    """An option that a whole batch shares. The native module checks its range."""
    return value if value is None or type(value) is float else float(floats(name, value))


def native(name: str, value: Any, kind: type) -> Any:
    """What the native module holds of an object of this kind."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return attrgetter("_native")(value)


def count(name: str, value: float | None) -> int | None:
    """A limit on work or memory, which may be written as 1e6."""
    if value is None:
        return None
    if not isinstance(value, int):
        number(name, value)
    if not 0 <= value < 2**64 or value != int(value):
        raise ValueError(f"{name} must be a whole number that is not negative, not {value}")
    return int(value)


def dimension_of(name: str, points: Floats) -> int:
    if points.shape[-1] not in (2, 3):
        raise ValueError(f"{name} must have 2 or 3 coordinates, not {points.shape[-1]}")
    return int(points.shape[-1])


def vector(name: str, value: object) -> Floats:
    """One of 2 or 3 finite coordinates."""
    dimension_of(name, array := finite(name, value, None))
    return array


class Argument(NamedTuple):
    """An array whose last `rank` axes belong to one query."""

    name: str
    array: Floats
    rank: int

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return self.array.shape[: self.array.ndim - self.rank]

    def stack(self, shape: tuple[int, ...] = ()) -> Stack:
        """Its rows for a batch of this shape, or for a single query."""
        own = self.batch_shape
        size = math.prod(own)
        rows = self.array.reshape(size, math.prod(self.array.shape[len(own) :]))
        if size in (1, math.prod(shape)):
            return self.name, rows, None
        return self.name, rows, np.broadcast_to(np.arange(size, dtype=np.uintp).reshape(own), shape).flatten()


def argument(name: str, value: object, *axes: int) -> Argument:
    return Argument(name, floats(name, value, *axes, stacked=True), len(axes))


def common_shape(*arguments: Argument) -> tuple[int, ...]:
    shapes = {each.batch_shape for each in arguments} - {()}
    if len(shapes) < 2:
        return shapes.pop() if shapes else ()
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        stacks = ", ".join(f"{each.name} {each.batch_shape}" for each in arguments if each.batch_shape)
        raise ValueError(f"these stacks do not broadcast together: {stacks}") from None


class Batch:
    """Arguments that are broadcast against each other. A single query is a batch of the shape ()."""

    __slots__ = ("count", "shape", "stacks")

    def __init__(self, *arguments: Argument) -> None:
        self.shape = common_shape(*arguments)
        self.count = math.prod(self.shape)
        self.stacks = [each.stack(self.shape) for each in arguments]

    def flags(self, table: Floats) -> Stacked:
        return table.reshape(self.shape).astype(bool) if self.shape else bool(table[0, 0])

    def lists(self, table: Floats, *axes: int) -> Stacked:
        """Integers from rows that are led by their query: an array, or for a batch an array of arrays."""
        items = table[:, 1:].astype(np.int64).reshape(len(table), *axes)
        if not self.shape:
            return items
        starts = np.searchsorted(table[:, 0], np.arange(self.count + 1)).tolist()
        return np.fromiter(
            map(items.__getitem__, map(slice, starts, starts[1:])), object, self.count
        ).reshape(self.shape)
