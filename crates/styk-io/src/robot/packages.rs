//! Finds the file that an address in a robot's files stands for. Packages are looked up as ROS does it.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use percent_encoding::percent_decode_str;

use super::document::Document;
use crate::{Cause, xml};

/// ROS looks for packages at any depth below a folder of its path. This looks in so many folders below each.
const MOST_FOLDERS_SEARCHED: usize = 20_000;

/// A file of one of these names hides its folder from the build tools.
const IGNORE_MARKS: [&str; 3] = ["COLCON_IGNORE", "CATKIN_IGNORE", "AMENT_IGNORE"];

/// A folder, and the name that its manifest gives it.
struct Folder {
    path: PathBuf,
    package: Option<String>,
}

pub(super) struct Packages<'a> {
    /// That of the robot's file.
    pub folder: &'a Path,
    given: &'a [PathBuf],
    /// The folders below a root, to some depth.
    crawled: RefCell<HashMap<(PathBuf, usize), Vec<Folder>>>,
}

/// One step of the look-up.
enum Place {
    /// Packages at or below a root, to some depth, and those that colcon has installed there.
    Workspace(PathBuf, usize),
    /// Folders there with the package's name and no manifest, as in a copy of only the meshes.
    Plain(PathBuf, usize),
    /// A folder directly in a root that has the package's name, though its manifest gives another.
    Misnamed(PathBuf),
}

impl<'a> Packages<'a> {
    pub fn new(folder: &'a Path, given: &'a [PathBuf]) -> Self {
        Self { folder, given, crawled: RefCell::default() }
    }

    /// A relative path starts from `start`.
    pub fn find(&self, address: &str, start: &Path) -> Result<PathBuf, Cause> {
        let missing =
            |advice: &str| Cause::invalid(format_args!("the file `{address}` is missing: {advice}"));
        match address.split_once("://") {
            Some(("package" | "model", rest)) => {
                let (package, inside) =
                    rest.trim_start_matches('/').split_once(['/', '\\']).unwrap_or((rest, ""));
                self.in_package(package, inside.trim_start_matches('/'))?.map_err(|advice| missing(&advice))
            }
            Some(("file", path)) => entry_in(start, path).ok_or_else(|| missing("correct the path")),
            Some(_) => Err(missing("only files can be read, so fetch it and give its path")),
            None => entry_in(start, address)
                .ok_or_else(|| missing(&format!("a relative path starts from {}", start.display()))),
        }
    }

    /// The file, or else advice. The first place that has a package with a manifest decides, even if it lacks the file.
    fn in_package(&self, package: &str, inside: &str) -> Result<Result<PathBuf, String>, Cause> {
        let own = self.folder.canonicalize().unwrap_or_else(|_| self.folder.into());
        let mut lacking = None;
        let places = self.places(&own);
        for (index, place) in places.iter().enumerate() {
            let mut folders = self.folders_in(place, package);
            if let Some(at) = folders.iter().position(|folder| own.starts_with(folder)) {
                folders = vec![folders.swap_remove(at)];
            }
            let files = Vec::from_iter(folders.iter().filter_map(|folder| entry_in(folder, inside)));
            if let Some((first, others)) = files.split_first() {
                others.iter().try_for_each(|other| check_same(package, first, other))?;
                if self.is_guess(place, &folders[0], &own) {
                    let later = places[index..].iter().filter(|it| matches!(it, Place::Workspace(..)));
                    let real = later.map(|it| self.folders_in(it, package)).find(|it| !it.is_empty());
                    for other in real.iter().flatten().filter_map(|folder| entry_in(folder, inside)) {
                        check_same(package, first, &other)?;
                    }
                }
                return Ok(Ok(first.clone()));
            } else if matches!(place, Place::Workspace(..)) && !folders.is_empty() {
                lacking = folders.into_iter().next();
                break;
            }
            lacking = lacking.or(folders.into_iter().next());
        }
        Ok(Err(match lacking {
            Some(folder) => format!("the package is in {}, but has no such file", folder.display()),
            None => format!(
                "give the folder that holds `{package}` as the package path, or add it to ROS_PACKAGE_PATH"
            ),
        }))
    }

    /// Best first.
    fn places(&self, own: &Path) -> Vec<Place> {
        let listed = |name| {
            let folders = env::var_os(name).unwrap_or_default();
            Vec::from_iter(env::split_paths(&folders).filter(|folder| !folder.as_os_str().is_empty()))
        };
        let (ros, ament) = (listed("ROS_PACKAGE_PATH"), listed("AMENT_PREFIX_PATH"));
        let shares = Vec::from_iter(ament.iter().map(|prefix| prefix.join("share")));
        let mut places = Vec::new();
        for root in self.given {
            places.extend([Place::Workspace(root.clone(), usize::MAX), Place::Plain(root.clone(), 1)]);
        }
        places.extend(ros.iter().map(|root| Place::Workspace(root.clone(), usize::MAX)));
        places.extend(shares.iter().map(|root| Place::Workspace(root.clone(), 1)));
        // All that is in a workspace's `src` belongs together.
        let depth = |folder: &Path| if folder.ends_with("src") { usize::MAX } else { 1 };
        let above = || own.ancestors().map(Path::to_path_buf);
        places.extend(above().map(|root| Place::Workspace(root, 0)));
        places.extend(self.given.iter().chain(&ros).map(|root| Place::Plain(root.clone(), usize::MAX)));
        places.extend(shares.iter().map(|root| Place::Plain(root.clone(), 1)));
        for root in above() {
            places.extend([Place::Workspace(root.clone(), depth(&root)), Place::Plain(root, 1)]);
        }
        let roots = self.given.iter().cloned().chain(ros).chain(shares).chain(above());
        places.extend(roots.map(Place::Misnamed));
        places
    }

