//! Hints that memory is about to be read. They change no result.

const CACHE_LINE: usize = 64;

/// Starts to load every cache line of a value, and does not wait for them.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    let line = |offset: usize| branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    for at in 0..size_of::<T>().div_ceil(CACHE_LINE) {
        line(at * CACHE_LINE);
    }
    // Its end may reach into one more.
    if (size_of::<T>() - 1) % CACHE_LINE >= align_of::<T>() {
        line(size_of::<T>() - 1);
    }
}
