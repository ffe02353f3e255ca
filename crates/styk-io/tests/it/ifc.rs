use std::io::{Cursor, Write};

use styk_io::Inputs;
use styk_io::clash::{Check, Parts, Report, Rules};

use crate::records::{Records, assert_box, numbers, volume};
use crate::{assembly, assert_says, names, with_file};

const PLANT_ROOM: &str = include_str!("../../../../examples/plant-room.ifc");

/// In millimetres.
const FAR: [f64; 3] = [512_345_678.25, 6_123_456_789.5, 0.0];

/// A model in millimetres. Its context is `#3`, and `#5` is the vertical.
struct Ifc(Records);

impl Ifc {
    fn new() -> Self {
        let mut records = Records::default();
        records.add("IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.)");
        records.add("IFCUNITASSIGNMENT((#1))");
        records.add("IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,$,$)");
        records.add("IFCPROJECT('p',$,'project',$,$,$,$,(#3),#2)");
        records.add("IFCDIRECTION((0.,0.,1.))");
        Self(records)
    }

    fn add(&mut self, record: String) -> String {
        self.0.add(record)
    }

    fn point(&mut self, at: &[f64]) -> String {
        self.add(format!("IFCCARTESIANPOINT({})", numbers(at)))
    }

    fn frame(&mut self, at: [f64; 3]) -> String {
        let point = self.point(&at);
        self.add(format!("IFCAXIS2PLACEMENT3D({point},$,$)"))
    }

    /// A box whose profile is drawn from `[x, y]`, and that is then moved to `position`.
    fn extrusion(&mut self, [x, y]: [f64; 2], position: [f64; 3], [dx, dy, dz]: [f64; 3]) -> String {
        let corners = [[x, y], [x + dx, y], [x + dx, y + dy], [x, y + dy]].map(|at| self.point(&at));
        let outline = self.add(format!("IFCPOLYLINE(({},{}))", corners.join(","), corners[0]));
        let profile = self.add(format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{outline})"));
        let frame = self.frame(position);
        self.add(format!("IFCEXTRUDEDAREASOLID({profile},{frame},#5,{dz:?})"))
    }

    fn block(&mut self, at: [f64; 3], size: [f64; 3]) -> String {
        self.extrusion([0.0; 2], at, size)
    }

    /// The faces of a box.
    fn shell(&mut self, at: [f64; 3], size: [f64; 3], is_inward: bool) -> Vec<String> {
        let corner = |n: usize| [0, 1, 2].map(|axis| at[axis] + size[axis] * (n >> axis & 1) as f64);
        let points = Vec::from_iter((0..8).map(|n| self.point(&corner(n))));
        let face = |corners: [usize; 4]| {
            let ring = self.add(format!("IFCPOLYLOOP(({}))", corners.map(|n| &*points[n]).join(",")));
            let bound =
                self.add(format!("IFCFACEOUTERBOUND({ring},.{}.)", if is_inward { 'F' } else { 'T' }));
            self.add(format!("IFCFACE(({bound}))"))
        };
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]].map(face).into()
    }

    /// One item of several boxes.
    fn brep(&mut self, boxes: &[([f64; 3], [f64; 3])]) -> String {
        let faces = Vec::from_iter(boxes.iter().flat_map(|&(at, size)| self.shell(at, size, false)));
        let shell = self.add(format!("IFCCLOSEDSHELL(({}))", faces.join(",")));
        self.add(format!("IFCFACETEDBREP({shell})"))
    }

    /// Whether a small block in the middle of the first metre is a fault.
    fn holds_middle(mut self) -> bool {
        let block = self.block([450.0; 3], [100.0; 3]);
        self.element("IFCBEAM", "probe", [0.0; 3], block);
        let report = check(&[self.text()]);
        assert!(report.parts.iter().all(|part| part.closed) && report.unchecked.is_empty());
        report.failures() > 0
    }

    fn representation(&mut self, identifier: &str, items: &[String]) -> String {
        self.add(format!("IFCSHAPEREPRESENTATION(#3,'{identifier}','SweptSolid',({}))", items.join(",")))
    }

    fn map(&mut self, items: &[String]) -> String {
        let (origin, body) = (self.frame([0.0; 3]), self.representation("Body", items));
        self.add(format!("IFCREPRESENTATIONMAP({origin},{body})"))
    }

    fn mapped(&mut self, map: &str, at: [f64; 3]) -> String {
        let origin = self.point(&at);
        let target = self.add(format!("IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,{origin},$,$)"));
        self.add(format!("IFCMAPPEDITEM({map},{target})"))
    }

    fn product(&mut self, class: &str, name: &str, at: [f64; 3], representations: &[String]) -> String {
        let frame = self.frame(at);
        let placement = self.add(format!("IFCLOCALPLACEMENT($,{frame})"));
        let shape = self.add(format!("IFCPRODUCTDEFINITIONSHAPE($,$,({}))", representations.join(",")));
        self.add(format!("{class}('id-{name}',$,'{name}',$,$,{placement},{shape},$,$)"))
    }

    fn element(&mut self, class: &str, name: &str, at: [f64; 3], item: String) -> String {
        let body = self.representation("Body", &[item]);
        self.product(class, name, at, &[body])
    }

    fn cube(&mut self, name: &str, at: [f64; 3]) -> String {
        let block = self.block([0.0; 3], [1000.0; 3]);
        self.element("IFCCOLUMN", name, at, block)
    }

    fn text(&self) -> String {
        self.0.text("IFC4")
    }
}

