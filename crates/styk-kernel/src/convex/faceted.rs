//! The vertices, edges and faces of the cores that have them, under one numbering.

use super::polytope::Polytope;
use super::{Core, Hull};
use crate::math::simd::vectorized;
use crate::math::{Vec3, cuboid_corner, triangle_normal};

/// A vertex, an edge or a face of a shape. Its numbers depend on the shape alone, never on a pose.
///
/// | Shape | Vertices | Faces |
/// |---|---|---|
/// | cuboid, capsule | bit `i` is set on the negative side of axis `i` | `2i` at +`i`, `2i + 1` at −`i` |
/// | triangle, segment | as given | 0 sees them counter-clockwise, 1 is the back |
/// | mesh, deformable, polyline, concave polygon | as given | the triangle's number |
/// | cylinder, cone | 0–15 on the top rim, 16–31 on the bottom, 32 and 33 end the side | 0 top, 1 bottom |
/// | ball, ellipsoid, support function | 0 | |
/// | half-space | | 0 |
///
/// A hull has its own fixed numbers. In 2D there are only vertices and edges, half-spaces aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(clippy::exhaustive_enums, reason = "a surface has no other features")]
pub enum Feature {
    /// A vertex.
    Vertex(u32),
    /// The edge between two vertices, the lower number first.
    Edge(u32, u32),
    /// A face.
    Face(u32),
}

impl Feature {
    /// What a digest multiplies the first number and the dimension by.
    pub(super) const DIGEST: [u32; 2] = [0x9e37_79b9, 0x85eb_ca6b];

    /// Of a feature's dimension and numbers. It is equal for two features only by chance.
    #[inline(always)]
    #[doc(hidden)]
    pub fn digest(dimension: u32, first: u32, second: u32) -> u32 {
        first
            .wrapping_mul(Self::DIGEST[0])
            .wrapping_add(second)
            .wrapping_add(dimension.wrapping_mul(Self::DIGEST[1]))
    }

    #[inline]
    #[doc(hidden)]
    pub fn edge(from: u32, to: u32) -> Self {
        Self::Edge(from.min(to), from.max(to))
    }

    /// The feature of 0, 1 or 2 dimensions with these numbers. A selection among whole features goes through memory, and stalls.
    #[inline(always)]
    pub(super) fn of_dimension(dimension: u32, first: u32, second: u32) -> Self {
        match dimension {
            0 => Self::Vertex(first),
            1 => Self::Edge(first, second),
            _ => Self::Face(first),
        }
    }
}

/// A core with flat sides. Of vertices that coincide only the lowest-numbered is used.
#[derive(Clone, Copy)]
pub enum Faceted<'a> {
    /// `live` has a bit for each axis along which it has a length.
    Cuboid {
        half: Vec3,
        live: u32,
    },
    Triangle {
        corners: &'a [Vec3; 3],
        normal: Vec3,
    },
    /// A triangle of no area. The ends are equal if it is a point.
    Segment {
        corners: &'a [Vec3; 3],
        ends: [u32; 2],
    },
    Hull(&'a Hull),
}

impl<'a> Faceted<'a> {
    #[inline]
    pub fn of(core: &'a Core) -> Option<Self> {
        match core {
            Core::Point => Some(Self::Cuboid { half: Vec3::ZERO, live: 0 }),
            &Core::Cuboid(half) => Some(Self::Cuboid { half, live: half.cmpgt(Vec3::ZERO).bitmask() }),
            Core::Triangle(corners) => Some(Self::triangle(corners)),
            Core::Hull(hull) => Some(Self::Hull(hull)),
            _ => None,
        }
    }

    fn triangle(corners: &'a [Vec3; 3]) -> Self {
        if let Some(normal) = triangle_normal(corners[0], corners[1], corners[2]) {
            return Self::Triangle { corners, normal };
        }
        let length =
            |[from, to]: [u32; 2]| (corners[from as usize] - corners[to as usize]).abs().element_sum();
        let longer = |best, ends| if length(ends) > length(best) { ends } else { best };
        Self::Segment { corners, ends: [[0, 1], [0, 2], [1, 2]].into_iter().fold([0, 0], longer) }
    }

    #[inline]
    pub fn vertex(&self, number: u32) -> Vec3 {
        match *self {
            Self::Cuboid { half, .. } => cuboid_corner(half, number.into()),
            Self::Triangle { corners, .. } | Self::Segment { corners, .. } => corners[number as usize],
            Self::Hull(hull) => hull.polytope.vertices()[number as usize],
        }
    }

