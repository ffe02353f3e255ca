use std::f64::consts::PI;

use styk_io::Inputs;
use styk_io::clash::{Check, Parts};

use crate::records::{Records, assert_box, numbers, volume};
use crate::{assembly, assert_says, names, read};

struct Step {
    records: Records,
    context: String,
    origin: String,
}

/// Its definition and its representation.
type Product = (String, String);

impl Step {
    fn new(millimetres: f64) -> Self {
        let mut records = Records::default();
        let base = records.add("(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.MILLI.,.METRE.))");
        let size = records.add(format!("LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE({millimetres:?}),{base})"));
        let unit = records.add(format!("(CONVERSION_BASED_UNIT('own',{size}) LENGTH_UNIT() NAMED_UNIT(*))"));
        let context =
            records.add(format!("(GLOBAL_UNIT_ASSIGNED_CONTEXT(({unit})) REPRESENTATION_CONTEXT('',''))"));
        let mut step = Self { records, context, origin: String::new() };
        step.origin = step.frame([0.0; 3]);
        step
    }

    fn add(&mut self, record: String) -> String {
        self.records.add(record)
    }

    fn point(&mut self, at: [f64; 3]) -> String {
        self.add(format!("CARTESIAN_POINT('',{})", numbers(&at)))
    }

    fn frame(&mut self, at: [f64; 3]) -> String {
        let point = self.point(at);
        self.add(format!("AXIS2_PLACEMENT_3D('',{point},$,$)"))
    }

    /// The side and the two ends of a cylinder that stands on the origin.
    fn faces(&mut self, radius: f64, height: f64) -> Vec<String> {
        let (mut rims, mut faces) = (Vec::new(), Vec::new());
        for (z, up, down) in [(0.0, ".F.", ".T."), (height, ".T.", ".F.")] {
            let (frame, start) = (self.frame([0.0, 0.0, z]), self.point([radius, 0.0, z]));
            let vertex = self.add(format!("VERTEX_POINT('',{start})"));
            let circle = self.add(format!("CIRCLE('',{frame},{radius:?})"));
            let edge = self.add(format!("EDGE_CURVE('',{vertex},{vertex},{circle},.T.)"));
            let edge = self.add(format!("ORIENTED_EDGE('',*,*,{edge},.T.)"));
            let (ring, plane) =
                (self.add(format!("EDGE_LOOP('',({edge}))")), self.add(format!("PLANE('',{frame})")));
            let bound = self.add(format!("FACE_BOUND('',{ring},{up})"));
            faces.push(self.add(format!("ADVANCED_FACE('',({bound}),{plane},{up})")));
            rims.push(self.add(format!("FACE_BOUND('',{ring},{down})")));
        }
        let side = self.add(format!("CYLINDRICAL_SURFACE('',{},{radius:?})", self.origin));
        faces.insert(0, self.add(format!("ADVANCED_FACE('',({}),{side},.T.)", rims.join(","))));
        faces
    }

    fn solid(&mut self, name: &str, faces: &[String]) -> String {
        let shell = self.add(format!("CLOSED_SHELL('',({}))", faces.join(",")));
        self.add(format!("MANIFOLD_SOLID_BREP('{name}',{shell})"))
    }

    fn cylinder(&mut self, radius: f64, height: f64) -> String {
        let faces = self.faces(radius, height);
        self.solid("", &faces)
    }

    /// A solid of plane faces, each counter-clockwise from outside.
    fn polyhedron(&mut self, points: &[[f64; 3]], faces: &[Vec<usize>]) -> String {
        let faces = self.polygons(points, faces, None);
        self.solid("", &faces)
    }

