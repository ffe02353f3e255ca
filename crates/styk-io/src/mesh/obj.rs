//! Wavefront OBJ. The crates that read it split a face as a fan, which is wrong for a concave one.

use std::collections::HashMap;
use std::ops::Range;

use styk_kernel::math::simd::{Simd, vectorized};

use crate::assembly::{Groups, Model};
use crate::error::Fault;
use crate::mesh::builder::{Builder, Mark};
use crate::mesh::pieces::{self, Parse, Plain, next_line, plain_number, plain_point, skip_blanks};
use crate::source::Source;
use crate::text::{Line, ShortLine, Words, leading_digits};
use crate::{Cause, Place};

/// Statements that hold no surface. Any other unknown word might hide one, so it is an error.
const IGNORED: &[&[&str]] = &[
    // Texture coordinates, normals, and the colours, weights and tags that some exporters add.
    &["vt", "vn", "vp", "vc", "vw", "t"],
    // Smoothing, materials and display.
    &["s", "mg", "usemtl", "mtllib", "usemap", "maplib"],
    &["lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "ctech", "stech"],
    // Points, lines and curves.
    &["p", "l", "curv", "curv2", "cstype", "deg", "bmat", "step", "parm", "sp", "end"],
];

pub(crate) fn read(source: Source) -> Result<Model, Fault> {
    let mut parser = Parser::default();
    let end = pieces::parse(&source, &mut parser)?;
    if !parser.unfinished.is_empty() {
        return Err(Cause::Truncated("the line that `\\` promises").at(end));
    }
    parser.finish()
}

#[derive(Default)]
struct Parser {
    mesh: Builder,
    objects: Groups,
    groups: Groups,
    /// The groups started since the last vertex, by the bytes of their names, which may be in any code page.
    open_groups: HashMap<Vec<u8>, usize>,
    corners: Vec<u32>,
    /// A vertex or face whose lines so far have ended in a backslash.
    unfinished: Vec<u8>,
    /// The line before was an ignored statement that ended in a backslash.
    in_ignored: bool,
    /// Each index beyond the vertices read and higher than any such before it, with its line.
    forward_references: Vec<(i64, u64)>,
}

impl Parse for Parser {
    type Plain = PlainLines;

    fn take(&mut self, plain: &mut PlainLines, run: Range<(Mark, u32)>) -> Result<bool, Cause> {
        let (marks, highest) = (run.start.0..run.end.0, run.end.1 as usize);
        let vertices = Builder::vertices_in(&marks);
        // A reference forward must be noted with its line.
        if !self.unfinished.is_empty() || highest > self.mesh.vertex_count() + vertices {
            return Ok(false);
        }
        if vertices > 0 {
            self.close_groups();
        }
        self.in_ignored = false;
        self.mesh.append(&plain.mesh, marks).map(|()| true)
    }

    fn line(&mut self, Line { number, text, .. }: Line) -> Result<(), Cause> {
        let text = without_comment(text).trim_ascii();
        let (text, continues) = text.strip_suffix(b"\\").map_or((text, false), |text| (text, true));
        // A name may end in a backslash too, and must not swallow the vertex or face after it.
        let joins = continues && matches!(Words(text).next(), Some(b"v" | b"V" | b"f" | b"F" | b"fo"));
        if self.unfinished.is_empty() && !joins {
            self.statement(text, number)?;
            self.in_ignored = continues;
            return Ok(());
        }
        self.unfinished.extend(text.iter().chain(b" "));
        if continues {
            return Ok(());
        }
        self.in_ignored = false;
        let whole = std::mem::take(&mut self.unfinished);
        self.statement(&whole, number)
    }
}

impl Parser {
    fn statement(&mut self, text: &[u8], line: u64) -> Result<(), Cause> {
        let mut words = Words(text);
        match words.next() {
            None => Ok(()),
            Some(b"v" | b"V") => self.vertex(words),
            Some(b"f" | b"F" | b"fo") => self.face(words, line),
            Some(b"o" | b"O") => {
                self.objects.start(words.0, self.mesh.triangle_count());
                Ok(())
            }
            Some(b"g" | b"G") => {
                self.group(words.0.trim_ascii());
                Ok(())
            }
            Some(b"surf" | b"bsp" | b"bzp" | b"cdp") => Err(Cause::Unsupported("free-form surfaces (NURBS)")),
            Some(b"call") => Err(Cause::Unsupported("`call` statements, which include other files,")),
            Some(word) if is_ignored(word) => Ok(()),
            Some(_) if self.in_ignored || (self.mesh.vertex_count() == 0 && is_two_counts(text)) => Ok(()),
            word => Err(Cause::unexpected("an OBJ statement such as `v` or `f`, or a `#` comment", word)),
        }
    }

    /// A name that returns after new vertices is another body: CAD programs call them all `Body1`.
    fn group(&mut self, name: &[u8]) {
        let first = self.mesh.triangle_count();
        match self.open_groups.get(name) {
            Some(&group) => self.groups.resume(group, first),
            None => drop(self.open_groups.insert(name.to_vec(), self.groups.start(name, first))),
        }
    }

    fn close_groups(&mut self) {
        if !self.open_groups.is_empty() {
            self.open_groups = HashMap::new();
        }
    }

    fn vertex(&mut self, mut words: Words) -> Result<(), Cause> {
        self.close_groups();
        self.mesh.vertex(words.point()?)?;
        // A weight or a colour may follow.
        while !words.is_empty() {
            words.number()?;
        }
        Ok(())
    }

    fn face(&mut self, words: Words, line: u64) -> Result<(), Cause> {
        self.corners.clear();
        for word in words {
            let index = vertex_index(word).ok_or_else(|| Cause::unexpected("a vertex index", Some(word)))?;
            let corner = self.resolve(index, line)?;
            self.corners.push(corner);
        }
        self.mesh.face(&self.corners)
    }

    /// Indices count from 1, or back from the last vertex read if they are negative.
    fn resolve(&mut self, index: i64, line: u64) -> Result<u32, Cause> {
        let vertices = self.mesh.vertex_count();
        if index > vertices as i64 && self.forward_references.last().is_none_or(|&(last, _)| index > last) {
            self.forward_references.push((index, line));
        }
        let from_zero = if index < 0 { vertices as i64 + index } else { index - 1 };
        u32::try_from(from_zero).map_err(|_| Cause::IndexOutOfRange { index, vertices })
    }

    fn finish(self) -> Result<Model, Fault> {
        let vertices = self.mesh.vertex_count();
        match self.forward_references.iter().find(|&&(index, _)| index > vertices as i64) {
            Some(&(index, line)) => Err(Cause::IndexOutOfRange { index, vertices }.at(Place::Line(line))),
            None => {
                let parts = if self.objects.is_empty() { self.groups } else { self.objects };
                Ok(Model::Grouped(self.mesh.finish()?, parts))
            }
        }
    }
}

/// Vertices, faces of positive indices, normals and texture coordinates, with no comment.
#[derive(Default)]
struct PlainLines {
    mesh: Builder,
    highest_index: u32,
    corners: Vec<u32>,
}

impl Plain for PlainLines {
    type Mark = (Mark, u32);

    fn start(&mut self, _: usize) {
        self.mesh.clear();
        self.highest_index = 0;
    }

    fn scan<'a>(&mut self, text: &'a [u8]) -> (u64, &'a [u8]) {
        vectorized!(simd => self.lines(simd, text))
    }

    fn mark(&self) -> Self::Mark {
        (self.mesh.mark(), self.highest_index)
    }
}

