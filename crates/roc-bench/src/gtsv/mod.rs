//! Tridiagonal solves: one problem, measured.

mod bands;
mod peers;
pub mod replay;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
pub use bands::{BANDS, tour};
use hip_common::prelude::{Complex64, Field, Layout, Precision, SpanMut, Storage, StorageMut};
use hip_common::raw::Form;
use hip_common::with_field;
use rocsparse_rs::{Elimination, gtsv_with_info};

use crate::measure::{Bench, Case, Measurement, Noise, Operand, Placement, Timing, label, worse};

/// The shape of a call.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub elimination: Elimination,
    pub precision: Precision,
    pub m: usize,
    pub count: usize,
    /// Of `dl`, `d`, `du` and `x`.
    pub spacings: [Spacing; 4],
}

/// How an operand lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spacing {
    /// The distance between rows.
    pub increment: usize,
    /// The distance between systems.
    pub stride: usize,
    /// Whether the systems are found through an array of pointers.
    pub table: bool,
}

const X: usize = 3;

impl Problem {
    pub fn interleaved(elimination: Elimination, precision: Precision, m: usize, count: usize) -> Self {
        Self { elimination, precision, m, count, spacings: [Spacing { increment: count, stride: 1, table: false }; 4] }
    }

    /// The same systems, one after another.
    pub fn contiguous(self) -> Self {
        Self { spacings: [Spacing { increment: 1, stride: self.m, table: false }; 4], ..self }
    }

    pub fn case(self) -> Case {
        Case::new(self, move |bench| with_field!(self.precision, T => self.measure::<T>(bench)))
    }

    fn measure<T: Field>(self, bench: &Bench) -> Result<Measurement> {
        let mut info = bench.handle.zeros(self.count)?;
        let ours = Trial::<T>::new(bench, self, X..X + 1)?.time(&mut |trial| trial.ours(info.span_mut()))?;
        ensure!(info.download()?.iter().all(|&pivot| pivot == 0), "a dominant system was reported as singular");
        let passes = self.spacings.iter().chain([&self.spacings[X]]);
        let bytes = passes.map(|spacing| spacing.bytes(self)).sum();
        let mut measurement = Measurement::new(ours, 16.0 * self.precision.epsilon(), bytes);
        peers::add::<T>(bench, self, &mut measurement);
        Ok(measurement)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let elimination = format!("{:?}", self.elimination).to_lowercase();
        write!(out, "gtsv {} {elimination} m={} batch={}", label(self.precision), self.m, self.count)?;
        if self.count > 1 && !self.spacings[X].is_interleaved() { write!(out, " contiguous") } else { Ok(()) }
    }
}

impl Spacing {
    fn is_interleaved(self) -> bool {
        self.stride < self.increment
    }

    fn place(self, system: usize, row: usize) -> usize {
        system * self.stride + row * self.increment
    }

    /// The elements from the first to the last of `count` systems.
    fn extent(self, m: usize, count: usize) -> Option<usize> {
        let (Some(last_row), Some(last_system)) = (m.checked_sub(1), count.checked_sub(1)) else { return Some(0) };
        last_row.checked_mul(self.increment)?.checked_add(last_system.checked_mul(self.stride)?)?.checked_add(1)
    }

    /// The bytes of one pass over the operand.
    fn bytes(self, Problem { precision, m, count, .. }: Problem) -> usize {
        const SECTOR: usize = 32;
        let distinct = |(step, length): (usize, usize)| (step, if step == 0 { length.min(1) } else { length });
        let mut axes = [(self.increment, m), (self.stride, count)].map(distinct);
        axes.sort_unstable();
        let [(near, along), (_, across)] = axes;
        let line = (along * (near.max(1) * precision.bytes()).min(SECTOR)).next_multiple_of(SECTOR);
        let whole = self.extent(m, count).unwrap_or(0) * precision.bytes();
        (line * across).min(whole) + if self.table { count * size_of::<usize>() } else { 0 }
    }
}

/// Random dominant systems on the device, which every peer can solve.
struct Trial<'a, T: Field> {
    bench: &'a Bench,
    problem: Problem,
    noise: Noise,
    operands: Vec<Operand<T>>,
}

/// The element at `place` in an operand. cuSPARSE wants zeros outside the matrix.
fn element<T: Field>(problem: &Problem, noise: Noise, operand: usize, place: usize) -> T {
    let spacing = problem.spacings[operand];
    let is_in_row = |row: usize| {
        let within = if spacing.is_interleaved() || problem.count == 1 { place } else { place % spacing.stride.max(1) };
        (spacing.place(0, row)..spacing.place(0, row + 1)).contains(&within)
    };
    match operand {
        0 if is_in_row(0) => T::zero(),
        1 => noise.member(operand).at::<T>(place) + T::narrow(4.0.into()),
        2 if is_in_row(problem.m - 1) => T::zero(),
        _ => noise.member(operand).at(place),
    }
}