    /// The first may lie on another surface than its plane.
    fn polygons(
        &mut self,
        points: &[[f64; 3]],
        faces: &[Vec<usize>],
        mut first: Option<String>,
    ) -> Vec<String> {
        let places = Vec::from_iter(points.iter().map(|&it| self.point(it)));
        let vertices = Vec::from_iter(places.iter().map(|it| self.add(format!("VERTEX_POINT('',{it})"))));
        let step = |from: usize, to: usize| glam::DVec3::from(points[to]) - glam::DVec3::from(points[from]);
        let (mut edges, mut made) = (std::collections::HashMap::new(), Vec::new());
        for face in faces {
            let mut ring = Vec::new();
            for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
                let (a, b) = (from.min(to), from.max(to));
                let edge = edges.entry((a, b)).or_insert_with(|| {
                    let way =
                        self.add(format!("DIRECTION('',{})", numbers(&step(a, b).normalize().to_array())));
                    let vector = self.add(format!("VECTOR('',{way},1.)"));
                    let line = self.add(format!("LINE('',{},{vector})", places[a]));
                    self.add(format!("EDGE_CURVE('',{},{},{line},.T.)", vertices[a], vertices[b]))
                });
                ring.push(
                    self.add(format!(
                        "ORIENTED_EDGE('',*,*,{edge},{})",
                        if from == a { ".T." } else { ".F." }
                    )),
                );
            }
            let along = step(face[0], face[1]).normalize();
            let [normal, along] = [along.cross(step(face[1], face[2])).normalize(), along]
                .map(|it| self.add(format!("DIRECTION('',{})", numbers(&it.to_array()))));
            let frame = self.add(format!("AXIS2_PLACEMENT_3D('',{},{normal},{along})", places[face[0]]));
            let ring = self.add(format!("EDGE_LOOP('',({}))", ring.join(",")));
            let (bound, plane) =
                (self.add(format!("FACE_BOUND('',{ring},.T.)")), self.add(format!("PLANE('',{frame})")));
            let surface = first.take().unwrap_or(plane);
            made.push(self.add(format!("ADVANCED_FACE('',({bound}),{surface},.T.)")));
        }
        made
    }

    fn product(&mut self, name: &str, items: &[String]) -> Product {
        let product = self.add(format!("PRODUCT('id','{name}','',())"));
        let formation = self.add(format!("PRODUCT_DEFINITION_FORMATION('','',{product})"));
        let definition = self.add(format!("PRODUCT_DEFINITION('','',{formation},$)"));
        let shape = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{definition})"));
        let items = [items, std::slice::from_ref(&self.origin)].concat().join(",");
        let representation = self.add(format!("SHAPE_REPRESENTATION('',({items}),{})", self.context));
        self.add(format!("SHAPE_DEFINITION_REPRESENTATION({shape},{representation})"));
        (definition, representation)
    }

    fn pin(&mut self) -> Product {
        let solid = self.cylinder(1.0, 2.0);
        self.product("pin", &[solid])
    }

    fn place(&mut self, name: &str, parent: &Product, child: &Product, at: [f64; 3]) {
        let usage =
            self.add(format!("NEXT_ASSEMBLY_USAGE_OCCURRENCE('','{name}','',{},{},$)", parent.0, child.0));
        let (shape, frame) = (self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{usage})")), self.frame(at));
        let motion = self.add(format!("ITEM_DEFINED_TRANSFORMATION('','',{},{frame})", self.origin));
        let relation = self.add(format!(
            "(REPRESENTATION_RELATIONSHIP('','',{},{}) REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({motion}))",
            child.1, parent.1
        ));
        self.add(format!("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relation},{shape})"));
    }

    fn text(&self) -> String {
        self.records.text("AUTOMOTIVE_DESIGN")
    }
}

#[test]
fn cylinders_of_any_size_and_unit_are_closed_with_their_vertices_on_the_surface() {
    let mut random = fastrand::Rng::with_seed(1);
    for unit in [1.0, 25.4, 1000.0].repeat(6) {
        let radius = 10_f64.powf(4.0 * random.f64() - 2.0);
        let (height, mut step) = (radius * 10_f64.powf(3.0 * random.f64() - 1.0), Step::new(unit));
        let solid = step.cylinder(radius, height);
        step.product("pin", &[solid]);
        let (mesh, radius, height) = (read("a.STP", step.text()).unwrap(), unit * radius, unit * height);
        assert_eq!(mesh.metres_per_unit, Some(0.001));
        assert!(mesh.vertices.iter().all(|[x, y, _]| (x.hypot(*y) / radius - 1.0).abs() < 1e-12));
        // A polygon with steps of 15° has 98.86 % of its circle's area.
        let share = volume(&mesh) / (PI * radius * radius * height);
        assert!((0.9886..1.0).contains(&share), "{share}");
    }
}