impl PlainLines {
    #[inline(always)]
    fn lines<'a>(&mut self, simd: impl Simd, mut text: &'a [u8]) -> (u64, &'a [u8]) {
        let mut lines = 0;
        loop {
            text = match self.short_line(simd, text) {
                Some(rest) => rest,
                None => match self.line(text) {
                    Some(rest) => rest,
                    None => return (lines, text),
                },
            };
            lines += 1;
        }
    }

    /// A triangle, or a vertex of three decimals, with single spaces.
    #[inline(always)]
    fn short_line<'a>(&mut self, simd: impl Simd, text: &'a [u8]) -> Option<&'a [u8]> {
        let [keyword @ (b'f' | b'v'), rest @ ..] = text else { return None };
        let mut line = ShortLine::new(simd, rest)?;
        if *keyword == b'v' {
            let (point, end) = (line.point()?, line.end()?);
            self.mesh.vertex(point).ok()?;
            return rest.get(end..);
        }
        let ([a, b, c], end) = (line.indices()?, line.end()?);
        self.mesh.triangle([a.checked_sub(1)?, b.checked_sub(1)?, c.checked_sub(1)?]);
        self.highest_index = self.highest_index.max(a.max(b).max(c));
        rest.get(end..)
    }

    /// Adds nothing unless the whole line is plain.
    #[inline(never)]
    fn line<'a>(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        match text {
            [b'f', rest @ ..] => self.face(rest),
            [b'v', b'n' | b't', b' ', rest @ ..] => {
                next_line(&rest[memchr::memchr3(b'\n', b'\r', b'\\', rest)?..])
            }
            [b'v', rest @ ..] => self.vertex(rest),
            _ => None,
        }
    }

    #[inline(always)]
    fn vertex<'a>(&mut self, mut text: &'a [u8]) -> Option<&'a [u8]> {
        let point = plain_point(&mut text)?;
        loop {
            match next_line(text) {
                Some(rest) => return self.mesh.vertex(point).ok().map(|_| rest),
                None => _ = plain_number(&mut text)?,
            }
        }
    }

    #[inline(always)]
    fn face<'a>(&mut self, mut text: &'a [u8]) -> Option<&'a [u8]> {
        let [a, b, c] = [plain_corner(&mut text)?, plain_corner(&mut text)?, plain_corner(&mut text)?];
        self.highest_index = self.highest_index.max(a.max(b).max(c) + 1);
        if let Some(rest) = next_line(text) {
            self.mesh.triangle([a, b, c]);
            return Some(rest);
        }
        self.corners.clear();
        self.corners.extend([a, b, c]);
        loop {
            if let Some(rest) = next_line(text) {
                return self.mesh.face(&self.corners).ok().map(|()| rest);
            }
            let corner = plain_corner(&mut text)?;
            self.highest_index = self.highest_index.max(corner + 1);
            self.corners.push(corner);
        }
    }
}

