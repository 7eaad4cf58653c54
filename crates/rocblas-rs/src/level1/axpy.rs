//! A multiple of one vector, added to another.

use hip_common::call::{Call, Inspection, Scratch, Work};
use hip_common::logging::{Description, Library};
use hip_common::prelude::*;
use hip_common::raw::{RawCoefficient, RawVectors};

use super::same_extent;
use crate::level3::known;
use crate::update::{Formula, Update};

/// `y ← α x + y` for each member. When `α` is zero, neither vector is touched.
///
/// `f16` is computed in `f32`, and rounded when it is stored.
///
/// ```
/// # use rocblas_rs::{axpy, prelude::*};
/// # let handle = Handle::new()?;
/// let x = handle.upload(&[1.0, 2.0])?;
/// let mut y = handle.upload(&[10.0, 20.0, /* and */ 30.0, 40.0])?;
/// axpy(&handle, 3.0, x.vector().shared(2)?, y.vectors_mut(2)?)?;
/// assert_eq!(y.download()?, [13.0, 26.0, /* and */ 33.0, 46.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If `x` and `y` differ in length or members, or an operand is another handle's.
#[inline]
pub fn axpy<'a, T: Scalar>(
    handle: &Handle,
    alpha: impl Into<Coefficient<'a, T>>,
    x: Vectors<T>,
    y: VectorsMut<T>,
) -> Result<()> {
    let (n, count) = same_extent(&x, &y)?;
    let (alpha, x, y) = (alpha.into().raw_on(handle, "alpha")?, x.raw_on(handle, "x")?, y.raw_on(handle, "y")?);
    // SAFETY: the views vouch for their memory on this handle.
    unsafe { handle.run(&Axpy { precision: T::PRECISION, n, alpha, x, y, count }) }
}

/// A call of `axpy`. If `y` has an increment of zero, each member's terms are added to its one element in order.
#[derive(Clone, Copy, Debug)]
pub struct Axpy {
    /// Any of the five.
    pub precision: Precision,
    /// The length of each vector.
    pub n: i64,
    /// Scales `x`.
    pub alpha: RawCoefficient,
    /// The terms.
    pub x: RawVectors,
    /// The sums.
    pub y: RawVectors,
    /// The members of the batch.
    pub count: i64,
}

impl Axpy {
    #[inline]
    fn update(&self) -> Update {
        let Self { precision, n, alpha, x, y, count } = *self;
        Update { precision, formula: Formula::Axpy(alpha), n, count, x, y }
    }
}

impl Call for Axpy {
    fn describe(&self) -> Option<Description> {
        let description = Description::new(Library::Blas, "axpy", self.precision)
            .size("N", self.n)
            .scalar("alpha", self.alpha)
            .vectors("x", self.x)
            .vectors("y", self.y);
        Some(description.count("batch", self.count))
    }

    #[inline]
    unsafe fn check(&self, handle: &Handle) -> Result<Work> {
        if self.n <= 0 || self.count <= 0 {
            return Ok(Work::Nothing);
        }
        let (x, y) = (self.x.origin.address, self.y.origin.address);
        // A scan follows every pointer of a table, which a zero alpha leaves unused.
        let needed = x.is_null() || y.is_null() || handle.check_numerics().scans();
        // SAFETY: the caller vouches for the scalar.
        if unsafe { known(handle, ("alpha", self.alpha), self.precision, needed) }? == Some(Complex64::ZERO) {
            return Ok(Work::Nothing);
        }
        x.require("x")?;
        y.require("y")?;
        Ok(Work::Needed)
    }

    #[inline]
    unsafe fn execute(&self, handle: &Handle, _: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.update().run(handle.backend()) }
    }

    unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.update().check_numerics(inspection) }
    }
}
