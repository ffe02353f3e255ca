//! The named parts of a file.

mod digits;
mod frames;
mod graph;
mod groups;
mod meshes;
mod names;
mod patches;
mod precision;
mod rounding;
mod seams;
mod unit;
mod unit_rule;
mod up;
mod volume;
mod winding;

use glam::{DAffine3, DVec3};

pub(crate) use frames::align;
#[cfg(feature = "cad")]
pub(crate) use graph::check_range;
pub(crate) use graph::{Graph, Node};
pub(crate) use groups::{Groups, Selector};
pub use patches::Joined;
pub(crate) use rounding::Rounding;
pub use unit::{Length, Unit};
pub use unit_rule::UnitRule;
pub(crate) use unit_rule::{Reading, Stated};
pub(crate) use up::Up;
pub use up::UpRule;

use crate::{Cause, MeshData};

/// A search for crossing triangles gives up after so many tests, and more for each triangle. A fan or a heap
/// of n triangles would take n²/2, and as much memory.
const CROSSING_TESTS: u64 = 1 << 24;
const CROSSING_TESTS_PER_TRIANGLE: u64 = 64;

/// The parts of a file. Parts that are instances of one geometry share it.
///
/// ```no_run
/// let assembly = styk_io::read_assembly("drive.glb")?;
/// for (part, (mesh, pose)) in assembly.parts.iter().zip(assembly.meshes(1.0)?) {
///     println!("{}: {} triangles at {:?}", part.name, mesh.triangles().len(), pose.position());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assembly {
    /// In file order, never empty.
    pub parts: Vec<Part>,
    /// Each in its own frame.
    pub geometries: Vec<MeshData>,
    /// The length in metres of one unit of the placed parts, if the file states it.
    pub metres_per_unit: Option<f64>,
    /// The coordinates were stored in single precision, or as text with no more digits than it has.
    pub single_precision: bool,
    /// How far the rounding of the file's numbers may have moved two surfaces against each other, judging
    /// by their digits: the most for any part, in the unit of the placed parts.
    pub rounding: f64,
    /// The factor that the reader has put on the file's own numbers: the unit of a COLLADA or an IFC file in
    /// metres, that of a STEP file in millimetres, and otherwise 1.
    pub applied_scale: f64,
    /// The elements of an IFC file whose geometry could not be made. They are not among the parts, so a check
    /// of those is not one of the whole file. Only [`read_partial_assembly`](crate::read_partial_assembly) leaves any.
    pub failed: Vec<FailedElement>,
    /// What the file or its format states. No reader applies it.
    pub(crate) up: Option<Up>,
    /// From the frame of an IFC model to the map, in metres.
    pub(crate) to_map: Option<DAffine3>,
}

/// One geometry in one place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Unique in its assembly. It is the file's text, so it may hold control characters.
    pub name: String,
    /// An index into [`Assembly::geometries`].
    pub geometry: usize,
    /// The rows of the matrix that takes (x, y, z, 1) into place. It may scale, shear and mirror.
    pub transform: [[f64; 4]; 3],
    /// The class of an IFC element, such as `IfcWall`.
    pub class: Option<String>,
    /// The `GlobalId` of an IFC element, which outlasts changes of its name.
    pub global_id: Option<String>,
    /// The name of the storey that holds an IFC element.
    pub storey: Option<String>,
    /// Every class that an IFC element counts as, by its superclasses and by the elements that it is a part of.
    pub(crate) kinds: Vec<String>,
    /// The `GlobalId`s of those elements.
    pub(crate) wholes: Vec<String>,
    pub(crate) rounding: Rounding,
}

/// An element that has a body in its file, but is no [`Part`]. Its texts are the file's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FailedElement {
    /// It need not be unique.
    pub name: String,
    /// As [`Part::class`].
    pub class: Option<String>,
    /// As [`Part::global_id`].
    pub global_id: Option<String>,
    /// As [`Part::storey`].
    pub storey: Option<String>,
    /// Why its geometry could not be made.
    pub reason: String,
    pub(crate) kinds: Vec<String>,
}

#[cfg(feature = "cad")]
impl FailedElement {
    /// Why a file cannot be read whole, unless there is no such element.
    pub(crate) fn refusal(failed: &[Self]) -> Option<Cause> {
        let named = |it: &Self| {
            format!("{} {} ({})", it.name, it.global_id.as_deref().unwrap_or_default(), it.reason)
        };
        let (count, list) = (
            crate::wording::counted(failed.len(), "element"),
            crate::wording::listed(&Vec::from_iter(failed.iter().map(named)), 3),
        );
        (!failed.is_empty())
            .then(|| Cause::invalid(format_args!("the geometry of {count} cannot be made: {list}")))
    }
}

impl Assembly {
    pub(crate) fn new(parts: Vec<Part>, geometries: Vec<MeshData>) -> Self {
        Self {
            parts,
            geometries,
            metres_per_unit: None,
            single_precision: false,
            rounding: 0.0,
            applied_scale: 1.0,
            failed: Vec::new(),
            up: None,
            to_map: None,
        }
    }

    /// All parts in place, as one mesh. Mirrored parts are reversed, so that their fronts stay outside.
    pub fn flatten(&self) -> MeshData {
        let mut whole = MeshData { metres_per_unit: self.metres_per_unit, ..MeshData::EMPTY };
        for part in &self.parts {
            whole.append(&self.geometries[part.geometry], part.affine());
        }
        whole
    }
}

impl Part {
    /// Where a vertex of the part's geometry goes.
    pub fn place(&self, point: [f64; 3]) -> [f64; 3] {
        self.affine().transform_point3(point.into()).to_array()
    }

