//! rotmg: a batch of rotations, checked by what they do to their own vectors.

use anyhow::Result;
use hip_common::Precision;
use rocblas_rs::raw::Rotmg;

use super::strip::Strip;
use super::{ROTATION_LENGTH, Steps};
use crate::measure::{Bench, Measurement, Noise, Placement, Timing, worse};

/// `steps` are those of `d1`, `d2`, `x1`, `y1` and `param`.
pub fn measure(bench: &Bench, precision: Precision, count: usize, steps: [Steps; 5]) -> Result<Measurement> {
    let strip = |at: usize, length| {
        let noise = Noise::fresh();
        Strip::of(bench, precision, (length, count), steps[at], &|member, _| 1.5 + noise.at::<f64>(member))
    };
    let strips = [strip(0, 1)?, strip(1, 1)?, strip(2, 1)?, strip(3, 1)?, strip(4, ROTATION_LENGTH)?];
    let [d1, d2, x1, y1, param] = strips.each_ref().map(|strip| strip.raw.origin);
    for (at, length) in [(0, 1), (1, 1), (2, 1), (4, ROTATION_LENGTH as i64)] {
        let stride = steps[at].stride(length as usize);
        anyhow::ensure!(count < 2 || stride.unsigned_abs() >= length as u64, "a stride of {stride} overlaps results");
    }
    let raw = Rotmg { precision, d1, d2, x1, y1, param, on_host: false, count: count as i64 };
    // SAFETY: the strips are this handle's memory, and the results do not overlap.
    let call = || Ok(unsafe { bench.handle.run(&raw) }?);

    let members = Placement::packed(d1.form, count, 1).sample();
    let read = |member| -> Result<Vec<f64>> {
        let lengths = [1, 1, 1, 1, ROTATION_LENGTH];
        let parts = strips.iter().zip(lengths).map(|(strip, length)| strip.read(bench, member, 0..length));
        Ok(parts.collect::<Result<Vec<_>>>()?.concat().iter().map(|number| number.re).collect())
    };
    let before = members.iter().map(|&member| read(member)).collect::<Result<Vec<_>>>()?;
    call()?;
    let mut error = 0.0;
    for (&member, before) in members.iter().zip(before) {
        error = worse(error, rotation_error(&before, &read(member)?));
    }
    let us = bench.time(&mut (), |()| Ok(()), |()| call())?;
    let bytes = strips.iter().zip([2, 2, 2, 1, 1]).map(|(strip, passes)| passes * strip.bytes() + strip.table_bytes());
    Ok(Measurement::new(Timing { us, error }, 16.0 * precision.epsilon(), bytes.sum()))
}

/// `H (x1, y1)` must be `(x1', 0)`, and have the same weighted length. Each list is `d1`, `d2`, `x1`, `y1` and `param`.
fn rotation_error(before: &[f64], after: &[f64]) -> f64 {
    let (&[d1, d2, x, y, ..], &[new_d1, _, new_x, _, flag, h11, h21, h12, h22]) = (before, after) else {
        return f64::NAN;
    };
    let (h11, h22) = if flag == 0.0 { (1.0, 1.0) } else { (h11, h22) };
    let (h21, h12) = if flag == 1.0 { (-1.0, 1.0) } else { (h21, h12) };
    let errors = [
        (h11 * x + h12 * y) / new_x - 1.0,
        (h21 * x + h22 * y) / (h21 * x),
        new_d1 * new_x * new_x / (d1 * x * x + d2 * y * y) - 1.0,
    ];
    errors.map(f64::abs).into_iter().fold(0.0, worse)
}
