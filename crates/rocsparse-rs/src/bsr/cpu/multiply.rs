//! The product of a block-sparse matrix and a vector.

use std::ops::Range;

use hip_common::cpu::for_each_range;
use hip_common::raw::RawVectors;
use hip_common::{Field, with_field};

use super::BLOCKS_AHEAD;
use super::blocks::{Blocks, Strided, Strips, with_fixed_size};
use crate::bsr::Pattern;
use crate::bsr::problem::Product;

const NANOSECONDS_AN_ENTRY: f64 = 0.4;

/// # Safety
/// The operands must be host memory, as large as the matrix says, and `pattern` must be the matrix's.
pub unsafe fn multiply(pattern: &Pattern, product: &Product) {
    let matrix = &product.matrix;
    let entries_a_row = (1.0 + matrix.block_count as f64 / matrix.block_rows as f64) * matrix.layout.area() as f64;
    let multiply_rows = with_field!(matrix.precision, T => {
        with_fixed_size!(T, matrix.layout.size, SIZE => multiply_rows::<T, SIZE>)
    });
    // SAFETY: the caller vouches for the operands, and the ranges are disjoint.
    for_each_range(matrix.block_rows, 1, NANOSECONDS_AN_ENTRY * entries_a_row, |rows| unsafe {
        multiply_rows(pattern, product, rows);
    });
}

unsafe fn multiply_rows<T: Field, const SIZE: usize>(pattern: &Pattern, product: &Product, block_rows: Range<usize>) {
    let blocks = Blocks::<T, SIZE>::new(product.matrix.blocks, product.matrix.layout);
    // SAFETY: the caller vouches for the operands, and the pattern is valid.
    unsafe {
        let vector = |raw: RawVectors, lines: usize| Strided {
            first: raw.member::<T>(0, lines * blocks.size()),
            step: raw.increment as isize,
        };
        let (x, y) = (vector(product.x, pattern.width()), vector(product.y, pattern.height()));
        let (alpha, beta) = (product.alpha.get(), product.beta.get());
        for row in block_rows {
            let (first, columns, y) = (pattern.entries(row).start, pattern.row(row), y.skip(row * blocks.size()));
            blocks.for_each_strip(&BlockRow { blocks, first, columns, x, y, alpha, beta });
        }
    }
}

struct BlockRow<'a, T, const SIZE: usize> {
    blocks: Blocks<T, SIZE>,
    first: usize,
    columns: &'a [i32],
    x: Strided<T>,
    y: Strided<T>,
    alpha: T,
    beta: T,
}

impl<T: Field, const SIZE: usize> Strips for BlockRow<'_, T, SIZE> {
    #[inline(always)]
    unsafe fn strip<const ROWS: usize>(&self, top: usize) {
        let (size, mut negated_sums) = (self.blocks.size(), [T::zero(); ROWS]);
        // SAFETY: the caller vouches for the matrix and the vectors.
        unsafe {
            for (block, &column) in (self.first..).zip(self.columns) {
                if top == 0 && size > 1 {
                    self.blocks.prefetch(block + BLOCKS_AHEAD);
                }
                self.blocks.subtract_from(&mut negated_sums, (block, top), self.x.skip(column as usize * size), size);
            }
            for (row, negated_sum) in (top..).zip(negated_sums) {
                let old = if self.beta.is_zero() { T::zero() } else { self.beta * self.y.at(row).read() };
                self.y.at(row).write(old - self.alpha * negated_sum);
            }
        }
    }
}
