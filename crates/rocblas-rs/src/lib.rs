//! Batched BLAS for AMD and NVIDIA GPUs and the CPU, after AMD's rocBLAS.
//!
//! ```
//! use rocblas_rs::{axpy, prelude::*};
//!
//! let handle = Handle::new()?;
//! let x = handle.upload(&[1.0, 2.0, /* and */ 3.0, 4.0])?;
//! let mut y = handle.upload(&[10.0, 20.0, /* and */ 30.0, 40.0])?;
//! axpy(&handle, 2.0, x.vectors(2)?, y.vectors_mut(2)?)?;
//! assert_eq!(y.download()?, [12.0, 24.0, /* and */ 36.0, 48.0]);
//! # Ok::<(), Error>(())
//! ```
//!
//! | For | Use |
//! |---|---|
//! | Updates of vectors | [`axpy`], [`scal`], [`rotm`], [`rotmg`] |
//! | Sums | [`dot`], [`dotc`], [`nrm2`] |
//! | Matrix products | [`gemm`], [`syrk`], [`herk`] |
//! | Triangular solves | [`trsm`] |
//!
//! A [`Handle`] picks the device and makes [`Buffer`]s, and a [`Layout`] says how a batch lies in one. The features
//! `ndarray`, `faer` and `nalgebra` give views of those crates' arrays.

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
