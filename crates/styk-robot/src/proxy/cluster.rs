//! Point clouds and voxel sets, cut into compact clusters that are each a piece of the obstacle.
//!
//! The box of a whole cloud often holds the robot, and then proves nothing. That of a cluster is mostly a thin
//! patch of one surface, which the broad phase culls and a link slides past in long steps.

use glam::{DMat3, DVec3};
use styk::{Pose, Shape};
use styk_kernel::bvh::volume::OrientedBox;
use styk_kernel::math::Aabb;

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
    places: Vec<DVec3>,
    sample: Sample,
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
        let (mut clusters, mut pending) = (Vec::new(), vec![(&mut places[..], 0)]);
        while let Some((places, cuts)) = pending.pop() {
            if places.len() > most && cuts < MOST_CUTS {
                let below = partition(places);
                let (below, above) = places.split_at_mut(below);
                pending.extend([(below, cuts + 1), (above, cuts + 1)]);
            } else if !places.is_empty() {
                clusters.push(Self::new(places.to_vec(), sample));
            }
        }
        clusters
    }

    fn new(places: Vec<DVec3>, sample: Sample) -> Self {
        let (turn, center, half) = match sample {
            Sample::Ball(radius) => {
                let turn = principal_turn(&places);
                let to_box = turn.isometry().rotation.transpose();
                let local = Aabb::of(places.iter().map(|&place| to_box * place));
                (turn, turn.isometry().apply(local.center()), local.half() + radius)
            }
            Sample::Voxel(size) => {
                let cells = Aabb::of(places.iter().copied());
                (Pose::IDENTITY, (cells.center() + 0.5) * size, (cells.half() + 0.5) * size)
            }
        };
        Self { pose: turn.with_position(center).expect(IN_RANGE), half, places, sample }
    }

    /// The samples under a tree, in the frame of the box. The change of frame rounds as any pose of a part does.
    pub fn shape(&self) -> Shape {
        let (pose, places) = (self.pose.isometry(), self.places.iter());
        let shape = match self.sample {
            Sample::Ball(radius) => Shape::point_cloud(places.map(|&place| pose.unapply(place)), radius),
            Sample::Voxel(size) => {
                Shape::voxels(places.map(|cell| cell.to_array().map(|at| at as i32)), size)
                    .and_then(|voxels| Shape::compound([(voxels, Pose::at(-pose.translation)?)]))
            }
        };
        shape.expect(IN_RANGE)
    }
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
