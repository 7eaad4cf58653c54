//! The routines on vectors: one problem, measured.

mod bands;
mod peers;
pub mod replay;
mod rotmg;
mod strip;
mod verify;

use std::fmt;
use std::time::Instant;

use anyhow::Result;
pub use bands::{BANDS, tour};
use hip_common::prelude::*;
use hip_common::raw::{Address, Form, Origin, RawCoefficient};
use hip_common::with_scalar;
use rocblas_rs::raw::{Axpy, Dot, Nrm2, RawResults, Rotm, Scal};
use rocblas_rs::{axpy, rotm};
pub use strip::Steps;
use strip::Strip;

use crate::measure::{Bench, Case, Measurement, Noise, Timing, label};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    Axpy,
    Rotm,
    Scal,
    Dot,
    Dotc,
    Nrm2,
}

impl Routine {
    fn has_y(self) -> bool {
        !matches!(self, Self::Scal | Self::Nrm2)
    }

    /// Whether it writes `x`, and whether `y`.
    fn writes(self) -> (bool, bool) {
        (matches!(self, Self::Rotm | Self::Scal), matches!(self, Self::Rotm | Self::Axpy))
    }

    fn reduces(self) -> bool {
        self.writes() == (false, false)
    }
}

/// The shape of a call.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub routine: Routine,
    pub precision: Precision,
    pub n: usize,
    pub count: usize,
    pub alpha: Complex64,
    pub x: Steps,
    pub y: Steps,
    /// rotm's. A plain call has them on the host, and a batch has each member's on the device.
    pub rotations: Steps,
    /// Whether to time what a call costs the host, in a run of calls, and not how long the device takes.
    pub host_time: bool,
}

const ROTATION_LENGTH: usize = 5;

impl Problem {
    /// Contiguous vectors with no gap between them. A batch of one is plain.
    pub fn new(routine: Routine, precision: Precision, form: Form, (n, count): (usize, usize)) -> Self {
        let steps = Steps::packed(if count == 1 { Form::Plain } else { form });
        let alpha = with_scalar!(precision, T => T::narrow(Complex64::new(0.75, -0.5)).widen());
        Self { routine, precision, n, count, alpha, x: steps, y: steps, rotations: steps, host_time: false }
    }

    pub fn case(self) -> Case {
        Case::new(self, move |bench| self.measure(bench))
    }

    /// Checks and times the call on fresh random vectors.
    pub fn measure(&self, bench: &Bench) -> Result<Measurement> {
        let trial = Trial::new(bench, *self)?;
        let ours = trial.time(&|| trial.ours())?;
        let mut measurement = Measurement::new(ours, self.tolerance(), trial.bytes());
        trial.add_peers(&mut measurement);
        Ok(measurement)
    }

    /// Whether every result of a member goes to one place.
    fn accumulates(&self) -> bool {
        let (writes_x, writes_y) = self.routine.writes();
        (writes_x && self.x.increment == 0) || (writes_y && self.y.increment == 0)
    }

    fn tolerance(&self) -> f64 {
        // Errors that build on each other add up like a random walk.
        let steps = if self.accumulates() || self.routine.reduces() { self.n.max(1) } else { 1 };
        let of_sum = if self.routine.reduces() { Precision::F64.epsilon() } else { self.precision.epsilon() };
        4.0 * (self.precision.epsilon() + of_sum * (steps as f64).sqrt())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let routine = format!("{:?}", self.routine).to_lowercase();
        write!(out, "{routine} {} n={} batch={}", label(self.precision), self.n, self.count)?;
        if (self.x.increment, self.y.increment) != (1, 1) {
            write!(out, " inc={},{}", self.x.increment, self.y.increment)?;
        }
        if (self.x.offset, self.y.offset) != (0, 0) {
            write!(out, " offset={},{}", self.x.offset, self.y.offset)?;
        }
        out.write_str(if self.x.form == Form::Pointers { " pointers" } else { "" })
    }
}

/// A problem with its data on the device. Operands that the routine lacks are empty.
struct Trial<'a> {
    bench: &'a Bench,
    problem: Problem,
    x: Strip,
    y: Strip,
    rotations: Strip,
    /// The rotation of a plain call.
    on_host: [f64; ROTATION_LENGTH],
    results: Strip,
}

impl<'a> Trial<'a> {
    fn new(bench: &'a Bench, mut problem: Problem) -> Result<Self> {
        problem.alpha = with_scalar!(problem.precision, T => T::narrow(problem.alpha).widen());
        let Problem { routine, precision, n, count, .. } = problem;
        let (count_if, (writes_x, writes_y)) = (|wanted| if wanted { count } else { 0 }, routine.writes());
        // True rotations keep the numbers bounded, however often they are applied.
        let angles = Noise::fresh();
        let entry = move |member, index: usize| {
            let tangent: f64 = angles.at(member);
            let cosine = (1.0 + tangent * tangent).sqrt().recip();
            f64::from([-1.0, cosine, -tangent * cosine, tangent * cosine, cosine][index] as f32)
        };
        let rotation_shape = (ROTATION_LENGTH, count_if(routine == Routine::Rotm && n > 0));
        let of_results = if routine == Routine::Nrm2 { precision.real() } else { precision };
        let packed = Steps::packed(Form::Strided);
        Ok(Self {
            x: Strip::random(bench, precision, (n, count), problem.x, writes_x)?,
            y: Strip::random(bench, precision, (if routine.has_y() { n } else { 0 }, count), problem.y, writes_y)?,
            rotations: Strip::of(bench, precision, rotation_shape, problem.rotations, &entry)?,
            on_host: std::array::from_fn(|index| entry(0, index)),
            results: Strip::random(bench, of_results, (1, count_if(routine.reduces())), packed, true)?,
            bench,
            problem,
        })
    }

