//! The three ways that answers go out: one, one for each question, or a list.
//!
//! Each takes `failed`, the answer that an error leaves. It never reads as free or clear.

use crate::handles::{Object, insert};
use crate::input::{check_array, null};
use crate::status::styk_status::STYK_OK;
use crate::status::{Error, Result, call, styk_status};

const NAME: &str = "the output";

/// The place of one answer. Writing to it where the answer is found saves copies.
pub(crate) struct Place<T>(*mut T);

/// Proof that a [`Place`] was filled.
pub(crate) struct Written(());

impl<T> Place<T> {
    #[inline(always)]
    pub fn put(self, answer: T) -> Result<Written> {
        // SAFETY: `one` has checked the pointer.
        unsafe { self.0.write(answer) };
        Ok(Written(()))
    }
}

#[inline(always)]
pub(crate) unsafe fn one<T: Copy>(
    out: *mut T,
    failed: &T,
    work: impl FnOnce(Place<T>) -> Result<Written>,
) -> styk_status {
    let status = call(
        #[inline(always)]
        || if out.is_null() { Err(null(NAME)) } else { work(Place(out)).map(drop) },
    );
    if status != STYK_OK && !out.is_null() {
        unsafe { out.write(*failed) };
    }
    status
}

/// Reads an answer where it lies. `?` would first move it out of its result.
#[inline(always)]
pub(crate) fn put_with<A, R>(found: &styk::Result<A>, put: impl FnOnce(&A) -> Result<R>) -> Result<R> {
    match found {
        Ok(answer) => put(answer),
        Err(error) => Err(Error::new(styk_status::STYK_ERROR_ARGUMENT, error)),
    }
}

/// A new handle, or the null one. `H` is a struct of one `u64`.
pub(crate) unsafe fn handle<H, T: Object>(out: *mut H, make: impl FnOnce() -> Result<T>) -> styk_status {
    const { assert!(size_of::<H>() == size_of::<u64>()) };
    unsafe { one(out.cast(), &0, |out| out.put(insert(make()?)?)) }
}

pub(crate) unsafe fn batch<T: Copy, A: IntoIterator<Item = T>>(
    out: *mut T,
    count: usize,
    failed: &T,
    work: impl FnOnce() -> Result<A>,
) -> styk_status {
    let mut room = 0;
    let status = call(|| {
        check_array(NAME, out, count)?;
        room = count;
        let mut answers = work()?.into_iter();
        (0..count).for_each(|at| unsafe { out.add(at).write(answers.next().expect("an answer for each")) });
        Ok(())
    });
    if status != STYK_OK {
        (0..room).for_each(|at| unsafe { out.add(at).write(*failed) });
    }
    status
}

/// The caller's array. It goes on counting when it is full.
pub(crate) struct List<T> {
    items: *mut T,
    capacity: usize,
    count: usize,
}

impl<T> List<T> {
    #[inline(always)]
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<()> {
        for item in items {
            if self.count < self.capacity {
                // SAFETY: `list` has checked the array.
                unsafe { self.items.add(self.count).write(item) };
            }
            self.count += 1;
        }
        Ok(())
    }
}

/// After an error the list is `failed` alone: an empty one would read as clear.
#[inline(always)]
pub(crate) unsafe fn list<T: Copy>(
    (items, capacity, count): (*mut T, usize, *mut usize),
    failed: &T,
    work: impl FnOnce(&mut List<T>) -> Result<()>,
) -> styk_status {
    let status = unsafe {
        one(
            count,
            &1,
            #[inline(always)]
            |count| {
                check_array(NAME, items, capacity)?;
                if capacity == 0 {
                    return Err(Error::argument("capacity", "it must be at least 1"));
                }
                let mut list = List { items, capacity, count: 0 };
                work(&mut list)?;
                if list.count > capacity {
                    Err(Error::capacity(list.count, capacity))
                } else {
                    count.put(list.count)
                }
            },
        )
    };
    if status != STYK_OK && capacity > 0 && check_array(NAME, items, 1).is_ok() {
        unsafe { items.write(*failed) };
    }
    status
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::handles::{Handle, Kind};
    use crate::status::styk_last_error;
    use crate::status::styk_status::STYK_ERROR_INTERNAL;

    struct Counter(u32);

    // SAFETY: no report is made in this process.
    unsafe impl Object for Counter {
        const KIND: Kind = Kind::Report;
    }

    #[test]
    fn a_panic_is_an_error_that_breaks_only_what_was_being_edited() {
        let id = insert(Counter(1)).unwrap();
        let (counter, mut seen) = (|| Handle::<Counter>::new("counter", id), 0);
        let status = unsafe { one(&mut seen, &9, |_| counter().read(|_| panic!("in a query"))) };
        assert_eq!((status, seen), (STYK_ERROR_INTERNAL, 9));
        assert_eq!(unsafe { CStr::from_ptr(styk_last_error()) }, c"a fault in styk: in a query");
        assert_eq!(
            (unsafe { one(&mut seen, &9, |out| counter().read(|it| out.put(it.0))) }, seen),
            (STYK_OK, 1)
        );

        assert_eq!(call(|| counter().edit(|_| panic!("in an edit"))), STYK_ERROR_INTERNAL);
        assert_eq!(call(|| counter().edit(|_| Ok(()))), STYK_ERROR_INTERNAL);
        assert_eq!(call(|| counter().read(|_| Ok(()))), STYK_ERROR_INTERNAL);
        assert_eq!(call(|| counter().free()), STYK_OK);
    }
}
