//! Measuring one problem: its data, its timer, and the verdict on its answers.

mod bench;
mod grid;
mod noise;
mod operand;

use anyhow::{Context, Result, ensure};
pub use bench::{Bench, Effort};
pub use grid::{Grid, Spacing};
use hip_common::Precision;
pub use noise::Noise;
pub use operand::{Operand, Placement};

/// A named problem that can be measured.
pub struct Case {
    pub name: String,
    measure: Box<Measure>,
}

type Measure = dyn Fn(&Bench) -> Result<Measurement> + Send + Sync;

impl Case {
    pub fn new(name: impl ToString, measure: impl Fn(&Bench) -> Result<Measurement> + Send + Sync + 'static) -> Self {
        Self { name: name.to_string(), measure: Box::new(measure) }
    }

    pub fn measure(&self, bench: &Bench) -> Result<Measurement> {
        (self.measure)(bench).with_context(|| self.name.clone())
    }

    /// Fails, naming this case, if our answer was wrong.
    pub fn verify(&self, measurement: &Measurement) -> Result<()> {
        measurement.verify().with_context(|| self.name.clone())
    }
}

/// How fast and how right one implementation was.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The median time, in microseconds.
    pub us: f64,
    /// The relative error of the answer; NaN if it held a NaN.
    pub error: f64,
}

/// What one problem came to.
#[derive(Clone, Debug)]
pub struct Measurement {
    pub ours: Timing,
    /// The fastest peer whose answer was right.
    pub peer: Option<(String, Timing)>,
    /// The largest error that rounding explains.
    pub tolerance: f64,
    /// The bytes that must be read plus those that must be written, in whole [`sectors`].
    pub bytes: usize,
}

impl Measurement {
    pub fn new(ours: Timing, tolerance: f64, bytes: usize) -> Self {
        Self { ours, peer: None, tolerance, bytes }
    }

    /// Enters a peer. One that failed or was wrong is left out, with a warning.
    pub fn add_peer(&mut self, name: impl ToString, timing: Result<Timing>) {
        let name = name.to_string();
        log::debug!("{name}: {timing:?}");
        match timing.and_then(|timing| self.accept(timing)) {
            Err(error) => log::warn!("{name} is left out: {error:#}"),
            Ok(timing) if self.peer.as_ref().is_some_and(|(_, best)| best.us <= timing.us) => {}
            Ok(timing) => self.peer = Some((name, timing)),
        }
    }

    /// Fails if our answer was wrong.
    pub fn verify(&self) -> Result<()> {
        self.accept(self.ours).map(drop)
    }

    fn accept(&self, timing: Timing) -> Result<Timing> {
        let (error, tolerance) = (timing.error, self.tolerance);
        ensure!(error <= tolerance, "wrong answer: the error is {error:.1e}, and rounding explains {tolerance:.1e}");
        Ok(timing)
    }
}

/// The larger of two errors. Unlike `f64::max`, it keeps a NaN.
pub fn worse(a: f64, b: f64) -> f64 {
    if a.is_nan() || a > b { a } else { b }
}

/// A precision as case names spell it: `f32`, `c64`.
pub fn label(precision: Precision) -> String {
    format!("{precision:?}").to_lowercase()
}

/// The bytes in the 32-byte sectors that ascending, disjoint ranges of bytes touch.
pub fn sectors(ranges: impl IntoIterator<Item = std::ops::Range<usize>>) -> usize {
    const SECTOR: usize = 32;
    let (mut touched, mut next) = (0, 0);
    for range in ranges.into_iter().filter(|range| !range.is_empty()) {
        let end = range.end.div_ceil(SECTOR);
        touched += end.saturating_sub(next.max(range.start / SECTOR));
        next = end;
    }
    touched * SECTOR
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sector_counts_once() {
        assert_eq!(sectors([0..16, 20..32, 40..48, 60..64]), 64);
        assert_eq!(sectors([30..34, 100..100, 128..129]), 96);
    }

    #[test]
    fn only_right_answers_count() {
        let timing = |us, error| Timing { us, error };
        let mut measurement = Measurement::new(timing(1.0, worse(f64::NAN, 0.0)), 1e-6, 0);
        assert!(measurement.verify().is_err());
        for (name, us, error) in [("slow", 9.0, 0.0), ("fast", 5.0, 1e-7), ("wrong", 2.0, 0.1), ("middling", 7.0, 0.0)]
        {
            measurement.add_peer(name, Ok(timing(us, error)));
        }
        assert_eq!(measurement.peer.unwrap().0, "fast");
    }
}
