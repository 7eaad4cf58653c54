//! Arithmetic on blocks, for single values and for SIMD lanes of them alike.

use std::marker::PhantomData;

use hip_common::cpu::{Isa, Lanes};
use hip_common::raw::Address;
use hip_common::{Field, Scalar};
use num_traits::{Float, One};

use crate::bsr::BlockLayout;

/// Evaluates an expression with a constant for [`Blocks`]: the block size if it is small, and otherwise 0.
macro_rules! with_small_size {
    ($size:expr, $SIZE:ident => $body:expr) => {
        with_small_size!($size, $SIZE => $body; 1 2 3 4)
    };
    ($size:expr, $SIZE:ident => $body:expr; $($small:literal)*) => {
        match $size {
            $($small => {
                const $SIZE: usize = $small;
                $body
            })*
            _ => {
                const $SIZE: usize = 0;
                $body
            }
        }
    };
}
pub(super) use with_small_size;

/// What a block multiplies: an entry of one right side, or of several side by side.
pub trait Value<T>: Copy {
    fn minus_product(self, entry: T, value: Self) -> Self;
    fn times(self, factor: T) -> Self;
    fn conjugated(self) -> Self;
}

impl<T: Field> Value<T> for T {
    #[inline(always)]
    fn minus_product(self, entry: T, value: T) -> T {
        self - entry * value
    }

    #[inline(always)]
    fn times(self, factor: T) -> T {
        self * factor
    }

    #[inline(always)]
    fn conjugated(self) -> T {
        self.conjugate()
    }
}

impl<T: Field, S: Isa> Value<T> for Lanes<T, S> {
    #[inline(always)]
    fn minus_product(self, entry: T, value: Self) -> Self {
        self.sub_product(Self::splat(self.simd(), entry), value)
    }

    #[inline(always)]
    fn times(self, factor: T) -> Self {
        self * Self::splat(self.simd(), factor)
    }

    #[inline(always)]
    fn conjugated(self) -> Self {
        self.conjugate()
    }
}

/// Division by a pivot as a multiplication, as in `kernels/sparse/bsr/entries.h`. A zero pivot acts as one.
#[derive(Clone, Copy)]
pub struct Divisor<T> {
    reciprocal: T,
    /// Applied first, where the plain reciprocal could overflow or lose digits.
    shift: Option<T>,
}

impl<T: Field> Divisor<T> {
    #[inline(always)]
    pub fn of(pivot: T) -> Self {
        let (size, step) = (Self::size(pivot), T::Real::epsilon() * T::Real::epsilon());
        let smallest = T::Real::min_positive_value() / step;
        if smallest <= size && size <= smallest.recip() {
            return Self { reciprocal: Self::inverse(pivot), shift: None };
        }
        let shift = T::from_parts(if size < smallest { step.recip() } else { step }, T::zero().re());
        match pivot.is_zero() {
            true => Self { reciprocal: T::one(), shift: None },
            false => Self { reciprocal: Self::inverse(pivot * shift), shift: Some(shift) },
        }
    }

    #[inline(always)]
    pub fn divide<X: Value<T>>(self, value: X) -> X {
        match self.shift {
            None => value.times(self.reciprocal),
            Some(shift) => value.times(shift).times(self.reciprocal),
        }
    }

    #[inline(always)]
    fn size(value: T) -> T::Real {
        if T::PRECISION.is_complex() { value.re().abs().max(value.im().abs()) } else { value.re().abs() }
    }

    #[inline(always)]
    fn inverse(value: T) -> T {
        if !T::PRECISION.is_complex() {
            return T::one() / value;
        }
        let scale = T::Real::one() / Self::size(value);
        let (re, im) = (value.re() * scale, value.im() * scale);
        let factor = scale / (re * re + im * im);
        T::from_parts(re * factor, -im * factor)
    }
}

/// The values of a matrix. `SIZE` is the block size, which unrolls the loops over a block, or 0 for any.
#[derive(Clone, Copy)]
pub struct Blocks<T, const SIZE: usize> {
    first: Address,
    size: usize,
    down: usize,
    across: usize,
    element: PhantomData<T>,
}

impl<T: Scalar, const SIZE: usize> Blocks<T, SIZE> {
    /// The rows whose sums are kept in registers together.
    const STRIP: usize = 4;

    #[inline(always)]
    pub fn new(first: Address, layout: BlockLayout) -> Self {
        Self { first, size: layout.size, down: layout.place(1, 0), across: layout.place(0, 1), element: PhantomData }
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        if SIZE == 0 { self.size } else { SIZE }
    }

    #[inline(always)]
    pub fn entry(self, block: usize, row: usize, column: usize) -> *mut T {
        let place = block * self.size() * self.size() + row * self.down + column * self.across;
        self.first.pointer::<T>().wrapping_add(place)
    }

    /// Takes a block row's products from its sums.
    ///
    /// # Safety
    /// The blocks that `terms` names must be readable.
    #[inline(always)]
    pub unsafe fn subtract_products<X: Value<T>>(self, terms: &mut impl Terms<X>) {
        let mut top = 0;
        // SAFETY: the strips lie within a block.
        unsafe {
            while top + Self::STRIP <= self.size() {
                self.subtract_from_strip::<X, 4>(top, terms);
                top += Self::STRIP;
            }
            match self.size() % Self::STRIP {
                1 => self.subtract_from_strip::<X, 1>(top, terms),
                2 => self.subtract_from_strip::<X, 2>(top, terms),
                3 => self.subtract_from_strip::<X, 3>(top, terms),
                _ => {}
            }
        }
    }

    #[inline(always)]
    unsafe fn subtract_from_strip<X: Value<T>, const ROWS: usize>(self, top: usize, terms: &mut impl Terms<X>) {
        let mut sums = [terms.start(top); ROWS];
        for (row, sum) in sums.iter_mut().enumerate().skip(1) {
            *sum = terms.start(top + row);
        }
        for term in 0..terms.count() {
            let (block, block_column) = terms.block(term);
            for column in 0..self.size() {
                let value = terms.value(block_column * self.size() + column);
                for (row, sum) in sums.iter_mut().enumerate() {
                    // SAFETY: the caller vouches for the block.
                    *sum = sum.minus_product(unsafe { self.entry(block, top + row, column).read() }, value);
                }
            }
        }
        for (row, sum) in sums.into_iter().enumerate() {
            terms.finish(top + row, sum);
        }
    }
}

/// The blocks of one block row, the vector that they multiply, and where the row's sums start and end.
///
/// Whoever makes one vouches for the memory behind it.
pub trait Terms<X> {
    fn count(&self) -> usize;
    /// A term's block and block column.
    fn block(&self, term: usize) -> (usize, usize);
    /// An entry of the vector.
    fn value(&self, index: usize) -> X;
    /// The first value of the sum for a row of the block.
    fn start(&self, row: usize) -> X;
    fn finish(&mut self, row: usize, sum: X);
}