    fn ours(&self) -> Result<()> {
        let Problem { routine, precision, .. } = self.problem;
        let (n, count, x, y) = (self.problem.n as i64, self.problem.count as i64, self.x.raw, self.y.raw);
        let (handle, alpha) = (&self.bench.handle, RawCoefficient::Value(self.problem.alpha));
        let results = RawResults { address: self.results.raw.origin.address, on_host: false };
        let (conjugated, param) = (routine == Routine::Dotc, self.rotations.raw.origin);
        // SAFETY: the strips are this handle's memory, of these sizes, and the outputs do not overlap.
        Ok(unsafe {
            match routine {
                Routine::Axpy if self.problem.host_time => with_scalar!(precision, T => self.axpy_of_views::<T>()),
                Routine::Axpy => handle.run(&Axpy { precision, n, alpha, x, y, count }),
                Routine::Rotm if param.form != Form::Plain => {
                    handle.run(&Rotm { precision, n, x, y, param, param_on_host: false, count })
                }
                Routine::Rotm if precision == Precision::F32 => self.plain_rotm::<f32>(),
                Routine::Rotm => self.plain_rotm::<f64>(),
                Routine::Scal => handle.run(&Scal { precision, n, alpha, x, count }),
                Routine::Dot | Routine::Dotc => handle.run(&Dot { precision, conjugated, n, x, y, count, results }),
                Routine::Nrm2 => handle.run(&Nrm2 { precision, n, x, count, results }),
            }
        }?)
    }

    /// `x` and `y` as a Rust program has them, so that the host's time includes making the views.
    #[inline]
    fn spans<T: Scalar>(&self) -> [SpanMut<'_, T>; 2] {
        // SAFETY: only plain, contiguous problems are timed on the host.
        let span = |strip: &Strip| unsafe {
            SpanMut::from_raw(&self.bench.handle, strip.raw.origin.address.pointer::<T>(), self.problem.n)
        };
        [span(&self.x), span(&self.y)]
    }

    fn axpy_of_views<T: Scalar>(&self) -> hip_common::Result<()> {
        let [x, mut y] = self.spans();
        axpy(&self.bench.handle, T::narrow(self.problem.alpha), x.vector(), y.vector_mut())
    }

    fn plain_rotm<T: Real>(&self) -> hip_common::Result<()> {
        let (handle, rotation) = (&self.bench.handle, self.host_rotation::<T>());
        if self.problem.host_time {
            let [mut x, mut y] = self.spans();
            return rotm(handle, x.vector_mut(), y.vector_mut(), rotation);
        }
        let (param, n) = (Origin::plain(Address::of(&rotation)), self.problem.n as i64);
        let call =
            Rotm { precision: T::PRECISION, n, x: self.x.raw, y: self.y.raw, param, param_on_host: true, count: 1 };
        // SAFETY: as in `ours`.
        unsafe { handle.run(&call) }
    }

    fn host_rotation<T: Scalar>(&self) -> [T; ROTATION_LENGTH] {
        self.on_host.map(|entry| T::narrow(entry.into()))
    }

    /// Checks one call of an implementation, and then times it.
    fn time(&self, call: &dyn Fn() -> Result<()>) -> Result<Timing> {
        let error = self.error_of(call)?;
        let us = if self.problem.host_time {
            self.host_us(call)
        } else {
            self.bench.time(&mut (), |()| Ok(()), |()| call())
        };
        Ok(Timing { us: us?, error })
    }

    fn host_us(&self, call: &dyn Fn() -> Result<()>) -> Result<f64> {
        // A run is shorter than the driver's queue, so the host never waits for the device.
        const CALLS_A_RUN: u32 = 200;
        const RUNS: usize = 31;
        let mut times = Vec::new();
        for _ in 0..RUNS {
            let start = Instant::now();
            (0..CALLS_A_RUN).try_for_each(|_| call())?;
            times.push(start.elapsed());
            self.bench.handle.synchronize()?;
        }
        times.sort_unstable();
        Ok(times[RUNS / 2].as_secs_f64() * 1e6 / f64::from(CALLS_A_RUN))
    }

    fn bytes(&self) -> usize {
        let (writes_x, writes_y) = self.problem.routine.writes();
        let strips = [(&self.x, writes_x), (&self.y, writes_y), (&self.rotations, false), (&self.results, false)];
        strips.iter().map(|&(strip, twice)| strip.bytes() * (1 + usize::from(twice)) + strip.table_bytes()).sum()
    }
}
