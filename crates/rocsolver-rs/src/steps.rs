//! The work of rocblas-rs, as the composed routines use it.

use hip_common::call::Scratch;
use hip_common::raw::RawMatrices;
use hip_common::{Handle, Operation, Result, Triangle};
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
        // SAFETY: the caller's promise is the same.
        unsafe { system.run(self.handle.backend(), self.scratch.clone()) }
    }

    /// `C ← α A Aᴴ + β C` in the lower triangle, for an `A` of `n` by `k`.
    ///
    /// # Safety
    /// As for [`Product::run`].
    pub unsafe fn herk(&self, alpha: f64, a: Input, (n, k): (usize, usize), beta: f64, c: RawMatrices) -> Result<()> {
        let (alpha, beta, part) = (constant(alpha), constant(beta), Part::Hermitian(Triangle::Lower));
        let product = Product { members: self.members, m: n, n, k, alpha, a, b: a.adjoint(), beta, c, part };
        // SAFETY: the caller's promise is the same.
        unsafe { product.run(self.handle.backend()) }
    }
}

/// The matrices as they are stored.
pub fn plain(matrices: RawMatrices) -> Input {
    Input::of(Operation::None, matrices)
}
