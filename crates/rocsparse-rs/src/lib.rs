//! Batched tridiagonal and block-sparse solvers for AMD and NVIDIA GPUs and the CPU.
