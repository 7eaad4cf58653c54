//! Inner products.

use hip_common::call::{Call, Inspection, Scratch, Work};
use hip_common::logging::{Description, Library};
use hip_common::prelude::*;
use hip_common::raw::RawVectors;

use super::same_extent;
use crate::reduction::{Kind, RawResults, Reduction, Results};

/// `Σ xᵢ yᵢ` for each member, with nothing conjugated: BLAS's `dot` and `dotu`.
///
/// The sum is taken in double precision, and in an order that gives the same bits every time on one device.
///
/// ```
/// # use rocblas_rs::{axpy, dot, prelude::*};
/// # let handle = Handle::new()?;
/// let (x, mut y) = (handle.upload(&[1.0, 2.0])?, handle.upload(&[3.0, 4.0])?);
/// let mut product = 0.0;
/// dot(&handle, x.vector(), y.vector(), &mut product)?;
/// assert_eq!(product, 11.0);
///
/// // Left on the device, it feeds the next call with no wait.
/// let mut alpha = handle.zeros(1)?;
/// dot(&handle, x.vector(), y.vector(), &mut alpha)?;
/// axpy(&handle, &alpha, x.vector(), y.vector_mut())?;
/// assert_eq!(y.download()?, [14.0, 26.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If `x` and `y` differ in length or members, `results` is shorter than the batch, or an operand is another handle's.
#[inline]
pub fn dot<'a, T: Field>(
    handle: &Handle,
    x: Vectors<T>,
    y: Vectors<T>,
    results: impl Into<Results<'a, T>>,
) -> Result<()> {
    inner_product(handle, false, x, y, results.into())
}

/// [`dot`] with each `xᵢ` conjugated.
///
/// ```
/// # use rocblas_rs::{dotc, prelude::*};
/// # let handle = Handle::new()?;
/// let (x, mut square) = (handle.upload(&[Complex64::new(3.0, 4.0)])?, Complex64::ZERO);
/// dotc(&handle, x.vector(), x.vector(), &mut square)?;
/// assert_eq!(square, Complex64::from(25.0));
/// # Ok::<(), Error>(())
/// ```
#[inline]
pub fn dotc<'a, T: Field>(
    handle: &Handle,
    x: Vectors<T>,
    y: Vectors<T>,
    results: impl Into<Results<'a, T>>,
) -> Result<()> {
    inner_product(handle, true, x, y, results.into())
}

#[inline]
fn inner_product<T: Field>(
    handle: &Handle,
    conjugated: bool,
    x: Vectors<T>,
    y: Vectors<T>,
    mut results: Results<T>,
) -> Result<()> {
    let (n, count) = same_extent(&x, &y)?;
    let (x, y, results) = (x.raw_on(handle, "x")?, y.raw_on(handle, "y")?, results.raw_on(handle, count as usize)?);
    // SAFETY: the views and the results vouch for their memory.
    unsafe { handle.run(&Dot { precision: T::PRECISION, conjugated, n, x, y, count, results }) }
}

/// A call of `dot`, `dotu` or `dotc`. Vectors with no elements give zeros.
#[derive(Clone, Copy, Debug)]
pub struct Dot {
    /// One of the four of [`Field`].
    pub precision: Precision,
    /// Whether `x` is conjugated.
    pub conjugated: bool,
    /// The length of each vector.
    pub n: i64,
    /// The left factors.
    pub x: RawVectors,
    /// The right factors.
    pub y: RawVectors,
    /// The members of the batch.
    pub count: i64,
    /// A number for each member.
    pub results: RawResults,
}

impl Dot {
    fn reduction(&self) -> Reduction {
        let Self { precision, conjugated, n, x, y, count, results } = *self;
        let kind = if conjugated && precision.is_complex() { Kind::ConjugatedDot } else { Kind::Dot };
        Reduction { precision, kind, n, count, x, y, results }
    }
}

impl Call for Dot {
    fn describe(&self) -> Option<Description> {
        let (routine, bench_name) = match self.reduction().kind {
            Kind::ConjugatedDot => ("dotc", "dotc"),
            _ => (if self.precision.is_complex() { "dotu" } else { "dot" }, "dot"),
        };
        let description = Description::new(Library::Blas, routine, self.precision).benched_as(Some(bench_name));
        Some(description.size("N", self.n).vectors("x", self.x).vectors("y", self.y).count("batch_count", self.count))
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
