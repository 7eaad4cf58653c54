//! The CPU back end. Right sides go one to a SIMD lane; threads take panels of them, or the rows of wide levels.

mod blocks;
mod factor;
mod multiply;
mod panels;
mod schedule;
mod solve;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use factor::factor;
use hip_common::raw::Address;
pub use multiply::multiply;
pub use schedule::Schedule;
pub use solve::{solve, solve_scratch};

/// How far ahead of their use blocks are asked for.
const BLOCKS_AHEAD: usize = 16;

/// The first block row in which any thread has met a zero pivot.
struct ZeroPivot(AtomicUsize);

impl ZeroPivot {
    /// Runs `work`, and stores what it found in the `i32` at `record`: 0, or the row from 1.
    ///
    /// # Safety
    /// `record` must be writable host memory.
    unsafe fn record(record: Address, work: impl FnOnce(&Self)) {
        let found = Self(AtomicUsize::new(usize::MAX));
        work(&found);
        // SAFETY: the caller vouches for the place.
        unsafe { record.pointer::<i32>().write(found.0.into_inner().wrapping_add(1) as i32) }
    }

    #[cold]
    fn report(&self, row: usize) {
        self.0.fetch_min(row, Ordering::Relaxed);
    }
}
