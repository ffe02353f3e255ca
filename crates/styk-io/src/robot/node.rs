//! XML that is put together from several files, in which each element remembers where it came from.

use std::fmt::Write;
use std::rc::Rc;

use quick_xml::escape::escape;

use super::document::{Document, Source};
use crate::error::Fault;
use crate::limits::{EXPANSION, EXPANSION_DEPTH};
use crate::{Cause, Error, xml};

/// What an element counts as against [`EXPANSION`], beside its text.
const NODE_BYTES: usize = 256;

/// An element or, if it has no name, the text that is its one attribute's value.
#[derive(Clone)]
pub(super) struct Node {
    /// With its prefix.
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Rc<Node>>,
    pub source: Source,
}

impl Node {
    /// The root element.
    pub fn parse(document: &Rc<Document>) -> Result<Self, Error> {
        let root = xml::tree(&document.text).and_then(|root| Self::of(&root, document, 0));
        root.map_err(|fault| fault.in_file(&document.path))
    }

    fn of(element: &xml::Element, document: &Rc<Document>, depth: u64) -> Result<Self, Fault> {
        element.check(EXPANSION_DEPTH.check(depth))?;
        let source = Source { document: document.clone(), offset: element.offset };
        let text = |text: &str| {
            let attributes = vec![(String::new(), text.to_owned())];
            let node =
                || Self { name: String::new(), attributes, children: Vec::new(), source: source.clone() };
            (!text.trim().is_empty()).then(node).map(Rc::new)
        };
        let mut children = Vec::from_iter(text(&element.text));
        for child in &element.children {
            children.push(Rc::new(Self::of(child, document, depth + 1)?));
            children.extend(text(&child.tail));
        }
        let mut attributes = Vec::new();
        for attribute in element.attributes() {
            let (key, value) = attribute?;
            attributes.push((key.to_owned(), xml::unescaped(value).replace(['\t', '\r', '\n'], " ")));
        }
        let name = element.prefix().map_or(String::new(), |prefix| format!("{prefix}:")) + element.name();
        Ok(Self { name, attributes, children, source })
    }

    /// The same tag with nothing in it.
    pub fn emptied(&self) -> Self {
        Self { children: Vec::new(), ..self.clone() }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| &**value)
    }

    pub fn require(&self, key: &str) -> Result<&str, Cause> {
        self.get(key)
            .ok_or_else(|| Cause::invalid(format_args!("`{}` lacks the attribute `{key}`", self.name)))
    }

    pub fn elements(&self) -> impl Iterator<Item = &Rc<Self>> {
        self.children.iter().filter(|child| !child.name.is_empty())
    }

    /// What it counts as against [`EXPANSION`], without its children.
    pub fn bytes(&self) -> usize {
        NODE_BYTES
            + self.name.len()
            + self.attributes.iter().map(|(key, value)| 8 + key.len() + value.len()).sum::<usize>()
    }

    /// The text has each tag on a line of its own, and the document knows the source of each line.
    pub fn to_document(&self) -> Document {
        let mut document = Document::new(self.source.document.path.clone(), String::new());
        self.write(&mut document, 0);
        document
    }

    fn write(&self, document: &mut Document, depth: usize) {
        let line = |document: &mut Document, text: &str| {
            let _ = writeln!(document.text, "{:1$}{2}", "", 2 * depth, text.replace(['\r', '\n'], " "));
            document.sources.push(self.source.clone());
        };
        if self.name.is_empty() {
            return line(document, &escape(self.attributes[0].1.trim()));
        }
        let attributes = self.attributes.iter().map(|(key, value)| format!(" {key}=\"{}\"", escape(value)));
        let end = if self.children.is_empty() { "/" } else { "" };
        line(document, &format!("<{}{}{end}>", self.name, String::from_iter(attributes)));
        self.children.iter().for_each(|child| child.write(document, depth + 1));
        if !self.children.is_empty() {
            line(document, &format!("</{}>", self.name));
        }
    }
}

/// The work and the depth of an expansion so far, so that a file that swells or includes itself is soon refused.
#[derive(Default)]
pub(super) struct Meter {
    bytes: u64,
    depth: u64,
}

impl Meter {
    pub fn spend(&mut self, bytes: usize) -> Result<(), Cause> {
        self.bytes = self.bytes.saturating_add(bytes as u64);
        EXPANSION.check(self.bytes)
    }

    /// An error ends the expansion, so only success needs a matching [`Self::leave`].
    pub fn enter(&mut self) -> Result<(), Cause> {
        self.depth += 1;
        EXPANSION_DEPTH.check(self.depth)
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }
}
