//! The elements of a URDF or SRDF file, with checks for what would otherwise be misread: xacro and misspellings.

use std::fmt::Display;
use std::ops::Deref;

use crate::error::Fault;
use crate::text::{Words, not_utf8, quoted};
use crate::{Cause, xml};

/// Early xacro files use these without a prefix.
const XACRO_ELEMENTS: &[&str] = &["include", "macro", "property"];

/// What these hold plays no part in collisions.
const UNREAD: &[&str] = &["visual", "inertial", "material", "gazebo", "transmission", "ros2_control"];

/// The first element of xacro that could stand for something that is read.
pub(super) fn first_xacro<'a>(element: &'a xml::Element<'a>) -> Option<&'a xml::Element<'a>> {
    element.children.iter().find_map(|child| match child.prefix() {
        Some("xacro") => Some(child),
        _ => first_xacro(Some(child).filter(|child| !UNREAD.contains(&child.name()))?),
    })
}

pub(super) fn check_root(root: &xml::Element) -> Result<(), Fault> {
    if let Some(it) =
        first_xacro(root).or(root.children.iter().find(|it| XACRO_ELEMENTS.contains(&it.name())))
    {
        return Err(it.fault(unexpanded(format_args!("the element {}", quoted(it.name().as_bytes())))));
    }
    // A missing quote, even in an element that is skipped, swallows the elements after it.
    root.descendants().flat_map(xml::Element::attributes).try_for_each(|attribute| attribute.map(drop))?;
    Err(root.fault(match root.name() {
        "robot" => return Ok(()),
        "sdf" => Cause::feature("SDFormat", "convert the model to URDF"),
        _ => Cause::invalid("the file must hold one `robot` element, as URDF and SRDF do, or `mujoco`"),
    }))
}

fn unexpanded(what: impl Display) -> Cause {
    Cause::invalid(format_args!(
        "{what} is unexpanded xacro; give the file a name that ends in .xacro, and its elements the prefix `xacro:`"
    ))
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a>(pub &'a xml::Element<'a>);

impl<'a> Deref for Element<'a> {
    type Target = xml::Element<'a>;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl<'a> Element<'a> {
    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.0.children.iter().map(Element)
    }

    /// Elements with a prefix or another name belong to other programs, unless they look like a misspelling.
    pub fn all(self, name: &'static str) -> Result<impl Iterator<Item = Self>, Fault> {
        let own = self.0.children.iter().filter(|child| child.prefix().is_none());
        own.clone().try_for_each(|child| child.check(check_spelling(child.name(), name)))?;
        Ok(own.filter(move |child| child.name() == name).map(Element))
    }

    /// A second one is refused, unless it only repeats the first.
    pub fn optional(self, name: &'static str) -> Result<Option<Self>, Fault> {
        let mut all = self.all(name)?;
        let first = all.next();
        let repeated = || Cause::invalid(format_args!("`{}` has a second `{name}`; keep one", self.name()));
        let differs =
            |other: &Self| !other.children.is_empty() || first.is_some_and(|it| !it.is_like(*other));
        all.find(differs).map_or(Ok(first), |second| Err(second.fault(repeated())))
    }

    fn is_like(self, other: Self) -> bool {
        self.children.is_empty() && self.attributes().flatten().eq(other.attributes().flatten())
    }

    pub fn one(self, name: &'static str) -> Result<Self, Fault> {
        self.optional(name)?.ok_or_else(|| self.lacks("element", name))
    }

    /// For elements on which a misspelt attribute would quietly leave a default.
    pub fn allow_keys(self, keys: &[&str]) -> Result<(), Fault> {
        self.attributes().flatten().find(|(key, _)| !keys.contains(key)).map_or(Ok(()), |(key, _)| {
            let key = quoted(key.as_bytes());
            Err(self.invalid(format_args!("has no attribute {key}; there are {}", keys.join(", "))))
        })
    }

    pub fn get(self, key: &str) -> Result<Option<String>, Fault> {
        let Some(value) = self.0.get(key)? else { return Ok(None) };
        if value.contains("${") || value.contains("$(") {
            return Err(self.fault(unexpanded(quoted(value.as_bytes()))));
        }
        Ok(Some(value.trim().into()))
    }

    /// Names refer to each other, so one that has lost a byte in decoding could be taken for another.
    pub fn require(self, key: &str) -> Result<String, Fault> {
        match self.get(key)?.ok_or_else(|| self.lacks("attribute", key))? {
            name if name.contains(char::REPLACEMENT_CHARACTER) => {
                Err(self.fault(not_utf8(&quoted(name.as_bytes()))))
            }
            name => Ok(name),
        }
    }

    pub fn numbers<const N: usize>(self, key: &str) -> Result<Option<[f64; N]>, Fault> {
        self.checked(key, f64::is_finite, "finite")
    }

    pub fn sizes<const N: usize>(self, key: &str) -> Result<[f64; N], Fault> {
        let sizes = self.checked(key, |size| size.is_finite() && size >= 0.0, "finite and not negative")?;
        sizes.ok_or_else(|| self.lacks("attribute", key))
    }

    /// One of these words.
    pub fn choice<T: Copy>(self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, Fault> {
        let Some(word) = self.get(key)? else { return Ok(None) };
        choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| Some(value)).ok_or_else(|| {
            let names = Vec::from_iter(choices.iter().map(|(name, _)| *name)).join(", ");
            self.invalid(format_args!(
                "has the `{key}` {}, but needs one of {names}",
                quoted(word.as_bytes())
            ))
        })
    }

    /// Any count of finite numbers.
    pub fn list(self, key: &str) -> Result<Vec<f64>, Fault> {
        let numbers = self.check(Words(self.require(key)?.as_bytes()).list(Words::number))?;
        match numbers.iter().all(|number| number.is_finite()) {
            true => Ok(numbers),
            false => Err(self.invalid(format_args!("has a `{key}` that is not finite"))),
        }
    }

    /// It may be infinite.
    pub fn limit(self, key: &str) -> Result<Option<f64>, Fault> {
        Ok(self.checked(key, |limit| !limit.is_nan(), "a number")?.map(|[limit]| limit))
    }

    fn checked<const N: usize>(
        self,
        key: &str,
        test: fn(f64) -> bool,
        need: &str,
    ) -> Result<Option<[f64; N]>, Fault> {
        let Some(text) = self.get(key)? else {
            self.check(self.attributes().flatten().try_for_each(|(found, _)| check_spelling(found, key)))?;
            return Ok(None);
        };
        let cause = match Words(text.as_bytes()).exactly() {
            Ok(numbers) if numbers.into_iter().all(test) => return Ok(Some(numbers)),
            Ok(_) => format!("{} must be {need}", quoted(text.as_bytes())),
            Err(cause) => cause.to_string(),
        };
        Err(self.fault(Cause::invalid(format_args!("`{key}` of `{}`: {cause}", self.name()))))
    }
}

/// Refuses a word that differs from `name`, but only in case or by one edit.
fn check_spelling(found: &str, name: &str) -> Result<(), Cause> {
    let is_near = || strsim::osa_distance(&found.to_ascii_lowercase(), name) <= 1;
    if found != name && found.len().abs_diff(name.len()) <= 1 && is_near() {
        return Err(Cause::invalid(format_args!("`{found}` must be written `{name}`")));
    }
    Ok(())
}
