//! The routines on matrices.

use rocblas_rs::raw::{Gemm, Symmetry, Syrk, Trsm};

use super::{DiagonalType, Fill, Position, Transposition};
use crate::door::*;

routines! {
    const ROUTINES in rocblas as this;

    /// C = alpha op(A) op(B) + beta C, where C is m by n and op(A) is m by k. With beta = 0 the old C is not read.
    #[precisions(s, d, c, z)]
    #[batched(batch_count)]
    #[twin(_64)]
    fn gemm(
        transA: Transposition, transB: Transposition, m: Int, n: Int, k: Int, alpha: Scalar,
        A: Input, lda: Int [stride_a], B: Input, ldb: Int [stride_b], beta: Scalar, C: Output, ldc: Int [stride_c],
    ) {
        Gemm {
            precision: this.precision,
            trans_a: transA.choice(),
            trans_b: transB.choice(),
            m,
            n,
            k,
            alpha: this.scalar(alpha),
            a: this.matrices(A, lda, stride_a),
            b: this.matrices(B, ldb, stride_b),
            beta: this.scalar(beta),
            c: this.matrices(C, ldc, stride_c),
            count: batch_count,
        }
    }

    /// C = alpha op(A) op(A)^T + beta C in one triangle of C, where op(A) is n by k.
    #[precisions(s, d, c, z)]
    #[batched(batch_count)]
    #[twin(_64)]
    fn syrk(
        uplo: Fill, transA: Transposition, n: Int, k: Int,
        alpha: Scalar, A: Input, lda: Int [stride_a], beta: Scalar, C: Output, ldc: Int [stride_c],
    ) {
        let (a, c) = (this.matrices(A, lda, stride_a), this.matrices(C, ldc, stride_c));
        let (alpha, beta, symmetry) = (this.scalar(alpha), this.scalar(beta), Symmetry::Symmetric);
        let (precision, uplo, trans_a) = (this.precision, uplo.choice(), transA.choice());
        Syrk { symmetry, precision, uplo, trans_a, n, k, alpha, a, beta, c, count: batch_count }
    }

    /// C = alpha op(A) op(A)^H + beta C in one triangle of C, with real alpha and beta. The diagonal becomes real.
    #[precisions(c, z)]
    #[batched(batch_count)]
    #[twin(_64)]
    fn herk(
        uplo: Fill, transA: Transposition, n: Int, k: Int,
        alpha: RealScalar, A: Input, lda: Int [stride_a], beta: RealScalar, C: Output, ldc: Int [stride_c],
    ) {
        let (a, c) = (this.matrices(A, lda, stride_a), this.matrices(C, ldc, stride_c));
        let (alpha, beta, symmetry) = (this.real_scalar(alpha), this.real_scalar(beta), Symmetry::Hermitian);
        let (precision, uplo, trans_a) = (this.precision, uplo.choice(), transA.choice());
        Syrk { symmetry, precision, uplo, trans_a, n, k, alpha, a, beta, c, count: batch_count }
    }

    /// Replaces the m by n B with the X of op(A) X = alpha B, or of X op(A) = alpha B, for a triangular A.
    /// A zero on the diagonal is not reported.
    #[precisions(s, d, c, z)]
    #[batched(batch_count)]
    #[twin(_64)]
    fn trsm(
        side: Position, uplo: Fill, transA: Transposition, diag: DiagonalType, m: Int, n: Int,
        alpha: Scalar, A: Input, lda: Int [stride_a], B: Output, ldb: Int [stride_b],
    ) {
        Trsm {
            precision: this.precision,
            side: side.choice(),
            uplo: uplo.choice(),
            trans_a: transA.choice(),
            diag: diag.choice(),
            m,
            n,
            alpha: this.scalar(alpha),
            a: this.matrices(A, lda, stride_a),
            b: this.matrices(B, ldb, stride_b),
            count: batch_count,
        }
    }
}
