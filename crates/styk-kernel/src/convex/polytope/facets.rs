//! From a triangulated hull to its true faces and corners.

use std::hint::select_unpredictable;

use super::quickhull::Triangle;
use super::span::rank;
use crate::math::Vec3;
use crate::topology::{Rows, sorted_by_rows};

const INNER: u32 = 0;

/// The extreme points, and a loop of them for each set of coplanar triangles. The points are in lexicographic order,
/// and so are the loops, which start at their lowest. So neither depends on the order of the input.
pub(super) fn merge(points: &[Vec3], triangles: &[Triangle]) -> (Vec<Vec3>, Rows) {
    let creases = creases(points, triangles);
    let (vertices, numbers) = extreme(points, triangles, &creases);
    let (mut corners, mut loops) =
        (Vec::with_capacity(3 * triangles.len()), Vec::with_capacity(triangles.len()));
    let mut unwalked = creases.clone();
    for (triangle, own) in triangles.iter().zip(&mut unwalked).filter(|it| *it.1 == [true; 3]) {
        let [a, b, c] = [0, 1, 2].map(|at| numbers[triangle.corners[at] as usize] - 1);
        let turned = &[a, b, c, a, b][select_unpredictable(c < a.min(b), 2, usize::from(b < a))..][..3];
        loops.push((u64::from(turned[0]) << 32 | u64::from(turned[1]), corners.len() as u32, 3));
        corners.extend([turned[0], turned[1], turned[2]]);
        *own = [false; 3];
    }
    for start in sides(if loops.len() < triangles.len() { triangles } else { &[] }) {
        if !unwalked[start.0][start.1] {
            continue;
        }
        let (first, mut side) = (corners.len(), start);
        while std::mem::take(&mut unwalked[side.0][side.1]) {
            let number = numbers[triangles[side.0].corners[side.1] as usize];
            corners.extend((number != INNER).then(|| number - 1));
            side = next_crease(triangles, &creases, side);
        }
        let own = &mut corners[first..];
        let lowest = (0..own.len()).min_by_key(|&at| own[at]).unwrap_or(0);
        own.rotate_left(lowest);
        loops.push((u64::from(own[0]) << 32 | u64::from(own[1]), first as u32, own.len() as u32));
    }
    let loops = sorted_by_rows(&loops, vertices.len(), |it| (it.0 >> 32) as u32);
    let (mut starts, mut items) = (Vec::with_capacity(loops.len() + 1), Vec::with_capacity(corners.len()));
    starts.push(0);
    for (_, first, count) in loops {
        corners[first as usize..][..count as usize].iter().for_each(|&corner| items.push(corner));
        starts.push(items.len() as u32);
    }
    (vertices, Rows::from_starts(starts, items))
}

/// A triangle and one of its sides.
type Side = (usize, usize);

fn sides(triangles: &[Triangle]) -> impl Iterator<Item = Side> {
    (0..3 * triangles.len()).map(|at| (at / 3, at % 3))
}

/// The same side, as the triangle beyond has it.
fn twin(triangles: &[Triangle], (triangle, side): Side) -> Side {
    let Triangle { corners, across } = triangles[triangle];
    let beyond = across[side] as usize;
    (beyond, triangles[beyond].side_from(corners[(side + 1) % 3]))
}

/// For each side, whether the surface bends there.
fn creases(points: &[Vec3], triangles: &[Triangle]) -> Vec<[bool; 3]> {
    let mut creases = vec![[false; 3]; triangles.len()];
    // One side of each edge, listed with no branch.
    let (mut edges, mut count) = (vec![0; 3 * triangles.len() / 2 + 1], 0);
    for (near, triangle) in triangles.iter().enumerate() {
        for side in 0..3 {
            edges[count] = 4 * near + side;
            count += usize::from(near < triangle.across[side] as usize);
        }
    }
    for (near, side) in edges[..count].iter().map(|at| (at / 4, at % 4)) {
        let (far, far_side) = twin(triangles, (near, side));
        let bends =
            triangles[near].side_of(points, points[triangles[far].corners[(far_side + 2) % 3] as usize]) != 0;
        (creases[near][side], creases[far][far_side]) = (bends, bends);
    }
    creases
}

/// The corners in order, and for each point its place among them from 1, or [`INNER`].
///
/// No crease starts inside a face, two start inside an edge, and three or more at a corner.
fn extreme(points: &[Vec3], triangles: &[Triangle], creases: &[[bool; 3]]) -> (Vec<Vec3>, Vec<u32>) {
    let (mut degrees, mut extreme, mut count) =
        (vec![0_u32; points.len()], vec![0; triangles.len() / 2 + 3], 0);
    for (triangle, side) in sides(triangles).filter(|&(triangle, side)| creases[triangle][side]) {
        extreme[count] = triangles[triangle].corners[side];
        degrees[extreme[count] as usize] += 1;
        count += usize::from(degrees[extreme[count] as usize] == 3);
    }
    let mut found =
        Vec::from_iter(extreme[..count].iter().map(|&at| (points[at as usize].to_array().map(rank), at)));
    found.sort_unstable_by_key(|it| it.0);
    let mut numbers = vec![INNER; points.len()];
    found.iter().zip(1..).for_each(|(it, number)| numbers[it.1 as usize] = number);
    // Of two points that differ in the sign of a zero, either may be the corner.
    (found.iter().map(|it| points[it.1 as usize] + 0.0).collect(), numbers)
}

/// Turns about the end of `side`, inside its face, as far as the next crease.
fn next_crease(triangles: &[Triangle], creases: &[[bool; 3]], mut side: Side) -> Side {
    loop {
        side.1 = (side.1 + 1) % 3;
        if creases[side.0][side.1] {
            return side;
        }
        side = twin(triangles, side);
    }
}
