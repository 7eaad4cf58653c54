//! rocblas-rs on every device.

mod level1;
mod level3;
mod numerics;
