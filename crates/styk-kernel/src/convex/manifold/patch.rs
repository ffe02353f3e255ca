//! The side of a core that faces a direction: a polygon, a segment or a point.

use std::f64::consts::FRAC_1_SQRT_2;
use std::hint::select_unpredictable;

use crate::convex::Core;
use crate::convex::faceted::{Faceted, Feature};
use crate::convex::merged::MergedFaces;
use crate::math::{Vec2, Vec3, max, max_norm, min, unit};

/// A face whose normal has less than this cosine with the direction is seen edge-on, and heights on
/// it are ill-conditioned. The same goes for an edge and its sine.
pub(super) const EDGE_ON: f64 = 0.05;

/// A normal that leans this far towards an edge is only rounding: the face's corners are in line.
const MOST_TILT: f64 = 1e-11;

/// A face with more corners is thinned to an inscribed polygon, as clipping takes their product.
pub(super) const MOST_CORNERS: usize = 64;

/// The vertex numbers of a cylinder or a cone.
pub const RIM_CORNERS: u32 = 16;
pub const SIDE_ENDS: [u32; 2] = [2 * RIM_CORNERS, 2 * RIM_CORNERS + 1];

/// Evenly spaced unit vectors.
#[inline]
pub fn circle_directions() -> impl Iterator<Item = Vec2> {
    const DIRECTIONS: [Vec2; RIM_CORNERS as usize] = {
        let (cos, sin, diagonal) = (0.923_879_532_511_286_7, 0.382_683_432_365_089_8, FRAC_1_SQRT_2);
        let mut all = [Vec2::X; RIM_CORNERS as usize];
        (all[1], all[2], all[3]) = (Vec2::new(cos, sin), Vec2::splat(diagonal), Vec2::new(sin, cos));
        let mut at = 4;
        while at < all.len() {
            all[at] = Vec2::new(0.0 - all[at - 4].y, all[at - 4].x);
            at += 1;
        }
        all
    };
    DIRECTIONS.iter().copied()
}

/// Whether an edge that rises by this sine is not seen end-on.
#[inline(always)]
pub(super) fn is_flat(slope: f64) -> bool {
    slope * slope < 1.0 - EDGE_ON * EDGE_ON
}

#[inline(always)]
fn is_level(normal: Vec3, edge: Vec3) -> bool {
    normal.dot(edge).abs() <= MOST_TILT * max_norm(edge)
}

/// The numbers and the places of the ends of the side that faces a unit direction, or twice those of a corner.
/// The rectangle may be a segment.
#[inline(always)]
pub(super) fn side_of_rectangle(half: Vec2, direction: Vec2) -> ([u32; 2], [Vec2; 2]) {
    let (live, size) = (half.cmpgt(Vec2::ZERO).bitmask(), direction.abs());
    let is_along_x = (live == 1) | (live == 3) & (size.x <= size.y);
    let flips =
        live & select_unpredictable(is_along_x, u32::from(is_flat(size.x)), 2 * u32::from(is_flat(size.y)));
    let (top, corner) = (direction.is_negative_bitmask() & live, half.copysign(direction));
    let signs = const { [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::new(1.0, -1.0), Vec2::NEG_ONE] };
    ([top, top ^ flips], [corner, corner * signs[flips as usize % 4]])
}

/// The face that looks most along a direction, if the cuboid has all its extents.
#[inline(always)]
pub(super) fn face_of_cuboid(direction: Vec3) -> u32 {
    let size = direction.abs();
    let axis = select_unpredictable(size.z > max(size.x, size.y), 2, u32::from(size.y > size.x));
    2 * axis + (direction.is_negative_bitmask() >> axis & 1)
}

/// In the frame of its core.
#[derive(Default)]
pub(super) struct Patch {
    pub corners: Vec<Vec3>,
    pub numbers: Vec<u32>,
    /// The number and the outward normal of a polygon.
    pub face: Option<(u32, Vec3)>,
    /// The normal and a point of each exact face, if the polygon is a merged one.
    pub planes: Vec<[Vec3; 2]>,
}

