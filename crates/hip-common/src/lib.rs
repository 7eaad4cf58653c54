//! Devices, memory, views and run-time kernels for rocblas-rs, rocsolver-rs and rocsparse-rs.
