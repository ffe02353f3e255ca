"""The manual's examples and links, and the docstrings. CONTRIBUTING.md says how each kind of block is run."""

import doctest
import functools
import importlib
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import EXAMPLES, ROOT

import styk

PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^ *```(\w*) *(.*)\n((?s:.*?))^ *```", re.M)
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e-?\d+)?")

# Commands that install, build or benchmark. The `check-install` scripts and `bench/run` cover those.
BUILDS = ("cargo ", "pip ", "./test", "bench/")


def without_space(text):
    return "".join(text.split())


@functools.cache
def sources():
    """All Rust under crates/, without the markers of doc comments and without a doctest's hidden lines."""
    text = "".join(file.read_text() for file in ROOT.glob("crates/**/*.rs"))
    return without_space(re.sub(r"^ *//[/!]( # .*)?", "", text, flags=re.M))


def run(command):
    """Only `styk clash` and `styk path` exit with 1, when they find a fault."""
    done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), f"{command}\n{done.stdout}{done.stderr}"
    return done


def assert_shown(output, shown):
    assert NUMBER.sub("0", output).split() == NUMBER.sub("0", shown).split(), output
    # A round part has many places of equal depth, so the locations in a table of clashes are not compared.
    found, expected = (
        NUMBER.findall(re.sub(r"(?m)^(clash|near|contained) (.*)\(.*", r"\2", it)) for it in (output, shown)
    )
    assert list(map(float, found)) == pytest.approx(list(map(float, expected)), rel=1e-4), output


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder that has the examples, with this package's `styk` command on the path."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    (tmp_path / "styk").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m styk "$@"\n')
    (tmp_path / "styk").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


# The tests of the C library compile and run the examples of its page.
@pytest.mark.parametrize("page", [page for page in PAGES if page != "docs/c.md"])
def test_the_examples_run(page, folder):
    names, unused = {}, set()
    for language, file, block in FENCE.findall((ROOT / page).read_text()):
        unused = {name for name in unused if name not in block}
        if language in ("json", "toml", "csv") and file:
            Path(file).write_text(block)
            unused.add(file)
        elif language == "python":
            exec(compile(block, page, "exec"), names)
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                if not line.startswith(BUILDS):
                    done = run(line)
                    assert done.returncode == line.endswith("# exits with 1"), f"{line}\n{done.stdout}"
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
                assert_shown(run(command).stdout, shown)
        elif language == "rust":
            is_tested = without_space(block) in sources()
            assert is_tested, f"no test or doc comment under crates/ has this example:\n{block}"
        else:
            assert language == "text", f"nothing runs this example:\n{block}"
    assert not unused


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_links_lead_somewhere():
    broken = []
    for page in [ROOT / name for name in (*PAGES, "CHANGELOG.md", "CONTRIBUTING.md", "bench/README.md")]:
        for file, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", page.read_text())
        ):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken


def test_the_docstring():
    failed, tried = doctest.testmod(styk)
    assert tried and not failed


def public(module):
    """Its names, and the methods and properties of its classes."""
    for name in module.__all__:
        yield name, (thing := getattr(module, name))
        for owner in getattr(thing, "__mro__", ()):
            for key, member in vars(owner).items():
                is_code = inspect.isroutine(member) or inspect.isdatadescriptor(member)
                if is_code and owner.__module__.startswith("styk") and not key.startswith("_"):
                    yield f"{name}.{key}", member


@pytest.mark.parametrize("module", ["styk", "styk.dask", "styk.deform", "styk.ompl", "styk.trimesh"])
def test_what_is_public_has_docs_and_can_grow(module):
    for name, thing in public(importlib.import_module(module)):
        assert thing.__doc__ and not thing.__doc__.startswith(f"{name}("), name
        if inspect.isclass(thing):
            assert not issubclass(thing, tuple) and not getattr(thing, "__match_args__", ()), name
