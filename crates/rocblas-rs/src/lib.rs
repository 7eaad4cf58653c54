//! Batched BLAS for AMD and NVIDIA GPUs and the CPU.

pub mod raw;
#[doc(hidden)]
pub mod work;

mod level3;

use hip_common::gpu::{Target, Variant};
pub use hip_common::prelude::{self, *};
pub use level3::{Op, adjoint, gemm, herk, syrk, trsm};

/// Variants that between them use every line of this crate's kernels.
#[doc(hidden)]
pub fn sample_kernels(target: &Target) -> Vec<Variant> {
    work::sample_kernels(target)
}
