//! Whether sheets cross where their flat pieces only touch: at a joint, or along a stretch that they share.
//!
//! One crosses the other if it has a path that comes from in front of a facet, runs along the contact, and leaves
//! behind that facet, without going round a rim. No slight bending undoes that, so the path is a proof.
//! The search finds the [sides](super::sides) at each spot where the contact changes, and follows them from spot to spot.

use super::facets::{Facet, Facets};
use super::probe::{OBLIQUE, Probe};
use super::sides::{Ray, Sides};
use crate::math::{Pool, Scratch, Vec3, max, min, min_max};
use crate::shape::{Class, Placed};

/// Both ends of a line of contact may be on a rim, so there are spots at this share of its length from them.
const INSET: f64 = 1.0 / 1024.0;

/// In seams: what is shorter has no direction.
const SHORTEST: f64 = 64.0;

thread_local!(static LISTS: Pool<Lists> = const { Pool::new(Vec::new()) });

#[derive(Default)]
struct Lists {
    facets: Facets,
    /// Pairs of facets that touch, one of each body.
    touches: Vec<[Facet; 2]>,
    spots: Vec<Vec3>,
    /// Which touch goes through which spot, as `[spot, touch]`.
    incidences: Vec<[usize; 2]>,
    sides: Sides,
    /// By part of the sheet at a spot, a cell that a wire leads into.
    threaded: Vec<Option<usize>>,
    graph: Graph,
}

/// Its nodes are the two faces of the sheet at each touch, and then the cells at each spot.
#[derive(Default)]
struct Graph {
    /// Both ways round, the nodes that are the same side.
    links: Vec<[usize; 2]>,
    /// The cells that the other body leads into.
    taken: Vec<usize>,
    /// The pairs of cells that have the sheet between them.
    opposite: Vec<[usize; 2]>,
    /// By node, the taken cell that it is linked to.
    sources: Vec<Option<usize>>,
    stack: Vec<usize>,
}

pub(super) struct Sheets {
    probe: Probe,
    lists: Scratch<Lists>,
}

impl Sheets {
    pub fn new(probe: Probe) -> Self {
        let mut lists = Scratch::borrow(&LISTS);
        lists.facets.reset(probe.seam);
        lists.touches.clear();
        lists.spots.clear();
        Self { probe, lists }
    }

    /// Takes in two flat pieces that touch at a point.
    pub fn add(&mut self, [a, b]: [&Placed; 2], point: Vec3) {
        let (Class::Convex(own), Class::Convex(other)) = (a.class, b.class) else { return };
        let Lists { facets, touches, spots, .. } = &mut *self.lists;
        let touch =
            [(own, a), (other, b)].map(|(convex, it)| facets.add(self.probe, convex, &it.pose, point));
        for side in 0..2 {
            for [from, to] in facets.edges(&touch[side]).filter_map(|it| facets.clip(it, &touch[1 - side])) {
                spots.push(from);
                if from != to {
                    spots.extend([to, from.lerp(to, INSET), to.lerp(from, INSET)]);
                }
            }
        }
        touches.push(touch);
    }

    pub fn cross(mut self) -> bool {
        self.lists.find_incidences();
        (0..2).any(|sheet| self.lists.is_crossed(sheet))
    }
}

impl Lists {
    fn find_incidences(&mut self) {
        let Self { facets, touches, spots, incidences, .. } = self;
        spots.sort_unstable_by(|a, b| a.dot(OBLIQUE).total_cmp(&b.dot(OBLIQUE)));
        spots.dedup_by(|a, b| a.distance(*b) <= facets.seam / 4.0);
        incidences.clear();
        for (number, touch) in touches.iter().enumerate() {
            let span = |axis: Vec3| {
                let [a, b] =
                    touch.each_ref().map(|it| min_max(facets.corners(it).iter().map(|it| it.dot(axis))));
                [max(a.0, b.0) - facets.seam, min(a.1, b.1) + facets.seam]
            };
            let [first, end] = span(OBLIQUE).map(|at| spots.partition_point(|it| it.dot(OBLIQUE) < at));
            let spans = Vec3::AXES.map(span);
            let [low, high] = [0, 1].map(|end| Vec3::from(spans.map(|it| it[end])));
            let is_on = |point: Vec3| {
                (point.cmpge(low) & point.cmple(high)).all() && touch.iter().all(|it| facets.holds(it, point))
            };
            incidences.extend((first..end).filter(|&it| is_on(spots[it])).map(|it| [it, number]));
        }
        incidences.sort_unstable();
    }

