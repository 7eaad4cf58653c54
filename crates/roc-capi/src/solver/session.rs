//! The logging session, which serves the whole process.

use hip_common::logging::session;

use crate::door::*;

functions! {
    const FUNCTIONS in rocsolver as this;

    /// Opens the session as ROCSOLVER_LAYER, ROCSOLVER_LEVELS and the ROCSOLVER_LOG_ paths say. Nothing is logged
    /// without one, and the other log functions give internal_error.
    fn log_begin() -> Outcome {
        Ok(session::begin()?)
    }

    /// Writes the profile, if that layer is on, and closes the session.
    fn log_end() -> Outcome {
        Ok(session::end()?)
    }

    /// Turns on exactly the layers in a mask of rocblas_layer_mode and rocblas_layer_mode_ex.
    fn log_set_layer_mode(layer_mode: u32) -> Outcome {
        Ok(session::set_layer_mode(layer_mode)?)
    }

    /// Shows nested stages this deep, which is at least 1.
    fn log_set_max_levels(max_levels: i32) -> Outcome {
        Ok(session::set_max_levels(max_levels)?)
    }

    /// Turns every layer off and shows one level.
    fn log_restore_defaults() -> Outcome {
        Ok(session::restore_defaults()?)
    }

    /// Writes the profile and goes on adding to it.
    fn log_write_profile() -> Outcome {
        Ok(session::write_profile()?)
    }

    /// Writes the profile and starts it again from nothing.
    fn log_flush_profile() -> Outcome {
        Ok(session::flush_profile()?)
    }
}
