//! From a triangulated hull to its true faces and corners.

use super::incremental::Triangle;
use crate::math::Vec3;
use crate::topology::{Rows, numbers_of_kept};

/// The extreme points, and a loop of them for each set of coplanar triangles.
pub(super) fn merge(points: &[Vec3], triangles: &[Triangle]) -> (Vec<Vec3>, Rows) {
    let creases = creases(points, triangles);
    let extreme = extreme(points.len(), triangles, &creases);
    let numbers = numbers_of_kept(extreme.iter().copied());
    let mut faces = Rows::new();
    let mut unwalked = creases.clone();
    for start in sides(triangles) {
        if unwalked[start.0][start.1] {
            let boundary = std::iter::successors(Some(start), |&side| {
                Some(next_crease(triangles, &creases, side)).filter(|&next| next != start)
            });
            let starts = boundary.map(|(triangle, side)| {
                unwalked[triangle][side] = false;
                triangles[triangle].corners[side] as usize
            });
            faces.push(starts.filter(|&point| extreme[point]).map(|point| numbers[point]));
        }
    }
    (points.iter().zip(extreme).filter_map(|(&point, kept)| kept.then_some(point)).collect(), faces)
}

/// A triangle and one of its sides.
type Side = (usize, usize);

fn sides(triangles: &[Triangle]) -> impl Iterator<Item = Side> {
    (0..triangles.len()).flat_map(|triangle| [0, 1, 2].map(|side| (triangle, side)))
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
    for (near, side) in sides(triangles).filter(|&(near, side)| near < triangles[near].across[side] as usize)
    {
        let (far, far_side) = twin(triangles, (near, side));
        let bends = triangles[near].side_of(points, triangles[far].corners[(far_side + 2) % 3]) != 0;
        (creases[near][side], creases[far][far_side]) = (bends, bends);
    }
    creases
}

/// No crease starts inside a face, two start inside an edge, and three or more at a corner.
fn extreme(count: usize, triangles: &[Triangle], creases: &[[bool; 3]]) -> Vec<bool> {
    let mut degrees = vec![0_u32; count];
    for (triangle, side) in sides(triangles) {
        degrees[triangles[triangle].corners[side] as usize] += u32::from(creases[triangle][side]);
    }
    degrees.into_iter().map(|degree| degree >= 3).collect()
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
