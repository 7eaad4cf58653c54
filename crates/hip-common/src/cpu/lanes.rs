//! One number from each of several problems, side by side in SIMD registers.

use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};
use num_traits::Float;

use super::Isa;
use crate::Field;

/// [`Lanes::COUNT`] scalars that are computed on at once. Complex ones keep a register for each part.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Lanes<T: Field, S: Isa> {
    pub(super) parts: T::Parts<S::u32s>,
    pub(super) simd: S,
}

/// The real lanes that match `Lanes<T, S>`.
pub type RealLanes<T, S> = Lanes<<T as Field>::Real, S>;

/// Calls the `f32` or the `f64` flavour of one of pulp's operations on untyped registers.
macro_rules! real {
    ($simd:expr, $single:ident | $double:ident ($($register:expr),*)) => {
        if const { size_of::<T::Real>() == 4 } {
            cast::<_, S::u32s>($simd.$single($(cast($register)),*))
        } else {
            cast::<_, S::u32s>($simd.$double($(cast($register)),*))
        }
    };
}

/// Calls one of pulp's comparisons on the real parts, and widens its answer to a [`Mask`].
macro_rules! compare {
    ($single:ident | $double:ident ($a:expr, $b:expr)) => {{
        let (simd, a, b) = ($a.simd, $a.first(), $b.first());
        let (yes, no) = (simd.splat_u32s(u32::MAX), simd.splat_u32s(0));
        let register = if const { size_of::<T::Real>() == 4 } {
            simd.select_u32s(simd.$single(cast(a), cast(b)), yes, no)
        } else {
            cast(simd.select_u64s(simd.$double(cast(a), cast(b)), cast(yes), cast(no)))
        };
        Mask { register, simd, real: PhantomData }
    }};
}

impl<T: Field, S: Isa> Lanes<T, S> {
    /// The number of lanes.
    pub const COUNT: usize = size_of::<S::u32s>() / size_of::<T::Real>();
    /// The number of registers: two if `T` is complex.
    pub const PARTS: usize = size_of::<T>() / size_of::<T::Real>();

    /// Builds lanes from the registers of both parts. A real `T` drops `im`, and the compiler then drops its making.
    #[inline(always)]
    pub(super) fn of(simd: S, re: S::u32s, im: S::u32s) -> Self {
        let mut parts: T::Parts<S::u32s> = Zeroable::zeroed();
        parts.as_mut()[Self::PARTS - 1] = im;
        parts.as_mut()[0] = re;
        Self { parts, simd }
    }

    #[inline(always)]
    pub(super) fn first(self) -> S::u32s {
        self.parts.as_ref()[0]
    }

    #[inline(always)]
    pub(super) fn last(self) -> S::u32s {
        self.parts.as_ref()[Self::PARTS - 1]
    }

