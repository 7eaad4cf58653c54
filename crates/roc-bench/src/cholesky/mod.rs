//! potrf, potrs and posv: one problem, measured.

mod bands;
pub mod command;
mod faer_peer;
mod file;
mod peers;
pub mod replay;
mod systems;

use std::fmt;

use anyhow::{Result, ensure};
pub use bands::{BANDS, tour};
use file::File;
use hip_common::prelude::{Buffer, Field, Lower, Precision, Triangle};
use hip_common::raw::Form;
use hip_common::with_field;
use rocsolver_rs::raw::Routine;
use rocsolver_rs::{posv_with_info, potrf_with_info, potri_with_info, potrs};
use systems::{Random, Systems};

use crate::measure::{Bench, Case, Grid, Measurement, Operand, Spacing, Timing, label, worse};

/// The shape of a call.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub routine: Routine,
    pub precision: Precision,
    pub triangle: Triangle,
    pub form: Form,
    pub n: usize,
    pub nrhs: usize,
    pub count: usize,
    pub a: Spacing,
    pub b: Spacing,
    /// Whether a few members have a row and a column of zeros, which the call must report.
    pub singular: bool,
}

impl Problem {
    /// Lower triangles and one right side, column-major and without gaps.
    pub fn new(routine: Routine, precision: Precision, n: usize, count: usize) -> Self {
        let form = if count == 1 { Form::Plain } else { Form::Strided };
        let (a, b) = (Spacing::PACKED, Spacing::PACKED);
        Self { routine, precision, triangle: Lower, form, n, nrhs: 1, count, a, b, singular: false }
    }

    /// The row and column of zeros in a member that is to fail.
    #[inline]
    fn zero_row(&self, member: usize) -> Option<usize> {
        let Self { singular, routine, n, nrhs, count, .. } = *self;
        let reports = routine.reports() && n > 0 && (nrhs > 0 || !routine.solves());
        (singular && reports && [count / 4, count / 2, count - 1].contains(&member)).then_some(n / 2)
    }

    pub fn case(self) -> Case {
        Case::new(self, move |bench| self.measure(bench))
    }

    /// Times and checks the call on fresh random systems.
    pub fn measure(&self, bench: &Bench) -> Result<Measurement> {
        with_field!(self.precision, T => Trial::<T, _>::new(bench, *self, Random::new::<T>(self.n))?.measure())
    }

    /// [`Self::measure`] on copies of a file's matrix.
    fn measure_file(&self, bench: &Bench, file: &File) -> Result<Measurement> {
        with_field!(self.precision, T => Trial::<T, _>::new(bench, *self, file)?.measure())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let routine = format!("{:?}", self.routine).to_lowercase();
        let triangle = if self.triangle == Lower { "lower" } else { "upper" };
        write!(out, "{routine} {} {triangle} n={}", label(self.precision), self.n)?;
        if self.routine.solves() {
            write!(out, " nrhs={}", self.nrhs)?;
        }
        write!(out, " batch={}", self.count)
    }
}

/// A problem with its data on the device.
struct Trial<'a, T: Field, Data> {
    bench: &'a Bench,
    problem: Problem,
    systems: Data,
    grids: [Grid; 2],
    a: Operand<T>,
    b: Operand<T>,
    info: Buffer<i32>,
}

/// posv's solution vouches for the whole factor, so only this much of a huge one is fetched to check its storing.
const MOST_CHECKED_ORDER: usize = 1024;

impl<'a, T: Field, Data: Systems<T>> Trial<'a, T, Data> {
    fn new(bench: &'a Bench, problem: Problem, systems: Data) -> Result<Self> {
        let Problem { routine, triangle, form, n, count, .. } = problem;
        let nrhs = if routine.solves() { problem.nrhs } else { 0 };
        let grids = [Grid::new(form, count, problem.a, (n, n))?, Grid::new(form, count, problem.b, (n, nrhs))?];
        let used = |row, column| if triangle == Lower { row >= column } else { row <= column };
        let entry = |member, row, column| match problem.zero_row(member) {
            Some(zeros) if zeros == row || zeros == column => T::default(),
            _ => systems.a(member, row, column),
        };
        let a = grids[0].generate(bench, |member, row, column| used(row, column).then(|| entry(member, row, column)));
        let b = grids[1].generate(bench, |member, row, column| Some(systems.b(member, row, column)));
        let mut trial = Self { bench, problem, grids, a: a?, b: b?, systems, info: bench.handle.zeros(count)? };
        if !routine.factors() {
            let shared = trial.a.placement.stride == 0;
            trial.a.placement.count = if shared { count.min(1) } else { count };
            trial.ours(Routine::Potrf)?;
            trial.a.placement.count = count;
        }
        trial.a.save(bench)?;
        trial.b.save(bench)?;
        Ok(trial)
    }

