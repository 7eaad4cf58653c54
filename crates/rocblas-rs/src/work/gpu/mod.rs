//! Products and substitutions on a GPU.

use hip_common::call::Scratch;
use hip_common::gpu::{Stream, Target, Variant};
use hip_common::{Error, Result};

use super::{Product, Substitution};

pub unsafe fn multiply(_: &Stream, _: &Product) -> Result<()> {
    Err(Error::Unsupported { what: "a matrix product on a GPU".into() })
}

pub fn substitution_workspace(_: &Target, _: usize) -> usize {
    0
}

pub unsafe fn substitute(_: &Stream, _: &Substitution, _: Scratch<'_>) -> Result<()> {
    Err(Error::Unsupported { what: "trsm on a GPU".into() })
}

pub fn sample_kernels(_: &Target) -> Vec<Variant> {
    Vec::new()
}