    /// Zero in every lane.
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { parts: Zeroable::zeroed(), simd }
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: T) -> Self {
        let value = [value];
        let mut lanes = Self::zero(simd);
        for part in 0..Self::PARTS {
            lanes.parts.as_mut()[part] = if const { size_of::<T::Real>() == 4 } {
                cast(simd.splat_f32s(cast_slice(&value)[part]))
            } else {
                cast(simd.splat_f64s(cast_slice(&value)[part]))
            };
        }
        lanes
    }

    /// The value in one lane.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> T {
        let reals: &[T::Real] = cast_slice(self.parts.as_ref());
        let mut value = [T::zeroed()];
        for part in 0..Self::PARTS {
            cast_slice_mut(&mut value)[part] = reals[part * Self::COUNT + lane % Self::COUNT];
        }
        value[0]
    }

    /// The instruction set.
    #[inline(always)]
    pub fn simd(self) -> S {
        self.simd
    }

    /// The real parts.
    #[inline(always)]
    pub fn re(self) -> RealLanes<T, S> {
        Lanes::of(self.simd, self.first(), self.first())
    }

    /// The imaginary parts, which are zero for a real `T`.
    #[inline(always)]
    pub fn im(self) -> RealLanes<T, S> {
        if Self::PARTS == 1 { Lanes::zero(self.simd) } else { Lanes::of(self.simd, self.last(), self.last()) }
    }

    /// `re + i·im`. A real `T` ignores `im`.
    #[inline(always)]
    pub fn from_parts(re: RealLanes<T, S>, im: RealLanes<T, S>) -> Self {
        Self::of(re.simd, re.first(), im.first())
    }

    /// `re` with no imaginary part.
    #[inline(always)]
    pub fn from_real(re: RealLanes<T, S>) -> Self {
        Self::from_parts(re, Lanes::zero(re.simd))
    }

    /// The complex conjugate.
    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self::of(self.simd, self.first(), (-self).last())
    }

    /// `self · factor`, for a real factor.
    #[inline(always)]
    pub fn scale(self, factor: RealLanes<T, S>) -> Self {
        let (simd, factor) = (self.simd, factor.first());
        let re = real!(simd, mul_f32s | mul_f64s(self.first(), factor));
        Self::of(simd, re, real!(simd, mul_f32s | mul_f64s(self.last(), factor)))
    }

    /// `sum + a·b` or `sum − a·b` on single registers, rounded once where the hardware can.
    #[inline(always)]
    fn fused<const SUBTRACT: bool>(simd: S, sum: S::u32s, a: S::u32s, b: S::u32s) -> S::u32s {
        if const { S::FUSED && SUBTRACT } {
            real!(simd, negate_mul_add_f32s | negate_mul_add_f64s(a, b, sum))
        } else if const { S::FUSED } {
            real!(simd, mul_add_f32s | mul_add_f64s(a, b, sum))
        } else if SUBTRACT {
            real!(simd, sub_f32s | sub_f64s(sum, real!(simd, mul_f32s | mul_f64s(a, b))))
        } else {
            real!(simd, add_f32s | add_f64s(sum, real!(simd, mul_f32s | mul_f64s(a, b))))
        }
    }

    /// `self + a·b`.
    #[inline(always)]
    pub fn add_product(self, a: Self, b: Self) -> Self {
        self.sub_product(-a, b)
    }

    /// `self − a·b`. Signs, as in `b.conjugate()`, fold into the instructions and cost nothing.
    #[inline(always)]
    pub fn sub_product(self, a: Self, b: Self) -> Self {
        let simd = self.simd;
        let re = Self::fused::<true>(simd, self.first(), a.first(), b.first());
        if const { Self::PARTS == 1 } {
            return Self::of(simd, re, re);
        }
        let im = Self::fused::<true>(simd, self.last(), a.last(), b.first());
        let re = Self::fused::<false>(simd, re, a.last(), b.last());
        Self::of(simd, re, Self::fused::<true>(simd, im, a.first(), b.last()))
    }

    /// The larger of `|re|` and `|im|`: the absolute value within a factor of √2, which cannot overflow.
    #[inline(always)]
    pub fn magnitude(self) -> RealLanes<T, S> {
        let simd = self.simd;
        let re = real!(simd, abs_f32s | abs_f64s(self.first()));
        let im = real!(simd, abs_f32s | abs_f64s(self.last()));
        let (re, im) = (Lanes::of(simd, re, re), Lanes::of(simd, im, im));
        if Self::PARTS == 1 { re } else { re.max(im) }
    }

    /// The power of two that brings a normal real part into `[2, 4)`. It is finite, and 0 for infinity and NaN.
    #[inline(always)]
    pub fn normaliser(self) -> RealLanes<T, S> {
        let simd = self.simd;
        let normal = self.re().magnitude().max(Lanes::splat(simd, Float::min_positive_value()));
        let exponent_bits = RealLanes::<T, S>::splat(simd, Float::infinity()).first();
        let exponent = simd.and_u32s(simd.not_u32s(normal.first()), exponent_bits);
        Lanes::of(simd, exponent, exponent)
    }

    /// The square root of the real parts.
    #[inline(always)]
    pub fn sqrt(self) -> RealLanes<T, S> {
        let root = real!(self.simd, sqrt_f32s | sqrt_f64s(self.first()));
        Lanes::of(self.simd, root, root)
    }

    /// In each lane, the value with the larger real part; `self` if either is NaN.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::select(self.less_than(other), other, self)
    }

    /// Where the real part of `self` is less than that of `other`; never where either is NaN.
    #[inline(always)]
    pub fn less_than(self, other: Self) -> Mask<T::Real, S> {
        compare!(less_than_f32s | less_than_f64s(self, other))
    }

    /// Where both parts are equal.
    #[inline(always)]
    pub fn equals(self, other: Self) -> Mask<T::Real, S> {
        let re = compare!(equal_f32s | equal_f64s(self, other));
        if Self::PARTS == 1 { re } else { re & compare!(equal_f32s | equal_f64s(self.im(), other.im())) }
    }

    /// Where neither part is NaN or infinite.
    #[inline(always)]
    pub fn is_finite(self) -> Mask<T::Real, S> {
        self.scale(Lanes::zero(self.simd)).equals(Self::zero(self.simd))
    }

    /// `yes` in the lanes of `mask`, and `no` in the others.
    #[inline(always)]
    pub fn select(mask: Mask<T::Real, S>, yes: Self, no: Self) -> Self {
        let simd = mask.simd;
        let mut chosen = no;
        for part in 0..Self::PARTS {
            let yes = simd.and_u32s(mask.register, yes.parts.as_ref()[part]);
            let no = simd.and_u32s((!mask).register, no.parts.as_ref()[part]);
            chosen.parts.as_mut()[part] = simd.or_u32s(yes, no);
        }
        chosen
    }
}

