//! styk's hulls for parry's, which are too slow to build for each query.
//!
//! A dispatcher is not told when a shape is edited or dropped. So a hull is found by its address but believed only
//! for the same points, and those that nobody asks for are swept out as others come.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use styk::Shape;

/// A sweep waits for so many requests for each hull that the last one left, which is many steps, unless the table is full.
const PATIENCE: usize = 64;
const FULL: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct Hulls(RwLock<Table>);

#[derive(Default)]
struct Table {
    entries: HashMap<usize, Entry, BuildHasherDefault<AddressHasher>>,
    /// Since the last sweep.
    requests: AtomicUsize,
    /// How many that left.
    kept: usize,
}

/// One multiplication. No outsider chooses the addresses.
#[derive(Default)]
struct AddressHasher(u64);

impl Hasher for AddressHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    fn write_usize(&mut self, address: usize) {
        self.0 = (self.0 ^ address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

struct Entry {
    points: Vec<[f64; 3]>,
    hull: Shape,
    /// Since the last sweep.
    is_used: AtomicBool,
}

impl Hulls {
    pub fn get<P>(&self, points: &[P], widened: impl Fn(&P) -> [f64; 3]) -> Option<Shape> {
        let (address, points) = (points.as_ptr().addr(), || points.iter().map(&widened));
        let table = self.0.read().unwrap_or_else(PoisonError::into_inner);
        table.requests.fetch_add(1, Relaxed);
        if let Some(entry) = table.entries.get(&address)
            && points().eq(entry.points.iter().copied())
        {
            entry.is_used.store(true, Relaxed);
            return Some(entry.hull.clone());
        }
        drop(table);
        let hull = Shape::hull(points()).ok()?;
        let mut table = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let count = table.entries.len();
        if *table.requests.get_mut() > PATIENCE * table.kept || count > table.kept + FULL {
            table.entries.retain(|_, entry| std::mem::take(entry.is_used.get_mut()));
            (table.requests, table.kept) = (0.into(), table.entries.len());
        }
        table
            .entries
            .insert(address, Entry { points: points().collect(), hull: hull.clone(), is_used: true.into() });
        Some(hull)
    }
}

#[cfg(test)]
mod tests {
    use super::Hulls;

    #[test]
    fn an_edit_is_seen_and_hulls_out_of_use_do_not_pile_up() {
        let (hulls, mut points) = (Hulls::default(), vec![[0.0; 3]; 500]);
        for x in [1.0, 2.0] {
            points[0][0] = x;
            assert_eq!(hulls.get(&points[..1], |&at| at).unwrap().local_bounds(), Some([[x, 0.0, 0.0]; 2]));
        }
        for point in points.chunks(1) {
            (0..100).for_each(|_| drop(hulls.get(point, |&at| at)));
        }
        assert!(hulls.0.read().unwrap().entries.len() < 20);
    }
}
