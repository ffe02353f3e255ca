//! The public deformable body, and its motions.

use std::fmt;
use std::sync::Arc;

use super::body::{Body, Class, Frame, Moving, Topology};
use super::candidates::Bodies;
use super::crossing::{self, Corners};
use super::near::{NearPair, near};
use crate::error::{self, Error, Result, check_length};
use crate::math::{lift, lower};
use crate::mesh::check_mesh;

/// A surface or a polyline whose vertices move, with trees that follow them.
///
/// Vertices are in the world's coordinates. Those that no triangle or segment uses take no part.
/// Cloning is cheap and shares the geometry.
#[derive(Clone)]
#[doc(alias("cloth", "soft body"))]
pub struct Deformable<const D: usize = 3>(Body);

/// A [`Deformable`] whose vertices each go on a straight line, from time 0 to time 1.
///
/// A [`Detector`](super::Detector) finds its contacts. Cloning is cheap and shares the geometry.
#[derive(Clone)]
pub struct Motion<const D: usize = 3> {
    start: Deformable<D>,
    end: Arc<Frame>,
}

impl Deformable<3> {
    /// Any triangles will do, as for a [`Mesh`](crate::Mesh).
    pub fn surface(vertices: &[impl Copy + Into<[f64; 3]>], triangles: &[[u32; 3]]) -> Result<Self> {
        new_body(lifted(vertices), triangles.to_vec(), false, 3).map(Self)
    }
}

impl<const D: usize> Deformable<D> {
    /// Rods, or outlines in the plane: any segments between the vertices, open, closed or branching.
    ///
    /// ```
    /// use styk::Feature;
    /// use styk::deform::Deformable;
    ///
    /// let hook = Deformable::polyline(&[[0.0, 0.0], [4.0, 0.0], [4.0, 2.0], [1.0, 0.5]], &[[0, 1], [1, 2], [2, 3]])?;
    /// let near = hook.near_pairs(0.6)?;
    /// assert_eq!(near[0].elements, [Feature::Vertex(3), Feature::Edge(0, 1)]);
    /// assert_eq!((near[0].weights[1], near[0].normal), ([0.75, 0.25, 0.0], [0.0, -1.0]));
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn polyline(vertices: &[impl Copy + Into<[f64; D]>], segments: &[[u32; 2]]) -> Result<Self> {
        let faces = segments.iter().map(|&[a, b]| [a.min(b), a.max(b), a.max(b)]).collect();
        new_body(lifted(vertices), faces, true, D).map(Self)
    }

    /// The vertices, as given or as last set.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f64; D]> {
        self.0.frame.vertices.iter().map(|&vertex| lower(vertex.into()))
    }

    /// Gives every vertex a new place and refits the trees, or rebuilds them if they no longer suit.
    ///
    /// Clones and motions keep the old vertices, and so does this body if the new ones are invalid or not as many.
    pub fn set_vertices(&mut self, vertices: &[impl Copy + Into<[f64; D]>]) -> Result<()> {
        self.0.set_vertices(lifted(vertices))
    }

    /// The pairs of its own triangles or segments that meet, exactly: see [`self_pairs`](super::self_pairs).
    pub fn self_pairs(&self) -> Vec<[u32; 2]> {
        let (faces, tree) = (self.0.items(Class::Faces), self.0.at_rest().tree(Class::Faces));
        let corners = Corners::new(&self.0.frame.vertices, &self.0.topology.faces, tree.origin);
        crossing::within(corners, faces, tree, u64::MAX).unwrap_or_default()
    }

    /// Every pair of a triangle or segment of this body and one of `other` that meet, exactly. The list is sorted.
    pub fn crossing_pairs(&self, other: &Self) -> Vec<[u32; 2]> {
        crossing::between([&self.0, &other.0])
    }

    /// Every vertex–face and edge–edge pair that shares no vertex and is within `distance`, sorted by elements.
    ///
    /// None is missed. A pair that is farther by no more than rounding may be listed too.
    pub fn near_pairs(&self, distance: f64) -> Result<Vec<NearPair<D>>> {
        self.near_any(None, distance)
    }

    /// As [`Self::near_pairs`], for the pairs of an element of this body and one of `other`.
    pub fn near_pairs_with(&self, other: &Self, distance: f64) -> Result<Vec<NearPair<D>>> {
        self.near_any(Some(other.0.at_rest()), distance)
    }

    /// The motion from the present vertices to `end`, which must be valid and as many.
    pub fn moving_to(&self, end: &[impl Copy + Into<[f64; D]>]) -> Result<Motion<D>> {
        Ok(Motion { start: self.clone(), end: Arc::new(self.0.later_frame(lifted(end))?) })
    }

    /// The motion of an obstacle that stays where it is. It costs nothing to make.
    pub fn at_rest(&self) -> Motion<D> {
        Motion { start: self.clone(), end: self.0.frame.clone() }
    }

    fn near_any(&self, second: Option<Moving>, distance: f64) -> Result<Vec<NearPair<D>>> {
        let bodies = Bodies { first: self.0.at_rest(), second, reach: check_length("distance", distance)? };
        Ok(near(bodies, D == 2).into_iter().map(NearPair::lowered).collect())
    }
}

impl<const D: usize> Motion<D> {
    /// The body at time 0. Triangles that already cross there make no impact, and
    /// [`Deformable::self_pairs`] and [`Deformable::crossing_pairs`] find them.
    pub fn start(&self) -> &Deformable<D> {
        &self.start
    }

    /// Where the vertices are at `time`.
    pub fn vertices_at(&self, time: f64) -> Vec<[f64; D]> {
        let [start, end] = self.moving().vertices();
        let blend = |(&from, &to)| {
            if time == 1.0 {
                lift::<3>(to)
            } else {
                lift::<3>(from) + (lift::<3>(to) - lift::<3>(from)) * time
            }
        };
        start.iter().zip(end).map(blend).map(lower).collect()
    }

    pub(super) fn moving(&self) -> Moving<'_> {
        Moving { body: &self.start.0, end: &self.end }
    }
}

fn lifted<const D: usize>(vertices: &[impl Copy + Into<[f64; D]>]) -> Vec<[f64; 3]> {
    vertices.iter().map(|&vertex| lift(vertex.into()).into()).collect()
}

fn new_body(
    vertices: Vec<[f64; 3]>,
    faces: Vec<[u32; 3]>,
    is_polyline: bool,
    dimension: usize,
) -> Result<Body> {
    let is_used = check_mesh(&vertices, &faces).map_err(|error| match error {
        Error::IndexOutOfRange { vertex, vertices, .. } if is_polyline => {
            error::no_such_vertex(vertex, vertices)
        }
        Error::TooFew { count, least, .. } if is_polyline => error::too_few("segments", count, least),
        Error::TooMany { count, limit, .. } if is_polyline => error::too_many("segments", count, limit),
        error => error,
    })?;
    let topology = Topology::new(&is_used, faces, is_polyline, dimension);
    Ok(Body::new(vertices, Arc::new(topology)))
}

impl<const D: usize> fmt::Debug for Deformable<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Topology { faces, is_polyline, .. } = &*self.0.topology;
        let kind = if *is_polyline { "segments" } else { "triangles" };
        write!(f, "Deformable({} vertices, {} {kind})", self.vertices().len(), faces.len())
    }
}

impl<const D: usize> fmt::Debug for Motion<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Motion").field(&self.start).finish()
    }
}