    fn ours(&mut self, routine: Routine) -> Result<()> {
        let (handle, triangle, info) = (&self.bench.handle, self.problem.triangle, self.info.span_mut());
        let [a, b] = self.grids.map(|grid| grid.layout());
        Ok(match routine {
            Routine::Potrf => potrf_with_info(handle, triangle, self.a.view_mut(a)?, info),
            Routine::Potri => potri_with_info(handle, triangle, self.a.view_mut(a)?, info),
            Routine::Potrs => potrs(handle, triangle, self.a.view(a)?, self.b.view_mut(b)?),
            Routine::Posv => posv_with_info(handle, triangle, self.a.view_mut(a)?, self.b.view_mut(b)?, info),
        }?)
    }

    fn measure(mut self) -> Result<Measurement> {
        let Problem { routine, precision, triangle, n, count, .. } = self.problem;
        let [a, b] = self.grids;
        let factor_bytes = a.bytes(precision, Some(triangle));
        let mut bytes = factor_bytes + 2 * b.bytes(precision, None) + a.placement.table_bytes();
        bytes += if routine.reports() { factor_bytes + count * size_of::<i32>() } else { 0 };
        bytes += if routine.solves() { b.placement.table_bytes() } else { 0 };
        // Rounding errors add up like a random walk.
        let tolerance = 8.0 * (n as f64).sqrt() * precision.epsilon();
        let mut measurement = Measurement::new(self.time(&mut |trial| trial.ours(routine))?, tolerance, bytes);
        self.add_peers(&mut measurement)?;
        Ok(measurement)
    }

    /// Times one implementation, and checks what it left.
    fn time(&mut self, call: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<Timing> {
        let us = self.bench.time(self, |trial| trial.a.restore().and(trial.b.restore()), call)?;
        for (member, pivot) in self.info.download()?.into_iter().enumerate() {
            match self.problem.zero_row(member) {
                None => ensure!(pivot == 0, "system {member} is not positive definite at pivot {pivot}"),
                Some(row) => ensure!(pivot as usize == row + 1, "system {member} has info {pivot}, not {}", row + 1),
            }
        }
        let mut members = self.a.placement.sample().into_iter().filter(|&it| self.problem.zero_row(it).is_none());
        Ok(Timing { us, error: members.try_fold(0.0, |error, member| self.error(member, error))? })
    }

    /// The backward error of the solution that one member's inverse gives for a right side.
    fn inverse_error(&self, member: usize) -> Result<f64> {
        let (Problem { triangle, n, .. }, a) = (self.problem, self.grids[0]);
        let stored = self.a.read(self.bench, member, usize::MAX)?;
        let entry = |row, column| match (row >= column) == (triangle == Lower) {
            true => stored[a.index(row, column)].widen(),
            false => stored[a.index(column, row)].widen().conj(),
        };
        let solution = |row| (0..n).map(|k| entry(row, k) * self.systems.b(member, k, 0).widen()).sum();
        let x: Vec<_> = (0..n).map(solution).collect();
        Ok(self.systems.solution_error((member, member), (n, 1), |row, _| x[row]))
    }

    /// The worse of `error` and one member's backward errors.
    fn error(&self, member: usize, mut error: f64) -> Result<f64> {
        let (Problem { routine, triangle, n, .. }, [a, b]) = (self.problem, self.grids);
        if routine == Routine::Potri {
            return Ok(worse(error, self.inverse_error(member)?));
        }
        if routine == Routine::Potrf || (routine.factors() && b.columns > 0) {
            let order = if routine.solves() { n.min(MOST_CHECKED_ORDER) } else { n };
            let stored = self.a.read(self.bench, member, order * a.ld)?;
            let lower = |row, column| match triangle {
                Lower => stored[a.index(row, column)].widen(),
                Triangle::Upper => stored[a.index(column, row)].widen().conj(),
            };
            error = worse(error, self.systems.factor_error(member, order, lower));
        }
        let stored = self.b.read(self.bench, member, usize::MAX)?;
        let matrix = if a.placement.stride == 0 { 0 } else { member };
        let x = |row, column| stored[b.index(row, column)].widen();
        Ok(worse(error, self.systems.solution_error((matrix, member), (n, b.columns), x)))
    }
}

#[cfg(test)]
mod tests;
