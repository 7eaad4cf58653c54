//! The triangular solve. A panel of right sides is copied to scratch memory, solved there and copied to X.

use std::sync::atomic::{AtomicUsize, Ordering};

use hip_common::cpu::for_each_range;
use hip_common::raw::Address;
use hip_common::{Diagonal, Field, Precision, Triangle};

use super::blocks::{Blocks, Divisor, Strided, Strips, Value, prefetch_start};
use super::panels::{Panel, with_panel};
use super::schedule::{Link, Schedule, Step};
use super::{BLOCKS_AHEAD, ZeroPivot};
use crate::bsr::problem::System;

/// The bytes in the widest SIMD register.
const REGISTER_BYTES: usize = 64;
const NANOSECONDS_A_ROW: f64 = 2.0;
const NANOSECONDS_AN_ENTRY: f64 = 0.3;

/// The scratch bytes that suffice for up to `sides` right sides.
pub fn solve_scratch(precision: Precision, block_rows: usize, block_size: usize, sides: usize) -> Option<usize> {
    let most_lanes = REGISTER_BYTES / precision.real().bytes();
    let padded_sides = if sides == 1 { 1 } else { sides.checked_next_multiple_of(most_lanes)? };
    let bytes = [block_rows, block_size, padded_sides].into_iter().try_fold(precision.bytes(), usize::checked_mul)?;
    bytes.checked_add(REGISTER_BYTES)
}

/// # Safety
/// The operands must be host memory as large as the schedule and their sizes say, with [`solve_scratch`] bytes.
pub unsafe fn solve(schedule: &Schedule, system: &System) {
    let solve = |zero_pivot: &ZeroPivot| {
        let job = Job { schedule, system, zero_pivot };
        with_panel(job, &|panel| job.run(panel));
    };
    // SAFETY: the caller vouches for the record.
    unsafe { ZeroPivot::record(system.zero_pivot, solve) }
}

/// A solve whose operands [`solve`]'s caller vouches for.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    schedule: &'a Schedule,
    pub system: &'a System,
    zero_pivot: &'a ZeroPivot,
}

impl Job<'_> {
    fn run(self, panel: &dyn Panel) {
        let Self { schedule, system, .. } = self;
        let (size, width) = (system.layout.size, panel.width());
        let (rows, panels) = (schedule.sequence.len() * size, system.sides.div_ceil(width));
        let sides_of = |index: usize| index * width..system.sides.min((index + 1) * width);
        let scratch = Address(system.scratch.0.next_multiple_of(REGISTER_BYTES));
        let entries_a_row = schedule.blocks_a_row * system.layout.area() as f64;
        let nanoseconds_a_row = NANOSECONDS_A_ROW * size as f64 + NANOSECONDS_AN_ENTRY * entries_a_row;

        if schedule.has_wide_levels(nanoseconds_a_row) && 2 * panels <= rayon::current_num_threads() {
            for sides in (0..panels).map(sides_of) {
                for_each_range(rows, width, NANOSECONDS_A_ROW, |rows| panel.load(sides.clone(), rows, scratch));
                schedule.for_each_level(nanoseconds_a_row, &|steps| panel.solve(steps, scratch));
                for_each_range(rows, width, NANOSECONDS_A_ROW, |rows| panel.store(sides.clone(), rows, scratch));
            }
            return;
        }

        // A worker keeps its cells from one panel to the next, so only as many are touched as there are threads.
        let next_panel = AtomicUsize::new(0);
        for_each_range(panels, 1, nanoseconds_a_row * schedule.sequence.len() as f64, |workers| {
            let cells = scratch.plus(workers.start * rows * width * system.precision.bytes());
            let taken = std::iter::repeat_with(|| next_panel.fetch_add(1, Ordering::Relaxed));
            for sides in taken.take_while(|&index| index < panels).map(sides_of) {
                for (block_rows, steps) in schedule.windows() {
                    let rows = block_rows.start * size..block_rows.end * size;
                    panel.load(sides.clone(), rows.clone(), cells);
                    panel.solve(steps, cells);
                    panel.store(sides.clone(), rows, cells);
                }
            }
        });
    }

    /// # Safety
    /// `cells` must hold a value for every row. Those that these rows need must be solved, and no other thread may
    /// use these rows' own.
    #[inline(always)]
    pub unsafe fn solve_rows<T: Field, X: Value<T>, const SIZE: usize>(self, steps: &[Step], cells: *mut X) {
        let (links, stored) =
            (&self.schedule.links[..], Blocks::<T, SIZE>::new(self.system.blocks, self.system.layout));
        let (blocks, mirrored_cells) = match self.system.triangle {
            Triangle::Lower => (stored, Strided { first: cells, step: 1 }),
            Triangle::Upper => (stored.mirrored(), Strided { first: cells.wrapping_add(stored.size() - 1), step: -1 }),
        };
        let (is_unit, zero_pivot) = (self.system.diagonal == Diagonal::Unit, self.zero_pivot);
        for step in steps {
            let (first, end) = (step.first as usize, step.end as usize);
            let ahead = &links[first + BLOCKS_AHEAD..=end + BLOCKS_AHEAD];
            let (links, own) = (&links[first..end], links[end]);
            // SAFETY: the pattern is valid, so its blocks and the cells of its columns exist.
            unsafe {
                blocks.for_each_strip(&BlockRow {
                    blocks,
                    cells: mirrored_cells,
                    links,
                    own,
                    ahead,
                    is_unit,
                    zero_pivot,
                })
            }
        }
    }
}

