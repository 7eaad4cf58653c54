//! rocBLAS.

pub mod copies;
pub mod handle;

mod enums;
mod level1;
mod level3;
mod workspace;

pub use enums::*;

use crate::door::Function;

pub const FUNCTIONS: &[&[Function]] =
    &[handle::FUNCTIONS, copies::FUNCTIONS, workspace::FUNCTIONS, level1::ROUTINES, level3::ROUTINES];
