//! Sharing lines of equal length among the CPU's threads, however few or short they are.

use std::ops::Range;

use hip_common::cpu::for_each_range;

/// About what one core streams from its cache. Data that comes from memory is slower, and so more worth sharing.
pub const NANOSECONDS_A_BYTE: f64 = 0.02;

/// Below this, even deciding against threads would show in the time.
const FEW_BYTES: usize = 1 << 20;

/// Shares start at multiples of this, so that two threads seldom write one cache line.
const GROUP: usize = 1024;

/// Calls `work` on ranges of positions, which count through `lines` lines of `length` places laid end to end.
#[inline(always)]
pub fn for_each_share(lines: usize, length: usize, bytes_a_place: usize, work: impl Fn(Range<usize>) + Sync) {
    let positions = lines.saturating_mul(length);
    if positions.saturating_mul(bytes_a_place) < FEW_BYTES {
        return work(0..positions);
    }
    for_each_range(positions, GROUP, bytes_a_place as f64 * NANOSECONDS_A_BYTE, work);
}

/// Each line that a range of positions meets, with its places in that range.
#[inline(always)]
pub fn pieces(positions: Range<usize>, length: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let Range { start, end } = positions;
    let (mut line, mut first) = if start == 0 { (0, 0) } else { (start / length, start % length) };
    let mut left = end - start;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let taken = left.min(length - first);
            let piece = (line, first..first + taken);
            (line, first, left) = (line + 1, 0, left - taken);
            (taken > 0).then_some(piece)
        },
    )
}
