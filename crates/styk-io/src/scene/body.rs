//! A body as JSON describes it, and the posed shape that it makes.

use std::path::PathBuf;

use styk::{Layout, Moving, Pose, Shape};

use super::Files;
use super::kinds::{IN_2D, IN_3D, Kind};
use crate::json::{Error, ListOr, Result, length, vector};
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
        layout: String,
        tolerance: f64,
        heights: Vec<Vec<f64>>,
        spacing: Vec<f64>,
        cells: Vec<Vec<f64>>,
        size: f64,
    }
}

impl Body {
    /// Whether its `type` is this.
    pub fn is(&self, kind: &str) -> bool {
        self.kind.value.as_deref() == Some(kind)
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
    /// Sets the angle of a turn in 2D, where it may be more than half a turn.
    turning: for<'b> fn(Moving<'b, D>, f64, [f64; D]) -> styk::Result<Moving<'b, D>>,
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
            turning: |moving, angle, centre| moving.turning(angle, centre),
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
            turning: |it, _, _| Ok(it),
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

impl<const D: usize> Bodies<'_, D> {
    /// Builds a body. It may have the `further_keys`, such as `name` or `to`, which are the caller's to read.
    pub fn build(&self, body: &Body, further_keys: &[&str]) -> Result<Placed<D>> {
        let kind = body.kind.read(|name| self.kind(name))?;
        body.allow_keys(&[&["type"], kind.keys, &["margin"], self.pose_keys, further_keys])?;
        let pose = self.pose(body, Pose::IDENTITY)?;
        let mut shape = (kind.build)(body, self)?;
        if let Some(margin) = body.margin.optional(length)? {
            shape = body.margin.check(shape.with_margin(margin))?;
        }
        Ok(Placed { shape, pose })
    }

    /// The motion of a built body to the pose in its `to`.
    pub fn motion<'b>(&self, body: &Body, placed: &'b Placed<D>) -> Result<Moving<'b, D>> {
        let motion = body.to.optional(|to| {
            to.allow_keys(&[self.pose_keys])?;
            let moving = placed.body().moving_to(self.pose(to, placed.pose)?);
            let Some(end) = to.angle.value else { return Ok(moving) };
            to.angle.check((self.turning)(
                moving,
                end - body.angle.value.unwrap_or(0.0),
                placed.pose.position(),
            ))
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