#[test]
fn instances_share_a_geometry_and_are_named_by_their_paths() {
    let mut step = Step::new(25.4);
    let (pin, hinge, empty) = (step.pin(), step.product("hinge", &[]), step.product("skeleton", &[]));
    let top = step.product("door", &[]);
    step.place("NAUO1", &hinge, &pin, [0.0; 3]);
    step.place("", &top, &empty, [0.0; 3]);
    step.place("NAUO2", &hinge, &pin, [0.0, 0.0, 3.0]);
    step.place(r"g\X2\00F3\X0\rny", &top, &hinge, [10.0, 0.0, 0.0]);
    step.place("", &top, &hinge, [0.0, 10.0, 0.0]);
    let door = assembly("a.step", step.text());
    assert_eq!(names(&door), ["górny/pin #1", "górny/pin #2", "hinge/pin #1", "hinge/pin #2"]);
    assert_eq!((door.geometries.len(), door.applied_scale, door.rounding), (1, 25.4, 0.0));
    assert_box(&door, 1, [[9.0, -1.0, 3.0], [11.0, 1.0, 5.0]].map(|it| it.map(|x| x * 25.4)), 0.1);
}

#[test]
fn every_solid_and_surface_of_a_product_is_read() {
    let mut step = Step::new(1.0);
    let (faces, second) = (step.faces(1.0, 2.0), step.cylinder(2.0, 1.0));
    let (first, open) = (step.solid("Body1", &faces), step.add(format!("OPEN_SHELL('',({}))", faces[0])));
    let sheet = step.add(format!("SHELL_BASED_SURFACE_MODEL('',({open}))"));
    step.product("cast", &[first, sheet, second]);
    assert_eq!(names(&assembly("a.step", step.text())), ["cast/Body1", "cast/solid", "cast/surfaces"]);
    let stray = step.cylinder(1.0, 1.0);
    assert_says("a.step", step.text(), &format!("solid {stray} belongs to no part"));
}

