//! The five kinds of number, as types and as a run-time tag.

use std::fmt::{Debug, Display};
use std::ops::Neg;

use bytemuck::Pod;
use half::f16;
use num_complex::{Complex32, Complex64};
use num_traits::{Float, NumAssign};

/// A scalar type as a value. Raw calls carry this in place of a type, so that back ends are compiled once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// [`struct@f16`]
    F16,
    /// [`f32`]
    F32,
    /// [`f64`]
    F64,
    /// [`Complex32`]
    C32,
    /// [`Complex64`]
    C64,
}

impl Precision {
    /// The precisions of [`Field`].
    pub const FIELDS: [Self; 4] = [Self::F32, Self::F64, Self::C32, Self::C64];

    /// The size of one scalar.
    #[inline]
    pub const fn bytes(self) -> usize {
        match self {
            Self::F16 => 2,
            Self::F32 => 4,
            Self::F64 | Self::C32 => 8,
            Self::C64 => 16,
        }
    }

    /// Whether a scalar has an imaginary part.
    #[inline]
    pub const fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }

    /// The precision of one component.
    #[inline]
    pub const fn real(self) -> Self {
        match self {
            Self::C32 => Self::F32,
            Self::C64 => Self::F64,
            real => real,
        }
    }

    /// The letter in BLAS names.
    pub const fn letter(self) -> char {
        match self {
            Self::F16 => 'h',
            Self::F32 => 's',
            Self::F64 => 'd',
            Self::C32 => 'c',
            Self::C64 => 'z',
        }
    }

    pub(crate) const fn kernel_type(self) -> &'static str {
        match self {
            Self::F16 => "Half",
            Self::F32 => "float",
            Self::F64 => "double",
            Self::C32 => "Complex<float>",
            Self::C64 => "Complex<double>",
        }
    }

    /// The distance from 1 to the next number.
    pub fn epsilon(self) -> f64 {
        match self.real() {
            Self::F16 => f16::EPSILON.into(),
            Self::F32 => f32::EPSILON.into(),
            _ => f64::EPSILON,
        }
    }
}

/// Evaluates an expression with a name for the [`Field`] type of a [`Precision`].
///
/// ```
/// # use hip_common::{Precision, with_field};
/// assert_eq!(with_field!(Precision::C64, T => size_of::<T>()), 16);
/// ```
#[macro_export]
macro_rules! with_field {
    ($precision:expr, $T:ident => $body:expr) => {
        match $precision {
            $crate::Precision::F32 => {
                type $T = f32;
                $body
            }
            $crate::Precision::F64 => {
                type $T = f64;
                $body
            }
            $crate::Precision::C32 => {
                type $T = $crate::Complex32;
                $body
            }
            $crate::Precision::C64 => {
                type $T = $crate::Complex64;
                $body
            }
            $crate::Precision::F16 => unreachable!("no door builds this call in half precision"),
        }
    };
}

/// [`with_field!`] for any [`Scalar`].
#[macro_export]
macro_rules! with_scalar {
    ($precision:expr, $T:ident => $body:expr) => {
        match $precision {
            $crate::Precision::F16 => {
                type $T = $crate::f16;
                $body
            }
            field => $crate::with_field!(field, $T => $body),
        }
    };
}

mod sealed {
    pub trait Sealed {}
}

/// `f16`, `f32`, `f64`, `Complex32` or `Complex64`.
pub trait Scalar:
    sealed::Sealed + Pod + Send + Sync + Debug + Display + Default + NumAssign + Neg<Output = Self>
{
    /// This type as a value.
    const PRECISION: Precision;

    /// The same number, exactly.
    fn widen(self) -> Complex64;

    /// The nearest number of this type; a real type drops the imaginary part.
    fn narrow(value: Complex64) -> Self;
}

/// The four precisions of LAPACK: every [`Scalar`] but `f16`.
pub trait Field: Scalar {
    /// The type of one component.
    type Real: Real;

    /// An `X` for each component.
    #[doc(hidden)]
    type Parts<X: Pod>: Pod + AsRef<[X]> + AsMut<[X]>;

    /// The real part.
    fn re(self) -> Self::Real;

    /// The imaginary part.
    fn im(self) -> Self::Real;

    /// `re + i im`; a real type drops `im`.
    fn from_parts(re: Self::Real, im: Self::Real) -> Self;

    /// The complex conjugate.
    #[inline(always)]
    fn conjugate(self) -> Self {
        Self::from_parts(self.re(), -self.im())
    }
}

/// `f32` or `f64`.
pub trait Real: Field<Real = Self> + Float {}

impl sealed::Sealed for f16 {}
impl Scalar for f16 {
    const PRECISION: Precision = Precision::F16;

    #[inline]
    fn widen(self) -> Complex64 {
        self.to_f64().into()
    }

    #[inline]
    fn narrow(value: Complex64) -> Self {
        Self::from_f64(value.re)
    }
}

macro_rules! field {
    ($type:ty, $precision:ident, $real:ty, |$value:ident| ($value_re:expr, $value_im:expr), |$re:pat_param, $im:pat_param| $join:expr) => {
        impl sealed::Sealed for $type {}

        impl Scalar for $type {
            const PRECISION: Precision = Precision::$precision;

            #[inline]
            fn widen(self) -> Complex64 {
                Complex64::new(self.re().into(), self.im().into())
            }

            #[inline]
            fn narrow(value: Complex64) -> Self {
                Self::from_parts(value.re as $real, value.im as $real)
            }
        }

        impl Field for $type {
            type Real = $real;
            type Parts<X: Pod> = [X; size_of::<$type>() / size_of::<$real>()];

            #[inline(always)]
            fn re(self) -> $real {
                let $value = self;
                $value_re
            }

            #[inline(always)]
            fn im(self) -> $real {
                let $value = self;
                $value_im
            }

            #[inline(always)]
            fn from_parts($re: $real, $im: $real) -> Self {
                $join
            }
        }
    };
}

field!(f32, F32, f32, |_x| (_x, 0.0), |re, _| re);
field!(f64, F64, f64, |_x| (_x, 0.0), |re, _| re);
field!(Complex32, C32, f32, |z| (z.re, z.im), |re, im| Self { re, im });
field!(Complex64, C64, f64, |z| (z.re, z.im), |re, im| Self { re, im });

impl Real for f32 {}
impl Real for f64 {}
