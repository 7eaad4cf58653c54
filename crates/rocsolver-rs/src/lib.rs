//! Batched Cholesky solvers for AMD and NVIDIA GPUs and the CPU, after AMD's rocSOLVER.
//!
//! ```
//! use rocsolver_rs::{posv, prelude::*};
//!
//! let handle = Handle::new()?;
//! let mut a = handle.upload(&[4.0, 2.0, 2.0, 10.0, /* and */ 1.0, 0.0, 0.0, 4.0])?;
//! let mut b = handle.upload(&[8.0, 22.0, /* and */ 3.0, 16.0])?;
//! posv(&handle, Lower, a.matrices_mut(2, 2)?, b.matrices_mut(2, 1)?)?.check()?;
//! # let x: Vec<f64> = b.download()?;
//! # assert!(x.iter().zip([1.0, 2.0, 3.0, 4.0]).all(|(x, exact)| (x - exact).abs() < 1e-14));
//! println!("{:?}", b.download()?); // 1, 2 and 3, 4
//! # Ok::<(), Error>(())
//! ```
//!
//! | For | Use |
//! |---|---|
//! | Factoring and solving at once | [`posv`] |
//! | Each step alone | [`potrf`], [`potrs`] |
//! | Inverses and determinants | [`potri`], [`log_determinant`] |
//!
//! A [`Handle`] picks the device and makes [`Buffer`]s, and a [`Layout`] says how a batch lies in one. The features
//! `ndarray`, `faer` and `nalgebra` give views of those crates' arrays.

pub mod raw;

mod blocked;
mod cholesky;
mod cpu;
mod determinant;
mod diagonal;
mod gpu;
mod inverse;
mod method;
mod problem;
mod steps;

pub use cholesky::{posv, posv_with_info, potrf, potrf_with_info, potri, potri_with_info, potrs};
pub use determinant::log_determinant;
#[doc(hidden)]
pub use gpu::sample_kernels;
pub use hip_common::logging::session as log_session;
pub use hip_common::prelude::{self, *};
/// The BLAS that this crate is built on.
pub use rocblas_rs as blas;
