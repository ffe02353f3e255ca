"""Each query against a closed form, and its batch against its single calls."""

import math

import numpy as np
import pytest
import trimesh
from conftest import EXAMPLES, assert_same, random_poses
from pytest import approx

import styk

BOX, BALL, UP = styk.Box(half_extents=[1, 1, 1]), styk.Sphere(0.5), [0, 0, 1]


@pytest.mark.parametrize(
    ("shape", "top"),
    [
        (styk.Point(), 0),
        (BALL, 0.5),
        (styk.Box(half_extents=[1, 2, 3]), 3),
        (styk.Capsule(0.5, half_height=2), 2.5),
        (styk.Cylinder(0.5, half_height=2), 2),
        (styk.Cone(0.5, half_height=2), 2),
        (styk.Ellipsoid([1, 2, 3]), 3),
        (styk.HalfSpace(UP), 0),
        (styk.Segment([[0, 0, 0], UP]), 1),
        (styk.Triangle([[1, 0, 0], [0, 1, 0], UP]), 1),
        (styk.Hull(np.eye(3)), 1),
        (styk.Grown(BOX, 0.25), 1.25),
        (styk.PointCloud([UP, [5, 0, 0]], 0.5), 1.5),
        (styk.Voxels([[-1, 0, 2]], 0.5), 1.5),
        (styk.HeightField([[0, 0, 0], [0, 2, 0], [0, 0, 0]], [1, 1]), 2),
        (styk.Compound([BOX, (BALL, styk.pose([0, 0, 4]))]), 4.5),
        (styk.MinkowskiSum(BOX, BALL, None, styk.pose(UP)), 2.5),
        (styk.MinkowskiDifference(BOX, BOX, None, styk.pose(UP), explicit=True), 1),
    ],
    ids=repr,
)
def test_each_shape_has_its_size(shape, top):
    assert styk.distance(shape, styk.Point(), None, styk.pose([0, 0, 10])).distance == approx(
        10 - top, abs=1e-5
    )


def test_the_plane():
    ell = styk.Polygon([[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]])
    found = styk.distance(ell, styk.Circle(0.1), None, styk.pose([1.5, 1.25]))
    assert (found.distance, *found.point_a, *found.normal) == approx((0.15, 1.5, 1, 0, 1))
    bar = styk.Box(half_extents=[2, 0.1])
    assert styk.contains(bar, [0, 1.5], styk.pose(angle=[0, math.pi / 2])).tolist() == [False, True]
    assert styk.raycast(styk.Polyline([[1, -1], [1, 1], [3, 1]]), [2, 0], [0, 2]).part == 1
    swing = styk.sweep(bar, styk.Point(dimension=2), styk.Motion(turn=math.pi), styk.pose([0, 1]))
    assert swing.time == approx(math.acos(0.1) / math.pi, abs=1e-5)
    with pytest.raises(ValueError, match="b is in 3 dimensions"):
        styk.distance(ell, BALL)


def test_distance_between_balls(random):
    a, b = random_poses(random, 7, 1), random_poses(random, 5)
    found = styk.distance(BALL, styk.Sphere(1), a, b)
    line = b[..., :3, 3] - a[..., :3, 3]
    length = np.linalg.norm(line, axis=-1)
    assert found.distance == approx(length - 1.5)
    assert (found.lower < found.distance).all() and (found.distance < found.upper).all()
    assert found.normal == approx(line / length[..., None])
    assert found.point_a == approx(a[..., :3, 3] + 0.5 * found.normal)
    assert found.point_b == approx(b[..., :3, 3] - found.normal)
    assert (styk.intersects(BALL, styk.Sphere(1), a, b) == (length <= 1.5)).all()
    limits = np.arange(5) / 2
    assert (styk.within(BALL, styk.Sphere(1), a, b, distance=limits) == (length <= 1.5 + limits)).all()


def test_the_native_call_and_the_general_one_agree(random, knot):
    for b, pose in zip([BALL, knot] * 5, random_poses(random, 10, reach=4), strict=True):
        native, general = styk.distance(BOX, b, None, pose), styk.distance(BOX, b, None, pose.tolist())
        assert_same(native, general)
        assert repr(native) == repr(general)
        assert native.part_a == -1 and (native.part_b >= 0) == (b is knot)


def test_what_is_beyond_max_distance_is_infinitely_far():
    poses = styk.pose([[2, 0, 0], [9, 0, 0]])
    assert styk.distance(BOX, BALL, None, poses, max_distance=1).distance.tolist() == [0.5, math.inf]
    far = styk.distance(BOX, BALL, None, poses[1], max_distance=1)
    assert (far.distance, far.lower) == (math.inf, 1)


