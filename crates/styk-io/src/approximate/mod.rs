//! Convex pieces or spheres for a mesh or a whole robot, and the files that hold them.
//!
//! ```no_run
//! use styk::approximate::Approximator;
//! use styk_io::Urdf;
//! use styk_io::approximate::{Kind, Subject};
//!
//! let robot = Subject::robot(&Urdf::new("arm.urdf"))?;
//! let cover = robot.approximate(Kind::Spheres, Approximator::new().tolerance(0.01), &|_| {})?;
//! cover.save("arm.yml")?;
//! # Ok::<(), styk_io::Error>(())
//! ```

mod meshes;
mod mjcf;
mod robots;

use std::fmt;
use std::path::Path;

use styk::approximate::{Approximator, Sphere};
use styk::{Mesh, Pose, Shape};
use styk_robot::{Collider, Robot};

use crate::robot::{Editable, folder_of};
use crate::text::{figure, quoted};
use crate::{Error, Result, Urdf, write_by_rename};

/// What a shape is covered with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Convex pieces.
    Convex,
    /// Spheres.
    Spheres,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Obj,
    Glb,
    Urdf,
    Mjcf,
    CuRobo,
}

/// A mesh or a robot that is to be approximated.
pub struct Subject {
    robot: Editable,
    /// If it is no robot.
    mesh: Option<Mesh>,
    /// Of the mesh's numbers, if its file says.
    metres_per_unit: Option<f64>,
}

/// The result for a [`Subject`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Approximation<'a> {
    /// Those that have collision shapes. A mesh is one link, with the name of its file.
    pub links: Vec<LinkCover>,
    /// What the user should be told.
    pub warnings: Vec<String>,
    subject: &'a Subject,
    kind: Kind,
}

/// The new collision shapes of one link, in its frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LinkCover {
    /// The link's name.
    pub name: String,
    /// The link's pose when all joints are at 0.
    pub pose: Pose,
    /// What the pieces or spheres cover. `None` if the link is left as it is.
    pub covered: Option<Shape>,
    /// The colliders that stay, since they are convex already.
    pub kept: Vec<Collider>,
    /// Convex hulls.
    pub pieces: Vec<Shape>,
    /// Spheres.
    pub spheres: Vec<Sphere>,
    /// A proven bound on how far they stand out from what they cover.
    pub error: f64,
    number: usize,
    is_replaced: Vec<bool>,
}

impl Subject {
    /// A mesh file, with its numbers multiplied by `scale`. It is solid unless `is_hollow`.
    pub fn mesh(path: impl AsRef<Path>, scale: Option<f64>, is_hollow: bool) -> Result<Self> {
        let (path, factor) = (path.as_ref(), scale.unwrap_or(1.0));
        if !(factor > 0.0 && factor.is_finite()) {
            return Err(Error::invalid(format_args!("the scale must be positive, but is {factor}")));
        }
        let data = crate::read_mesh(path)?;
        let vertices = data.vertices.iter().map(|vertex| vertex.map(|it| it * factor)).collect();
        let mesh = Mesh::new(vertices, data.triangles).map_err(|error| Error::invalid_file(path, error))?;
        let name = crate::text::printable(&path.file_stem().unwrap_or_default().to_string_lossy());
        Ok(Self {
            robot: Editable::of_one_link(&name, path),
            mesh: Some(if is_hollow { mesh.hollow() } else { mesh.solid() }),
            metres_per_unit: data.metres_per_unit.filter(|_| scale.is_none()),
        })
    }

    /// A robot. The meshes of MJCF count with their triangles, and not as the hulls that MuJoCo makes of them.
    pub fn robot(files: &Urdf) -> Result<Self> {
        Ok(Self { robot: Editable::read(files)?, mesh: None, metres_per_unit: None })
    }

    /// Fails if [`Approximation::save`] would refuse this name, so that no work is lost.
    pub fn check_output(&self, kind: Kind, path: impl AsRef<Path>) -> Result<()> {
        self.format(kind, path.as_ref()).map(drop)
    }

    fn format(&self, kind: Kind, path: &Path) -> Result<Format> {
        let refuse = |cause: &str| Err(Error::invalid_file(path, cause));
        let format = match &*path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase() {
            "obj" => Format::Obj,
            "glb" => Format::Glb,
            "urdf" => Format::Urdf,
            "xml" | "mjcf" => Format::Mjcf,
            "yml" | "yaml" => Format::CuRobo,
            _ => return refuse("the name must end in .obj, .glb, .urdf, .xml (MJCF) or .yml (cuRobo)"),
        };
        if path.is_dir() || !folder_of(path).is_dir() {
            return refuse("this is a folder, or in one that does not exist");
        } else if path
            .canonicalize()
            .is_ok_and(|it| self.robot.path.canonicalize().is_ok_and(|own| own == it))
        {
            return refuse("this would overwrite the input");
        }
        match (format, self.metres_per_unit.filter(|&it| it != 1.0)) {
            (Format::Obj | Format::Glb, _) if kind == Kind::Spheres => {
                refuse("triangles cannot hold spheres exactly; write .urdf, .xml (MJCF) or .yml (cuRobo)")
            }
            (Format::Obj | Format::Glb, _) if self.mesh.is_none() => {
                refuse("a mesh file has no joints; write a robot as .urdf or .xml (MJCF)")
            }
            (Format::CuRobo, _) if kind != Kind::Spheres => {
                refuse("cuRobo's file holds spheres; add --spheres")
            }
            (Format::Urdf, _) if self.robot.is_mjcf() => {
                refuse("URDF cannot hold all that MJCF says of joints and contacts; write .xml (MJCF)")
            }
            (Format::Obj, _) | (_, None) => Ok(format),
            (_, Some(unit)) => {
                let unit = figure(unit);
                refuse(&format!(
                    "this format is in metres, but the mesh has a unit of {unit} m; add --scale {unit}"
                ))
            }
        }
    }

