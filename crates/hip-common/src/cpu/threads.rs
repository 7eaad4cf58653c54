//! Sharing a batch among threads.

use std::ops::Range;

use rayon::prelude::*;

/// Waking the pool takes some microseconds, so a share of work must last far longer than that.
const NANOSECONDS_A_SHARE: f64 = 50_000.0;

/// Enough to even out the threads' speeds, while each share stays long beside its set-up.
const SHARES_A_THREAD: usize = 16;

fn fewest_in_a_share(count: usize, nanoseconds: f64) -> usize {
    ((NANOSECONDS_A_SHARE / nanoseconds) as usize).clamp(1, count.max(1))
}

/// How many threads it pays to use on `count` items of about `nanoseconds` each. Small work does not start the pool.
pub fn threads_for(count: usize, nanoseconds: f64) -> usize {
    match count / fewest_in_a_share(count, nanoseconds) {
        0 | 1 => 1,
        shares => shares.min(rayon::current_num_threads()),
    }
}

/// Calls `work` on disjoint ranges that cover `0..count`: in parallel if that pays, else once on this thread.
///
/// Each range starts at a multiple of `group`. `nanoseconds` is a rough cost of one item.
pub fn for_each_range(count: usize, group: usize, nanoseconds: f64, work: impl Fn(Range<usize>) + Sync) {
    let threads = threads_for(count, nanoseconds);
    if threads == 1 || count <= group {
        return work(0..count);
    }
    let share = fewest_in_a_share(count, nanoseconds).max(count / (threads * SHARES_A_THREAD)).next_multiple_of(group);
    (0..count.div_ceil(share)).into_par_iter().for_each(|index| work(index * share..count.min((index + 1) * share)));
}
