//! Cholesky on a GPU.

use hip_common::gpu::{Stream, Target, Variant};
use hip_common::{Error, Result};

use crate::problem::Problem;

pub unsafe fn run(_: &Stream, _: &Problem) -> Result<()> {
    Err(Error::Unsupported { what: "Cholesky on a GPU".into() })
}

/// Variants that between them use every line of this crate's kernels.
pub fn sample_kernels(_: &Target) -> Vec<Variant> {
    Vec::new()
}
