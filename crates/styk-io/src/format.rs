//! Opens a file and hands it to the reader of its format.

use std::path::Path;

use crate::assembly::{Assembly, Model};
use crate::error::Fault;
use crate::mesh::{collada, gltf, obj, off, ply, stl, three_mf};
use crate::source::{Source, check_is_file};
use crate::text::quoted;
use crate::{Cause, Error, MeshData};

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

/// Reads a mesh file and builds its tree, ready for queries.
pub fn load_mesh(path: impl AsRef<Path>) -> Result<styk::Mesh, Error> {
    let MeshData { vertices, triangles, .. } = read_mesh(&path)?;
    styk::Mesh::new(vertices, triangles)
        .map_err(|error| Fault::from(Cause::Rejected(error.to_string())).in_file(path.as_ref()))
}

/// Reads the vertices and triangles of a mesh file, with all its parts in place. Its extension, in any case, gives the format.
pub fn read_mesh(path: impl AsRef<Path>) -> Result<MeshData, Error> {
    Ok(read_model(path.as_ref())?.into_mesh())
}

/// Reads the named parts of a file. A part that the file does not name is named after the file.
pub fn read_assembly(path: impl AsRef<Path>) -> Result<Assembly, Error> {
    let stem = path.as_ref().file_stem().unwrap_or_default().to_string_lossy();
    Ok(read_model(path.as_ref())?.into_assembly(&stem))
}

/// Whether the path has the extension of a format that can be read.
pub fn is_mesh_file(path: impl AsRef<Path>) -> bool {
    reader_for(path.as_ref()).is_ok()
}

pub(crate) fn read_model(path: &Path) -> Result<Model, Error> {
    let read = || check_is_file(path).and_then(|()| reader_for(path)?(Source::open(path)?));
    read().map_err(|fault| fault.in_file(path))
}

fn reader_for(path: &Path) -> Result<Reader, Cause> {
    let extension = path.extension().ok_or_else(|| unknown_format("the name has no extension"))?;
    let has_extension = |names: &[&str]| names.iter().any(|name| extension.eq_ignore_ascii_case(name));
    if let Some(&(_, name, advice)) = REFUSED.iter().find(|(names, ..)| has_extension(names)) {
        return Err(Cause::feature(name, advice));
    }
    let format = FORMATS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
    format.map(|&(_, reader)| reader).ok_or_else(|| {
        unknown_format(&format!("the format {} is not supported", quoted(extension.as_encoded_bytes())))
    })
}

fn unknown_format(cause: &str) -> Cause {
    let formats = Vec::from_iter(FORMATS.iter().map(|(name, _)| format!(".{name}"))).join(", ");
    Cause::UnknownFormat(format!("{cause}; styk reads {formats} files, so export the model as one of these"))
}
