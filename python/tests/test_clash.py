"""`styk.clash` beside the command."""

import json
import subprocess
import sys
import warnings
import zipfile

import pytest
from conftest import EXAMPLES

import styk

BALL = styk.Sphere(1)


def ball_at(x):
    return BALL, styk.pose([x, 0, 0])


def obj(cube, x, size=1.0, triangles=12, before_each=""):
    corners = "".join("v {} {} {}\n".format(*vertex * size + [x, 0, 0]) for vertex in cube.vertices)
    return corners + "".join(
        before_each + "f {} {} {}\n".format(*it + 1) for it in cube.triangles[:triangles]
    )


@pytest.fixture
def files(cube, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/block.obj").write_text(obj(cube, 0, before_each="o face\n"))
    (tmp_path / "parts/tray.obj").write_text(obj(cube, 1.5, 0.9, triangles=11))
    (tmp_path / "parts/notes.txt").write_text("?")
    (tmp_path / "inch.obj").write_text(obj(cube, -0.05, 0.02))
    ball = {"name": "ball", "type": "sphere", "radius": 1, "position": [0, 0, 2.1]}
    (tmp_path / "scene.json").write_text(json.dumps({"unit": "mm", "clearance": 0.2, "parts": [ball]}))
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "parts", "options"),
    [
        ("parts", "parts", {}),
        ("parts scene.json --unit mm", ["parts", "scene.json"], {"unit": "mm"}),
        (
            "parts inch.obj --ignore b* * --ignore nut * --facets --split",
            ["parts", "inch.obj"],
            {"ignore": [("b*", "*"), ("nut", "*")], "facets": True, "split": True},
        ),
        (
            "parts --against inch.obj --unit mm --unit inch.obj=in --touch 1um --only i* *",
            "parts",
            {"against": "inch.obj", "unit": ["mm", "inch.obj=in"], "touch": "1um", "only": [("i*", "*")]},
        ),
    ],
)
def test_the_verdict_warnings_and_reports_are_the_commands(files, arguments, parts, options):
    for baseline in (None, "a.json"):
        outputs = {kind: f"b.{kind}" for kind in ("json", "csv", "html")}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            findings = styk.clash(parts, baseline=baseline, **options, **outputs)
        words = [*arguments.split(), *(f"--{kind}=a.{kind}" for kind in outputs)]
        words += [f"--baseline={baseline}"] if baseline else []
        run = subprocess.run([sys.executable, "-m", "styk", "clash", *words], capture_output=True, text=True)
        for kind in outputs:
            assert (files / f"a.{kind}").read_bytes() == (files / f"b.{kind}").read_bytes()
        failures = sum(it.fails for it in findings)
        assert failures == json.loads((files / "a.json").read_text())["failures"]
        assert run.returncode == (failures > 0) == (not baseline and "ignore" not in options)
        # The notes follow the heading, and the open parts precede the summary.
        notes = run.stdout.split("\n\n")[0].splitlines()[1:] + run.stdout.splitlines()[-2:-1]
        scope = json.loads((files / "a.json").read_text())["scope"]
        assert [str(it.message) for it in caught] == [it for it in notes if it not in scope]


def test_no_report_overwrites_an_input(files):
    with pytest.raises(ValueError, match="overwrite"):
        styk.clash(["scene.json", "inch.obj"], unit="mm", json="scene.json")
    with pytest.raises(FileNotFoundError):
        styk.clash("parts", baseline="missing.json")


def test_an_assembly_gives_the_findings_of_its_file():
    file = EXAMPLES / "gearbox.obj"
    read, loaded = (styk.clash(it, clearance=0.2) for it in (file, styk.load_assembly(file)))
    assert read and [(it.parts, it.depth) for it in read] == [(it.parts, it.depth) for it in loaded]


