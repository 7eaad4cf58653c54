//! Routines on vectors: their safe doors, raw calls and checks.

mod axpy;
mod dot;
mod nrm2;
mod rotm;
mod rotmg;
mod scal;

use std::ops::Deref;

pub use axpy::{Axpy, axpy};
pub use dot::{Dot, dot, dotc};
use hip_common::raw::{Origin, RawVectors, same, same_count};
use hip_common::{Batch, Error, Handle, Line, Result};
pub use nrm2::{Nrm2, nrm2};
pub use rotm::{Rotations, Rotm, rotm};
pub use rotmg::{Rotmg, rotmg, sample_kernels};
pub use scal::{Scal, scal};

/// The length and the number of members that `x` and `y` share.
#[inline]
fn same_extent<T>(
    x: &Batch<impl Deref<Target = [T]>, Line>,
    y: &Batch<impl Deref<Target = [T]>, Line>,
) -> Result<(i64, i64)> {
    let n = same("elements", ("x", x.length()), ("y", y.length()))?;
    Ok((n as i64, same_count([("x", x.members()), ("y", y.members())])? as i64))
}

/// Where each member starts, of an argument that must be `length` numbers in a row.
fn contiguous<T>(
    handle: &Handle,
    argument: &'static str,
    vectors: &Batch<impl Deref<Target = [T]>, Line>,
    length: usize,
) -> Result<Origin> {
    same("elements", (argument, vectors.length()), ("the routine's", length))?;
    match vectors.raw_on(handle, argument)? {
        RawVectors { origin, increment } if increment == 1 || length == 1 => Ok(origin),
        RawVectors { increment, .. } => {
            Err(Error::Unsupported { what: format!("an increment of {increment} in {argument}") })
        }
    }
}
