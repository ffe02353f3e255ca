//! The pairs of convex pieces of two bodies that may meet.

use std::ops::ControlFlow;

use crate::convex::Convex;
use crate::mesh::MeshPair;
use crate::query::parts::Parts;
use crate::query::{Route, in_order, route};
use crate::shape::{Class, Placed};

/// Two pieces, posed in the frame that the bodies are.
pub(super) struct Pieces<'r, 'a> {
    pub a: &'r Placed<'a>,
    pub b: &'r Placed<'a>,
    /// The parts of the bodies that they are, or are in.
    pub parts: [Option<u32>; 2],
    /// One is a solid, whose triangles have just been visited. Otherwise both are convex or half-spaces.
    pub has_interior: bool,
    /// Which are triangles of a closed solid.
    pub bounds_solid: [bool; 2],
}

pub(super) type Visit<'v> = dyn FnMut(Pieces) -> ControlFlow<()> + 'v;

pub(super) fn each_pair(
    [a, b]: [&Placed; 2],
    parts: [Option<u32>; 2],
    planar: bool,
    visit: &mut Visit,
) -> ControlFlow<()> {
    let (first, second, swapped) = in_order(a, b);
    let bounds_solid = [false; 2];
    match route(first, second) {
        Route::Convex(..) | Route::HalfSpace(_) => {
            visit(Pieces { a, b, parts, has_interior: false, bounds_solid })
        }
        Route::Meshes([own, other]) => {
            let surfaces = if swapped { [other, own] } else { [own, other] };
            let pair = MeshPair::new(surfaces[0], &a.pose, surfaces[1], &b.pose, planar);
            let is_complete = pair.each_near_pair(0.0, &mut |numbers, _| {
                let triangles = [0, 1].map(|side| Convex::triangle(surfaces[side].triangle(numbers[side])));
                let [a, b] = [0, 1]
                    .map(|side| Placed { class: Class::Convex(&triangles[side]), pose: [a, b][side].pose });
                let parts = [0, 1].map(|side| parts[side].or(Some(numbers[side])));
                visit(Pieces { a: &a, b: &b, parts, has_interior: false, bounds_solid }).is_continue()
            });
            if is_complete { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }
        Route::Parts(composite) => {
            let (near, side) = (Parts::new(composite, &first.pose, second, planar), usize::from(swapped));
            near.each_near(near.rounding, &mut |number, part| {
                let (part, mut parts) = (Placed { pose: first.pose.compose(&part.pose), ..*part }, parts);
                parts[side] = parts[side].or(Some(number));
                each_pair(if swapped { [a, &part] } else { [&part, b] }, parts, planar, visit)?;
                ControlFlow::Continue(near.rounding)
            })
        }
        Route::Solids => {
            let bounds_solid = [a, b].map(|it| it.class.solid().is_some_and(|it| it.prepared().is_closed()));
            let on_boundaries = &mut |pieces: Pieces| visit(Pieces { bounds_solid, ..pieces });
            each_pair([&a.boundary(), &b.boundary()], parts, planar, on_boundaries)?;
            visit(Pieces { a, b, parts, has_interior: true, bounds_solid })
        }
    }
}
