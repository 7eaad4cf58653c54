//! rocblas-rs on every device.

mod level3;
