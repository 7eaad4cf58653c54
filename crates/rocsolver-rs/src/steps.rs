//! The work of rocblas-rs, as the composed routines use it and the nested trace shows it.

use hip_common::call::Scratch;
use hip_common::logging::{Description, Library};
use hip_common::raw::{Choice, RawMatrices};
use hip_common::{Handle, Operation, Order, Result, Side, Triangle};
use rocblas_rs::work::{Input, Members, Part, Product, Substitution, constant};

/// What the steps of one call share.
pub struct Steps<'a> {
    pub handle: &'a Handle,
    pub members: Members,
    /// Each step may use all of it.
    pub scratch: Scratch<'a>,
}

impl Steps<'_> {
    /// # Safety
    /// As for [`Substitution::run`].
    pub unsafe fn trsm(&self, system: &Substitution) -> Result<()> {
        let describe = || {
            // As the call on column-major matrices that does the same.
            let (side, seen, (m, n)) = match system.b.order {
                Order::ColumnMajor => (Side::Left, *system, (system.order, system.sides)),
                Order::RowMajor => (Side::Right, system.transposed(), (system.sides, system.order)),
            };
            let stage = self.stage("trsm").key("side", Choice::from(side));
            let stage = options(stage, seen.triangle, seen.a.matrices, seen.a).size("m", m as i64).size("n", n as i64);
            stage.matrices("A", system.a.matrices).matrices("B", system.b).count("batch_count", self.count())
        };
        // SAFETY: the caller's promise is the same.
        self.handle.log_stage(describe, || unsafe { system.run(self.handle.backend(), self.scratch.clone()) })
    }

    /// `C ← α A Aᴴ + β C` in the lower triangle, for an `A` of `n` by `k`.
    ///
    /// # Safety
    /// As for [`Product::run`].
    pub unsafe fn herk(&self, alpha: f64, a: Input, (n, k): (usize, usize), beta: f64, c: RawMatrices) -> Result<()> {
        let (alpha, beta, part) = (constant(alpha), constant(beta), Part::Hermitian(Triangle::Lower));
        let product = Product { members: self.members, m: n, n, k, alpha, a, b: a.adjoint(), beta, c, part };
        let describe = || {
            let stage = self.stage(if self.members.precision.is_complex() { "herk" } else { "syrk" });
            let stage = options(stage, Triangle::Lower, c, a).size("n", n as i64).size("k", k as i64);
            stage.matrices("A", a.matrices).matrices("C", c).count("batch_count", self.count())
        };
        // SAFETY: the caller's promise is the same.
        self.handle.log_stage(describe, || unsafe { product.run(self.handle.backend()) })
    }

    fn stage(&self, routine: &'static str) -> Description {
        Description::new(Library::Blas, routine, self.members.precision)
    }

    fn count(&self) -> i64 {
        self.members.count as i64
    }
}

/// Adds the stored triangle that is `triangle` of the view `triangular`, and the operation that gives `a`.
fn options(stage: Description, triangle: Triangle, triangular: RawMatrices, a: Input) -> Description {
    let uplo = if triangular.order == Order::ColumnMajor { triangle } else { triangle.transposed() };
    let operation = match a.matrices.order {
        Order::ColumnMajor => Operation::None,
        Order::RowMajor if a.conjugated => Operation::ConjugateTranspose,
        Order::RowMajor => Operation::Transpose,
    };
    stage.key("uplo", Choice::from(uplo)).key("trans", Choice::from(operation))
}

/// The matrices as they are stored.
pub fn plain(matrices: RawMatrices) -> Input {
    Input::of(Operation::None, matrices)
}
