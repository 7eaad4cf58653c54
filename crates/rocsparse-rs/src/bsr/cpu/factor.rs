//! Incomplete LU in place, by the steps that `kernels/sparse/bsr/factor.hip` describes.

use hip_common::{Field, with_field};

use super::ZeroPivot;
use super::blocks::{Blocks, Divisor, Strips, with_fixed_size};
use super::schedule::{Schedule, Step};
use crate::bsr::dependencies::Dependencies;
use crate::bsr::problem::Factorisation;

const NANOSECONDS_A_BLOCK: f64 = 10.0;
const NANOSECONDS_A_PRODUCT: f64 = 0.6;

/// # Safety
/// The matrix must be host memory, and the schedule that of its lower triangle.
pub unsafe fn factor(schedule: &Schedule, problem: &Factorisation) {
    let layout = problem.matrix.layout;
    let factor_rows = with_field!(problem.matrix.precision, T => {
        with_fixed_size!(T, layout.size, SIZE => factor_rows::<T, SIZE>)
    });
    let products = (layout.area() * layout.size) as f64;
    let nanoseconds_a_row = schedule.blocks_a_row * (NANOSECONDS_A_BLOCK + NANOSECONDS_A_PRODUCT * products);
    let factor = |zero_pivot: &ZeroPivot| {
        // SAFETY: the caller vouches for the matrix, and both orders take a row after those that it reads.
        let work = |steps: &[Step]| unsafe { factor_rows(&schedule.dependencies, problem, zero_pivot, steps) };
        match schedule.has_wide_levels(nanoseconds_a_row) {
            true => schedule.for_each_level(nanoseconds_a_row, &work),
            false => work(&schedule.sequence),
        }
    };
    // SAFETY: the caller vouches for the record.
    unsafe { ZeroPivot::record(problem.zero_pivot, factor) }
}

unsafe fn factor_rows<T: Field, const SIZE: usize>(
    dependencies: &Dependencies,
    problem: &Factorisation,
    zero_pivot: &ZeroPivot,
    steps: &[Step],
) {
    let blocks = Blocks::<T, SIZE>::new(problem.matrix.blocks, problem.matrix.layout);
    let (pattern, columns) = (&dependencies.pattern, dependencies.pattern.columns());
    for row in steps.iter().map(|step| step.row as usize) {
        let ((links, diagonal), end) = (dependencies.entries(row), pattern.entries(row).end);
        // SAFETY: the pattern is valid, and the rows that this one links to are final.
        unsafe {
            for link in links {
                let source_row = columns[link] as usize;
                let sources = pattern.entries(source_row).start + dependencies.link_count(source_row);
                let theirs = &columns[sources..pattern.entries(source_row).end];
                for_each_match(&columns[link..end], theirs, |target, source| match target {
                    0 => blocks.divide_by_upper(link, sources + source),
                    _ => blocks.subtract_product(link + target, link, sources + source),
                });
            }
            if !diagonal.is_some_and(|diagonal| blocks.factor_row(diagonal, end)) {
                zero_pivot.report(row);
            }
        }
    }
}

/// Calls `found` with the places of each column that two sorted lists share, in order.
///
/// The shorter is looked up in the longer, so that a very long row costs its length and not the square of it.
#[inline(always)]
fn for_each_match(ours: &[i32], theirs: &[i32], mut found: impl FnMut(usize, usize)) {
    let by_ours = ours.len() <= theirs.len();
    let (shorter, longer) = if by_ours { (ours, theirs) } else { (theirs, ours) };
    for (at, column) in shorter.iter().enumerate() {
        if let Ok(other) = longer.binary_search(column) {
            let (target, source) = if by_ours { (at, other) } else { (other, at) };
            found(target, source);
        }
    }
}

/// The blocks named must exist, and those written must be this thread's alone.
impl<T: Field, const SIZE: usize> Blocks<T, SIZE> {
    /// `A ← A U⁻¹`.
    #[inline(always)]
    unsafe fn divide_by_upper(self, a: usize, u: usize) {
        // SAFETY: the caller vouches for the blocks.
        unsafe {
            for column in 0..self.size() {
                let pivot = Divisor::of(*self.entry(u, column, column));
                for row in 0..self.size() {
                    *self.entry(a, row, column) = pivot.divide::<T>(self.reduced([a, a, u], row, column, column));
                }
            }
        }
    }

    /// `C ← C − A B`.
    #[inline(always)]
    unsafe fn subtract_product(self, c: usize, a: usize, b: usize) {
        for column in 0..self.size() {
            // SAFETY: the caller vouches for the blocks.
            unsafe { self.for_each_strip(&ProductColumn { blocks: self, c, a, b, column }) }
        }
    }

    /// An entry of `C`, less the first `terms` terms of that entry of `A B`.
    #[inline(always)]
    unsafe fn reduced(self, [c, a, b]: [usize; 3], row: usize, column: usize, terms: usize) -> T {
        // SAFETY: the caller vouches for the blocks.
        unsafe {
            let subtract = |value, k| value - *self.entry(a, row, k) * *self.entry(b, k, column);
            (0..terms).fold(*self.entry(c, row, column), subtract)
        }
    }

    /// Factors a diagonal block, and applies `L⁻¹` to the blocks after it up to `end`. False if a pivot is zero.
    #[inline(always)]
    unsafe fn factor_row(self, diagonal: usize, end: usize) -> bool {
        let mut regular = true;
        // SAFETY: the caller vouches for the blocks.
        unsafe {
            for k in 0..self.size() {
                for block in diagonal..end {
                    for column in if block == diagonal { k } else { 0 }..self.size() {
                        *self.entry(block, k, column) = self.reduced([block, diagonal, block], k, column, k);
                    }
                }
                let pivot = *self.entry(diagonal, k, k);
                regular &= !pivot.is_zero();
                let pivot = Divisor::of(pivot);
                for row in k + 1..self.size() {
                    *self.entry(diagonal, row, k) = pivot.divide::<T>(self.reduced([diagonal; 3], row, k, k));
                }
            }
        }
        regular
    }
}

/// One column of `C − A B`.
struct ProductColumn<T, const SIZE: usize> {
    blocks: Blocks<T, SIZE>,
    c: usize,
    a: usize,
    b: usize,
    column: usize,
}

impl<T: Field, const SIZE: usize> Strips for ProductColumn<T, SIZE> {
    #[inline(always)]
    unsafe fn strip<const ROWS: usize>(&self, top: usize) {
        let Self { blocks, c, a, b, column } = *self;
        let target = blocks.column(c, column).skip(top);
        // SAFETY: the caller vouches for the blocks.
        unsafe {
            let mut sums = target.read::<ROWS>();
            blocks.subtract_from(&mut sums, (a, top), blocks.column(b, column), blocks.size());
            target.write(&sums);
        }
    }
}
