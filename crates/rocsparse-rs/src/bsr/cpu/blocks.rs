//! Arithmetic on blocks, for single values and for SIMD lanes of them alike.

use std::marker::PhantomData;

use hip_common::cpu::{CACHE_LINE, Isa, Lanes, prefetch_run};
use hip_common::raw::Address;
use hip_common::{Field, Scalar};
use num_traits::{Float, One};

use crate::bsr::BlockLayout;

/// Evaluates an expression with a constant for [`Blocks`] of `T`: the block size if it is common, and otherwise 0.
macro_rules! with_fixed_size {
    ($T:ty, $size:expr, $SIZE:ident => $body:expr) => {
        with_fixed_size!($T, $size, $SIZE => $body; 1 2 3 4 5 6 8)
    };
    ($T:ty, $size:expr, $SIZE:ident => $body:expr; $($fixed:literal)*) => {
        match $size {
            $($fixed => {
                // Larger complex blocks have arithmetic enough to hide their loops.
                const $SIZE: usize =
                    if <$T as hip_common::Scalar>::PRECISION.is_complex() && $fixed > 3 { 0 } else { $fixed };
                $body
            })*
            _ => {
                const $SIZE: usize = 0;
                $body
            }
        }
    };
}
pub(super) use with_fixed_size;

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
        if Self::is_ordinary(pivot) { Self::of_ordinary(pivot) } else { Self::of_extreme(pivot) }
    }

    /// Whether a pivot is far from zero and from infinity.
    #[inline(always)]
    pub fn is_ordinary(pivot: T) -> bool {
        let (size, smallest) = (Self::size(pivot), T::Real::min_positive_value() / Self::step());
        (smallest <= size) & (size <= smallest.recip())
    }

    #[inline(always)]
    pub fn of_ordinary(pivot: T) -> Self {
        Self { reciprocal: Self::inverse(pivot), shift: None }
    }

    /// A power of two that brings any other pivot into the ordinary range.
    #[inline(always)]
    fn step() -> T::Real {
        T::Real::epsilon() * T::Real::epsilon()
    }

    #[cold]
    fn of_extreme(pivot: T) -> Self {
        let shift = if Self::size(pivot) < T::Real::one() { Self::step().recip() } else { Self::step() };
        let shift = T::from_parts(shift, T::zero().re());
        let reciprocal = if pivot.is_zero() { T::one() } else { Self::inverse(pivot * shift) };
        Self { reciprocal, shift: (!pivot.is_zero()).then_some(shift) }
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
        if const { T::PRECISION.is_complex() } { value.re().abs().max(value.im().abs()) } else { value.re().abs() }
    }

    #[inline(always)]
    fn inverse(value: T) -> T {
        if const { !T::PRECISION.is_complex() } {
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
    /// The place of a block's first entry, and the steps to the next row and the next column.
    corner: isize,
    down: isize,
    across: isize,
    element: PhantomData<T>,
}

/// Work on a block row, a few scalar rows at a time so that their sums stay in registers.
pub trait Strips {
    /// # Safety
    /// The rows from `top` on must lie within a block, and the memory that the work was made with must be valid.
    unsafe fn strip<const ROWS: usize>(&self, top: usize);
}

/// Starts loading the first of `count` values. The hardware follows a longer run by itself.
#[inline(always)]
pub fn prefetch_start<X>(first: *const X, count: usize) {
    const MOST_BYTES: usize = 16 * CACHE_LINE;
    prefetch_run(first.cast::<u8>(), (count * size_of::<X>()).min(MOST_BYTES));
}

impl<T: Scalar, const SIZE: usize> Blocks<T, SIZE> {
    #[inline(always)]
    pub fn new(first: Address, layout: BlockLayout) -> Self {
        let (down, across) = (layout.place(1, 0) as isize, layout.place(0, 1) as isize);
        Self { first, size: layout.size, corner: 0, down, across, element: PhantomData }
    }

    /// The same blocks with their rows and columns in reverse, which makes an upper triangle a lower one.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { corner: (self.size * self.size - 1) as isize, down: -self.down, across: -self.across, ..self }
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        if SIZE == 0 { self.size } else { SIZE }
    }

    #[inline(always)]
    fn start(self, block: usize) -> *mut T {
        self.first.pointer::<T>().wrapping_add(block.wrapping_mul(self.size() * self.size()))
    }

    #[inline(always)]
    pub fn entry(self, block: usize, row: usize, column: usize) -> *mut T {
        self.start(block).wrapping_offset(self.corner + row as isize * self.down + column as isize * self.across)
    }

    /// Starts loading a block, which need not exist.
    #[inline(always)]
    pub fn prefetch(self, block: usize) {
        prefetch_start(self.start(block), self.size() * self.size());
    }

    /// Gives `work` the rows of a block, from the top.
    ///
    /// # Safety
    /// The memory that the work was made with must be valid.
    #[inline(always)]
    pub unsafe fn for_each_strip(self, work: &impl Strips) {
        const STRIP: usize = 4;
        // SAFETY: the strips lie within a block.
        unsafe {
            if const { SIZE > 0 } {
                return work.strip::<SIZE>(0);
            }
            for strip in 0..self.size / STRIP {
                work.strip::<STRIP>(strip * STRIP);
            }
            match self.size % STRIP {
                1 => work.strip::<1>(self.size - 1),
                2 => work.strip::<2>(self.size - 2),
                3 => work.strip::<3>(self.size - 3),
                _ => {}
            }
        }
    }

    /// Takes from `sums` the product of a strip of a block with a vector, in the first `columns` columns.
    ///
    /// # Safety
    /// Those entries, and those of the vector, must be readable.
    #[inline(always)]
    pub unsafe fn subtract_from<X: Value<T>, const ROWS: usize>(
        self,
        sums: &mut [X; ROWS],
        (block, top): (usize, usize),
        vector: Strided<X>,
        columns: usize,
    ) {
        for column in 0..columns {
            // SAFETY: the caller vouches for both.
            unsafe {
                let value = vector.at(column).read();
                for (row, sum) in sums.iter_mut().enumerate() {
                    *sum = sum.minus_product(self.entry(block, top + row, column).read(), value);
                }
            }
        }
    }

    /// One column of a block.
    #[inline(always)]
    pub fn column(self, block: usize, column: usize) -> Strided<T> {
        Strided { first: self.entry(block, 0, column), step: self.down }
    }
}

/// Evenly spaced values.
#[derive(Clone, Copy)]
pub struct Strided<X> {
    pub first: *mut X,
    pub step: isize,
}

impl<X: Copy> Strided<X> {
    #[inline(always)]
    pub fn at(self, index: usize) -> *mut X {
        self.first.wrapping_offset(index as isize * self.step)
    }

    /// The values from `index` on.
    #[inline(always)]
    pub fn skip(self, index: usize) -> Self {
        Self { first: self.at(index), step: self.step }
    }

    /// # Safety
    /// The first `ROWS` values must be readable.
    #[inline(always)]
    pub unsafe fn read<const ROWS: usize>(self) -> [X; ROWS] {
        // SAFETY: the caller's promise is the same.
        unsafe {
            let mut values = [self.first.read(); ROWS];
            for (index, value) in values.iter_mut().enumerate() {
                *value = self.at(index).read();
            }
            values
        }
    }

    /// # Safety
    /// The first `ROWS` values must be writable.
    #[inline(always)]
    pub unsafe fn write<const ROWS: usize>(self, values: &[X; ROWS]) {
        for (index, &value) in values.iter().enumerate() {
            // SAFETY: the caller's promise is the same.
            unsafe { self.at(index).write(value) }
        }
    }
}
