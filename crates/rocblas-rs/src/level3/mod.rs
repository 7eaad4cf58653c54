//! Routines on matrices: their safe doors, raw calls and checks. The mathematics is in [`crate::work`].

mod gemm;
mod op;
mod scalars;
mod syrk;
mod trsm;

pub use gemm::{Gemm, gemm};
pub use op::{Op, adjoint};
pub use scalars::known;
pub use syrk::{Symmetry, Syrk, herk, syrk};
pub use trsm::{Trsm, trsm};
