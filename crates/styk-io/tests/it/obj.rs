use crate::{assert_refused, read};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

#[test]
fn no_spelling_of_a_face_changes_it() {
    let faces = [
        "f 1 2 3 4",
        "f 1/1 2/2 3/3 4/4\n",
        "f 1//9 2//9 3//9 4//9 # top\n",
        "\tF\t-4/1/1  -3/1/1 -2/1/1 +4/1/1 \n",
        "f 1 2 \\\n 3\\ \n4\n",
        "# C:\\models\\\nf 1 2 3 4\n",
        "g folder\\\nf 1 2 3 4\n",
        "g one \\\n two\nl 1 2 \\\n3\np 1\nusemtl\ns off\nf 1 2 3 4\n",
    ];
    for face in faces {
        assert_eq!(
            read("a.obj", format!("{SQUARE}{face}")).unwrap().triangles,
            [[0, 1, 2], [0, 2, 3]],
            "{face}"
        );
    }
}

#[test]
fn colours_weights_and_number_spellings_leave_coordinates_alone() {
    let mesh = read("a.OBJ", "3 1\nv +1. .5 -2E-1 1\nv 1.5D+02 0.1 1e30 0.2 0.3 0.4\nv 7 8 9.# top\nf 1 2 3")
        .unwrap();
    assert_eq!(mesh.vertices, [[1.0, 0.5, -0.2], [150.0, 0.1, 1e30], [7.0, 8.0, 9.0]]);
}

#[test]
fn negative_indices_count_from_their_own_line_and_positive_ones_may_look_ahead() {
    let mesh = read("a.obj", format!("f 8 7 6\n{SQUARE}f -1 -2 -3\n{SQUARE}f -1 -2 -3\n")).unwrap();
    assert_eq!(mesh.triangles, [[7, 6, 5], [3, 2, 1], [7, 6, 5]]);
}

#[test]
fn bad_lines_are_named_not_skipped() {
    let faults = [
        ("f 1 2 5", "vertex index 5 is out of range: there are 4 vertices"),
        ("f 0 1 2", "vertex index 0 is out of range"),
        ("f 1 2 -5", "vertex index -5 is out of range"),
        ("f 1 2 4294967297", "vertex index 4294967297 is out of range"),
        ("f 1 2 99999999999999999999", "expected a vertex index"),
        ("f 1 2 3.5", "expected a vertex index, found `3.5`"),
        ("f 1 2", "a face needs at least 3 corners"),
        ("f 1 2 3 \\", "the file is cut short"),
        ("v 1 2", "expected a number, found the end of the line"),
        ("v 1 2 3 v 4 5 6", "expected a number, found `v`"),
        ("v 1 2 -1.#IND", "expected a number"),
        ("v 1 2 1.#J", "expected a number"),
        ("v 1 nan 3", "coordinate NaN is not a finite number"),
        ("v 1 1e999 3", "coordinate inf is not"),
        ("v 1 -2e30 3", "coordinate -2e30 is not a finite number within ±1e30"),
        ("v 1,5 2,5 3,5", "`1,5` has a comma"),
        ("surf 0 1 0 1 1 2 3 4", "free-form surfaces (NURBS) are not supported"),
        ("call other.obj", "`call` statements"),
        ("4 2", "expected an OBJ statement"),
        ("\x1b[2J", "expected an OBJ statement such as `v` or `f`, or a `#` comment, found `\\u{1b}[2J`"),
    ];
    for (line, cause) in faults {
        assert_refused("a.obj", format!("{SQUARE}f 1 2 3\n{line}\n"), &format!("line 6: {cause}"));
    }
}

#[test]
fn a_file_without_a_surface_is_not_an_empty_mesh() {
    assert_refused("a.obj", "", "the file is empty");
    assert_refused("a.obj", format!("{SQUARE}l 1 2\n"), "the file has no faces");
    assert_refused("a.obj", "version https://git-lfs.github.com/spec/v1\n", "this is a Git LFS pointer");
    assert_refused("a.igs", "S      1", "IGES is not supported; it holds curved surfaces");
    assert_refused("a.xyz", "0 0 0", "the format `xyz` is not supported");
    let missing = styk_io::read_mesh("no/such.obj").unwrap_err();
    assert!(missing.to_string().starts_with("no/such.obj: cannot read the file"), "{missing}");
}
