//! Batched tridiagonal and block-sparse solvers for AMD and NVIDIA GPUs and the CPU, after AMD's rocSPARSE.
//!
//! ```
//! use rocsparse_rs::{Elimination, gtsv, prelude::*};
//!
//! let handle = Handle::new()?;
//! let (beside, diagonal) = (handle.upload(&[-1.0; 3])?, handle.upload(&[2.0; 3])?);
//! let mut x = handle.upload(&[0.0, 0.0, 4.0])?;
//! gtsv(&handle, Elimination::Qr, beside.vector(), diagonal.vector(), beside.vector(), x.vector_mut())?.check()?;
//! # let found: Vec<f64> = x.download()?;
//! # assert!(found.iter().zip([1.0, 2.0, 3.0]).all(|(x, exact)| (x - exact).abs() < 1e-14));
//! println!("{:?}", x.download()?); // 1, 2, 3
//! # Ok::<(), Error>(())
//! ```
//!
//! | For | Use |
//! |---|---|
//! | Tridiagonal systems | [`gtsv`](gtsv()) |
//! | Making a [`BsrMatrix`] | [`csr2bsr`], [`BsrMatrix::new`] |
//! | Triangular solves with it | [`bsrsm_analysis`], [`bsrsm`], [`bsrsm_in_place`] |
//! | Incomplete LU and products | [`bsrilu0`], [`bsrmv`] |
//!
//! A [`Handle`] picks the device and makes [`Buffer`]s, and a [`Layout`] says how a batch lies in one. The features
//! `ndarray`, `faer` and `nalgebra` give views of those crates' arrays. `matrix-market` adds a reader of
//! sparse matrix files.

pub mod raw;

mod bsr;
mod gtsv;
#[cfg(feature = "matrix-market")]
mod matrix_market;

pub use bsr::{BlockLayout, BsrMatrix, IndexBase, Padding, Pattern, Pivots, Plan};
pub use bsr::{bsrilu0, bsrmv, bsrsm, bsrsm_analysis, bsrsm_in_place, csr2bsr};
pub use gtsv::{Elimination, gtsv, gtsv_with_info};
use hip_common::gpu::{Target, Variant};
pub use hip_common::prelude::{self, *};
#[cfg(feature = "matrix-market")]
pub use matrix_market::MatrixMarket;

/// Variants that between them use every line of this crate's kernels.
#[doc(hidden)]
pub fn sample_kernels(target: &Target) -> Vec<Variant> {
    [bsr::sample_kernels(target), gtsv::sample_kernels()].concat()
}
