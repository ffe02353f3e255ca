import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import styk

ROOT = Path(__file__).parents[2]
ROOM = ROOT / "examples/plant-room.ifc"

# The built-in reader takes no faceted B-rep. This one is a tetrahedron with sides of 10, 20 and 30 inches.
CORNERS = [(0.0, 0.0, 0.0), (10.0, 0.0, 0.0), (0.0, 20.0, 0.0), (0.0, 0.0, 30.0)]
FACES = [(0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)]
PRODUCT = """
#51=FACETED_BREP('',#50);
#52=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.));#53=LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),#52);
#54=(CONVERSION_BASED_UNIT('INCH',#53)LENGTH_UNIT()NAMED_UNIT(#66));
#55=(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((#54))REPRESENTATION_CONTEXT('',''));
#56=FACETED_BREP_SHAPE_REPRESENTATION('',(#51),#55);#57=APPLICATION_CONTEXT('');
#58=PRODUCT_CONTEXT('',#57,'mechanical');#59=PRODUCT('wedge','wedge','',(#58));
#60=PRODUCT_DEFINITION_FORMATION('','',#59);#61=PRODUCT_DEFINITION_CONTEXT('part definition',#57,'design');
#62=PRODUCT_DEFINITION('','',#60,#61);#63=PRODUCT_DEFINITION_SHAPE('','',#62);
#64=SHAPE_DEFINITION_REPRESENTATION(#63,#56);#66=DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.);
"""


def point(numbers):
    return f"({','.join(f'{each:.15f}' for each in numbers)})"


def faceted_step(corners=CORNERS, faces=FACES):
    records = [f"#{n + 100}=CARTESIAN_POINT('',{point(corner)});" for n, corner in enumerate(corners)]
    starts = range(1000, 1000 + 6 * len(faces), 6)
    for n, face in zip(starts, faces, strict=True):
        a, b, c = (corners[each] for each in face[:3])
        loop = ",".join(f"#{each + 100}" for each in face)
        records += [
            f"#{n}=POLY_LOOP('',({loop}));#{n + 1}=FACE_OUTER_BOUND('',#{n},.T.);",
            f"#{n + 2}=DIRECTION('',{point(np.cross(np.subtract(b, a), np.subtract(c, a)))});",
            f"#{n + 3}=AXIS2_PLACEMENT_3D('',#{face[0] + 100},#{n + 2},$);",
            f"#{n + 4}=PLANE('',#{n + 3});#{n + 5}=FACE_SURFACE('',(#{n + 1}),#{n + 4},.T.);",
        ]
    records.append(f"#50=CLOSED_SHELL('',({','.join(f'#{n + 5}' for n in starts)}));")
    header = (
        "FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));"
    )
    return f"ISO-10303-21;HEADER;{header}ENDSEC;DATA;{''.join(records)}{PRODUCT}ENDSEC;END-ISO-10303-21;"


def test_a_step_assembly_is_read_and_checked():
    path = ROOT / "examples/key-clashing.step"
    assembly = styk.load_assembly(path)
    assert (list(assembly.parts), assembly.metres_per_unit, assembly.elements) == (
        ["hub", "shaft"],
        0.001,
        {},
    )
    (finding,) = styk.clash(path)
    assert finding.depth == pytest.approx(1, abs=0.1)


def test_a_mesh_keeps_the_surfaces_of_its_file_until_its_vertices_move():
    hub, _ = styk.load_assembly(ROOT / "examples/key-clashing.step").parts["hub"]
    runs = styk._native.true_surfaces(hub)
    assert any(surface is None for *_, surface in runs)
    assert any(surface is not None for *_, surface in runs)
    for copy in (pickle.loads(pickle.dumps(hub)), styk.Mesh(hub, solid=True)):
        assert styk._native.true_surfaces(copy) == runs
    assert styk._native.true_surfaces(hub.with_vertices(hub.vertices * 2)) == []


def test_ifc_elements_say_what_they_are():
    wall = styk.load_assembly(ROOM).elements["wall"]
    assert (wall.ifc_class, wall.global_id, wall.storey) == ("IfcWall", "2MpbKhTATF7Aa8E0qCtlLP", "Ground")


def test_a_failed_element_is_an_error_unless_a_part_of_the_file_will_do(tmp_path):
    path = tmp_path / "broken.ifc"
    path.write_text(ROOM.read_text().replace("#83=IFCEXTRUDEDAREASOLID", "#83=IFCNOVELSOLID"))
    for load in (styk.load_assembly, styk.load_mesh):
        with pytest.raises(ValueError, match="1 element cannot be made: column"):
            load(path)
    assembly = styk.load_assembly(path, partial=True)
    assert (len(assembly.parts), [each.name for each in assembly.failed]) == (6, ["column"])


def test_the_extra_reads_what_the_built_in_reader_cannot(tmp_path, capfd):
    path = tmp_path / "wedge.step"
    path.write_text(faceted_step())
    assembly = styk.load_assembly(path)
    assert (list(assembly.parts), assembly.metres_per_unit) == (["wedge"], 0.001)
    assert assembly.parts["wedge"][0].report().volume == pytest.approx(1000 * 25.4**3, rel=1e-6)
    assert capfd.readouterr() == ("", "")
    command = [sys.executable, "-m", "styk", "info", path]
    assert subprocess.run(command, cwd=ROOT / "python", capture_output=True, check=False).returncode == 0


def test_a_face_that_the_extra_leaves_out_is_an_error(tmp_path):
    path = tmp_path / "wedge.step"
    path.write_text(faceted_step().replace("#1017,#1023)", "#1017)"))
    with pytest.raises(ValueError, match="only 3 of its 4 faces"):
        styk.load_mesh(path)


@pytest.mark.parametrize("sides", [16, 24, 30])
def test_the_extra_keeps_the_surfaces_of_its_file(tmp_path, sides):
    """Its facets cannot tell a bore of so many planes from a round one, in which the pin would be free."""
    angles = np.arange(sides) * 2 * np.pi / sides
    rings = [(1, 0), (3, 0), (3, 2), (1, 2)]
    corners = [(float(r * np.cos(a)), float(r * np.sin(a)), float(z)) for r, z in rings for a in angles]
    steps = [(0, 0), (1, 0), (1, 1), (0, 1)]
    faces = [
        [(i + a) % sides + (j + b) % 4 * sides for a, b in steps] for i in range(sides) for j in range(4)
    ]
    path = tmp_path / "bush.step"
    path.write_text(faceted_step(corners, faces))
    (finding,) = styk.clash(
        {"bush": styk.load_mesh(path), "pin": styk.Cylinder(0.999 * 25.4, half_height=99)}
    )
    assert finding.depth == pytest.approx(25.4 * (0.999 - np.cos(np.pi / sides)), rel=0.06)
