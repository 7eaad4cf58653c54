//! Batched tridiagonal solves: the safe door.

mod cpu;
mod gpu;
mod problem;
pub mod raw;

pub use gpu::sample_kernels;
use hip_common::prelude::*;
use hip_common::raw::{Address, same, same_count};
use raw::{Gtsv, GtsvCaller};

/// How [`gtsv`] eliminates. The numbers are those of `rocsparse_gtsv_interleaved_alg`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Elimination {
    /// For matrices that need no pivoting, such as diagonally dominant or definite ones.
    ///
    /// It solves what the serial Thomas algorithm solves. A GPU splits each system among threads, and pivots to make
    /// that safe; so a matrix that needs pivoting may be solved on one device and reported on another.
    Thomas = 1,
    /// Partial pivoting, for any regular matrix.
    Lu = 2,
    /// Givens rotations, for any regular matrix.
    #[default]
    Qr = 3,
}

/// From AMD's number, where 0 is the default.
impl TryFrom<i32> for Elimination {
    type Error = Error;

    fn try_from(alg: i32) -> Result<Self> {
        let named = [Self::Thomas, Self::Lu, Self::Qr].into_iter().find(|&elimination| elimination as i32 == alg);
        named.or((alg == 0).then(Self::default)).ok_or(Error::InvalidValue { argument: "alg", value: alg.into() })
    }
}

/// Solves `dl[i] x[i-1] + d[i] x[i] + du[i] x[i+1] = b[i]` for each system, with `b` given in `x`.
///
/// The diagonals are only read, and `dl[0]` and `du[m-1]` are not used. The views say how the systems lie:
/// [interleaved](Layout::interleaved), one after another, or with one matrix [shared](Batch::shared) by all.
///
/// The report names each system that met a zero pivot, or at pivot `m + 1` whose solution is not finite. Its `x` then
/// holds infinities or NaN.
///
/// ```
/// # use rocsparse_rs::{Elimination, gtsv, prelude::*};
/// # let handle = Handle::new()?;
/// // [2 0; 2 4] and the singular [1 2; 2 4], interleaved.
/// let layout = Layout::interleaved(2, 2);
/// let dl = handle.upload(&[0.0, 0.0, 2.0, 2.0])?;
/// let d = handle.upload(&[2.0, 1.0, 4.0, 4.0])?;
/// let du = handle.upload(&[0.0, 2.0, 0.0, 0.0])?;
/// let mut x = handle.upload(&[2.0, 1.0, 10.0, 1.0])?;
/// let (dl, d, du) = (dl.view(layout)?, d.view(layout)?, du.view(layout)?);
/// let report = gtsv(&handle, Elimination::Lu, dl, d, du, x.view_mut(layout)?)?;
/// assert_eq!(report.wait()?, [Failure { item: 1, pivot: 2 }]);
/// assert_eq!([x.download()?[0], x.download()?[2]], [1.0, 2.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If the operands differ in length or in members, if one is another handle's, or if the workspace is fixed at less
/// than [`Handle::workspace_for`] gives, which is never more than the operands' size.
#[doc(alias = "gtsv_interleaved_batch")]
pub fn gtsv<'handle, T: Field>(
    handle: &'handle Handle,
    elimination: Elimination,
    dl: Vectors<T>,
    d: Vectors<T>,
    du: Vectors<T>,
    x: VectorsMut<T>,
) -> Result<Report<'handle>> {
    let call = call(handle, elimination, [dl, d, du], x)?;
    // SAFETY: the views vouch for their memory on this handle, and the report for an integer a system.
    unsafe { Report::of(handle, call.count as usize, |info| run(handle, call, info)) }
}

/// [`gtsv`] with the report in the caller's memory: for each system 0, or the pivot that failed, from 1.
///
/// ```
/// # use rocsparse_rs::{Elimination, gtsv_with_info, prelude::*};
/// # let handle = Handle::new()?;
/// let (ones, mut x) = (handle.upload(&[1.0, 1.0])?, handle.upload(&[1.0, 2.0])?);
/// let (ones, mut info) = (ones.vector(), handle.zeros(1)?);
/// gtsv_with_info(&handle, Elimination::Lu, ones, ones, ones, x.vector_mut(), info.span_mut())?;
/// assert_eq!(info.download()?, [2]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// As for [`gtsv`], or if `info` is shorter than the batch.
pub fn gtsv_with_info<T: Field>(
    handle: &Handle,
    elimination: Elimination,
    dl: Vectors<T>,
    d: Vectors<T>,
    du: Vectors<T>,
    x: VectorsMut<T>,
    info: SpanMut<i32>,
) -> Result<()> {
    let call = call(handle, elimination, [dl, d, du], x)?;
    let info = info.raw_on(handle, "info", call.count as usize)?;
    // SAFETY: the views vouch for their memory on this handle.
    unsafe { run(handle, call, info) }
}

fn call<T: Field>(
    handle: &Handle,
    elimination: Elimination,
    [dl, d, du]: [Vectors<T>; 3],
    x: VectorsMut<T>,
) -> Result<Gtsv> {
    for (name, diagonal) in [("dl", &dl), ("d", &d), ("du", &du)] {
        same("rows", (name, diagonal.length()), ("x", x.length()))?;
    }
    let count = same_count([("x", x.members()), ("dl", dl.members()), ("d", d.members()), ("du", du.members())])?;
    Ok(Gtsv {
        precision: T::PRECISION,
        alg: elimination as i32,
        m: x.length() as i64,
        dl: dl.raw_on(handle, "dl")?,
        d: d.raw_on(handle, "d")?,
        du: du.raw_on(handle, "du")?,
        x: x.raw_on(handle, "x")?,
        count: count as i64,
        caller: GtsvCaller::Rust { info: Address::NULL },
    })
}

/// # Safety
/// As for [`Handle::run`], with an `i32` at `info` for each system.
unsafe fn run(handle: &Handle, call: Gtsv, info: Address) -> Result<()> {
    // SAFETY: the caller's promise is the same.
    unsafe { handle.run(&Gtsv { caller: GtsvCaller::Rust { info }, ..call }) }
}
