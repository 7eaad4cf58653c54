//! A checked call, in the one form that the back ends know.

use hip_common::raw::RawMatrices;
use hip_common::{Precision, Triangle};
use rocblas_rs::work::{Members, Skip};

use crate::raw::{Cholesky, Info, Routine};

/// Work on the lower triangle of `a`. No size is zero, except `nrhs` where there is no `B`.
///
/// An upper triangle is the lower one of `Aᵀ`, which is `conj(A)`: its factor lands in place as `Uᵀ`, and solving
/// `conj(A) conj(X) = conj(B)` takes only a conjugation of the right sides on their way in and out.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub routine: Routine,
    pub precision: Precision,
    pub n: usize,
    pub nrhs: usize,
    pub count: usize,
    pub a: RawMatrices,
    pub b: RawMatrices,
    pub conjugate_b: bool,
    pub info: Info,
}

impl Problem {
    pub fn of(call: &Cholesky, triangle: Triangle) -> Self {
        let upper = triangle == Triangle::Upper;
        Self {
            routine: call.routine,
            precision: call.precision,
            n: call.n as usize,
            nrhs: if call.routine.solves() { call.nrhs as usize } else { 0 },
            count: call.count as usize,
            a: if upper { call.a.transposed() } else { call.a },
            b: call.b,
            conjugate_b: upper && call.precision.is_complex(),
            info: call.info,
        }
    }

    /// The members whose `info` is zero when a step runs: all of them, for a routine that has none.
    pub fn sound_members(&self) -> Members {
        let all = Members::all(self.precision, self.count);
        // Every device is little-endian, and a pivot's number fits the low half of a wide integer.
        let skip = Skip { flags: self.info.address, step: if self.info.wide { 2 } else { 1 } };
        if self.routine.reports() { Members { skip, ..all } } else { all }
    }
}
