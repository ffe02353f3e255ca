//! Finds the file that a URDF's address stands for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use percent_encoding::percent_decode_str;

use crate::Cause;

/// ROS looks for packages at any depth below a folder of its path. This looks in so many folders below each.
const MOST_FOLDERS_SEARCHED: usize = 2000;

pub(super) struct Packages<'a> {
    folder: &'a Path,
    given: &'a [PathBuf],
    /// The folders that may be each package, best first.
    known: HashMap<String, Vec<PathBuf>>,
}

impl<'a> Packages<'a> {
    pub fn new(urdf: &'a Path, given: &'a [PathBuf]) -> Self {
        let folder = urdf.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        Self { folder, given, known: HashMap::new() }
    }

    pub fn find(&mut self, address: &str) -> Result<PathBuf, Cause> {
        let missing = |advice: &str| {
            Cause::invalid(format_args!("the collision mesh `{address}` is missing: {advice}"))
        };
        match address.split_once("://") {
            Some(("package" | "model", rest)) => {
                let (package, inside) =
                    rest.trim_start_matches('/').split_once(['/', '\\']).unwrap_or((rest, ""));
                if !self.known.contains_key(package) {
                    self.known.insert(package.into(), self.folders_of(package));
                }
                let folders = &self.known[package];
                let found = folders.iter().find_map(|folder| file_in(folder, inside.trim_start_matches('/')));
                found.ok_or_else(|| match folders.first() {
                    Some(folder) => missing(&format!("the package is in {}, but has no such file", folder.display())),
                    None => missing(&format!(
                        "give the folder that holds `{package}` as the package path, or add it to ROS_PACKAGE_PATH"
                    )),
                })
            }
            Some(("file", path)) => file_in(self.folder, path).ok_or_else(|| missing("correct the path")),
            Some(_) => Err(missing("only files can be read, so fetch it and give its path")),
            None => file_in(self.folder, address)
                .ok_or_else(|| missing(&format!("a relative path starts from {}", self.folder.display()))),
        }
    }

    fn folders_of(&self, package: &str) -> Vec<PathBuf> {
        let listed = |name| Vec::from_iter(env::split_paths(&env::var_os(name).unwrap_or_default()));
        let (ros, ament) = (listed("ROS_PACKAGE_PATH"), listed("AMENT_PREFIX_PATH"));
        let is_given = |folder: &&PathBuf| !folder.as_os_str().is_empty();
        let searched = self
            .given
            .iter()
            .chain(ros.iter().filter(is_given))
            .filter_map(|root| search_below(root, package));
        let installed = ament.iter().filter(is_given).map(|prefix| prefix.join("share").join(package));
        let own = self.folder.canonicalize().unwrap_or_else(|_| self.folder.into());
        let above = own
            .ancestors()
            .map(|folder| if is_package(folder, package) { folder.into() } else { folder.join(package) });
        searched.chain(installed).chain(above).filter(|folder| folder.is_dir()).collect()
    }
}

/// The path as it is written, or else with its `%20`s decoded and its backslashes turned.
fn file_in(folder: &Path, path: &str) -> Option<PathBuf> {
    let decoded = percent_decode_str(path).decode_utf8_lossy().replace('\\', "/");
    [path, &decoded].into_iter().map(|path| folder.join(path)).find(|path| path.is_file())
}

/// Breadth first, in the order of the names.
fn search_below(root: &Path, package: &str) -> Option<PathBuf> {
    let (mut folders, mut next) = (vec![root.canonicalize().ok()?], 0);
    while let Some(folder) = folders.get(next).filter(|_| next < MOST_FOLDERS_SEARCHED).cloned() {
        if folder.join(package).is_dir() && !folder.join("package.xml").exists() {
            return Some(folder.join(package));
        } else if is_package(&folder, package) {
            return Some(folder);
        }
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let first_new = folders.len();
        folders.extend(visible.map(|entry| entry.path()).filter(|path| path.is_dir()));
        folders[first_new..].sort();
        next += 1;
    }
    None
}

/// By its name, or by its manifest, since a download is often unpacked under another.
fn is_package(folder: &Path, package: &str) -> bool {
    let manifest = || {
        let text =
            fs::read_to_string(Some(folder.join("package.xml")).filter(|path| path.is_file())?).ok()?;
        Some(text.split_once("<name>")?.1.split_once("</name>")?.0.trim() == package)
    };
    folder.file_name().is_some_and(|name| name == package) || manifest() == Some(true)
}
