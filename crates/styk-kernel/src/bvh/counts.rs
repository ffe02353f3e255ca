//! How much work trees have done on this thread.

use std::cell::Cell;

/// The work of queries and updates: the three counts of the cost T = Nu·Cu + Nv·Cv + Np·Cp.
///
/// ```
/// let mesh = styk::Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![[0, 1, 2]])?;
/// let (hit, counts) = styk::Counts::of(|| styk::intersects(&mesh, &mesh));
/// assert!(hit && counts.primitive_tests == 1);
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Volumes fitted or grown, because vertices moved.
    pub volume_updates: u64,
    /// Volumes tested against another volume, a body or a ray.
    pub volume_tests: u64,
    /// Triangles or parts, or pairs of triangles, in the leaves that were reached.
    pub primitive_tests: u64,
}

thread_local! {
    static TOTAL: Cell<Counts> = const { Cell::new(Counts::ZERO) };
}

impl Counts {
    #[doc(hidden)]
    pub const ZERO: Self = Self { volume_updates: 0, volume_tests: 0, primitive_tests: 0 };

    /// Runs `work` and counts the queries and updates that it makes on this thread.
    ///
    /// Calls may nest. A `Scene`'s queries count whole, on whichever threads they run. A
    /// `batch` does not, so count its queries one by one.
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let before = TOTAL.get();
        let result = work();
        (result, TOTAL.get().zip(before, u64::wrapping_sub))
    }

    /// The counts of `work`, which are kept from this thread's total so that the caller's can have them.
    #[doc(hidden)]
    pub fn withheld(work: impl FnOnce()) -> Self {
        let before = TOTAL.replace(Self::ZERO);
        work();
        TOTAL.replace(before)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_add)
    }

    /// A search keeps its counts to itself, and adds them here once.
    #[inline(always)]
    #[doc(hidden)]
    pub fn record(self) {
        TOTAL.set(TOTAL.get().plus(self));
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn record_volume_tests(volume_tests: u64) {
        Self { volume_tests, ..Self::ZERO }.record();
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn record_primitive_tests(primitive_tests: u64) {
        Self { primitive_tests, ..Self::ZERO }.record();
    }

    #[doc(hidden)]
    pub fn record_volume_updates(volume_updates: u64) {
        Self { volume_updates, ..Self::ZERO }.record();
    }

    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            volume_updates: f(self.volume_updates, other.volume_updates),
            volume_tests: f(self.volume_tests, other.volume_tests),
            primitive_tests: f(self.primitive_tests, other.primitive_tests),
        }
    }
}
