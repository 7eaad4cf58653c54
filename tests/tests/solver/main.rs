//! rocsolver-rs on every device.

mod cholesky;
