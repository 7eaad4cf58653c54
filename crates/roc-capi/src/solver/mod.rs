//! rocSOLVER, whose handle, statuses and enums are those of rocBLAS.

mod aliases;
mod cholesky;
mod session;

use crate::door::Function;

pub const FUNCTIONS: &[&[Function]] = &[cholesky::ROUTINES, session::FUNCTIONS, aliases::FUNCTIONS];

enumerations! {
    const ENUMS;

    /// One more bit of ROCSOLVER_LAYER: it adds kernel launches to the trace and the profile.
    enum LayerModeEx = "rocblas_layer_mode_ex" { log_kernel = 16 }
}
