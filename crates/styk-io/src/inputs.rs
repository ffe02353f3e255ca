//! The files that the user names, with folders listed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::format::is_cad_file;
use crate::text::listed;
use crate::{Cause, Error, Result};

/// How many skipped files a note names.
const NAMED_SKIPS: usize = 3;

/// Where one set is checked against another, a part meets only those of other sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    First,
    Second,
    /// A file that is in both sets is a side of its own, with this number.
    Both(usize),
}

#[derive(Debug)]
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    /// What its parts are named after. It is unique, and absent if the file was given alone.
    label: Option<String>,
    pub(crate) side: Side,
    /// Whether it was found in a folder.
    is_listed: bool,
}

impl Input {
    /// Whether it is named as a JSON scene.
    pub(crate) fn is_scene(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    }

    /// How many bytes at the start of the `name` of one of its parts are its label and a slash.
    pub(crate) fn label_length(&self, name: &str) -> usize {
        self.label.as_ref().filter(|label| label.len() < name.len()).map_or(0, |label| label.len() + 1)
    }

    /// The name of one of several parts, after the label.
    pub(crate) fn within(&self, name: String) -> String {
        match &self.label {
            Some(label) => format!("{label}/{name}"),
            None => name,
        }
    }

    /// The names of its parts among those of the other files.
    pub(crate) fn labelled(&self, names: Vec<String>) -> impl Iterator<Item = String> {
        let is_single = names.len() == 1 && !self.is_scene();
        names.into_iter().map(move |name| match &self.label {
            Some(label) if is_single => label.clone(),
            _ => self.within(name),
        })
    }
}

/// Mesh files and JSON scenes, each once.
#[derive(Debug, Default)]
pub struct Inputs {
    /// In the order given, with the files of a folder sorted.
    pub(crate) files: Vec<Input>,
    /// The files and folders as the user named them.
    pub(crate) sources: Vec<String>,
    /// Whether one set is checked against another.
    pub(crate) has_sides: bool,
    /// The files in folders that are not meshes.
    skipped: Vec<PathBuf>,
}

impl Inputs {
    /// Lists the folders among `paths`, and among the set that they are checked `against`, which may be empty.
    pub fn list<P: AsRef<Path>>(paths: &[P], against: &[P]) -> Result<Self> {
        let sources = paths.iter().chain(against).map(|path| path.as_ref().display().to_string()).collect();
        let mut inputs = Self { sources, has_sides: !against.is_empty(), ..Self::default() };
        for (paths, side) in [(paths, Side::First), (against, Side::Second)] {
            paths.iter().try_for_each(|path| inputs.add(path.as_ref(), side))?;
        }
        inputs.drop_repeats();
        if let ([path], [], [file]) = (paths, against, &mut inputs.files[..])
            && !path.as_ref().is_dir()
        {
            file.label = None;
        }
        inputs.tell_labels_apart();
        Ok(inputs)
    }

