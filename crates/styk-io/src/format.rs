//! Opens a file and hands it to the reader of its format.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::Cause;
use crate::assembly::Model;
use crate::error::Fault;
use crate::mesh::{collada, gltf, obj, off, ply, stl, three_mf};
use crate::text::quoted;

type Reader = fn(Source) -> Result<Model, Fault>;

const FORMATS: &[(&str, Reader)] = &[
    ("obj", obj::read),
    ("stl", stl::read),
    ("ply", ply::read),
    ("off", off::read),
    ("gltf", gltf::read),
    ("glb", gltf::read),
    ("dae", collada::read),
    ("3mf", three_mf::read),
];

const TESSELLATE: &str = "it holds curved surfaces, not triangles, so export the model from a CAD program \
    such as FreeCAD as glTF or 3MF, which keep its parts, or as STL";
const CONVERT: &str = "export the model as glTF, or convert it with Blender or `assimp export`";

/// Formats that people will try: their extensions, their name, and what to do instead.
const REFUSED: &[(&[&str], &str, &str)] = &[
    (&["step", "stp", "stpz", "p21"], "STEP", TESSELLATE),
    (&["iges", "igs"], "IGES", TESSELLATE),
    (&["brep", "brp", "fcstd"], "Open CASCADE's format", TESSELLATE),
    (&["x_t", "x_b"], "Parasolid", TESSELLATE),
    (&["sat", "sab"], "ACIS", TESSELLATE),
    (
        &["sldprt", "sldasm", "catpart", "catproduct", "ipt", "iam", "prt", "asm"],
        "a CAD program's own format",
        TESSELLATE,
    ),
    (&["f3d", "3dm", "dwg", "rvt", "jt"], "a CAD program's own format", TESSELLATE),
    (&["ifc"], "IFC", "convert it to glTF with IfcOpenShell's `IfcConvert`"),
    (&["fbx"], "FBX", CONVERT),
    (&["usd", "usda", "usdc", "usdz"], "USD", CONVERT),
    (&["drc"], "Draco", "decode it to PLY with `draco_decoder`"),
    (&["zae", "kmz"], "zipped COLLADA", "unzip it and give the .dae file"),
];

/// Enough to tell the variants of a format apart.
const HEAD_BYTES: u64 = 1024;

/// An open file that is not empty.
pub(crate) struct Source {
    /// The first bytes.
    pub(crate) head: Vec<u8>,
    /// The length of the whole file.
    pub(crate) length: u64,
    pub(crate) path: PathBuf,
    rest: File,
}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        check_is_file(path)?;
        let mut rest = File::open(path)?;
        let mut head = Vec::new();
        rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        if head.is_empty() {
            return Err(Cause::Empty.into());
        }
        if head.starts_with(b"version https://git-lfs") {
            return Err(Cause::LfsPointer.into());
        }
        Ok(Self { head, length: rest.metadata()?.len(), path: path.to_owned(), rest })
    }

    /// The whole file, from its first byte.
    pub(crate) fn bytes(self) -> impl Read {
        io::Cursor::new(self.head).chain(self.rest)
    }

    pub(crate) fn into_vec(self) -> Result<Vec<u8>, Fault> {
        let Self { mut head, mut rest, .. } = self;
        rest.read_to_end(&mut head)?;
        Ok(head)
    }

    /// The file, at no particular position.
    pub(crate) fn into_file(self) -> File {
        self.rest
    }
}

pub(crate) fn read(path: &Path) -> Result<Model, Fault> {
    check_is_file(path)?;
    reader_for(path)?(Source::open(path)?)
}

/// Opening a named pipe could wait for ever, and a device may never end.
fn check_is_file(path: &Path) -> Result<(), Fault> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is a folder, a pipe or a device").into());
    }
    Ok(())
}

pub(crate) fn reader_for(path: &Path) -> Result<Reader, Cause> {
    let extension =
        path.extension().ok_or_else(|| Cause::UnknownFormat("the name has no extension".into()))?;
    let has_extension = |names: &[&str]| names.iter().any(|name| extension.eq_ignore_ascii_case(name));
    if let Some(&(_, name, advice)) = REFUSED.iter().find(|(names, ..)| has_extension(names)) {
        return Err(Cause::feature(name, advice));
    }
    let format = FORMATS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
    format.map(|&(_, reader)| reader).ok_or_else(|| {
        Cause::UnknownFormat(format!("the format {} is not supported", quoted(extension.as_encoded_bytes())))
    })
}

pub(crate) fn extensions() -> String {
    FORMATS.iter().map(|(name, _)| format!(".{name}")).collect::<Vec<_>>().join(", ")
}
