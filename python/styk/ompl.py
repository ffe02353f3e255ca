"""A state checker and a motion validator for OMPL, which prove each motion free where OMPL's own samples it.

It needs the `ompl` extra. A state holds a checker's variables in order, without those that are `fixed`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, finite
from ._checker import Checker

try:
    from ompl import base, geometric
except ImportError as error:
    raise ImportError("styk.ompl needs OMPL: pip install ompl") from error

__all__ = ["MotionValidator", "Space", "StateChecker"]


class Space:
    """A checker's configurations as an OMPL `state_space`, with some variables `fixed` at given values.

    The bounds are the joints' limits, unless `limits` has others. An angle with none goes from -π to π.
    """

    def __init__(
        self,
        checker: Checker,
        *,
        fixed: Mapping[str, float] | None = None,
        limits: Mapping[str, tuple[float, float]] | None = None,
    ) -> None:
        self.checker, variables, fixed, limits = checker, checker.variables, fixed or {}, limits or {}
        if checker._settings["wrap"] == "short":
            raise ValueError("OMPL's motions never wrap, so the checker's `wrap` must not be 'short'")
        names = [each.name for each in variables]
        if unknown := sorted({*fixed, *limits} - {*names}):
            raise ValueError(f"there is no variable {unknown[0]!r}; the variables are {', '.join(names)}")
        self._rest = finite("fixed", [fixed.get(name, 0.0) for name in names], None)
        self._free = np.array([at for at, name in enumerate(names) if name not in fixed], int)
        if not len(self._free):
            raise ValueError("every variable is fixed, so there is nothing to plan")
        bounds = base.RealVectorBounds(len(self._free))
        ranges = checker._native.ranges()
        for axis, at in enumerate(self._free):
            each, ends = variables[at], limits.get(names[at], ranges[at])
            if ends is None:
                raise ValueError(f"{each.name} has no limits: give it some in `limits`")
            low, high = finite(f"limits[{each.name!r}]", ends, 2).tolist()
            if low > high:
                raise ValueError(f"limits[{each.name!r}] must have the lower end first")
            bounds.setLow(axis, low)
            bounds.setHigh(axis, high)
        self.state_space = base.RealVectorStateSpace(len(self._free))
        self.state_space.setBounds(bounds)

    def configuration(self, state: Any) -> Floats:
        """The checker's configuration for a state."""
        configuration = self._rest.copy()
        configuration[self._free] = state[0 : len(self._free)]
        return configuration

    def state(self, configuration: ArrayLike) -> Any:
        """A new state from a whole configuration, whose fixed variables must have their values."""
        values, state = finite("configuration", configuration, len(self._rest)), self.state_space.allocState()
        state[0 : len(self._free)] = values[self._free].tolist()
        if not np.array_equal(self.configuration(state), values):
            raise ValueError("configuration gives a fixed variable another value")
        return state

    def waypoints(self, path: Any) -> Floats:
        """The configurations of an OMPL path, as rows."""
        states = (path.getState(at) for at in range(path.getStateCount()))
        return np.reshape([self.configuration(state) for state in states], (-1, len(self._rest)))

    def simple_setup(self) -> Any:
        """A `SimpleSetup` that has a `StateChecker` and a `MotionValidator`."""
        setup = geometric.SimpleSetup(self.state_space)
        information = setup.getSpaceInformation()
        information.setStateValidityChecker(StateChecker(information, self))
        information.setMotionValidator(MotionValidator(information, self))
        return setup

    def _check(self, information: Any) -> None:
        # In any other space, OMPL's motions would not be the straight lines that are proven.
        theirs = information.getStateSpace()
        if not isinstance(theirs, base.RealVectorStateSpace) or theirs.getDimension() != len(self._free):
            raise ValueError(f"the states must be of a RealVectorStateSpace of {len(self._free)} dimensions")

    def __repr__(self) -> str:
        return f"<Space of {self.checker!r}: {len(self._free)} dimensions>"


class StateChecker(base.StateValidityChecker):  # type: ignore[misc]
    """A state is valid if nothing collides."""

    def __init__(self, information: Any, space: Space) -> None:
        space._check(information)
        super().__init__(information)
        self._space = space

    def isValid(self, state: Any) -> bool:
        """Whether the state is proven free."""
        return not self._space.checker.collides(self._space.configuration(state))

    def clearance(self, state: Any) -> float:
        """The distance of the nearest tested pair."""
        return float(self._space.checker.clearance(self._space.configuration(state)).distance)


class MotionValidator(base.MotionValidator):  # type: ignore[misc]
    """A motion is valid if it is proven free, its ends included."""

    def __init__(self, information: Any, space: Space) -> None:
        space._check(information)
        super().__init__(information)
        self._space = space

    def checkMotion(self, start: Any, end: Any) -> bool:
        """Whether the straight line between two states is proven free."""
        space = self._space
        return bool(space.checker.is_motion_free(space.configuration(start), space.configuration(end)))