fn check(files: &[String]) -> Report {
    Check::default().run(parts(files)).unwrap()
}

fn parts(files: &[String]) -> Parts {
    let folder = tempfile::tempdir().unwrap();
    for (number, text) in files.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{number}.ifc")), text).unwrap();
    }
    Parts::read(&Inputs::list(&[folder.path()], &[]).unwrap(), &[]).unwrap()
}

fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn elements_have_their_class_id_and_storey_and_spaces_and_openings_are_no_parts() {
    let room = assembly("a.ifc", PLANT_ROOM);
    assert_eq!(names(&room)[..4], ["floor", "wall", "column", "pipe with room"]);
    assert_eq!((room.parts.len(), room.metres_per_unit, room.applied_scale), (7, Some(1.0), 0.001));
    let wall = &room.parts[1];
    let label = [&wall.class, &wall.global_id, &wall.storey].map(|text| text.as_deref().unwrap());
    assert_eq!(label, ["IfcWall", "2MpbKhTATF7Aa8E0qCtlLP", "Ground"]);
    let holes = std::f64::consts::PI * (0.08 * 0.08 + 2.0 * 0.05 * 0.05);
    assert!((volume(&room.geometries[wall.geometry]) - 0.2 * (8.0 * 3.0 - holes)).abs() < 1e-4);
}

