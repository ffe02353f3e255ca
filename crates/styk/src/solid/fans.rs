//! The order of the faces round an edge, and which two of them hold material between them.

use std::f64::consts::TAU;

use crate::math::{Vec3, unit};
use crate::mesh::Surface;

/// Faces at a smaller angle coincide: the rounding of a file could put them in either order.
pub(super) const FLUSH: f64 = 1e-3;

/// A face on a fan's edge. One that runs along the edge faces the way its angle grows, so material ends there.
#[derive(Clone, Copy)]
pub(super) struct Blade {
    pub angle: f64,
    pub runs_along: bool,
    /// Orders faces that coincide.
    pub rank: (i64, i64),
    pub item: u32,
}

impl Blade {
    /// Among faces that coincide, one body ends before the next begins. Faces that are wound alike are moved
    /// apart symbolically, each outwards by its `height`, so that all edges find them in one order.
    pub fn rank(runs_along: bool, height: i64) -> (i64, i64) {
        if runs_along { (0, height) } else { (1, -height) }
    }
}

/// The step from a triangle's edge to its third corner, at right angles to the edge.
pub(super) fn arm(surface: &Surface, triangle: u32, [from, to]: [Vec3; 2]) -> Vec3 {
    let third = surface.triangle(triangle).into_iter().find(|&corner| corner != from && corner != to);
    let (axis, step) = (unit(to - from).unwrap_or(Vec3::Z), third.unwrap_or(from) - from);
    step - axis * axis.dot(step)
}

/// The angle of an arm about an edge. It starts in a direction that no designed face has.
pub(super) fn angle([from, to]: [Vec3; 2], arm: Vec3) -> f64 {
    let axis = unit(to - from).unwrap_or(Vec3::Z);
    let zero = axis.any_orthonormal_vector();
    (libm::atan2(axis.cross(zero).dot(arm), zero.dot(arm)) + 1.0).rem_euclid(TAU)
}

/// The items of a fan, in pairs.
#[derive(Default)]
pub(super) struct Pairs {
    /// Where material begins and where it ends, matched like brackets.
    pub joined: Vec<[u32; 2]>,
    /// Those that coincide and are wound alike, so that their bodies overlap.
    pub flush: Vec<[u32; 2]>,
}

pub(super) fn pair_up(mut fan: Vec<Blade>) -> Pairs {
    let mut pairs = Pairs::default();
    fan.sort_by(|a, b| a.angle.total_cmp(&b.angle));
    for flush in fan.chunk_by_mut(|a, b| b.angle - a.angle < FLUSH) {
        flush.sort_by_key(|blade| blade.rank);
        for way in [false, true] {
            let alike = flush.iter().filter(|blade| blade.runs_along == way).map(|blade| blade.item);
            pairs.flush.extend(alike.clone().zip(alike.skip(1)).map(<[u32; 2]>::from));
        }
    }
    let (mut begun, mut ended) = (Vec::new(), Vec::new());
    for blade in fan {
        if !blade.runs_along {
            begun.push(blade.item);
        } else if let Some(partner) = begun.pop() {
            pairs.joined.push([partner, blade.item]);
        } else {
            ended.push(blade.item);
        }
    }
    pairs.joined.extend(begun.into_iter().rev().zip(ended).map(<[u32; 2]>::from));
    pairs
}