    /// The path of each file.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().map(|file| &file.path)
    }

    /// Names the files in folders that were skipped.
    pub(crate) fn note(&self) -> Option<String> {
        let names = Vec::from_iter(self.skipped.iter().map(|path| path.to_string_lossy()));
        (!names.is_empty()).then(|| format!("skipped, as not mesh files: {}", listed(&names, NAMED_SKIPS)))
    }

    fn add(&mut self, path: &Path, side: Side) -> Result<()> {
        let input = |path: PathBuf, name: &Path, is_listed| {
            let steps =
                Vec::from_iter(name.with_extension("").iter().map(|it| it.to_string_lossy().into_owned()));
            Input { path, label: Some(steps.join("/")), side, is_listed }
        };
        if !path.is_dir() {
            self.files.push(input(path.into(), path.file_name().unwrap_or_default().as_ref(), false));
            return Ok(());
        }
        let (meshes, others) = models_and_others(files_under(path)?);
        refuse_unread_models(&meshes, &others)?;
        if meshes.is_empty() {
            let formats = "OBJ, STL, PLY, OFF, glTF, COLLADA, 3MF, STEP or IFC";
            return Err(Error::invalid_file(path, format_args!("the folder has no {formats} file")));
        }
        self.files
            .extend(meshes.iter().map(|it| input(it.clone(), it.strip_prefix(path).unwrap_or(it), true)));
        self.skipped.extend(others);
        Ok(())
    }

    /// A file counts once, and by name rather than in a folder.
    fn drop_repeats(&mut self) {
        let identity = |file: &Input| file.path.canonicalize().unwrap_or_else(|_| file.path.clone());
        let paths = Vec::from_iter(self.files.iter().map(identity));
        let (mut named, mut sides) = (HashSet::new(), HashMap::new());
        for (number, (file, path)) in self.files.iter().zip(&paths).enumerate() {
            named.extend((!file.is_listed).then_some(path));
            let side = sides.entry(path).or_insert(file.side);
            if *side != file.side {
                *side = Side::Both(number);
            }
        }
        let mut seen = HashSet::new();
        for (file, path) in std::mem::take(&mut self.files).into_iter().zip(&paths) {
            if !(file.is_listed && named.contains(path)) && seen.insert(path) {
                self.files.push(Input { side: sides[path], ..file });
            }
        }
    }

    fn tell_labels_apart(&mut self) {
        let mut counts = HashMap::<_, usize>::new();
        self.files.iter().for_each(|file| *counts.entry(file.label.clone()).or_default() += 1);
        for file in self.files.iter_mut().filter(|file| counts[&file.label] > 1) {
            file.label = Some(file.path.display().to_string());
        }
    }
}

/// A STEP or IFC file that has an export of its name is among the others, since it would clash with that.
fn models_and_others(files: Vec<PathBuf>) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let exports = files.iter().filter(|path| crate::is_mesh_file(path) && !is_cad_file(path));
    let exported: HashSet<_> = exports.filter_map(|path| path.file_stem()).map(ToOwned::to_owned).collect();
    let is_exported =
        |path: &Path| is_cad_file(path) && path.file_stem().is_some_and(|it| exported.contains(it));
    files.into_iter().partition(|path| crate::is_mesh_file(path) && !is_exported(path))
}

/// A check without one of its parts would pass in error. A model that has an export of its name is not missing.
fn refuse_unread_models(meshes: &[PathBuf], others: &[PathBuf]) -> Result<()> {
    let exported: HashSet<_> = meshes.iter().map(|path| path.file_stem()).collect();
    let missing = others.iter().filter(|path| !exported.contains(&path.file_stem()));
    let mut refusals = missing.filter_map(|path| crate::read_mesh(path).err());
    match refusals.find(|error| matches!(error.cause, Cause::Feature { .. })) {
        Some(error) => {
            Err(Error::invalid(format_args!("{error}. To check without it, name the other files")))
        }
        None => Ok(()),
    }
}

/// In order, without hidden files. A folder is listed once, and through a link only if there is no other way.
fn files_under(top: &Path) -> Result<Vec<PathBuf>> {
    let (mut folders, mut files) = (BTreeSet::from([(false, top.to_owned())]), Vec::new());
    let mut seen = HashSet::new();
    while let Some((_, folder)) = folders.pop_first() {
        let mut list = || -> io::Result<()> {
            if !seen.insert(folder.canonicalize()?) {
                return Ok(());
            }
            for entry in fs::read_dir(&folder)? {
                let entry = entry?;
                match entry.path() {
                    _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                    path if path.is_dir() => _ = folders.insert((path.is_symlink(), path)),
                    path => files.push(path),
                }
            }
            Ok(())
        };
        list()
            .map_err(|error| Error::invalid_file(&folder, format_args!("cannot list the folder: {error}")))?;
    }
    files.sort();
    Ok(files)
}
