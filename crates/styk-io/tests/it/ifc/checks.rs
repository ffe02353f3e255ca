use std::io::Cursor;

use styk_io::clash::{Check, Rules};

use super::{FAR, Ifc, check, parts};
use crate::{assert_says, names, with_file};

#[test]
fn models_meet_however_their_eastings_are_given() {
    let model = |at: [f64; 3], [east, north]: [f64; 2], has_unit: bool, scale: &str| {
        let mut ifc = Ifc::new();
        let block = ifc.block([0.0; 3], [80_000.0, 80_000.0, 1000.0]);
        ifc.element("IFCSLAB", "slab", at, block);
        let unit = if has_unit { ifc.add("IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)".into()) } else { "$".into() };
        let map = ifc.add(format!("IFCPROJECTEDCRS('EPSG:32632',$,$,$,$,$,{unit})"));
        ifc.add(format!("IFCMAPCONVERSION(#3,{map},{east:?},{north:?},0.,1.,0.,{scale})"));
        ifc.text()
    };
    let depth = |files: [String; 2]| check(&files).findings[0].depth.unwrap();
    for (metre, has_unit, scale) in
        [(1.0, true, "0.001"), (1.0, false, "0.001"), (1e3, true, "$"), (1e3, false, "$"), (1.0, false, "$")]
    {
        let first = model([0.0; 3], [5e5 * metre, 6e6 * metre], has_unit, scale);
        let second = model([-120_100.0, 0.0, 0.0], [500_200.0 * metre, 6e6 * metre], has_unit, scale);
        assert!((depth([first, second]) - 0.1).abs() < 0.01, "{metre} {has_unit} {scale}");
    }
    // A site's own grid has small numbers.
    let on_grid = model([1_079_900.0, 2e6, 0.0], [0.0; 2], true, "0.001");
    assert!((depth([model([0.0; 3], [1e3, 2e3], true, "0.001"), on_grid]) - 0.1).abs() < 0.01);
}

