use crate::{assert_refused, read};

pub const SQUARE: &str = "ply\nformat ascii 1.0\ncomment pièce end_header\nelement vertex 4\nproperty short y\n\
    property double x\nproperty list uchar uchar skipped\nproperty float z\nelement face 1\n\
    property list uchar int vertex_indices\nend_header\n0 0 0 0\n0 1 2 7 7 0\n-1 1 0 0\n-1 0 0 .5\n4 0 1 2 3\n";

fn binary(big_endian: bool, line_end: &str) -> Vec<u8> {
    let format = if big_endian { "binary_big_endian" } else { "binary_little_endian" };
    let header = &SQUARE[..SQUARE.find("0 0 0 0").unwrap()];
    let mut file = header.replace("ascii", format).replace('\n', line_end).into_bytes();
    let mut put =
        |bytes: &[u8]| if big_endian { file.extend(bytes) } else { file.extend(bytes.iter().rev()) };
    for (y, x, z) in [(0_i16, 0_f64, 0_f32), (0, 1.0, 0.0), (-1, 1.0, 0.0), (-1, 0.0, 0.5)] {
        [&y.to_be_bytes()[..], &x.to_be_bytes(), &[1], &[7], &z.to_be_bytes()].into_iter().for_each(&mut put);
    }
    put(&[4]);
    (0..4_i32).for_each(|index| put(&index.to_be_bytes()));
    file
}

#[test]
fn encodings_and_byte_orders_give_one_mesh() {
    let clean = read("a.ply", SQUARE).unwrap();
    assert_eq!((clean.vertices[3], clean.triangles.len()), ([0.0, -1.0, 0.5], 2));
    for (big_endian, line_end) in [(false, "\n"), (true, "\n"), (false, "\r\n"), (true, "\r")] {
        assert_eq!(read("a.ply", binary(big_endian, line_end)).unwrap(), clean);
    }
}

#[test]
fn strips_restart_and_keep_their_winding() {
    let strips = SQUARE.replace("face", "tristrips").replace("4 0 1 2 3", "8 0 1 3 2 -1 0 1 2");
    assert_eq!(read("a.ply", strips).unwrap().triangles, [[0, 1, 3], [1, 2, 3], [0, 1, 2]]);
}

#[test]
fn a_header_that_does_not_match_its_body_is_refused() {
    assert_refused("a.ply", SQUARE.replace("face 1", "face 9000000000"), "line 16: the file is cut short");
    assert_refused("a.ply", format!("{SQUARE}3 0 1 2\n"), "line 17: the file holds more");
    assert_refused("a.ply", SQUARE.replace(".5", ".5 1"), "line 15: expected no more numbers");
    assert_refused("a.ply", SQUARE.replace("2 3\n", "2 4\n"), "line 16: vertex 4 does not exist");
    assert_refused("a.ply", SQUARE.replace("vertex_indices", "other"), "the faces lack");
    assert_refused(
        "a.ply",
        SQUARE.replace("short y", "short y\nproperty short y"),
        "an element has a coordinate",
    );
    let file = binary(false, "\n");
    let uncounted_face = [3, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0];
    assert_refused("a.ply", [&file[..], &uncounted_face].concat(), "the file holds more");
    assert!((0..file.len()).all(|length| read("a.ply", &file[..length]).is_err()));
}

#[test]
fn a_no_break_space_in_the_header_is_shown() {
    for line in ["element\u{A0}vertex 3", "element vertex\u{A0}3", "format\u{A0}ascii 1.0"] {
        let error = crate::read("a.ply", format!("ply\n{line}\nend_header\n")).unwrap_err().to_string();
        assert!(error.contains("line 2") && error.contains(r"\u{a0}"), "{error}");
    }
}

#[test]
fn numbers_after_the_corners_of_a_face_are_skipped() {
    let two = SQUARE.replace("face 1", "face 2");
    let clean = read("a.ply", two.replace("4 0 1 2 3", "3 0 1 2\n3 0 2 3")).unwrap();
    for faces in
        ["3 0 1 2 255 0 0\n3 0 2 3 3 1 2", "3 0 1 2 0.5 0.5 0.5 1 \r\n3 0 2 3", "3 0 1 2\t7\r3 0 2 3 0"]
    {
        assert_eq!(read("a.ply", two.replace("4 0 1 2 3", faces)).unwrap(), clean);
    }
    // A value before the count, a line that is too short, and two faces on one line.
    assert_refused(
        "a.ply",
        two.replace("4 0 1 2 3", "1 3 0 1 2\n1 3 0 2 3"),
        "line 16: expected no more numbers",
    );
    for faces in ["3 0 1\n3 0 2 3", "3 0 1 2 3 0 2 3"] {
        assert!(
            read("a.ply", two.replace("4 0 1 2 3", faces)).unwrap_err().to_string().contains("cut short")
        );
    }
}
