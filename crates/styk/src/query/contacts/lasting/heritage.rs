//! How manifolds hand their ids and impulses on to those of the next frame.

use std::mem::take;

use super::{ContactId, LastingManifold, Manifold, SAME_WAY, Seat, draw, names_of};
use crate::math::{Vec3, lift, lower};

/// A point that has stayed this near its place on the rider, as a fraction of the rider's size, is the same.
pub(super) const SAME_PLACE: f64 = 0.02;

/// With more points than this, a point is recognised only by its [`ContactId`]. Each is a bit of a word.
const MOST_TO_COMPARE: usize = u64::BITS as usize;

/// The lists of an [`Estate`].
#[derive(Default)]
pub(in crate::query::contacts) struct Heritage {
    points: Vec<OldPoint>,
    manifolds: Vec<OldManifold>,
}

/// What the manifolds of the last frame leave. An id is set to 0 once it is taken.
struct Estate<'a> {
    /// Sorted by name if they are more than [`MOST_TO_COMPARE`].
    pub points: &'a mut [OldPoint],
    pub manifolds: &'a mut [OldManifold],
}

pub(super) struct OldPoint {
    pub name: u64,
    pub id: u32,
    pub manifold: u32,
    pub place: Vec3,
    pub impulse: Vec3,
}

struct OldManifold {
    pub id: u32,
    pub normal: Vec3,
    pub parts: [Option<u32>; 2],
}

impl Heritage {
    /// Puts the `fresh` manifolds in the place of the old. `size` is the rider's.
    pub fn replace<const D: usize>(
        &mut self,
        manifolds: &mut Vec<LastingManifold<D>>,
        fresh: &[Manifold<D>],
        seat: &Seat,
        size: f64,
        drawn: &mut u32,
    ) {
        if manifolds.len() == fresh.len() {
            let mut changed = manifolds.iter().zip(fresh).enumerate().filter_map(|(at, (old, new))| {
                let names = names_of(new.contacts().iter().map(|it| it.id));
                (!old.is_like(&names, lift(new.normal), seat)).then_some((at, names))
            });
            // If only one has other points, it is the only heir of its own.
            if let (changed, None) = (changed.next(), changed.next()) {
                for (at, (old, new)) in manifolds.iter_mut().zip(fresh).enumerate() {
                    let Some((_, names)) = changed.filter(|it| it.0 == at) else {
                        old.manifold.copy_from(new);
                        old.anchor(seat);
                        continue;
                    };
                    let (ties, has_same_parts) = (old.ties, parts_of(old) == parts_of(new));
                    old.manifold.copy_from(new);
                    old.anchor(seat);
                    old.ties.names = names;
                    old.inherit_from_itself(&ties, has_same_parts, size, drawn);
                }
                return;
            }
        }
        self.take_from(manifolds);
        manifolds.truncate(fresh.len());
        for (old, new) in manifolds.iter_mut().zip(fresh) {
            old.manifold.copy_from(new);
            old.forget_ids();
        }
        if manifolds.capacity() == 0 {
            manifolds.reserve_exact(fresh.len());
        }
        manifolds.extend(fresh[manifolds.len()..].iter().map(LastingManifold::new));
        manifolds.iter_mut().for_each(|manifold| manifold.tie(seat));
        Estate { points: &mut self.points, manifolds: &mut self.manifolds }.bequeath(manifolds, size, drawn);
    }

    fn take_from<const D: usize>(&mut self, manifolds: &[LastingManifold<D>]) {
        self.points.clear();
        self.manifolds.clear();
        for (number, old) in (0..).zip(manifolds) {
            self.manifolds.push(OldManifold { id: old.id, normal: old.ties.normal, parts: parts_of(old) });
            for at in 0..old.contacts().len() {
                self.points.push(old.old_point(at, number));
            }
        }
        if self.points.len() > MOST_TO_COMPARE {
            self.points.sort_unstable_by_key(|old| (old.name, old.id));
        }
    }
}

impl Estate<'_> {
    /// Gives ids to manifolds that have ties: old ones with their impulses where it can, and else new ones.
    #[inline(always)]
    pub fn bequeath<const D: usize>(mut self, heirs: &mut [LastingManifold<D>], size: f64, drawn: &mut u32) {
        for heir in heirs.iter_mut() {
            self.hand_on(heir, None);
        }
        let mut draw = |id: &mut u32| {
            if *id == 0 {
                *id = draw(drawn);
            }
        };
        for heir in heirs {
            if self.points.len() <= MOST_TO_COMPARE {
                self.hand_on(heir, Some(SAME_PLACE * size));
                if heir.id == 0 {
                    let (parts, normal) = (parts_of(heir), heir.ties.normal);
                    let is_same = |old: &&mut OldManifold| {
                        old.id != 0 && old.parts == parts && old.normal.dot(normal) > SAME_WAY
                    };
                    heir.id = self.manifolds.iter_mut().find(is_same).map_or(0, |old| take(&mut old.id));
                }
            }
            draw(&mut heir.id);
            heir.point_ids[..heir.manifold.contacts().len()].iter_mut().for_each(&mut draw);
        }
    }

    /// Gives each point without an id the most similar old one: of its name, or else `within` this of its place.
    #[inline(always)]
    fn hand_on<const D: usize>(&mut self, new: &mut LastingManifold<D>, within: Option<f64>) {
        for at in 0..new.contacts().len() {
            if new.point_ids[at] != 0 {
                continue;
            }
            let (mut among, name, place) =
                (0..self.points.len(), new.ties.names[at], new.ties.anchors[at].place);
            if among.len() > MOST_TO_COMPARE {
                let start = self.points.partition_point(|old| old.name < name);
                among = start..among.end.min(start + MOST_TO_COMPARE);
            }
            // A mask, since a branch on each point would be mispredicted.
            let (points, mut alike) = (&mut self.points[among], 0u64);
            for old in points.iter().rev() {
                let is_same = match within {
                    None => old.name == name,
                    Some(within) => old.place.distance_squared(place) <= within * within,
                };
                alike = 2 * alike + u64::from(is_same & (old.id != 0));
            }
            let (mut best, mut highest) = (None, SAME_WAY);
            while alike != 0 {
                let old = alike.trailing_zeros() as usize;
                alike &= alike - 1;
                let cosine = self.manifolds[points[old].manifold as usize].normal.dot(new.ties.normal);
                if cosine > highest {
                    (best, highest) = (Some(old), cosine);
                }
            }
            if let Some(old) = best.map(|best| &mut points[best]) {
                (new.point_ids[at], new.impulses[at]) = (take(&mut old.id), lower(old.impulse));
                if new.id == 0 {
                    new.id = take(&mut self.manifolds[old.manifold as usize].id);
                }
            }
        }
    }
}

fn parts_of<const D: usize>(manifold: &Manifold<D>) -> [Option<u32>; 2] {
    let ContactId { part_a, part_b, .. } = manifold.contacts()[0].id;
    [part_a, part_b]
}