impl<'a, T: Field> Trial<'a, T> {
    /// `written` are the operands that are restored before each call.
    fn new(bench: &'a Bench, problem: Problem, written: Range<usize>) -> Result<Self> {
        let (Problem { m, count, .. }, noise) = (problem, Noise::fresh());
        let generate = |(index, spacing): (usize, Spacing)| {
            let extent =
                spacing.extent(m, if spacing.table { 1 } else { count }).context("the operands' size overflows")?;
            let placement = match spacing.table {
                true => Placement { form: Form::Pointers, count, extent, stride: spacing.stride },
                false => Placement::packed(Form::Plain, 1, extent),
            };
            let mut operand = Operand::generate(bench, placement, |member, first, piece| {
                let places = member * placement.stride + first..;
                piece.iter_mut().zip(places).for_each(|(value, place)| *value = element(&problem, noise, index, place));
            })?;
            if written.contains(&index) {
                operand.save(bench)?;
            }
            Ok(operand)
        };
        let operands = problem.spacings.into_iter().enumerate().map(generate).collect::<Result<_>>()?;
        Ok(Self { bench, problem, noise, operands })
    }

    fn ours(&mut self, info: SpanMut<i32>) -> Result<()> {
        let Problem { elimination, m, count, spacings, .. } = self.problem;
        let member = |at: usize| Layout::vectors(m).increment(spacings[at].increment as isize);
        let whole = |at: usize| member(at).stride(spacings[at].stride).count(count);
        let (x, diagonals) = self.operands.split_last_mut().expect("there are four operands");
        let [dl, d, du] = [0, 1, 2].map(|at| match spacings[at].table {
            true => diagonals[at].view(member(at)),
            false => Ok(diagonals[at].buffer().view(whole(at))?),
        });
        let x = if spacings[X].table { x.view_mut(member(X))? } else { x.buffer_mut().view_mut(whole(X))? };
        Ok(gtsv_with_info(&self.bench.handle, elimination, dl?, d?, du?, x, info)?)
    }

    /// Times one implementation, and checks the first rows and systems, the last ones, and some between.
    fn time(&mut self, call: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<Timing> {
        const SIDE: usize = 100;
        let us = self.bench.time(self, |trial| trial.operands.iter_mut().try_for_each(Operand::restore), call)?;
        let part = |length: usize, fraction: f64| {
            let first = (length.saturating_sub(SIDE) as f64 * fraction) as usize;
            first..length.min(first + SIDE)
        };
        let mut error = 0.0;
        for at in [0.0, fastrand::f64(), 1.0] {
            error = worse(error, self.error(part(self.problem.count, at), part(self.problem.m, at))?);
        }
        Ok(Timing { us, error })
    }

    /// The worst residual in these rows of these systems.
    fn error(&self, systems: Range<usize>, rows: Range<usize>) -> Result<f64> {
        let Problem { m, spacings, .. } = self.problem;
        if systems.is_empty() || rows.is_empty() {
            return Ok(0.0);
        }
        // The solution is fetched along whichever axis is nearer in memory.
        let (spacing, around) = (spacings[X], rows.start.saturating_sub(1)..m.min(rows.end + 1));
        let by_rows = spacing.is_interleaved();
        let (lines, along) = if by_rows { (around, systems.clone()) } else { (systems.clone(), around) };
        let place = |line: usize, at: usize| if by_rows { spacing.place(at, line) } else { spacing.place(line, at) };
        let read =
            |line| self.bench.read(self.operands[X].buffer(), place(line, along.start)..place(line, along.end - 1) + 1);
        let fetched = lines.clone().map(read).collect::<Result<Vec<_>>>()?;
        let x = |system: usize, row: usize| {
            let (line, at) = if by_rows { (row, system) } else { (system, row) };
            fetched[line - lines.start][place(line, at) - place(line, along.start)].widen()
        };

        let row_error = |system: usize, row: usize| {
            let given =
                |at: usize| element::<T>(&self.problem, self.noise, at, spacings[at].place(system, row)).widen();
            let columns = (0..X).zip([row.wrapping_sub(1), row, row + 1]).filter(|&(_, column)| column < m);
            let residual = columns.map(|(at, column)| given(at) * x(system, column)).sum::<Complex64>() - given(X);
            // The right sides are at most about 1, and so are the terms of each row.
            residual.norm()
        };
        Ok(systems.flat_map(|system| rows.clone().map(move |row| row_error(system, row))).fold(0.0, worse))
    }
}
