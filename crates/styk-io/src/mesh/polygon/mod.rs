//! Splits a face of n corners into n − 2 triangles that cover it and keep its winding.
//!
//! Triangulation crates drop triangles without area or decide with rounding. Here the count fixes the numbers of a
//! file's triangles, and every decision is exact.

mod corner_tree;
mod ears;
mod holes;
mod star;

use std::cmp::Ordering;

pub(crate) use holes::join_holes;

use crate::Cause;

type Point = [f64; 2];

/// Holds the buffers that one face after another uses.
#[derive(Default)]
pub(crate) struct Triangulator {
    corners: Vec<u32>,
    outline: Vec<Point>,
}

impl Triangulator {
    /// Replaces the fan from a face's first corner, unless it covers exactly the face.
    ///
    /// Counted with their signs, the triangles of a fan always add up to the face. So the fan is
    /// right unless one of them is turned over, which in a convex face none is. A flat one is avoided
    /// too: the next face could have its twin, and the pair would make a closed solid look open.
    pub(crate) fn correct_fan(&mut self, vertices: &[[f64; 3]], fan: &mut [[u32; 3]]) -> Result<(), Cause> {
        self.corners.clear();
        self.corners.extend(fan[0][..2].iter().chain(fan.iter().map(|triangle| &triangle[2])));
        let axes = counter_clockwise_view(vertices, fan);
        self.outline.clear();
        self.outline
            .extend(self.corners.iter().map(|&corner| axes.map(|axis| vertices[corner as usize][axis])));
        if self.outline[1..].windows(2).any(|side| turn(self.outline[0], side[0], side[1]).is_le()) {
            let ears = ears::clip(&self.outline).ok_or(Cause::TangledFace(self.corners.len()))?;
            for (triangle, ear) in fan.iter_mut().zip(ears) {
                *triangle = ear.map(|corner| self.corners[corner]);
            }
        }
        Ok(())
    }
}

/// The two axes in whose plane the face has the largest area, in the order that makes it positive.
fn counter_clockwise_view(vertices: &[[f64; 3]], fan: &[[u32; 3]]) -> [usize; 2] {
    let area = |[x, y]: [usize; 2]| -> f64 {
        let triangles = fan.iter().map(|triangle| triangle.map(|corner| &vertices[corner as usize]));
        triangles.map(|[a, b, c]| (b[x] - a[x]) * (c[y] - a[y]) - (b[y] - a[y]) * (c[x] - a[x])).sum()
    };
    let views = [[0, 1], [1, 2], [2, 0]].map(|axes| (area(axes), axes));
    let (area, [x, y]) = views.into_iter().fold(views[0], |a, b| if b.0.abs() > a.0.abs() { b } else { a });
    if area < 0.0 { [y, x] } else { [x, y] }
}

/// Exactly: greater if `c` is to the left of the line from `a` to `b`, equal if it is on it.
fn turn(a: Point, b: Point, c: Point) -> Ordering {
    let [a, b, c] = [a, b, c].map(|[x, y]| robust::Coord { x, y });
    robust::orient2d(a, b, c).partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

fn sides([a, b, c]: [Point; 3]) -> [[Point; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
