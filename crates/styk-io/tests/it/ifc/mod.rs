//! Writes IFC models.

mod checks;
mod cuts;
mod files;
mod geometry;

use styk_io::Inputs;
use styk_io::clash::{Check, Parts, Report};

use crate::assembly;
use crate::records::{Records, numbers, volume};

const PLANT_ROOM: &str = include_str!("../../../../../examples/plant-room.ifc");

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
