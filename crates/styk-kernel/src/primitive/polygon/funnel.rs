//! The part of an outline's inside that the sweep has passed but not yet filled.

use crate::math::Vec2;
use crate::math::predicates::orient2d;

/// The rim of the filled part between a lower and an upper edge. Each chain runs from the start of
/// its edge to the latest point between the two, and bends away from what is unfilled.
pub(super) struct Funnel {
    chains: [Vec<u32>; 2],
}

const LOWER: usize = 0;
const UPPER: usize = 1;

pub(super) struct Filling<'a> {
    outline: &'a [Vec2],
    pub(super) triangles: Vec<[u32; 3]>,
}

impl<'a> Filling<'a> {
    pub(super) fn new(outline: &'a [Vec2]) -> Self {
        Self { outline, triangles: Vec::new() }
    }

    /// Passes `point`, given the funnels above the edge under it and above the edges that end there.
    /// Returns those above the edges that start there. Edges go from below to above.
    pub(super) fn advance(
        &mut self,
        point: u32,
        under: &mut Option<Funnel>,
        mut ending: Vec<Option<Funnel>>,
    ) -> [Option<Funnel>; 2] {
        let over = match ending.pop() {
            Some(over) => over,
            None if under.is_some() => under.as_mut().map(Funnel::split_off_upper),
            None => return [Some(Funnel { chains: [vec![point], vec![point]] }), None],
        }
        .map(|mut over| {
            self.extend(&mut over, LOWER, point);
            over
        });
        let Some(under) = under else {
            // Outside below: the point is on a lower edge, or closes the funnel between its edges.
            ending.iter_mut().flatten().for_each(|closed| self.extend(closed, LOWER, point));
            return [over, None];
        };
        self.extend(under, UPPER, point);
        match over {
            Some(Funnel { chains: [_, upper] }) if !ending.is_empty() => {
                under.chains[UPPER] = upper;
                [None, None]
            }
            over => [None, over],
        }
    }

    /// Makes `point` the start of the edge on `side`. It sees all of that chain and part of the other.
    fn extend(&mut self, funnel: &mut Funnel, side: usize, point: u32) {
        let facing = |a, b| if side == LOWER { [b, a, point] } else { [a, b, point] };
        let near = std::mem::replace(&mut funnel.chains[side], vec![point]);
        self.triangles.extend(near.windows(2).map(|pair| facing(pair[0], pair[1])));
        let far = &mut funnel.chains[1 - side];
        while let [.., a, b] = far[..]
            && self.is_counter_clockwise(facing(b, a))
        {
            self.triangles.push(facing(b, a));
            far.pop();
        }
        far.push(point);
    }

    fn is_counter_clockwise(&self, triangle: [u32; 3]) -> bool {
        let [a, b, c] = triangle.map(|point| self.outline[point as usize]);
        orient2d(a, b, c) > 0
    }
}

impl Funnel {
    /// Cuts the funnel at its latest point, and returns the upper half.
    fn split_off_upper(&mut self) -> Self {
        let latest = self.chains[LOWER][self.chains[LOWER].len() - 1];
        Self { chains: [vec![latest], std::mem::replace(&mut self.chains[UPPER], vec![latest])] }
    }
}
