//! What height fields and voxel sets have in common: convex parts that are made on demand, under a tree of aligned
//! boxes that follows from the cells' numbers. Every query but a ray's march sees them through [`Grid`] alone.

use std::ops::ControlFlow;

use crate::bvh::Counts;
use crate::convex::{Convex, Gap};
use crate::math::simd::{LANES, LaneSet};
use crate::math::{Aabb, Vec3};

/// A node of the tree, or a part in its place there.
pub(crate) type Node = [u32; 2];
pub(crate) const ROOT: Node = [0; 2];

/// A region with room for no more parts than this is searched cell by cell.
pub(crate) const FEW_PARTS: usize = 64;

/// The children of a node that hold something. The one in lane `i` is `first`, with `i` added to its first number.
pub(crate) struct Children {
    pub first: Node,
    pub lanes: LaneSet,
    pub boxes: [Aabb; LANES],
}

impl Children {
    pub const NONE: Self = Self { first: ROOT, lanes: LaneSet(0), boxes: [Aabb::EMPTY; LANES] };

    #[inline]
    pub fn start(&mut self, first: Node) {
        (self.first, self.lanes) = (first, LaneSet(0));
    }

    #[inline]
    pub fn put(&mut self, lane: usize, aabb: Aabb) {
        self.lanes.0 |= 1 << lane;
        self.boxes[lane] = aabb;
    }

    #[inline]
    pub fn node(&self, lane: usize) -> Node {
        [self.first[0] + lane as u32, self.first[1]]
    }
}

/// Some of the triangles of a part's faces, as bits.
#[derive(Clone, Copy)]
pub(crate) struct FaceSet(pub u32);

impl Iterator for FaceSet {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let face = (self.0 != 0).then(|| self.0.trailing_zeros())?;
        self.0 &= self.0 - 1;
        Some(face as usize)
    }
}

/// The points `anchor + s × direction` for s from `start` to `end`, each known to within `error`.
pub(crate) struct Track {
    pub anchor: Vec3,
    pub direction: Vec3,
    pub start: f64,
    pub end: f64,
    pub error: f64,
}

