use glam::{DQuat, DVec3};

use super::{FAR, Ifc, assert_area, parts};
use crate::assembly;
use crate::records::{assert_box, numbers, volume};

/// Openings that are flush with a face, end inside the wall, or overlap each other.
#[test]
fn openings_take_their_own_volume_and_no_more() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..8 {
        let (mut ifc, mut cut) = (Ifc::new(), std::collections::HashSet::new());
        let block = ifc.block([0.0; 3], [3000.0, 300.0, 2000.0]);
        let wall = ifc.element("IFCWALL", "wall", FAR, block);
        for _ in 0..3 {
            let at = [random.i32(0..10), random.i32(-1..=0), random.i32(0..8)];
            let size = [random.i32(2..10), random.i32(2..=4), random.i32(2..10)];
            let block = ifc.block(at.map(|x| f64::from(100 * x)), size.map(|x| f64::from(100 * x)));
            let opening = ifc.element("IFCOPENINGELEMENT", "hole", FAR, block);
            ifc.add(format!("IFCRELVOIDSELEMENT('v',$,$,$,{wall},{opening})"));
            let cells = (0..30 * 3 * 20).map(|n| [n % 30, n / 30 % 3, n / 90]);
            cut.extend(cells.filter(|cell| (0..3).all(|i| (at[i]..at[i] + size[i]).contains(&cell[i]))));
        }
        let found = volume(&assembly("a.ifc", ifc.text()).geometries[0]);
        assert!(
            (found - (1.8 - 0.001 * cut.len() as f64)).abs() < 1e-6,
            "{found} with {} cells cut",
            cut.len()
        );
    }
}

#[test]
fn the_voids_of_a_brep_are_empty_however_they_are_wound() {
    for (is_inward, side) in [(true, 800.0), (false, 800.0), (true, 200.0)] {
        let mut ifc = Ifc::new();
        let shells = [ifc.shell([0.0; 3], [1000.0; 3], false), ifc.shell([100.0; 3], [side; 3], is_inward)];
        let [outer, void] = shells.map(|faces| ifc.add(format!("IFCCLOSEDSHELL(({}))", faces.join(","))));
        let tank = ifc.add(format!("IFCFACETEDBREPWITHVOIDS({outer},({void}))"));
        ifc.element("IFCTANK", "tank", [0.0; 3], tank);
        assert_area(&assembly("a.ifc", ifc.text()), 1e6 - side * side * side / 1000.0, 1e-6);
        assert_eq!(ifc.holds_middle(), side < 450.0);
    }
}

#[test]
fn shells_that_cross_are_cut_and_cut_and_a_reference_cuts_nothing() {
    let (whole, hole) = ([([0.0; 3], [1000.0; 3])], [([100.0, -50.0, 100.0], [800.0, 1100.0, 800.0])]);
    let halves = [([0.0; 3], [600.0, 1000.0, 1000.0]), ([400.0, 10.0, 10.0], [600.0, 980.0, 980.0])];
    let slot = [([100.0, -50.0, 100.0], [800.0, 1100.0, 200.0])];
    let holes =
        [([100.0, -50.0, 100.0], [500.0, 1100.0, 800.0]), ([400.0, -60.0, 120.0], [500.0, 1150.0, 800.0])];
    for (wall, opening, identifier, is_fault) in [
        (&halves[..], &slot[..], "Body", true),
        (&halves, &hole, "Body", false),
        (&whole, &holes, "Body", false),
        (&whole, &hole, "Reference", true),
    ] {
        let mut ifc = Ifc::new();
        let (wall, opening) = (ifc.brep(wall), ifc.brep(opening));
        let (wall, shape) =
            (ifc.element("IFCWALL", "wall", [0.0; 3], wall), ifc.representation(identifier, &[opening]));
        let opening = ifc.product("IFCOPENINGELEMENT", "hole", [0.0; 3], &[shape]);
        ifc.add(format!("IFCRELVOIDSELEMENT('v',$,$,$,{wall},{opening})"));
        assert_eq!(ifc.holds_middle(), is_fault);
    }
}

#[test]
fn a_pipe_that_is_cut_short_is_still_mitred() {
    let mut ifc = Ifc::new();
    let points = [[0.0; 3], [2000.0, 0.0, 0.0], [2000.0, 500.0, 0.0]].map(|it| ifc.point(&it));
    let path = ifc.add(format!("IFCPOLYLINE(({}))", points.join(",")));
    let pipe = ifc.add(format!("IFCSWEPTDISKSOLID({path},50.,$,$,$)"));
    let block = ifc.block([-100.0; 3], [600.0, 200.0, 200.0]);
    let rest = ifc.add(format!("IFCBOOLEANRESULT(.DIFFERENCE.,{pipe},{block})"));
    ifc.element("IFCPIPESEGMENT", "pipe", [0.0; 3], rest);
    assert_area(&assembly("a.ifc", ifc.text()), 2.0 * 12.0 * 15_f64.to_radians().sin() * 2500.0, 1e-5);
}

