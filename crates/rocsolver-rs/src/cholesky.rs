//! The safe door to the Cholesky routines.

use hip_common::prelude::*;
use hip_common::raw::{Address, same, same_count};

use crate::raw::{Cholesky, Info, Routine};

/// Solves `A X = B` for each positive definite `A`, of which only `triangle` is used.
///
/// That triangle becomes the factor, as in [`potrf`], and `B` becomes `X`. A member that is not positive definite is
/// named in the report, and its `B` is left as it was. If `B` has no columns, nothing is done.
///
/// ```
/// # use rocsolver_rs::{posv, prelude::*};
/// # let handle = Handle::new()?;
/// let mut a = handle.upload(&[4.0, -1.0, 16.0])?;
/// let mut b = handle.upload(&[8.0, 8.0, 8.0])?;
/// let report = posv(&handle, Lower, a.matrices_mut(1, 1)?, b.matrices_mut(1, 1)?)?;
/// assert_eq!(report.wait()?, [Failure { item: 1, pivot: 1 }]);
/// assert_eq!(b.download()?[1], 8.0);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If `A` is not square, `B` differs from it in rows or members, or either is another handle's.
pub fn posv<'handle, T: Field>(
    handle: &'handle Handle,
    triangle: Triangle,
    a: MatricesMut<T>,
    b: MatricesMut<T>,
) -> Result<Report<'handle>> {
    let call = solving(Routine::Posv, handle, triangle, a.as_input(), b)?;
    // SAFETY: the views vouch for their memory on this handle, and the report for an integer a member.
    unsafe { Report::of(handle, call.count as usize, |info| run(handle, call, info)) }
}

/// [`posv`] with the report in the caller's memory: for each member 0, or the pivot that failed, from 1.
///
/// ```
/// # use rocsolver_rs::{posv_with_info, prelude::*};
/// # let handle = Handle::new()?;
/// let (mut a, mut b) = (handle.upload(&[4.0, -1.0])?, handle.upload(&[8.0, 8.0])?);
/// let mut info = handle.zeros(2)?;
/// posv_with_info(&handle, Lower, a.matrices_mut(1, 1)?, b.matrices_mut(1, 1)?, info.span_mut())?;
/// assert_eq!(info.download()?, [0, 1]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// As for [`posv`], or if `info` is shorter than the batch.
pub fn posv_with_info<T: Field>(
    handle: &Handle,
    triangle: Triangle,
    a: MatricesMut<T>,
    b: MatricesMut<T>,
    info: SpanMut<i32>,
) -> Result<()> {
    let call = solving(Routine::Posv, handle, triangle, a.as_input(), b)?;
    let info = info.raw_on(handle, "info", call.count as usize)?;
    // SAFETY: the views vouch for their memory on this handle.
    unsafe { run(handle, call, info) }
}

/// Factors each positive definite `A` in place: as `L Lᴴ` in the lower triangle, or `Uᴴ U` in the upper.
///
/// A pivot must be positive and finite. Where one is not, the report names it, the diagonal holds it, and the block
/// before it holds its factor; the rest of that member's triangle is unspecified.
///
/// ```
/// # use rocsolver_rs::{potrf, prelude::*};
/// # let handle = Handle::new()?;
/// let mut a = handle.upload(&[4.0, 2.0, f64::NAN, 17.0])?;
/// potrf(&handle, Lower, a.matrices_mut(2, 2)?)?.check()?;
/// let l = a.download()?;
/// assert_eq!([l[0], l[1], l[3]], [2.0, 1.0, 4.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If `A` is not square, or is another handle's.
pub fn potrf<'handle, T: Field>(
    handle: &'handle Handle,
    triangle: Triangle,
    a: MatricesMut<T>,
) -> Result<Report<'handle>> {
    let call = on_matrix(Routine::Potrf, handle, triangle, a.as_input())?;
    // SAFETY: the view vouches for its memory on this handle, and the report for an integer a member.
    unsafe { Report::of(handle, call.count as usize, |info| run(handle, call, info)) }
}

/// [`potrf`] with the report in the caller's memory, as in [`posv_with_info`].
///
/// ```
/// # use rocsolver_rs::{potrf_with_info, prelude::*};
/// # let handle = Handle::new()?;
/// let (mut a, mut info) = (handle.upload(&[1.0, 2.0, 2.0, 1.0])?, handle.zeros(1)?);
/// potrf_with_info(&handle, Lower, a.matrices_mut(2, 2)?, info.span_mut())?;
/// assert_eq!(info.download()?, [2]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// As for [`potrf`], or if `info` is shorter than the batch.
pub fn potrf_with_info<T: Field>(
    handle: &Handle,
    triangle: Triangle,
    a: MatricesMut<T>,
    info: SpanMut<i32>,
) -> Result<()> {
    let call = on_matrix(Routine::Potrf, handle, triangle, a.as_input())?;
    let info = info.raw_on(handle, "info", call.count as usize)?;
    // SAFETY: the views vouch for their memory on this handle.
    unsafe { run(handle, call, info) }
}

