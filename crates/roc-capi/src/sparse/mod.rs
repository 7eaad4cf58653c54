//! rocSPARSE.

mod bsr;
mod enums;
mod handle;
mod objects;

pub use enums::*;

use crate::door::Function;

pub const FUNCTIONS: &[&[Function]] = &[handle::FUNCTIONS, objects::FUNCTIONS, bsr::ROUTINES];
