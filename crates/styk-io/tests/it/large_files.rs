//! Plain lines and records are read in pieces, on several threads. The general parsers must agree.

use std::collections::HashMap;

use fastrand::Rng;
use rayon::ThreadPoolBuilder;
use styk_io::MeshData;

use crate::{assembly, assert_refused, names, read, with_file};

/// Words in the notations that exporters use, and near the limits of the short way to read one.
fn number(random: &mut Rng, is_short: bool) -> String {
    let sign = ["", "-", "", "-", "+"][random.usize(..5)];
    let mut digits = |most| String::from_iter((0..random.usize(1..=most)).map(|_| random.digit(10)));
    let (whole, decimals) = (digits(9), digits(if is_short { 9 } else { 17 }));
    match random.u8(..6) {
        0 => format!("{sign}{whole}"),
        1 => format!("{sign}{whole}.{decimals}e{:+03}", random.i32(-40..20)),
        2 => format!("{sign}.{decimals}E{}", random.i32(-9..9)),
        _ => format!("{sign}{whole}.{decimals}"),
    }
}

/// Points as words, and triangles that mostly reuse recent ones.
struct Soup {
    words: Vec<String>,
    points: Vec<[f64; 3]>,
    triangles: Vec<[u32; 3]>,
}

fn soup(seed: u64, count: u32) -> Soup {
    let mut random = Rng::with_seed(seed);
    let words = Vec::from_iter((0..count).map(|at| [(); 3].map(|()| number(&mut random, at % 2 == 0))));
    let points = words.iter().map(|words| words.each_ref().map(|word| word.parse().unwrap())).collect();
    let triangle = |at: u32| [at / 2, random.u32(at.saturating_sub(20) / 2..=at / 2), random.u32(..count)];
    let triangles = (0..2 * count).map(triangle).collect();
    Soup { words: words.iter().map(|words| words.join(" ")).collect(), points, triangles }
}

fn on_any_threads(name: &str, contents: impl AsRef<[u8]>) -> MeshData {
    let [one, three] = with_file(name, contents, |path| {
        [1, 3].map(|count| {
            ThreadPoolBuilder::new()
                .num_threads(count)
                .build()
                .unwrap()
                .install(|| styk_io::read_mesh(&path).unwrap())
        })
    });
    assert!(one == three);
    one
}

#[test]
fn an_obj_file_mixes_plain_lines_with_others() {
    let (soup, mut random) = (soup(1, 20_000), Rng::with_seed(2));
    let mut lines = Vec::from_iter(soup.words.iter().map(|words| format!("v {words}")));
    lines.extend(soup.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| corner + 1);
        match random.u8(..40) {
            0 => format!("f {} {b} {c}", i64::from(a) - 20_001),
            1 => format!("f {a} \\\n{b} {c}"),
            2 => format!("usemtl a\nf {a} {b} {c} # 1"),
            3..20 => format!("vn 0 0 1\nf  {a}/1/1 {b}//12 {c}/3 "),
            _ => format!("f {a} {b} {c}"),
        }
    }));
    for end in ["\n", "\r\n", "\r"] {
        let text = lines.join("\n").replace('\n', end);
        let mesh = on_any_threads("a.obj", &text);
        assert!(mesh.vertices == soup.points && mesh.triangles == soup.triangles);
        let line = text.matches(end).count() + 2;
        let wrong = format!("{text}{end}f 1 2 20001{end}f 1 2 20002{end}# and so on{end}");
        assert_refused("a.obj", wrong, &format!("line {line}: vertex index 20001"));
    }
}

#[test]
fn plain_obj_lines_mean_what_commented_ones_do() {
    let square = "v 0 0 0\nv 2 1 0 1\nv 4 0 0 1 1 1\nv 2 3 0\n";
    let text =
        format!("f 5 6 7\n{square}g a\nf 1 2 3 4\ng b\nf 1 2 4\ng a\nf 2 3 4\n{square}g a\nf 5 6 7 8\n");
    for text in [text.clone(), text.replace("f 5 6 7\n", "")] {
        let (plain, commented) = (
            assembly("a.obj", format!("{text}# the end of it")),
            assembly("a.obj", text.replace('\n', " # \n")),
        );
        assert!(plain == commented && names(&plain).len() > 2);
    }
    assert_refused(
        "a.obj",
        format!("{square}f 1 2 \\\nf 1 2 3\n# the end of it"),
        "line 6: expected a vertex index",
    );
    assert_refused("a.obj", format!("s \\\n{square}what\n"), "line 6: expected an OBJ statement");
}

fn welded(corners: impl Iterator<Item = [f64; 3]>) -> (Vec<[f64; 3]>, Vec<u32>) {
    let (mut numbers, mut points) = (HashMap::new(), Vec::new());
    let number = |point: [f64; 3]| {
        *numbers.entry(point.map(|x| (x + 0.0).to_bits())).or_insert_with(|| {
            points.push(point);
            points.len() as u32 - 1
        })
    };
    let corners = corners.map(number).collect();
    (points, corners)
}

