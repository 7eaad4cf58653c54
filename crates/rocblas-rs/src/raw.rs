//! The unchecked calls that both the Rust functions and the C ABI build.

pub use crate::level1::{Axpy, Dot, Nrm2, Rotm, Rotmg, Scal};
pub use crate::level3::{Gemm, Symmetry, Syrk, Trsm};
pub use crate::reduction::RawResults;
