//! Shapes that are stretched along their axes.
//!
//! To a turned part of a compound that is a shear, so everything here takes a symmetric matrix.

use std::collections::HashMap;
use std::sync::Arc;

use super::compound::Members;
use super::inspect::Address;
use super::polytope::corners;
use super::{Compound, Geometry, GridShape, HalfSpace, Kind, MAX_NESTING, Mesh, Shape};
use crate::convex::{Convex, Core, Custom};
use crate::error::{self, Result, check_count, check_length};
use crate::math::{Isometry, Mat3, PARALLEL, Vec3, check_point, lower, max_norm, norm, unit};
use crate::solid::mirrors;

impl<const D: usize> Shape<D> {
    /// The shape, margin included, stretched along its axes about its origin. A negative factor mirrors it, and
    /// none may be zero.
    ///
    /// It keeps its [kind](Self::kind) where it can: a ball becomes an ellipsoid, and a capsule that is scaled
    /// unevenly a support function. Parts and triangles keep their numbers. A [`Field`](crate::Field) is refused,
    /// and so are a mirrored height field or voxel set, and a point cloud or voxels whose factors differ in size.
    ///
    /// ```
    /// use styk::{Kind, Shape};
    ///
    /// let egg = Shape::ball(0.5)?.scaled([1.0, 1.0, 2.0])?;
    /// assert_eq!(egg.kind(), Kind::Ellipsoid { radii: [0.5, 0.5, 1.0], margin: 0.0 });
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn scaled(&self, factors: impl Into<[f64; D]>) -> Result<Self> {
        Scaler::<D>::default().shape(self, Stretch::new(factors.into())?)
    }
}

impl Mesh {
    /// An instance that is [stretched](Shape::scaled) along its axes. Mirrored triangles keep their fronts.
    ///
    /// It is only a reference to this mesh until a query needs its triangles; in a scene or a compound, until one comes
    /// near it. Then it gets vertices and a tree, which all instances with the same factors share.
    pub fn scaled(&self, factors: impl Into<[f64; 3]>) -> Result<Self> {
        self.stretched(Stretch::new(factors.into())?)
    }

    fn stretched(&self, Stretch(matrix): Stretch) -> Result<Self> {
        let shared =
            if matrix == Mat3::IDENTITY { self.shared.clone() } else { self.shared.stretched(matrix)? };
        Ok(Self { shared, ..*self })
    }
}

#[derive(Clone, Copy)]
struct Stretch(Mat3);

impl Stretch {
    fn new<const D: usize>(factors: [f64; D]) -> Result<Self> {
        let lifted = check_point("scale", factors)?;
        if factors.contains(&0.0) {
            return Err(error::wrong_shape("scaling", "factors that are not zero"));
        }
        Ok(Self(Mat3::from_diagonal(if D == 2 { lifted.with_z(lifted.x.abs()) } else { lifted })))
    }

    /// The same in a turned frame. What differs from a plain scale only by rounding is one.
    fn seen_from(self, rotation: Mat3) -> Self {
        let (turned, size) = (rotation.transpose() * self.0 * rotation, self.size());
        let is_near = |other: Mat3| Self(turned - other).size() <= PARALLEL * size;
        let own = diagonal(self.0).to_array();
        let snapped =
            diagonal(turned).map(|x| own.into_iter().find(|y| (x - y).abs() <= PARALLEL * size).unwrap_or(x));
        Self(Some(Mat3::from_diagonal(snapped)).filter(|&plain| is_near(plain)).unwrap_or(turned))
    }

    fn size(self) -> f64 {
        (0..3).map(|axis| max_norm(self.0.col(axis))).fold(0.0, f64::max)
    }

    /// The factors, if it does not shear.
    fn factors(self) -> Option<Vec3> {
        Some(diagonal(self.0)).filter(|&factors| Mat3::from_diagonal(factors) == self.0)
    }

