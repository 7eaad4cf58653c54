//! Tiny products on the CPU, one to each SIMD lane: a call of faer would take longer to start than they do to finish.

use std::ops::Range;

use hip_common::cpu::{Isa, Lanes, Members as Runs, Pooled, SimdTask};
use hip_common::raw::RawMatrices;
use hip_common::{Field, Order};

use super::{Input, Product};

/// The most rows or columns of any operand, and the fewest members that are worth filling lanes with.
const LARGEST: usize = 8;
const FEWEST_MEMBERS: usize = 4;

pub fn serves(product: &Product) -> bool {
    product.m.max(product.n).max(product.k) <= LARGEST && product.members.count >= FEWEST_MEMBERS
}

/// A range of members of a product whose `C` is column-major and whose `α` is not zero.
///
/// Whoever makes one vouches that those members are host memory that nothing else is writing.
pub struct Tiny<'a, T> {
    pub product: &'a Product,
    pub alpha: T,
    pub beta: T,
    pub members: Range<usize>,
}

impl<T: Field> SimdTask for Tiny<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, simd: S) {
        let Product { members, m, n, k, part, .. } = *self.product;
        let mut room = Pooled::<Lanes<T, S>>::lanes(simd, m * k + k * n + m * n);
        let (a, rest) = room.split_at_mut(m * k);
        let (b, c) = rest.split_at_mut(k * n);
        let (alpha, beta) = (Lanes::splat(simd, self.alpha), Lanes::splat(simd, self.beta));
        let old = Input { matrices: self.product.c, conjugated: false };

        for first in self.members.clone().step_by(Lanes::<T, S>::COUNT) {
            let group = first..self.members.end.min(first + Lanes::<T, S>::COUNT);
            // SAFETY: the task's maker vouches for these members.
            let ((a_down, a_across), (b_down, b_across), results) = unsafe {
                if !self.beta.is_zero() {
                    gather(simd, &old, &group, (m, n), c);
                }
                let mut results = runs::<T>(&old.matrices, &group);
                group
                    .clone()
                    .filter(|&member| members.skip.has(member))
                    .for_each(|member| results.remove(member - first));
                (
                    gather(simd, &self.product.a, &group, (m, k), a),
                    gather(simd, &self.product.b, &group, (k, n), b),
                    results,
                )
            };

            for column in 0..n {
                let rows = part.rows(column, m);
                for row in rows.clone() {
                    let mut sum = Lanes::zero(simd);
                    for inner in 0..k {
                        sum =
                            sum.add_product(a[row * a_down + inner * a_across], b[inner * b_down + column * b_across]);
                    }
                    let (place, is_real) = (&mut c[row + column * m], part.is_hermitian() && row == column);
                    let old = if is_real { Lanes::from_real(place.re()) } else { *place };
                    let new = if self.beta.is_zero() { alpha * sum } else { (alpha * sum).add_product(beta, old) };
                    *place = if is_real { Lanes::from_real(new.re()) } else { new };
                }
                // SAFETY: as above.
                unsafe {
                    results.scatter(simd, column * old.matrices.ld as usize + rows.start, &c[column * m..][rows])
                };
            }
        }
    }
}

/// # Safety
/// An array of pointers must be host memory that has these members.
#[inline(always)]
unsafe fn runs<T: Field>(matrices: &RawMatrices, group: &Range<usize>) -> Runs<T> {
    // SAFETY: the caller's promise is the same.
    Runs::new(group.len(), |lane| (unsafe { matrices.origin.member(group.start + lane) }, usize::MAX))
}

/// Packs a group of members into `values`, and gives the distances there to the next row and the next column.
///
/// # Safety
/// Those members must be host memory of this shape.
#[inline(always)]
unsafe fn gather<T: Field, S: Isa>(
    simd: S,
    input: &Input,
    group: &Range<usize>,
    (rows, columns): (usize, usize),
    values: &mut [Lanes<T, S>],
) -> (usize, usize) {
    let (length, steps) =
        if input.matrices.order == Order::ColumnMajor { (rows, (1, rows)) } else { (columns, (columns, 1)) };
    let ld = input.matrices.ld as usize;
    let at_once = if ld == length { values.len() } else { length };
    // SAFETY: the caller vouches for each line, and lines are read together only if they have no gaps.
    unsafe {
        let runs = runs::<T>(&input.matrices, group);
        for (line, values) in values.chunks_mut(at_once).enumerate() {
            runs.gather(simd, line * ld, values);
        }
    }
    if input.conjugated {
        for value in values {
            *value = value.conjugate();
        }
    }
    steps
}
