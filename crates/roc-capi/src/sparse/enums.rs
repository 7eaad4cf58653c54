//! The enums of rocSPARSE.

use hip_common::{Diagonal, Operation, Order, Triangle};
use rocsparse_rs::IndexBase;
use rocsparse_rs::raw::{AnalysisPolicy, MatrixType, SolvePolicy, StorageMode};

enumerations! {
    const ENUMS;

    /// What a function returns. Set ROC_RS_LOG=error to have the cause of each failure printed.
    enum Status = "rocsparse_status" {
        success = 0 "the call succeeded",
        invalid_handle = 1 "the handle is null",
        not_implemented = 2 "these options are not implemented",
        invalid_pointer = 3 "a pointer is null or otherwise unusable",
        invalid_size = 4 "a size is out of range",
        memory_error = 5 "memory could not be allocated",
        internal_error = 6 "the device, its driver or the library failed",
        invalid_value = 7 "an option or an index is out of range",
        arch_mismatch = 8 "the device's architecture is not supported",
        zero_pivot = 9 "the matrix has a zero pivot",
        not_initialized = 10 "a step that must come first is missing",
        type_mismatch = 11 "the types do not agree",
        requires_sorted_storage = 12 "the columns of each row must be sorted",
        thrown_exception = 13 "an exception was thrown",
        continue = 14 "no function returns this",
    }

    /// What op(A) is.
    enum Transposition = "rocsparse_operation" for Operation {
        none = 111 => None,
        transpose = 112 => Transpose,
        conjugate_transpose = 113 => ConjugateTranspose,
    }

    /// What row pointers and columns count from.
    enum Base = "rocsparse_index_base" for IndexBase { zero = 0 => Zero, one = 1 => One }

    /// What a matrix is declared to be. bsrsm takes only `general`.
    enum Kind = "rocsparse_matrix_type" for MatrixType {
        general = 0 => General,
        symmetric = 1 => Symmetric,
        hermitian = 2 => Hermitian,
        triangular = 3 => Triangular,
    }

    /// The triangle that is used, of the matrix as it is stored.
    enum Fill = "rocsparse_fill_mode" for Triangle { lower = 0 => Lower, upper = 1 => Upper }

    /// Whether the diagonal is read, or taken to be ones.
    enum DiagonalType = "rocsparse_diag_type" for Diagonal { non_unit = 0 => NonUnit, unit = 1 => Unit }

    /// Whether the columns of each row ascend, as every routine needs.
    enum Storage = "rocsparse_storage_mode" for StorageMode { sorted = 0 => Sorted, unsorted = 1 => Unsorted }

    /// The order of the entries within a block.
    enum Direction = "rocsparse_direction" for Order { row = 0 => RowMajor, column = 1 => ColumnMajor }

    /// Whether an analysis that the info object already has is kept, without comparing patterns, or made again.
    enum Analysis = "rocsparse_analysis_policy" for AnalysisPolicy { reuse = 0 => Reuse, force = 1 => Force }

    /// How to solve, of which there is one way.
    enum Solve = "rocsparse_solve_policy" for SolvePolicy { auto = 0 => Auto }

    /// The memory that scalar arguments and results are in. A handle starts with `host`.
    enum PointerMode = "rocsparse_pointer_mode" { host = 0, device = 1 }

    /// The bits of ROCSPARSE_LAYER.
    enum LayerMode = "rocsparse_layer_mode" { none = 0, log_trace = 1, log_bench = 2, log_debug = 4 }

    /// How tridiagonal systems are eliminated. The default is `qr`.
    enum GtsvAlgorithm = "rocsparse_gtsv_interleaved_alg" { default = 0, thomas = 1, lu = 2, qr = 3 }
}
