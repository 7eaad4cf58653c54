//! rocSPARSE.

mod bsr;
mod enums;
mod gtsv;
mod handle;
mod objects;

pub use enums::*;

use crate::door::Function;

pub const FUNCTIONS: &[&[Function]] = &[handle::FUNCTIONS, objects::FUNCTIONS, gtsv::ROUTINES, bsr::ROUTINES];
