//! Batched BLAS for AMD and NVIDIA GPUs and the CPU.