#[test]
fn a_component_is_in_its_place_however_the_file_says_so() {
    const AT: [f64; 3] = [10.0, 20.0, 30.0];
    let assert_placed = |text: String| {
        let model = assembly("a.step", &text);
        assert_eq!(names(&model), ["pin"], "{text}");
        assert_box(&model, 0, [[9.0, 19.0, 30.0], [11.0, 21.0, 32.0]], 0.01);
    };
    let usage = |step: &mut Step, class: &str, top: &Product, pin: &Product| {
        let usage = step.add(format!("{class}('','','',{},{},$)", top.0, pin.0));
        step.add(format!("PRODUCT_DEFINITION_SHAPE('','',{usage})"))
    };
    let transformed = |class: &str, order: usize| {
        let mut step = Step::new(1.0);
        let (pin, frame) = (step.pin(), step.frame(AT));
        let top = step.product("top", std::slice::from_ref(&frame));
        let shape = usage(&mut step, class, &top, &pin);
        let (mut frames, mut shapes) = ([step.origin.clone(), frame], [pin.1, top.1]);
        frames.swap(0, order % 2);
        shapes.swap(0, order / 2);
        let motion = step.add(format!("ITEM_DEFINED_TRANSFORMATION('','',{})", frames.join(",")));
        let relation = step.add(format!(
            "(REPRESENTATION_RELATIONSHIP('','',{}) REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({motion}))",
            shapes.join(",")
        ));
        step.add(format!("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relation},{shape})"));
        step.text()
    };
    for class in ["NEXT_ASSEMBLY_USAGE_OCCURRENCE", "ASSEMBLY_COMPONENT_USAGE"] {
        (0..4).for_each(|order| assert_placed(transformed(class, order)));
    }
    assert_says("a.step", transformed("SPECIFIED_HIGHER_USAGE_OCCURRENCE", 0), "within one instance");
    for [is_in_top, is_in_usage, is_linked] in (1..8).map(|n| [1, 2, 4].map(|bit| n & bit != 0)) {
        let mut step = Step::new(1.0);
        let (solid, frame) = (step.cylinder(1.0, 2.0), step.frame(AT));
        let pin = step.product("pin", &Vec::from_iter((!is_linked).then(|| solid.clone())));
        let mut mapped = pin.1.clone();
        if is_linked {
            mapped = step.add(format!("ADVANCED_BREP_SHAPE_REPRESENTATION('',({solid}),{})", step.context));
            step.add(format!("SHAPE_REPRESENTATION_RELATIONSHIP('','',{},{mapped})", pin.1));
        }
        let map = step.add(format!("REPRESENTATION_MAP({},{mapped})", step.origin));
        let item = step.add(format!("MAPPED_ITEM('',{map},{frame})"));
        let top = step.product("top", &Vec::from_iter((is_in_top || !is_in_usage).then(|| item.clone())));
        let shape = usage(&mut step, "NEXT_ASSEMBLY_USAGE_OCCURRENCE", &top, &pin);
        if is_in_usage {
            let own = step.add(format!("SHAPE_REPRESENTATION('',({item}),{})", step.context));
            step.add(format!("SHAPE_DEFINITION_REPRESENTATION({shape},{own})"));
        }
        assert_placed(step.text());
    }
}

#[test]
fn a_component_of_a_rare_kind_is_not_left_out() {
    let with = |item: &dyn Fn(&mut Step) -> String| {
        let mut step = Step::new(1.0);
        let item = item(&mut step);
        let item = step.add(item);
        let (pin, rare, top) = (step.pin(), step.product("rare", &[item]), step.product("top", &[]));
        [pin, rare].iter().for_each(|child| step.place("", &top, child, [0.0; 3]));
        step.text()
    };
    let faces = with(&|step| {
        let faces = step.faces(2.0, 1.0).join(",");
        format!("FACE_BASED_SURFACE_MODEL('',({}))", step.add(format!("CONNECTED_FACE_SET('',({faces}))")))
    });
    assert_eq!(names(&assembly("a.step", faces)), ["pin", "rare"]);
    let set = with(&|step| {
        let plane = step.add(format!("PLANE('',{})", step.origin));
        let patch = step.add(format!("RECTANGULAR_TRIMMED_SURFACE('',{plane},0.,1.,0.,1.,.T.,.T.)"));
        format!("GEOMETRIC_SET('',({patch}))")
    });
    assert_says("a.step", set, "is in no face");
    for class in ["SURFACE_CURVE_SWEPT_AREA_SOLID", "CSG_SOLID"] {
        assert_says("a.step", with(&|_| format!("{class}('',$)")), "export it as a B-rep");
    }
}

#[test]
fn a_solid_that_cannot_be_made_is_refused_with_the_command_that_helps() {
    let mut step = Step::new(1.0);
    let faces = step.faces(1.0, 2.0);
    let solid = step.solid("", &faces[..2]);
    step.product("cup", &[solid]);
    assert_says("a.step", step.text(), "does not close");
    assert_says("a.step", step.text().replace("CYLINDRICAL", "NOVEL"), "`pip install '.[step]'`");
}

#[test]
fn a_damaged_file_is_refused() {
    let mut step = Step::new(1.0);
    step.pin();
    let text = step.text();
    for length in (20..text.len() - 3).step_by(61).chain(text.rfind("END-ISO")) {
        assert_says("a.step", &text[..length], "the file is cut short");
    }
    assert_says("a.step", text.replace("#7=", "#999="), "#7");
    assert_says("a.step", "solid cube", "it does not start with `ISO-10303-21`");
}

