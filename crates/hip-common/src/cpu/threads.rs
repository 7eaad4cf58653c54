//! Sharing a batch among threads.

use std::ops::Range;

use rayon::prelude::*;

/// Waking the pool takes some microseconds, so a share of work must last far longer than that.
const NANOSECONDS_A_SHARE: f64 = 50_000.0;

/// Calls `work` on disjoint ranges that cover `0..count`: in parallel if that pays, else once on this thread.
///
/// Each range starts at a multiple of `group`. `nanoseconds` is a rough cost of one item.
pub fn for_each_range(count: usize, group: usize, nanoseconds: f64, work: impl Fn(Range<usize>) + Sync) {
    let share = ((NANOSECONDS_A_SHARE / nanoseconds) as usize).clamp(1, count.max(1)).next_multiple_of(group);
    if count < 2 * share {
        return work(0..count);
    }
    (0..count.div_ceil(share)).into_par_iter().for_each(|index| work(index * share..count.min((index + 1) * share)));
}
