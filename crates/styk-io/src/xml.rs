//! XML as a tree or as a stream of elements, with a bound on its depth and no entities of its own.
//!
//! The tree is built here from the events of `quick-xml`, which 3MF needs anyway, because `roxmltree` refuses real
//! files: Bullet's `wheel.urdf`, which has a line before its declaration, and any file with an undeclared prefix,
//! `--` in a comment or a bare `&`.

use std::borrow::Cow;
use std::fmt::Display;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use crate::error::Fault;
use crate::text::{self, Words, line_at, quoted, whole_number};
use crate::{Cause, limits};

/// The text, in the encoding of its byte-order mark, or else of its declaration, or else UTF-8.
pub(crate) fn decode(bytes: &[u8]) -> std::io::Result<Cow<'_, str>> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    let declared = match Reader::from_str(head.trim_start()).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoding().and_then(Result::ok).map(Cow::into_owned),
        _ => None,
    };
    // A declaration that can be read as ASCII is not in UTF-16, though .NET writes that it is.
    let encoding = declared.and_then(|label| Encoding::for_label(label.as_bytes()));
    text::decode(bytes, encoding.map_or(UTF_8, Encoding::output_encoding))
}

/// The root element, with all that is in it.
pub(crate) fn tree(file: &str) -> Result<Element<'_>, Fault> {
    let root = parse(file, true, |_, _| Ok(()))?;
    root.ok_or_else(|| Cause::invalid("the file has no XML element").into())
}

/// Hands each element to `visit` as it opens, with its depth and without its contents. The root has depth 0.
pub(crate) fn stream(
    file: &str,
    visit: impl FnMut(&Element, usize) -> Result<(), Fault>,
) -> Result<(), Fault> {
    parse(file, false, visit).map(drop)
}

fn parse<'a>(
    file: &'a str,
    keeps_contents: bool,
    mut visit: impl FnMut(&Element, usize) -> Result<(), Fault>,
) -> Result<Option<Element<'a>>, Fault> {
    let mut reader = Reader::from_str(file);
    reader.config_mut().expand_empty_elements = true;
    // Exporters put file names in their comments as they are.
    reader.config_mut().allow_dangling_amp = true;
    let (mut open, mut root) = (Vec::<Element>::new(), None);
    loop {
        let offset = reader.buffer_position() as usize;
        let locate = |cause: Cause| cause.at(line_at(file.as_bytes(), offset));
        let text = match reader.read_event().map_err(|error| locate(malformed(error)))? {
            Event::Start(_) if root.is_some() => {
                return Err(locate(Cause::invalid("the file holds more than one XML document")));
            }
            Event::Start(tag) => {
                limits::DEPTH.check(open.len() as u64 + 1).map_err(locate)?;
                let element = Element {
                    tag,
                    file,
                    offset,
                    bytes: 0,
                    text: "".into(),
                    tail: "".into(),
                    children: Vec::new(),
                };
                visit(&element, open.len()).map_err(|fault| fault.or_at(line_at(file.as_bytes(), offset)))?;
                open.push(element);
                continue;
            }
            Event::End(_) => {
                let closed = open.pop().map(|element| Element { bytes: offset - element.offset, ..element });
                match open.last_mut() {
                    Some(parent) => parent.children.extend(closed.filter(|_| keeps_contents)),
                    None => root = closed,
                }
                continue;
            }
            Event::Text(text) => text.into_inner(),
            Event::CData(text) => text.into_inner(),
            Event::GeneralRef(name) => unescaped(format!("&{};", &*name).into()),
            Event::DocType(text) if text.contains("<!ENTITY") || text.contains("<!ATTLIST") => {
                let advice = "export the model again, or remove the DOCTYPE";
                return Err(locate(Cause::feature("defining XML entities or attributes", advice)));
            }
            Event::Eof if open.is_empty() => return Ok(root),
            Event::Eof => return Err(locate(Cause::Truncated("its last closing tag"))),
            _ => continue,
        };
        if let Some(owner) = open.last_mut().filter(|_| keeps_contents) {
            *owner.children.last_mut().map_or(&mut owner.text, |child| &mut child.tail) += text;
        }
    }
}

fn malformed(error: impl Display) -> Cause {
    // The parser's messages repeat the names of tags, however long.
    Cause::invalid(format_args!("the XML is damaged or cut short: {:.160}", error.to_string()))
}

