//! The product of a block-sparse matrix and a vector.

use std::ops::Range;

use hip_common::cpu::for_each_range;
use hip_common::{Field, with_field};

use super::blocks::{Blocks, Terms, with_small_size};
use crate::bsr::Pattern;
use crate::bsr::problem::Product;

const NANOSECONDS_AN_ENTRY: f64 = 0.4;

/// # Safety
/// The operands must be host memory, as large as the matrix says, and `pattern` must be the matrix's.
pub unsafe fn multiply(pattern: &Pattern, product: &Product) {
    let matrix = &product.matrix;
    let entries_a_row = (1.0 + matrix.block_count as f64 / matrix.block_rows as f64) * matrix.layout.area() as f64;
    let multiply_rows = with_field!(matrix.precision, T => {
        with_small_size!(matrix.layout.size, SIZE => multiply_rows::<T, SIZE>)
    });
    // SAFETY: the caller vouches for the operands, and the ranges are disjoint.
    for_each_range(matrix.block_rows, 1, NANOSECONDS_AN_ENTRY * entries_a_row, |rows| unsafe {
        multiply_rows(pattern, product, rows);
    });
}

unsafe fn multiply_rows<T: Field, const SIZE: usize>(pattern: &Pattern, product: &Product, block_rows: Range<usize>) {
    let blocks = Blocks::<T, SIZE>::new(product.matrix.blocks, product.matrix.layout);
    let (x_step, y_step) = (product.x.increment as isize, product.y.increment as isize);
    // SAFETY: the caller vouches for the operands, and the pattern is valid.
    unsafe {
        let x = product.x.member::<T>(0, pattern.width() * blocks.size());
        let y = product.y.member::<T>(0, pattern.height() * blocks.size());
        let (alpha, beta) = (product.alpha.get(), product.beta.get());
        for row in block_rows {
            let (first, columns) = (pattern.entries(row).start, pattern.row(row));
            let y = y.offset((row * blocks.size()) as isize * y_step);
            blocks.subtract_products::<T>(&mut BlockRow { first, columns, x, x_step, y, y_step, alpha, beta });
        }
    }
}

struct BlockRow<'a, T> {
    first: usize,
    columns: &'a [i32],
    x: *const T,
    x_step: isize,
    y: *mut T,
    y_step: isize,
    alpha: T,
    beta: T,
}

impl<T: Field> Terms<T> for BlockRow<'_, T> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.columns.len()
    }

    #[inline(always)]
    fn block(&self, term: usize) -> (usize, usize) {
        (self.first + term, self.columns[term] as usize)
    }

    #[inline(always)]
    fn value(&self, index: usize) -> T {
        // SAFETY: `multiply_rows` vouches for the vectors.
        unsafe { self.x.offset(index as isize * self.x_step).read() }
    }

    #[inline(always)]
    fn start(&self, _: usize) -> T {
        T::zero()
    }

    #[inline(always)]
    fn finish(&mut self, row: usize, negated_sum: T) {
        // SAFETY: as above.
        let y = unsafe { &mut *self.y.offset(row as isize * self.y_step) };
        *y = if self.beta.is_zero() { T::zero() } else { self.beta * *y } - self.alpha * negated_sum;
    }
}