/// A pipe clashes with a wall near the corner of a low room, which is turned each way.
#[test]
fn a_bcf_camera_stands_in_the_room() {
    for [x, y] in [[1.0_f64, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let mut ifc = Ifc::new();
        let mut add = |low: [f64; 3], size: [f64; 3]| {
            let side = |sign: f64, axis: usize| if sign > 0.0 { low[axis] } else { -low[axis] - size[axis] };
            let block = ifc.block([side(x, 0), side(y, 1), low[2]], size);
            ifc.element("IFCWALL", "part", [0.0; 3], block);
        };
        add([-3000.0, -3000.0, 0.0], [3000.0, 9000.0, 2000.0]);
        add([0.0, -3000.0, 0.0], [6000.0, 3000.0, 2000.0]);
        add([-3000.0, -3000.0, 2000.0], [9000.0, 9000.0, 3000.0]);
        add([-20.0, 200.0, 1700.0], [3000.0, 100.0, 100.0]);
        let mut zip = zip::ZipArchive::new(Cursor::new(check(&[ifc.text()]).to_bcf().unwrap())).unwrap();
        let view = std::io::read_to_string(zip.by_index(2).unwrap()).unwrap();
        let first = |tag| view.split(tag).nth(1).unwrap().split('<').next().unwrap().parse::<f64>().unwrap();
        assert!(first("<X>") * x > 0.0 && first("<Y>") * y > 0.0 && first("<Z>") < 2.0, "{view}");
    }
}

#[test]
fn an_element_whose_geometry_fails_is_named_and_the_check_is_not_clear() {
    for broken in ["IFCNOVELSOLID(1.)", "IFCFACETEDBREP(#9999)", "IFCEXTRUDEDAREASOLID(#5,$,#5,1.)"] {
        let mut ifc = Ifc::new();
        ifc.cube("a", [0.0; 3]);
        ifc.cube("b", [2000.0, 0.0, 0.0]);
        let (good, bad) = (ifc.block([0.0; 3], [1.0; 3]), ifc.add(broken.into()));
        let body = ifc.representation("Body", &[good, bad]);
        ifc.product("IFCSTAIR", "stair", [0.0, 0.0, 5000.0], &[body]);
        assert_says("a.ifc", ifc.text(), "the geometry of 1 element cannot be made: stair id-stair");
        let model =
            with_file("a.ifc", ifc.text(), |path| styk_io::read_partial_assembly(path, &|_| ())).unwrap();
        assert_eq!((names(&model), model.failed[0].class.as_deref()), (vec!["a", "b"], Some("IfcStair")));
        let report = check(&[ifc.text()]);
        assert!(report.findings.is_empty() && report.failures() > 0);
    }
}

#[test]
fn a_set_takes_subclasses_the_parts_of_a_whole_and_namesakes() {
    let (mut walls, mut pipes) = (Ifc::new(), Ifc::new());
    let classes = ["IFCWALL", "IFCWALLSTANDARDCASE", "IFCBUILDINGELEMENTPART", "IFCBUILDINGELEMENTPROXY"];
    let mut elements = Vec::new();
    for (class, x) in classes.into_iter().zip([0.0, 2000.0, 4000.0, 6000.0]) {
        let block = walls.block([0.0; 3], [1000.0; 3]);
        elements.push(walls.element(class, if x < 3000.0 { "wall" } else { class }, [x, 0.0, 0.0], block));
    }
    let whole = walls.add("IFCWALL('whole',$,'layered',$,$,$,$,$,$)".into());
    walls.add(format!("IFCRELAGGREGATES('r',$,$,$,{whole},({}))", elements[2]));
    let block = pipes.block([0.0; 3], [9000.0, 100.0, 100.0]);
    pipes.element("IFCPIPESEGMENT", "pipe", [-1000.0, 400.0, 400.0], block);
    for (set, clashes) in [
        ("class = 'ifcwall'", 3),
        ("class = 'IfcWallStandardCase'", 1),
        ("class = 'IfcBuildingElement'", 4),
        ("class = 'IfcBuildingElement*'", 2),
        ("name = 'wall'", 2),
        ("name = 'wall #2'", 1),
    ] {
        let rules = format!(
            "others = 'ignore'\nsets = {{ a = {{ {set} }}, b = {{ class = 'IfcFlowSegment' }} }}\n[[rule]]\nbetween = ['a', 'b']"
        );
        let mut check = Check::default();
        check.rules = Some(with_file("rules.toml", rules, Rules::read).unwrap());
        assert_eq!(check.run(parts(&[walls.text(), pipes.text()])).unwrap().failures(), clashes, "{set}");
    }
}

#[test]
fn a_trough_of_straight_lines_is_no_free_form_surface() {
    for depth in [5.0, 40.0] {
        let mut ifc = Ifc::new();
        let hollow = [[3500.0, 1100.0], [2500.0, 600.0], [1500.0, 170.0], [500.0, 0.0]];
        let half = Vec::from_iter([[3500.0, -500.0]].into_iter().chain(hollow));
        let mirrored = half.iter().rev().map(|&[x, y]| [-x, y]);
        let corners = Vec::from_iter(half.iter().copied().chain(mirrored).map(|at| ifc.point(&at)));
        let outline = ifc.add(format!("IFCPOLYLINE(({},{}))", corners.join(","), corners[0]));
        let profile = ifc.add(format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{outline})"));
        let trough = ifc.add(format!("IFCEXTRUDEDAREASOLID({profile},$,#5,3000.)"));
        ifc.element("IFCSLAB", "trough", [0.0; 3], trough);
        let duct = ifc.block([-100.0, -depth, 1000.0], [200.0, 300.0, 500.0]);
        ifc.element("IFCDUCTSEGMENT", "duct", [0.0; 3], duct);
        let report = check(&[ifc.text()]);
        let found = report.findings[0].depth.unwrap() * 1000.0;
        assert!(report.failures() == 1 && (found / depth - 1.0).abs() < 0.06, "{:?}", report.findings);
    }
}

#[test]
fn a_hole_of_straight_lines_is_no_circle() {
    for (sides, is_indexed) in [(16, false), (24, true)] {
        let mut ifc = Ifc::new();
        let mut polygon = |sides: u32, radius: f64| {
            let angles =
                (0..sides).map(|at| (std::f64::consts::TAU * f64::from(at) / f64::from(sides)).sin_cos());
            let corners = Vec::from_iter(angles.map(|(y, x)| [radius * x, radius * y]));
            if !is_indexed {
                let corners = Vec::from_iter(corners.iter().map(|at| ifc.point(at)));
                return ifc.add(format!("IFCPOLYLINE(({},{}))", corners.join(","), corners[0]));
            }
            let list = Vec::from_iter(corners.iter().map(|[x, y]| format!("({x:.9},{y:.9})"))).join(",");
            let list = ifc.add(format!("IFCCARTESIANPOINTLIST2D(({list}))"));
            let line = Vec::from_iter((0..=sides).map(|at| (at % sides + 1).to_string())).join(",");
            ifc.add(format!("IFCINDEXEDPOLYCURVE({list},(IFCLINEINDEX(({line}))),.F.)"))
        };
        let (outline, hole) = (polygon(4, 3000.0), polygon(sides, 1000.0));
        let slab = format!("IFCARBITRARYPROFILEDEFWITHVOIDS(.AREA.,$,{outline},({hole}))");
        for (class, profile, height) in
            [("IFCSLAB", slab, 200), ("IFCTANK", "IFCCIRCLEPROFILEDEF(.AREA.,$,$,998.)".into(), 900)]
        {
            let profile = ifc.add(profile);
            let solid = ifc.add(format!("IFCEXTRUDEDAREASOLID({profile},$,#5,{height}.)"));
            ifc.element(class, class, [0.0; 3], solid);
        }
        let depth = 0.998 - (std::f64::consts::PI / f64::from(sides)).cos();
        let report = check(&[ifc.text()]);
        assert!((report.findings[0].depth.unwrap() / depth - 1.0).abs() < 0.06, "{:?}", report.findings);
    }
}

#[test]
fn a_whole_does_not_clash_with_its_own_parts() {
    let mut ifc = Ifc::new();
    let [whole, part, _] =
        [("IFCWALL", 0.0), ("IFCBUILDINGELEMENTPART", 400.0), ("IFCBEAM", 1200.0)].map(|(class, x)| {
            let block = ifc.block([0.0; 3], [1000.0; 3]);
            ifc.element(class, class, [x, 0.0, 0.0], block)
        });
    assert_eq!(check(&[ifc.text()]).failures(), 2);
    ifc.add(format!("IFCRELAGGREGATES('r',$,$,$,{whole},({part}))"));
    let report = check(&[ifc.text()]);
    assert!(
        report.failures() == 1 && report.findings[0].parts[1].ends_with("IFCBEAM"),
        "{:?}",
        report.findings
    );
}

#[test]
fn models_meet_by_their_map_conversions() {
    let model = |at: [f64; 3], conversion: Option<([f64; 2], [f64; 2])>| {
        let mut ifc = Ifc::new();
        ifc.cube("cube", at);
        if let Some(([east, north], [cos, sin])) = conversion {
            let map = ifc.add("IFCPROJECTEDCRS('EPSG:32632',$,$,$,$,$,#1)".into());
            ifc.add(format!("IFCMAPCONVERSION(#3,{map},{east:?},{north:?},0.,{cos:?},{sin:?},$)"));
        }
        ifc.text()
    };
    let ([x, y, _], first) = (FAR, model([0.0; 3], Some(([FAR[0], FAR[1]], [1.0, 0.0]))));
    let turned = model([0.0, 50_000.0, 0.0], Some(([x + 51_900.0, y], [0.0, 1.0])));
    for second in [turned, model([900.0, 0.0, 0.0], None), model([x + 900.0, y, 0.0], None)] {
        let report = check(&[first.clone(), second]);
        assert!((report.findings[0].depth.unwrap() - 0.1).abs() < 0.01, "{:?}", report.findings);
    }
    let apart = check(&[model([0.0; 3], None), model(FAR, None)]);
    assert!(apart.warnings().iter().any(|it| it.contains("1.ifc lies far from the other models")));
}