/// A row that is solved in place, seen as part of a lower triangle.
struct BlockRow<'a, T, X, const SIZE: usize> {
    blocks: Blocks<T, SIZE>,
    /// Those of block row 0.
    cells: Strided<X>,
    links: &'a [Link],
    own: Link,
    /// Links of later rows, one for each of these.
    ahead: &'a [Link],
    is_unit: bool,
    zero_pivot: &'a ZeroPivot,
}

impl<T: Field, X: Value<T>, const SIZE: usize> BlockRow<'_, T, X, SIZE> {
    #[inline(always)]
    fn cells_of(&self, link: Link) -> Strided<X> {
        Strided { first: self.cells.first.wrapping_add(link.column as usize * self.blocks.size()), ..self.cells }
    }

    /// Asks for what a later link needs, once for each block row.
    #[inline(always)]
    fn prefetch(&self, link: Link, top: usize) {
        if top == 0 {
            self.blocks.prefetch(link.block as usize);
            if size_of::<X>() > size_of::<T>() {
                let (cells, size) = (self.cells_of(link), self.blocks.size());
                prefetch_start(cells.first.min(cells.at(size - 1)), size);
            }
        }
    }

    /// Solves a strip with its part of the diagonal block.
    #[inline(always)]
    unsafe fn solve_diagonal<const ROWS: usize>(&self, mut sums: [X; ROWS], top: usize) -> [X; ROWS] {
        let (blocks, block) = (self.blocks, self.own.block as usize);
        let mut pivots = [T::one(); ROWS];
        // SAFETY: the caller vouches for the block and the cells.
        unsafe {
            blocks.subtract_from(&mut sums, (block, top), self.cells_of(self.own), top);
            if !self.is_unit {
                for (row, pivot) in (top..).zip(&mut pivots) {
                    *pivot = blocks.entry(block, row, row).read();
                }
            }
            if pivots.iter().fold(true, |all, &pivot| all & Divisor::is_ordinary(pivot)) {
                Self::substitute(blocks, (block, top), sums, pivots, Divisor::of_ordinary)
            } else {
                Self::substitute_with_care(blocks, (self.own, top), sums, pivots, self.zero_pivot)
            }
        }
    }

    /// Kept apart, so that the usual path calls nothing and keeps its values in registers.
    #[cold]
    #[inline(never)]
    unsafe fn substitute_with_care<const ROWS: usize>(
        blocks: Blocks<T, SIZE>,
        (own, top): (Link, usize),
        sums: [X; ROWS],
        pivots: [T; ROWS],
        zero_pivot: &ZeroPivot,
    ) -> [X; ROWS] {
        if pivots.iter().any(T::is_zero) {
            zero_pivot.report(own.column as usize);
        }
        // SAFETY: the caller's promise is the same.
        unsafe { Self::substitute(blocks, (own.block as usize, top), sums, pivots, Divisor::of) }
    }

    #[inline(always)]
    unsafe fn substitute<const ROWS: usize>(
        blocks: Blocks<T, SIZE>,
        (block, top): (usize, usize),
        mut sums: [X; ROWS],
        pivots: [T; ROWS],
        divisor: impl Fn(T) -> Divisor<T>,
    ) -> [X; ROWS] {
        for column in 0..ROWS {
            sums[column] = divisor(pivots[column]).divide(sums[column]);
            for row in column + 1..ROWS {
                // SAFETY: the caller vouches for the block.
                let entry = unsafe { blocks.entry(block, top + row, top + column).read() };
                sums[row] = sums[row].minus_product(entry, sums[column]);
            }
        }
        sums
    }
}

impl<T: Field, X: Value<T>, const SIZE: usize> Strips for BlockRow<'_, T, X, SIZE> {
    #[inline(always)]
    unsafe fn strip<const ROWS: usize>(&self, top: usize) {
        let own = self.cells_of(self.own).skip(top);
        // SAFETY: the caller vouches for the blocks and the cells.
        unsafe {
            let mut sums = own.read::<ROWS>();
            for (&link, &later) in self.links.iter().zip(self.ahead) {
                self.prefetch(later, top);
                self.blocks.subtract_from(
                    &mut sums,
                    (link.block as usize, top),
                    self.cells_of(link),
                    self.blocks.size(),
                );
            }
            self.prefetch(self.ahead[self.links.len()], top);
            if self.own.block != Link::NO_BLOCK {
                sums = self.solve_diagonal(sums, top);
            } else if !self.is_unit {
                self.zero_pivot.report(self.own.column as usize);
            }
            own.write(&sums);
        }
    }
}
