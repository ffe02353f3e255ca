use super::{FAR, Ifc, assert_area, prism};
use crate::records::{assert_box, numbers};
use crate::{assembly, assert_says};

#[test]
fn map_coordinates_lose_nothing_wherever_the_file_puts_them() {
    let (mut ifc, size, [x, y, _]) = (Ifc::new(), [10.5, 20.25, 30.0], FAR);
    let placed = ifc.block([0.0; 3], size);
    ifc.element("IFCBEAM", "placement", FAR, placed.clone());
    let corners = [[x, y, 0.0], [x + size[0], y, 0.0], [x, y + size[1], 0.0], [x, y, size[2]]];
    let points = ifc.add(format!("IFCCARTESIANPOINTLIST3D(({}))", corners.map(|it| numbers(&it)).join(",")));
    let faces =
        ifc.add(format!("IFCTRIANGULATEDFACESET({points},$,.T.,((1,3,2),(1,2,4),(2,3,4),(1,4,3)),$)"));
    let map = ifc.map(&[placed]);
    for item in [ifc.block(FAR, size), ifc.extrusion([x, y], [0.0; 3], size), faces, ifc.mapped(&map, FAR)] {
        ifc.element("IFCBEAM", "other", [0.0; 3], item);
    }
    let model = assembly("a.ifc", ifc.text());
    let expected = [FAR, [x + size[0], y + size[1], size[2]]].map(|it| it.map(|x| x / 1000.0));
    (0..5).for_each(|part| assert_box(&model, part, expected, 1e-7));
    assert!(model.rounding < 1e-6);
}

#[test]
fn a_smooth_outline_is_not_thinned_and_a_large_arc_is_followed() {
    use std::f64::consts::{PI, TAU};
    let polygon = prism(|ifc| {
        let angles = (0..=100).map(|at| TAU * f64::from(at % 100) / 100.0);
        let points = Vec::from_iter(angles.map(|it| ifc.point(&[500.0 * it.cos(), 500.0 * it.sin()])));
        let outline = ifc.add(format!("IFCPOLYLINE(({}))", points.join(",")));
        format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{outline})")
    });
    assert_area(&polygon, 50.0 * 500.0 * 500.0 * (TAU / 100.0).sin(), 1e-6);
    for segments in
        ["IFCARCINDEX((1,2,3)),IFCLINEINDEX((3,4,1))", "IFCLINEINDEX((1,4,3)),IFCARCINDEX((3,2,1))"]
    {
        let sector = prism(|ifc| {
            let points =
                ifc.add("IFCCARTESIANPOINTLIST2D(((5000.,0.),(-3000.,4000.),(0.,-5000.),(0.,0.)))".into());
            let outline = ifc.add(format!("IFCINDEXEDPOLYCURVE({points},({segments}),$)"));
            format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{outline})")
        });
        assert_area(&sector, 0.75 * PI * 5000.0 * 5000.0, 3e-4);
    }
}

