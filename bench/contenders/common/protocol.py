"""The contender's side of the protocol that bench/protocol/src/lib.rs describes."""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

Job = dict[str, Any]


def modules(*names: str) -> list[Any]:
    """Those that exist only in a contender's environment, where the type checker does not look."""
    return [importlib.import_module(name) for name in names]


(np,) = modules("numpy")


def read_job(path: str) -> Job:
    job = {}
    with open(path, "rb") as file:
        while header := file.readline().split():
            job[header[0].decode()] = np.frombuffer(file.read(8 * int(header[1])), "<f8")
    return job


def serve(
    run: Callable[[Any], Any],
    *,
    before: Callable[[int], Any] = lambda count: count,
    after: Callable[[Any], Any] = lambda answers: answers,
    has_answers: bool = True,
) -> None:
    """Times `run` for each request. `before` makes its argument and `after` the answers, off the clock."""
    for line in sys.stdin:
        argument = before(int(line))
        start = time.perf_counter()
        found = run(argument)
        seconds = time.perf_counter() - start
        reply = {"seconds": [seconds]} | ({"answers": after(found)} if has_answers else {})
        for name, values in reply.items():
            sys.stdout.buffer.write(f"{name} {len(values)}\n".encode() + np.array(values, "<f8").tobytes())
        sys.stdout.buffer.write(b"\n")
        sys.stdout.buffer.flush()
        # Freed here, they are not freed on the next pass's clock.
        del argument, found


def text(job: Job, name: str) -> str:
    return str(job[name].astype("u1").tobytes().decode())


def digest_mesh(vertices: Any, triangles: Any) -> list[float]:
    """The volume, and with it the count of vertices, which shows whether they were welded."""
    a, b, c = (np.asarray(vertices, float)[triangles[:, corner]] for corner in range(3))
    return [len(vertices) + np.einsum("ij,ij", a, np.cross(b, c)) / 6]
