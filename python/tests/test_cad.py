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
#50=CLOSED_SHELL('',(#15,#21,#27,#33));#51=FACETED_BREP('',#50);
#52=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.));#53=LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),#52);
#54=(CONVERSION_BASED_UNIT('INCH',#53)LENGTH_UNIT()NAMED_UNIT(#66));
#55=(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((#54))REPRESENTATION_CONTEXT('',''));
#56=FACETED_BREP_SHAPE_REPRESENTATION('',(#51),#55);#57=APPLICATION_CONTEXT('');
#58=PRODUCT_CONTEXT('',#57,'mechanical');#59=PRODUCT('wedge','wedge','',(#58));
#60=PRODUCT_DEFINITION_FORMATION('','',#59);#61=PRODUCT_DEFINITION_CONTEXT('part definition',#57,'design');
#62=PRODUCT_DEFINITION('','',#60,#61);#63=PRODUCT_DEFINITION_SHAPE('','',#62);
#64=SHAPE_DEFINITION_REPRESENTATION(#63,#56);#66=DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.);
"""


def faceted_step():
    records = [f"#{n + 1}=CARTESIAN_POINT('',{corner});" for n, corner in enumerate(CORNERS)]
    for n, (a, b, c) in zip(range(10, 34, 6), FACES, strict=True):
        normal = np.cross(np.subtract(CORNERS[b], CORNERS[a]), np.subtract(CORNERS[c], CORNERS[a]))
        records += [
            f"#{n}=POLY_LOOP('',(#{a + 1},#{b + 1},#{c + 1}));#{n + 1}=FACE_OUTER_BOUND('',#{n},.T.);",
            f"#{n + 2}=DIRECTION('',{tuple(normal.tolist())});",
            f"#{n + 3}=AXIS2_PLACEMENT_3D('',#{a + 1},#{n + 2},$);",
            f"#{n + 4}=PLANE('',#{n + 3});#{n + 5}=FACE_SURFACE('',(#{n + 1}),#{n + 4},.T.);",
        ]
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
    path.write_text(faceted_step().replace("(#15,#21,#27,#33)", "(#15,#21,#27)"))
    with pytest.raises(ValueError, match="only 3 of its 4 faces"):
        styk.load_mesh(path)
