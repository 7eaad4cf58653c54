//! What check_numerics looks for. The twin of `blas/findings.h`.

use std::ops::{BitOr, BitOrAssign};

use bytemuck::{Pod, Zeroable, cast, cast_slice};
use hip_common::{Abnormality, CheckNumerics, Precision, Scalar, f16};
use num_traits::{PrimInt, WrappingSub};

/// The kinds of value that are present, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Findings(pub u32);

impl Findings {
    pub const NONE: Self = Self(0);
    pub const NAN: Self = Self(1);
    pub const INFINITY: Self = Self(2);
    pub const SUBNORMAL: Self = Self(4);
    pub const ZERO: Self = Self(8);
    /// How many bits that is.
    pub const BITS: u32 = 4;

    /// The findings in one number. It has no branch, so that loops over it become SIMD code.
    #[inline(always)]
    pub fn of<T: Scalar>(value: T) -> Self {
        let of_f32 = |bits| Self::in_bits::<u32>(bits, f32::MANTISSA_DIGITS);
        let of_f64 = |bits| Self::in_bits::<u64>(bits, f64::MANTISSA_DIGITS);
        match T::PRECISION {
            Precision::F16 => Self::in_bits::<u16>(cast(value), f16::MANTISSA_DIGITS),
            Precision::F32 => of_f32(cast(value)),
            Precision::F64 => of_f64(cast(value)),
            Precision::C32 => Self::in_parts(cast(value), of_f32),
            Precision::C64 => Self::in_parts(cast(value), of_f64),
        }
    }

    /// Whether every part of every number is normal, which is far quicker to tell than what the others are.
    #[inline(always)]
    pub fn are_none_in<T: Scalar>(values: &[T]) -> bool {
        #[inline(always)]
        fn all_normal<Bits: PrimInt + WrappingSub>(parts: &[Bits], mantissa_digits: u32) -> bool {
            let (all_ones, least) = (Bits::max_value() >> 1, Bits::one() << (mantissa_digits as usize - 1));
            let mut all = true;
            for &bits in parts {
                all &= (bits & all_ones).wrapping_sub(&least) <= all_ones - least - least;
            }
            all
        }
        match const { T::PRECISION.real() } {
            Precision::F16 => all_normal::<u16>(cast_slice(values), f16::MANTISSA_DIGITS),
            Precision::F32 => all_normal::<u32>(cast_slice(values), f32::MANTISSA_DIGITS),
            _ => all_normal::<u64>(cast_slice(values), f64::MANTISSA_DIGITS),
        }
    }

    /// It reads bits, since a processor that is set to flush subnormal numbers would take them for zeros.
    #[inline(always)]
    fn in_bits<Bits: PrimInt + WrappingSub>(bits: Bits, mantissa_digits: u32) -> Self {
        let (one, all_ones) = (Bits::one(), Bits::max_value() >> 1);
        let (magnitude, fraction) = (bits & all_ones, (one << (mantissa_digits as usize - 1)) - one);
        let infinity = all_ones - fraction;
        let when = |present: bool, finding: Self| if present { finding } else { Self::NONE };
        when(magnitude > infinity, Self::NAN)
            | when(magnitude == infinity, Self::INFINITY)
            | when(magnitude.wrapping_sub(&one) < fraction, Self::SUBNORMAL)
            | when(magnitude.is_zero(), Self::ZERO)
    }

    /// A complex number is zero if both parts are, and anything else if either is.
    #[inline(always)]
    fn in_parts<Bits>([re, im]: [Bits; 2], of: impl Fn(Bits) -> Self) -> Self {
        let (Self(re), Self(im)) = (of(re), of(im));
        Self(((re | im) & !Self::ZERO.0) | (re & im))
    }

    /// Those that `mode` objects to.
    pub fn abnormal_in(mode: CheckNumerics) -> Self {
        let subnormal = if mode.contains(CheckNumerics::ONLY_NAN_INF) { Self::NONE } else { Self::SUBNORMAL };
        Self::NAN | Self::INFINITY | subnormal
    }

    #[inline(always)]
    pub fn has_any(self, wanted: Self) -> bool {
        self.0 & wanted.0 != 0
    }

    /// The gravest of them.
    pub fn abnormality(self) -> Abnormality {
        match self {
            _ if self.has_any(Self::NAN) => Abnormality::NaN,
            _ if self.has_any(Self::INFINITY) => Abnormality::Infinite,
            _ => Abnormality::Subnormal,
        }
    }

    /// These findings as the `slot`th of several that share a word.
    #[inline(always)]
    pub fn into_slot(self, slot: u32) -> Self {
        Self(self.0 << (slot * Self::BITS))
    }

    /// The reverse of [`Self::into_slot`].
    pub fn in_slot(self, slot: u32) -> Self {
        Self(self.0 >> (slot * Self::BITS) & ((1 << Self::BITS) - 1))
    }
}

impl BitOr for Findings {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Findings {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
