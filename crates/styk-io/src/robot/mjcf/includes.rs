//! Replaces each `include` with what its file holds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::robot::document::Document;
use crate::robot::folder_of;
use crate::robot::node::{Meter, Node};
use crate::{Cause, Error};

pub(in crate::robot) fn with_includes(document: &Rc<Document>) -> Result<Rc<Document>, Error> {
    let root = Node::parse(document)?;
    let mut includes =
        Includes { folder: folder_of(&document.path), seen: HashSet::new(), meter: Meter::default() };
    let mut whole = root.emptied();
    includes.fill(&root, &mut whole)?;
    Ok(if includes.seen.is_empty() { document.clone() } else { Rc::new(whole.to_document()) })
}

struct Includes<'a> {
    /// That of the main file.
    folder: &'a Path,
    seen: HashSet<PathBuf>,
    meter: Meter,
}

impl Includes<'_> {
    fn fill(&mut self, node: &Node, out: &mut Node) -> Result<(), Error> {
        self.meter.enter().map_err(|cause| node.source.error(cause))?;
        for child in node.elements() {
            if child.name == "include" {
                let path = self.find(child).map_err(|cause| child.source.error(cause))?;
                self.fill(&Node::parse(&Rc::new(Document::open(&path)?))?, out)?;
            } else {
                let mut copy = child.emptied();
                self.fill(child, &mut copy)?;
                out.children.push(Rc::new(copy));
            }
        }
        self.meter.leave();
        Ok(())
    }

    /// As in MuJoCo, a file is included at most once, so a model cannot swell.
    fn find(&mut self, include: &Node) -> Result<PathBuf, Cause> {
        let name = include.require("file")?;
        let folders = [self.folder, folder_of(&include.source.document.path)];
        let path = super::first_file(name, folders.map(|folder| folder.join(name)))?;
        match self.seen.insert(path.canonicalize().map_err(Cause::invalid)?) {
            true => Ok(path),
            false => Err(Cause::invalid(format_args!("the file `{name}` is included a second time"))),
        }
    }
}