    /// Covers the mesh, or each link by itself: the tolerance and the limit of `options` hold for each.
    /// `progress` gets the fraction of the whole that is done.
    pub fn approximate(
        &self,
        kind: Kind,
        options: Approximator,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Approximation<'_>> {
        let (mut links, mut warnings) = self.links(kind)?;
        let count = links.len() as f64;
        for (done, link) in links.iter_mut().enumerate() {
            let Some(shape) = &link.covered else { continue };
            let whose = if self.mesh.is_some() {
                "the mesh".into()
            } else {
                format!("link {}", quoted(link.name.as_bytes()))
            };
            let refusal = |error| Error::invalid_file(&self.robot.path, format_args!("{whose}: {error}"));
            let progress = |share: f64| progress((done as f64 + share) / count);
            if kind == Kind::Convex {
                let found = options.progress(&progress).convex(shape).map_err(refusal)?;
                (link.pieces, link.error) = (found.pieces, found.error);
            } else {
                let found = options.progress(&progress).spheres(shape).map_err(refusal)?;
                (link.spheres, link.error) = (found.spheres, found.error);
            }
            if !shape.is_closed() && !self.mesh.as_ref().is_some_and(Mesh::is_hollow) {
                warnings.push(format!(
                    "{whose} is not closed: its triangles are covered, and all that they surround by more than half"
                ));
            }
        }
        Ok(Approximation { links, warnings, subject: self, kind })
    }

    /// With nothing in place of their colliders yet; and the warnings.
    fn links(&self, kind: Kind) -> Result<(Vec<LinkCover>, Vec<String>)> {
        let description = &self.robot.description;
        let bare = |number: usize, pose| LinkCover {
            name: description.links[number].name.clone(),
            pose,
            covered: None,
            kept: Vec::new(),
            pieces: Vec::new(),
            spheres: Vec::new(),
            error: 0.0,
            number,
            is_replaced: self.robot.replaced(number, kind == Kind::Spheres),
        };
        if let Some(mesh) = &self.mesh {
            return Ok((
                vec![LinkCover { covered: Some(mesh.clone().into()), ..bare(0, Pose::IDENTITY) }],
                Vec::new(),
            ));
        }
        let refusal = |error: &dyn fmt::Display| Error::invalid_file(&self.robot.path, error);
        let robot = Robot::new(description.clone()).map_err(|it| refusal(&it))?;
        let poses = robot.link_poses(&vec![0.0; robot.variables().len()]).map_err(|it| refusal(&it))?;
        let mut links = Vec::new();
        for (number, link) in description.links.iter().enumerate().filter(|it| !it.1.colliders.is_empty()) {
            let (mut cover, mut parts) = (bare(number, poses[number]), Vec::new());
            for (collider, &is_replaced) in link.colliders.iter().zip(&cover.is_replaced) {
                let part = collider.geometry.shape().and_then(|shape| Ok((shape, collider.origin.pose()?)));
                match is_replaced {
                    true => parts.push(part.map_err(|it| refusal(&it))?),
                    false => cover.kept.push(collider.clone()),
                }
            }
            cover.covered =
                (!parts.is_empty()).then(|| Shape::compound(parts)).transpose().map_err(|it| refusal(&it))?;
            links.push(cover);
        }
        if links.is_empty() {
            return Err(refusal(&"no link has a collision shape"));
        }
        Ok((links, robot.warnings().iter().map(ToString::to_string).collect()))
    }
}

impl fmt::Debug for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Subject({})", self.robot.path.display())
    }
}

impl Approximation<'_> {
    /// Writes OBJ, GLB, URDF, MJCF (`.xml`) or cuRobo's spheres (`.yml`), as the name says. The pieces of a URDF
    /// go in a folder beside it, which for `arm.urdf` is `arm_pieces`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, robot) = (path.as_ref(), &self.subject.robot);
        let pieces = || meshes::triangulated(&self.links[0].pieces);
        let bytes = match self.subject.format(self.kind, path)? {
            Format::Obj => meshes::obj(&pieces()?).into_bytes(),
            Format::Glb => meshes::glb(&pieces()?),
            Format::Urdf => robots::urdf(robot, &self.links, path)?.into_bytes(),
            Format::Mjcf => mjcf::text(robot, &self.links, folder_of(path))?.into_bytes(),
            Format::CuRobo => robots::curobo(&self.links).into_bytes(),
        };
        write_by_rename(path, &bytes)
    }
}

impl LinkCover {
    /// A name for a piece's file or asset. It has the link's number, since some letters of its name are lost.
    fn piece_name(&self, piece: usize) -> String {
        let plain = self.name.chars().take(64).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' });
        format!("{}_{}_piece_{piece}", self.number, String::from_iter(plain))
    }
}
