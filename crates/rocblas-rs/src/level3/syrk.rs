//! A matrix times its own transpose, or adjoint.

use hip_common::call::{Call, Inspection, Scratch, Work};
use hip_common::logging::{Description, Library};
use hip_common::prelude::*;
use hip_common::raw::{Choice, RawCoefficient, RawMatrices, at_least, same, same_count};

use super::op::{Op, oriented};
use super::scalars::Update;
use crate::numerics::{Operand, Scans};
use crate::work::{Input, Members, Part, Product};

/// `C ← α A Aᵀ + β C` in one triangle of each `C`. The other triangle is neither read nor written.
///
/// For `Aᵀ A` pass `a.transposed()`. When `β` is zero the old `C` is not read, and when `α` is zero `A` is not.
///
/// ```
/// # use rocblas_rs::{prelude::*, syrk};
/// # let handle = Handle::new()?;
/// let a = handle.upload(&[2.0, 3.0])?;
/// let mut c = handle.zeros::<f64>(4)?;
/// syrk(&handle, Lower, 1.0, a.matrices(2, 1)?, 0.0, c.matrices_mut(2, 2)?)?;
/// assert_eq!(c.download()?, [4.0, 6.0, 0.0, 9.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If `C` is not square, `A` differs from it in rows or members or is a complex [`adjoint`](crate::adjoint), or an
/// operand is another handle's.
pub fn syrk<'a, T: Field>(
    handle: &Handle,
    triangle: Triangle,
    alpha: impl Into<Coefficient<'a, T>>,
    a: impl Into<Op<'a, T>>,
    beta: impl Into<Coefficient<'a, T>>,
    c: MatricesMut<T>,
) -> Result<()> {
    update(handle, Symmetry::Symmetric, triangle, [alpha.into(), beta.into()], a.into(), c)
}

/// `C ← α A Aᴴ + β C` with real `α` and `β`, as in [`syrk`], which it is for real matrices.
///
/// For `Aᴴ A` pass [`adjoint(a)`](crate::adjoint). The diagonal becomes real, unless `β` is one and nothing is added.
///
/// ```
/// # use rocblas_rs::{adjoint, herk, prelude::*};
/// # let handle = Handle::new()?;
/// let a = handle.upload(&[Complex64::new(3.0, 4.0), Complex64::I])?;
/// let mut c = handle.zeros::<Complex64>(1)?;
/// herk(&handle, Upper, 1.0, adjoint(a.matrices(2, 1)?), 0.0, c.matrices_mut(1, 1)?)?;
/// assert_eq!(c.download()?, [Complex64::from(26.0)]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// As for [`syrk`], except that the operation which complex matrices cannot have is [`Operation::Transpose`].
pub fn herk<'a, T: Field>(
    handle: &Handle,
    triangle: Triangle,
    alpha: impl Into<Coefficient<'a, T::Real>>,
    a: impl Into<Op<'a, T>>,
    beta: impl Into<Coefficient<'a, T::Real>>,
    c: MatricesMut<T>,
) -> Result<()> {
    let symmetry = if T::PRECISION.is_complex() { Symmetry::Hermitian } else { Symmetry::Symmetric };
    update(handle, symmetry, triangle, [alpha.into(), beta.into()], a.into(), c)
}

fn update<T: Field, S: Scalar>(
    handle: &Handle,
    symmetry: Symmetry,
    triangle: Triangle,
    [alpha, beta]: [Coefficient<S>; 2],
    a: Op<T>,
    c: MatricesMut<T>,
) -> Result<()> {
    let call = Syrk {
        symmetry,
        precision: T::PRECISION,
        uplo: triangle.into(),
        trans_a: a.operation.into(),
        n: same("rows", ("A", a.shape().0), ("C", c.square("C")?))? as i64,
        k: a.shape().1 as i64,
        alpha: alpha.raw_on(handle, "alpha")?,
        a: a.stored.raw_on(handle, "A")?,
        beta: beta.raw_on(handle, "beta")?,
        c: c.raw_on(handle, "C")?,
        count: same_count([("A", a.stored.members()), ("C", c.members())])? as i64,
    };
    // SAFETY: the views vouch for their memory on this handle.
    unsafe { handle.run(&call) }
}

/// Which of the two routines a [`Syrk`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// `syrk`
    Symmetric,
    /// `herk`, whose matrices are complex and whose scalars are real.
    Hermitian,
}