/// Solves `A X = B` in place of `B`, given the factor that [`potrf`] left in `triangle`.
///
/// One factor can serve the whole batch: see [`Batch::shared`]. The factor is not checked, so a zero on its diagonal
/// gives infinities or NaN.
///
/// ```
/// # use rocsolver_rs::{potrs, prelude::*};
/// # let handle = Handle::new()?;
/// let l = handle.upload(&[2.0, 1.0, 0.0, 4.0])?;
/// let mut b = handle.upload(&[8.0, 36.0, /* and */ 4.0, 2.0])?;
/// potrs(&handle, Lower, l.matrices(2, 2)?.shared(2)?, b.matrices_mut(2, 1)?)?;
/// assert_eq!(b.download()?, [1.0, 2.0, 1.0, 0.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// As for [`posv`].
pub fn potrs<T: Field>(handle: &Handle, triangle: Triangle, factor: Matrices<T>, b: MatricesMut<T>) -> Result<()> {
    let call = solving(Routine::Potrs, handle, triangle, factor, b)?;
    // SAFETY: the views vouch for their memory on this handle, and this routine only reads the factor.
    unsafe { handle.run(&call) }
}

/// Replaces each factor that [`potrf`] left in `triangle` with that triangle of `A⁻¹`.
///
/// A factor with a zero on its diagonal is named in the report, and left as it was.
///
/// ```
/// # use rocsolver_rs::{potri, prelude::*};
/// # let handle = Handle::new()?;
/// let mut l = handle.upload(&[1.0, 1.0, 0.0, 0.5])?;
/// potri(&handle, Lower, l.matrices_mut(2, 2)?)?.check()?;
/// assert_eq!(l.download()?, [5.0, -4.0, 0.0, 4.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// As for [`potrf`].
pub fn potri<'handle, T: Field>(
    handle: &'handle Handle,
    triangle: Triangle,
    factor: MatricesMut<T>,
) -> Result<Report<'handle>> {
    let call = on_matrix(Routine::Potri, handle, triangle, factor.as_input())?;
    // SAFETY: the view vouches for its memory on this handle, and the report for an integer a member.
    unsafe { Report::of(handle, call.count as usize, |info| run(handle, call, info)) }
}

/// [`potri`] with the report in the caller's memory, as in [`posv_with_info`].
///
/// ```
/// # use rocsolver_rs::{potri_with_info, prelude::*};
/// # let handle = Handle::new()?;
/// let (mut l, mut info) = (handle.upload(&[2.0, /* and */ 0.0])?, handle.zeros(2)?);
/// potri_with_info(&handle, Lower, l.matrices_mut(1, 1)?, info.span_mut())?;
/// assert_eq!(info.download()?, [0, 1]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// As for [`potrf_with_info`].
pub fn potri_with_info<T: Field>(
    handle: &Handle,
    triangle: Triangle,
    factor: MatricesMut<T>,
    info: SpanMut<i32>,
) -> Result<()> {
    let call = on_matrix(Routine::Potri, handle, triangle, factor.as_input())?;
    let info = info.raw_on(handle, "info", call.count as usize)?;
    // SAFETY: the views vouch for their memory on this handle.
    unsafe { run(handle, call, info) }
}

fn on_matrix<T: Field>(routine: Routine, handle: &Handle, triangle: Triangle, a: Matrices<T>) -> Result<Cholesky> {
    let (n, count) = (a.square("A")? as i64, a.count() as i64);
    Ok(Cholesky::new(routine, T::PRECISION, triangle.into(), n, a.raw_on(handle, "A")?, count))
}

fn solving<T: Field>(
    routine: Routine,
    handle: &Handle,
    triangle: Triangle,
    a: Matrices<T>,
    b: MatricesMut<T>,
) -> Result<Cholesky> {
    let call = on_matrix(routine, handle, triangle, a)?;
    same("rows", ("A", a.rows()), ("B", b.rows()))?;
    let count = same_count([("A", a.members()), ("B", b.members())])? as i64;
    Ok(Cholesky { nrhs: b.columns() as i64, b: b.raw_on(handle, "B")?, count, ..call })
}

/// # Safety
/// As for [`Handle::run`], with an `i32` at `info` for each member.
unsafe fn run(handle: &Handle, call: Cholesky, info: Address) -> Result<()> {
    // SAFETY: the caller's promise is the same.
    unsafe { handle.run(&Cholesky { info: Info::narrow(info), ..call }) }
}
