//! What axpy, scal and rotm do to one pair of elements on the CPU. The twin of `blas/formulas.h`.

use hip_common::cpu::Isa;
use hip_common::{Field, Real};
use num_traits::Float;

use super::ROTATION_LENGTH;

/// A formula with its numbers.
pub trait Rule<T>: Copy {
    const WRITES_X: bool;

    /// Whether the elements are to be left alone, which the arithmetic would not do for NaN.
    fn is_idle(self) -> bool;

    /// The new `x` and `y`.
    fn apply<S: Isa>(self, x: T, y: T) -> (T, T);
}

/// `a b + c`, fused where the hardware does that.
#[inline(always)]
pub fn multiply_add<S: Isa, T: Field>(a: T, b: T, c: T) -> T {
    #[inline(always)]
    fn real<S: Isa, R: Float>(a: R, b: R, c: R) -> R {
        if S::FUSED { a.mul_add(b, c) } else { a * b + c }
    }
    if !const { T::PRECISION.is_complex() } {
        return T::from_parts(real::<S, _>(a.re(), b.re(), c.re()), c.im());
    }
    let re = real::<S, _>(a.re(), b.re(), real::<S, _>(-a.im(), b.im(), c.re()));
    T::from_parts(re, real::<S, _>(a.re(), b.im(), real::<S, _>(a.im(), b.re(), c.im())))
}

#[derive(Clone, Copy)]
pub struct Axpy<T>(pub T);

impl<T: Field> Rule<T> for Axpy<T> {
    const WRITES_X: bool = false;

    #[inline(always)]
    fn is_idle(self) -> bool {
        self.0.is_zero()
    }

    #[inline(always)]
    fn apply<S: Isa>(self, x: T, y: T) -> (T, T) {
        (x, multiply_add::<S, T>(self.0, x, y))
    }
}

#[derive(Clone, Copy)]
pub struct Scale<T>(pub T);

impl<T: Field> Rule<T> for Scale<T> {
    const WRITES_X: bool = false;

    #[inline(always)]
    fn is_idle(self) -> bool {
        self.0.is_one()
    }

    #[inline(always)]
    fn apply<S: Isa>(self, x: T, y: T) -> (T, T) {
        (x, self.0 * y)
    }
}

/// `H`, with the entries that its flag implies filled in.
#[derive(Clone, Copy)]
pub struct Rotate<T> {
    is_identity: bool,
    h11: T,
    h21: T,
    h12: T,
    h22: T,
}

impl<T: Real> Rotate<T> {
    #[inline(always)]
    pub fn new([flag, h11, h21, h12, h22]: [T; ROTATION_LENGTH]) -> Self {
        let (zero, one) = (T::zero(), T::one());
        let (h11, h22) = if flag == zero { (one, one) } else { (h11, h22) };
        let (h21, h12) = if flag <= zero { (h21, h12) } else { (-one, one) };
        Self { is_identity: flag == -(one + one), h11, h21, h12, h22 }
    }
}

impl<T: Real> Rule<T> for Rotate<T> {
    const WRITES_X: bool = true;

    #[inline(always)]
    fn is_idle(self) -> bool {
        self.is_identity
    }

    #[inline(always)]
    fn apply<S: Isa>(self, x: T, y: T) -> (T, T) {
        (multiply_add::<S, T>(self.h11, x, self.h12 * y), multiply_add::<S, T>(self.h21, x, self.h22 * y))
    }
}
