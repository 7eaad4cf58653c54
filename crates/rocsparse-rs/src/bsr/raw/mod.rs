//! The unchecked block-sparse calls, and the objects that rocSPARSE passes with them.

mod bsrsm;
mod csr2bsr;
mod descriptor;
mod info;

pub use bsrsm::{AnalysisPolicy, Bsrsm, BsrsmSolve, BsrsmStage, SolveMemory, SolvePolicy};
pub use csr2bsr::{Csr2Bsr, Csr2BsrStage};
pub use descriptor::{Descriptor, MatrixType, StorageMode};
pub use info::{BsrsmClear, BsrsmZeroPivot, IntegerOutput, MatrixInfo};

use hip_common::{Error, Result};

/// An object that C passes by pointer.
fn required<'a, T>(object: Option<&'a T>, argument: &'static str) -> Result<&'a T> {
    object.ok_or(Error::NullPointer { argument })
}