def test_mappings_take_any_keys_and_the_same_options(tmp_path):
    def pairs(*parts, **options):
        return {it.parts for it in styk.clash(*parts, **options) if it.fails}

    parts = {1: ball_at(0), "1": ball_at(0.5), ("a", 2): ball_at(1)}
    assert pairs(parts, ignore=[(1, "1")], json=tmp_path / "known.json") == {(1, ("a", 2)), ("1", ("a", 2))}
    assert pairs(parts, baseline=tmp_path / "known.json") == pairs(parts, only=[("1", 1)]) == {(1, "1")}
    assert pairs(parts, against={"far": ball_at(2.7)}) == {(("a", 2), "far")}
    bolts = {"plate": ball_at(0), "M8*20": ball_at(1.5), "M8*120": ball_at(-1.5)}
    assert pairs(bolts, ignore=[("M8*20", "plate")]) == {("plate", "M8*120")}
    assert pairs(bolts, ignore=[("M8*0", "plate")], only=[("*", "*")]) == set()
    for nothing, ignore in (({}, []), ({"alone": BALL}, []), (bolts, [("*", "*")])):
        with pytest.raises(styk.IncompleteCheckError, match="nothing was checked"):
            styk.clash(nothing, ignore=ignore)
    for options in ({"against": {1: BALL}}, {"against": {}}, {"only": []}, {"only": [("nut", "*")]}):
        with pytest.raises(ValueError):
            styk.clash(parts, **options)


def test_findings_have_their_figures_and_a_baseline_lists_the_fixed(cube, tmp_path):
    def check(x, **options):
        return styk.clash({"a": cube, "b": (cube, styk.pose([x, 0, 0]))}, **options)

    (found,) = check(1.5, json=tmp_path / "known.json")
    assert found.volume == pytest.approx(2) and 0 < found.touch < 1e-4
    assert [0.5 <= site.location[0] <= 1 for site in found.sites] == [True]
    assert (found.sites[0].depth, found.sites[0].distance, found.gaps) == (found.depth, None, ())
    (gap,) = check(2.05, clearance=0.1)[0].gaps
    assert gap.distance == pytest.approx(0.05) and gap.depth is None
    assert [check(2, clearance=0.1, allow_touch=it)[0].fails for it in (False, True)] == [True, False]
    (fixed,) = check(3, baseline=tmp_path / "known.json").fixed
    assert (fixed.kind, fixed.parts, fixed.fails) == ("clash", ("a", "b"), False)


@pytest.mark.filterwarnings("ignore:11 open parts")
def test_rules_and_bcf(files):
    rules = '[sets]\nball = {name = "ball"}\n[[rule]]\nbetween = ["ball", "*"]\nclearance = "%s"'
    for clearance, topics in (("1um", 0), ("0.15mm", 1)):
        (files / "rules.toml").write_text(rules % clearance)
        found = styk.clash(["scene.json", "parts/block.obj"], unit="mm", rules="rules.toml", bcf="a.bcf")
        assert [it.rule for it in found] == ["ball with *"] * topics
        assert len(zipfile.ZipFile(files / "a.bcf").namelist()) == 1 + 2 * topics


def test_a_part_moves_until_it_clashes():
    parts = {1: ball_at(5), "wall": (BALL, styk.pose([0, 5, 0])), "axle": styk.Cylinder(1, half_height=3)}
    turned = styk.clash(parts, move=1, turn_degrees=180, axis="axle")
    assert (turned.motion.verdict, turned.motion.parts, turned[0].fails) == ("clash", (1, "wall"), True)
    # The centres are 2 apart on a circle of radius 5.
    assert turned.motion.free_until == pytest.approx(90 - 23.07392, abs=1e-3)
    assert styk.clash(parts, move=[1], slide=-10, axis=[1, 0, 0]).motion.at == pytest.approx(-3, abs=1e-3)
    assert styk.clash(parts, move=1, turn_degrees=-90, axis="z", through=(0, 0, 0)).motion.verdict == "free"
    with pytest.raises(TypeError, match="one of slide and turn_degrees"):
        styk.clash(parts, move=1, axis="z")
