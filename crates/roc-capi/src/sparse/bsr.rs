//! Block-sparse triangular solves, and the conversion that makes their matrices.

use rocsparse_rs::raw::{
    Bsrsm, BsrsmClear, BsrsmSolve, BsrsmStage, BsrsmZeroPivot, Csr2Bsr, Csr2BsrStage, Descriptor, IntegerOutput,
    MatrixInfo, SolveMemory,
};

use super::{Analysis, Direction, Solve, Transposition};
use crate::door::*;

routines! {
    const ROUTINES in rocsparse as this;

    /// The bytes of temp_buffer that the analysis and the solve need. Its contents need not last between calls.
    #[precisions(s, d, c, z)]
    fn bsrsm_buffer_size(
        dir: Direction, trans_A: Transposition, trans_X: Transposition, mb: Int, nrhs: Int, nnzb: Int,
        descr: Option<&Descriptor>, bsr_val: Input, bsr_row_ptr: Indices, bsr_col_ind: Indices, block_dim: Int,
        info: Option<&MatrixInfo>, buffer_size: Out<'_, usize>,
    ) {
        let stage = BsrsmStage::BufferSize { buffer_size: buffer_size.address() };
        let matrix = (descr, bsr_val, bsr_row_ptr, bsr_col_ind);
        bsrsm(&this, (dir, trans_A, trans_X), [mb, nrhs, nnzb, block_dim], matrix, info, stage)
    }

    /// Validates the pattern and plans its solves, whose values may differ. It waits for the stream. Bad row pointers,
    /// and columns that are unsorted, repeated or out of range, give invalid_value.
    #[precisions(s, d, c, z)]
    fn bsrsm_analysis(
        dir: Direction, trans_A: Transposition, trans_X: Transposition, mb: Int, nrhs: Int, nnzb: Int,
        descr: Option<&Descriptor>, bsr_val: Input, bsr_row_ptr: Indices, bsr_col_ind: Indices, block_dim: Int,
        info: Option<&MatrixInfo>, analysis_policy: Analysis, solve_policy: Solve, temp_buffer: BytesOut,
    ) {
        let (analysis_policy, solve_policy) = (analysis_policy.choice(), solve_policy.choice());
        let stage = BsrsmStage::Analysis { analysis_policy, solve_policy, temp_buffer: temp_buffer.address() };
        let matrix = (descr, bsr_val, bsr_row_ptr, bsr_col_ind);
        bsrsm(&this, (dir, trans_A, trans_X), [mb, nrhs, nnzb, block_dim], matrix, info, stage)
    }

    /// Solves op(T) op(X) = alpha op(B), where T is the descriptor's triangle of A. X may be B. Without the analysis
    /// for this triangle and trans_A it gives not_initialized. Only rocsparse_bsrsm_zero_pivot tells of a zero pivot.
    #[precisions(s, d, c, z)]
    fn bsrsm_solve(
        dir: Direction, trans_A: Transposition, trans_X: Transposition, mb: Int, nrhs: Int, nnzb: Int, alpha: Scalar,
        descr: Option<&Descriptor>, bsr_val: Input, bsr_row_ptr: Indices, bsr_col_ind: Indices, block_dim: Int,
        info: Option<&MatrixInfo>, B: Input, ldb: Int, X: Output, ldx: Int, solve_policy: Solve, temp_buffer: BytesOut,
    ) {
        let (alpha, b, x, solve_policy) = (this.scalar(alpha), B.address(), X.address(), solve_policy.choice());
        let memory = SolveMemory::TempBuffer(temp_buffer.address());
        let stage = BsrsmStage::Solve(BsrsmSolve { alpha, b, ldb, x, ldx, solve_policy, memory });
        let matrix = (descr, bsr_val, bsr_row_ptr, bsr_col_ind);
        bsrsm(&this, (dir, trans_A, trans_X), [mb, nrhs, nnzb, block_dim], matrix, info, stage)
    }

    /// Waits, and gives -1, or with the status zero_pivot the first block row, from the index base, in which the last
    /// analysis or solve found no diagonal block or a zero on the diagonal. position follows the pointer mode.
    fn bsrsm_zero_pivot(info: Option<&MatrixInfo>, position: IndicesOut) {
        BsrsmZeroPivot { info, position: IntegerOutput { address: position.address(), on_device: this.on_device } }
    }

    /// Forgets all four analyses and the zero pivot.
    fn bsrsm_clear(info: Option<&MatrixInfo>) {
        BsrsmClear { info }
    }

    /// Writes the ceil(m / block_dim) + 1 block row pointers of a CSR matrix, and the number of its blocks, which
    /// follows the pointer mode. It waits for the stream.
    fn csr2bsr_nnz(
        dir: Direction, m: Int, n: Int, csr_descr: Option<&Descriptor>, csr_row_ptr: Indices, csr_col_ind: Indices,
        block_dim: Int, bsr_descr: Option<&Descriptor>, bsr_row_ptr: IndicesOut, bsr_nnz: IndicesOut,
    ) {
        let bsr_nnz = IntegerOutput { address: bsr_nnz.address(), on_device: this.on_device };
        let stage = Csr2BsrStage::Count { bsr_nnz };
        conversion(dir, [m, n, block_dim], (csr_descr, csr_row_ptr, csr_col_ind), (bsr_descr, bsr_row_ptr), stage)
    }

    /// Given those row pointers, writes the blocks, padded with zeros, and their columns. It waits for the stream.
    #[precisions(s, d, c, z)]
    fn csr2bsr(
        dir: Direction, m: Int, n: Int, csr_descr: Option<&Descriptor>, csr_val: Input, csr_row_ptr: Indices,
        csr_col_ind: Indices, block_dim: Int, bsr_descr: Option<&Descriptor>, bsr_val: Output, bsr_row_ptr: IndicesOut,
        bsr_col_ind: IndicesOut,
    ) {
        let (csr_val, bsr_val, bsr_col_ind) = (csr_val.address(), bsr_val.address(), bsr_col_ind.address());
        let stage = Csr2BsrStage::Fill { precision: this.precision, csr_val, bsr_val, bsr_col_ind };
        conversion(dir, [m, n, block_dim], (csr_descr, csr_row_ptr, csr_col_ind), (bsr_descr, bsr_row_ptr), stage)
    }
}