def test_rays_and_points(cube):
    hits = styk.raycast(cube, [0.5, 0.25, 5], [[0, 0, -2], UP, [0, 0, -1]], max_time=[9, 9, 3])
    assert (hits.hit.tolist(), hits.time.tolist()) == ([True, False, False], [2, math.inf, math.inf])
    assert (hits.point[0].tolist(), hits.normal[0].tolist()) == ([0.5, 0.25, 1], UP)
    assert (cube.vertices[cube.triangles[hits.part[0]], 2] == 1).all() and hits.part[1] == -1
    inside = styk.project(cube, [0, 0.1, 0.75])
    assert (inside.distance, inside.inside, inside.point.tolist()) == (-0.25, True, [0, 0.1, 1])
    assert styk.support_point(BOX, [[1, -2, 3]], styk.pose(UP)).tolist() == [[1, -1, 2]]


def test_more_points_than_one_run_keep_their_order(random):
    points = random.uniform(-1, 1, (70_000, 3))
    lengths = np.linalg.norm(points, axis=1)
    np.testing.assert_allclose(styk.project(BALL, points).distance, lengths - 0.5, atol=1e-12)
    assert (styk.contains(BALL, points) == (lengths <= 0.5)).all()


def test_contacts_of_a_box_on_a_box():
    poses = styk.pose([[0, 0, 1.4], [0, 0, 9], [0, 0, 1.55]])
    found = styk.contacts(BOX, styk.Box(half_extents=[0.5] * 3), None, poses, max_distance=0.1)
    assert (len(found), found.query.tolist(), found.batch_shape) == (8, [0] * 4 + [2] * 4, (3,))
    assert found.distance == approx([-0.1] * 4 + [0.05] * 4)
    assert found.point_b == approx(found.point_a + found.distance[:, None] * UP)
    assert (found.feature_a == [2, 4, -1]).all() and (found.feature_b[:, 0] == 0).all()
    assert not styk.contacts(BOX, BOX, None, poses[1])
    axis = styk.separating_axis(BOX, BOX, None, poses[1])
    assert (axis.separation, axis.axis.tolist()) == (7, UP)


def test_crossing_pairs_of_a_batch(random, knot):
    poses = random_poses(random, 2, 3, reach=1.5)
    lists = styk.crossing_pairs(knot, knot, None, poses)
    assert lists.shape == (2, 3) and sum(map(len, lists.flat))
    for index in np.ndindex(2, 3):
        assert_same(lists[index], styk.crossing_pairs(knot, knot, None, poses[index]))


def test_sweeps():
    wall, ends = styk.Box(half_extents=[0.001, 1, 1]), styk.pose([[100, 0, 0], [-50, 0, 0]])
    found = styk.sweep(BALL, wall, styk.Motion(styk.pose([-100, 0, 0]), ends))
    assert (found.hit.tolist(), found.free.tolist()) == ([True, False], [False, True])
    assert found.time == approx([99.499 / 200, math.inf], abs=1e-6)
    assert found.point_b[0] == approx([-0.001, 0, 0], abs=1e-5)
    orbit = styk.Motion(styk.pose([2, 0, 0]), turn=[0, 0, 2 * math.pi], pivot=[0, 0, 0])
    time = styk.sweep(styk.Point(), styk.HalfSpace([1, 0, 0]), orbit).time
    assert time == approx(0.25, abs=1e-5)
    assert styk.sweep(
        BALL, BALL, None, styk.Motion(styk.pose([3, 0, 0]), displacement=[-4, 0, 0])
    ).time == approx(0.5, abs=1e-5)


@pytest.mark.parametrize("layout", ["grid", "octree", "bsp", "voronoi"])
def test_fields(layout, cube, random, tmp_path):
    styk.Field(cube, 0.3, layout=layout).save(tmp_path / "cube.field")
    field, points = styk.load_field(tmp_path / "cube.field"), random.uniform(-1.5, 1.5, (200, 3))
    beyond = np.abs(points) - 1
    exact = np.linalg.norm(beyond.clip(0), axis=1) + beyond.max(axis=1).clip(None, 0)
    found = field.lookup(points)
    assert (
        (found.lower <= exact).all()
        and (exact <= found.upper).all()
        and found.value == approx(exact, abs=0.3)
    )
    assert field.lookup(points[3]).value == found.value[3]
    assert (field.layout, field.tolerance, field.has_holes) == (layout, 0.3, False)
    assert styk.deepest_point(field, BALL, None, styk.pose(UP)).distance == approx(-0.5, abs=0.3)


