//! Checking a call on vectors against plain arithmetic in double precision.

use std::ops::Range;

use anyhow::Result;
use hip_common::prelude::{Complex64, Scalar};
use hip_common::with_scalar;
use rayon::prelude::*;

use super::{ROTATION_LENGTH, Routine, Trial};
use crate::measure::{Placement, worse};

/// The most elements of memory that one window of a member spans.
const WINDOW: usize = 4096;

impl Trial<'_> {
    /// Makes the call once, and gives its largest error in a sample of the batch.
    pub(super) fn error_of(&self, call: &dyn Fn() -> Result<()>) -> Result<f64> {
        let members = Placement::packed(self.problem.x.form, self.problem.count, 1).sample();
        if self.problem.routine.reduces() {
            call()?;
            return members.into_iter().try_fold(0.0, |error, member| Ok(worse(error, self.sum_error(member)?)));
        }
        let windows: Vec<_> =
            members.into_iter().flat_map(|member| self.windows().map(move |at| (member, at))).collect();
        let before: Vec<_> = windows.iter().map(|(member, at)| self.pairs(*member, at)).collect::<Result<_>>()?;
        call()?;
        let mut error = 0.0;
        for ((member, at), before) in windows.into_iter().zip(before) {
            let (size, actual) = (largest(before.iter().flatten()), self.pairs(member, &at)?);
            let expected = self.expected(member, at.len(), before)?;
            let size = size.max(largest(expected.iter().flatten())).max(f64::MIN_POSITIVE);
            for (expected, actual) in expected.iter().flatten().zip(actual.iter().flatten()) {
                let both_lost = !expected.is_finite() && !actual.is_finite();
                error = worse(error, if both_lost { 0.0 } else { (expected - actual).norm() / size });
            }
        }
        Ok(error)
    }

    /// The start of a member, its end and some part between; or all of it, if its elements build on each other.
    fn windows(&self) -> impl Iterator<Item = Range<usize>> {
        let (n, step) =
            (self.problem.n, self.problem.x.increment.unsigned_abs().max(self.problem.y.increment.unsigned_abs()));
        let length = if self.problem.accumulates() { n } else { WINDOW.div_ceil(step.max(1) as usize).min(n) };
        let mut starts = vec![0, fastrand::usize(..=n - length), n - length];
        starts.dedup();
        starts.into_iter().map(move |start| start..start + length).filter(|window| !window.is_empty())
    }

    fn pairs(&self, member: usize, window: &Range<usize>) -> Result<[Vec<Complex64>; 2]> {
        let y = if self.problem.routine.has_y() {
            self.y.read(self.bench, member, window.clone())?
        } else {
            vec![0.0.into()]
        };
        Ok([self.x.read(self.bench, member, window.clone())?, y])
    }

    fn expected(
        &self,
        member: usize,
        length: usize,
        [mut xs, mut ys]: [Vec<Complex64>; 2],
    ) -> Result<[Vec<Complex64>; 2]> {
        let (routine, alpha) = (self.problem.routine, self.problem.alpha);
        let h = if routine == Routine::Rotm {
            self.rotations.read(self.bench, member, 0..ROTATION_LENGTH)?
        } else {
            Vec::new()
        };
        let stored = |value| with_scalar!(self.problem.precision, T => T::narrow(value).widen());
        for index in 0..length {
            // A vector with an increment of zero has one element.
            let (i, j) = (index % xs.len(), index % ys.len());
            let (x, y) = (xs[i], ys[j]);
            let (x, y) = match routine {
                Routine::Axpy => (x, alpha * x + y),
                Routine::Rotm => (h[1] * x + h[3] * y, h[2] * x + h[4] * y),
                _ => (alpha * x, y),
            };
            (xs[i], ys[j]) = (stored(x), stored(y));
        }
        Ok([xs, ys])
    }

    /// The error of one member's result, relative to the sum of its terms' sizes.
    fn sum_error(&self, member: usize) -> Result<f64> {
        let (routine, x, y) =
            (self.problem.routine, &self.x, if self.problem.routine.has_y() { &self.y } else { &self.x });
        let precision = self.problem.precision;
        let terms = (0..self.problem.n).into_par_iter().with_min_len(WINDOW).map(|index| {
            let (x, y) = with_scalar!(precision, T => (x.original::<T>(member, index), y.original::<T>(member, index)));
            let term = if routine == Routine::Dot { x * y } else { x.conj() * y };
            (term, term.l1_norm())
        });
        let (sum, size) = terms.reduce(|| (Complex64::ZERO, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        let (expected, size) = if routine == Routine::Nrm2 { (size.sqrt().into(), size.sqrt()) } else { (sum, size) };
        let actual = self.results.read(self.bench, member, 0..1)?[0];
        Ok((actual - expected).norm() / size.max(f64::MIN_POSITIVE))
    }
}

fn largest<'a>(numbers: impl Iterator<Item = &'a Complex64>) -> f64 {
    numbers.map(|number| number.norm()).filter(|size| size.is_finite()).fold(0.0, f64::max)
}
