//! A URDF or SRDF file as a tree of elements, which refuses what would be misread.

use std::fmt::Display;
use std::path::Path;

use crate::Cause;
use crate::error::Fault;
use crate::format::Source;
use crate::text::{self, Words, line_at, quoted};
use crate::xml::{Event, Xml};

/// Early xacro files use these without a prefix.
const XACRO_ELEMENTS: &[&str] = &["include", "macro", "property"];

pub(super) struct Document {
    text: String,
    /// The first stands for the file.
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    name: String,
    attributes: Vec<(String, String)>,
    children: Vec<usize>,
    offset: usize,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let text = text::decode_string(Source::open(path)?.into_vec()?)?;
        let (mut nodes, mut open) = (vec![Node::default()], Vec::new());
        Xml::new(&text).for_each(|event, offset| {
            match event {
                Event::Open(tag)
                    if tag.prefix() == Some("xacro")
                        || open.len() == 1 && XACRO_ELEMENTS.contains(&tag.name()) =>
                {
                    return Err(unexpanded(format_args!("the element {}", quoted(tag.name().as_bytes()))));
                }
                Event::Open(tag) => {
                    let (number, parent) = (nodes.len(), open.last().copied().unwrap_or(0));
                    nodes[parent].children.push(number);
                    // With a prefix it is another program's, but a shape such as `drake:capsule` is a shape.
                    let prefix = tag.prefix().filter(|_| nodes[parent].name != "geometry");
                    nodes.push(Node {
                        name: prefix.map_or_else(|| tag.name().into(), |it| format!("{it}:{}", tag.name())),
                        attributes: tag.owned_attributes()?,
                        children: Vec::new(),
                        offset,
                    });
                    open.push(number);
                }
                Event::Close => drop(open.pop()),
                Event::Text(_) => {}
            }
            Ok(())
        })?;
        Ok(Self { text, nodes })
    }

    pub fn robot(&self) -> Result<Element<'_>, Fault> {
        let file = Element { document: self, node: &self.nodes[0] };
        match Vec::from_iter(file.children())[..] {
            [robot] if robot.name() == "robot" => Ok(robot),
            [other] if matches!(other.name(), "sdf" | "mujoco") => {
                let format = if other.name() == "sdf" { "SDFormat" } else { "MJCF" };
                Err(other.locate(Cause::feature(format, "convert the model to URDF")))
            }
            _ => Err(Cause::invalid("the file must hold one `robot` element, as URDF and SRDF do").into()),
        }
    }
}

fn unexpanded(what: impl Display) -> Cause {
    Cause::invalid(format_args!(
        "{what} is unexpanded xacro; run `xacro FILE > robot.urdf` and give the result"
    ))
}

/// Whether it differs from `name`, but only in case or by one edit.
fn is_slip_for(found: &str, name: &str) -> bool {
    found != name
        && found.len().abs_diff(name.len()) <= 1
        && strsim::osa_distance(&found.to_ascii_lowercase(), name) <= 1
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    document: &'a Document,
    node: &'a Node,
}

impl<'a> Element<'a> {
    pub fn name(self) -> &'a str {
        &self.node.name
    }

    pub fn locate(self, cause: Cause) -> Fault {
        cause.at(line_at(self.document.text.as_bytes(), self.node.offset))
    }

    pub fn invalid(self, message: impl Display) -> Fault {
        self.locate(Cause::invalid(message))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children.iter().map(move |&child| Self { node: &self.document.nodes[child], ..self })
    }

    /// Other elements are other programs' business, unless they look like a slip for `name`.
    pub fn all(self, name: &'static str) -> Result<impl Iterator<Item = Self>, Fault> {
        match self.children().find(|child| is_slip_for(child.name(), name)) {
            Some(child) => Err(child.invalid(format_args!("`{}` must be written `{name}`", child.name()))),
            None => Ok(self.children().filter(move |child| child.name() == name)),
        }
    }

    pub fn optional(self, name: &'static str) -> Result<Option<Self>, Fault> {
        let mut all = self.all(name)?;
        match (all.next(), all.next()) {
            (_, Some(second)) => {
                Err(second.invalid(format_args!("`{}` has a second `{name}`; keep one", self.name())))
            }
            (first, None) => Ok(first),
        }
    }

    pub fn one(self, name: &'static str) -> Result<Self, Fault> {
        self.optional(name)?
            .ok_or_else(|| self.invalid(format_args!("`{}` lacks the element `{name}`", self.name())))
    }

    /// For elements on which a misspelt attribute would quietly leave a default.
    pub fn allow_keys(self, keys: &[&str]) -> Result<(), Fault> {
        self.node.attributes.iter().find(|(key, _)| !keys.contains(&&**key)).map_or(Ok(()), |(key, _)| {
            let (name, key) = (self.name(), quoted(key.as_bytes()));
            Err(self.invalid(format_args!("`{name}` has no attribute {key}; there are {}", keys.join(", "))))
        })
    }

    pub fn get(self, key: &str) -> Result<Option<&'a str>, Fault> {
        let mut values =
            self.node.attributes.iter().filter(|(name, _)| name == key).map(|(_, value)| value.trim());
        match (values.next(), values.next()) {
            (_, Some(_)) => {
                Err(self.invalid(format_args!("`{}` has the attribute `{key}` twice; keep one", self.name())))
            }
            (Some(value), _) if value.contains("${") || value.contains("$(") => {
                Err(self.locate(unexpanded(quoted(value.as_bytes()))))
            }
            (value, _) => Ok(value),
        }
    }

    pub fn require(self, key: &str) -> Result<&'a str, Fault> {
        self.get(key)?.ok_or_else(|| self.lacks(key))
    }

    pub fn numbers<const N: usize>(self, key: &str) -> Result<Option<[f64; N]>, Fault> {
        self.checked(key, f64::is_finite, "must be finite")
    }

    pub fn sizes<const N: usize>(self, key: &str) -> Result<[f64; N], Fault> {
        let sizes =
            self.checked(key, |size| size.is_finite() && size >= 0.0, "must be finite and not negative");
        sizes?.ok_or_else(|| self.lacks(key))
    }

    /// It may be infinite.
    pub fn limit(self, key: &str) -> Result<Option<f64>, Fault> {
        Ok(self.checked(key, |limit| !limit.is_nan(), "must be a number")?.map(|[limit]| limit))
    }

    fn checked<const N: usize>(
        self,
        key: &str,
        is_valid: fn(f64) -> bool,
        needs: &str,
    ) -> Result<Option<[f64; N]>, Fault> {
        let Some(text) = self.get(key)? else {
            let slip = self.node.attributes.iter().find(|(name, _)| is_slip_for(name, key));
            return slip.map_or(Ok(None), |(name, _)| {
                Err(self.invalid(format_args!("`{name}` must be written `{key}`")))
            });
        };
        let fault = |cause: &dyn Display| self.invalid(format_args!("`{key}` of `{}`: {cause}", self.name()));
        let numbers: [f64; N] = Words(text.as_bytes()).exactly().map_err(|cause| fault(&cause))?;
        match numbers.into_iter().all(is_valid) {
            true => Ok(Some(numbers)),
            false => Err(fault(&format_args!("{} {needs}", quoted(text.as_bytes())))),
        }
    }

    fn lacks(self, key: &str) -> Fault {
        self.invalid(format_args!("`{}` lacks the attribute `{key}`", self.name()))
    }
}
