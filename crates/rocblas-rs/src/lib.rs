//! Batched BLAS for AMD and NVIDIA GPUs and the CPU.

pub mod raw;
#[doc(hidden)]
pub mod work;

mod level1;
mod level3;
mod numerics;
mod pieces;
mod reduction;
mod update;

use hip_common::gpu::{Target, Variant};
pub use hip_common::prelude::{self, *};
pub use level1::{Rotations, axpy, dot, dotc, nrm2, rotm, rotmg, scal};
pub use level3::{Op, adjoint, gemm, herk, syrk, trsm};
pub use reduction::Results;

/// Variants that between them use every line of this crate's kernels.
#[doc(hidden)]
pub fn sample_kernels(target: &Target) -> Vec<Variant> {
    let on_vectors =
        [update::sample_kernels, reduction::sample_kernels, level1::sample_kernels, numerics::sample_kernels];
    on_vectors.iter().flat_map(|samples| samples()).chain(work::sample_kernels(target)).collect()
}
