use std::fmt::Write;

use crate::{assembly, assert_corners, assert_says, corners, names, read};

const INPUTS: &str =
    r##"<input semantic="NORMAL" offset="0"/><input semantic="VERTEX" source="#v" offset="1"/>"##;
const INSTANCE: &str = r##"<instance_geometry url="#g"/>"##;

fn file(positions: &str, primitive: &str, libraries: &str, nodes: &str) -> String {
    format!(
        r##"<?xml version="1.0"?>
<COLLADA><asset><unit meter="1"/><up_axis>Z_UP</up_axis><title>pièce & co</title></asset>
<library_geometries><geometry id="g" name="plate"><mesh>
<source id="s"><float_array id="a">{positions}</float_array><technique_common><accessor source="#a" stride="3"/>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
{primitive}</mesh></geometry></library_geometries>{libraries}
<library_visual_scenes><visual_scene id="g">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#g"/></scene></COLLADA>"##
    )
}

fn triangle_in(libraries: &str, nodes: &str) -> String {
    let triangle = format!(r#"<triangles count="1">{INPUTS}<p>-1 0 9 1 9 2</p></triangles>"#);
    file("1 0 0\n0 1 0<!-- -->&#10;0 0 1", &triangle, libraries, nodes)
}

pub fn triangle_under(transforms: &str) -> String {
    triangle_in("", &format!("<node>{transforms}{INSTANCE}</node>"))
}

#[test]
fn each_transform_applies_in_the_order_written() {
    for (transforms, expected) in [
        ("<translate>1 2 3</translate><scale>2 3 4</scale>", [[3, 2, 3], [1, 5, 3], [1, 2, 7]]),
        ("<rotate>0 0 2 90</rotate><rotate>0 0 0 0</rotate>", [[0, 1, 0], [-1, 0, 0], [0, 0, 1]]),
        ("<matrix>1 2 0 5 0 1 0 0 0 0 1 0 0 0 0 1</matrix>", [[6, 0, 0], [7, 1, 0], [5, 0, 1]]),
        ("<lookat>5 0 0 0 0 0 0 0 1</lookat>", [[5, 1, 0], [5, 0, 1], [6, 0, 0]]),
        ("<skew>45 0 1 0 1 0 0</skew>", [[1, 0, 0], [1, 1, 0], [0, 0, 1]]),
    ] {
        assert_corners(
            &read("a.dae", triangle_under(transforms)).unwrap(),
            &[expected.map(|it| it.map(f64::from))],
        );
    }
}

#[test]
fn instanced_nodes_and_skins_are_placed_in_metres() {
    let libraries = r##"<library_controllers><controller id="c"><skin source="#g"><bind_shape_matrix>
        1 0 0 0 0 1 0 0 0 0 1 2 0 0 0 1</bind_shape_matrix></skin></controller></library_controllers>
        <library_nodes><node id="n 1" name="R&amp;D"><instance_controller url="#c"/></node></library_nodes>"##;
    let node = |x| format!(r##"<node><translate>{x} 0 0</translate><instance_node url="#n%201"/></node>"##);
    let parts =
        assembly("a.DAE", triangle_in(libraries, &(node(0) + &node(4))).replace("meter=\"1", "meter=\"0.5"));
    assert_eq!((names(&parts), parts.geometries.len()), (vec!["R&D #1", "R&D #2"], 1));
    assert_corners(
        &parts.flatten(),
        &[0.0, 2.0].map(|x| [[x + 0.5, 0.0, 1.0], [x, 0.5, 1.0], [x, 0.0, 1.5]]),
    );
}

#[test]
fn an_accessor_reads_the_array_that_it_names_and_otherwise_that_of_its_source() {
    let other = "<source><float_array id='b'>2 0 0 0 2 0 0 0 2</float_array></source><vertices ";
    for (address, size) in [("#b", 2.0), ("#a", 1.0), ("#none", 1.0)] {
        let text = triangle_under("").replace("<vertices ", other).replace("#a", address);
        assert_eq!(read("a.dae", text).unwrap().vertices[0], [size, 0.0, 0.0]);
    }
}

#[test]
fn a_parameter_takes_as_many_values_as_its_type() {
    for parameters in [
        "<param type='float4'/><param name='P' type='float3'/>",
        "<param type='float2x2'/><param name='X' type='float'/><param name='YZ' type='float2'/>",
    ] {
        let text = triangle_under("")
            .replace("stride=\"3\"/>", &format!("stride='7'>{parameters}</accessor>"))
            .replace("1 0 0\n0 1 0", "9 9 9 9 1 0 0 9 9 9 9 0 1 0 9 9 9 9");
        assert_eq!(read("a.dae", text).unwrap(), read("a.dae", triangle_under("")).unwrap());
    }
}

#[test]
fn a_controller_in_another_unit_is_refused() {
    let libraries = "<library_controllers><controller id='c'><asset><unit meter='2'/></asset>
        <skin source='#g'/></controller></library_controllers>";
    assert_says(
        "a.dae",
        triangle_in(libraries, "<node><instance_controller url='#c'/></node>"),
        "a second unit",
    );
}

/// Twice the area of each triangle, as seen from above.
fn areas(positions: &str, primitive: &str) -> Vec<f64> {
    let mesh = read("a.dae", file(positions, primitive, "", &format!("<node>{INSTANCE}</node>"))).unwrap();
    corners(&mesh)
        .iter()
        .map(|[a, b, c]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))
        .collect()
}

#[test]
fn every_primitive_covers_the_square() {
    for (name, content) in [
        ("polylist", "<vcount>4</vcount><p>9 0 9 1 9 2 9 3</p>"),
        ("polygons", "<p>9 0 9 1 9 2</p><p>9 0 9 2 9 3</p>"),
        ("trifans", "<p>9 0 9 1 9 2 9 3</p>"),
        ("tristrips", "<p>9 0 9 1 9 3 9 2</p>"),
    ] {
        let primitive = format!("<lines/><triangles count=\"0\"/><{name}>{INPUTS}{content}</{name}>");
        assert_eq!(areas("0 0 0 1 0 0 1 1 0 0 1 0", &primitive), [1.0, 1.0], "{name}");
    }
}

/// On a grid, so that bridges run along sides and through corners.
#[test]
fn holes_stay_open_wherever_they_are() {
    let mut random = fastrand::Rng::with_seed(1);
    let shapes: [(&[[i32; 2]], i32); 3] = [
        (&[[0, 0], [2, 0], [2, 2], [0, 2]], 8),
        (&[[0, 0], [0, 2], [2, 1]], 4),
        (&[[1, 0], [2, 1], [1, 2], [0, 1]], 4),
    ];
    for _ in 0..300 {
        let (mut positions, mut holes) = ("0 0 0 13 0 0 13 13 0 0 13 0 ".to_owned(), String::new());
        let (mut next, mut expected) = (4, 2 * 13 * 13);
        for cell in 0..16 {
            let Some((shape, area)) = shapes.get(random.usize(..5)) else { continue };
            holes += "<h>";
            for [x, y] in *shape {
                write!(positions, "{} {} 0 ", 1 + cell % 4 * 3 + x, 1 + cell / 4 * 3 + y).unwrap();
                write!(holes, "9 {next} ").unwrap();
                next += 1;
            }
            holes += "</h>";
            expected -= area;
        }
        let areas = areas(
            &positions,
            &format!("<polygons>{INPUTS}<ph><p>9 0 9 1 9 2 9 3</p>{holes}</ph></polygons>"),
        );
        assert_eq!(areas.iter().map(|area| area.abs()).sum::<f64>(), f64::from(expected), "{positions}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let good = triangle_under("");
    for (from, to, message) in [
        ("count=\"1\"", "count=\"9000000000\"", "line 7: `triangles` claims 9000000000 faces but holds 1"),
        ("9 2</p>", "9 3</p>", "vertex 3 does not exist"),
        ("geometry url=\"#g", "geometry url=\"b.dae#g", "another file"),
        ("geometry url=\"#g", "geometry url=\"#h", "no geometry has the id `#h`"),
        ("<node>", "<node id=\"n\"><instance_node url=\"#n\"/>", "cycle"),
        ("<node>", &"<node>".repeat(100_000), "512 levels"),
        ("<COLLADA>", "<!DOCTYPE a [<!ENTITY b \"c\">]><COLLADA>", "XML entities"),
        ("<library_geometries>", "<library_geometries><asset><unit meter='2'/></asset>", "a second unit"),
        ("<node>", "<node><asset><up_axis>Y_UP</up_axis></asset>", "a second up-axis"),
        ("<float_array ", "<asset><unit meter='2'/></asset><float_array ", "a second unit"),
        ("<COLLADA>", "<!DOCTYPE a [<!ATTLIST accessor offset CDATA '3'>]><COLLADA>", "or attributes"),
        ("<mesh>", "<brep/><mesh>", "`brep`"),
    ] {
        assert_says("a.dae", good.replace(from, to), message);
    }
    assert!((0..good.len()).all(|length| read("a.dae", &good.as_bytes()[..length]).is_err()));
}

#[test]
fn decimal_commas_give_what_points_do() {
    let mut random = fastrand::Rng::with_seed(1);
    let triangle = format!(r#"<triangles count="1">{INPUTS}<p>0 0 0 1 0 2</p></triangles>"#);
    for decimals in (1..=7).cycle().take(70) {
        let mut numbers = |count| {
            let mut number = |_| match (random.f64() - 0.5) * 10_f64.powi(random.i32(-1..5)) {
                x if random.bool() => format!("{x:.decimals$}"),
                x => format!("{x:.decimals$e}"),
            };
            Vec::from_iter((0..count).map(&mut number)).join(" ")
        };
        let (positions, shift, matrix) = (numbers(9), numbers(3), numbers(12));
        let nodes =
            format!("<node><translate>{shift}</translate><matrix>{matrix} 0 0 0 1</matrix>{INSTANCE}</node>");
        let with = |mark, unit| {
            file(&positions.replace('.', mark), &triangle, "", &nodes.replace('.', mark))
                .replace("meter=\"1", unit)
        };
        let clean = read("a.dae", with(".", "meter=\"0.0254")).unwrap();
        for (mark, unit) in [(",", "meter=\"0,0254"), (".", "meter=\"0,0254"), (",", "meter=\"0.0254")] {
            assert_eq!(read("a.dae", with(mark, unit)).unwrap(), clean);
        }
    }
}

#[test]
fn commas_that_may_mean_something_else_are_refused() {
    let triangle = format!(r#"<triangles count="1">{INPUTS}<p>0 0 0 1 0 2</p></triangles>"#);
    let with = |positions| file(positions, &triangle, "", &format!("<node>{INSTANCE}</node>"));
    assert_says(
        "a.dae",
        with("1,250 0 0 0 -12,500 0 0 0 1"),
        "`1,250` may be a decimal comma or part thousands",
    );
    assert_eq!(read("a.dae", with("1,250 0 0 0 0,500 0 0 0 1")).unwrap().vertices[0], [1.25, 0.0, 0.0]);
    for positions in [
        "1,0,0 0,1,0 0,0,1",
        "1, 0, 0, 0, 1, 0, 0, 0, 1",
        "1,25 0.5 0 0 1 0 0 0 1",
        "1.250,5 0 0 0 1 0 0 0 1",
    ] {
        assert_says("a.dae", with(positions), "has a comma");
    }
    let pairs = with("1,0 0,0 1,0 0,0 1,1 1,1 2,2 2,3 3,3").replace("id=\"a\"", "id=\"a\" count=\"18\"");
    assert_says("a.dae", pairs, "claims 18 numbers, but with decimal commas it holds 9");
}
