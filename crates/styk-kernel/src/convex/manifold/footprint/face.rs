//! A face of three or four corners, in lanes.

use crate::convex::Core;
use crate::math::simd::*;
use crate::math::{Triple, Vec3};

/// The corners of each face of a cuboid, counter-clockwise from outside.
const CORNERS: [[u32; 4]; 6] =
    [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];

/// The signs of their coordinates, axis by axis.
static SIGNS: [[[f64; 4]; 3]; 6] = {
    let (mut signs, mut at) = ([[[1.0; 4]; 3]; 6], 0);
    while at < 72 {
        let (face, axis, corner) = (at / 12, at / 4 % 3, at % 4);
        signs[face][axis][corner] = 1.0 - 2.0 * (CORNERS[face][corner] >> axis & 1) as f64;
        at += 1;
    }
    signs
};

static NORMALS: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

pub(super) struct Face<S: Simd> {
    /// Counter-clockwise from outside. A triangle repeats its last.
    pub corners: Triple<f64x4<S>>,
    pub numbers: u32x4<S>,
    pub normal: Vec3,
    pub offset: f64,
}

impl<S: Simd> Face<S> {
    /// `None` if the core has no such face. A merged one counts as flat, as it is to the rounding of single precision.
    #[inline(always)]
    pub fn of(simd: S, core: &Core, face: u32) -> Option<Self> {
        match core {
            Core::Cuboid(half) if half.min_element() > 0.0 && face < 6 => {
                let (at, [x, y, z]) = (face as usize, SIGNS[face as usize]);
                let signs = |signs: [f64; 4]| f64x4::simd_from(simd, signs);
                Some(Self {
                    corners: Triple::new(signs(x) * half.x, signs(y) * half.y, signs(z) * half.z),
                    numbers: CORNERS[at].simd_into(simd),
                    normal: NORMALS[at],
                    offset: half.as_ref()[at / 2],
                })
            }
            Core::Hull(hull) if (face as usize) < hull.polytope.face_count() => {
                let (vertices, mut ring) = (hull.polytope.vertices(), hull.polytope.face(face));
                let (normal, origin) = (hull.polytope.face_normal(face), vertices[ring[0] as usize]);
                if let Some(merged) = hull.merged_faces().filter(|merged| merged.has(face)) {
                    ring = &merged.led_by(face, ring[0])?.corners;
                }
                let (&[a, b, c, ..], Some(&d), ..=4) = (ring, ring.last(), ring.len()) else { return None };
                let corner = |number: u32| vertices[number as usize];
                let corners = gathered(simd, [corner(a), corner(b), corner(c), corner(d)]);
                Some(Self {
                    corners,
                    numbers: [a, b, c, d].simd_into(simd),
                    normal,
                    offset: normal.dot(origin),
                })
            }
            _ => None,
        }
    }
}