/// A bare `&` in a name stands for itself.
pub(crate) fn unescaped(text: Cow<'_, str>) -> Cow<'_, str> {
    match escape::unescape(&text) {
        Ok(Cow::Owned(changed)) => changed.into(),
        _ => text,
    }
}

/// An element's name is taken without its prefix. An attribute with a prefix is an extension's own.
pub(crate) struct Element<'a> {
    tag: BytesStart<'a>,
    file: &'a str,
    /// Where it starts in the file, which also tells it from every other element.
    pub(crate) offset: usize,
    /// Its length in the file, which bounds the work of reading it.
    pub(crate) bytes: usize,
    /// The text before its first child.
    pub(crate) text: Cow<'a, str>,
    /// The text between its end and the next tag.
    pub(crate) tail: Cow<'a, str>,
    pub(crate) children: Vec<Self>,
}

impl Element<'_> {
    pub(crate) fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub(crate) fn prefix(&self) -> Option<&str> {
        self.tag.name().prefix().map(|prefix| prefix.into_inner())
    }

    pub(crate) fn words(&self) -> Words<'_> {
        Words(self.text.as_bytes())
    }

    pub(crate) fn fault(&self, cause: Cause) -> Fault {
        cause.at(line_at(self.file.as_bytes(), self.offset))
    }

    pub(crate) fn check<T>(&self, result: Result<T, Cause>) -> Result<T, Fault> {
        result.map_err(|cause| self.fault(cause))
    }

    /// A fault whose message is the element's name and then `rest`.
    pub(crate) fn invalid(&self, rest: impl Display) -> Fault {
        self.fault(Cause::invalid(format_args!("{} {rest}", quoted(self.name().as_bytes()))))
    }

    pub(crate) fn lacks(&self, kind: &str, name: &str) -> Fault {
        self.invalid(format_args!("lacks the {kind} `{name}`"))
    }

    pub(crate) fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name() == name)
    }

    pub(crate) fn first(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    pub(crate) fn child(&self, name: &str) -> Result<&Self, Fault> {
        self.first(name).ok_or_else(|| self.lacks("element", name))
    }

    /// This element and all within it, in file order.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || stack.pop().inspect(|element| stack.extend(element.children.iter().rev())))
    }

    /// The keys and values as they are written.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = Result<(&str, Cow<'_, str>), Fault>> {
        let mut attributes = self.tag.attributes();
        // The parser's check for repeats allocates for every tag, so only the keys that are read are checked.
        attributes.with_checks(false);
        attributes.map(|item| self.check(item.map(|it| (it.key.into_inner(), it.value)).map_err(malformed)))
    }

    /// The value of the one attribute whose key `matches`.
    pub(crate) fn find(&self, matches: impl Fn(&str) -> bool) -> Result<Option<Cow<'_, str>>, Fault> {
        let mut found = None;
        for attribute in self.attributes() {
            let (key, value) = attribute?;
            if matches(key) && found.replace(value).is_some() {
                return Err(self.repeats(key));
            }
        }
        Ok(found.map(unescaped))
    }

    pub(crate) fn get(&self, key: &str) -> Result<Option<Cow<'_, str>>, Fault> {
        self.find(|name| name == key)
    }

    pub(crate) fn require(&self, key: &str) -> Result<Cow<'_, str>, Fault> {
        self.get(key)?.ok_or_else(|| self.lacks("attribute", key))
    }

    pub(crate) fn number(&self, key: &str) -> Result<Option<f64>, Fault> {
        self.get(key)?.map(|value| self.parse_number(&value)).transpose()
    }

    pub(crate) fn count(&self, key: &str) -> Result<Option<usize>, Fault> {
        self.check(self.number(key)?.map(whole_number).transpose())
    }

    /// Several required numbers, in one pass over the tag.
    pub(crate) fn numbers<const N: usize>(&self, keys: [&str; N]) -> Result<[f64; N], Fault> {
        let mut found = [None; N];
        for attribute in self.attributes() {
            let (name, value) = attribute?;
            if let Some(slot) = keys.iter().position(|&key| key == name)
                && found[slot].replace(self.parse_number(&value)?).is_some()
            {
                return Err(self.repeats(name));
            }
        }
        match found.iter().position(Option::is_none) {
            Some(slot) => Err(self.lacks("attribute", keys[slot])),
            None => Ok(found.map(Option::unwrap_or_default)),
        }
    }

    fn parse_number(&self, text: &str) -> Result<f64, Fault> {
        self.check(Words(text.as_bytes()).exactly().map(|[number]| number))
    }

    fn repeats(&self, key: &str) -> Fault {
        self.invalid(format_args!("has the attribute {} twice; keep one", quoted(key.as_bytes())))
    }
}
