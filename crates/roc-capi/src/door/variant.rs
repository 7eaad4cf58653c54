//! Which of a function's exports was called.

use hip_common::Precision;
use hip_common::logging::{Library, Width};
use hip_common::raw::{Form, Origin, RawMatrices, RawVectors};

use super::Operand;

/// One export of a function.
#[derive(Debug)]
pub struct Variant {
    /// Such as `rocblas_saxpy_batched_64`.
    pub name: &'static str,
    /// Such as `axpy`.
    pub function: &'static str,
    pub library: Library,
    /// It means nothing in a function that has no precisions.
    pub precision: Precision,
    pub form: Form,
    pub width: Width,
}

impl Variant {
    /// The library whose handle, status and types the function has: rocSOLVER uses those of rocBLAS.
    pub fn owner(&self) -> Library {
        if self.library == Library::Solver { Library::Blas } else { self.library }
    }

    /// The batch that a pointer means in this form. Forms without strides pass 0.
    #[inline]
    pub fn origin(&self, operand: impl Operand, stride: i64) -> Origin {
        Origin { address: operand.address(), stride, offset: 0, form: self.form }
    }

    #[inline]
    pub fn vectors(&self, operand: impl Operand, increment: i64, stride: i64) -> RawVectors {
        RawVectors { origin: self.origin(operand, stride), increment }
    }

    #[inline]
    pub fn matrices(&self, operand: impl Operand, ld: i64, stride: i64) -> RawMatrices {
        RawMatrices::column_major(self.origin(operand, stride), ld)
    }
}

/// The precision of the operands of a function whose name has this letter, or none.
pub const fn precision_of(letter: &str) -> Precision {
    match letter.as_bytes() {
        b"h" => Precision::F16,
        b"" | b"s" => Precision::F32,
        b"d" => Precision::F64,
        b"c" => Precision::C32,
        b"z" => Precision::C64,
        _ => panic!("this letter names no precision"),
    }
}
