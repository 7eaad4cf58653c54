//! Block-sparse matrices: triangular solves, incomplete LU, products and conversion.

pub mod raw;

mod analysis;
mod calls;
mod convert;
mod cpu;
mod dependencies;
mod describe;
mod gpu;
mod matrix;
mod pattern;
mod plan;
mod problem;

pub use convert::Padding;
pub use gpu::sample_kernels;
pub use matrix::{BsrMatrix, bsrmv, csr2bsr};
pub use pattern::{BlockLayout, IndexBase, Pattern};
pub use plan::{Pivots, Plan, bsrilu0, bsrsm, bsrsm_analysis, bsrsm_in_place};

use hip_common::raw::{Form, Origin, same};
use hip_common::{Error, Result};

/// Refuses a view that is a batch, or that lies behind a table of pointers.
fn single(argument: &'static str, members: Option<usize>, origin: Origin) -> Result<()> {
    same("members", ("an operand of a sparse matrix", 1), (argument, members.unwrap_or(1)))?;
    match origin.form {
        Form::Pointers => Err(Error::Unsupported { what: format!("a table of pointers as {argument}") }),
        _ => Ok(()),
    }
}
