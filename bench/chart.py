#!/usr/bin/env python3
"""Draws the ratios of a run: `bench/chart.py results.json > docs/images/speed.svg`."""

import json
import math
import sys
from html import escape
from pathlib import Path

JOBS = {
    "convex": "convex shapes",
    "convex-2d": "convex polygons",
    "contacts-resting": "contacts at rest",
    "contacts-moving": "contacts in motion",
    "frame": "a frame of 5,000 bodies",
    "rays": "rays on shapes and scenes",
    "rays-mesh": "rays on a mesh",
    "project": "closest points",
    "hull": "convex hulls",
    "construct": "from arrays to an answer",
    "mesh-intersect": "two meshes: do they touch?",
    "mesh-pairs": "two meshes: crossing triangles",
    "mesh-distance": "two meshes: distance",
    "load": "reading a mesh file",
    "build": "building a tree",
    "refit": "refitting a tree",
    "broad-phase": "100,000 moving boxes",
    "signed-distance": "signed distance",
    "field": "signed distance, from a field",
    "clash": "clashes in an assembly",
    "clash-fits": "close fits",
    "clash-ifc": "clashes in IFC models",
    "robot-config": "a robot's configuration",
    "robot-motion": "a robot's motion",
    "robot-cloud": "a robot in a point cloud",
    "robot-edit": "editing a robot's cell",
    "robot-spline": "a robot's spline",
    "robot-distances": "a robot's distances and gradients",
    "self-pairs": "self-intersection",
    "cloth-step": "a cloth's safe step",
    "python-call": "one call from Python",
}
TICKS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)
WIDTH, LEFT, TOP, ROW, OCTAVE = 720, 220, 44, 24, 58


def place(ratio: float) -> float:
    return LEFT + OCTAVE * math.log2(ratio / TICKS[0])


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(y: float, job: str, ratio: float) -> str:
    left, right = sorted([place(1), place(ratio)])
    colour = "#2a7ab0" if ratio >= 1 else "#c0492f"
    shape = f'<rect x="{left:.0f}" y="{y + 4}" width="{right - left:.0f}" height="16" fill="{colour}"/>'
    return text(LEFT - 8, y + 16, job, "end") + shape + text(right + 6, y + 16, f"{ratio:.1f}×")


def chart(ratios: dict[str, float]) -> str:
    rows = [(job, ratios[name]) for name, job in JOBS.items() if name in ratios]
    bottom = TOP + ROW * len(rows)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 28}" width="{WIDTH}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(WIDTH / 2, 24, "How many times faster styk is than the fastest peer, on one thread", "middle"),
    ]
    for tick in TICKS:
        rule = f'<path d="M{place(tick):.0f} {TOP}V{bottom}" stroke="{"#222" if tick == 1 else "#ddd"}"/>'
        lines.append(rule + text(place(tick), bottom + 18, f"{tick}×", "middle"))
    lines += [bar(TOP + ROW * number, *row) for number, row in enumerate(rows)]
    return "\n".join([*lines, "</svg>"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    results = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    print(chart({row["workload"]: row["ratio"] for row in results if row["ratio"]}))
