//! The unchecked calls that both the Rust functions and the C ABI build.

pub use crate::bsr::raw::*;
pub use crate::gtsv::raw::*;
