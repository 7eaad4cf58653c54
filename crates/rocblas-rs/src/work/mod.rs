//! The work of the level 3 routines alone: unchecked, unlogged and unscanned. `rocsolver-rs` is composed of it.

mod cpu;
mod dense;
mod gpu;
mod operands;
mod product;
mod substitution;
mod tiny;

pub use dense::{Dense, view, view_mut};
pub use gpu::panel_bytes;
pub(crate) use gpu::sample_kernels;
use hip_common::Complex64;
use hip_common::raw::RawCoefficient;
pub use operands::{Input, Members, Skip};
pub use product::{Part, Product};
pub use substitution::Substitution;

/// A scalar that the host knows.
pub const fn constant(value: f64) -> RawCoefficient {
    RawCoefficient::Value(Complex64::new(value, 0.0))
}

/// Splits `size`, which is more than `unit`, near its middle. The first part is a whole number of units.
pub fn halves(size: usize, unit: usize) -> (usize, usize) {
    let first = size.div_ceil(2).next_multiple_of(unit);
    (first, size - first)
}
