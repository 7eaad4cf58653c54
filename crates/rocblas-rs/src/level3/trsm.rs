//! Triangular systems with many right sides.

use hip_common::call::{Call, Inspection, Scratch, Work};
use hip_common::logging::{Description, Library};
use hip_common::prelude::*;
use hip_common::raw::{Choice, RawCoefficient, RawMatrices, at_least, same, same_count};

use super::op::Op;
use super::scalars::known;
use crate::numerics::{Operand, Scans};
use crate::work::{Input, Members, Substitution};

/// Solves `A X = α B`, or on the right `X A = α B`, for each triangular `A`. `X` replaces `B`.
///
/// `triangle` is the part of the view that is read, before any [`adjoint`](crate::adjoint) is taken. A zero on the
/// diagonal is not reported: it gives infinities or NaN. When `α` is zero, so is `X`, whatever `A` and `B` hold.
///
/// ```
/// # use rocblas_rs::{prelude::*, trsm};
/// # let handle = Handle::new()?;
/// let l = handle.upload(&[2.0, 1.0, f64::NAN, 4.0])?;
/// let mut b = handle.upload(&[2.0, 9.0])?;
/// trsm(&handle, Side::Left, Lower, Diagonal::NonUnit, 1.0, l.matrices(2, 2)?, b.matrices_mut(2, 1)?)?;
/// assert_eq!(b.download()?, [1.0, 2.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If `A` is not square, `B` differs from it in size or members, or an operand is another handle's.
pub fn trsm<'a, T: Field>(
    handle: &Handle,
    side: Side,
    triangle: Triangle,
    diagonal: Diagonal,
    alpha: impl Into<Coefficient<'a, T>>,
    a: impl Into<Op<'a, T>>,
    b: MatricesMut<T>,
) -> Result<()> {
    let Op { operation, stored: a } = a.into();
    match side {
        Side::Left => same("rows", ("A", a.square("A")?), ("B", b.rows())),
        Side::Right => same("columns", ("A", a.square("A")?), ("B", b.columns())),
    }?;
    let call = Trsm {
        precision: T::PRECISION,
        side: side.into(),
        uplo: triangle.into(),
        trans_a: operation.into(),
        diag: diagonal.into(),
        m: b.rows() as i64,
        n: b.columns() as i64,
        alpha: alpha.into().raw_on(handle, "alpha")?,
        a: a.raw_on(handle, "A")?,
        b: b.raw_on(handle, "B")?,
        count: same_count([("A", a.members()), ("B", b.members())])? as i64,
    };
    // SAFETY: the views vouch for their memory on this handle.
    unsafe { handle.run(&call) }
}

/// A call of `trsm`: `op(A) X = α B` or `X op(A) = α B`.
#[derive(Clone, Copy, Debug)]
pub struct Trsm {
    /// One of the four of [`Field`].
    pub precision: Precision,
    /// Where `op(A)` stands.
    pub side: Choice<Side>,
    /// The part of `A` that is used.
    pub uplo: Choice<Triangle>,
    /// What `op(A)` is.
    pub trans_a: Choice<Operation>,
    /// Whether the diagonal of `A` is read.
    pub diag: Choice<Diagonal>,
    /// The rows of `B`.
    pub m: i64,
    /// The columns of `B`.
    pub n: i64,
    /// Scales the right sides.
    pub alpha: RawCoefficient,
    /// The triangular matrices.
    pub a: RawMatrices,
    /// The right sides, and then the solutions.
    pub b: RawMatrices,
    /// The members of the batch.
    pub count: i64,
}

impl Trsm {
    /// Checks the options and sizes, and gives the work, unless it is empty.
    fn substitution(&self) -> Result<Option<Substitution>> {
        let (side, stored) = (self.side.get("side")?, self.uplo.get("uplo")?);
        let (operation, diagonal) = (self.trans_a.get("transA")?, self.diag.get("diag")?);
        for (argument, size) in [("m", self.m), ("n", self.n), ("batch_count", self.count)] {
            at_least(argument, size, 0)?;
        }
        let a = Input::of(operation, self.a);
        let triangle = if operation == Operation::None { stored } else { stored.transposed() };
        // On the right, the system is op(A)ᵀ Xᵀ = α Bᵀ.
        let (order, sides, a, triangle, b) = match side {
            Side::Left => (self.m, self.n, a, triangle, self.b),
            Side::Right => (self.n, self.m, a.transposed(), triangle.transposed(), self.b.transposed()),
        };
        self.a.check_ld("lda", order, order)?;
        self.b.check_ld("ldb", self.m, self.n)?;

        let (members, order, sides) =
            (Members::all(self.precision, self.count as usize), order as usize, sides as usize);
        let work = Substitution { members, order, sides, alpha: self.alpha, a, triangle, diagonal, b };
        Ok((order > 0 && sides > 0 && self.count > 0).then_some(work))
    }
}

impl Call for Trsm {
    fn describe(&self) -> Option<Description> {
        let description = Description::new(Library::Blas, "trsm", self.precision)
            .option("--side", "side", self.side)
            .option("--uplo", "uplo", self.uplo)
            .option("--transposeA", "transA", self.trans_a)
            .option("--diag", "diag", self.diag)
            .size("m", self.m)
            .size("n", self.n)
            .scalar("alpha", self.alpha)
            .matrices("A", self.a)
            .matrices("B", self.b);
        Some(description.count("batch_count", self.count))
    }

    fn workspace(&self, handle: &Handle) -> Result<usize> {
        Ok(self.substitution()?.map_or(0, |work| Substitution::workspace(handle.backend(), &work.members, work.order)))
    }

    unsafe fn check(&self, handle: &Handle) -> Result<Work> {
        if self.substitution()?.is_none() {
            return Ok(Work::Nothing);
        }
        self.b.origin.address.require("B")?;
        // SAFETY: the caller vouches for the scalar.
        let alpha = unsafe { known(handle, ("alpha", self.alpha), self.precision, self.a.origin.address.is_null()) }?;
        if alpha != Some(Complex64::ZERO) {
            self.a.origin.address.require("A")?;
        }
        Ok(Work::Needed)
    }

    unsafe fn execute(&self, handle: &Handle, scratch: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        self.substitution()?.map_or(Ok(()), |work| unsafe { work.run(handle.backend(), scratch) })
    }

    unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        let order = if self.side.get("side")? == Side::Left { self.m } else { self.n };
        let a = Operand::triangles("A", self.a, order, self.uplo.get("uplo")?, self.diag.get("diag")?);
        let b = Operand::matrices("B", self.b, (self.m, self.n));
        // SAFETY: the caller vouches for the operands.
        unsafe { Scans::new(inspection, self.precision, self.count).around(&[a, b], &[b]) }
    }
}
