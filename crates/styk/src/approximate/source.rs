//! The shape to cover, as posed meshes, and the distance to it.

use super::fringe::Fringe;
use super::wrap::Wrap;
use crate::clash::piercing;
use crate::convex::Convex;
use crate::error::{self, Result, check_count};
use crate::math::{Aabb, Isometry, Plane, Vec3, max, max_norm, rounding, triangle_normal};
use crate::primitive::ConvexRegion;
use crate::query::project_point;
use crate::shape::{Geometry, Mesh, Shape};

/// Each distance looks at the box of every member.
const MOST_MEMBERS: usize = 1024;

/// A mesh of more bodies than this is cut up as one.
const MOST_BODIES: usize = 256;

/// As fractions of the tolerance: how far a polytope stands out from a curved shape, and a fringe from a solid.
const EXCESS: f64 = 0.1;
const FRINGE: f64 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The longest side of the shape's box.
    pub size: f64,
    /// A point this near to a cut lies on it. It is above all rounding.
    pub snap: f64,
    /// What each piece is grown by. Half pays for the cuts (see [`Part`](super::part::Part)), and the rest for
    /// rounding, also that of a file in single precision about the shape's middle.
    pub margin: f64,
}

impl Scale {
    pub fn of(shape: &Shape) -> Result<Self> {
        const SNAPS_IN_SIZE: f64 = (1_u64 << 36) as f64;
        const SNAPS_IN_MARGIN: f64 = (1 << 16) as f64;
        let refusal = |needs| error::wrong_shape("an approximation", needs);
        let [low, high] =
            shape.local_bounds().ok_or(refusal("a bounded shape, so no half-space"))?.map(Vec3::from);
        let size = max_norm(high - low);
        let snap = max(size / SNAPS_IN_SIZE, rounding(shape.0.class().reach()));
        let margin = SNAPS_IN_MARGIN * snap;
        match margin < size {
            true => Ok(Self { size, snap, margin }),
            false => Err(refusal("a shape that is more than a point, at its distance from the origin")),
        }
    }
}

/// A solid or hollow mesh at a pose. Its methods work in the shape's frame.
pub(super) struct Member {
    pub mesh: Mesh,
    pub pose: Isometry,
    pub fringe: Fringe,
    bounds: Aabb,
}

/// What is known of a point.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    /// Outside, the distance to `triangle`. Inside, minus the radius of a ball that is wholly in the shape.
    pub distance: f64,
    /// The way in which the distance rises.
    pub gradient: Vec3,
    pub member: &'a Member,
    triangle: u32,
}

impl Sample<'_> {
    /// It lies in the shape.
    pub fn triangle(&self) -> [Vec3; 3] {
        self.member.triangle(self.triangle)
    }
}

impl Member {
    fn new(mesh: Mesh, pose: Isometry, fringe: Fringe) -> Self {
        let used = mesh.triangles().as_flattened().iter().map(|&at| mesh.vertices()[at as usize].into());
        let bounds = Aabb::of(used.chain(fringe.faces().flatten()).map(|point| pose.apply(point)));
        Self { mesh, pose, fringe, bounds }
    }

    pub fn triangle(&self, number: u32) -> [Vec3; 3] {
        self.mesh.surface().triangle(number).map(|corner| self.pose.apply(corner))
    }

    /// Whether a point is in the solid or its fringe.
    pub fn holds(&self, point: Vec3) -> bool {
        let local = self.pose.unapply(point);
        self.mesh.is_solid && (self.fringe.holds(local) || self.mesh.shared.prepared().contains(local))
    }

    /// A triangle that is more than `depth` behind all the planes of a region.
    pub fn entering(&self, region: &ConvexRegion, depth: f64) -> Option<[Vec3; 3]> {
        piercing(self.mesh.surface(), [&self.pose, &self.pose.inverse()], region, -depth)
            .map(|it| self.triangle(it))
    }

    /// Whether the sign changes only at triangles in a ball.
    pub fn is_continuous(&self, center: Vec3, radius: f64) -> bool {
        self.mesh.is_solid && self.fringe.clearance(self.pose.unapply(center), radius) >= radius
    }

    fn sample(&self, point: Vec3) -> Sample<'_> {
        let local = self.pose.unapply(point);
        let found = project_point((&self.mesh).into(), local);
        let distance = match found.distance {
            inside if inside < 0.0 => -self.fringe.clearance(local, -inside),
            outside => outside,
        };
        let (gradient, triangle) = (self.pose.rotate(found.normal.into()), found.part.unwrap_or_default());
        Sample { distance, gradient, member: self, triangle }
    }
}