/// Takes blanks and a corner, and gives its vertex from 0. The caller sees to it that blanks or a line end follow.
#[inline(always)]
fn plain_corner(text: &mut &[u8]) -> Option<u32> {
    let [b' ', rest @ ..] = *text else { return None };
    let mut rest = skip_blanks(rest);
    let (index, length) = leading_digits(rest.first_chunk()?);
    rest = &rest[length..];
    while let [b'/', after @ ..] = rest {
        rest = &after[leading_digits(after.first_chunk()?).1..];
    }
    *text = rest;
    (index as u32).checked_sub(1)
}

/// The `#` in `1.#INF`, which is how Windows writes infinity, starts no comment, nor one in a name.
pub(crate) fn without_comment(text: &[u8]) -> &[u8] {
    if matches!(text, [b'o' | b'g', b' ', ..]) {
        return &text[..memchr::memmem::find(text, b" # ").unwrap_or(text.len())];
    }
    let is_in_number =
        |at: usize| text[..at].ends_with(b".") && text.get(at + 1).is_some_and(u8::is_ascii_alphabetic);
    let start = memchr::memchr_iter(b'#', text).find(|&at| !is_in_number(at));
    &text[..start.unwrap_or(text.len())]
}

/// The `v` of `v`, `v/vt`, `v//vn` or `v/vt/vn`.
fn vertex_index(word: &[u8]) -> Option<i64> {
    let (sign, digits) = match word {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] => (1, rest),
        _ => (1, word),
    };
    let (mut index, mut length) = (0_i64, 0);
    while let Some(digit @ b'0'..=b'9') = digits.get(length) {
        index = index.checked_mul(10)?.checked_add(i64::from(digit - b'0'))?;
        length += 1;
    }
    (length > 0 && matches!(digits.get(length), None | Some(b'/'))).then_some(sign * index)
}

/// The models that come with FCL and PQP start with their numbers of vertices and faces.
fn is_two_counts(text: &[u8]) -> bool {
    Words(text).count() == 2 && Words(text).all(|word| word.iter().all(u8::is_ascii_digit))
}

fn is_ignored(word: &[u8]) -> bool {
    IGNORED.iter().copied().flatten().any(|name| word.eq_ignore_ascii_case(name.as_bytes()))
}
