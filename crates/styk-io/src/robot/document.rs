//! The text of a robot's file, with the name that errors give it.

use std::path::{Path, PathBuf};

use super::element::{Element, check_root};
use crate::error::Fault;
use crate::source::Source;
use crate::{Error, xml};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Input {
    File(PathBuf),
    Text { text: String, name: PathBuf },
}

impl Input {
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Text { name: path, .. } => path,
        }
    }
}

pub(super) struct Document {
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    pub fn read(input: &Input) -> Result<Self, Error> {
        match input {
            Input::File(path) => Self::open(path),
            Input::Text { text, name } => Ok(Self { path: name.clone(), text: text.clone() }),
        }
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        let read = || Ok(xml::decode(&Source::open(path)?.into_vec()?)?.into_owned());
        Ok(Self { path: path.into(), text: read().map_err(|fault: Fault| fault.in_file(path))? })
    }

    /// Parses a URDF or SRDF, and hands its `robot` element to `read`.
    pub fn with_robot<T>(&self, read: impl FnOnce(Element) -> Result<T, Fault>) -> Result<T, Error> {
        let parse = || {
            let root = xml::tree(&self.text)?;
            check_root(&root)?;
            read(Element(&root))
        };
        parse().map_err(|fault| fault.in_file(&self.path))
    }
}
