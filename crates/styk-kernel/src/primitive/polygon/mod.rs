//! Simple polygons, given by their outlines: convexity and triangulation.
//!
//! One sweep in lexicographic order both finds any contact of the outline with itself (Shamos and
//! Hoey, "Geometric Intersection Problems", 1976) and fills it (Hertel and Mehlhorn, "Fast
//! Triangulation of Simple Polygons", 1983). Every decision is exact, and the time is O(n log n).

mod funnel;

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::math::Vec2;
use crate::math::predicates::orient2d;
use funnel::{Filling, Funnel};

/// Why an outline cannot be filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineFault {
    /// There are fewer than three distinct points, or all lie on one line.
    NoArea,
    /// The edge from this point to the next crosses or touches another part of the outline.
    MeetsItself { edge: u32 },
}

/// Counter-clockwise triangles, none of zero area, that tile an outline of either winding.
pub fn triangulate(outline: &[Vec2]) -> Result<Vec<[u32; 3]>, OutlineFault> {
    let mut corners = corners(outline);
    if corners.iter().all(|corner| corner.turn(outline) == 0) {
        return Err(OutlineFault::NoArea);
    }
    let position = |corner: &Corner| outline[corner.at as usize];
    corners.sort_by(|a, b| sweep_order(position(a), position(b)));
    if let Some(pair) = corners.windows(2).find(|pair| position(&pair[0]) == position(&pair[1])) {
        return Err(OutlineFault::MeetsItself { edge: pair[0].at });
    }
    let mut sweep = Sweep { outline, crossed: BTreeMap::new(), filling: Filling::new(outline) };
    corners.into_iter().try_for_each(|corner| sweep.pass(corner))?;
    Ok(sweep.filling.triangles)
}

/// Whether the outline goes exactly once round a convex region that has an area.
pub fn is_convex(outline: &[Vec2]) -> bool {
    let corners = corners(outline);
    let turns = |way| corners.iter().any(|corner| corner.turn(outline) == way);
    let reverses = |corner: &&Corner| {
        let [before, at, after] = corner.points(outline);
        sweep_order(before, at) != sweep_order(at, after)
    };
    turns(1) != turns(-1) && corners.iter().filter(reverses).count() == 2
}

fn sweep_order(a: Vec2, b: Vec2) -> Ordering {
    a.to_array().partial_cmp(&b.to_array()).unwrap_or(Ordering::Equal)
}

/// The numbers of three successive points.
#[derive(Clone, Copy)]
struct Corner {
    before: u32,
    at: u32,
    after: u32,
}

impl Corner {
    fn points(self, outline: &[Vec2]) -> [Vec2; 3] {
        [self.before, self.at, self.after].map(|point| outline[point as usize])
    }

    fn turn(self, outline: &[Vec2]) -> i8 {
        let [before, at, after] = self.points(outline);
        orient2d(before, at, after)
    }
}

/// Of a run of equal points, the last stands for all: its edge is the one with a length.
fn corners(outline: &[Vec2]) -> Vec<Corner> {
    let moves_on = |&i: &usize| outline[i] != outline[(i + 1) % outline.len()];
    let kept: Vec<usize> = (0..outline.len()).filter(moves_on).collect();
    let number = |i: usize| kept[i % kept.len()] as u32;
    let corner = |i| Corner { before: number(i), at: number(i + 1), after: number(i + 2) };
    (0..kept.len()).map(corner).collect()
}

/// Ordered from below to above, which holds for edges on the sweep line until the first contact.
#[derive(Clone, Copy)]
struct Edge {
    left: Vec2,
    right: Vec2,
    number: u32,
}

impl Edge {
    fn side_of(&self, point: Vec2) -> i8 {
        if point == self.left || point == self.right { 0 } else { orient2d(self.left, self.right, point) }
    }

    fn straddles(&self, other: &Self) -> bool {
        other.side_of(self.left) * other.side_of(self.right) < 0
    }
}

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        if sweep_order(self.left, other.left).is_lt() {
            return other.cmp(self).reverse();
        }
        other.side_of(self.left).cmp(&0).then_with(|| other.side_of(self.right).cmp(&0))
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Edge {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Edge {}

struct Sweep<'a> {
    outline: &'a [Vec2],
    /// The edges on the sweep line, each with the unfilled part of the inside just above it, if any.
    crossed: BTreeMap<Edge, Option<Funnel>>,
    filling: Filling<'a>,
}

impl Sweep<'_> {
    fn pass(&mut self, corner: Corner) -> Result<(), OutlineFault> {
        let (ending, starting) = self.edges_at(corner);
        let left_over: Vec<_> = ending.iter().map(|edge| self.crossed.remove(edge).flatten()).collect();
        let point = self.outline[corner.at as usize];
        let probe = Edge { left: point, right: point, number: corner.at };
        if self.crossed.contains_key(&probe) || matches!(starting[..], [a, b] if a == b) {
            return Err(OutlineFault::MeetsItself { edge: corner.at });
        }
        self.check_new_neighbours(probe, &starting)?;

        let mut outside = None;
        let under = self.crossed.range_mut(..probe).next_back().map_or(&mut outside, |(_, funnel)| funnel);
        let opened = self.filling.advance(corner.at, under, left_over);
        self.crossed.extend(starting.into_iter().zip(opened));
        Ok(())
    }

    /// The edges that end at the corner and those that start there, each from below to above.
    fn edges_at(&self, corner: Corner) -> (Vec<Edge>, Vec<Edge>) {
        let [before, at, after] = corner.points(self.outline);
        let (mut ending, mut starting) = (Vec::new(), Vec::new());
        for (far, number) in [(before, corner.before), (after, corner.at)] {
            match sweep_order(far, at) {
                Ordering::Less => ending.push(Edge { left: far, right: at, number }),
                _ => starting.push(Edge { left: at, right: far, number }),
            }
        }
        ending.sort();
        starting.sort();
        (ending, starting)
    }

    /// The first two edges to cross are neighbours on the sweep line before they do.
    fn check_new_neighbours(&self, probe: Edge, starting: &[Edge]) -> Result<(), OutlineFault> {
        let under = self.crossed.range(..probe).next_back().map(|(edge, _)| edge);
        let over = self.crossed.range(probe..).next().map(|(edge, _)| edge);
        let column = under.into_iter().chain(starting).chain(over);
        match column.clone().zip(column.skip(1)).find(|(a, b)| a.straddles(b) && b.straddles(a)) {
            Some((a, b)) => Err(OutlineFault::MeetsItself { edge: a.number.min(b.number) }),
            None => Ok(()),
        }
    }
}
