//! The enums of rocBLAS, which rocSOLVER uses too.

use hip_common::{Diagonal, Operation, Side, Triangle};

enumerations! {
    const ENUMS;

    /// What a function returns. Set ROC_RS_LOG=error to have the cause of each failure printed.
    enum Status = "rocblas_status" {
        success = 0,
        invalid_handle = 1,
        not_implemented = 2,
        invalid_pointer = 3,
        invalid_size = 4,
        memory_error = 5,
        internal_error = 6,
        perf_degraded = 7,
        size_query_mismatch = 8,
        size_increased = 9,
        size_unchanged = 10,
        invalid_value = 11,
        continue = 12,
        check_numerics_fail = 13,
        excluded_from_build = 14,
        arch_mismatch = 15,
    }

    /// What op(A) is.
    enum Transposition = "rocblas_operation" for Operation {
        none = 111 => None,
        transpose = 112 => Transpose,
        conjugate_transpose = 113 => ConjugateTranspose,
    }

    /// The triangle that is used. No routine here takes `full`.
    enum Fill = "rocblas_fill" for Triangle { upper = 121 => Upper, lower = 122 => Lower, full = 123 }

    /// Whether a triangular matrix's diagonal is read, or taken to be ones.
    enum DiagonalType = "rocblas_diagonal" for Diagonal { non_unit = 131 => NonUnit, unit = 132 => Unit }

    /// The side from which a matrix multiplies. No routine here takes `both`.
    enum Position = "rocblas_side" for Side { left = 141 => Left, right = 142 => Right, both = 143 }

    /// The memory that scalar arguments and results are in. A handle starts with `host`.
    enum PointerMode = "rocblas_pointer_mode" { host = 0, device = 1 }

    /// It shows in logs, and changes no result: every call gives the same bits each time.
    enum AtomicsMode = "rocblas_atomics_mode" with "rocblas_atomics_" { not_allowed = 0, allowed = 1 }

    /// The bits of ROCBLAS_LAYER and ROCSOLVER_LAYER.
    enum LayerMode = "rocblas_layer_mode" { none = 0, log_trace = 1, log_bench = 2, log_profile = 4, log_internal = 8 }

    /// The bits of ROCBLAS_CHECK_NUMERICS.
    enum CheckNumericsMode = "rocblas_check_numerics_mode" {
        no_check = 0, info = 1, warn = 2, fail = 4, only_nan_inf = 8,
    }

    /// The kinds of number. No function here takes one.
    enum Datatype = "rocblas_datatype" {
        f16_r = 150, f32_r = 151, f64_r = 152, f16_c = 153, f32_c = 154, f64_c = 155,
        i8_r = 160, u8_r = 161, i32_r = 162, u32_r = 163, i8_c = 164, u8_c = 165, i32_c = 166, u32_c = 167,
        bf16_r = 168, bf16_c = 169, invalid = 255,
    }
}
