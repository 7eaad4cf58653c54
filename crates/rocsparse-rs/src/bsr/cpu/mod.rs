//! The CPU back end. Right sides go one to a SIMD lane; threads take panels of them, or the rows of wide levels.

mod blocks;
mod factor;
mod multiply;
mod solve;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use factor::factor;
use hip_common::cpu::for_each_range;
use hip_common::raw::Address;
pub use multiply::multiply;
pub use solve::{solve, solve_scratch};

use super::dependencies::{Dependencies, LevelOrder};

/// A typical level must take this long before threads make up for waking them and for the scattered rows.
const NANOSECONDS_A_SHARED_LEVEL: f64 = 100_000.0;

/// The two orders in which rows can be taken.
#[derive(Debug)]
pub struct Schedule {
    dependencies: Dependencies,
    /// As stored, which suits one thread's caches best.
    sequence: Vec<i32>,
    levels: LevelOrder,
    blocks_a_row: f64,
}

impl Schedule {
    pub fn new(dependencies: Dependencies, levels: LevelOrder) -> Self {
        let sequence = dependencies.sequence().map(|row| row as i32).collect();
        let blocks_a_row = 1.0 + dependencies.total_links() as f64 / dependencies.height() as f64;
        Self { dependencies, sequence, levels, blocks_a_row }
    }

    /// Whether levels are wide enough to share among threads, for rows of this cost.
    fn has_wide_levels(&self, nanoseconds_a_row: f64) -> bool {
        let rows_a_level = self.sequence.len() as f64 / self.levels.level_count() as f64;
        rows_a_level * nanoseconds_a_row >= NANOSECONDS_A_SHARED_LEVEL && rayon::current_num_threads() > 1
    }

    /// Calls `work` on runs of rows, in parallel, each after all the rows that it needs.
    fn for_each_level(&self, nanoseconds_a_row: f64, work: &(dyn Fn(&[i32]) + Sync)) {
        for bounds in self.levels.starts.windows(2) {
            let rows = &self.levels.rows[bounds[0] as usize..bounds[1] as usize];
            for_each_range(rows.len(), 1, nanoseconds_a_row, |run| work(&rows[run]));
        }
    }
}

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