    /// The factor by which the transform changes volumes. It is negative if the part is mirrored.
    pub fn determinant(&self) -> f64 {
        self.affine().matrix3.determinant()
    }

    pub(crate) fn new(name: String, geometry: usize, affine: DAffine3) -> Self {
        let (transform, rounding) = (rows(affine), Rounding::default());
        Self {
            name,
            geometry,
            transform,
            class: None,
            global_id: None,
            storey: None,
            kinds: Vec::new(),
            wholes: Vec::new(),
            rounding,
        }
    }

    fn set_affine(&mut self, affine: DAffine3) {
        self.transform = rows(affine);
    }

    fn affine(&self) -> DAffine3 {
        DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| self.transform.map(|row| row[column])))
    }
}

fn rows(affine: DAffine3) -> [[f64; 4]; 3] {
    let columns = affine.to_cols_array_2d();
    [0, 1, 2].map(|row| columns.map(|column| column[row]))
}

impl MeshData {
    pub(crate) const EMPTY: Self = Self {
        vertices: Vec::new(),
        triangles: Vec::new(),
        metres_per_unit: None,
        true_surfaces: Vec::new(),
    };

    /// How many pairs of its own triangles meet, or `None` if that is too costly to tell.
    pub fn count_self_pairs(&self) -> Result<Option<usize>, styk::Error> {
        let most_tests = CROSSING_TESTS + CROSSING_TESTS_PER_TRIANGLE * self.triangles.len() as u64;
        Ok(styk::deform::try_self_pairs(&self.vertices, &self.triangles, most_tests)?
            .map(|pairs| pairs.len()))
    }

    pub(crate) fn append(&mut self, other: &Self, transform: DAffine3) {
        let first = self.vertices.len() as u32;
        let mirrors = transform.matrix3.determinant() < 0.0;
        let place = |vertex: [f64; 3]| transform.transform_point3(DVec3::from(vertex)).to_array();
        self.vertices.extend(other.vertices.iter().copied().map(place));
        let before = self.triangles.len() as u32;
        for (run, surface) in &other.true_surfaces {
            self.true_surfaces.push((before + run.start..before + run.end, surface.moved(&place)));
        }
        let triangles = other.triangles.iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] });
        self.triangles.extend(triangles.map(|triangle| triangle.map(|corner| first + corner)));
    }

    /// As `append`, without a copy if this is empty and the other stays in place.
    pub(crate) fn take(&mut self, other: Self, transform: DAffine3) {
        if self.vertices.is_empty() && transform == DAffine3::IDENTITY {
            *self = Self { metres_per_unit: self.metres_per_unit, ..other };
        } else {
            self.append(&other, transform);
        }
    }

    /// The mesh with its vertices transformed. A mirrored one keeps its front outside.
    pub(crate) fn build(&self, transform: DAffine3, layout: styk::Layout) -> Result<styk::Mesh, styk::Error> {
        let mut baked = Self::EMPTY;
        baked.append(self, transform);
        baked.into_mesh(layout)
    }

    pub(crate) fn into_mesh(self, layout: styk::Layout) -> Result<styk::Mesh, styk::Error> {
        styk::Mesh::with_layout(self.vertices, self.triangles, layout)?.with_true_surfaces(self.true_surfaces)
    }
}

/// What a reader returns.
pub(crate) enum Model {
    /// One list of vertices, whose numbers the one-mesh calls keep.
    Grouped(MeshData, Groups),
    /// Its parts may still lack names, or share them.
    Placed(Assembly),
    /// The same, from a reader that knows its own rounding.
    #[cfg(feature = "cad")]
    Measured(Assembly),
}

impl From<MeshData> for Model {
    fn from(mesh: MeshData) -> Self {
        Self::Grouped(mesh, Groups::default())
    }
}

impl Model {
    /// Refuses a file of which some elements have failed.
    pub(crate) fn whole(self) -> Result<Self, Cause> {
        match &self {
            #[cfg(feature = "cad")]
            Self::Measured(assembly) => FailedElement::refusal(&assembly.failed).map_or(Ok(self), Err),
            _ => Ok(self),
        }
    }

    pub(crate) fn into_mesh(self) -> MeshData {
        let (mut mesh, groups) = match self {
            Self::Grouped(mesh, groups) => (mesh, groups),
            Self::Placed(mut assembly) if assembly.parts.len() == 1 => {
                let mut whole = MeshData { metres_per_unit: assembly.metres_per_unit, ..MeshData::EMPTY };
                let part = &assembly.parts[0];
                whole.take(assembly.geometries.swap_remove(part.geometry), part.affine());
                return whole;
            }
            Self::Placed(assembly) => (assembly.flatten(), Groups::of_parts(&assembly)),
            #[cfg(feature = "cad")]
            Self::Measured(assembly) => return assembly.flatten(),
        };
        if groups.are_several(mesh.triangles.len()) {
            let members = groups.members(mesh.triangles.len());
            winding::align(&mut mesh, &members);
        }
        mesh
    }

    pub(crate) fn into_assembly(self, default_name: &str) -> Assembly {
        let mut assembly = match self {
            Self::Grouped(mesh, groups) => groups.split(&mesh),
            Self::Placed(assembly) => assembly,
            #[cfg(feature = "cad")]
            Self::Measured(mut assembly) => {
                names::make_unique(&mut assembly.parts, default_name);
                return assembly;
            }
        };
        names::make_unique(&mut assembly.parts, default_name);
        assembly.single_precision |= assembly.geometries.iter().all(precision::is_single);
        rounding::measure(&mut assembly);
        if assembly.single_precision {
            assembly.geometries.iter_mut().for_each(seams::close);
        }
        assembly
    }
}