#[test]
fn steel_sections_have_their_hand_their_fillets_and_their_slopes() {
    let z = prism(|_| "IFCZSHAPEPROFILEDEF(.AREA.,$,$,200.,80.,8.,12.,$,$)".into());
    assert_area(&z, 200.0 * 8.0 + 2.0 * 72.0 * 12.0, 1e-6);
    assert_box(&z, 0, [[-0.076, -0.1, 0.0], [0.076, 0.1, 1.0]], 1e-7);
    let is_tip = |[x, ..]: &&[f64; 3]| x.abs() > 0.07;
    assert!(z.geometries[0].vertices.iter().filter(is_tip).all(|[x, y, _]| x * y < 0.0));
    let c = prism(|_| "IFCCSHAPEPROFILEDEF(.AREA.,$,$,200.,80.,4.,20.,5.)".into());
    let sharp = 4.0 * (200.0 + 2.0 * 76.0 + 2.0 * 16.0);
    assert_area(&c, sharp - (4.0 - std::f64::consts::PI) * (81.0 - 25.0), 1e-3);
    let u = prism(|_| "IFCUSHAPEPROFILEDEF(.AREA.,$,$,200.,80.,8.,12.,$,$,0.08)".into());
    assert_area(&u, 200.0 * 8.0 + 2.0 * 72.0 * (12.0 - 4.0 * 0.08_f64.tan()), 1e-6);
    let slope = 0.1_f64.tan();
    // An outstand of 46 has its mean thickness 2 nearer to the tip than the stated one.
    let i = prism(|_| "IFCISHAPEPROFILEDEF(.AREA.,$,$,100.,200.,8.,12.,$,$,0.1)".into());
    assert_area(&i, 200.0 * 8.0 + 4.0 * 46.0 * (12.0 - 2.0 * slope), 1e-6);
    let t = prism(|_| "IFCTSHAPEPROFILEDEF(.AREA.,$,$,200.,100.,8.,12.,$,$,$,$,0.1)".into());
    assert_area(&t, 200.0 * 8.0 + 2.0 * 46.0 * (12.0 - 2.0 * slope), 1e-6);
    // Twice the part of one leg that is below the diagonal, whose root is at (r, r) from the heel.
    let l = prism(|_| "IFCLSHAPEPROFILEDEF(.AREA.,$,$,100.,$,12.,$,$,0.1)".into());
    let root = (12.0 + 50.0 * slope) / (1.0 + slope);
    assert_area(&l, root * root + (100.0 - root) * (root + 12.0 - 50.0 * slope), 1e-6);
    let crane =
        prism(|_| "IFCASYMMETRICISHAPEPROFILEDEF(.AREA.,$,$,100.,200.,8.,12.,10.,60.,20.,5.,$,$,$,$)".into());
    let fillets = (2.0 - std::f64::consts::PI / 2.0) * (100.0 + 25.0);
    assert_area(&crane, 200.0 * 8.0 + 92.0 * 12.0 + 52.0 * 20.0 + fillets, 1e-3);
    assert_box(&crane, 0, [[-0.05, -0.1, 0.0], [0.05, 0.1, 1.0]], 1e-7);
}

#[test]
fn ellipses_and_trapezia_are_read() {
    let ellipse = prism(|_| "IFCELLIPSEPROFILEDEF(.AREA.,$,$,400.,150.)".into());
    assert_area(&ellipse, std::f64::consts::PI * 400.0 * 150.0, 2e-3);
    assert_box(&ellipse, 0, [[-0.4, -0.15, 0.0], [0.4, 0.15, 1.0]], 1e-7);
    let trapezium = prism(|_| "IFCTRAPEZIUMPROFILEDEF(.AREA.,$,$,300.,200.,100.,150.)".into());
    assert_area(&trapezium, 250.0 * 100.0, 1e-6);
    assert_box(&trapezium, 0, [[-0.175, -0.05, 0.0], [0.175, 0.05, 1.0]], 1e-7);
}

/// A mitred tube has the volume of a straight one of its length.
#[test]
fn a_pipe_keeps_its_width_round_sharp_corners() {
    for (bore, squares) in [("$", 2500.0), ("40.", 900.0)] {
        let mut ifc = Ifc::new();
        let corners = [[0.0; 3], [9000.0, 0.0, 0.0], [9000.0, 500.0, 0.0], [9000.0, 800.0, 400.0]];
        let points = corners.map(|it| ifc.point(&it));
        let path = ifc.add(format!("IFCPOLYLINE(({}))", points.join(",")));
        let pipe = ifc.add(format!("IFCSWEPTDISKSOLID({path},50.,{bore},$,$)"));
        ifc.element("IFCPIPESEGMENT", "pipe", [0.0; 3], pipe);
        assert_area(&assembly("a.ifc", ifc.text()), 10.0 * 12.0 * 15_f64.to_radians().sin() * squares, 1e-9);
    }
}

#[test]
fn a_duct_keeps_its_section_round_sharp_corners() {
    for (class, reference) in
        [("FIXEDREFERENCE", "IFCDIRECTION((0.,0.,1.))"), ("SURFACECURVE", "IFCPLANE(#7)")]
    {
        let mut ifc = Ifc::new();
        assert_eq!(ifc.frame([0.0; 3]), "#7");
        let points = [[0.0; 3], [9500.0, 0.0, 0.0], [9500.0, 500.0, 0.0]].map(|it| ifc.point(&it));
        let (path, reference) =
            (ifc.add(format!("IFCPOLYLINE(({}))", points.join(","))), ifc.add(reference.into()));
        let profile = ifc.add("IFCRECTANGLEHOLLOWPROFILEDEF(.AREA.,$,$,100.,40.,5.,$,$)".into());
        let frame = ifc.frame([0.0, 0.0, 2000.0]);
        let duct = ifc.add(format!("IFC{class}SWEPTAREASOLID({profile},{frame},{path},$,$,{reference})"));
        ifc.element("IFCDUCTSEGMENT", "duct", [0.0; 3], duct);
        let model = assembly("a.ifc", ifc.text());
        assert_area(&model, 10.0 * (100.0 * 40.0 - 90.0 * 30.0), 1e-6);
        assert_box(&model, 0, [[0.0, -0.02, 1.95], [9.52, 0.5, 2.05]], 1e-7);
    }
}

