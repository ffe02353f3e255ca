"""No module of a crate imports one above it: the graph of their imports has no cycle."""

import graphlib
import re
from pathlib import Path

import pytest

ROOTS = (Path(__file__).parents[2] / "crates").glob("*/src/lib.rs")
#: The modules of styk-rapier are nested, once for each precision.
CRATES = sorted(path.parent for path in ROOTS if path.parts[-3] != "styk-rapier")


def code(path):
    return re.sub(r"//.*", "", path.read_text())


def imports(source):
    """For each top-level module, the others that it names, directly or through the crate's re-exports."""
    root = code(source / "lib.rs")
    homes = {module: module for module in re.findall(r"\bmod (\w+);", root)}
    graph = {module: set() for module in homes}
    for module, names in re.findall(r"\buse (?:crate::)?(\w+)::([^;]+);", root):
        homes = {name: module for name in re.findall(r"(\w+)\s*(?:[,}]|$)", names) if module in graph} | homes
    for path in source.rglob("*.rs"):
        module = path.relative_to(source).parts[0].removesuffix(".rs")
        for used in re.findall(r"\bcrate::(\w+|\{[^;]*\})", code(path)) if module in graph else []:
            graph[module] |= {homes[name] for name in re.findall(r"(?<!::)\b\w+", used) if name in homes} - {
                module
            }
    return graph


@pytest.mark.parametrize("source", CRATES, ids=lambda source: source.parent.name)
def test_imports_have_no_cycle(source):
    graph = imports(source)
    assert any(graph.values())
    graphlib.TopologicalSorter(graph).prepare()