#[test]
fn stl_vertices_are_numbered_as_they_first_come() {
    let soup = soup(3, 5_000);
    let facet = |(at, triangle): (usize, &[u32; 3])| {
        let [a, b, c] = triangle.map(|corner| &soup.words[corner as usize]);
        let text = format!(
            " facet normal 0 0 1\n  outer loop\n\tvertex {a}\n\tvertex {b}\n\tvertex {c}\n  endloop\n endfacet\n"
        );
        if at % 997 == 0 { text.to_uppercase() } else { text }
    };
    let text =
        format!("solid\n{}endsolid\n", String::from_iter(soup.triangles.iter().enumerate().map(facet)));
    let mesh = on_any_threads("a.stl", &text);
    let expected = welded(soup.triangles.as_flattened().iter().map(|&corner| soup.points[corner as usize]));
    assert!((mesh.vertices, mesh.triangles.into_flattened()) == expected);
    assert_refused("a.stl", text.replace("endsolid", "vertex"), "line 70002: expected `facet`");

    // No two triangles share a corner at first, which outgrows the table that a closed surface needs.
    let corner = |at: u32| [(at % 100_000) as f32, [0.0, -0.0][at as usize / 100_000], 1.0];
    let mut file = [&[b' '; 80][..], &50_000_u32.to_le_bytes()].concat();
    for first in (0..150_000).step_by(3) {
        file.extend(
            [0, first, first + 1, first + 2]
                .into_iter()
                .flat_map(corner)
                .flat_map(f32::to_le_bytes)
                .chain([0; 2]),
        );
    }
    let mesh = on_any_threads("a.stl", &file);
    assert!(
        (mesh.vertices, mesh.triangles.into_flattened())
            == welded((0..150_000).map(|at| corner(at).map(f64::from)))
    );
    for triangle in [45_000, 30_000] {
        file[84 + 50 * triangle + 12..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
        assert_refused("a.stl", &file, &format!("triangle {triangle}: coordinate NaN"));
    }
}

fn ply_header(format: &str, vertices: usize, faces: usize) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex {vertices}\nproperty uchar red\nproperty double x\nproperty double y\n\
        property double z\nelement face {faces}\nproperty list uchar int vertex_indices\nproperty list uchar uchar uv\nend_header\n"
    )
}

#[test]
fn text_ply_has_any_line_breaks() {
    let soup = soup(4, 25_000);
    let vertices = String::from_iter(soup.words.iter().map(|words| format!("7 {words}\n")));
    let faces = String::from_iter(soup.triangles.iter().map(|[a, b, c]| format!("3 {a} {b} {c} 1 9\n")));
    let header = ply_header("ascii", 25_000, 50_000);
    for gap in ["", "\n"] {
        let mesh = on_any_threads("a.ply", format!("{header}{vertices}{gap}{faces}\n\0"));
        assert!(mesh.vertices == soup.points && mesh.triangles == soup.triangles);
    }
    assert_refused(
        "a.ply",
        format!("{header}{vertices}{faces}3 0 1 2 0\n"),
        "line 75012: the file holds more",
    );
    let short = format!("{}{vertices}{faces}", ply_header("ascii", 25_000, 50_001));
    assert_refused("a.ply", short, "line 75011: the file is cut short");
}

#[test]
fn binary_ply_may_leave_its_first_layout() {
    let (points, count) = (soup(5, 100).points, 180_000);
    let triangles = Vec::from_iter((0..count).map(|at| [at % 100, at % 97, at % 89]));
    let file = |last: &[u8]| {
        let mut file = ply_header("binary_big_endian", 100, count as usize + 1).into_bytes();
        points.iter().for_each(|it| file.extend([7].iter().chain(it.map(f64::to_be_bytes).as_flattened())));
        for triangle in &triangles {
            file.extend([&[3], triangle.map(u32::to_be_bytes).as_flattened(), &[4, 0, 0, 0, 0]].concat());
        }
        [&file, last].concat()
    };
    let face = |corners: &[i32], rest: &[u8]| {
        let bytes = corners.iter().flat_map(|corner| corner.to_be_bytes());
        Vec::from_iter([corners.len() as u8].into_iter().chain(bytes).chain(rest.iter().copied()))
    };
    let mesh = on_any_threads("a.ply", file(&face(&[1, 2, 3], &[4, 0, 0, 0, 0])));
    assert!(mesh.vertices == points && mesh.triangles == [&triangles[..], &[[1, 2, 3]]].concat());
    // A record as long as the others.
    assert_eq!(read("a.ply", file(&face(&[1, 2, 3, 4], &[0]))).unwrap().triangles.len(), triangles.len() + 2);
    assert_refused(
        "a.ply",
        file(&face(&[1, 2, 100], &[4, 0, 0, 0, 0])),
        "face 180000: vertex 100 does not exist",
    );
    assert_refused(
        "a.ply",
        file(&face(&[1, 2, -1], &[4, 0, 0, 0, 0])),
        "face 180000: expected a whole number",
    );
}
