#!/usr/bin/env python3
"""Print tables that compare layouts: `styk tune` on several workloads, on one thread.

bench/hierarchies.py --styk target/release/styk --meshes DIR

DIR holds spot.obj, cow.obj, fandisk.obj, env.obj and rob.obj. Reports are kept in
--reports, and those that are already there are not measured again.
"""

import argparse
import json
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

Trial = dict[str, Any]


class Workload(NamedTuple):
    kind: str
    a: str
    b: str
    motion: str
    query: str

    @property
    def name(self) -> str:
        meshes = self.a if self.a == self.b else f"{self.a}, {self.b}"
        return f"{meshes}: {self.motion} {self.query}"


WORKLOADS = [
    Workload("organic", "spot", "spot", "rigid", "intersect"),
    Workload("organic", "cow", "cow", "rigid", "distance"),
    Workload("organic", "spot", "spot", "translation", "pairs"),
    Workload("CAD", "fandisk", "fandisk", "rigid", "pairs"),
    Workload("CAD", "fandisk", "fandisk", "translation", "intersect"),
    Workload("long thin", "env", "rob", "rigid", "distance"),
    Workload("long thin", "env", "env", "rigid", "pairs"),
    Workload("deforming", "cow", "cow", "deforming", "pairs"),
    Workload("deforming", "spot", "spot", "deforming", "intersect"),
]
DEFAULT = {"volume": "obb", "arity": 8, "build": "top-down"}


def report(workload: Workload, options: argparse.Namespace) -> dict[str, Any]:
    path = options.reports / ("-".join(workload[1:]) + ".json")
    if not path.exists():
        meshes = [options.meshes / f"{mesh}.obj" for mesh in (workload.a, workload.b)]
        choices = ["--motion", workload.motion, "--query", workload.query]
        command = [options.styk, "tune", *meshes, *choices, "--threads", "1", "--json"]
        draft = path.with_suffix(".draft")
        draft.write_bytes(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        draft.rename(path)
    return dict(json.loads(path.read_text()))


def layout(trial: Trial) -> str:
    return " ".join(str(trial[key]) for key in DEFAULT)


def seconds(trials: list[Trial], choice: Trial) -> float:
    """The time of the default layout with one choice made in it."""
    return next(
        float(trial["measured_seconds"]) for trial in trials if layout(trial) == layout(DEFAULT | choice)
    )


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def pick_row(workload: Workload, found: dict[str, Any]) -> list[str]:
    pick, fastest = found["pick"], found["fastest"]
    default = seconds(found["trials"], {})
    times = [pick["predicted_seconds"], pick["measured_seconds"]]
    ratios = [time / fastest["measured_seconds"] for time in (pick["measured_seconds"], default)]
    names = [workload.kind, workload.name, layout(pick)]
    return [*names, *(f"{time * 1e6:.3g}" for time in times), layout(fastest), *(f"{x:.2f}" for x in ratios)]


def comparison_row(name: str, trials: list[Trial], choices: list[Trial]) -> list[str]:
    return [name, *(f"{seconds(trials, choice) / seconds(trials, {}):.2f}" for choice in choices)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--styk", type=Path, default=Path("target/release/styk"))
    parser.add_argument("--meshes", type=Path, required=True)
    parser.add_argument("--reports", type=Path, default=Path("bench/target/hierarchies"))
    options = parser.parse_args()
    options.reports.mkdir(parents=True, exist_ok=True)
    reports = {workload: report(workload, options) for workload in WORKLOADS}

    header = ["kind", "workload", "pick", "predicted µs", "measured µs", "fastest", "pick ÷ fastest"]
    print_table([*header, "default ÷ fastest"], (pick_row(*item) for item in reports.items()))
    volumes = [{"volume": name} for name in ["aabb", "sphere", "dop14", "dop18", "dop26", "ssv", "hull"]]
    builds = [{"build": name} for name in ["largest-child", "median", "bottom-up"]]
    others: list[Trial] = [{"arity": 4}, {"arity": 2}, *builds]
    for choices in (volumes, others):
        rows = (comparison_row(w.name, found["trials"], choices) for w, found in reports.items())
        print_table(["workload", *(str(*choice.values()) for choice in choices)], rows)


if __name__ == "__main__":
    main()
