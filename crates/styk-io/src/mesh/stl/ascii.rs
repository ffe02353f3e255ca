//! Text STL: any number of solids, with keywords in any case.

use crate::Cause;
use crate::assembly::{Groups, Model};
use crate::error::Fault;
use crate::mesh::builder::Builder;
use crate::source::Source;
use crate::text::{Lines, Words};

pub(super) fn read(source: Source) -> Result<Model, Fault> {
    let mut parser = Parser::default();
    let end = Lines::new(source.bytes()).for_each(|line| parser.line(Words(line.text)))?;
    match parser.within {
        Within::File => Ok(Model::Grouped(parser.mesh.finish()?, parser.solids)),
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
    mesh: Builder,
    solids: Groups,
    within: Within,
    corners: Vec<u32>,
}

impl Parser {
    fn line(&mut self, mut words: Words) -> Result<(), Cause> {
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

    fn in_file(&mut self, word: &[u8], words: &mut Words) -> Result<Within, Cause> {
        // Without a line break, the start of this solid passed for the name at the end of the last.
        if is(word, "facet") {
            self.solids.start(b"", self.mesh.triangle_count());
            return Ok(Within::Facet);
        }
        if !word.get(..5).is_some_and(|start| is(start, "solid")) {
            return Err(Cause::unexpected("`solid`", Some(word)));
        }
        let rest = words.0;
        skip_name(words);
        self.solids.start(&rest[..rest.len() - words.0.len()], self.mesh.triangle_count());
        Ok(Within::Solid)
    }

    fn in_facet(&mut self, word: &[u8], words: &mut Words) -> Result<Within, Cause> {
        if is(word, "vertex") {
            self.corners.push(self.mesh.welded_vertex(words.point()?)?);
        } else if is(word, "normal") {
            // Normals are not used, and those of thin triangles are often `nan` or `-1.#IND`.
            words.nth(2);
        } else if is_end_of("facet", word, words) {
            self.mesh.face(&self.corners)?;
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
