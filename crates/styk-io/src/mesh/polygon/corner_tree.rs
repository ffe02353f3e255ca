//! A k-d tree of the corners that an outline still has, to find those within a triangle.

use super::{Point, sides, turn};

/// The node of a range of `nodes` is at its middle, and the ranges on either side are its children.
pub(super) struct CornerTree {
    nodes: Vec<Node>,
    node_of_corner: Vec<usize>,
}

struct Node {
    corner: usize,
    is_present: bool,
    /// How many corners of the subtree are present.
    present: usize,
    bounds: Bounds,
}

impl CornerTree {
    pub(super) fn new(points: &[Point]) -> Self {
        let leaf =
            |(corner, &point)| Node { corner, is_present: true, present: 1, bounds: Bounds([point; 2]) };
        let mut nodes: Vec<Node> = points.iter().enumerate().map(leaf).collect();
        split(&mut nodes, points);
        let mut node_of_corner = vec![0; points.len()];
        for (index, node) in nodes.iter().enumerate() {
            node_of_corner[node.corner] = index;
        }
        Self { nodes, node_of_corner }
    }

    pub(super) fn remove(&mut self, corner: usize) {
        let target = self.node_of_corner[corner];
        self.nodes[target].is_present = false;
        let mut range = 0..self.nodes.len();
        while range.contains(&target) {
            let middle = range.start + range.len() / 2;
            self.nodes[middle].present -= 1;
            range = if target < middle { range.start..middle } else { middle + 1..range.end };
        }
    }

    /// Whether `test` holds for a corner; it is tried on at least all in the counter-clockwise
    /// `triangle`. Each node visited takes one of the `steps`, and the answer is `None` if they run out.
    pub(super) fn any_near(
        &self,
        triangle: [Point; 3],
        steps: &mut u64,
        test: impl Fn(usize) -> bool,
    ) -> Option<bool> {
        let reach = Bounds::of(triangle);
        let is_near = |bounds: &Bounds| bounds.meets(&reach) && !bounds.is_beyond_a_side(triangle);
        search(&self.nodes, steps, &is_near, &test)
    }
}

fn search(
    nodes: &[Node],
    steps: &mut u64,
    is_near: &impl Fn(&Bounds) -> bool,
    test: &impl Fn(usize) -> bool,
) -> Option<bool> {
    let (below, [node, above @ ..]) = nodes.split_at(nodes.len() / 2) else { return Some(false) };
    *steps = steps.checked_sub(1)?;
    if node.present == 0 || !is_near(&node.bounds) {
        return Some(false);
    }
    Some(
        (node.is_present && test(node.corner))
            || search(below, steps, is_near, test)?
            || search(above, steps, is_near, test)?,
    )
}

fn split(nodes: &mut [Node], points: &[Point]) {
    let count = nodes.len();
    if count < 2 {
        return;
    }
    let bounds = Bounds::of(nodes.iter().map(|node| points[node.corner]));
    let Bounds([min, max]) = bounds;
    let axis = usize::from(max[1] - min[1] > max[0] - min[0]);
    let (below, middle, above) = nodes
        .select_nth_unstable_by(count / 2, |a, b| points[a.corner][axis].total_cmp(&points[b.corner][axis]));
    (middle.bounds, middle.present) = (bounds, count);
    split(below, points);
    split(above, points);
}

/// The lowest and the highest corner of a box.
#[derive(Clone, Copy)]
struct Bounds([Point; 2]);

impl Bounds {
    fn of(points: impl IntoIterator<Item = Point>) -> Self {
        let empty = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
        Self(points.into_iter().fold(empty, |[min, max], [x, y]| {
            [[min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]]
        }))
    }

    fn meets(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.0[0][axis] <= other.0[1][axis] && other.0[0][axis] <= self.0[1][axis])
    }

    fn is_beyond_a_side(&self, triangle: [Point; 3]) -> bool {
        sides(triangle).into_iter().any(|[a, b]| {
            let leftmost = [self.0[usize::from(b[1] < a[1])][0], self.0[usize::from(b[0] > a[0])][1]];
            turn(a, b, leftmost).is_lt()
        })
    }
}
