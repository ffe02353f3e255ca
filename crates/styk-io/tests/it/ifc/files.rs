use std::io::{Cursor, Write};

use super::{Ifc, PLANT_ROOM};
use crate::records::{assert_box, volume};
use crate::{assembly, assert_says, names};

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