#[test]
fn parts_in_other_files_are_not_left_out() {
    let mut step = Step::new(1.0);
    let (pin, motor, top) = (step.pin(), step.product("motor", &[]), step.product("top", &[]));
    step.place("", &top, &pin, [0.0; 3]);
    step.place("", &top, &motor, [0.0; 3]);
    step.add("DOCUMENT_FILE('motor.stp','',$,$,'',$)".into());
    assert_says("a.step", step.text(), "its parts are in other files, such as `motor.stp`");
}

#[test]
fn a_cyclic_or_swelling_file_is_refused() {
    let mut step = Step::new(1.0);
    let mut levels = vec![step.pin()];
    for level in 0..40 {
        levels.push(step.product("pair", &[]));
        (0..2).for_each(|_| step.place("", &levels[level + 1], &levels[level], [0.0; 3]));
    }
    assert_says("a.step", step.text(), "more than 100000 placed solids");
    step.place("", &levels[1], &levels[9], [0.0; 3]);
    assert_says("a.step", step.text(), "contains itself");

    let mut step = Step::new(1.0);
    let mut record = step.point([0.0; 3]);
    for kind in ["EDGE_LOOP", "FACE_BOUND", "ADVANCED_FACE"] {
        record = step.add(format!("{kind}('',({}))", vec![record; 1000].join(",")));
    }
    let solid = step.solid("", &[record]);
    step.product("bomb", &[solid]);
    assert_says("a.step", step.text(), "bytes of geometry for a file of its size");
}

#[test]
fn a_unit_is_read_however_it_is_written_or_else_refused() {
    let with_unit = |unit: &str, is_direct: bool| {
        let mut step = Step::new(2.0);
        step.pin();
        let text = step.text().replace("(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.MILLI.,.METRE.))", unit);
        if is_direct { text.replace("((#3))", "((#1))") } else { text.replace(" LENGTH_UNIT()", "") }
    };
    for (unit, millimetres) in [
        ("SI_UNIT(*,$,.METRE.)", 1000.0),
        ("SI_UNIT(.CENTI.,.METRE.)", 10.0),
        ("(NAMED_UNIT(*) SI_UNIT($,.METRE.))", 1000.0),
        ("(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.METRE.))", 1000.0),
    ] {
        assert_eq!(assembly("a.step", with_unit(unit, true)).applied_scale, millimetres, "{unit}");
        assert_eq!(assembly("a.step", with_unit(unit, false)).applied_scale, 2.0 * millimetres, "{unit}");
    }
    for unit in ["SI_UNIT(*,$,.METER.)", "SI_UNIT()", "NAMED_UNIT(*)"] {
        assert_says("a.step", with_unit(unit, true), "unit #1 does not say what it measures");
    }
}

/// A quarter of a torus between two circles, as on the rounded edge of a bore.
#[test]
fn a_face_with_a_seam_lies_within_its_loop_whatever_its_flag() {
    for flag in [".T.", ".F."] {
        let mut step = Step::new(1.0);
        let ends = [[5.0, 0.0, 0.0], [6.0, 0.0, 1.0]].map(|at| step.point(at));
        let [low, high] = ends.map(|point| step.add(format!("VERTEX_POINT('',{point})")));
        let [y, x] = ["0.,1.,0.", "1.,0.,0."].map(|it| step.add(format!("DIRECTION('',({it}))")));
        let centre = step.point([6.0, 0.0, 0.0]);
        let (tube, top) =
            (step.add(format!("AXIS2_PLACEMENT_3D('',{centre},{y},{x})")), step.frame([0.0, 0.0, 1.0]));
        let circles =
            [(tube, 1.0, &low, &high), (step.origin.clone(), 5.0, &low, &low), (top, 6.0, &high, &high)];
        let [seam, inner, outer] = circles.map(|(frame, radius, start, end)| {
            let circle = step.add(format!("CIRCLE('',{frame},{radius:?})"));
            step.add(format!("EDGE_CURVE('',{start},{end},{circle},.T.)"))
        });
        let edges = [(&seam, 'F'), (&inner, 'F'), (&seam, 'T'), (&outer, 'T')];
        let edges = edges.map(|(edge, way)| step.add(format!("ORIENTED_EDGE('',*,*,{edge},.{way}.)")));
        let ring = step.add(format!("EDGE_LOOP('',({}))", edges.join(",")));
        let bound = step.add(format!("FACE_BOUND('',{ring},.T.)"));
        let torus = step.add(format!("TOROIDAL_SURFACE('',{},6.,1.)", step.origin));
        let face = step.add(format!("ADVANCED_FACE('',({bound}),{torus},{flag})"));
        let shell = step.add(format!("OPEN_SHELL('',({face}))"));
        let sheet = step.add(format!("SHELL_BASED_SURFACE_MODEL('',({shell}))"));
        step.product("edge", &[sheet]);
        assert_box(&assembly("a.step", step.text()), 0, [[-6.0, -6.0, 0.0], [6.0, 6.0, 1.0]], 0.03);
    }
}

