//! rocBLAS.

pub mod copies;
pub mod handle;

mod enums;
mod level3;
mod workspace;

pub use enums::*;

use crate::door::Function;

pub const FUNCTIONS: &[&[Function]] = &[handle::FUNCTIONS, copies::FUNCTIONS, workspace::FUNCTIONS, level3::ROUTINES];
