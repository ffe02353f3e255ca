"""What every library is given. styk gets 4×4 matrices, and the peers each rotation and position apart."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from protocol import Job, modules

np, styk = modules("numpy", "styk")

COUNT = 4096
#: The distance of `within`.
MARGIN = 0.2
#: Those of a scene's boxes, and of the one that is put to it.
HALF_EXTENTS = np.array([0.3, 0.2, 0.1])


@dataclass
class Calls:
    """`run` makes a call for each of some inputs. `answer` turns a result into a number, off the clock."""

    inputs: list[Any]
    run: Callable[[list[Any]], list[Any]]
    answer: Callable[[Any], Any] = float


def poses_of(job: Job) -> Any:
    rows = job["poses"].reshape(-1, 2, 7)
    return styk.pose(rows[..., :3], xyzw=rows[..., 3:])


def split(*poses: Any) -> list[Any]:
    return [part.copy() for pose in poses for part in (pose[:3, :3], pose[:3, 3])]


def split_poses(job: Job) -> list[list[Any]]:
    return [split(*pair) for pair in poses_of(job)]


def casts(job: Job) -> list[tuple[Any, Any, Any]]:
    """The pose of a; and the start and the end of b, which flies by half as far again as a's centre is."""
    a, start = poses_of(job).swapaxes(0, 1)
    end = start.copy()
    end[:, :3, 3] += 1.5 * (a[:, :3, 3] - start[:, :3, 3])
    return [*zip(a, start, end, strict=True)]


def mesh_of(job: Job) -> tuple[Any, Any]:
    """Within the cube of ±1."""
    vertices = job["vertices"].reshape(-1, 3)
    return vertices / abs(vertices).max(), job["triangles"].reshape(-1, 3).astype(int)


def points(seed: int = 0, low: float = -1.0) -> list[Any]:
    return [*np.random.default_rng(seed).uniform(low, 1, (COUNT, 3))]


def rays() -> list[tuple[Any, Any]]:
    """From 3 away, in unit directions."""
    origins = [3 * point / np.linalg.norm(point) for point in points(1)]
    towards = [aim / 2 - origin for origin, aim in zip(origins, points(2), strict=True)]
    return [(origin, it / np.linalg.norm(it)) for origin, it in zip(origins, towards, strict=True)]


def quaternions(seed: int = 0) -> Any:
    """Of unit length, as xyzw."""
    rows = np.random.default_rng(seed).normal(size=(COUNT, 4))
    return rows / np.linalg.norm(rows, axis=1)[:, None]


def random_poses(seed: int) -> list[Any]:
    return [*styk.pose(4 * np.array(points(seed)), xyzw=quaternions(seed))]


def scene_poses() -> list[Any]:
    return random_poses(3)[:1024]


def moves() -> list[tuple[int, Any, Any]]:
    """A body, its new pose, and the pose of a query. Each body goes to and fro, and ends where it began."""
    homes, shifts = scene_poses(), points(4)
    away = [styk.pose(0.02 * shift) @ home for shift, home in zip(shifts, homes, strict=False)]
    steps = [*enumerate(away), *enumerate(homes)] * (COUNT // len(homes) // 2)
    return [(*step, probe) for step, probe in zip(steps, random_poses(5), strict=True)]


def sizes() -> list[Any]:
    return points(6, low=0.1)


def scene_queries(_: Any, ask: Any) -> Calls:
    """For a peer's functions that move a body and that put a box to the scene."""
    return Calls([*map(split, random_poses(5))], lambda some: [ask(turn, place) for turn, place in some])


def scene_moves(move: Any, ask: Any) -> Calls:
    rows = [(body, *split(p, q)) for body, p, q in moves()]
    return Calls(rows, lambda some: [move(body, r, s) or ask(t, u) for body, r, s, t, u in some])