fn bsrsm<'a>(
    variant: &Variant,
    (dir, trans_a, trans_x): (Direction, Transposition, Transposition),
    [mb, nrhs, nnzb, block_dim]: [i64; 4],
    (descr, values, offsets, columns): (Option<&'a Descriptor>, Input, Indices, Indices),
    info: Option<&'a MatrixInfo>,
    stage: BsrsmStage<'a>,
) -> Bsrsm<'a> {
    let (precision, dir, trans_a, trans_x) = (variant.precision, dir.choice(), trans_a.choice(), trans_x.choice());
    let (bsr_val, bsr_row_ptr, bsr_col_ind) = (values.address(), offsets.address(), columns.address());
    Bsrsm {
        precision,
        dir,
        trans_a,
        trans_x,
        mb,
        nrhs,
        nnzb,
        descr,
        bsr_val,
        bsr_row_ptr,
        bsr_col_ind,
        block_dim,
        info,
        stage,
    }
}

fn conversion<'a>(
    dir: Direction,
    [m, n, block_dim]: [i64; 3],
    (csr_descr, offsets, columns): (Option<&'a Descriptor>, Indices, Indices),
    (bsr_descr, block_offsets): (Option<&'a Descriptor>, IndicesOut),
    stage: Csr2BsrStage,
) -> Csr2Bsr<'a> {
    let (csr_row_ptr, csr_col_ind, bsr_row_ptr) = (offsets.address(), columns.address(), block_offsets.address());
    Csr2Bsr { dir: dir.choice(), m, n, csr_descr, csr_row_ptr, csr_col_ind, block_dim, bsr_descr, bsr_row_ptr, stage }
}
