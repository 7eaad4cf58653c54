//! The routines for positive definite matrices.

use hip_common::logging::Width;
use hip_common::raw::RawMatrices;
use rocsolver_rs::raw::{Cholesky, Info, Routine};

use crate::blas::Fill;
use crate::door::*;

routines! {
    const ROUTINES in rocsolver as this;

    /// Replaces one triangle of A with its Cholesky factor. info, always in device memory, gets an integer for each
    /// matrix: 0, or the first pivot, from 1, that is not positive and finite.
    #[precisions(s, d, c, z)]
    #[batched(batch_count)]
    #[twin(_64)]
    fn potrf(uplo: Fill, n: Int, A: Output, lda: Int [strideA], info: Infos) {
        let call = call(&this, Routine::Potrf, uplo, n, this.matrices(A, lda, strideA), batch_count);
        Cholesky { info: integers(&this, info), ..call }
    }

    /// Replaces B with the X of A X = B, given the factor that potrf left in A. A is only read.
    #[precisions(s, d, c, z)]
    #[batched(batch_count)]
    #[twin(_64)]
    fn potrs(uplo: Fill, n: Int, nrhs: Int, A: Output, lda: Int [strideA], B: Output, ldb: Int [strideB]) {
        let call = call(&this, Routine::Potrs, uplo, n, this.matrices(A, lda, strideA), batch_count);
        Cholesky { nrhs, b: this.matrices(B, ldb, strideB), ..call }
    }

    /// potrf and then potrs. A matrix whose info is not 0 keeps its B, and the others are solved.
    #[precisions(s, d, c, z)]
    #[batched(batch_count)]
    fn posv(uplo: Fill, n: Int, nrhs: Int, A: Output, lda: Int [strideA], B: Output, ldb: Int [strideB], info: Infos) {
        let call = call(&this, Routine::Posv, uplo, n, this.matrices(A, lda, strideA), batch_count);
        Cholesky { nrhs, b: this.matrices(B, ldb, strideB), info: integers(&this, info), ..call }
    }

    /// Replaces the factor that potrf left in A with that triangle of the inverse. info gets 0, or the first zero on
    /// the diagonal, from 1, of a factor that is then left as it is.
    #[precisions(s, d, c, z)]
    #[batched(batch_count)]
    fn potri(uplo: Fill, n: Int, A: Output, lda: Int [strideA], info: Infos) {
        let call = call(&this, Routine::Potri, uplo, n, this.matrices(A, lda, strideA), batch_count);
        Cholesky { info: integers(&this, info), ..call }
    }
}

fn call(variant: &Variant, routine: Routine, uplo: Fill, n: i64, a: RawMatrices, count: i64) -> Cholesky {
    Cholesky::new(routine, variant.precision, uplo.choice(), n, a, count)
}

fn integers(variant: &Variant, info: Infos) -> Info {
    Info { address: info.address(), wide: variant.width == Width::Wide }
}
