//! Where a hole or a slot breaks through a cylinder, its patches reach past the rim by about their chord error.
//! The true face ends at that cylinder, and so stays apart from whatever the cylinder does.

use std::collections::HashMap;
use std::rc::Rc;

use super::Motion;
use super::patch::Patch;
use super::patch::vertex_key;
use crate::clash::surfaces::Posed;
use crate::math::Vec3;

/// Gives the patches at rims their [caps](Patch::caps). `patches` has one for each triangle.
pub(super) fn cap(patches: &mut [Patch], mesh: &Posed) {
    let surface_of = |patch: &Patch| patch.surface.map(|it| it.key());
    let faces = || (0..mesh.solid.surface.triangles.len() as u32).filter_map(|it| Some((it, mesh.face(it)?)));
    // At each vertex: the surfaces that end there, each with a patch of the cylinder that ends it.
    let mut rims = HashMap::<_, Vec<_>>::new();
    for (triangle, face) in faces() {
        for (corner, neighbour) in mesh.sharp_edges(triangle) {
            let beyond = &patches[neighbour as usize];
            if beyond.surface.is_some_and(|it| it.is_cylinder()) {
                let rim = (face.curved.map(|it| it.key()), Rc::new(beyond.clone()));
                for at in [corner, (corner + 1) % 3] {
                    rims.entry(vertex_key(face.corners[at])).or_default().push(rim.clone());
                }
            }
        }
    }
    for (triangle, face) in faces() {
        let (patch, [a, b, c]) = (&mut patches[triangle as usize], face.corners);
        // The space behind a bore is not convex: the flat of a D has its corners on the rims of the ends, and stands
        // out between them. So a bore ends only a round face, at that face's own rim.
        let own = surface_of(patch);
        let at = |corner: Vec3| {
            let ends = move |(ended, cap): &&(_, Rc<Patch>)| {
                cap.surface.is_some_and(|it| it.sign > 0.0) || own.is_some() && own == *ended
            };
            rims.get(&vertex_key(corner)).into_iter().flatten().filter(ends).map(|it| &it.1)
        };
        let between = [a.midpoint(b), b.midpoint(c), c.midpoint(a), (a + b + c) / 3.0];
        for cap in face.corners.into_iter().flat_map(at) {
            let is_same = |other: &Rc<Patch>| surface_of(other) == surface_of(cap);
            let height = |point: Vec3| cap.surface.map_or(f64::INFINITY, |it| it.distance(point));
            if own != surface_of(cap)
                && !patch.caps.iter().any(is_same)
                && face.corners.into_iter().all(|corner| at(corner).any(is_same) || height(corner) < 0.0)
                && between.into_iter().all(|point| height(face.lift(point)) <= 2.0 * face.deviation)
            {
                patch.caps.push(cap.clone());
            }
        }
    }
}

/// Whether a cap of one patch stays behind the other, or behind a cap of that.
pub(super) fn stay_apart([a, b]: [&Patch; 2], motion: &Motion) -> bool {
    [(a, b), (b, a)].into_iter().any(|(own, other)| {
        own.caps.iter().filter_map(|cap| cap.offset()).any(|offset| {
            // Two cylinders on one axis are as far apart everywhere.
            let is_fixed =
                |cap: &Patch| cap.surface.is_some_and(|it| motion.drift(&it, cap.corners()) < -offset.level);
            other.stays_before(&offset, motion)
                || motion.is_turn()
                    && other.caps.iter().any(|cap| is_fixed(cap) && cap.stays_before(&offset, motion))
        })
    })
}
