//! A checked call, in the one form that the back ends know.

use hip_common::Precision;
use hip_common::raw::{Address, Origin, RawVectors};

use super::Elimination;

/// Both back ends scale each row to a largest entry of about 1, which pivoting needs where rows are out of scale.
/// Where that meets a tiny pivot, or it was a column that was out of scale, they solve the system as it was given.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub precision: Precision,
    pub elimination: Elimination,
    pub m: usize,
    pub count: usize,
    /// `dl`, `d`, `du` and `x`. Each origin is that of row 0, also where the increment is negative.
    pub operands: [RawVectors; 4],
    /// Null if no report is wanted.
    pub info: Address,
}

impl Problem {
    pub fn from_row_zero(vectors: RawVectors, m: i64) -> RawVectors {
        let offset = vectors.origin.offset.wrapping_add((1 - m).wrapping_mul(vectors.increment.min(0)));
        RawVectors { origin: Origin { offset, ..vectors.origin }, ..vectors }
    }

    pub fn is_empty(&self) -> bool {
        self.m == 0 || self.count == 0
    }

    pub fn x(&self) -> &RawVectors {
        &self.operands[3]
    }

    /// The smallest pivot that is trusted after scaling.
    ///
    /// It is above what rounding leaves of a zero, where it can be. But the serial solve that follows is slow on a GPU,
    /// so for long systems it must stay under the pivots of Poisson's equation, and those that chance makes small.
    pub fn least_pivot(&self) -> f64 {
        let m = self.m as f64;
        self.rounding().min(1.0 / (64.0 * m * m)).max(self.precision.epsilon().powi(2))
    }

    /// The same for the very last pivot, where Poisson's equation without boundary values shows that it is singular.
    /// Rotations would not leave an exact zero in any case.
    pub fn least_last_pivot(&self) -> f64 {
        match self.elimination {
            Elimination::Qr => self.least_pivot(),
            _ => self.rounding().min(1.0 / (16.0 * self.m as f64)),
        }
    }

    fn rounding(&self) -> f64 {
        8.0 * self.precision.epsilon() * (self.m as f64).sqrt()
    }
}
