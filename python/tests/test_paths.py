import json
import subprocess
import sys
import warnings

import pytest
from conftest import ROOT

import styk

ARM = ROOT / "examples/arm"
BEYOND_LIMITS = "turn (rad),shoulder,elbow,wrist,roll\n9,0.4,2,-1,0\n"


@pytest.mark.parametrize(
    "path, options, words, verdict, warned",
    [
        ("hit.csv", {}, [], "contact", False),
        ("free.csv", {}, [], "free", False),
        ("free.csv", {"clearance": 0.02}, ["--clearance=20mm"], "near", False),
        (
            BEYOND_LIMITS,
            {"fixed": {"grip": "30mm"}, "allow": [("*", "*")]},
            ["--fixed=grip=30mm", "--allow", "*", "*"],
            "untested",
            True,
        ),
    ],
)
def test_the_report_is_that_of_the_command(path, options, words, verdict, warned, tmp_path):
    file = tmp_path / "path.csv"
    file.write_text(path if "\n" in path else (ARM / path).read_text())
    robot = styk.load_robot(ARM / "arm.urdf", ARM / "arm.srdf")
    with warnings.catch_warnings(record=True) as issued:
        warnings.simplefilter("always")
        report = styk.check_path(
            robot, file, obstacles=ARM / "cell.json", **{"allow": [("base", "table")], **options}
        )
    words = [*words, "--srdf", ARM / "arm.srdf", "--allow", "base", "table", "--obstacles", ARM / "cell.json"]
    command = [sys.executable, "-m", "styk", "path", ARM / "arm.urdf", file, "--json", *words]
    printed = json.loads(
        subprocess.run(command, capture_output=True, cwd=ROOT / "python", check=False).stdout
    )
    assert json.loads(report.json) | {"sources": []} == printed | {"sources": []}
    assert (report.verdict, report.free, bool(report.warnings)) == (verdict, verdict == "free", warned)
    assert [str(each.message) for each in issued] == printed["warnings"]


def test_a_scene_gives_posed_shapes(tmp_path):
    file, ball = (
        tmp_path / "scene.json",
        {"name": "ball", "type": "sphere", "radius": 1, "position": [3, 0, 0]},
    )
    file.write_text(json.dumps({"parts": [ball]}))
    shape, pose = styk.load_scene(file)["ball"]
    assert styk.distance(shape, styk.Point(), pose_a=pose).distance == 2
    file.write_text(json.dumps({"parts": [ball | {"radius": -1}]}))
    with pytest.raises(ValueError, match=r"parts\[0\].radius: expected 0 or more"):
        styk.load_scene(file)


def test_a_late_first_point_is_in_the_report(tmp_path):
    file, robot = tmp_path / "goal.csv", styk.load_robot(ARM / "arm.urdf", ARM / "arm.srdf")
    file.write_text("time_from_start,turn\n2,0\n")
    with pytest.warns(UserWarning, match="needs a start"):
        assert styk.check_path(robot, file, fixed={"*": 0}).unchecked_before == 2
