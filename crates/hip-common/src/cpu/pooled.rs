//! Working memory that each thread keeps, so that a warm call allocates nothing.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::{CACHE_LINE, Isa, Lanes};
use crate::Field;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct CacheLine([u8; CACHE_LINE]);

/// Larger pieces go back to the allocator, whose cost is nothing beside the work that fills them.
const MOST_BYTES_KEPT: usize = 16 << 20;

thread_local! {
    /// A stack, so that a call which takes and drops its pieces in order finds the same ones again.
    static SPARE: RefCell<Vec<Vec<CacheLine>>> = const { RefCell::new(Vec::new()) };
}

/// A slice on loan from this thread's pool, aligned to a cache line. It holds whatever its last user left.
pub struct Pooled<X> {
    lines: Vec<CacheLine>,
    len: usize,
    element: PhantomData<X>,
}

impl<X> Pooled<X> {
    /// Any bits must make a valid `X`, and an `X` must have no padding.
    fn take(len: usize) -> Self {
        const { assert!(align_of::<X>() <= align_of::<CacheLine>()) };
        let mut lines = SPARE.try_with(|spare| spare.borrow_mut().pop()).ok().flatten().unwrap_or_default();
        let needed = len.saturating_mul(size_of::<X>()).div_ceil(size_of::<CacheLine>());
        if lines.len() < needed {
            lines = vec![CacheLine([0; CACHE_LINE]); needed];
        }
        Self { lines, len, element: PhantomData }
    }
}

impl<X: Pod> Pooled<X> {
    /// Room for `len` plain values.
    pub fn new(len: usize) -> Self {
        Self::take(len)
    }
}

impl<T: Field, S: Isa> Pooled<Lanes<T, S>> {
    /// Room for `len` sets of lanes.
    pub fn lanes(_proof: S, len: usize) -> Self {
        Self::take(len)
    }
}

impl<X> Deref for Pooled<X> {
    type Target = [X];
    #[inline(always)]
    fn deref(&self) -> &[X] {
        // SAFETY: the lines are initialised, aligned and long enough, and both constructors admit only plain bits.
        unsafe { std::slice::from_raw_parts(self.lines.as_ptr().cast(), self.len) }
    }
}

impl<X> DerefMut for Pooled<X> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [X] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.lines.as_mut_ptr().cast(), self.len) }
    }
}

impl<X> Drop for Pooled<X> {
    fn drop(&mut self) {
        if size_of_val(self.lines.as_slice()) <= MOST_BYTES_KEPT {
            // The pool is gone only while its thread exits, and then the memory is simply freed.
            let _ = SPARE.try_with(|spare| spare.borrow_mut().push(std::mem::take(&mut self.lines)));
        }
    }
}