/// The second pipe has too many bends to be split into cells, and lies far from the first.
#[test]
fn two_mitred_operands_keep_their_own_points() {
    let mut ifc = Ifc::new();
    let mut pipe = |corners: &[[i32; 3]]| {
        let points = Vec::from_iter(corners.iter().map(|it| ifc.point(&it.map(|x| 500.0 * f64::from(x)))));
        let path = ifc.add(format!("IFCPOLYLINE(({}))", points.join(",")));
        ifc.add(format!("IFCSWEPTDISKSOLID({path},50.,$,$,$)"))
    };
    let first = pipe(&[[0, 0, 0], [2, 0, 0], [2, 2, 0], [2, 2, 2]]);
    let second =
        pipe(&[[6, 0, 0], [8, 0, 0], [8, 2, 0], [8, 2, 2], [6, 2, 2], [6, 0, 3], [7, 0, 4], [6, 1, 5]]);
    let flange = ifc.block([-50.0, -100.0, -100.0], [100.0, 200.0, 200.0]);
    let whole = ifc.add(format!("IFCBOOLEANRESULT(.UNION.,{first},{flange})"));
    let rest = ifc.add(format!("IFCBOOLEANRESULT(.DIFFERENCE.,{whole},{second})"));
    ifc.element("IFCPIPESEGMENT", "pipe", [0.0; 3], rest);
    assert_box(&assembly("a.ifc", ifc.text()), 0, [[-0.05, -0.1, -0.1], [1.05, 1.05, 1.0]], 1e-3);
}

#[test]
fn a_wall_under_a_sloping_roof_is_closed() {
    let mut ifc = Ifc::new();
    let (block, origin) = (ifc.block([0.0; 3], [300.0, 200.0, 1000.0]), ifc.point(&[0.0, 0.0, 700.0]));
    let [normal, across] = ["1.,0.,1.", "0.,1.,0."].map(|it| ifc.add(format!("IFCDIRECTION(({it}))")));
    let frame = ifc.add(format!("IFCAXIS2PLACEMENT3D({origin},{normal},{across})"));
    let plane = ifc.add(format!("IFCPLANE({frame})"));
    let above = ifc.add(format!("IFCHALFSPACESOLID({plane},.F.)"));
    let wall = ifc.add(format!("IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,{block},{above})"));
    ifc.element("IFCWALL", "wall", [0.0; 3], wall);
    assert!(parts(&[ifc.text()]).list[0].closed);
    assert_area(&assembly("a.ifc", ifc.text()), 300.0 * 200.0 * 0.55, 1e-6);
}

impl Ifc {
    fn turned_frame(&mut self, at: DVec3, turn: DQuat) -> String {
        let [z, x] = [DVec3::Z, DVec3::X]
            .map(|it| self.add(format!("IFCDIRECTION({})", numbers(&(turn * it).to_array()))));
        let origin = self.point(&at.to_array());
        self.add(format!("IFCAXIS2PLACEMENT3D({origin},{z},{x})"))
    }

    /// An L in a square of this side, which lacks the quarter that is farthest from the origin.
    fn angle(&mut self, side: f64) -> String {
        let corners = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [0, 0]];
        let points = corners.map(|it| self.point(&it.map(|x| side * f64::from(x) / 2.0)));
        self.add(format!("IFCPOLYLINE(({}))", points.join(",")))
    }
}

/// Openings, subtracted solids and bounded half-spaces, all shaped as an L. They lie on a grid, so that faces, edges
/// and corners coincide, or are turned at random.
#[test]
fn a_cut_solid_is_closed_and_holds_just_the_points_that_no_cutter_does() {
    let mut random = fastrand::Rng::with_seed(3);
    for case in 0..36 {
        let (mut ifc, mut cutters, mut openings) = (Ifc::new(), Vec::new(), Vec::new());
        let mut item = ifc.block([0.0; 3], [1000.0; 3]);
        for _ in 0..3 {
            let at = DVec3::from([(); 3].map(|()| 100.0 * f64::from(random.i32(0..=10))));
            let angles =
                [(); 3].map(|()| if case % 2 == 0 { f64::from(random.u8(0..4)) } else { 4.0 * random.f64() });
            let [a, b, c] = angles.map(|it| it * std::f64::consts::FRAC_PI_2);
            let turn = DQuat::from_euler(glam::EulerRot::XYZ, a, b, c);
            let (frame, outline) = (ifc.turned_frame(at, turn), ifc.angle(600.0));
            let profile = ifc.add(format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{outline})"));
            let mut cutter = ifc.add(format!("IFCEXTRUDEDAREASOLID({profile},{frame},#5,500.)"));
            if case % 3 == 2 {
                let plane = ifc.add(format!("IFCPLANE({frame})"));
                cutter = ifc.add(format!("IFCPOLYGONALBOUNDEDHALFSPACE({plane},.F.,{frame},{outline})"));
            }
            if case % 3 == 0 {
                openings.push(ifc.element("IFCOPENINGELEMENT", "hole", [0.0; 3], cutter));
            } else {
                item = ifc.add(format!("IFCBOOLEANRESULT(.DIFFERENCE.,{item},{cutter})"));
            }
            cutters.push((at, turn.inverse(), if case % 3 == 2 { f64::INFINITY } else { 500.0 }));
        }
        let wall = ifc.element("IFCWALL", "wall", [0.0; 3], item);
        openings.iter().for_each(|it| _ = ifc.add(format!("IFCRELVOIDSELEMENT('v',$,$,$,{wall},{it})")));
        let model = assembly("a.ifc", ifc.text());
        let (solid, pose) = model.meshes(1000.0).unwrap().remove(0);
        assert!(solid.report().closed, "{case}");
        let solid = solid.solid();
        for _ in 0..400 {
            let point = DVec3::from([(); 3].map(|()| 1000.0 * random.f64()));
            let is_cut = cutters.iter().any(|&(at, back, depth)| {
                let DVec3 { x, y, z } = back * (point - at);
                x.min(y).min(z) > 0.0 && x.max(y) < 600.0 && x.min(y) < 300.0 && z < depth
            });
            assert_eq!(styk::contains(solid.at(pose), point).unwrap(), !is_cut, "{case}: {point}");
        }
    }
}