    /// A farthest vertex along a unit direction.
    #[inline]
    pub fn top(&self, direction: Vec3) -> u32 {
        let higher =
            |a: u32, b: u32| if (self.vertex(b) - self.vertex(a)).dot(direction) > 0.0 { b } else { a };
        match *self {
            Self::Cuboid { live, .. } => direction.is_negative_bitmask() & live,
            Self::Triangle { .. } => higher(higher(0, 1), 2),
            Self::Segment { ends, .. } => higher(ends[0], ends[1]),
            Self::Hull(hull) => vectorized!(simd => hull.support(simd, direction).1),
        }
    }

    #[inline]
    pub fn each_neighbour(&self, vertex: u32, mut visit: impl FnMut(u32)) {
        match *self {
            Self::Cuboid { live, .. } => {
                [1, 2, 4].into_iter().filter(|bit| live & bit != 0).for_each(|bit| visit(vertex ^ bit));
            }
            Self::Triangle { .. } => (0..3).filter(|&other| other != vertex).for_each(visit),
            Self::Segment { ends, .. } => ends.into_iter().filter(|&end| end != vertex).for_each(visit),
            Self::Hull(hull) => hull.polytope.neighbours(vertex).iter().copied().for_each(visit),
        }
    }

    /// Each edge once, the lower number first.
    pub fn each_edge(&self, mut visit: impl FnMut([u32; 2])) {
        let count = match *self {
            Self::Cuboid { .. } => 8,
            Self::Triangle { .. } | Self::Segment { .. } => 3,
            Self::Hull(hull) => hull.polytope.vertices().len() as u32,
        };
        for from in (0..count).filter(|&vertex| self.uses(vertex)) {
            self.each_neighbour(from, |to| {
                if from < to {
                    visit([from, to]);
                }
            });
        }
    }

    fn uses(&self, vertex: u32) -> bool {
        match *self {
            Self::Cuboid { live, .. } => vertex & !live == 0,
            Self::Segment { ends, .. } => ends.contains(&vertex),
            Self::Triangle { .. } | Self::Hull(_) => true,
        }
    }

    /// The faces that have an area. A flat core has two, back to back.
    pub fn faces(&self) -> std::ops::Range<u32> {
        match *self {
            Self::Cuboid { live: 7, .. } => 0..6,
            Self::Cuboid { live: live @ (3 | 5 | 6), .. } => {
                2 * live.trailing_ones()..2 * live.trailing_ones() + 2
            }
            Self::Cuboid { .. } | Self::Segment { .. } => 0..0,
            Self::Triangle { .. } => 0..2,
            Self::Hull(hull) => 0..hull.polytope.face_count() as u32,
        }
    }

    /// The two faces that meet at an edge; `None` for a segment.
    #[inline]
    pub fn faces_at(&self, [from, to]: [u32; 2]) -> Option<[u32; 2]> {
        match *self {
            Self::Cuboid { live: 7, .. } => {
                let along = (from ^ to).trailing_zeros();
                Some([(along + 1) % 3, (along + 2) % 3].map(|axis| 2 * axis + (from >> axis & 1)))
            }
            Self::Hull(hull) => shared_faces(&hull.polytope, from, to),
            _ => self.faces().next().map(|front| [front, front + 1]),
        }
    }

    #[inline]
    pub fn normal(&self, face: u32) -> Vec3 {
        let sign = 1.0 - 2.0 * f64::from(face & 1);
        match *self {
            Self::Cuboid { .. } => Vec3::AXES[face as usize / 2] * sign,
            Self::Triangle { normal, .. } => normal * sign,
            Self::Segment { .. } => Vec3::ZERO,
            Self::Hull(hull) => hull.polytope.face_normal(face),
        }
    }

    /// The corners of a face in order, either way round.
    #[inline(always)]
    pub fn corners(&self, face: u32) -> &'a [u32] {
        const OF_CUBOID: [[u32; 4]; 6] =
            [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];
        match *self {
            Self::Cuboid { live: 7, .. } => &OF_CUBOID[face as usize],
            Self::Cuboid { .. } => &OF_CUBOID[face as usize & !1],
            Self::Triangle { .. } | Self::Segment { .. } => &[0, 1, 2],
            Self::Hull(hull) => hull.polytope.face(face),
        }
    }
}

fn shared_faces(polytope: &Polytope, from: u32, to: u32) -> Option<[u32; 2]> {
    let (own, other) = (polytope.faces_at(from), polytope.faces_at(to));
    let (few, many) = if own.len() <= other.len() { (own, other) } else { (other, own) };
    // A short list is scanned without a branch.
    let has = |face: &u32| match many.len() {
        ..=16 => many.iter().fold(false, |has, other| has | (other == face)),
        _ => many.binary_search(face).is_ok(),
    };
    let mut shared = few.iter().copied().filter(has);
    Some([shared.next()?, shared.next()?])
}
