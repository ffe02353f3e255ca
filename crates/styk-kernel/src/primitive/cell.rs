//! Convex cells, cut by planes.

use crate::math::{Plane, Vec3, cuboid_corner, max, unit};

/// A triangle that is clipped to more corners than this counts as meeting a region.
const MOST_CLIPPED: usize = 16;

/// A convex set given twice: it lies behind all the planes, and in the hull of the corners.
#[derive(Default)]
pub struct ConvexRegion {
    pub planes: Vec<Plane>,
    pub corners: Vec<Vec3>,
}

impl ConvexRegion {
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f64
    }

    /// Its orthogonal projection on a plane.
    pub fn projected(&self, onto: Plane) -> Self {
        let corners = Vec::from_iter(self.corners.iter().map(|&c| c - onto.normal * onto.height(c)));
        let across = |plane: &Plane| unit(onto.normal.cross(plane.normal).cross(onto.normal));
        let sides = self.planes.iter().filter_map(across).map(|normal| Plane::supporting(&corners, normal));
        Self { planes: [onto, onto.flipped()].into_iter().chain(sides).collect(), corners }
    }

    /// The corner with the greatest value, the first of equals, and that value.
    pub fn highest(&self, value: impl Fn(Vec3) -> f64) -> (Vec3, f64) {
        let values = self.corners.iter().map(|&corner| (corner, value(corner)));
        values.fold((Vec3::ZERO, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
    }

    /// The plane across the middle of its length.
    pub fn bisector(&self) -> Option<Plane> {
        let (one, _) = self.highest(|corner| corner.distance_squared(self.corners[0]));
        let (other, _) = self.highest(|corner| corner.distance_squared(one));
        Some(Plane::through(one.midpoint(other), unit(other - one)?))
    }

    /// Whether some of a triangle is behind all the planes, once they are raised by `margin`.
    pub fn meets(&self, triangle: [Vec3; 3], margin: f64) -> bool {
        let mut is_within = true;
        for plane in &self.planes {
            let (low, high) = plane.span(&triangle);
            if low > margin {
                return false;
            }
            is_within &= high <= margin;
        }
        is_within || self.clips_to_something(triangle, margin)
    }

    fn clips_to_something(&self, triangle: [Vec3; 3], margin: f64) -> bool {
        let (mut polygon, mut rest) =
            (&mut [Vec3::ZERO; MOST_CLIPPED + 1], &mut [Vec3::ZERO; MOST_CLIPPED + 1]);
        polygon[..3].copy_from_slice(&triangle);
        let mut count = 3;
        for plane in self.planes.iter().filter(|plane| plane.span(&triangle).1 > margin) {
            let (mut from, mut kept) = (polygon[count - 1], 0);
            let mut start = plane.height(from) - margin;
            for &to in &polygon[..count] {
                if kept >= MOST_CLIPPED {
                    return true;
                }
                let end = plane.height(to) - margin;
                if (start <= 0.0) != (end <= 0.0) {
                    (rest[kept], kept) = (from.lerp(to, start / (start - end)), kept + 1);
                }
                (rest[kept], kept) = (to, kept + usize::from(end <= 0.0));
                (from, start) = (to, end);
            }
            if kept == 0 {
                return false;
            }
            (polygon, rest, count) = (rest, polygon, kept);
        }
        true
    }
}

/// A convex polytope that is cut by any number of planes. It keeps those that still bound it.
#[derive(Default)]
pub struct ConvexCell {
    pub region: ConvexRegion,
    incidences: Incidences,
    /// Working memory: the number that each plane has once the unused ones are gone.
    numbers: Vec<u32>,
}

impl ConvexCell {
    pub fn cuboid(center: Vec3, half: Vec3) -> Self {
        let (offsets, incidences) = Incidences::cuboid(half);
        let corners = Vec::from_iter(offsets.into_iter().map(|offset| center + offset));
        let normals = Vec3::AXES.into_iter().flat_map(|axis| [-axis, axis]);
        let planes = normals.map(|normal| Plane::supporting(&corners, normal)).collect();
        Self { region: ConvexRegion { planes, corners }, incidences, numbers: Vec::new() }
    }

    /// The part behind a plane. Corners up to `rounding` in front stay, so that those of one face agree.
    pub fn behind(&self, plane: Plane, rounding: f64) -> Option<Self> {
        let mut part = Self::default();
        self.cut_into(&mut part, plane, rounding).then_some(part)
    }

    /// The same, in the memory of another cell. `false` if nothing is left.
    pub fn cut_into(&self, part: &mut Self, plane: Plane, rounding: f64) -> bool {
        const UNUSED: u32 = u32::MAX;
        let Self { region: ConvexRegion { planes, corners }, incidences, numbers } = part;
        let cut = Clip { number: self.region.planes.len() as u32, height: |at| plane.height(at), rounding };
        self.incidences.clip(&self.region.corners, cut, corners, incidences);
        numbers.clear();
        numbers.resize(self.region.planes.len() + 1, UNUSED);
        incidences.planes.as_flattened().iter().for_each(|&used| numbers[used as usize] = 0);
        planes.clear();
        for (number, &plane) in numbers.iter_mut().zip(self.region.planes.iter().chain([&plane])) {
            if *number != UNUSED {
                *number = planes.len() as u32;
                planes.push(plane);
            }
        }
        incidences.planes.as_flattened_mut().iter_mut().for_each(|used| *used = numbers[*used as usize]);
        !corners.is_empty()
    }
}

/// The numbers of the three planes that meet at each corner of a simple polytope. Two corners end an edge
/// if they share two planes, as in the double description method.
#[derive(Default)]
pub struct Incidences {
    planes: Vec<[u32; 3]>,
    /// Working memory: the corners that the last clip took away, each with its height and its planes.
    lost: Vec<(usize, f64, [u32; 3])>,
}

/// A new plane: its number, the height of a point above it, and the height up to which a corner stays.
pub struct Clip<F> {
    pub number: u32,
    pub height: F,
    pub rounding: f64,
}

impl Incidences {
    /// The corners of a centred cuboid, whose sides are the planes 0 to 5. Bit `axis` of a corner's number is
    /// set on the upper side.
    pub fn cuboid(half: Vec3) -> (Vec<Vec3>, Self) {
        let planes = (0..8).map(|corner| [0, 1, 2].map(|axis| 2 * axis + (corner >> axis & 1))).collect();
        ((0..8).map(|corner| cuboid_corner(half, !corner)).collect(), Self { planes, lost: Vec::new() })
    }

    /// Fills `kept` and `part` with the polytope's part behind a plane.
    #[inline]
    pub fn clip(
        &self,
        corners: &[Vec3],
        cut: Clip<impl Fn(Vec3) -> f64>,
        kept: &mut Vec<Vec3>,
        part: &mut Self,
    ) {
        debug_assert_eq!(corners.len(), self.planes.len());
        let all = corners.iter().zip(&self.planes).enumerate();
        let all = all.map(|(corner, (&at, &planes))| (corner, (cut.height)(at), planes));
        kept.clear();
        part.planes.clear();
        part.lost.clear();
        part.lost.extend(all.clone().filter(|&(_, height, _)| height > cut.rounding));
        for (from, start, own) in all.filter(|&(_, height, _)| height <= cut.rounding) {
            kept.push(corners[from]);
            part.planes.push(own);
            for &(to, end, [a, b, c]) in &part.lost {
                let has = |plane: u32| u32::from((plane == a) | (plane == b) | (plane == c));
                let (first, second, third) = (has(own[0]), has(own[1]), has(own[2]));
                if first + second + third == 2 {
                    // The new corner trades the plane that the edge leaves for the cut.
                    let mut planes = own;
                    planes[(first + (first & second)) as usize] = cut.number;
                    kept.push(corners[from].lerp(corners[to], max(start / (start - end), 0.0)));
                    part.planes.push(planes);
                }
            }
        }
    }
}
