//! Ear clipping (Meisters, "Polygons Have Ears", 1975) of a counter-clockwise outline that may
//! repeat corners or touch itself, as where a bridge leads to a hole.
//!
//! Cutting a corner off changes only its two neighbours, so there are O(n) ear tests, each a search
//! of a k-d tree. Short cuts go first, and a search that runs long is put off: by the time of its
//! next try, cheaper cuts have mostly removed the corners that it would have had to pass.
//!
//! The long, thin ears of a star would still pass many corners. But an ear that leaves the centre on its inner
//! side lies between two neighbouring rays from there, so it needs no search, and what is left is again a star.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::corner_tree::CornerTree;
use super::{Point, sides, star, turn};

/// Where an outline touches itself, a cut can free an ear far from it, so all corners are ranked
/// afresh when ears run out. In an outline that crosses itself they run out again and again; this
/// many fresh ranks a corner keeps the work in proportion there.
const FRESH_RANKS_PER_CORNER: usize = 16;

/// The tree nodes that an ear test may visit at its first try, and the factor for each further try.
const FIRST_STEPS: u64 = 256;
const MORE_STEPS: u64 = 8;

/// Bounds the time for any outline.
const MAX_STEPS_PER_CORNER: u64 = 4096;

/// How fit a corner is to be cut off, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// A repeated point or the tip of a spike: cutting it leaves the area as it is.
    Needless,
    /// An ear, unless its test, which may take this many steps, finds it blocked.
    Convex(u64),
    /// Convex, but the outline enters its triangle.
    Blocked,
    Straight,
    Reflex,
}

/// The rank of a corner, the bits of its cut's squared length, and the corner.
type Key = (Rank, u64, usize);

/// The n − 2 triangles of an outline of n points, or `None` if they take too many steps to find.
pub(super) fn clip(points: &[Point]) -> Option<Vec<[usize; 3]>> {
    let mut ring = Ring::new(points);
    let mut triangles = Vec::with_capacity(points.len() - 2);
    let mut fresh_ranks_left = FRESH_RANKS_PER_CORNER * points.len();
    let mut all_are_fresh = true;
    ring.rank_all(0);
    loop {
        let (rank, _, corner) = ring.pop_best()?;
        let corners_left = points.len() - triangles.len();
        if corners_left == 3 {
            triangles.push(ring.triangle(corner));
            return Some(triangles);
        }
        all_are_fresh = rank >= Rank::Blocked && !all_are_fresh && fresh_ranks_left >= corners_left;
        if all_are_fresh {
            fresh_ranks_left -= corners_left;
            ring.rank_all(corner);
        } else {
            triangles.push(ring.cut(corner));
        }
    }
}

/// What is left of the outline.
struct Ring<'a> {
    points: &'a [Point],
    previous: Vec<usize>,
    next: Vec<usize>,
    tree: CornerTree,
    /// A point that sees all of it, while one is known.
    centre: Option<Point>,
    /// The key of each corner that waits to be cut. Entries of `queue` that differ from it are stale.
    keys: Vec<Option<Key>>,
    queue: BinaryHeap<Reverse<Key>>,
    steps_left: u64,
}

impl<'a> Ring<'a> {
    fn new(points: &'a [Point]) -> Self {
        let count = points.len();
        Self {
            points,
            previous: (0..count).map(|corner| (corner + count - 1) % count).collect(),
            next: (0..count).map(|corner| (corner + 1) % count).collect(),
            tree: CornerTree::new(points),
            centre: (count as u64 > FIRST_STEPS).then(|| star::centre(points)).flatten(),
            keys: vec![None; count],
            queue: BinaryHeap::new(),
            steps_left: MAX_STEPS_PER_CORNER * count as u64,
        }
    }

    fn triangle(&self, corner: usize) -> [usize; 3] {
        [self.previous[corner], corner, self.next[corner]]
    }

    fn shape(&self, corner: usize) -> [Point; 3] {
        self.triangle(corner).map(|corner| self.points[corner])
    }

    fn push(&mut self, key: Key) {
        self.keys[key.2] = Some(key);
        self.queue.push(Reverse(key));
    }

    /// The corner to cut next; if it is convex, it has passed its test. `None` when the steps run out.
    fn pop_best(&mut self) -> Option<Key> {
        loop {
            let Reverse(key @ (rank, length, corner)) = self.queue.pop()?;
            if self.keys[corner].take_if(|current| *current == key).is_none() {
                continue;
            }
            let Rank::Convex(allowed) = rank else { return Some(key) };
            if self.spares_centre(corner) {
                return Some(key);
            }
            let (triangle, mut unused) = (self.shape(corner), allowed);
            let is_blocked = self.tree.any_near(triangle, &mut unused, |other| self.blocks(other, triangle));
            self.steps_left = self.steps_left.checked_sub(allowed - unused)?;
            match is_blocked {
                Some(false) => return Some(key),
                Some(true) => self.push((Rank::Blocked, length, corner)),
                None => self.push((Rank::Convex(allowed * MORE_STEPS), length, corner)),
            }
        }
    }

    fn spares_centre(&self, corner: usize) -> bool {
        let [before, _, after] = self.shape(corner);
        self.centre.is_some_and(|centre| turn(before, after, centre).is_gt())
    }

    fn cut(&mut self, corner: usize) -> [usize; 3] {
        self.centre = self.centre.filter(|_| self.spares_centre(corner));
        let [before, _, after] = self.triangle(corner);
        (self.next[before], self.previous[after]) = (after, before);
        self.tree.remove(corner);
        self.enqueue(before);
        self.enqueue(after);
        [before, corner, after]
    }

    fn rank_all(&mut self, first: usize) {
        self.queue.clear();
        self.enqueue(first);
        let mut corner = self.next[first];
        while corner != first {
            self.enqueue(corner);
            corner = self.next[corner];
        }
    }

    fn enqueue(&mut self, corner: usize) {
        let [a, b, c] = self.shape(corner);
        let rank = match turn(a, b, c) {
            Ordering::Greater => Rank::Convex(FIRST_STEPS),
            Ordering::Less => Rank::Reflex,
            // Points on one line are in the order of their coordinates.
            Ordering::Equal if (a < b && b < c) || (a > b && b > c) => Rank::Straight,
            Ordering::Equal => Rank::Needless,
        };
        let (x, y) = (c[0] - a[0], c[1] - a[1]);
        self.push((rank, (x * x + y * y).to_bits(), corner));
    }

    /// Whether the corner is inside the triangle or on its cut, or on its rim with an edge that leads in.
    fn blocks(&self, corner: usize, triangle: [Point; 3]) -> bool {
        let sides = sides(triangle);
        let turns = sides.map(|[a, b]| turn(a, b, self.points[corner]));
        let leads_in = |to: usize| {
            sides.iter().zip(turns).all(|(&[a, b], at)| at.is_gt() || turn(a, b, self.points[to]).is_gt())
        };
        turns.iter().all(|at| at.is_ge())
            && (turns[..2].iter().all(|at| at.is_gt())
                || leads_in(self.previous[corner])
                || leads_in(self.next[corner]))
    }
}
