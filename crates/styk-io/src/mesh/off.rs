//! Geomview's Object File Format.

use super::obj::without_comment;
use crate::Cause;
use crate::assembly::Model;
use crate::error::Fault;
use crate::mesh::builder::{Builder, corner};
use crate::source::Source;
use crate::text::{Lines, Words};

pub(crate) fn read(source: Source) -> Result<Model, Fault> {
    let mut parser = Parser::default();
    let end = Lines::new(source.bytes()).for_each(|line| parser.line(Words(without_comment(line.text))))?;
    let missing = match parser.counts[..] {
        [] | [_] => "the counts of vertices and faces",
        [vertices, ..] if parser.mesh.vertex_count() < vertices => "the last vertex that its header counts",
        [_, faces, ..] if parser.faces < faces => "the last face that its header counts",
        _ => return parser.mesh.finish().map(Model::from),
    };
    Err(Cause::Truncated(missing).at(end))
}

#[derive(Default)]
struct Parser {
    mesh: Builder,
    /// Vertices have a fourth number, which divides the others.
    homogeneous: bool,
    /// Vertices have a normal, a colour or texture coordinates too.
    has_extras: bool,
    /// How many numbers the first vertex has, if there are extras.
    width: Option<usize>,
    awaits_dimension: bool,
    /// The count of edges may be on the next line, or left out.
    awaits_edges: bool,
    /// Of vertices and faces, as far as they have been read.
    counts: Vec<usize>,
    faces: usize,
    corners: Vec<u32>,
}

impl Parser {
    fn line(&mut self, mut words: Words) -> Result<(), Cause> {
        if words.is_empty() {
            return Ok(());
        } else if std::mem::take(&mut self.awaits_edges) && words.clone().count() == 1 {
            return words.index().map(drop);
        }
        match self.counts[..] {
            [] | [_] => self.header(words),
            [vertices, ..] if self.mesh.vertex_count() < vertices => self.vertex(words),
            [_, faces, ..] if self.faces < faces => self.face(words),
            _ => Err(Cause::unexpected("no more faces than the header counts", words.next())),
        }
    }

    /// The keyword is optional, and ModelNet's files join it to the first count.
    fn header(&mut self, mut words: Words) -> Result<(), Cause> {
        let text = words.0.trim_ascii_start();
        if let Some(at) = text.windows(3).position(|three| three.eq_ignore_ascii_case(b"OFF")) {
            let prefix = &text[..at];
            if !prefix.iter().all(|letter| b"STCN4nstc".contains(letter)) {
                return Err(Cause::unexpected("`OFF`", words.next()));
            }
            (self.homogeneous, self.awaits_dimension) = (prefix.contains(&b'4'), prefix.contains(&b'n'));
            self.has_extras = prefix.iter().any(|letter| !b"4n".contains(letter));
            words = Words(&text[at + 3..]);
        }
        if words.clone().next() == Some(b"BINARY") {
            return Err(Cause::feature("binary OFF", "save the model as text OFF or as PLY"));
        }
        if !words.is_empty() && std::mem::take(&mut self.awaits_dimension) && words.index()? != 3 {
            return Err(Cause::feature("OFF of other than 3 dimensions", "give each vertex x, y and z"));
        }
        while !words.is_empty() && self.counts.len() < 2 {
            self.counts.push(words.index()?);
        }
        self.awaits_edges = self.counts.len() == 2 && words.is_empty();
        Ok(())
    }

    /// A normal, a colour and texture coordinates may follow.
    fn vertex(&mut self, mut words: Words) -> Result<(), Cause> {
        // OFF allows a line break anywhere, after which a normal or a colour would pass for a point.
        if let Some(width) = self.has_extras.then(|| words.clone().count())
            && *self.width.get_or_insert(width) != width
        {
            return Err(Cause::invalid("the vertices' lines differ in length; give each vertex one line"));
        }
        let point = words.point()?;
        let weight = if self.homogeneous { words.number()? } else { 1.0 };
        self.mesh.vertex(point.map(|x| x / weight)).map(drop)
    }

    /// A colour may follow.
    fn face(&mut self, mut words: Words) -> Result<(), Cause> {
        self.faces += 1;
        self.corners.clear();
        for _ in 0..words.index()? {
            self.corners.push(corner(words.index()?, self.mesh.vertex_count())?);
        }
        self.mesh.face_or_line(&self.corners)
    }
}