def test_meshes(cube):
    assert (cube.report().closed, cube.report().volume, len(cube.self_pairs())) == (True, 8, 0)
    assert cube.with_vertices(2 * cube.vertices).local_bounds == approx(2 * cube.local_bounds)
    holed, sheet = (styk.Mesh(cube.vertices, cube.triangles[:end]).report() for end in (-1, 1))
    assert (holed.boundary_edges, holed.hole_edges, holed.sheet_triangles) == (3, 3, 0)
    assert (sheet.closed, sheet.sheet_triangles) == (False, 1)
    assert styk.intersects(cube, BALL) and not styk.intersects(styk.Mesh(cube, solid=False), BALL)
    assert styk.distance(trimesh.creation.box([2, 2, 2]), BALL).distance == approx(0.5)
    assert len(BOX.polytope().faces) == 6 and styk.HalfSpace(UP).local_bounds is None


def test_clash(cube):
    parts = {
        "block": cube,
        "peg": (BOX, styk.pose([1.9, 0, 0])),
        "pip": styk.Sphere(0.1),
        "lid": (cube, styk.pose([-0.5, 0, 2.05])),
    }
    findings = styk.clash(parts, clearance=0.1, ignore=[("lid", "peg")])
    assert [(it.kind, it.parts) for it in findings] == [
        ("contained", ("pip", "block")),
        ("clash", ("block", "peg")),
        ("near", ("block", "lid")),
    ]
    assert (findings[1].depth, findings[2].distance) == approx((0.1, 0.05), rel=0.05)
    gearbox = styk.load_assembly(EXAMPLES / "gearbox.obj")
    few = {name: gearbox.parts[name] for name in ("dowel", "base")}
    assert [(it.kind, it.parts) for it in styk.clash(few)] == [("contained", ("dowel", "base"))]


def test_clash_joins_the_faces_of_a_solid_and_warns_of_open_parts(cube, tmp_path):
    faces = ["o face\nf {} {} {}\n".format(*corners + 1) for corners in cube.triangles]
    corners = "".join("v {} {} {}\n".format(*vertex) for vertex in cube.vertices)
    pip = "o pip\nv 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n"
    file = tmp_path / "split.obj"
    file.write_text(corners + "".join(faces) + pip)
    with pytest.warns(UserWarning, match="11 open parts were joined"):
        (found,) = styk.clash(file)
    assert (found.kind, found.parts) == ("contained", ("pip", "face #1 and 11 more"))
    file.write_text(corners + faces[0] + pip)
    with pytest.warns(UserWarning, match="not closed.*: face$"):
        styk.clash(file)
    with pytest.raises(ValueError, match="two parts"):
        styk.clash(EXAMPLES / "knot.stl")


def test_what_is_no_part_of_the_input_does_not_count(cube):
    stray = styk.Mesh([*cube.vertices, [9, 0, 0]], cube.triangles)
    assert styk.distance(styk.Hull(stray), BALL, None, styk.pose([5, 0, 0])).distance == approx(3.5)
    with pytest.raises(ValueError, match="masked"):
        styk.HeightField(np.ma.masked_equal([[0, 0], [0, -9999]], -9999), [1, 1])


def test_budgets(knot):
    pose = styk.pose([5, 0, 0])
    exact, search = (
        styk.distance(knot, knot, None, pose).distance,
        styk.DistanceSearch(knot, knot, None, pose),
    )
    first = search.resume(tests=64)
    assert first.lower < exact <= first.upper and not search.is_finished
    assert search.resume().distance == approx(exact) and search.is_finished
    hit = styk.HitSearch(knot, knot, None, styk.pose([0.2, 0, 0]))
    assert 0 < hit.resume(tests=0).probability < 1
    assert hit.resume(seconds=60) == styk.Verdict(hit=True, certain=True, probability=1.0) and hit.tests
    apart = styk.HitSearch(knot, knot, None, styk.pose([99, 0, 0])).resume()
    assert apart == styk.Verdict(hit=False, certain=True, probability=0.0)


def test_a_mesh_made_from_a_solid_one_is_solid(cube):
    solid = styk.Mesh(cube, solid=True)
    assert styk.intersects(styk.Mesh(solid, layout=styk.Layout(volume="aabb")), styk.Sphere(0.01))
    assert not styk.Mesh(solid, solid=False).solid and not styk.Mesh(solid.vertices, solid.triangles).solid


def test_tuning(cube):
    layouts = [styk.Layout(), styk.Layout(volume="sphere", arity=2, build="median")]
    trials = styk.tune(cube, cube, layouts=layouts, samples=4)
    assert {it.layout for it in trials} == {*layouts}
    assert 0 < trials[0].predicted_seconds <= trials[1].predicted_seconds
    assert styk.Mesh(cube, layout=layouts[1]).layout == layouts[1]
    apart = styk.tune(cube, cube, None, styk.pose([[9, 0, 0]]), layouts=layouts)
    assert [it.primitive_tests for it in apart] == [0, 0]