    /// Whether ROS would pass over a folder: it is plain, not given, and not the one of the robot's file. A folder
    /// round the robot's own package is only a repository.
    fn is_guess(&self, place: &Place, folder: &Path, own: &Path) -> bool {
        let Place::Plain(root, depth) = place else { return false };
        let is_given = *depth == 1 && self.given.contains(root);
        let mut between = own.ancestors().take_while(|it| it.starts_with(folder));
        !is_given && (!own.starts_with(folder) || between.any(|it| package_name(it).is_some()))
    }

    fn folders_in(&self, place: &Place, package: &str) -> Vec<PathBuf> {
        let directly_in =
            |root: &Path| root.join(package).canonicalize().ok().filter(|it| it.is_dir() && !is_ignored(it));
        let (root, depth) = match place {
            Place::Workspace(root, depth) | Place::Plain(root, depth) => (root, depth),
            Place::Misnamed(root) => return Vec::from_iter(directly_in(root)),
        };
        let mut crawled = self.crawled.borrow_mut();
        let below = crawled.entry((root.clone(), *depth)).or_insert_with(|| crawl(root, *depth));
        if let Place::Plain(..) = place {
            let named = below.iter().filter(|it| it.package.is_none() && it.path.ends_with(package));
            let direct = directly_in(root).filter(|it| package_name(it).is_none_or(|name| name == package));
            return direct.into_iter().chain(named.map(|it| it.path.clone())).collect();
        }
        let sources = below.iter().filter(|it| it.package.as_deref() == Some(package));
        // Colcon marks `install` as ignored, and gives each package a prefix of its own unless told to merge them.
        let prefixes = [root.clone(), root.join("install")].into_iter().flat_map(|it| [it.join(package), it]);
        let installed = prefixes.filter_map(|prefix| prefix.join("share").join(package).canonicalize().ok());
        let installed = installed.filter(|it| *depth > 0 && package_name(it).as_deref() == Some(package));
        sources.map(|it| it.path.clone()).chain(installed).collect()
    }
}

fn check_same(package: &str, first: &Path, other: &Path) -> Result<(), Cause> {
    if first == other || (first.is_file() && other.is_file() && fs::read(first).ok() == fs::read(other).ok())
    {
        return Ok(());
    }
    Err(Cause::invalid(format_args!(
        "there are two packages `{package}`, and {} differs from {}; give the right one as the package path",
        first.display(),
        other.display()
    )))
}

/// The path as it is written, or else with its `%20`s decoded and its backslashes turned.
fn entry_in(folder: &Path, path: &str) -> Option<PathBuf> {
    let decoded = percent_decode_str(path).decode_utf8_lossy().replace('\\', "/");
    [path, &decoded].into_iter().map(|path| folder.join(path)).find(|path| path.exists())
}

/// Breadth first, in the order of the names. Hidden and ignored folders are left out, and packages are not entered.
fn crawl(root: &Path, depth: usize) -> Vec<Folder> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut level = vec![root.to_path_buf()];
    for reached in 0..=depth {
        let mut next = Vec::new();
        for path in level.iter().take(MOST_FOLDERS_SEARCHED.saturating_sub(found.len())) {
            let Some(real) = path.canonicalize().ok().filter(|real| seen.insert(real.clone())) else {
                continue;
            };
            let package = package_name(&real);
            if package.is_none() && reached < depth {
                next.extend(subfolders(&real));
            }
            // A plain folder goes by the name of its link.
            found.push(Folder {
                path: if package.is_some() || reached == 0 { real } else { path.clone() },
                package,
            });
        }
        if next.is_empty() {
            break;
        }
        level = next;
    }
    found
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut folders = Vec::from_iter(visible.map(|it| it.path()).filter(|it| it.is_dir() && !is_ignored(it)));
    folders.sort();
    folders
}

fn is_ignored(folder: &Path) -> bool {
    IGNORE_MARKS.iter().any(|mark| folder.join(mark).exists())
}

/// The name in the folder's manifest, since a clone or a download often has another.
fn package_name(folder: &Path) -> Option<String> {
    let manifest = Document::open(&folder.join("package.xml")).ok()?;
    let root = xml::tree(&manifest.text).ok()?;
    Some(String::from_utf8_lossy(root.first("name")?.words().next()?).into_owned())
}
