//! rocsolver-rs on every device.

mod cholesky;
mod inverse;
mod traces;
