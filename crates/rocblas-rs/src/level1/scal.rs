//! Scaling vectors.

use hip_common::call::{Call, Inspection, Scratch, Work};
use hip_common::logging::{Description, Library};
use hip_common::prelude::*;
use hip_common::raw::{RawCoefficient, RawVectors};

use crate::level3::known;
use crate::update::{Formula, Update};

/// `x ← α x` for each member. A zero `α` multiplies like any other, so NaN stays NaN.
///
/// ```
/// # use rocblas_rs::{prelude::*, scal};
/// # let handle = Handle::new()?;
/// let mut x = handle.upload(&[1.0, 2.0])?;
/// scal(&handle, 0.5, x.vector_mut())?;
/// assert_eq!(x.download()?, [0.5, 1.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If an operand is another handle's.
#[inline]
pub fn scal<'a, T: Scalar>(handle: &Handle, alpha: impl Into<Coefficient<'a, T>>, x: VectorsMut<T>) -> Result<()> {
    let (n, count) = (x.length() as i64, x.count() as i64);
    let (alpha, x) = (alpha.into().raw_on(handle, "alpha")?, x.raw_on(handle, "x")?);
    // SAFETY: the view vouches for its memory on this handle.
    unsafe { handle.run(&Scal { precision: T::PRECISION, n, alpha, x, count }) }
}

/// A call of `scal`. Unlike the reference BLAS, it also scales a vector whose increment is not positive.
#[derive(Clone, Copy, Debug)]
pub struct Scal {
    /// Any of the five.
    pub precision: Precision,
    /// The length of each vector.
    pub n: i64,
    /// The factor.
    pub alpha: RawCoefficient,
    /// The vectors.
    pub x: RawVectors,
    /// The members of the batch.
    pub count: i64,
}

impl Scal {
    fn update(&self) -> Update {
        let Self { precision, n, alpha, x, count } = *self;
        Update { precision, formula: Formula::Scale(alpha), n, count, x, y: x }
    }
}

impl Call for Scal {
    fn describe(&self) -> Option<Description> {
        let description = Description::new(Library::Blas, "scal", self.precision);
        let description = description.size("N", self.n).scalar("alpha", self.alpha).vectors("x", self.x);
        Some(description.count("batch_count", self.count))
    }

    unsafe fn check(&self, handle: &Handle) -> Result<Work> {
        let x = self.x.origin.address;
        if self.n <= 0
            || self.count <= 0
            // SAFETY: the caller vouches for the scalar.
            || unsafe { known(handle, ("alpha", self.alpha), self.precision, x.is_null()) }? == Some(Complex64::ONE)
        {
            return Ok(Work::Nothing);
        }
        x.require("x").map(|()| Work::Needed)
    }

    unsafe fn execute(&self, handle: &Handle, _: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.update().run(handle.backend()) }
    }

    unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.update().check_numerics(inspection) }
    }
}
