//! The one inner loop: `X ← X L⁻ᴴ`, a few rows and columns at a time in registers.
//!
//! It makes the rows of a factor below its diagonal, and solves for right sides that are stored as rows. What a lane
//! is, a member of the batch or one more row, is the caller's affair.

use std::ops::Range;

use hip_common::Field;
use hip_common::cpu::{Isa, Lanes};

/// The columns that are finished together. It divides every number of lanes.
pub const COLUMNS: usize = 4;

/// A matrix of lanes in working memory. Its methods are unsafe because they check no index.
#[derive(Clone, Copy)]
pub struct Tile<T: Field, S: Isa> {
    pub first: *mut Lanes<T, S>,
    down: isize,
    across: isize,
}

impl<T: Field, S: Isa> Tile<T, S> {
    /// The distance between rows. An odd one spreads a column over all of the cache's sets.
    pub fn pitch(columns: usize) -> usize {
        columns | 1
    }

    /// Rows of `columns` elements, in `rows * pitch(columns)` of memory.
    pub fn new(memory: &mut [Lanes<T, S>], columns: usize) -> Self {
        Self { first: memory.as_mut_ptr(), down: Self::pitch(columns) as isize, across: 1 }
    }

    /// What starts at a row and a column.
    #[inline(always)]
    pub fn from(self, row: usize, column: usize) -> Self {
        Self { first: self.first.wrapping_offset(row as isize * self.down + column as isize * self.across), ..self }
    }

    pub fn transposed(self) -> Self {
        Self { down: self.across, across: self.down, ..self }
    }

    /// The first `n` columns, last first.
    pub fn mirrored(self, n: usize) -> Self {
        Self { across: -self.across, ..self.from(0, n - 1) }
    }

    #[inline(always)]
    pub unsafe fn get(self, row: usize, column: usize) -> Lanes<T, S> {
        // SAFETY: the caller vouches for the place.
        unsafe { self.from(row, column).first.read() }
    }

    #[inline(always)]
    pub unsafe fn set(self, row: usize, column: usize, value: Lanes<T, S>) {
        // SAFETY: the caller vouches for the place.
        unsafe { self.from(row, column).first.write(value) }
    }
}

/// The part of `L` that is finished.
#[derive(Clone, Copy)]
pub struct Factor<T: Field, S: Isa, const SHARED: bool> {
    /// A matrix in each lane; or if `SHARED`, one matrix for all of them, with its rows in the lanes.
    pub entries: Tile<T, S>,
    /// One row, with the reciprocals of the diagonal.
    pub inverses: Tile<T, S>,
}

impl<T: Field, S: Isa, const SHARED: bool> Factor<T, S, SHARED> {
    /// The conjugate of an entry.
    #[inline(always)]
    pub unsafe fn conjugate(self, simd: S, row: usize, column: usize) -> Lanes<T, S> {
        let count = Lanes::<T, S>::COUNT;
        // SAFETY: the caller vouches for the place.
        unsafe {
            match SHARED {
                true => Lanes::splat(simd, (*self.entries.from(row / count, column).first).get(row % count)),
                false => self.entries.get(row, column),
            }
        }
        .conjugate()
    }

    /// `R` rows of `x` in `C` columns from `first`, less what the finished columns before those contribute.
    #[inline(always)]
    pub unsafe fn reduce<const R: usize, const C: usize>(
        self,
        simd: S,
        x: Tile<T, S>,
        first: usize,
    ) -> [[Lanes<T, S>; R]; C] {
        let mut sums = [[Lanes::zero(simd); R]; C];
        // SAFETY: the caller vouches for these rows of `x` and of the factor.
        unsafe {
            for (c, sums) in sums.iter_mut().enumerate() {
                for (r, sum) in sums.iter_mut().enumerate() {
                    *sum = x.get(r, first + c);
                }
            }
            for k in 0..first {
                for (c, sums) in sums.iter_mut().enumerate() {
                    let l = self.conjugate(simd, first + c, k);
                    for (r, sum) in sums.iter_mut().enumerate() {
                        *sum = sum.sub_product(x.get(r, k), l);
                    }
                }
            }
        }
        sums
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "one column of the array updates the others")]
    unsafe fn finish_tile<const R: usize, const C: usize>(self, simd: S, x: Tile<T, S>, first: usize) {
        // SAFETY: the caller vouches for these rows of `x` and of the factor.
        unsafe {
            let mut sums = self.reduce::<R, C>(simd, x, first);
            for c in 0..C {
                let inverse = self.inverses.get(0, first + c).re();
                for r in 0..R {
                    let finished = sums[c][r].scale(inverse);
                    x.set(r, first + c, finished);
                    for later in c + 1..C {
                        sums[later][r] =
                            sums[later][r].sub_product(finished, self.conjugate(simd, first + later, first + c));
                    }
                }
            }
        }
    }

    /// The rows whose sums fill half of the registers, which hides the latency of a multiplication.
    pub const ROWS: usize = (S::REGISTERS / 2).div_ceil(COLUMNS * Lanes::<T, S>::PARTS);

    #[inline(always)]
    unsafe fn finish_columns<const C: usize>(self, simd: S, x: Tile<T, S>, rows: usize, first: usize) {
        let mut row = 0;
        // SAFETY: each tile lies within the rows that the caller vouches for.
        unsafe {
            if const { Self::ROWS >= 4 } {
                while row + 4 <= rows {
                    self.finish_tile::<4, C>(simd, x.from(row, 0), first);
                    row += 4;
                }
            }
            if const { Self::ROWS >= 2 } {
                while row + 2 <= rows {
                    self.finish_tile::<2, C>(simd, x.from(row, 0), first);
                    row += 2;
                }
            }
            for row in row..rows {
                self.finish_tile::<1, C>(simd, x.from(row, 0), first);
            }
        }
    }

    /// Finishes `columns` of the first `rows` of `x`, whose earlier columns are finished.
    ///
    /// # Safety
    /// `x` has those rows and columns, and the factor and its inverses reach row `columns.end`.
    #[inline(never)]
    pub unsafe fn finish(&self, simd: S, x: Tile<T, S>, rows: usize, columns: Range<usize>) {
        simd.compiled(
            #[inline(always)]
            move || {
                let (factor, x, mut first) = (*self, x, columns.start);
                // SAFETY: the caller's promise is the same.
                unsafe {
                    while first + COLUMNS <= columns.end {
                        factor.finish_columns::<COLUMNS>(simd, x, rows, first);
                        first += COLUMNS;
                    }
                    for first in first..columns.end {
                        factor.finish_columns::<1>(simd, x, rows, first);
                    }
                }
            },
        );
    }
}
