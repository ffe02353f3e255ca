//! Whether sheets cross where their flat pieces only touch: at a joint, or along a stretch that they share.
//!
//! One crosses the other if it has a path that comes from in front of a facet, runs along the contact, and leaves
//! behind that facet, without going round a rim. No slight bending undoes that, so the path is a proof.
//! The search finds the [sides](super::sides) at each spot where the contact changes, and follows them from spot to spot.

use super::facets::{Facet, Facets};
use super::probe::{OBLIQUE, Probe, corners};
use super::sides::{Ray, Sides};
use crate::math::{Pool, Scratch, Vec3, min_max};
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
    /// The spots on one facet.
    on_facet: Vec<usize>,
    /// The facets through one spot, as `[touch, body]`.
    through: Vec<[usize; 2]>,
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
        let pieces = [(own, &a.pose), (other, &b.pose)];
        let mut touch = pieces.map(|(convex, pose)| facets.add(self.probe, convex, pose, point));
        match (pieces.map(|it| corners(it.0).next().is_none() && !self.probe.planar), &mut touch) {
            ([true, false], [round, facet]) => facets.fill_out(round, own, &a.pose, facet),
            ([false, true], [facet, round]) => facets.fill_out(round, other, &b.pose, facet),
            _ => {}
        }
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
        self.lists.drop_blurred_spots();
        (0..2).any(|sheet| self.lists.is_crossed(sheet))
    }
}

impl Lists {
    fn find_incidences(&mut self) {
        let Self { facets, touches, spots, incidences, on_facet, .. } = self;
        spots.sort_unstable_by(|a, b| a.dot(OBLIQUE).total_cmp(&b.dot(OBLIQUE)));
        spots.dedup_by(|a, b| a.distance(*b) <= facets.seam / 4.0);
        incidences.clear();
        touches.sort_unstable_by_key(|it| it[0].key());
        let span = |facet: &Facet, axis: Vec3| {
            let (low, high) = min_max(facets.corners(facet).iter().map(|it| it.dot(axis)));
            [low - facets.seam, high + facets.seam]
        };
        let holder = |facet| {
            let (facets, spots, spans) = (&*facets, &*spots, Vec3::AXES.map(|axis| span(facet, axis)));
            let [low, high] = [0, 1].map(|end| Vec3::from(spans.map(|it| it[end])));
            move |&spot: &usize| {
                (spots[spot].cmpge(low) & spots[spot].cmple(high)).all() && facets.holds(facet, spots[spot])
            }
        };
        let mut number = 0;
        for same in touches.chunk_by(|a, b| facets.are_same(&a[0], &b[0])) {
            let [first, end] =
                span(&same[0][0], OBLIQUE).map(|at| spots.partition_point(|it| it.dot(OBLIQUE) < at));
            on_facet.clear();
            on_facet.extend((first..end).filter(holder(&same[0][0])));
            for [_, other] in same {
                let [first, end] = span(other, OBLIQUE)
                    .map(|at| on_facet.partition_point(|&it| spots[it].dot(OBLIQUE) < at));
                let on_both = on_facet[first..end].iter().copied().filter(holder(other));
                incidences.extend(on_both.map(|it| [it, number]));
                number += 1;
            }
        }
        incidences.sort_unstable();
    }

    /// The sides at a spot cannot be told if it is [in a thin wedge](Facets::is_in_wedge).
    fn drop_blurred_spots(&mut self) {
        let Self { facets, touches, spots, incidences, through, .. } = self;
        let facet = |&[touch, body]: &[usize; 2]| &touches[touch][body];
        for here in incidences.chunk_by_mut(|a, b| a[0] == b[0]) {
            through.clear();
            through.extend(here.iter().flat_map(|it| [[it[1], 0], [it[1], 1]]));
            through.sort_unstable_by_key(|it| facet(it).key());
            through.dedup_by(|a, b| facets.are_same(facet(a), facet(b)));
            let all = through.iter().map(facet);
            if all.clone().any(|it| facets.is_in_wedge(spots[here[0][0]], it, all.clone())) {
                here.fill([usize::MAX; 2]);
            }
        }
        incidences.retain(|it| it[0] != usize::MAX);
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
            let key = |it: &[usize; 2], body| facet(it, body).key();
            let same_of =
                |body| move |a: &[usize; 2], b: &[usize; 2]| facets.are_same(facet(a, body), facet(b, body));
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