#[test]
fn a_zip_or_an_editor_changes_nothing() {
    let mut ifc = Ifc::new();
    ifc.cube("słup", [0.0; 3]);
    let (text, plain) = (ifc.text(), assembly("a.ifc", ifc.text()));
    let utf16 =
        Vec::from_iter("\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes));
    assert_eq!(names(&plain), ["słup"]);
    assert_eq!(assembly("a.ifc", utf16), plain);
    assert_eq!(assembly("a.IFC", format!("\u{FEFF}{}", text.replace('\n', "\r\n"))), plain);
    assert_eq!(assembly("a.ifczip", zipped(&[("__MACOSX/._b.ifc", "?"), ("b.IFC", &text)])), plain);
    assert_says("a.ifczip", zipped(&[("a.ifc", &text), ("b.ifc", &text)]), "several models (a.ifc, b.ifc)");
    assert_says("a.ifczip", zipped(&[("a.txt", &text)]), "has no .ifc file");
}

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
fn a_body_of_curves_gives_way_to_a_solid() {
    let mut ifc = Ifc::new();
    let (ends, block) = ([0.0, 1.0].map(|x| ifc.point(&[x; 3])), ifc.block([0.0; 3], [1000.0; 3]));
    let line = ifc.add(format!("IFCPOLYLINE(({}))", ends.join(",")));
    let shapes = [ifc.representation("Body", &[line]), ifc.representation("Body-FallBack", &[block])];
    ifc.product("IFCWALL", "wall", [0.0; 3], &shapes);
    assert!(ifc.holds_middle());
}

#[test]
fn a_unit_is_what_its_factors_make_it() {
    let with_units = |chain: &[(&str, f64)]| {
        let (mut ifc, mut unit) = (Ifc::new(), "#1".to_owned());
        ifc.cube("cube", [0.0; 3]);
        for (name, factor) in chain {
            let measure = ifc.add(format!("IFCMEASUREWITHUNIT(IFCLENGTHMEASURE({factor:?}),{unit})"));
            unit = ifc.add(format!("IFCCONVERSIONBASEDUNIT(*,.LENGTHUNIT.,'{name}',{measure})"));
        }
        ifc.text().replace("ASSIGNMENT((#1))", &format!("ASSIGNMENT(({unit}))"))
    };
    for (chain, metres) in [
        (&[("inch", 25.4), ("ft", 12.0), ("yd", 3.0)][..], 0.9144),
        (&[("FOOT", 1.2e6 / 3937.0)], 1200.0 / 3937.0),
        (&[("FOOT", 0.3048)], 0.3048),
    ] {
        assert!(
            (assembly("a.ifc", with_units(chain)).applied_scale / metres - 1.0).abs() < 1e-12,
            "{chain:?}"
        );
    }
    assert_says("a.ifc", with_units(&[("rod", 0.0)]), "gives no length");
    assert_says("a.ifc", with_units(&[]).replace("((#1))", "((#999))"), "#999 cannot be read");
}

#[test]
fn a_rounded_degree_is_a_degree() {
    let mut ifc = Ifc::new();
    let radian = ifc.add("IFCSIUNIT(*,.PLANEANGLEUNIT.,$,.RADIAN.)".into());
    let measure = ifc.add(format!("IFCMEASUREWITHUNIT(IFCPLANEANGLEMEASURE(1.745E-2),{radian})"));
    let degree = ifc.add(format!("IFCCONVERSIONBASEDUNIT(*,.PLANEANGLEUNIT.,'DEGREE',{measure})"));
    let (centre, up) = (ifc.point(&[10_000.0, 0.0, 0.0]), ifc.add("IFCDIRECTION((0.,1.,0.))".into()));
    let axis = ifc.add(format!("IFCAXIS1PLACEMENT({centre},{up})"));
    let profile = ifc.add("IFCRECTANGLEPROFILEDEF(.AREA.,$,$,100.,100.)".into());
    let arch = ifc.add(format!("IFCREVOLVEDAREASOLID({profile},$,{axis},180.)"));
    ifc.element("IFCBEAM", "arch", [0.0; 3], arch);
    let model = assembly("a.ifc", ifc.text().replace("((#1))", &format!("((#1,{degree}))")));
    let is_foot = |[x, _, z]: &&[f64; 3]| *x > 19.0 && z.abs() < 1e-4;
    assert_eq!(model.geometries[0].vertices.iter().filter(is_foot).count(), 4);
}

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

/// In metres: a profile that is extruded by 1 m, so that its volume is its area.
fn prism(profile: impl FnOnce(&mut Ifc) -> String) -> styk_io::Assembly {
    let mut ifc = Ifc::new();
    let profile = profile(&mut ifc);
    let profile = ifc.add(profile);
    let solid = ifc.add(format!("IFCEXTRUDEDAREASOLID({profile},$,#5,1000.)"));
    ifc.element("IFCBEAM", "prism", [0.0; 3], solid);
    assembly("a.ifc", ifc.text())
}

fn assert_area(model: &styk_io::Assembly, square_millimetres: f64, share: f64) {
    let area = 1e6 * volume(&model.geometries[0]);
    assert!((area / square_millimetres - 1.0).abs() < share, "{area}, not {square_millimetres}");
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

#[test]
fn a_solid_counts_whatever_its_representation_is_called() {
    let mut ifc = Ifc::new();
    for labels in ["$,'sweptsolid'", "'Model','Solid'", "$,$"] {
        let block = ifc.block([0.0; 3], [1000.0; 3]);
        let body = ifc.add(format!("IFCSHAPEREPRESENTATION(#3,{labels},({block}))"));
        ifc.product("IFCPUMP", "pump", [0.0; 3], &[body]);
    }
    assert_eq!(assembly("a.ifc", ifc.text()).parts.len(), 3);
}

#[test]
fn instances_share_a_geometry_and_only_bodies_count() {
    let mut ifc = Ifc::new();
    let (block, room) = (ifc.block([0.0; 3], [1000.0; 3]), ifc.block([0.0; 3], [9000.0; 3]));
    let (map, clearance) = (ifc.map(&[block]), ifc.representation("Clearance", &[room]));
    for x in [0.0, 2000.0] {
        let item = ifc.mapped(&map, [x, 0.0, 0.0]);
        let body = ifc.representation("Body", &[item]);
        ifc.product("IFCPUMP", "pump", [0.0, 5000.0, 0.0], &[clearance.clone(), body]);
    }
    let model = assembly("a.ifc", ifc.text());
    assert_eq!((names(&model), model.geometries.len()), (vec!["pump #1", "pump #2"], 1));
    assert_box(&model, 1, [[2.0, 5.0, 0.0], [3.0, 6.0, 1.0]], 1e-12);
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

#[test]
fn a_cut_cyclic_or_swelling_file_is_refused() {
    for length in (20..PLANT_ROOM.len() - 3).step_by(487) {
        assert_says("a.ifc", &PLANT_ROOM[..length], "the file is cut short");
    }
    assert_says(
        "a.ifc",
        PLANT_ROOM.replace("#56=IFCLOCALPLACEMENT($", "#56=IFCLOCALPLACEMENT(#118"),
        "cycle",
    );
    assert_says("a.ifc", PLANT_ROOM.replace("#57=", "#56="), "line 54: #56 is defined twice");
    let mut maps = Ifc::new();
    let (mut booleans, mut item) = (Ifc::new(), maps.block([0.0; 3], [1.0; 3]));
    let mut operand = booleans.block([0.0; 3], [1.0; 3]);
    for _ in 0..60 {
        let map = maps.map(&[item.clone(), item]);
        item = maps.mapped(&map, [1.0; 3]);
        operand = booleans.add(format!("IFCBOOLEANRESULT(.UNION.,{operand},{operand})"));
    }
    maps.element("IFCWALL", "wall", [0.0; 3], item);
    booleans.element("IFCWALL", "wall", [0.0; 3], operand);
    assert_says("a.ifc", maps.text(), "placed items for a file of its size");
    assert_says("a.ifc", booleans.text(), "bytes of geometry for a file of its size");
}
