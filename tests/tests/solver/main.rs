//! rocsolver-rs on every device.

mod cholesky;
mod foreign;
mod inverse;
mod traces;