/// Planes at small angles to each other, as under a vault.
#[test]
fn a_wall_that_is_clipped_many_times_has_its_volume() {
    let (mut ifc, height) = (Ifc::new(), |x: f64| 900.0 - 0.03 * x - 1e-6 * x * x);
    let (mut item, mut area) = (ifc.block([0.0; 3], [6000.0, 112.5, 1000.0]), 0.0);
    for x in (0..10).map(|step| 600.0 * f64::from(step)) {
        let turn = DQuat::from_rotation_y((height(x) - height(x + 600.0)).atan2(600.0));
        let frame = ifc.turned_frame(DVec3::new(x, 0.0, height(x)), turn);
        let plane = ifc.add(format!("IFCPLANE({frame})"));
        let above = ifc.add(format!("IFCHALFSPACESOLID({plane},.F.)"));
        item = ifc.add(format!("IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,{item},{above})"));
        area += 300.0 * (height(x) + height(x + 600.0));
    }
    ifc.element("IFCWALL", "wall", [0.0; 3], item);
    assert_area(&assembly("a.ifc", ifc.text()), area * 0.1125, 1e-9);
}

/// Their faces miss each other and the wall's by about as much as is taken for flush.
#[test]
fn a_wall_with_nearly_coincident_openings_is_closed() {
    let mut random = fastrand::Rng::with_seed(5);
    for case in 0..40 {
        let (mut ifc, mut holes) = (Ifc::new(), Vec::new());
        let block = ifc.block([0.0; 3], [1000.0, 300.0, 1000.0]);
        let wall = ifc.element("IFCWALL", "wall", [0.0; 3], block);
        for _ in 0..5 {
            let mut on_grid = |steps| 100.0 * f64::from(random.i32(steps)) + 0.1 * (random.f64() - 0.5);
            let (at, size) = ([0..7, 0..2, 0..7].map(&mut on_grid), [1..5, 1..4, 1..5].map(on_grid));
            let block = ifc.block(at, size);
            let hole = ifc.element("IFCOPENINGELEMENT", "hole", [0.0; 3], block);
            ifc.add(format!("IFCRELVOIDSELEMENT('v',$,$,$,{wall},{hole})"));
            holes.push((DVec3::from(at), DVec3::from(at) + DVec3::from(size)));
        }
        let model = assembly("a.ifc", ifc.text());
        assert!(model.meshes(1000.0).unwrap()[0].0.report().closed, "{case}");
        let cells =
            (0..300).map(|it| DVec3::from([it % 10, it / 100, it / 10 % 10].map(f64::from)) * 100.0 + 50.0);
        let left = cells.filter(|it| !holes.iter().any(|hole| it.clamp(hole.0, hole.1) == *it)).count();
        assert_area(&model, 1000.0 * left as f64, 2e-3);
    }
}

#[test]
fn a_ring_or_a_bend_less_a_thinner_one_is_a_closed_pipe() {
    use std::f64::consts::TAU;
    for (radius, angle) in [(300.0, TAU), (5000.0, TAU), (300.0, 1.0), (5000.0, 4.0)] {
        let mut ifc = Ifc::new();
        let [outer, inner] = [20.0, 10.0].map(|disk| {
            let frame = ifc.frame([100.0, 200.0, 300.0]);
            let circle = ifc.add(format!("IFCCIRCLE({frame},{radius:?})"));
            let trims = if angle == TAU { "$,$".to_owned() } else { format!("0.,{angle:?}") };
            ifc.add(format!("IFCSWEPTDISKSOLID({circle},{disk:?},$,{trims})"))
        });
        let pipe = ifc.add(format!("IFCBOOLEANRESULT(.DIFFERENCE.,{outer},{inner})"));
        ifc.element("IFCPIPESEGMENT", "pipe", [0.0; 3], pipe);
        let model = assembly("a.ifc", ifc.text());
        let report = model.meshes(1000.0).unwrap()[0].0.report();
        assert!(report.closed && report.non_manifold_edges == 0, "{radius} {angle}: {report:?}");
        assert_area(&model, 12.0 * 15_f64.to_radians().sin() * 300.0 * radius * angle / 1000.0, 5e-3);
    }
}
