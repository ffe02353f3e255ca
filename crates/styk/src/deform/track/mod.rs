//! Contacts of elastic surfaces, followed from frame to frame (after Raghupathi et al., 2004; see also the
//! survey of Teschner et al., 2005). Only a refresh, which is an exact query now and then, uses trees.

mod contacts;
mod creases;
mod exact;
mod frame;
mod hierarchy;
mod surface;

use std::fmt;
use std::sync::Arc;

use super::Deformable;
use crate::Mesh;
use crate::error::{Result, check_count, check_length};
use crate::math::Random;
use crate::mesh::check_coordinates;
use contacts::{Contacts, Keys, Regions, SurfacePair};
use exact::Exact;
use frame::{Frame, Tracked};
use hierarchy::Hierarchy;
use surface::Surface;

/// By default, each frame tries a new pair for this many vertices. A surface alone needs more pairs,
/// since most of its walks end where they began.
const VERTICES_PER_SAMPLE: usize = 4096;
const OWN_VERTICES_PER_SAMPLE: usize = 128;
const FEWEST_SAMPLES: usize = 2;

/// About this many pairs are kept for each sample of a frame: the nearest.
const PAIRS_PER_SAMPLE: usize = 32;

/// By default, one frame in so many is an exact query.
const REFRESH: u32 = 16;

/// Follows the contacts between two surfaces, or those of one with itself, as their vertices move.
///
/// **It can miss.** Every pair that it reports is in contact, but a new contact may be found some
/// frames late, and a brief one never. Where none may be missed, use a [`Deformable`].
///
/// ```
/// use styk::deform::Tracker;
///
/// let floor = [[-5.0, -5.0, 0.0], [5.0, -5.0, 0.0], [0.0, 5.0, 0.0]];
/// let dart = |z: f64| [[0.0, 0.0, z], [1.0, 0.0, z + 1.0], [0.0, 1.0, z + 1.0]];
/// let mut tracker = Tracker::between(&dart(1.0), &[[0, 1, 2]], &floor, &[[0, 1, 2]])?;
/// assert!(tracker.update([&dart(0.25), &floor])?.is_empty());
/// assert_eq!(tracker.update([&dart(-0.25), &floor])?, [[0, 0]]);
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Tracker<const SURFACES: usize>(State);

#[derive(Clone)]
struct State {
    meshes: [Arc<Hierarchy>; 2],
    exact: Exact,
    refresh: u32,
    frames: u64,
    samples: usize,
    thickness: f64,
    random: Random,
    tracked: Vec<Tracked>,
    kept: Vec<Tracked>,
    /// The vertex at which the next frame resumes the check for creases.
    next_vertex: usize,
    reached: Keys,
    contacts: Contacts,
    last: Regions,
    /// The last frame's contacts, sorted.
    pairs: Vec<[u32; 2]>,
}

impl Tracker<1> {
    /// For the contacts of a surface with itself, as [`self_pairs`](super::self_pairs) defines them.
    ///
    /// The vertices give the sizes of its features, so they should be a typical frame.
    pub fn within(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        let exact = Exact::Within(Deformable::surface(vertices, triangles)?);
        let mesh = Arc::new(Hierarchy::new(vertices, triangles));
        Ok(Self(State::new([mesh.clone(), mesh], exact, vertices.len() / OWN_VERTICES_PER_SAMPLE)))
    }
}

impl Tracker<2> {
    /// For the contacts between two surfaces. Their vertices should be a typical frame.
    pub fn between(
        vertices_a: &[[f64; 3]],
        triangles_a: &[[u32; 3]],
        vertices_b: &[[f64; 3]],
        triangles_b: &[[u32; 3]],
    ) -> Result<Self> {
        let mesh =
            |vertices: &[[f64; 3]], triangles: &[[u32; 3]]| Mesh::new(vertices.to_vec(), triangles.to_vec());
        let exact = Exact::Between([mesh(vertices_a, triangles_a)?, mesh(vertices_b, triangles_b)?]);
        let meshes =
            [Hierarchy::new(vertices_a, triangles_a), Hierarchy::new(vertices_b, triangles_b)].map(Arc::new);
        Ok(Self(State::new(meshes, exact, (vertices_a.len() + vertices_b.len()) / VERTICES_PER_SAMPLE)))
    }
}