#[test]
fn a_prism_of_many_planes_is_no_cylinder_unless_it_is_a_mesh() {
    for (sides, is_mesh) in [(16, false), (24, false), (40, false), (24, true)] {
        let corner = |at: usize| {
            let (sine, cosine) = (PI * (2 * (at % sides) + 1) as f64 / sides as f64).sin_cos();
            [10.0 * cosine, 10.0 * sine, 5.0 * (at / sides) as f64]
        };
        let side = |at: usize| vec![at, (at + 1) % sides, (at + 1) % sides + sides, at + sides];
        let mut faces = Vec::from_iter((0..sides).map(side));
        faces.extend([(0..sides).rev().collect(), (sides..2 * sides).collect()]);
        if is_mesh {
            let fan = |face: &Vec<usize>| {
                Vec::from_iter(face[1..].windows(2).map(|it| vec![face[0], it[0], it[1]]))
            };
            faces = faces.iter().flat_map(fan).collect();
        }
        let mut step = Step::new(1.0);
        let solid = step.polyhedron(&Vec::from_iter((0..2 * sides).map(corner)), &faces);
        let (prism, pin, top) = (step.product("prism", &[solid]), step.pin(), step.product("top", &[]));
        step.place("", &top, &prism, [0.0; 3]);
        // The pin lies on a side, which is inside the circle through the corners.
        let place = 10.0 * (PI / sides as f64).cos() + 1.0;
        step.place("", &top, &pin, [place, 0.0, 1.0]);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.step");
        std::fs::write(&path, step.text()).unwrap();
        let mut inputs = vec![path];
        // The same as a file of a scene, against an exact pin.
        let mut step = Step::new(1.0);
        let solid = step.polyhedron(&Vec::from_iter((0..2 * sides).map(corner)), &faces);
        step.product("prism", &[solid]);
        std::fs::write(folder.path().join("prism.step"), step.text()).unwrap();
        let scene = serde_json::json!({"parts": [
            {"name": "prism", "type": "mesh", "file": "prism.step"},
            {"name": "pin", "type": "cylinder", "radius": 1, "half_height": 1, "position": [place, 0, 2]},
        ]});
        inputs.push(folder.path().join("scene.json"));
        std::fs::write(&inputs[1], scene.to_string()).unwrap();
        for input in inputs {
            let parts = Parts::read(&Inputs::list(&[&input], &[]).unwrap(), &[]).unwrap();
            let kind = Check::default().run(parts).unwrap().findings[0].kind.to_string();
            assert_eq!(kind, if is_mesh { "clash" } else { "touch" }, "{sides} {input:?}");
        }
    }
}