/// Sixteen chords would lie 48 mm inside the arc.
#[test]
fn a_directrix_follows_a_large_indexed_arc() {
    let mut ifc = Ifc::new();
    let points = "((10000.,0.,0.),(0.,6000.,8000.),(-10000.,0.,0.))";
    let points = ifc.add(format!("IFCCARTESIANPOINTLIST3D({points})"));
    let arc = ifc.add(format!("IFCINDEXEDPOLYCURVE({points},(IFCARCINDEX((1,2,3))),$)"));
    let rail = ifc.add(format!("IFCSWEPTDISKSOLID({arc},20.,$,$,$)"));
    ifc.element("IFCRAILING", "rail", [0.0; 3], rail);
    let model = assembly("a.ifc", ifc.text());
    let mesh = &model.geometries[0];
    for triangle in &mesh.triangles {
        let [a, b, _] = triangle.map(|at| glam::DVec3::from(mesh.vertices[at as usize]));
        assert!((a.midpoint(b).length() - 10.0).abs() < 0.021, "{a} {b}");
    }
}

/// The rings stand upright. With 24 chords the circle would be 86 mm out.
#[test]
fn a_directrix_follows_a_whole_circle_or_ellipse() {
    for (conic, radii, minor) in [("CIRCLE", "10000.", 10.0), ("ELLIPSE", "10000.,9000.", 9.0)] {
        for (parameters, is_composite) in [("$,$", false), ("0.,6.283185307179586", false), ("$,$", true)] {
            let mut ifc = Ifc::new();
            let (centre, axis) = (ifc.point(&[0.0; 3]), ifc.add("IFCDIRECTION((0.,1.,0.))".into()));
            let frame = ifc.add(format!("IFCAXIS2PLACEMENT3D({centre},{axis},$)"));
            let mut ring = ifc.add(format!("IFC{conic}({frame},{radii})"));
            if is_composite {
                let segment = ifc.add(format!("IFCCOMPOSITECURVESEGMENT(.CONTINUOUS.,.T.,{ring})"));
                ring = ifc.add(format!("IFCCOMPOSITECURVE(({segment}),.F.)"));
            }
            let rail = ifc.add(format!("IFCSWEPTDISKSOLID({ring},20.,$,{parameters})"));
            ifc.element("IFCRAILING", "rail", [0.0; 3], rail);
            let model = assembly("a.ifc", ifc.text());
            let mesh = &model.geometries[0];
            for triangle in &mesh.triangles {
                let [a, b, _] = triangle.map(|at| glam::DVec3::from(mesh.vertices[at as usize]));
                let middle = a.midpoint(b);
                let off = ((middle.x / 10.0).hypot(middle.z / minor) - 1.0) * minor;
                assert!(off.abs() < 0.024, "{conic} {parameters}: {a} {b}");
            }
        }
    }
}

/// Sixteen chords would hold 0.6 % less.
#[test]
fn a_composite_curve_follows_a_large_indexed_arc() {
    let model = prism(|ifc| {
        let points = ifc.add("IFCCARTESIANPOINTLIST2D(((10000.,0.),(0.,10000.),(-10000.,0.)))".into());
        let arc = ifc.add(format!("IFCINDEXEDPOLYCURVE({points},(IFCARCINDEX((1,2,3))),$)"));
        let chord = polyline(ifc, &[[-10_000.0, 0.0], [10_000.0, 0.0]]);
        composite_profile(ifc, &[(arc, true), (chord, true)])
    });
    assert_area(&model, std::f64::consts::FRAC_PI_2 * 1e8, 5e-4);
}

