//! Text STL: any number of solids, with keywords in any case.

use std::ops::Range;

use crate::Cause;
use crate::assembly::{Groups, Model};
use crate::error::Fault;
use crate::limits::are_in_range;
use crate::mesh::pieces::{self, Parse, Plain, next_line, plain_point, skip_blanks};
use crate::mesh::weld::{Mark, Patch, Welded};
use crate::source::Source;
use crate::text::{Line, Words};

/// About the length of a facet's text.
const FACET_BYTES: usize = 250;

pub(super) fn read(source: Source) -> Result<Model, Fault> {
    let mut parser = Parser {
        welded: Welded::for_triangles((source.length / FACET_BYTES as u64) as usize),
        ..Parser::default()
    };
    let end = pieces::parse(&source, &mut parser)?;
    match parser.within {
        Within::File => Ok(Model::Grouped(parser.welded.mesh.finish()?, parser.solids)),
        Within::Solid | Within::Facet => Err(Cause::Truncated("`endsolid`").at(end)),
    }
}

#[derive(Clone, Copy, Default)]
enum Within {
    #[default]
    File,
    Solid,
    Facet,
}

#[derive(Default)]
struct Parser {
    welded: Welded,
    solids: Groups,
    within: Within,
    corners: Vec<u32>,
}

impl Parse for Parser {
    type Plain = Patch;

    fn take(&mut self, patch: &mut Patch, run: Range<Mark>) -> Result<bool, Cause> {
        match self.within {
            Within::Solid => self.welded.join(patch, run).map(|()| true),
            Within::File | Within::Facet => Ok(false),
        }
    }

    fn line(&mut self, line: Line) -> Result<(), Cause> {
        let mut words = Words(line.text);
        // Comments are no part of STL, but people add them.
        while let Some(word) = words.next().filter(|word| !word.starts_with(b"#")) {
            self.within = match self.within {
                Within::File => self.in_file(word, &mut words),
                Within::Solid => in_solid(word, &mut words),
                Within::Facet => self.in_facet(word, &mut words),
            }?;
        }
        Ok(())
    }
}

impl Parser {
    fn in_file(&mut self, word: &[u8], words: &mut Words) -> Result<Within, Cause> {
        // Without a line break, the start of this solid passed for the name at the end of the last.
        if is(word, "facet") {
            self.solids.start(b"", self.welded.mesh.triangle_count());
            return Ok(Within::Facet);
        }
        if !word.get(..5).is_some_and(|start| is(start, "solid")) {
            return Err(Cause::unexpected("`solid`", Some(word)));
        }
        let rest = words.0;
        skip_name(words);
        self.solids.start(&rest[..rest.len() - words.0.len()], self.welded.mesh.triangle_count());
        Ok(Within::Solid)
    }

    fn in_facet(&mut self, word: &[u8], words: &mut Words) -> Result<Within, Cause> {
        if is(word, "vertex") {
            self.corners.push(self.welded.vertex(words.point()?)?);
        } else if is(word, "normal") {
            // Normals are not used, and those of thin triangles are often `nan` or `-1.#IND`.
            words.nth(2);
        } else if is_end_of("facet", word, words) {
            self.welded.mesh.face(&self.corners)?;
            self.corners.clear();
            return Ok(Within::Solid);
        } else {
            // A second loop is another outline, which must not be joined to the first.
            let opens_loop = self.corners.is_empty() && (is(word, "outer") || is(word, "loop"));
            if !opens_loop && !is_end_of("loop", word, words) {
                return Err(Cause::unexpected("`vertex`, `endloop` or `endfacet`", Some(word)));
            }
        }
        Ok(Within::Facet)
    }
}

/// Whole facets of seven lines, in lower case.
impl Plain for Patch {
    type Mark = Mark;

    fn start(&mut self, bytes: usize) {
        self.empty_for(2 * bytes / FACET_BYTES);
    }

    fn scan<'a>(&mut self, mut text: &'a [u8]) -> (u64, &'a [u8]) {
        let mut lines = 0;
        while let Some((corners, rest)) = plain_facet(text) {
            self.triangle(corners);
            (lines, text) = (lines + 7, rest);
        }
        (lines, text)
    }

    fn mark(&self) -> Mark {
        Patch::mark(self)
    }
}

#[inline(always)]
fn plain_facet(text: &[u8]) -> Option<([[f64; 3]; 3], &[u8])> {
    let mut text = skip_blanks(text).strip_prefix(b"facet normal")?;
    plain_point(&mut text)?;
    text = next_line(skip_blanks(next_line(text)?).strip_prefix(b"outer loop")?)?;
    let mut corners = [[0.0; 3]; 3];
    for corner in &mut corners {
        text = skip_blanks(text).strip_prefix(b"vertex")?;
        *corner = plain_point(&mut text)?;
        text = next_line(text)?;
    }
    text = next_line(skip_blanks(text).strip_prefix(b"endloop")?)?;
    are_in_range(&corners).then_some((corners, next_line(skip_blanks(text).strip_prefix(b"endfacet")?)?))
}

fn in_solid(word: &[u8], words: &mut Words) -> Result<Within, Cause> {
    if is(word, "facet") {
        Ok(Within::Facet)
    } else if is_end_of("solid", word, words) {
        skip_name(words);
        Ok(Within::File)
    } else if is(word, "color") {
        skip_name(words);
        Ok(Within::Solid)
    } else {
        Err(Cause::unexpected("`facet` or `endsolid`", Some(word)))
    }
}

/// A name runs to the end of its line, unless the file goes on without line breaks.
fn skip_name(words: &mut Words) {
    loop {
        let mut ahead = words.clone();
        match ahead.next() {
            Some(word) if !(is(word, "facet") && ahead.next().is_some_and(|next| is(next, "normal"))) => {
                words.next();
            }
            _ => return,
        }
    }
}

/// Whether `word` is, say, `endloop`, or is `end` with `loop` to follow, which is then taken.
fn is_end_of(block: &str, word: &[u8], words: &mut Words) -> bool {
    let Some((_, rest)) = word.split_at_checked(3).filter(|(start, _)| is(start, "end")) else {
        return false;
    };
    if rest.is_empty() && words.clone().next().is_some_and(|next| is(next, block)) {
        return words.next().is_some();
    }
    is(rest, block)
}

fn is(word: &[u8], keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword.as_bytes())
}