impl<const SURFACES: usize> Tracker<SURFACES> {
    /// Tries this many random pairs in each frame. More miss less and take longer.
    pub fn samples(self, samples: u32) -> Self {
        Self(State { samples: samples as usize, ..self.0 })
    }

    /// Makes the first frame, and one in so many after it, an exact query. So no crossing that lasts that long is
    /// missed. With 0 there is none, and every frame takes about as long.
    pub fn refresh(self, frames: u32) -> Self {
        Self(State { refresh: frames, ..self.0 })
    }

    /// Draws other random pairs. With the same seed and frames, the answers are the same on every machine.
    pub fn seed(self, seed: u64) -> Self {
        Self(State { random: Random::new(seed), ..self.0 })
    }

    /// Counts triangles within this distance as in contact too, up to rounding, unless they share a vertex.
    pub fn thickness(self, thickness: f64) -> Result<Self> {
        Ok(Self(State { thickness: check_length("thickness", thickness)?, ..self.0 }))
    }

    /// Takes each surface's vertices in the world, and gives the pairs of triangles found in contact, sorted.
    ///
    /// It fails, and changes nothing, if the vertices are invalid or not as many as before.
    pub fn update(&mut self, vertices: [&[[f64; 3]]; SURFACES]) -> Result<&[[u32; 2]]> {
        self.0.update(&vertices)?;
        Ok(&self.0.pairs)
    }

    /// How many pairs of control points it is following.
    pub fn tracked_pairs(&self) -> usize {
        self.0.tracked.len()
    }
}

impl State {
    fn new(meshes: [Arc<Hierarchy>; 2], exact: Exact, samples: usize) -> Self {
        Self {
            samples: samples.max(FEWEST_SAMPLES),
            meshes,
            exact,
            refresh: REFRESH,
            frames: 0,
            kept: Vec::new(),
            last: Regions::default(),
            thickness: 0.0,
            random: Random::new(0),
            tracked: Vec::new(),
            next_vertex: 0,
            reached: Keys::default(),
            contacts: Contacts::default(),
            pairs: Vec::new(),
        }
    }

    fn update(&mut self, vertices: &[&[[f64; 3]]]) -> Result<()> {
        for (vertices, mesh) in vertices.iter().zip(&self.meshes) {
            check_count("vertices", vertices.len(), mesh.vertices, mesh.vertices)?;
            check_coordinates(vertices)?;
        }
        let surfaces = [0, 1]
            .map(|side| Surface { mesh: &self.meshes[side], vertices: vertices[side % vertices.len()] });
        let both = SurfacePair { surfaces, is_self: vertices.len() == 1, thickness: self.thickness };
        self.contacts.restart(&mut self.last);
        self.reached.clear();
        if self.frames.checked_rem(self.refresh.into()) == Some(0) {
            for pair in self.exact.pairs(vertices)? {
                self.contacts.flood_fill(&both, pair);
            }
        }
        self.frames += 1;
        // Within one surface random pairs find little, so walks start from every region.
        let lost = Vec::from_iter(
            self.last.iter().filter(|region| !self.contacts.refill(&both, region) || both.is_self),
        );
        if both.is_self {
            self.next_vertex = creases::sweep(&both, &mut self.contacts, self.next_vertex, self.samples);
        }
        let (contacts, reached, random) = (&mut self.contacts, &mut self.reached, &mut self.random);
        let mut frame = Frame { both, contacts, reached, kept: &mut self.kept, random };
        lost.into_iter().for_each(|region| frame.pursue(region));
        frame.advance(&mut self.tracked);
        (0..self.samples)
            .for_each(|sample| if sample % 2 == 1 { frame.sample_near() } else { frame.sample() });
        let most = PAIRS_PER_SAMPLE * self.samples.max(FEWEST_SAMPLES);
        if self.kept.len() > most + most / 4 {
            self.kept.sort_by(|a, b| a.gap.total_cmp(&b.gap));
            self.kept.truncate(most);
        }
        std::mem::swap(&mut self.tracked, &mut self.kept);
        self.pairs.clear();
        self.pairs.extend(self.contacts.found.pairs.iter().map(|&pair| both.ordered(pair)));
        self.pairs.sort_unstable_by_key(|&[i, j]| u64::from(i) << 32 | u64::from(j));
        Ok(())
    }
}

impl<const SURFACES: usize> fmt::Debug for Tracker<SURFACES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Tracker({} pairs of control points, {} contacts)",
            self.0.tracked.len(),
            self.0.pairs.len()
        )
    }
}
