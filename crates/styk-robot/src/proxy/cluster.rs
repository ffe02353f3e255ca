//! Point clouds and voxel sets, cut into compact clusters that are each a piece of the obstacle.
//!
//! The box of a whole cloud often holds the robot, and then proves nothing. That of a cluster is mostly a thin
//! patch of one surface, which the broad phase culls and a link slides past in long steps.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{DMat3, DVec3};
use styk::{Body, Pose, Shape};
use styk_kernel::bvh::volume::OrientedBox;
use styk_kernel::math::Aabb;

use super::get_or_build;
use crate::MAX_VALUE;

/// A cluster has at most this share of the samples,
const LARGEST_SHARE: usize = 32;
/// unless it has no more than this many,
const FEWEST_SAMPLES: usize = 32;
/// or has been halved this often. That bounds the time for any spread of the samples.
const MOST_CUTS: usize = 24;

/// About this many samples choose a cut, or a box's axes. Any choice is safe.
const PROBES: usize = 128;

const IN_RANGE: &str = "`MAX_VALUE` keeps samples in range";

/// What stands at each place.
#[derive(Clone, Copy)]
pub(crate) enum Sample {
    /// Of this radius.
    Ball(f64),
    /// Of this size. The places are then the numbers of cells.
    Voxel(f64),
}

pub(crate) struct Cluster {
    /// Of its box, in the frame of the cloud.
    pub pose: Pose,
    pub half: DVec3,
    samples: Arc<Samples>,
    own: Range<usize>,
}

/// What the clusters of one obstacle share.
struct Samples {
    places: Vec<DVec3>,
    sample: Sample,
    voxels: OnceLock<Shape>,
}

impl Cluster {
    /// `None` unless the shape is a cloud or a voxel set within [`MAX_VALUE`].
    pub fn all_of(shape: &Shape) -> Option<Vec<Self>> {
        shape.local_bounds().filter(|ends| ends.as_flattened().iter().all(|end| end.abs() <= MAX_VALUE))?;
        if let Some((points, radius)) = shape.cloud_points() {
            return Some(Self::all(points.map(DVec3::from).collect(), Sample::Ball(radius)));
        }
        let (cells, size) = shape.voxel_cells()?;
        Some(Self::all(cells.map(|cell| cell.map(f64::from).into()).collect(), Sample::Voxel(size)))
    }

    /// Halves the space round the samples across its longest side, which parts surfaces and strays sooner than
    /// halving their number does.
    pub fn all(mut places: Vec<DVec3>, sample: Sample) -> Vec<Self> {
        let most = (places.len() / LARGEST_SHARE).max(FEWEST_SAMPLES);
        let (mut ranges, mut pending) = (Vec::new(), vec![(0..places.len(), 0)]);
        while let Some((range, cuts)) = pending.pop() {
            if range.len() > most && cuts < MOST_CUTS {
                let middle = range.start + partition(&mut places[range.clone()]);
                pending.extend([(range.start..middle, cuts + 1), (middle..range.end, cuts + 1)]);
            } else if !range.is_empty() {
                ranges.push(range);
            }
        }
        let samples = Arc::new(Samples { places, sample, voxels: OnceLock::new() });
        ranges.into_iter().map(|own| Self::new(samples.clone(), own)).collect()
    }

    fn new(samples: Arc<Samples>, own: Range<usize>) -> Self {
        let places = &samples.places[own.clone()];
        let (turn, center, half) = match samples.sample {
            Sample::Ball(radius) => {
                let turn = principal_turn(places);
                let to_box = turn.isometry().rotation.transpose();
                let local = Aabb::of(places.iter().map(|&place| to_box * place));
                (turn, turn.isometry().apply(local.center()), local.half() + radius)
            }
            Sample::Voxel(size) => {
                let cells = Aabb::of(places.iter().copied());
                (Pose::IDENTITY, (cells.center() + 0.5) * size, (cells.half() + 0.5) * size)
            }
        };
        Self { pose: turn.with_position(center).expect(IN_RANGE), half, samples, own }
    }

    /// The samples under a tree, in the frame of the box. The change of frame rounds as any pose of a part does.
    pub fn shape(&self) -> Shape {
        let (pose, places) = (self.pose.isometry(), &self.samples.places[self.own.clone()]);
        let shape = match self.samples.sample {
            Sample::Ball(radius) => {
                Shape::point_cloud(places.iter().map(|&place| pose.unapply(place)), radius)
            }
            Sample::Voxel(size) => voxels(places, size)
                .and_then(|voxels| Shape::compound([(voxels, Pose::at(-pose.translation)?)])),
        };
        shape.expect(IN_RANGE)
    }

    #[inline]
    pub fn is_voxels(&self) -> bool {
        matches!(self.samples.sample, Sample::Voxel(_))
    }

    /// The voxel set that it is cut from, if any, and where that is when the box is at `pose`.
    pub fn whole(&self, pose: &Pose) -> Option<Body<'_>> {
        let Sample::Voxel(size) = self.samples.sample else { return None };
        let whole =
            get_or_build(&self.samples.voxels, || voxels(&self.samples.places, size).expect(IN_RANGE));
        let origin = pose.transform(-DVec3::from(self.pose.position()));
        Some(whole.at(pose.with_position(origin).expect(IN_RANGE)))
    }
}

fn voxels(cells: &[DVec3], size: f64) -> styk::Result<Shape> {
    Shape::voxels(cells.iter().map(|cell| cell.to_array().map(|at| at as i32)), size)
}

fn probes(places: &[DVec3]) -> impl Iterator<Item = DVec3> {
    // An odd step is less apt to keep to one column of an image.
    places.iter().copied().step_by((places.len() / PROBES) | 1)
}

/// Puts first the places below the middle of the longest side, and gives their number. It does not branch on them.
fn partition(places: &mut [DVec3]) -> usize {
    let bounds = Aabb::of(probes(places));
    let axis = bounds.half().max_position();
    let (middle, mut below) = (bounds.center()[axis], 0);
    for at in 0..places.len() {
        let is_below = places[at].as_ref()[axis] < middle;
        places.swap(below, at);
        below += usize::from(is_below);
    }
    below
}

/// A rotation from the axes of a snug box to those of the places.
fn principal_turn(places: &[DVec3]) -> Pose {
    let [x, y, _] = OrientedBox::fit(&Vec::from_iter(probes(places))).axes;
    let rows = DMat3::from_cols(x, y, x.cross(y)).transpose().to_cols_array_2d();
    Pose::from_rotation_rows([0.0; 3], rows).unwrap_or(Pose::IDENTITY)
}
