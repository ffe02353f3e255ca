"""The Python and shell examples in the docs of release 0.1.0 still run, and give the answers shown."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import trimesh
from conftest import EXAMPLES, ROOT

FROZEN = (ROOT / "python/tests/fixtures/release-0.1.0.md").read_text()
PAGES = dict(page.split("\n", 1) for page in FROZEN.split("\n## ")[1:])
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e-?\d+)?")

# These examples have faults on purpose. All others end with status 0.
FAULTY = ("styk clash examples/gearbox.obj", "styk path arm.urdf hit.csv")

# What the pages show of the answers, less the wording, which may change. The page has 0.486 for the
# gearbox, from before a clash check judged true surfaces.
SHOWN = {
    "styk clash examples/gearbox.obj --unit mm --clearance 0.2 --html": [32, 11156, 0.6, 0.484, 0.125, 46],
    "styk distance examples/gear.obj": [1.08036804, 0.999067, -0.043183, 2.05737215, -0.23519522],
    "styk info": [768, 1.998134, 8.05797749, 0.66447477],
    "styk path arm.urdf hit.csv": [3.9941, 49.41],
    "styk path arm.urdf free.csv": [18.3],
}


def blocks(page, *languages):
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", PAGES[page], re.M | re.S)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder with the files and the programs that the examples name."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    shutil.copytree(EXAMPLES / "arm", tmp_path, dirs_exist_ok=True)
    for name in ("parts", "bin", "docs/images"):
        (tmp_path / name).mkdir(parents=True)
    models = [
        ["parts/bolt.stl", "parts/nut.stl", "parts/plate.stl"],
        ["pipes.glb", "frame.glb"],
        ["assembly.glb"],
    ]
    for names in models:
        for place, name in enumerate(names):
            boxes = [trimesh.creation.box().apply_translation([3 * place, y, 0]) for y in (0, 3)]
            trimesh.Scene(boxes).export(tmp_path / name)
    programs = {"styk": f'exec "{sys.executable}" -m styk "$@"', "my-program": ":"}
    for name, line in programs.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{line}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python(page, folder):
    names = {}
    for example in blocks(page, "python"):
        exec(compile(example, page, "exec"), names)
    if isinstance(child := names["styk"], subprocess.Popen):
        child.communicate()
        assert child.returncode == 0


def run(line):
    done = subprocess.run(line, shell=True, capture_output=True, text=True, check=False)
    assert done.returncode == line.startswith(FAULTY), f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh", "console")])
def test_shell(page, folder):
    for line in "".join(blocks(page, "sh")).splitlines():
        # The tuner's default number of samples takes too long without optimisation.
        run(line.replace("styk tune ", "styk tune --samples 1 "))
    for line, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.M):
        output = run(line)
        if shown.startswith("{"):
            answer = json.loads(output)
            assert all(answer[key] == pytest.approx(value) for key, value in json.loads(shown).items())
        else:
            (expected,) = [numbers for start, numbers in SHOWN.items() if line.startswith(start)]
            found = [float(number) for number in NUMBER.findall(output)]
            assert all(pytest.approx(number, rel=1e-4) in found for number in expected), output