pub(super) fn plane_of([a, b, c]: [Vec3; 3]) -> Option<Plane> {
    triangle_normal(a, b, c).map(|normal| Plane::through(a, normal))
}

pub(super) struct Source {
    pub scale: Scale,
    /// Their union, with their fringes, holds the shape.
    pub bodies: Vec<Member>,
    /// Distances are to these. None stands out from the shape by more than `excess`.
    members: Vec<Member>,
    excess: f64,
}

impl Source {
    /// If `may_exceed`, large holes are resolved more coarsely than the tolerance asks.
    pub fn new(shape: &Shape, scale: Scale, tolerance: f64, may_exceed: bool) -> Result<Self> {
        let mut count = 0;
        shape.0.each_piece(&Isometry::IDENTITY, &mut |_, _| {
            count += 1;
            Ok(())
        })?;
        check_count("parts in a shape to approximate", count, 1, MOST_MEMBERS)?;
        let mut source = Self { scale, bodies: Vec::new(), members: Vec::new(), excess: 0.0 };
        shape.0.each_piece(&Isometry::IDENTITY, &mut |piece, pose| {
            let mesh = match piece {
                Geometry::Convex(convex) => source.polytope(convex, EXCESS * tolerance)?,
                _ => piece.mesh().expect("the shape is bounded"),
            };
            let mesh = if mesh.is_hollow { mesh } else { mesh.solid() };
            let fringe = Fringe::new(&mesh, FRINGE * tolerance, may_exceed)?;
            source.add(mesh, *pose, fringe)
        })?;
        Ok(source)
    }

    fn polytope(&mut self, convex: &Convex, excess: f64) -> Result<Mesh> {
        let shape = Shape(Geometry::Convex(convex.clone()));
        if convex.radius == 0.0 && shape.polytope().is_some() {
            return shape.tessellated(0.0);
        }
        let wrap = Wrap::new(&shape, self.scale, excess);
        self.excess = max(self.excess, wrap.excess);
        Shape::<3>::hull_of(&wrap.cell.region.corners)?.tessellated(0.0)
    }

    fn add(&mut self, mesh: Mesh, pose: Isometry, (fringe, anchors): (Fringe, Vec<[f64; 3]>)) -> Result<()> {
        if !anchors.is_empty() {
            let points = (0..anchors.len() as u32).map(|at| [at; 3]).collect();
            self.members.push(Member::new(Mesh::new(anchors, points)?, pose, Fringe::default()));
        }
        let bodies = separate_bodies(&mesh)?.unwrap_or_else(|| vec![mesh.clone()]);
        self.bodies.extend(bodies.into_iter().map(|body| Member::new(body, pose, fringe.clone())));
        self.members.push(Member::new(mesh, pose, fringe));
        Ok(())
    }

    /// Whether the bodies are the shape, and no more.
    pub fn is_exact(&self) -> bool {
        self.excess == 0.0 && self.bodies.iter().all(|body| body.fringe.is_empty())
    }

    /// What a distance to the shape can exceed that to the members by, with all rounding.
    pub fn allowance(&self) -> f64 {
        self.excess + self.scale.margin
    }

    /// The least sample of any member.
    pub fn sample(&self, point: Vec3) -> Sample<'_> {
        if let [only] = &self.members[..] {
            return only.sample(point);
        }
        let gap = |member: &Member| member.bounds.gaps(&Aabb { low: point, high: point }).length();
        let first = self.members.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).expect("there is a member");
        let others = self.members.iter().filter(|&member| !std::ptr::eq(member, first));
        others.fold(first.sample(point), |best, member| {
            let sample = (gap(member) <= max(best.distance, 0.0)).then(|| member.sample(point));
            sample.filter(|it| it.distance < best.distance).unwrap_or(best)
        })
    }
}

/// The bodies of a solid, if it has several and all are closed.
fn separate_bodies(mesh: &Mesh) -> Result<Option<Vec<Mesh>>> {
    let report = mesh.is_solid.then(|| mesh.report());
    if !report.is_some_and(|it| it.closed && (2..=MOST_BODIES).contains(&(it.shells - it.cavities))) {
        return Ok(None);
    }
    let bodies = mesh.bodies()?;
    let is_sound = bodies.iter().all(|body| !body.is_in_doubt && body.mesh.report().closed);
    // Triangles that bound no material still touch, so none may be lost.
    let is_whole = bodies.iter().map(|body| body.triangles.len()).sum::<usize>() == mesh.triangles().len();
    Ok((is_sound && is_whole).then(|| bodies.into_iter().map(|body| body.mesh).collect()))
}
