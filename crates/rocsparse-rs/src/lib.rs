//! Batched tridiagonal and block-sparse solvers for AMD and NVIDIA GPUs and the CPU.

mod bsr;
#[cfg(feature = "matrix-market")]
mod matrix_market;

pub use bsr::{BlockLayout, BsrMatrix, IndexBase, Padding, Pattern, Pivots, Plan};
pub use bsr::{bsrilu0, bsrmv, bsrsm, bsrsm_analysis, bsrsm_in_place, csr2bsr};
pub use hip_common::prelude::{self, *};
#[cfg(feature = "matrix-market")]
pub use matrix_market::MatrixMarket;

/// The unchecked calls that both the Rust functions and the C ABI build.
pub mod raw {
    pub use crate::bsr::raw::*;
}

/// Variants that between them use every line of this crate's kernels.
#[doc(hidden)]
pub fn sample_kernels(target: &hip_common::gpu::Target) -> Vec<hip_common::gpu::Variant> {
    bsr::sample_kernels(target)
}
