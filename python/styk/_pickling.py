"""The one way in which things are pickled: a version, a class, and the keywords that build it again.

No tree and no path is stored, so a pickle is self-contained, and outlives changes to the engine.
"""

import inspect
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

#: Raise it when the keywords of a class change, and teach `restore` the older ones.
VERSION = 2


class Saved:
    """What can be pickled and copied."""

    __slots__ = ()

    def _state(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Self:
        return cls(**state)

    @classmethod
    def _from_version_1(cls, state: dict[str, Any]) -> dict[str, Any]:
        return state

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (VERSION, type(self), self._state())

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={_brief(value)}" for name, value in self._state().items())
        return f"{type(self).__name__}({shown})"


def _brief(value: object) -> str:
    if isinstance(value, np.ndarray):
        return repr(value.tolist()) if value.size <= 16 else f"<array {value.shape}>"
    return repr(value)


def restore(version: int, kind: type[Saved], state: dict[str, Any]) -> Saved:
    """Every pickle names this function, so it must stay where it is."""
    if not (isinstance(version, int) and isinstance(kind, type) and issubclass(kind, Saved)):
        raise ValueError("this pickle is damaged: it lacks its version or its class")
    if not 1 <= version <= VERSION:
        raise ValueError(
            f"this {kind.__name__} was pickled in version {version} of styk's format, "
            f"and this styk reads up to version {VERSION}: install a newer styk"
        )
    try:
        return kind._from_state(kind._from_version_1(state) if version == 1 else state)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise ValueError(f"this pickled {kind.__name__} is damaged: {error}") from error


def publish(exports: Iterable[object]) -> None:
    """Makes pickles name these classes as `styk.Name`, wherever they are defined."""
    for each in exports:
        if isinstance(each, type) and each.__module__.startswith("styk._"):
            # Their names are those of the old module.
            each.__annotations__ = inspect.get_annotations(each, eval_str=True)
            each.__module__ = "styk"
