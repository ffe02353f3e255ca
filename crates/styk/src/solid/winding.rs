//! What the file's own winding says of the open patches. It tells shells apart where their angles cannot.

use super::crossings::AxisRay;
use super::patches::Patches;
use crate::bvh::BoxTree;
use crate::math::{Aabb, Vec3, triangle_normal};
use crate::mesh::Surface;
use crate::topology::{DisjointSets, Edges};

/// A smaller angle, between two triangles or within one, may be the rounding of single precision.
pub(super) const FLUSH: f64 = 1e-6;

/// How a group of patches closes with the given winding.
#[derive(Clone, Copy, Default)]
pub(super) struct Seams {
    /// Whether any edge is run along more often one way than the other, or a patch is wound both ways.
    pub leaks: bool,
    /// The edges of three triangles or more: how many more close than twice those that do not.
    sealed: i32,
}

impl Seams {
    /// Whether these are shells that are wound alike, but for a few holes.
    pub fn mostly_close(self) -> bool {
        self.sealed > 0
    }
}

pub(super) struct Winding {
    /// By name, how often a patch is given with its weights' signs, less how often against them. `None` if
    /// its triangles disagree in sign.
    copies: Vec<Option<i8>>,
    /// By the name of a group.
    pub seams: Vec<Seams>,
}

impl Winding {
    pub fn new(edges: &Edges, patches: &Patches, groups: &mut DisjointSets) -> Self {
        let count = patches.names.len();
        let mut own = Self { copies: vec![Some(0); count], seams: vec![Seams::default(); count] };
        let multiplicities = edges.multiplicities(count);
        for triangle in edges.kept.iter().map(|&triangle| triangle as usize) {
            let given =
                (multiplicities[triangle] * i32::from(patches.weights[triangle])).clamp(-127, 127) as i8;
            let copies = &mut own.copies[patches.names[triangle] as usize];
            *copies = copies.and_then(|copies| agreed(copies, given));
        }
        for edge in edges.iter() {
            let fan = edge.iter().filter(|u| patches.is_open[patches.name(u) as usize]);
            let Some(first) = fan.clone().next() else { continue };
            let flows =
                fan.clone().map(|u| Some(patches.flow(u) * i32::from(own.copies[patches.name(u) as usize]?)));
            let (leaks, seams) = (
                flows.sum::<Option<i32>>() != Some(0),
                &mut own.seams[groups.find(first.triangle).0 as usize],
            );
            seams.leaks |= leaks;
            seams.sealed += i32::from(fan.count() > 2) * if leaks { -2 } else { 1 };
        }
        own
    }

    /// The factors on the weights of a group's triangles. Copies of the whole group count once.
    pub fn factors(&self, patches: &Patches, group: &[u32]) -> Option<Vec<i8>> {
        let copies = group.iter().map(|&triangle| self.copies[patches.names[triangle as usize] as usize]);
        let copies: Vec<i8> = copies.collect::<Option<_>>()?;
        let common = copies.iter().copied().fold(0, common_divisor);
        copies.iter().map(|copies| copies.checked_div(common)).collect()
    }
}

/// Whether these factors leave material beside each patch of a group. The two sides of a two-sided shell cancel,
/// and would leave none.
pub(super) fn fills(surface: &Surface, patches: &Patches, group: &[u32], factors: &[i8]) -> bool {
    let boxes = group.iter().map(|&triangle| Aabb::of(surface.triangle(triangle)));
    let (tree, all) = (BoxTree::new((0..).zip(boxes.clone())), boxes.fold(Aabb::EMPTY, Aabb::union));
    let mut axes = [0, 1, 2];
    axes.sort_by(|&a, &b| (all.high - all.low)[a].total_cmp(&(all.high - all.low)[b]));
    let says_inside = |point: Vec3, axis: usize| {
        let ray = AxisRay::new(point, axes[axis], 1.0);
        let crossing = |at: u32| {
            let (triangle, factor) = (group[at as usize], factors[at as usize]);
            i32::from(
                ray.crossing(surface.triangle(triangle)).unwrap_or(0)
                    * patches.weights[triangle as usize]
                    * factor,
            )
        };
        tree.find(|_, node| node.bounds.meets(&ray.bounds())).map(crossing).sum::<i32>() != 0
    };
    // One ray may leave by a hole. The longest only breaks a tie.
    let is_inside = |point| match [says_inside(point, 0), says_inside(point, 1)] {
        [a, b] if a == b => a,
        _ => says_inside(point, 2),
    };
    group.iter().filter(|&&triangle| patches.names[triangle as usize] == triangle).all(|&triangle| {
        let corners @ [a, b, c] = surface.triangle(triangle);
        let (middle, step) =
            (a + (b - a) * 0.3719 + (c - a) * 0.2843, 100.0 * FLUSH * (b - a).cross(c - a).length().sqrt());
        sure_normal(corners)
            .is_none_or(|normal| is_inside(middle - normal * step) || is_inside(middle + normal * step))
    })
}

/// `None` if the triangle's area may be only rounding.
pub(super) fn sure_normal([a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    let longer = a.distance_squared(b).max(a.distance_squared(c));
    triangle_normal(a, b, c).filter(|normal| normal.dot((b - a).cross(c - a)) > FLUSH * longer)
}

/// A stray repeat, wound either way, says nothing of its patch.
fn agreed(a: i8, b: i8) -> Option<i8> {
    match a.signum() * b.signum() {
        0 => Some(a + b),
        1 => Some(a.signum() * a.abs().min(b.abs())),
        _ => None,
    }
}

fn common_divisor(a: i8, b: i8) -> i8 {
    if b == 0 { a.abs() } else { common_divisor(b, a % b) }
}
