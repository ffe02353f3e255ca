use std::io::{self, Read};

use styk_io::text::Lines;

use crate::{assembly, assert_says, names, read, with_file};

fn utf16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect())
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect()
}

fn as_saved_elsewhere(text: &str) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for line_end in ["\n", "\r\n", "\r"] {
        let text = text.replace('\n', line_end);
        let marked = format!("\u{FEFF}{text}");
        forms.extend(utf16(&marked).into_iter().chain([text.into_bytes(), marked.into_bytes()]));
    }
    forms
}

#[test]
fn encodings_and_line_ends_do_not_change_a_mesh() {
    let obj = "v 0 0 0\n# pièce 𝛑\nv 1 0 0\nv 0 1 0\nf 1 2 \\\n3\n";
    for (name, text) in [
        ("a.obj", obj),
        ("a.stl", &crate::stl::text_square()),
        ("a.ply", crate::ply::SQUARE),
        ("a.off", crate::off::SQUARE),
        ("a.dae", &crate::collada::triangle_under("")),
        ("a.gltf", &format!("{:#}", crate::gltf::square())),
    ] {
        let clean = read(name, text).unwrap();
        for form in as_saved_elsewhere(text).into_iter().chain([latin1(text)]) {
            assert_eq!(read(name, form).unwrap(), clean);
        }
        utf16(text).iter().for_each(|form| assert_says(name, form, "UTF-16 without a byte-order mark"));
    }
}

#[test]
fn names_that_differ_only_in_a_code_page_are_two_parts() {
    for letter in '\u{A1}'..'\u{FF}' {
        let obj = |key| format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{key} a{letter}\nf 1 2 3\n{key} aÿ\nf 3 2 1\n");
        let solid = |letter| {
            format!("solid a{letter}\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid\n")
        };
        for (name, text) in [("a.obj", obj("g")), ("a.obj", obj("o")), ("a.stl", solid(letter) + &solid('ÿ'))]
        {
            let parts = assembly(name, latin1(&text));
            assert_eq!(names(&parts), ["a\u{FFFD} #1", "a\u{FFFD} #2"]);
            assert_eq!(parts.geometries, assembly(name, text).geometries);
        }
    }
}

#[test]
fn xml_is_read_in_the_encoding_that_it_declares() {
    let robot =
        "<!-- è -- & --><robot><link name='è'/><link name='é'/><gazebo><sensor:camera/></gazebo></robot>";
    let links = |bytes: Vec<u8>| {
        let robot = with_file("r.urdf", bytes, |path| styk_io::Urdf::new(path).read());
        robot
            .map(|it| Vec::from_iter(it.links.into_iter().map(|link| link.name)))
            .map_err(|it| it.to_string())
    };
    let declared = |encoding| format!("\n<?xml version='1.0' encoding='{encoding}'?>{robot}");
    for bytes in
        [latin1(&declared("ISO-8859-1")), latin1(&declared("windows-1252")), declared("utf-16").into()]
    {
        assert_eq!(links(bytes).unwrap(), ["è", "é"]);
    }
    assert!(links(latin1(robot)).unwrap_err().contains("line 1: `\u{FFFD}` is not valid UTF-8"));

    let sources = "<source id='è'/><source id='é'>";
    let collada =
        crate::collada::triangle_under("").replace("<source id=\"s\">", sources).replace("#s", "#é");
    assert_says("a.dae", latin1(&collada), "the id `\u{FFFD}` is not valid UTF-8");
    let declared = latin1(&collada.replace("?>", " encoding='latin1'?>"));
    assert_eq!(read("a.dae", declared).unwrap(), read("a.dae", collada).unwrap());
}

#[test]
fn a_file_of_names_must_be_valid_in_its_encoding() {
    let read = |bytes| with_file("a.json", bytes, |path| styk_io::text::read_to_string(&path));
    assert!(read(latin1("a\nè")).unwrap_err().to_string().contains("line 2: this line is not valid UTF-8"));
    for form in as_saved_elsewhere("è\u{FFFD}\n\x1A") {
        assert_eq!(read(form).unwrap(), "è\u{FFFD}");
    }
}

/// Gives one byte a read, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

#[test]
fn reads_that_split_a_character_or_a_line_end_lose_nothing() {
    for form in as_saved_elsewhere("a𝛑\n\nè\nlast") {
        let mut lines = Lines::new(Trickle(&form));
        for (number, text) in (1..).zip(["a𝛑", "", "è", "last"]) {
            let line = lines.next_line().unwrap().unwrap();
            assert_eq!((line.number, line.text), (number, text.as_bytes()));
        }
        assert!(lines.next_line().unwrap().is_none());
    }
}

#[test]
fn an_endless_line_is_refused() {
    let error = Lines::new(io::repeat(b'x')).next_line().unwrap_err();
    assert_eq!(error.to_string(), "line 1 is longer than 256 MiB");
}
