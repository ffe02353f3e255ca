//! A body as JSON describes it, and the posed shape that it makes.

use std::path::PathBuf;

use styk::{Layout, Moving, Pose, Shape};

use super::Files;
use super::kinds::{IN_2D, IN_3D, Kind};
use crate::json::{Error, Key, ListOr, Result, length, vector};
use crate::text::quoted;

crate::json_object! {
    /// A body of a scene file or a query, as `docs/query-format.md` defines it. [`Bodies`] builds its shape.
    pub struct Body {
        kind as "type": String,
        name: String,
        link: String,
        position: Vec<f64>,
        quaternion_xyzw: Vec<f64>,
        rpy: Vec<f64>,
        angle: f64,
        turn: Vec<f64>,
        to: Box<Body>,
        margin: f64,
        radius: f64,
        half_height: f64,
        half_extents: Vec<f64>,
        radii: Vec<f64>,
        normal: Vec<f64>,
        points: Vec<Vec<f64>>,
        parts: Vec<Body>,
        file: PathBuf,
        vertices: Vec<Vec<f64>>,
        triangles: Vec<Vec<f64>>,
        scale: ListOr<f64>,
        solid: bool,
        one_sided: bool,
        layout: String,
        tolerance: f64,
        heights: Vec<Vec<f64>>,
        spacing: Vec<f64>,
        holes: Vec<Vec<f64>>,
        depth: f64,
        up: String,
        cells: Vec<Vec<f64>>,
        size: f64,
    }
}

impl Body {
    /// Whether its `type` is this.
    pub fn is(&self, kind: &str) -> bool {
        self.kind.value.as_deref() == Some(kind)
    }

    /// Whether it is a point cloud with no points, or a voxel set with no cells. A sensor may see nothing, though
    /// no shape is empty.
    fn is_empty(&self) -> bool {
        let lacks = |samples: &Key<Vec<Vec<f64>>>| samples.value.as_ref().is_some_and(Vec::is_empty);
        (self.is("pointcloud") && lacks(&self.points)) || (self.is("voxels") && lacks(&self.cells))
    }

    /// Whether any of its coordinates have two components, or its type exists only in 2D.
    pub fn is_planar(&self) -> bool {
        let vectors =
            [&self.position, &self.half_extents, &self.normal].into_iter().flat_map(|key| &key.value);
        ["circle", "polygon", "polyline"].iter().any(|kind| self.is(kind))
            || vectors.chain(self.points.value.iter().flatten()).any(|vector| vector.len() == 2)
            || self.parts.value.iter().flatten().chain(self.to.value.as_deref()).any(Self::is_planar)
    }
}

/// A shape with its pose.
#[derive(Debug)]
#[non_exhaustive]
pub struct Placed<const D: usize> {
    /// In its own frame.
    pub shape: Shape<D>,
    /// Where it stands.
    pub pose: Pose<D>,
}

impl<const D: usize> Placed<D> {
    /// As a query takes it.
    pub fn body(&self) -> styk::Body<'_, D> {
        self.shape.at(self.pose)
    }
}

/// Builds bodies of `D` dimensions. [`Body::is_planar`] tells which to use.
#[derive(Debug)]
pub struct Bodies<'a, const D: usize> {
    /// Where their files come from.
    pub files: &'a Files,
    pub(super) layout: Layout,
    own_kinds: &'static [Kind<D>],
    pub(super) pose_keys: &'static [&'static str],
    /// The rotation that a body gives, if any, at a position.
    turned: fn(&Body, [f64; D]) -> Result<Option<Pose<D>>>,
    /// Sets the turn from a body to its `to` about a point, where it may be more than half a revolution.
    turning: for<'b> fn(Moving<'b, D>, [&Body; 2], [f64; D]) -> Result<Moving<'b, D>>,
}

impl<'a> Bodies<'a, 2> {
    /// For 2D bodies.
    pub fn in_plane(files: &'a Files) -> Self {
        Self {
            files,
            layout: Layout::new(),
            own_kinds: IN_2D,
            pose_keys: &["position", "angle"],
            turned: |body, at| Ok(body.angle.value.map(|angle| Pose::from_angle(at, angle)).transpose()?),
            turning: turning_in_plane,
        }
    }
}

impl<'a> Bodies<'a, 3> {
    /// For 3D bodies, whose meshes get this kind of tree.
    pub fn in_space(files: &'a Files, layout: Layout) -> Self {
        let pose_keys = &["position", "quaternion_xyzw", "rpy"];
        Self {
            files,
            layout,
            own_kinds: IN_3D,
            pose_keys,
            turned: turned_in_space,
            turning: turning_in_space,
        }
    }
}

fn turned_in_space(body: &Body, position: [f64; 3]) -> Result<Option<Pose<3>>> {
    body.quaternion_xyzw.excludes(&body.rpy)?;
    Ok(match body.quaternion_xyzw.optional(vector::<4>)? {
        Some(quaternion) => Some(Pose::from_quaternion_xyzw(position, quaternion)?),
        None => body.rpy.optional(vector::<3>)?.map(|rpy| Pose::from_rpy(position, rpy)).transpose()?,
    })
}