/// A plane face between a chord and an arc of the conic, whose area has a closed form.
#[test]
fn an_edge_may_be_a_hyperbola_or_a_parabola() {
    for (is_parabola, [from, to]) in
        [false, true].into_iter().flat_map(|it| [(it, [-1.0, 1.0]), (it, [0.3, 1.4])])
    {
        let place =
            |u: f64| if is_parabola { [2.0 * u * u, 4.0 * u] } else { [2.0 * u.cosh(), 3.0 * u.sinh()] };
        let ([a, b], span): ([[f64; 2]; 2], f64) = ([place(from), place(to)], to - from);
        let mut step = Step::new(1.0);
        let (frame, points) =
            (step.frame([7.0, 0.0, 0.0]), [a, b].map(|[x, y]| step.point([7.0 + x, y, 0.0])));
        let [start, end] = points.clone().map(|point| step.add(format!("VERTEX_POINT('',{point})")));
        let conic = step.add(match is_parabola {
            true => format!("PARABOLA('',{frame},2.)"),
            false => format!("HYPERBOLA('',{frame},2.,3.)"),
        });
        let conic = step.add(format!("SURFACE_CURVE('',{conic},(),.CURVE_3D.)"));
        let way = step.add(format!("DIRECTION('',{})", numbers(&[b[0] - a[0], b[1] - a[1], 0.0])));
        let way = step.add(format!("VECTOR('',{way},1.)"));
        let line = step.add(format!("LINE('',{},{way})", points[0]));
        let edges = [format!("{start},{end},{line},.T."), format!("{end},{start},{conic},.F.")].map(|edge| {
            let edge = step.add(format!("EDGE_CURVE('',{edge})"));
            step.add(format!("ORIENTED_EDGE('',*,*,{edge},.T.)"))
        });
        let ring = step.add(format!("EDGE_LOOP('',({}))", edges.join(",")));
        let (bound, plane) =
            (step.add(format!("FACE_BOUND('',{ring},.T.)")), step.add(format!("PLANE('',{frame})")));
        let face = step.add(format!("ADVANCED_FACE('',({bound}),{plane},.T.)"));
        let shell = step.add(format!("OPEN_SHELL('',({face}))"));
        let sheet = step.add(format!("SHELL_BASED_SURFACE_MODEL('',({shell}))"));
        step.product("segment", &[sheet]);
        let mesh = assembly("a.step", step.text()).flatten();
        for &[x, y, _] in &mesh.vertices {
            let u = if is_parabola { y / 4.0 } else { (y / 3.0).asinh() };
            assert!((x - 7.0 - place(u)[0]).abs() < 1e-9, "{x} {y}");
        }
        let corners =
            mesh.triangles.iter().map(|it| it.map(|at| glam::DVec3::from(mesh.vertices[at as usize])));
        let area = corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f64>();
        let exact = if is_parabola { 4.0 * span.powi(3) / 3.0 } else { 3.0 * (span.sinh() - span) };
        assert!((0.9..1.0).contains(&(area / exact)), "{area} {exact}");
    }
}

/// A box on the origin, with its top first.
fn slab([x, y, z]: [f64; 3]) -> (Vec<[f64; 3]>, Vec<Vec<usize>>) {
    let corners = [0.0, z].into_iter().flat_map(|z| [[0.0, 0.0, z], [x, 0.0, z], [x, y, z], [0.0, y, z]]);
    let faces = [[4, 5, 6, 7], [3, 2, 1, 0], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]];
    (corners.collect(), faces.map(Vec::from).into())
}

/// The kind and the depth of the one finding.
fn finding(step: &Step) -> (String, f64) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.step");
    std::fs::write(&path, step.text()).unwrap();
    let parts = Parts::read(&Inputs::list(&[&path], &[]).unwrap(), &[]).unwrap();
    let report: serde_json::Value =
        serde_json::from_str(&Check::default().run(parts).unwrap().to_json()).unwrap();
    let [found] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    (found["kind"].as_str().unwrap().into(), found["depth"].as_f64().unwrap_or(0.0))
}