    /// What it does to all lengths, if that is the same.
    fn even(self) -> Option<f64> {
        let sizes = self.factors()?.abs();
        (sizes == Vec3::splat(sizes.x)).then_some(sizes.x)
    }
}

fn diagonal(matrix: Mat3) -> Vec3 {
    Vec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z)
}

/// The results by [`Geometry::address`] and matrix, so that parts which were shared stay so.
#[derive(Default)]
struct Scaler<const D: usize>(HashMap<(Address, [u64; 9]), Shape<D>>);

impl<const D: usize> Scaler<D> {
    fn shape(&mut self, shape: &Shape<D>, stretch: Stretch) -> Result<Shape<D>> {
        let key = shape.0.address().map(|address| (address, stretch.0.to_cols_array().map(f64::to_bits)));
        if let Some(known) = key.and_then(|key| self.0.get(&key)) {
            return Ok(known.clone());
        }
        let scaled = Shape(match &shape.0 {
            same if stretch.0 == Mat3::IDENTITY => same.clone(),
            Geometry::Convex(convex) => of_convex::<D>(convex, stretch)?.0,
            Geometry::HalfSpace(half_space) => Geometry::HalfSpace(of_half_space(half_space, stretch)?),
            Geometry::Mesh(mesh) if shape.kind() == Kind::Polyline => of_polyline(mesh, stretch)?,
            Geometry::Mesh(mesh) => Geometry::Mesh(mesh.stretched(stretch)?),
            Geometry::Field(_) => {
                return Err(error::wrong_shape("scaling", "a field's mesh, from which to build a new field"));
            }
            Geometry::Compound(compound) => Geometry::Compound(Arc::new(self.compound(compound, stretch)?)),
            Geometry::Grid(grid) => of_grid(grid, stretch)?.0,
        });
        self.0.extend(key.map(|key| (key, scaled.clone())));
        Ok(scaled)
    }

    fn compound(&mut self, compound: &Compound, stretch: Stretch) -> Result<Compound> {
        let place = |at: Vec3| check_point("a scaled position", (stretch.0 * at).to_array());
        match &compound.parts {
            Members::Listed(parts) => {
                let part = |(part, pose): &(Geometry, Isometry)| {
                    let part = self.shape(&Shape(part.clone()), stretch.seen_from(pose.rotation))?;
                    Ok((part.0, Isometry { translation: place(pose.translation)?, ..*pose }))
                };
                Compound::new(parts.iter().map(part).collect::<Result<_>>()?)
            }
            Members::Copies(each, places) => {
                let needs = "factors of one size for a point cloud";
                let factor = stretch.even().ok_or(error::wrong_shape("scaling", needs))?;
                let each = Convex::point().grown(check_length("radius", each.radius * factor)?);
                Compound::of_copies(each, places.iter().copied().map(place).collect::<Result<_>>()?)
            }
        }
    }
}

fn of_convex<const D: usize>(convex: &Convex, stretch: Stretch) -> Result<Shape<D>> {
    let Stretch(matrix) = stretch;
    let far_corner = convex.center.abs() + convex.half + convex.radius;
    let far_corner =
        Mat3::from_cols(matrix.x_axis.abs(), matrix.y_axis.abs(), matrix.z_axis.abs()) * far_corner;
    check_point("the scaled shape", lower::<D>(far_corner))?;
    let margin =
        if convex.radius == 0.0 { Some(0.0) } else { stretch.even().map(|even| even * convex.radius) };
    let sizes = stretch.factors().map(Vec3::abs);
    let round = sizes.filter(|sizes| sizes.x == sizes.y);
    let core = match (&convex.core, margin, sizes, round) {
        (Core::Point, None, Some(sizes), _) if D == 3 => Shape::ellipsoid(sizes * convex.radius)?.0,
        (_, None, ..) => return by_support(convex, convex.radius, stretch),
        (Core::Point, ..) => Shape::<D>::point().0,
        (&Core::Cuboid(half), _, Some(sizes), _) => Geometry::Convex(Convex::cuboid(half * sizes)),
        (Core::Triangle(corners), ..) => Geometry::Convex(Convex::triangle(corners.map(|at| matrix * at))),
        (&Core::Ellipsoid { proportions, largest }, _, Some(sizes), _) => {
            Shape::ellipsoid(proportions * largest * sizes)?.0
        }
        (&Core::Cylinder { radius, half_height }, _, _, Some(sizes)) => {
            Shape::cylinder(radius * sizes.x, half_height * sizes.z)?.0
        }
        (&Core::Cone { radius, half_height }, _, _, Some(sizes)) if matrix.z_axis.z > 0.0 => {
            Shape::cone(radius * sizes.x, half_height * sizes.z)?.0
        }
        _ => match corners(convex) {
            Some(corners) => Shape::<D>::hull_of(&Vec::from_iter(corners.iter().map(|&at| matrix * at)))?.0,
            None => by_support::<D>(convex, 0.0, stretch)?.0,
        },
    };
    Shape(core).with_margin(margin.unwrap_or(0.0))
}