fn turning_in_plane<'b>(
    moving: Moving<'b, 2>,
    [from, to]: [&Body; 2],
    centre: [f64; 2],
) -> Result<Moving<'b, 2>> {
    let Some(end) = to.angle.value else { return Ok(moving) };
    to.angle.check(moving.turning(end - from.angle.value.unwrap_or(0.0), centre))
}

/// Angles that differ by more than half a revolution may mean that turn, or only the pose that it ends in.
fn turning_in_space<'b>(
    moving: Moving<'b, 3>,
    [from, to]: [&Body; 2],
    centre: [f64; 3],
) -> Result<Moving<'b, 3>> {
    /// Half a revolution, as it is rounded up to a few digits.
    const HALF_TURN: f64 = std::f64::consts::PI + 1e-4;
    to.turn.excludes(&to.rpy)?;
    to.turn.excludes(&to.quaternion_xyzw)?;
    let start = from.rpy.optional(vector::<3>)?.unwrap_or_default();
    to.rpy.optional(|rpy| {
        let end = vector::<3>(rpy)?;
        match (0..3).map(|axis| end[axis] - start[axis]).find(|change| change.abs() > HALF_TURN) {
            None => Ok(()),
            Some(change) => Err(Error::new(format_args!(
                "an angle changes by {change}, which is more than half a revolution; give `turn` in its place, as \
                 an axis times an angle, or angles that go the short way round"
            ))),
        }
    })?;
    Ok(to.turn.optional(|turn| Ok(moving.turning(vector::<3>(turn)?, centre)?))?.unwrap_or(moving))
}

impl<const D: usize> Bodies<'_, D> {
    /// Builds a body. It may have the `further_keys`, such as `name` or `to`, which are the caller's to read.
    pub fn build(&self, body: &Body, further_keys: &[&str]) -> Result<Placed<D>> {
        let (kind, pose) = self.kind_and_pose(body, further_keys)?;
        let mut shape = (kind.build)(body, self)?;
        if let Some(margin) = body.margin.optional(length)? {
            shape = body.margin.check(shape.with_margin(margin))?;
        }
        Ok(Placed { shape, pose })
    }

    /// As [`Self::build`], but a point cloud with no points or a voxel set with no cells gives `None`.
    pub fn build_unless_empty(&self, body: &Body, further_keys: &[&str]) -> Result<Option<Placed<D>>> {
        match body.is_empty() {
            true => self.kind_and_pose(body, further_keys).map(|_| None),
            false => self.build(body, further_keys).map(Some),
        }
    }

    fn kind_and_pose(&self, body: &Body, further_keys: &[&str]) -> Result<(&'static Kind<D>, Pose<D>)> {
        let kind = body.kind.read(|name| self.kind(name))?;
        body.allow_keys(&[&["type"], kind.keys, &["margin"], self.pose_keys, further_keys])?;
        Ok((kind, self.pose(body, Pose::IDENTITY)?))
    }

    /// The motion of a built body to the pose in its `to`.
    pub fn motion<'b>(&self, body: &Body, placed: &'b Placed<D>) -> Result<Moving<'b, D>> {
        let motion = body.to.optional(|to| {
            to.allow_keys(&[self.pose_keys, if D == 3 { &["turn"] } else { &[] }])?;
            let moving = placed.body().moving_to(self.pose(to, placed.pose)?);
            (self.turning)(moving, [body, to], placed.pose.position())
        })?;
        Ok(motion.unwrap_or_else(|| placed.body().into()))
    }

    /// The same builder for a query that exists only in 3D.
    pub fn only_in_space(&self) -> Result<Bodies<'_, 3>> {
        (D == 3)
            .then(|| Bodies::in_space(self.files, self.layout))
            .ok_or_else(|| Error::new("this query is for bodies in 3D"))
    }

    /// What the body leaves out is as in `default`.
    pub(super) fn pose(&self, body: &Body, default: Pose<D>) -> Result<Pose<D>> {
        let position = body.position.optional(vector)?.unwrap_or(default.position());
        (self.turned)(body, position)?.map_or_else(|| Ok(default.with_position(position)?), Ok)
    }

    fn kind(&self, name: &str) -> Result<&'static Kind<D>> {
        let kinds = || Kind::COMMON.iter().chain(self.own_kinds);
        kinds().find(|kind| kind.name == name).ok_or_else(|| {
            if IN_3D.iter().any(|kind| kind.name == name) {
                return Error::new(format_args!("a {name} is 3D, but the query is 2D elsewhere"));
            }
            let names = Vec::from_iter(kinds().map(|kind| kind.name)).join(", ");
            Error::new(format_args!("unknown type {}; in {D}D there are {names}", quoted(name.as_bytes())))
        })
    }
}