/// A call of `syrk` or `herk`: `C ← α op(A) op(A)ᵀ + β C`, or the same with `ᴴ`.
#[derive(Clone, Copy, Debug)]
pub struct Syrk {
    /// The routine.
    pub symmetry: Symmetry,
    /// That of the matrices: one of the four of [`Field`].
    pub precision: Precision,
    /// The part of `C` that is used.
    pub uplo: Choice<Triangle>,
    /// What `op(A)` is.
    pub trans_a: Choice<Operation>,
    /// The order of `C`.
    pub n: i64,
    /// The columns of `op(A)`.
    pub k: i64,
    /// Scales the product.
    pub alpha: RawCoefficient,
    /// The factors.
    pub a: RawMatrices,
    /// Scales the old `C`.
    pub beta: RawCoefficient,
    /// The results.
    pub c: RawMatrices,
    /// The members of the batch.
    pub count: i64,
}

impl Syrk {
    fn options(&self) -> Result<(Triangle, Operation)> {
        let (triangle, operation) = (self.uplo.get("uplo")?, self.trans_a.get("transA")?);
        // The numbers are those of `rocblas_operation`.
        let (foreign, value) = match self.symmetry {
            Symmetry::Symmetric => (Operation::ConjugateTranspose, 113),
            Symmetry::Hermitian => (Operation::Transpose, 112),
        };
        if self.precision.is_complex() && operation == foreign {
            return Err(Error::InvalidValue { argument: "transA", value });
        }
        Ok((triangle, operation))
    }

    fn scalar_precision(&self) -> Precision {
        if self.symmetry == Symmetry::Hermitian { self.precision.real() } else { self.precision }
    }

    /// The work, which means something only once the sizes are checked.
    fn product(&self) -> Result<Product> {
        let (triangle, operation) = self.options()?;
        let a = Input::of(operation, self.a);
        let (b, part) = match self.symmetry {
            Symmetry::Symmetric => (a.transposed(), Part::Symmetric(triangle)),
            Symmetry::Hermitian => (a.adjoint(), Part::Hermitian(triangle)),
        };
        let Self { alpha, beta, c, .. } = *self;
        let (members, n, k) = (Members::all(self.precision, self.count as usize), self.n as usize, self.k as usize);
        Ok(Product { members, m: n, n, k, alpha, a, b, beta, c, part })
    }
}

impl Call for Syrk {
    fn describe(&self) -> Option<Description> {
        let routine = if self.symmetry == Symmetry::Hermitian { "herk" } else { "syrk" };
        let description = Description::new(Library::Blas, routine, self.precision)
            .option("--uplo", "uplo", self.uplo)
            .option("--transposeA", "transA", self.trans_a)
            .size("N", self.n)
            .size("K", self.k)
            .scalar_of(self.scalar_precision(), "alpha", self.alpha)
            .matrices("a", self.a)
            .scalar_of(self.scalar_precision(), "beta", self.beta)
            .matrices("c", self.c);
        Some(description.count("batch_count", self.count))
    }

    fn workspace(&self, handle: &Handle) -> Result<usize> {
        Ok(self.product().map_or(0, |product| product.workspace(handle)))
    }

    unsafe fn check(&self, handle: &Handle) -> Result<Work> {
        let Self { n, k, alpha, a, beta, c, count, .. } = *self;
        let (_, operation) = self.options()?;
        for (argument, size) in [("n", n), ("k", k), ("batch_count", count)] {
            at_least(argument, size, 0)?;
        }
        let (rows, columns) = oriented(operation, n, k);
        c.check_ld("ldc", n, n)?;
        a.check_ld("lda", rows, columns)?;
        if n == 0 || count == 0 {
            return Ok(Work::Nothing);
        }
        // SAFETY: the caller vouches for the scalars.
        unsafe { Update { precision: self.scalar_precision(), k, alpha, beta, inputs: &[("A", a)], c }.check(handle) }
    }

    unsafe fn execute(&self, handle: &Handle, scratch: Scratch<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the operands.
        unsafe { self.product()?.run_on(handle, scratch) }
    }

    unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        let (triangle, operation) = self.options()?;
        let a = Operand::matrices("A", self.a, oriented(operation, self.n, self.k));
        let c = Operand::triangles("C", self.c, self.n, triangle, Diagonal::NonUnit);
        // SAFETY: the caller vouches for the operands.
        unsafe { Scans::new(inspection, self.precision, self.count).around(&[a, c], &[c]) }
    }
}
