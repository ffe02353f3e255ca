//! The text of a robot's file, with the name that errors give it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::element::Element;
use crate::error::Fault;
use crate::text::line_at;
use crate::{Cause, Error, Place, source, xml};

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

/// A place in a file as its author wrote it.
#[derive(Clone)]
pub(super) struct Source {
    pub document: Rc<Document>,
    pub offset: usize,
}

impl Source {
    pub fn error(&self, cause: Cause) -> Error {
        cause.at(line_at(self.document.text.as_bytes(), self.offset)).in_file(&self.document.path)
    }
}

pub(super) struct Document {
    pub path: PathBuf,
    pub text: String,
    /// By line, if the text was put together from other files.
    pub sources: Vec<Source>,
}

impl Document {
    pub fn new(path: PathBuf, text: String) -> Self {
        Self { path, text, sources: Vec::new() }
    }

    pub fn read(input: &Input) -> Result<Self, Error> {
        match input {
            Input::File(path) => Self::open(path),
            Input::Text { text, name } => {
                Ok(Self::new(name.clone(), text.trim_start_matches('\u{FEFF}').into()))
            }
        }
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        let read = || Ok(xml::decode(&source::Source::open(path)?.whole_text()?.into_vec()?)?.into_owned());
        Ok(Self::new(path.into(), read().map_err(|fault: Fault| fault.in_file(path))?))
    }

    /// Parses the text and hands its root to `read`. An error names the file and line that the author wrote.
    pub fn with_root<T>(&self, read: impl FnOnce(Element) -> Result<T, Fault>) -> Result<T, Error> {
        xml::tree(&self.text).and_then(|root| read(Element(&root))).map_err(|fault| {
            let error = fault.in_file(&self.path);
            match error.place.and_then(|place| self.source_at(place)) {
                Some(source) => source.error(error.cause),
                None => error,
            }
        })
    }

    /// The file that an element of this document came from.
    pub fn file_of(&self, element: Element) -> &Path {
        let source = self.source_at(line_at(self.text.as_bytes(), element.offset));
        source.map_or(&self.path, |source| &source.document.path)
    }

    fn source_at(&self, place: Place) -> Option<&Source> {
        if let Place::Line(line) = place { self.sources.get(line as usize - 1) } else { None }
    }
}