impl Patch {
    /// Takes the side of `core` that faces the unit `direction`, in the core's frame.
    #[inline(always)]
    pub fn select(&mut self, core: &Core, direction: Vec3, planar: bool) {
        self.clear();
        match *core {
            Core::Point => self.push(0, Vec3::ZERO),
            Core::Cuboid(half) if planar => self.select_side(half, direction),
            Core::Cuboid(half) if half.min_element() > 0.0 => {
                self.take_face_of_cuboid(half, face_of_cuboid(direction))
            }
            Core::Cuboid(half) if half.cmpgt(Vec3::ZERO).bitmask().is_power_of_two() => {
                self.select_segment(half, direction)
            }
            _ => self.select_any(core, direction, planar),
        }
    }

    #[inline(always)]
    fn select_side(&mut self, half: Vec3, direction: Vec3) {
        let ([first, second], [from, to]) = side_of_rectangle(half.truncate(), direction.truncate());
        self.push(first, from.extend(0.0));
        if second != first {
            self.push(second, to.extend(0.0));
        }
    }

    #[inline(always)]
    fn select_segment(&mut self, half: Vec3, direction: Vec3) {
        let is_live = half.cmpgt(Vec3::ZERO);
        let (top, end) = (direction.is_negative_bitmask() & is_live.bitmask(), half.copysign(direction));
        self.push(top, end);
        if is_flat(Vec3::select(is_live, direction, Vec3::ZERO).element_sum()) {
            self.push(top ^ is_live.bitmask(), -end);
        }
    }

    #[inline(always)]
    fn take_face_of_cuboid(&mut self, half: Vec3, face: u32) {
        let core = Faceted::Cuboid { half, live: 7 };
        let &[a, b, c, d] = core.corners(face) else { unreachable!("a cuboid's faces have four corners") };
        self.face = Some((face, core.normal(face)));
        self.numbers.extend([a, b, c, d]);
        self.corners.extend([core.vertex(a), core.vertex(b), core.vertex(c), core.vertex(d)]);
    }

    /// Takes a face of a solid cuboid or hull by its number, if there is such a one, and gives its normal.
    #[inline(always)]
    pub fn select_numbered(&mut self, core: &Core, face: u32) -> Option<Vec3> {
        self.clear();
        match core {
            &Core::Cuboid(half) if half.min_element() > 0.0 && face < 6 => {
                self.take_face_of_cuboid(half, face)
            }
            Core::Hull(hull) if (face as usize) < hull.polytope.face_count() => {
                let core = Faceted::Hull(hull);
                let mut corners = core.corners(face);
                if let Some(merged) = hull.merged_faces().filter(|merged| merged.has(face)) {
                    let whole = merged.led_by(face, corners[0])?;
                    self.planes.extend(&whole.planes);
                    corners = &whole.corners;
                } else if !is_level(core.normal(face), core.vertex(corners[1]) - core.vertex(corners[0])) {
                    return None;
                }
                self.take_face(&core, (face, core.normal(face)), corners);
            }
            _ => return None,
        }
        self.face.map(|(_, normal)| normal)
    }

    fn select_any(&mut self, core: &Core, direction: Vec3, planar: bool) {
        match (Faceted::of(core), core) {
            (Some(faceted), _) => self.select_facet(&faceted, direction, planar),
            (_, &Core::Cylinder { radius, half_height }) => {
                self.select_round([radius; 2], half_height, direction);
            }
            (_, &Core::Cone { radius, half_height }) => {
                self.select_round([0.0, radius], half_height, direction)
            }
            _ => self.select_point(core, direction),
        }
    }

    /// Takes only the farthest point of a curved core.
    pub fn select_point(&mut self, core: &Core, direction: Vec3) {
        self.clear();
        let has_rims = matches!(core, Core::Cylinder { .. } | Core::Cone { .. });
        let point = core.farthest(direction).0;
        self.push(if has_rims { SIDE_ENDS[usize::from(point.z < 0.0)] } else { 0 }, point);
    }