fn polyline(ifc: &mut Ifc, corners: &[[f64; 2]]) -> String {
    let points = Vec::from_iter(corners.iter().map(|it| ifc.point(it)));
    ifc.add(format!("IFCPOLYLINE(({}))", points.join(",")))
}

fn composite_profile(ifc: &mut Ifc, segments: &[(String, bool)]) -> String {
    let segment = |(curve, is_same): &(String, bool)| {
        ifc.add(format!(
            "IFCCOMPOSITECURVESEGMENT(.CONTINUOUS.,.{}.,{curve})",
            if *is_same { 'T' } else { 'F' }
        ))
    };
    let segments = Vec::from_iter(segments.iter().map(segment));
    let outline = ifc.add(format!("IFCCOMPOSITECURVE(({}),.F.)", segments.join(",")));
    format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{outline})")
}

#[test]
fn the_segments_of_an_outline_are_joined_however_they_are_flagged_and_listed() {
    let mut random = fastrand::Rng::with_seed(4);
    let corners = [[0, 0], [2, 0], [4, 0], [4, 1], [3, 1], [3, 3], [1, 3], [0, 2], [0, 0]];
    let corners = corners.map(|it| it.map(|x| 100.0 * f64::from(x)));
    for _ in 0..16 {
        let model = prism(|ifc| {
            let mut segments = [0, 2, 4, 6].map(|at| (polyline(ifc, &corners[at..at + 3]), random.bool()));
            random.shuffle(&mut segments);
            composite_profile(ifc, &segments)
        });
        assert_area(&model, 95_000.0, 1e-6);
    }
}

#[test]
fn the_segments_of_a_directrix_are_joined_whichever_is_listed_first() {
    let mut random = fastrand::Rng::with_seed(5);
    let corners = [[0.0; 3], [1000.0, 0.0, 0.0], [1000.0, 1000.0, 0.0], [1000.0; 3], [0.0, 1000.0, 1000.0]];
    for _ in 0..16 {
        let mut ifc = Ifc::new();
        let points = corners.map(|it| ifc.point(&it));
        let mut segments = [0, 1, 2, 3].map(|at| {
            let leg = ifc.add(format!("IFCPOLYLINE(({}))", points[at..at + 2].join(",")));
            let sense = if random.bool() { 'T' } else { 'F' };
            ifc.add(format!("IFCCOMPOSITECURVESEGMENT(.CONTINUOUS.,.{sense}.,{leg})"))
        });
        random.shuffle(&mut segments);
        let path = ifc.add(format!("IFCCOMPOSITECURVE(({}),.F.)", segments.join(",")));
        let pipe = ifc.add(format!("IFCSWEPTDISKSOLID({path},50.,$,$,$)"));
        ifc.element("IFCPIPESEGMENT", "pipe", [0.0; 3], pipe);
        assert_area(&assembly("a.ifc", ifc.text()), 4.0 * 12.0 * 15_f64.to_radians().sin() * 2500.0, 1e-5);
    }
}

#[test]
fn a_trimmed_polyline_ends_at_its_trims_or_fails() {
    type Trims<'a> = &'a dyn Fn(&mut Ifc) -> String;
    let profile = |ifc: &mut Ifc, trims: Trims, is_same: bool| {
        let (basis, trims) = (polyline(ifc, &[[0.0, 0.0], [500.0, 0.0], [500.0, 800.0]]), trims(ifc));
        let trimmed = ifc.add(format!("IFCTRIMMEDCURVE({basis},{trims},.UNSPECIFIED.)"));
        let rest = polyline(ifc, &[[500.0, 200.0], [0.0, 200.0], [0.0, 0.0]]);
        composite_profile(ifc, &[(trimmed, is_same), (rest, true)])
    };
    let values = |from: f64, to: f64, sense: char| {
        move |_: &mut Ifc| format!("(IFCPARAMETERVALUE({from:?})),(IFCPARAMETERVALUE({to:?})),.{sense}.")
    };
    let points = |ifc: &mut Ifc| format!("({}),({}),.T.", ifc.point(&[0.0, 0.0]), ifc.point(&[500.0, 200.0]));
    let cases: [(Trims, _); 3] =
        [(&values(0.0, 1.25, 'T'), true), (&values(1.25, 0.0, 'F'), false), (&points, true)];
    for (trims, is_same) in cases {
        assert_box(&prism(|ifc| profile(ifc, trims, is_same)), 0, [[0.0; 3], [0.5, 0.2, 1.0]], 1e-7);
    }
    let mut ifc = Ifc::new();
    let beyond = profile(&mut ifc, &values(0.0, 700.0, 'T'), true);
    let beyond = ifc.add(beyond);
    let solid = ifc.add(format!("IFCEXTRUDEDAREASOLID({beyond},$,#5,1000.)"));
    ifc.element("IFCBEAM", "beam", [0.0; 3], solid);
    assert_says("a.ifc", ifc.text(), "cannot be followed");
}

