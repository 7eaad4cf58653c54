//! The general matrix product.

use hip_common::call::{Call, Inspection, Scratch, Work};
use hip_common::logging::{Description, Library, Value};
use hip_common::prelude::*;
use hip_common::raw::{Choice, RawCoefficient, RawMatrices, at_least, same, same_count};

use super::op::{Op, oriented};
use super::scalars::Update;
use crate::numerics::{Operand, Scans};
use crate::work::{Input, Members, Part, Product};

/// `C ← α A B + β C` for each member.
///
/// For `Aᵀ` pass `a.transposed()`, and for `Aᴴ` [`adjoint(a)`](crate::adjoint). When `β` is zero the old `C` is not
/// read, and when `α` is zero neither are `A` and `B`.
///
/// ```
/// # use rocblas_rs::{gemm, prelude::*};
/// # let handle = Handle::new()?;
/// let a = handle.upload(&[1.0, 2.0, 3.0, 4.0])?;
/// let b = handle.upload(&[1.0, 0.0, /* and */ 1.0, 1.0])?;
/// let mut c = handle.zeros::<f64>(4)?;
/// gemm(&handle, 1.0, a.matrices(2, 2)?.shared(2)?, b.matrices(2, 1)?, 0.0, c.matrices_mut(2, 1)?)?;
/// assert_eq!(c.download()?, [1.0, 2.0, /* and */ 4.0, 6.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If the shapes or the numbers of members do not agree, or an operand is another handle's.
pub fn gemm<'a, T: Field>(
    handle: &Handle,
    alpha: impl Into<Coefficient<'a, T>>,
    a: impl Into<Op<'a, T>>,
    b: impl Into<Op<'a, T>>,
    beta: impl Into<Coefficient<'a, T>>,
    c: MatricesMut<T>,
) -> Result<()> {
    let (a, b) = (a.into(), b.into());
    let call = Gemm {
        precision: T::PRECISION,
        trans_a: a.operation.into(),
        trans_b: b.operation.into(),
        m: same("rows", ("A", a.shape().0), ("C", c.rows()))? as i64,
        n: same("columns", ("B", b.shape().1), ("C", c.columns()))? as i64,
        k: same("elements", ("a row of A", a.shape().1), ("a column of B", b.shape().0))? as i64,
        alpha: alpha.into().raw_on(handle, "alpha")?,
        a: a.stored.raw_on(handle, "A")?,
        b: b.stored.raw_on(handle, "B")?,
        beta: beta.into().raw_on(handle, "beta")?,
        c: c.raw_on(handle, "C")?,
        count: same_count([("A", a.stored.members()), ("B", b.stored.members()), ("C", c.members())])? as i64,
    };
    // SAFETY: the views vouch for their memory on this handle.
    unsafe { handle.run(&call) }
}

/// A call of `gemm`: `C ← α op(A) op(B) + β C`.
#[derive(Clone, Copy, Debug)]
pub struct Gemm {
    /// One of the four of [`Field`].
    pub precision: Precision,
    /// What `op(A)` is.
    pub trans_a: Choice<Operation>,
    /// What `op(B)` is.
    pub trans_b: Choice<Operation>,
    /// The rows of `C`.
    pub m: i64,
    /// The columns of `C`.
    pub n: i64,
    /// The columns of `op(A)`, and the rows of `op(B)`.
    pub k: i64,
    /// Scales the product.
    pub alpha: RawCoefficient,
    /// The left factors.
    pub a: RawMatrices,
    /// The right factors.
    pub b: RawMatrices,
    /// Scales the old `C`.
    pub beta: RawCoefficient,
    /// The results.
    pub c: RawMatrices,
    /// The members of the batch.
    pub count: i64,
}

impl Gemm {
    fn operations(&self) -> Result<(Operation, Operation)> {
        Ok((self.trans_a.get("transA")?, self.trans_b.get("transB")?))
    }

    /// The work, which means something only once the sizes are checked.
    fn product(&self) -> Result<Product> {
        let (trans_a, trans_b) = self.operations()?;
        Ok(Product {
            members: Members::all(self.precision, self.count as usize),
            m: self.m as usize,
            n: self.n as usize,
            k: self.k as usize,
            alpha: self.alpha,
            a: Input::of(trans_a, self.a),
            b: Input::of(trans_b, self.b),
            beta: self.beta,
            c: self.c,
            part: Part::Whole,
        })
    }
}

impl Call for Gemm {
    fn describe(&self) -> Option<Description> {
        let description = Description::new(Library::Blas, "gemm", self.precision)
            .option("--transposeA", "transA", self.trans_a)
            .option("--transposeB", "transB", self.trans_b)
            .size("M", self.m)
            .size("N", self.n)
            .size("K", self.k)
            .scalar("alpha", self.alpha)
            .key("alpha", Value::Class(self.alpha, self.precision))
            .matrices("a", self.a)
            .matrices("b", self.b)
            .scalar("beta", self.beta)
            .key("beta", Value::Class(self.beta, self.precision))
            .matrices("c", self.c);
        Some(description.count("batch_count", self.count))
    }

    fn workspace(&self, handle: &Handle) -> Result<usize> {
        Ok(self.product().map_or(0, |product| product.workspace(handle)))
    }

    unsafe fn check(&self, handle: &Handle) -> Result<Work> {
        let Self { precision, m, n, k, alpha, a, b, beta, c, count, .. } = *self;
        let (trans_a, trans_b) = self.operations()?;
        for (argument, size) in [("m", m), ("n", n), ("k", k), ("batch_count", count)] {
            at_least(argument, size, 0)?;
        }
        let (a_stored, b_stored) = (oriented(trans_a, m, k), oriented(trans_b, k, n));
        a.check_ld("lda", a_stored.0, a_stored.1)?;
        b.check_ld("ldb", b_stored.0, b_stored.1)?;
        c.check_ld("ldc", m, n)?;
        if m == 0 || n == 0 || count == 0 {
            return Ok(Work::Nothing);
        }
        // SAFETY: the caller vouches for the scalars.
        unsafe { Update { precision, k, alpha, beta, inputs: &[("A", a), ("B", b)], c }.check(handle) }
    }

    unsafe fn execute(&self, handle: &Handle, scratch: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.product()?.run_on(handle, scratch) }
    }

    unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        let (trans_a, trans_b) = self.operations()?;
        let a = Operand::matrices("A", self.a, oriented(trans_a, self.m, self.k));
        let b = Operand::matrices("B", self.b, oriented(trans_b, self.k, self.n));
        let c = Operand::matrices("C", self.c, (self.m, self.n));
        // SAFETY: the caller vouches for the operands.
        unsafe { Scans::new(inspection, self.precision, self.count).around(&[a, b, c], &[c]) }
    }
}
