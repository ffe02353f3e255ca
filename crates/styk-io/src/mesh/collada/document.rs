//! A COLLADA file as a tree of elements that can be found by their ids.

use std::borrow::Cow;
use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::Cause;
use crate::error::Fault;
use crate::text::{Words, line_at, quoted, whole_number};
use crate::xml::{Event, Tag, Xml};

pub(super) struct Document<'a> {
    text: &'a str,
    /// In file order.
    entries: Vec<Entry<'a>>,
    /// By name and id, since exporters give a node and its geometry one id. `None` if there are several.
    ids: HashMap<(String, String), Option<usize>>,
}

struct Entry<'a> {
    tag: Tag<'a>,
    offset: usize,
    end: usize,
    text: Cow<'a, str>,
    parent: Option<usize>,
    children: Vec<usize>,
}

impl<'a> Document<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Fault> {
        let mut document = Self { text, entries: Vec::new(), ids: HashMap::new() };
        let mut open: Vec<usize> = Vec::new();
        Xml::new(text).for_each(|event, offset| {
            match (event, open.last().copied()) {
                (Event::Open(tag), parent) => open.push(document.add(tag, offset, parent)?),
                (Event::Close, _) => {
                    open.pop().into_iter().for_each(|done| document.entries[done].end = offset)
                }
                (Event::Text(text), Some(owner)) => document.entries[owner].add_text(text),
                (Event::Text(_), None) => {}
            }
            Ok(())
        })?;
        Ok(document)
    }

    fn add(&mut self, tag: Tag<'a>, offset: usize, parent: Option<usize>) -> Result<usize, Cause> {
        let index = self.entries.len();
        if let Some(id) = tag.get("id")? {
            let slot = self.ids.entry((tag.name().into(), id.into()));
            slot.and_modify(|found| *found = None).or_insert(Some(index));
        }
        match parent {
            Some(parent) => self.entries[parent].children.push(index),
            None if index > 0 => return Err(Cause::invalid("the file holds more than one XML document")),
            None => {}
        }
        self.entries.push(Entry { tag, offset, end: offset, text: "".into(), parent, children: Vec::new() });
        Ok(index)
    }

    pub(super) fn elements(&'a self) -> impl Iterator<Item = Element<'a>> {
        (0..self.entries.len()).map(|index| Element { document: self, index })
    }
}

impl<'a> Entry<'a> {
    fn add_text(&mut self, text: Cow<'a, str>) {
        if self.text.is_empty() {
            self.text = text;
        } else if self.children.is_empty() {
            self.text.to_mut().push_str(&text);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    document: &'a Document<'a>,
    pub(super) index: usize,
}

impl<'a> Element<'a> {
    fn entry(self) -> &'a Entry<'a> {
        &self.document.entries[self.index]
    }

    pub(super) fn name(self) -> &'a str {
        self.entry().tag.name()
    }

    /// Its length in the file, which bounds the work of reading it.
    pub(super) fn bytes(self) -> usize {
        self.entry().end - self.entry().offset
    }

    pub(super) fn fault(self, cause: Cause) -> Fault {
        cause.at(line_at(self.document.text.as_bytes(), self.entry().offset))
    }

    pub(super) fn check<T>(self, result: Result<T, Cause>) -> Result<T, Fault> {
        result.map_err(|cause| self.fault(cause))
    }

    pub(super) fn parent(self) -> Option<Self> {
        self.entry().parent.map(|index| Self { index, ..self })
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.entry().children.iter().map(move |&index| Self { index, ..self })
    }

    pub(super) fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub(super) fn first(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    pub(super) fn child(self, name: &str) -> Result<Self, Fault> {
        self.first(name).ok_or_else(|| self.lacks(name))
    }

    /// The `input` child with this semantic.
    pub(super) fn input(self, semantic: &str) -> Result<Self, Fault> {
        for input in self.all("input") {
            if input.get("semantic")?.is_some_and(|found| found == semantic) {
                return Ok(input);
            }
        }
        Err(self.lacks(semantic))
    }

    fn lacks(self, name: &str) -> Fault {
        self.fault(Cause::invalid(format_args!("`{}` lacks its `{name}`", self.name())))
    }

    pub(super) fn get(self, key: &str) -> Result<Option<Cow<'a, str>>, Fault> {
        self.check(self.entry().tag.get(key))
    }

    pub(super) fn number(self, key: &str) -> Result<Option<f64>, Fault> {
        self.check(self.entry().tag.number(key))
    }

    pub(super) fn count(self, key: &str) -> Result<Option<usize>, Fault> {
        self.check(self.number(key)?.map(whole_number).transpose())
    }

    pub(super) fn words(self) -> Words<'a> {
        Words(self.entry().text.as_bytes())
    }

    pub(super) fn list<T>(self, read: impl Fn(&mut Words<'a>) -> Result<T, Cause>) -> Result<Vec<T>, Fault> {
        let mut words = self.words();
        self.check(std::iter::from_fn(|| (!words.is_empty()).then(|| read(&mut words))).collect())
    }

    /// The element with one of these names at an address, or `Some(None)` if there are several.
    pub(super) fn look_up(self, url: &str, names: &[&str]) -> Option<Option<Self>> {
        let id = url.trim().strip_prefix('#').unwrap_or(url);
        let find = |id: &str| names.iter().find_map(|&name| self.document.ids.get(&(name.into(), id.into())));
        let found = find(id).or_else(|| find(&percent_decode_str(id).decode_utf8_lossy()))?;
        Some(found.map(|index| Self { index, ..self }))
    }

    /// The element, with one of these names, that the attribute `key` points to.
    pub(super) fn follow(self, key: &str, names: &[&str]) -> Result<Self, Fault> {
        let url = self.check(self.entry().tag.require(key))?;
        let (name, shown) = (names[0], quoted(url.as_bytes()));
        Err(self.fault(match self.look_up(&url, names) {
            Some(Some(element)) => return Ok(element),
            Some(None) => Cause::invalid(format_args!("more than one {name} has the id {shown}")),
            None if url.find('#').is_some_and(|at| at > 0) => Cause::feature(
                format!("the reference {shown} to another file"),
                "export the model as one file",
            ),
            None => Cause::invalid(format_args!("no {name} has the id {shown}")),
        }))
    }
}
