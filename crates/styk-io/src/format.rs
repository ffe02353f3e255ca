//! Opens a file and hands it to the reader of its format.

use std::path::Path;

use crate::assembly::{Assembly, Model};
#[cfg(feature = "cad")]
use crate::cad;
use crate::error::Fault;
use crate::mesh::{collada, gltf, obj, off, ply, stl, three_mf};
use crate::source::{Source, check_is_file};
use crate::text::quoted;
use crate::{Cause, Error, MeshData};

/// Is given the share of the work that is done, from 0 to 1.
type Progress<'a> = &'a (dyn Fn(f64) + Sync);

type Reader = fn(Source, Progress) -> Result<Model, Fault>;

const FORMATS: &[(&str, Reader)] = &[
    ("obj", |source, _| obj::read(source)),
    ("stl", |source, _| stl::read(source)),
    ("ply", |source, _| ply::read(source)),
    ("off", |source, _| off::read(source)),
    ("gltf", |source, _| gltf::read(source)),
    ("glb", |source, _| gltf::read(source)),
    ("dae", |source, _| collada::read(source)),
    ("3mf", |source, _| three_mf::read(source)),
];

#[cfg(feature = "cad")]
const CAD_FORMATS: &[(&str, Reader)] = &[
    ("step", cad::read_step),
    ("stp", cad::read_step),
    ("p21", cad::read_step),
    ("ifc", cad::read_ifc),
    ("ifczip", cad::read_ifczip),
];
#[cfg(not(feature = "cad"))]
const CAD_FORMATS: &[(&str, Reader)] = &[];

const WITHOUT_CAD: &str = "build styk-io with its feature `cad`";
const TESSELLATE: &str = "it holds curved surfaces, not triangles, so export the model from a CAD program \
    such as FreeCAD as STEP, glTF or 3MF, which keep its parts, or as STL";
const CONVERT: &str = "export the model as glTF, or convert it with Blender or `assimp export`";

/// Formats that people will try, and that may have no reader: their extensions, their name, and what to do instead.
const REFUSED: &[(&[&str], &str, &str)] = &[
    (&["step", "stp", "p21"], "STEP", WITHOUT_CAD),
    (&["ifc", "ifczip"], "IFC", WITHOUT_CAD),
    (&["stpz"], "compressed STEP", "unpack it and give the .stp file"),
    (&["ifcxml"], "IFC as XML", "export the model as .ifc"),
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
    (&["fbx"], "FBX", CONVERT),
    (&["usd", "usda", "usdc", "usdz"], "USD", CONVERT),
    (&["drc"], "Draco", "decode it to PLY with `draco_decoder`"),
    (&["zae", "kmz"], "zipped COLLADA", "unzip it and give the .dae file"),
];

/// Reads a mesh file and builds its tree, ready for queries.
pub fn load_mesh(path: impl AsRef<Path>) -> Result<styk::Mesh, Error> {
    read_mesh(&path)?
        .into_mesh(styk::Layout::new())
        .map_err(|error| Fault::from(Cause::Rejected(error.to_string())).in_file(path.as_ref()))
}

/// Reads the vertices and triangles of a mesh file, with all its parts in place. Its extension, in any case, gives the format.
pub fn read_mesh(path: impl AsRef<Path>) -> Result<MeshData, Error> {
    Ok(read_whole(path.as_ref())?.into_mesh())
}

/// Reads the named parts of a file. A part that the file does not name is named after the file.
pub fn read_assembly(path: impl AsRef<Path>) -> Result<Assembly, Error> {
    Ok(named_after(path.as_ref(), read_whole(path.as_ref())?))
}

/// As [`read_assembly`], but the elements of an IFC file whose geometry fails are listed in
/// [`Assembly::failed`], and the others are read.
///
/// While it reads STEP or IFC it calls `progress`, on any thread, with the share that is done, from 0 to 1.
pub fn read_partial_assembly(
    path: impl AsRef<Path>,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Assembly, Error> {
    Ok(named_after(path.as_ref(), read_model(path.as_ref(), progress)?))
}

/// Whether the path has the extension of a format that can be read.
pub fn is_mesh_file(path: impl AsRef<Path>) -> bool {
    reader_for(path.as_ref()).is_ok()
}

/// Whether the path has the extension of STEP or IFC, and those can be read.
pub(crate) fn is_cad_file(path: &Path) -> bool {
    path.extension().is_some_and(|own| CAD_FORMATS.iter().any(|(name, _)| own.eq_ignore_ascii_case(name)))
}

fn named_after(path: &Path, model: Model) -> Assembly {
    model.into_assembly(&path.file_stem().unwrap_or_default().to_string_lossy())
}

pub(crate) fn read_whole(path: &Path) -> Result<Model, Error> {
    read_model(path, &|_| ())?.whole().map_err(|cause| Fault::from(cause).in_file(path))
}

fn read_model(path: &Path, progress: Progress) -> Result<Model, Error> {
    let read =
        || check_is_file(path).and_then(|()| reader_for(path)?(Source::open(path)?.whole_text()?, progress));
    read().map_err(|fault| fault.in_file(path))
}

fn reader_for(path: &Path) -> Result<Reader, Cause> {
    let extension = path.extension().ok_or_else(|| unknown_format("the name has no extension"))?;
    let is_own = |name: &&str| extension.eq_ignore_ascii_case(name);
    if let Some(&(_, reader)) = FORMATS.iter().chain(CAD_FORMATS).find(|(name, _)| is_own(name)) {
        return Ok(reader);
    }
    Err(match REFUSED.iter().find(|(names, ..)| names.iter().any(is_own)) {
        Some(&(_, name, advice)) => Cause::feature(name, advice),
        None => {
            unknown_format(&format!("the format {} is not supported", quoted(extension.as_encoded_bytes())))
        }
    })
}

fn unknown_format(cause: &str) -> Cause {
    let formats =
        Vec::from_iter(FORMATS.iter().chain(CAD_FORMATS).map(|(name, _)| format!(".{name}"))).join(", ");
    Cause::UnknownFormat(format!("{cause}; styk reads {formats} files, so export the model as one of these"))
}
