//! The logarithm of a determinant, from a Cholesky factor.

use hip_common::call::{Call, Scratch, Work};
use hip_common::prelude::*;
use hip_common::raw::Address;

use crate::diagonal::{Diagonals, Job};

/// Writes `ln det A` for each member, given the factor that [`potrf`](crate::potrf) left in either triangle.
///
/// It is twice the sum of the logarithms of the factor's diagonal, taken in `f64`, so it does not overflow where the
/// determinant would. For a member whose factorisation failed it means nothing.
///
/// ```
/// # use rocsolver_rs::{log_determinant, potrf, prelude::*};
/// # let handle = Handle::new()?;
/// let mut a = handle.upload(&[4.0, 2.0, 2.0, 17.0])?;
/// let mut logarithms = handle.zeros::<f64>(1)?;
/// potrf(&handle, Lower, a.matrices_mut(2, 2)?)?.check()?;
/// log_determinant(&handle, a.matrices(2, 2)?, logarithms.span_mut())?;
/// assert!((logarithms.download()?[0] - f64::ln(64.0)).abs() < 1e-14);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If the factor is not square, `logarithms` is shorter than the batch, or either is another handle's.
pub fn log_determinant<T: Field>(handle: &Handle, factor: Matrices<T>, logarithms: SpanMut<T::Real>) -> Result<()> {
    let (n, count) = (factor.square("the factor")?, factor.count());
    let call = LogDeterminant {
        diagonals: Diagonals { precision: T::PRECISION, a: factor.raw_on(handle, "the factor")?, n, count },
        logarithms: logarithms.raw_on(handle, "logarithms", count)?,
    };
    // SAFETY: the views vouch for their memory on this handle, and this job only reads the factor.
    unsafe { handle.run(&call) }
}

/// AMD's library has no such routine, so only the function above builds this call.
struct LogDeterminant {
    diagonals: Diagonals,
    logarithms: Address,
}

impl Call for LogDeterminant {
    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        Ok(Work::unless(self.diagonals.count == 0))
    }

    unsafe fn execute(&self, handle: &Handle, _: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.diagonals.run(handle.backend(), Job::SumLogarithms(self.logarithms)) }
    }
}