/// The core grown by `margin`, and then stretched. The farthest point of M K along d is M times that of K along Mᵀ d.
fn by_support<const D: usize>(convex: &Convex, margin: f64, stretch: Stretch) -> Result<Shape<D>> {
    let (terms, nesting) =
        if let Core::Custom(inner) = &convex.core { (inner.terms, inner.nesting) } else { (1, 0) };
    check_count("levels of support functions", nesting + 1, 1, MAX_NESTING)?;
    let (core, Stretch(matrix)) = (convex.core.clone(), stretch);
    let support = Box::new(move |direction: Vec3| {
        let direction = if D == 2 { direction.with_z(0.0) } else { direction };
        let direction = unit(matrix.transpose() * direction).unwrap_or(Vec3::X);
        matrix * (core.farthest(direction).0 + direction * margin)
    });
    let curved = convex.is_curved() || margin > 0.0;
    let scaled = Convex::new(Core::Custom(Arc::new(Custom { support, curved, terms, nesting: nesting + 1 })));
    // Once for the core's own rounding, and once for the product's.
    let reach = scaled.reach.max(2.0 * convex.reach * stretch.size());
    Ok(Shape(Geometry::Convex(Convex { reach, ..scaled })))
}

fn of_grid(grid: &GridShape, stretch: Stretch) -> Result<Shape<3>> {
    let needs = "positive factors along the axes of a height field or of voxels";
    let factors =
        stretch.factors().filter(|it| it.min_element() > 0.0).ok_or(error::wrong_shape("scaling", needs))?;
    match grid {
        GridShape::HeightField(field) => field.scaled(factors).map(Shape::from),
        GridShape::Voxels(voxels) => {
            let factor =
                stretch.even().ok_or(error::wrong_shape("scaling", "factors of one size for voxels"))?;
            voxels.scaled(factor).map(Shape::from)
        }
    }
}

fn of_half_space(&HalfSpace { normal, offset }: &HalfSpace, stretch: Stretch) -> Result<HalfSpace> {
    let size = stretch.size();
    let across = (stretch.0 / size).inverse().transpose() * normal;
    let normal = unit(check_point("the scaled normal", across.to_array())?).ok_or(error::zero("normal"))?;
    Ok(HalfSpace { normal, offset: check_length("margin", offset * size / norm(across))? })
}

/// Mirrored segments run the other way, and so keep their fronts.
fn of_polyline(mesh: &Mesh, stretch: Stretch) -> Result<Geometry> {
    let vertices = mesh.vertices().iter().map(|&at| lower(stretch.0 * Vec3::from(at))).collect();
    let turned = |&[a, b, _]: &[u32; 3]| if mirrors(stretch.0) { [b, a, a] } else { [a, b, b] };
    let scaled = Mesh::new(vertices, mesh.triangles().iter().map(turned).collect())?;
    Ok(Geometry::Mesh(if mesh.is_one_sided() { scaled.one_sided() } else { scaled }))
}