    /// Whether the body with this number is crossed by the other.
    fn is_crossed(&mut self, sheet: usize) -> bool {
        let Self { incidences, sides, threaded, graph, .. } = self;
        let (facets, touches, spots) = (&self.facets, &self.touches, &self.spots);
        graph.links.clear();
        graph.taken.clear();
        graph.opposite.clear();
        let mut nodes = 2 * touches.len();
        for here in incidences.chunk_by_mut(|a, b| a[0] == b[0]) {
            let spot = spots[here[0][0]];
            let facet = |incidence: &[usize; 2], body: usize| &touches[incidence[1]][body];
            // A facet is in many touches. Sorted by its centre, they come together.
            let key = |it: &[usize; 2], body| facet(it, body).center.to_array().map(f64::to_bits);
            let same_of = |body: usize| {
                move |a: &[usize; 2], b: &[usize; 2]| {
                    let [a, b] = [a, b].map(|it| facet(it, body));
                    a.center == b.center && facets.corners(a) == facets.corners(b)
                }
            };
            here.sort_unstable_by_key(|it| key(it, sheet));
            let walls = || here.chunk_by(same_of(sheet)).filter(|it| facet(&it[0], sheet).plane.is_some());
            sides.clear();
            walls().for_each(|same| sides.add(facets, facet(&same[0], sheet), spot));
            sides.divide();
            let mut count = 0;
            for same in walls() {
                if let Some(cells) = sides.of_facet(count).map(|it| it.map(|cell| nodes + cell)) {
                    graph.opposite.push(cells);
                    let faces = same.iter().flat_map(|it| [0, 1].map(|face| [2 * it[1] + face, cells[face]]));
                    graph.links.extend(faces.flat_map(|[a, b]| [[a, b], [b, a]]));
                }
                count += 1;
            }

            threaded.clear();
            threaded.resize(count, None);
            let is_wire = here.iter().all(|it| facet(it, 1 - sheet).plane.is_none());
            let first_taken = graph.taken.len();
            here.sort_unstable_by_key(|it| key(it, 1 - sheet));
            for own in here.chunk_by(same_of(1 - sheet)).map(|same| facet(&same[0], 1 - sheet)) {
                for offset in facets.corners(own).iter().chain([&own.center]).map(|it| *it - spot) {
                    let length = offset.length();
                    if length < SHORTEST * facets.seam {
                        continue;
                    }
                    let ray = Ray { direction: offset / length, slack: 4.0 * facets.seam / length };
                    sides.each_cell_of(ray, |part, cell| {
                        graph.taken.push(nodes + cell);
                        // A wire has no sides to be crossed itself, so any two cells count.
                        if is_wire {
                            graph.opposite.push([*threaded[part].get_or_insert(nodes + cell), nodes + cell]);
                        }
                    });
                }
            }
            // Sides that are apart here may be linked farther on, as on a Möbius strip.
            let is_taken = |cell: &usize| graph.taken[first_taken..].contains(cell);
            let mut local = graph.opposite.iter().rev().take_while(|it| it[0] >= nodes);
            if local.any(|it| it[0] != it[1] && it.iter().all(is_taken)) {
                return true;
            }
            nodes += 2 * count;
        }
        graph.has_opposite_sides_taken(nodes)
    }
}

impl Graph {
    fn has_opposite_sides_taken(&mut self, nodes: usize) -> bool {
        let Self { links, taken, opposite, sources, stack } = self;
        links.sort_unstable();
        sources.clear();
        sources.resize(nodes, None);
        for &source in taken.iter() {
            stack.push(source);
            while let Some(node) = stack.pop() {
                if sources[node].is_none() {
                    sources[node] = Some(source);
                    let from = &links[links.partition_point(|it| it[0] < node)..];
                    stack.extend(from.iter().take_while(|it| it[0] == node).map(|it| it[1]));
                }
            }
        }
        opposite.iter().any(|&[a, b]| sources[a].zip(sources[b]).is_some_and(|(a, b)| a != b))
    }
}
