//! The unchecked calls that both the Rust functions and the C ABI build.

pub use crate::level3::{Gemm, Symmetry, Syrk, Trsm};