impl Track {
    /// The first and the last s in a box, if any.
    #[inline]
    pub fn within(&self, aabb: &Aabb) -> Option<[f64; 2]> {
        let (mut first, mut last) = (self.start, self.end);
        for axis in 0..3 {
            let (low, high) = (aabb.low[axis] - self.anchor[axis], aabb.high[axis] - self.anchor[axis]);
            let speed = self.direction[axis];
            if speed != 0.0 {
                let (near, far) = if speed > 0.0 { (low, high) } else { (high, low) };
                (first, last) = (crate::math::max(first, near / speed), crate::math::min(last, far / speed));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (first <= last && first < f64::INFINITY).then_some([first, last])
    }

    #[inline]
    pub fn at(&self, s: f64) -> Vec3 {
        self.anchor + self.direction * s
    }
}

#[inline]
pub(crate) fn grown(aabb: &Aabb, by: Vec3) -> Aabb {
    Aabb { low: aabb.low - by, high: aabb.high + by }
}

/// What a track meets on its way from cell to cell.
pub(crate) enum March {
    Miss,
    Hit {
        at: f64,
        normal: Vec3,
        part: u32,
    },
    /// It passes within rounding of an edge, or is of a kind that the march leaves to a [`walk`].
    Unsure,
}

/// Takes a part, the number of one of its [faces](Grid::face), and that face.
pub(crate) type VisitFace<'v> = dyn FnMut(u32, usize, &([Vec3; 3], [u32; 3])) + 'v;

/// All lengths are in the shape's own frame.
pub(crate) trait Grid {
    /// `None` if it is empty.
    fn aabb(&self) -> Option<Aabb>;

    /// The number of the part that the node is. If it is none, it gives its children instead.
    fn open(&self, node: Node, children: &mut Children) -> Option<u32>;

    /// Visits at least the parts that meet a region, with their boxes. `false`, and no visit, if that has room for
    /// more than [`FEW_PARTS`].
    fn each_in(&self, region: &Aabb, visit: &mut dyn FnMut(u32, &Aabb)) -> bool;

    /// A part, and where its origin is. It may be cut short, but not so that its distance changes from any point
    /// whose coordinates are at least those of `floor`.
    fn part(&self, part: u32, floor: Vec3) -> (Convex, Vec3);

    /// The triangles of a part's faces that no other part covers. There are at most 16.
    fn exposed(&self, part: u32) -> FaceSet;

    /// The corners of such a triangle, counter-clockwise from outside, and numbers that its neighbours share.
    fn face(&self, part: u32, face: usize) -> ([Vec3; 3], [u32; 3]);

    /// Visits at least the exposed faces that meet a region. `false`, and no visit, if that has room for too many.
    fn each_face_in(&self, region: &Aabb, visit: &mut VisitFace) -> bool {
        self.each_in(region, &mut |part, _| self.each_face_of(part, region, visit))
    }

    /// Those of one part.
    fn each_face_of(&self, part: u32, region: &Aabb, visit: &mut VisitFace) {
        for face in self.exposed(part) {
            let triangle = self.face(part, face);
            if Aabb::of_triangle(&triangle.0).meets(region) {
                visit(part, face, &triangle);
            }
        }
    }

    /// Whether there is material behind the faces.
    fn is_solid(&self) -> bool;

    /// The signed gap from the boundary to a point inside, without a bound on its rounding. `None` if it is outside.
    fn way_out(&self, point: Vec3) -> Option<Gap>;

    fn march(&self, track: &Track) -> March;
}

/// A search by branch and bound.
pub(crate) trait Walker {
    /// Boxes whose bounds are above this are skipped. It may fall as the search goes on.
    fn limit(&self) -> f64;

    fn bound(&mut self, aabb: &Aabb) -> f64;

    /// A second, more costly chance to skip a node, just before it is opened.
    fn admits(&mut self, _aabb: &Aabb, _bound: f64) -> bool {
        true
    }

    fn visit(&mut self, part: u32, aabb: &Aabb, bound: f64) -> ControlFlow<()>;
}

/// Goes depth first, into the least bound. No part that is wanted may lie outside `region`.
pub(crate) fn walk(grid: &dyn Grid, region: Option<Aabb>, walker: &mut impl Walker) -> ControlFlow<()> {
    let mut flow = ControlFlow::Continue(());
    let mut visit = |part, aabb: &Aabb| {
        if flow.is_continue() {
            Counts::record_primitive_tests(1);
            let bound = walker.bound(aabb);
            if bound <= walker.limit() {
                flow = walker.visit(part, aabb, bound);
            }
        }
    };
    match (region.is_some_and(|region| grid.each_in(&region, &mut visit)), grid.aabb()) {
        (false, Some(aabb)) => {
            let bound = walker.bound(&aabb);
            descend(grid, ROOT, (&aabb, bound), walker)
        }
        _ => flow,
    }
}

fn descend(grid: &dyn Grid, node: Node, own: (&Aabb, f64), walker: &mut impl Walker) -> ControlFlow<()> {
    if own.1 > walker.limit() {
        return ControlFlow::Continue(());
    }
    let mut children = Children::NONE;
    if let Some(part) = grid.open(node, &mut children) {
        Counts::record_primitive_tests(1);
        return walker.visit(part, own.0, own.1);
    }
    if !walker.admits(own.0, own.1) {
        return ControlFlow::Continue(());
    }
    Counts::record_volume_tests(children.lanes.0.count_ones().into());
    let (mut order, mut count) = ([(0.0, 0); LANES], 0);
    for lane in children.lanes {
        order[count] = (walker.bound(&children.boxes[lane]), lane);
        count += usize::from(order[count].0 <= walker.limit());
    }
    order[..count].sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    order[..count].iter().try_for_each(|&(bound, lane)| {
        descend(grid, children.node(lane), (&children.boxes[lane], bound), walker)
    })
}

/// Some part under a node.
pub(crate) fn part_under(grid: &dyn Grid, mut node: Node) -> Option<u32> {
    let mut children = Children::NONE;
    loop {
        if let Some(part) = grid.open(node, &mut children) {
            return Some(part);
        }
        node = children.node({ children.lanes }.next()?);
    }
}