/// Chords of 11° would lie 48 mm inside the arc, and hold 0.6 % less.
#[test]
fn a_profile_that_is_revolved_on_a_wide_radius_follows_its_arc() {
    use std::f64::consts::{FRAC_PI_2, TAU};
    for (radius, angle) in [(10_000.0, FRAC_PI_2), (-10_000.0, FRAC_PI_2), (3000.0, TAU)] {
        let mut ifc = Ifc::new();
        let (centre, up) = (ifc.point(&[radius, 0.0, 0.0]), ifc.add("IFCDIRECTION((0.,1.,0.))".into()));
        let axis = ifc.add(format!("IFCAXIS1PLACEMENT({centre},{up})"));
        let profile = ifc.add("IFCRECTANGLEPROFILEDEF(.AREA.,$,$,100.,200.)".into());
        let beam = ifc.add(format!("IFCREVOLVEDAREASOLID({profile},$,{axis},{angle:?})"));
        ifc.element("IFCBEAM", "beam", [0.0; 3], beam);
        assert_area(&assembly("a.ifc", ifc.text()), 20.0 * f64::abs(radius) * angle, 5e-4);
    }
}

#[test]
fn a_revolution_in_a_union_follows_its_arc() {
    let (mut ifc, angle) = (Ifc::new(), std::f64::consts::FRAC_PI_2);
    let (centre, up) = (ifc.point(&[10_000.0, 0.0, 0.0]), ifc.add("IFCDIRECTION((0.,1.,0.))".into()));
    let axis = ifc.add(format!("IFCAXIS1PLACEMENT({centre},{up})"));
    let profile = ifc.add("IFCRECTANGLEPROFILEDEF(.AREA.,$,$,100.,100.)".into());
    let beam = ifc.add(format!("IFCREVOLVEDAREASOLID({profile},$,{axis},{angle:?})"));
    let plate = ifc.block([-100.0, -100.0, -10.0], [200.0, 200.0, 20.0]);
    let whole = ifc.add(format!("IFCBOOLEANRESULT(.UNION.,{beam},{plate})"));
    ifc.element("IFCBEAM", "beam", [0.0; 3], whole);
    assert_area(&assembly("a.ifc", ifc.text()), 1e5 * angle + 700.0, 5e-4);
}

/// An elbow that ends square to its last chord would reach into the duct beyond it.
#[test]
fn an_elbow_ends_square_to_its_arc() {
    for (angle, is_disk) in [0.8, 1.57, 3.0_f64].into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let mut ifc = Ifc::new();
        let frame = ifc.frame([0.0; 3]);
        let circle = ifc.add(format!("IFCCIRCLE({frame},300.)"));
        let trims = format!("(IFCPARAMETERVALUE(0.)),(IFCPARAMETERVALUE({angle:?}))");
        let arc = ifc.add(format!("IFCTRIMMEDCURVE({circle},{trims},.T.,.PARAMETER.)"));
        let profile = ifc.add("IFCRECTANGLEPROFILEDEF(.AREA.,$,$,200.,300.)".into());
        let elbow = ifc.add(match is_disk {
            true => format!("IFCSWEPTDISKSOLID({arc},150.,$,$,$)"),
            false => format!("IFCFIXEDREFERENCESWEPTAREASOLID({profile},$,{arc},$,$,#5)"),
        });
        ifc.element("IFCDUCTFITTING", "elbow", [0.0; 3], elbow);
        let model = assembly("a.ifc", ifc.text());
        let angles = || model.geometries[0].vertices.iter().map(|[x, y, _]| y.atan2(*x));
        let ends = [angles().fold(9.0, f64::min), angles().fold(0.0, f64::max) - angle];
        assert!(ends.iter().all(|off| off.abs() < 1e-5), "{angle} {is_disk}: {ends:?}");
    }
}