/// Implements an operator that treats both parts alike.
macro_rules! part_by_part {
    ($operator:ident, $method:ident, $single:ident | $double:ident $(, $other:ident)?) => {
        impl<T: Field, S: Isa> $operator for Lanes<T, S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self $(, $other: Self)?) -> Self {
                let re = real!(self.simd, $single | $double(self.first() $(, $other.first())?));
                Self::of(self.simd, re, real!(self.simd, $single | $double(self.last() $(, $other.last())?)))
            }
        }
    };
}
part_by_part!(Add, add, add_f32s | add_f64s, other);
part_by_part!(Sub, sub, sub_f32s | sub_f64s, other);
part_by_part!(Neg, neg, neg_f32s | neg_f64s);

impl<T: Field, S: Isa> Mul for Lanes<T, S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (simd, straight) = (self.simd, self.scale(other.re()));
        if const { Self::PARTS == 1 } {
            return straight;
        }
        let re = Self::fused::<true>(simd, straight.first(), self.last(), other.last());
        Self::of(simd, re, Self::fused::<false>(simd, straight.last(), self.first(), other.last()))
    }
}

/// Division by real lanes. How to keep a complex divisor from overflowing is left to the caller.
impl<T: Field, S: Isa> Div<RealLanes<T, S>> for Lanes<T, S> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: RealLanes<T, S>) -> Self {
        let (simd, divisor) = (self.simd, divisor.first());
        let re = real!(simd, div_f32s | div_f64s(self.first(), divisor));
        Self::of(simd, re, real!(simd, div_f32s | div_f64s(self.last(), divisor)))
    }
}

/// A yes or no for each lane of the real type `R`.
#[derive(Clone, Copy)]
pub struct Mask<R, S: Isa> {
    register: S::u32s,
    simd: S,
    real: PhantomData<R>,
}

impl<R, S: Isa> Mask<R, S> {
    /// Whether any lane says yes.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.simd.top_bits(self.register) != 0
    }

    /// Whether every lane says yes.
    #[inline(always)]
    pub fn all(self) -> bool {
        !(!self).any()
    }

    /// Whether `lane` says yes.
    #[inline(always)]
    pub fn get(self, lane: usize) -> bool {
        self.simd.top_bits(self.register) >> (lane * size_of::<R>() / size_of::<u32>()) & 1 == 1
    }
}

impl<R, S: Isa> BitAnd for Mask<R, S> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self { register: self.simd.and_u32s(self.register, other.register), ..self }
    }
}

impl<R, S: Isa> BitOr for Mask<R, S> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { register: self.simd.or_u32s(self.register, other.register), ..self }
    }
}

impl<R, S: Isa> Not for Mask<R, S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self { register: self.simd.not_u32s(self.register), ..self }
    }
}
