//! Euclidean norms.

use hip_common::call::{Call, Inspection, Scratch, Work};
use hip_common::logging::{Description, Library};
use hip_common::prelude::*;
use hip_common::raw::RawVectors;

use crate::reduction::{Kind, RawResults, Reduction, Results};

/// `√(Σ |xᵢ|²)` for each member. It overflows or underflows only if the norm itself does.
///
/// The sum is taken in double precision, and in an order that gives the same bits every time on one device.
///
/// ```
/// # use rocblas_rs::{nrm2, prelude::*};
/// # let handle = Handle::new()?;
/// let (x, mut norms) = (handle.upload(&[3.0, 4.0, /* and */ 0.0, -1e300])?, [0.0; 2]);
/// nrm2(&handle, x.vectors(2)?, &mut norms[..])?;
/// assert_eq!(norms, [5.0, 1e300]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If `results` is shorter than the batch, or an operand is another handle's.
#[inline]
pub fn nrm2<'a, T: Field>(handle: &Handle, x: Vectors<T>, results: impl Into<Results<'a, T::Real>>) -> Result<()> {
    let (n, count, mut results) = (x.length() as i64, x.count(), results.into());
    let (x, results) = (x.raw_on(handle, "x")?, results.raw_on(handle, count)?);
    // SAFETY: the view and the results vouch for their memory.
    unsafe { handle.run(&Nrm2 { precision: T::PRECISION, n, x, count: count as i64, results }) }
}

/// A call of `nrm2`. Vectors with no elements give zeros.
#[derive(Clone, Copy, Debug)]
pub struct Nrm2 {
    /// That of the vectors: one of the four of [`Field`].
    pub precision: Precision,
    /// The length of each vector.
    pub n: i64,
    /// The vectors.
    pub x: RawVectors,
    /// The members of the batch.
    pub count: i64,
    /// A real number for each member.
    pub results: RawResults,
}

impl Nrm2 {
    fn reduction(&self) -> Reduction {
        let Self { precision, n, x, count, results } = *self;
        Reduction { precision, kind: Kind::Norm, n, count, x, y: x, results }
    }
}

impl Call for Nrm2 {
    fn describe(&self) -> Option<Description> {
        let letters = String::from_iter([self.precision.real().letter(), self.precision.letter()]);
        let description = Description::new(Library::Blas, "nrm2", self.precision)
            .when(self.precision.is_complex(), |call| call.with_letters(&letters));
        Some(description.size("N", self.n).vectors("x", self.x).count("batch_count", self.count))
    }

    fn workspace(&self, handle: &Handle) -> Result<usize> {
        self.reduction().workspace(handle.backend())
    }

    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        self.reduction().check()
    }

    unsafe fn execute(&self, handle: &Handle, scratch: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.reduction().run(handle.backend(), scratch) }
    }

    unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.reduction().check_numerics(inspection) }
    }
}
