//! The zip archive around a 3MF model.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::error::Fault;
use crate::limits::{self, Budget};
use crate::source::Source;
use crate::xml::{self, Element};
use crate::zipped::{self, damaged};
use crate::{Cause, text};

const RELATIONSHIPS: &str = "_rels/.rels";
const USUAL_ROOT: &str = "3D/3dmodel.model";

pub(super) struct Package {
    archive: ZipArchive<BufReader<File>>,
    /// By [`canonical`] name.
    entries: HashMap<String, usize>,
    budget: Budget,
    unpacked: u64,
}

impl Package {
    pub(super) fn open(source: Source) -> Result<Self, Cause> {
        let budget = Budget::for_unpacking(source.length);
        let archive = ZipArchive::new(BufReader::new(source.into_file())).map_err(damaged)?;
        let names = archive.file_names_raw().map(|name| canonical(&String::from_utf8_lossy(name)));
        let entries: HashMap<_, _> = names.zip(0..).collect();
        if archive.has_duplicate_names() || entries.len() < archive.len() {
            return Err(Cause::invalid("two entries of the zip archive have the same name"));
        }
        Ok(Self { entries, archive, budget, unpacked: 0 })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.entries.contains_key(&canonical(name))
    }

    /// The name of the model that holds the build.
    pub(super) fn root(&mut self) -> Result<String, Cause> {
        let mut root = USUAL_ROOT.to_owned();
        if self.has(RELATIONSHIPS) {
            self.read_tree(RELATIONSHIPS, |all| {
                for relationship in all.descendants() {
                    if relationship.get("Type")?.is_some_and(|kind| kind.ends_with("/3dmodel")) {
                        root = relationship.require("Target")?.into();
                    }
                }
                Ok(())
            })?;
        }
        Ok(root)
    }

    /// The memory of the tree counts as unpacked bytes.
    pub(super) fn read_tree<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&Element) -> Result<T, Fault>,
    ) -> Result<T, Cause> {
        self.read_text(name, |text, budget| {
            budget.spend(text.matches('<').count() * size_of::<Element>())?;
            read(&xml::tree(text)?)
        })
    }

    pub(super) fn read_text<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&str, &mut Budget) -> Result<T, Fault>,
    ) -> Result<T, Cause> {
        let Some(&entry) = self.entries.get(&canonical(name)) else {
            return Err(Cause::invalid(format_args!("the package lacks {}", text::quoted(name.as_bytes()))));
        };
        self.unpack(entry)
            .and_then(|bytes| read(&xml::decode(&bytes)?, &mut self.budget))
            .map_err(|fault| fault.in_included(name.trim_start_matches('/')))
    }

    fn unpack(&mut self, entry: usize) -> Result<Vec<u8>, Fault> {
        Ok(zipped::unpack(&mut self.archive, entry, |size| {
            self.unpacked = self.unpacked.saturating_add(size);
            limits::LOADED_BYTES.check(self.unpacked)?;
            self.budget.spend(size as usize)
        })?)
    }
}

/// Part names are URIs from the top of the package, in any letter case.
pub(super) fn canonical(name: &str) -> String {
    let name = percent_decode_str(name).decode_utf8_lossy().replace('\\', "/");
    name.trim_start_matches("./").trim_start_matches('/').to_lowercase()
}
