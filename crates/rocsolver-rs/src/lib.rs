//! Batched Cholesky solvers for AMD and NVIDIA GPUs and the CPU.