    /// The flattest edge at the top vertex, and the flatter face at that edge. The flattest face at
    /// the vertex could miss an edge on which the core rests.
    #[inline]
    fn select_facet(&mut self, core: &Faceted, direction: Vec3, planar: bool) {
        let top = core.top(direction);
        let (from, mut flattest, mut least) = (core.vertex(top), top, 1.0 - EDGE_ON * EDGE_ON);
        core.each_neighbour(top, |neighbour| {
            let edge = core.vertex(neighbour) - from;
            let slope_squared = edge.dot(direction).powi(2) / edge.length_squared();
            flattest = select_unpredictable(slope_squared < least, neighbour, flattest);
            least = min(slope_squared, least);
        });
        if flattest == top {
            return self.push(top, from);
        }
        if !planar && let Some(faces) = core.faces_at([top, flattest]) {
            let merged = if let Faceted::Hull(hull) = core { hull.merged_faces() } else { None };
            let (own, other) = ((faces[0], core.normal(faces[0])), (faces[1], core.normal(faces[1])));
            let (face, normal) = if other.1.dot(direction) > own.1.dot(direction) { other } else { own };
            if let Some(merged) = merged
                && self.select_merged(core, merged, [top, flattest], faces, direction)
            {
                return;
            }
            let edge = core.vertex(flattest) - from;
            if normal.dot(direction) > EDGE_ON && is_level(normal, edge) {
                return self.take_face(core, (face, normal), core.corners(face));
            }
        }
        self.push(top, from);
        self.push(flattest, core.vertex(flattest));
    }

    /// Takes the flattest merged face at an edge, unless one of the edge's two `faces` stands alone and is flatter.
    fn select_merged(
        &mut self,
        core: &Faceted,
        merged: &MergedFaces,
        edge: [u32; 2],
        faces: [u32; 2],
        direction: Vec3,
    ) -> bool {
        let cosine = |face: u32| core.normal(face).dot(direction);
        let to_beat = faces.into_iter().filter(|&face| !merged.has(face)).map(cosine).fold(EDGE_ON, max);
        let flattest = merged.at_edge(edge).max_by(|a, b| cosine(a.face).total_cmp(&cosine(b.face)));
        let Some(flattest) = flattest.filter(|it| cosine(it.face) > to_beat) else { return false };
        self.take_face(core, (flattest.face, core.normal(flattest.face)), &flattest.corners);
        self.planes.extend(flattest.planes.iter().filter(|[normal, _]| normal.dot(direction) > EDGE_ON));
        true
    }

    #[inline(always)]
    fn take_face(&mut self, core: &Faceted, face: (u32, Vec3), corners: &[u32]) {
        self.face = Some(face);
        let (mut at, step) = (0, corners.len().div_ceil(MOST_CORNERS));
        while let Some(&number) = corners.get(at) {
            self.push(number, core.vertex(number));
            at += step;
        }
    }

    /// A cap, as a polygon fixed in the shape, or a line of the side. The top's radius comes first.
    fn select_round(&mut self, radii: [f64; 2], half_height: f64, direction: Vec3) {
        let (heights, cap) = ([half_height, -half_height], usize::from(direction.z < 0.0));
        let outward = unit(direction.with_z(0.0)).unwrap_or(Vec3::X);
        let ends = [(outward * radii[0]).with_z(heights[0]), (outward * radii[1]).with_z(heights[1])];
        let side_slope = unit(ends[0] - ends[1]).map_or(1.0, |side| side.dot(direction).abs());
        let is_lowest = (ends[cap] - ends[1 - cap]).dot(direction) >= 0.0;
        let is_flatter = outward.dot(direction) <= side_slope && direction.z.abs() > EDGE_ON;
        if radii[cap] > 0.0 && is_lowest && is_flatter {
            self.face = Some((cap as u32, Vec3::Z * 1f64.copysign(direction.z)));
            self.numbers.extend(cap as u32 * RIM_CORNERS..(cap as u32 + 1) * RIM_CORNERS);
            self.corners.extend(circle_directions().map(|it| (it * radii[cap]).extend(heights[cap])));
        } else if is_flat(side_slope) {
            (0..2).for_each(|end| self.push(SIDE_ENDS[end], ends[end]));
        } else {
            let end = if is_lowest { cap } else { 1 - cap };
            self.push(SIDE_ENDS[end], ends[end]);
        }
    }

    #[inline]
    pub fn vertex(&self, index: usize) -> Feature {
        Feature::Vertex(self.numbers[index])
    }

    #[inline]
    fn clear(&mut self) {
        self.corners.clear();
        self.numbers.clear();
        self.planes.clear();
        self.face = None;
    }

    #[inline]
    fn push(&mut self, number: u32, corner: Vec3) {
        self.numbers.push(number);
        self.corners.push(corner);
    }
}
