"""Trajectories: configurations that are piecewise polynomials in time."""

from __future__ import annotations

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Stack, finite, integers, kept, native
from ._pickling import Saved
from ._poses import PoseLike
from ._poses import poses as pose_stack


class Trajectory(Saved):
    """Configurations over time, which `Checker.check_path` proves free.

    It has a row of `positions` for each of the increasing `times`, and interpolates as ROS's
    joint_trajectory_controller does: by cubics if it has `velocities`, by quintics if it has `accelerations`
    too, and otherwise by straight segments. It stands still before its first time and after its last.
    """

    __slots__ = ("_native", "_recipe")

    def __init__(
        self,
        times: ArrayLike,
        positions: ArrayLike,
        velocities: ArrayLike | None = None,
        accelerations: ArrayLike | None = None,
    ) -> None:
        if velocities is None and accelerations is not None:
            raise ValueError("accelerations need velocities")
        clock = kept("times", times, None)
        rows = kept("positions", positions, len(clock), None)
        given = {"velocities": velocities, "accelerations": accelerations}
        rates = {name: kept(name, value, *rows.shape) for name, value in given.items() if value is not None}
        first, second = (_stack(name, rates.get(name, rows[:, :0])) for name in given)
        self._native = _native.Trajectory(clock.tolist(), _stack("positions", rows), first, second)
        self._recipe: dict[str, Any] = {"times": clock, "positions": rows, **rates}

    @classmethod
    def _of(cls, made: _native.Trajectory, method: str, **arguments: object) -> Self:
        trajectory = cls.__new__(cls)
        trajectory._native, trajectory._recipe = made, {"method": method, **arguments}
        return trajectory

    @classmethod
    def cubic_spline(
        cls, times: ArrayLike, positions: ArrayLike, *, ends: Literal["rest", "natural"] = "rest"
    ) -> Self:
        """The cubic spline through the positions, whose ends are at rest or have no acceleration."""
        clock = kept("times", times, None)
        rows = kept("positions", positions, len(clock), None)
        made = _native.Trajectory.cubic_spline(clock.tolist(), _stack("positions", rows), ends)
        return cls._of(made, "cubic_spline", times=clock, positions=rows, ends=ends)

    @classmethod
    def from_polynomials(cls, times: ArrayLike, coefficients: ArrayLike) -> Self:
        """From a piece between each time and the next, of degree up to 7.

        `coefficients[piece, variable, power]` multiplies that power of the time since the piece began. For a
        `PPoly` or a `CubicSpline` of scipy's they are `it.c[::-1].transpose(1, 2, 0)`, and the times `it.x`.
        """
        clock, terms = kept("times", times, None), kept("coefficients", coefficients, None, None, None)
        made = _native.Trajectory.from_polynomials(clock.tolist(), terms.tolist())
        return cls._of(made, "from_polynomials", times=clock, coefficients=terms)

    @classmethod
    def from_b_spline(cls, knots: ArrayLike, control_points: ArrayLike, degree: int) -> Self:
        """From a B-spline of degree up to 7 whose knots are times, as for scipy's `BSpline`."""
        clock, rows = kept("knots", knots, None), kept("control_points", control_points, None, None)
        degree = int(integers("degree", degree, np.uint32))
        made = _native.Trajectory.from_b_spline(degree, clock.tolist(), _stack("control_points", rows))
        return cls._of(made, "from_b_spline", knots=clock, control_points=rows, degree=degree)

    @classmethod
    def through_poses(cls, times: ArrayLike, poses: PoseLike) -> Self:
        """The six values of a moving obstacle or a floating joint that has a pose at each time.

        Between poses it moves steadily on a line, and turns steadily the shortest way.
        """
        clock = kept("times", times, None)
        matrices = kept("poses", pose_stack("poses", poses).array, len(clock), 4, 4)
        made = _native.Trajectory.through_poses(clock.tolist(), _stack("poses", matrices.reshape(-1, 16)))
        return cls._of(made, "through_poses", times=clock, poses=matrices)

    def beside(self, other: Trajectory) -> Self:
        """Both on one clock, with the values of `other` last: for a second robot or a moving obstacle."""
        made = self._native.beside(native("other", other, Trajectory))
        return self._of(made, "beside", first=self, other=other)

    @property
    def times(self) -> Floats:
        """When each segment starts, and then when the last one ends."""
        return np.array(self._native.times())

    def time(self, segment: int, fraction: float) -> float:
        """The time at a fraction of a segment: for an answer, `trajectory.time(it.segment, it.time)`."""
        times = self.times
        if not 0 <= segment < len(times) - 1:
            raise ValueError(f"segment must be from 0 to {len(times) - 2}, not {segment}")
        return float(times[segment] + fraction * (times[segment + 1] - times[segment]))

    def at(self, time: ArrayLike) -> Floats:
        """The configuration at a time, or one for each of an array of times."""
        moments = finite("time", time, stacked=True)
        return np.reshape(self._native.at(moments.ravel().tolist()), (*moments.shape, self._native.width()))

    def _state(self) -> dict[str, Any]:
        return self._recipe

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Any:
        arguments = dict(state)
        match arguments.pop("method", None):
            case None:
                return cls(**arguments)
            case "beside":
                return arguments["first"].beside(arguments["other"])
            case method:
                return getattr(cls, method)(**arguments)


def _stack(name: str, rows: Floats) -> Stack:
    return name, np.ascontiguousarray(rows), None