/// Its facets cannot tell the bore of 24 planes from a round one, in which the pin would be free.
#[test]
fn faces_that_are_joined_keep_their_surfaces() {
    let mut random = fastrand::Rng::with_seed(2);
    for sides in [16, 24, 30] {
        let corner = |at: usize| {
            let (sine, cosine) = (2.0 * PI * (at % sides) as f64 / sides as f64).sin_cos();
            let [radius, z] = [[1.0, 0.0], [3.0, 0.0], [3.0, 2.0], [1.0, 2.0]][at / sides];
            [radius * cosine, radius * sine, z]
        };
        let quad = |at: usize| {
            let number = |side: usize, ring: usize| (at + side) % sides + (at / sides + ring) % 4 * sides;
            vec![number(0, 0), number(1, 0), number(1, 1), number(0, 1)]
        };
        let (corners, quads) =
            (0..4 * sides).map(|at| (corner(at), quad(at))).unzip::<_, _, Vec<_>, Vec<_>>();
        let mut step = Step::new(1.0);
        let (mut faces, top) = (step.polygons(&corners, &quads, None), step.product("top", &[]));
        let place = [0; 3].map(|_| f64::from(random.i32(-20..20)));
        faces.rotate_left(random.usize(..4 * sides));
        for (number, some) in faces.chunks(random.usize(sides..2 * sides)).enumerate() {
            let open = step.add(format!("OPEN_SHELL('',({}))", some.join(",")));
            let sheet = step.add(format!("SHELL_BASED_SURFACE_MODEL('',({open}))"));
            let patch = step.product(&format!("patch {number}"), &[sheet]);
            step.place("", &top, &patch, place);
        }
        let solid = step.cylinder(0.999, 2.0);
        let pin = step.product("pin", &[solid]);
        step.place("", &top, &pin, place);
        let ((kind, depth), expected) = (finding(&step), 0.999 - (PI / sides as f64).cos());
        assert!(kind == "clash" && (depth / expected - 1.0).abs() < 0.06, "{sides}: {kind} {depth}");
    }
}

/// One control point of a uniform bicubic spline lifts it by 4/9 of its own height.
#[test]
fn a_low_bump_of_a_spline_face_clashes() {
    let mut random = fastrand::Rng::with_seed(3);
    for height in [0.001, 0.004, 0.015, 0.0, -0.004] {
        let (count, mut step) = (random.usize(9..20), Step::new(1.0));
        let (bump, pitch) = ([0; 2].map(|_| random.usize(3..count - 3)), 100.0 / (count - 3) as f64);
        let mut row = |i: usize| {
            let lift = |j: usize| if [i, j] == bump { 2.25 * height } else { 0.0 };
            let at = |j: usize| [pitch * (i as f64 - 1.0), pitch * (j as f64 - 1.0), 10.0 + lift(j)];
            format!("({})", Vec::from_iter((0..count).map(|j| step.point(at(j)))).join(","))
        };
        let net = Vec::from_iter((0..count).map(&mut row)).join(",");
        let ones = format!("({})", vec!["1"; count + 4].join(","));
        let knots = numbers(&Vec::from_iter((0..count + 4).map(|it| it as f64)));
        let spline = step.add(format!(
            "B_SPLINE_SURFACE_WITH_KNOTS('',3,3,({net}),.UNSPECIFIED.,.F.,.F.,.F.,{ones},{ones},{knots},{knots},.UNSPECIFIED.)"
        ));
        let ((corners, quads), top) = (slab([100.0, 100.0, 10.0]), step.product("top", &[]));
        for (name, surface, z) in [("base", Some(spline), 0.0), ("lid", None, 10.0)] {
            let faces = step.polygons(&corners, &quads, surface);
            let solid = step.solid("", &faces);
            let part = step.product(name, &[solid]);
            step.place("", &top, &part, [0.0, 0.0, z]);
        }
        let (kind, depth) = finding(&step);
        match height > 0.0 {
            true => {
                assert!(kind == "clash" && (depth / height - 1.0).abs() < 0.12, "{height}: {kind} {depth}")
            }
            false => assert_eq!(kind, "touch"),
        }
    }
}
