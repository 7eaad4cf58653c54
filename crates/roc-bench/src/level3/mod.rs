//! gemm, syrk, herk and trsm: one problem, measured.

mod bands;
mod peers;
pub mod replay;
#[cfg(test)]
mod tests;

use std::fmt;

use anyhow::Result;
pub use bands::{BANDS, tour};
use hip_common::prelude::{Complex64, Diagonal, Field, Lower, Operation, Precision, Side, Triangle};
use hip_common::raw::Form;
use hip_common::with_field;
use rocblas_rs::{gemm, herk, syrk, trsm};

use crate::measure::{Bench, Case, Grid, Measurement, Noise, Operand, Spacing, Timing, label, worse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    Gemm,
    Syrk,
    Herk,
    Trsm,
}

/// The shape of a call. What a routine lacks is ignored.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub routine: Routine,
    pub precision: Precision,
    pub form: Form,
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub count: usize,
    /// Of `A` and of `B`.
    pub operations: [Operation; 2],
    pub side: Side,
    pub triangle: Triangle,
    pub diagonal: Diagonal,
    pub alpha: Complex64,
    pub beta: Complex64,
    /// Of `A`, `B` and `C`.
    pub spacings: [Spacing; 3],
}

const A: usize = 0;
const B: usize = 1;
const C: usize = 2;

impl Problem {
    /// Square and untransposed, with lower triangles on the left, `α = 1` and `β = 0`.
    pub fn new(routine: Routine, precision: Precision, n: usize, count: usize) -> Self {
        Self {
            routine,
            precision,
            form: if count == 1 { Form::Plain } else { Form::Strided },
            m: n,
            n,
            k: n,
            count,
            operations: [Operation::None; 2],
            side: Side::Left,
            triangle: Lower,
            diagonal: Diagonal::NonUnit,
            alpha: Complex64::ONE,
            beta: Complex64::ZERO,
            spacings: [Spacing::PACKED; 3],
        }
    }

    pub fn case(self) -> Case {
        Case::new(self, move |bench| self.measure(bench))
    }

    /// Times and checks the call on fresh random matrices.
    pub fn measure(&self, bench: &Bench) -> Result<Measurement> {
        with_field!(self.precision, T => Trial::<T>::new(bench, *self)?.measure())
    }

    /// The terms in the sum behind one element of the result.
    fn depth(&self) -> usize {
        match (self.routine, self.side) {
            (Routine::Trsm, Side::Left) => self.m,
            (Routine::Trsm, Side::Right) => self.n,
            _ => self.k,
        }
    }

    /// The stored shapes of `A`, `B` and `C`.
    fn shapes(&self) -> [(usize, usize); 3] {
        let (Self { m, n, k, .. }, absent) = (*self, (0, 0));
        let stored = |operand: usize, shape| turned(self.operations[operand], shape);
        match self.routine {
            Routine::Gemm => [stored(A, (m, k)), stored(B, (k, n)), (m, n)],
            Routine::Syrk | Routine::Herk => [stored(A, (n, k)), absent, (n, n)],
            Routine::Trsm => [(self.depth(), self.depth()), (m, n), absent],
        }
    }

    fn output(&self) -> usize {
        if self.routine == Routine::Trsm { B } else { C }
    }

    /// The triangle of an operand that is used, unless all of it is.
    fn triangle_of(&self, operand: usize) -> Option<Triangle> {
        matches!((self.routine, operand), (Routine::Trsm, A) | (Routine::Syrk | Routine::Herk, C))
            .then_some(self.triangle)
    }

    fn uses(&self, operand: usize, row: usize, column: usize) -> bool {
        self.triangle_of(operand).is_none_or(|triangle| if triangle == Lower { row >= column } else { row <= column })
    }
}

fn turned(operation: Operation, (row, column): (usize, usize)) -> (usize, usize) {
    if operation == Operation::None { (row, column) } else { (column, row) }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { routine, precision, m, n, k, count, .. } = *self;
        write!(out, "{} {} ", format!("{routine:?}").to_lowercase(), label(precision))?;
        match routine {
            Routine::Gemm => write!(out, "m={m} n={n} k={k}"),
            Routine::Syrk | Routine::Herk => write!(out, "n={n} k={k}"),
            Routine::Trsm => write!(out, "m={m} n={n}"),
        }?;
        write!(out, " batch={count}")
    }
}

/// The given matrices, whose entries can be looked up.
#[derive(Clone, Copy)]
struct Entries {
    problem: Problem,
    grids: [Grid; 3],
    noise: Noise,
}

impl Entries {
    /// A triangular matrix is diagonally dominant, and zero outside its triangle.
    fn at<T: Field>(&self, operand: usize, member: usize, (row, column): (usize, usize)) -> T {
        let grid = &self.grids[operand];
        let member = if grid.placement.stride == 0 { 0 } else { member };
        let value: T = self.noise.member(3 * member + operand).at(row + column * grid.rows);
        match (self.problem.routine, operand) {
            (Routine::Trsm, A) if !self.problem.uses(A, row, column) => T::zero(),
            (Routine::Trsm, A) if row != column => T::narrow(value.widen() / grid.rows as f64),
            (Routine::Trsm, A) if self.problem.diagonal == Diagonal::Unit => T::one(),
            (Routine::Trsm, A) => T::narrow(value.widen() + 3.0),
            (Routine::Herk, C) if row == column => T::narrow(value.widen().re.into()),
            _ => value,
        }
    }

    /// An entry of `op(A)` or `op(B)`.
    fn applied<T: Field>(&self, operand: usize, member: usize, place: (usize, usize)) -> Complex64 {
        let operation = self.problem.operations[operand];
        let value = self.at::<T>(operand, member, turned(operation, place)).widen();
        if operation == Operation::ConjugateTranspose { value.conj() } else { value }
    }

    /// How far one element's equation is from holding, beside the size of its terms.
    fn error<T: Field>(&self, member: usize, (row, column): (usize, usize), stored: &[T]) -> f64 {
        let (problem, output) = (&self.problem, self.problem.output());
        let scalar = |value: Complex64| {
            T::narrow(if problem.routine == Routine::Herk { value.re.into() } else { value }).widen()
        };
        let (alpha, beta) = (scalar(problem.alpha), scalar(problem.beta));
        let result = |row, column| stored[self.grids[output].index(row, column)].widen();
        let a = |row, column| self.applied::<T>(A, member, (row, column));
        let term = |inner: usize| match (problem.routine, problem.side) {
            (Routine::Gemm, _) => alpha * a(row, inner) * self.applied::<T>(B, member, (inner, column)),
            (Routine::Syrk, _) => alpha * a(row, inner) * a(column, inner),
            (Routine::Herk, _) => alpha * a(row, inner) * a(column, inner).conj(),
            (Routine::Trsm, Side::Left) => a(row, inner) * result(inner, column),
            (Routine::Trsm, Side::Right) => result(row, inner) * a(inner, column),
        };
        let old = self.at::<T>(output, member, (row, column)).widen();
        let rest = if output == B { [-alpha * old, Complex64::ZERO] } else { [beta * old, -result(row, column)] };
        let terms = (0..problem.depth()).map(term).chain(rest);
        let (sum, size) = terms.fold((Complex64::ZERO, 0.0), |(sum, size), term| (sum + term, size + term.l1_norm()));
        if sum == Complex64::ZERO { 0.0 } else { sum.l1_norm() / size }
    }
}

/// A problem with its data on the device.
struct Trial<'a, T: Field> {
    bench: &'a Bench,
    entries: Entries,
    operands: [Operand<T>; 3],
}

/// In each sampled member, beside its corners.
const CHECKED_ELEMENTS: usize = 200;

impl<'a, T: Field> Trial<'a, T> {
    fn new(bench: &'a Bench, problem: Problem) -> Result<Self> {
        let grid = |operand: usize| {
            Grid::new(problem.form, problem.count, problem.spacings[operand], problem.shapes()[operand])
        };
        let entries = Entries { problem, grids: [grid(A)?, grid(B)?, grid(C)?], noise: Noise::fresh() };
        let generate = |operand: usize| {
            let entry = |member, row, column| entries.at::<T>(operand, member, (row, column));
            entries.grids[operand].generate(bench, |member, row, column| {
                problem.uses(operand, row, column).then(|| entry(member, row, column))
            })
        };
        let mut operands = [generate(A)?, generate(B)?, generate(C)?];
        operands[problem.output()].save(bench)?;
        Ok(Self { bench, entries, operands })
    }

    fn ours(&mut self) -> Result<()> {
        let (handle, Entries { problem, grids, .. }) = (&self.bench.handle, &self.entries);
        let Problem { operations, side, triangle, diagonal, .. } = *problem;
        let ([a, b, c], [a_layout, b_layout, c_layout]) = (&mut self.operands, grids.map(|grid| grid.layout()));
        let (a, alpha, beta) = ((operations[A], a.view(a_layout)?), T::narrow(problem.alpha), T::narrow(problem.beta));
        Ok(match problem.routine {
            Routine::Gemm => gemm(handle, alpha, a, (operations[B], b.view(b_layout)?), beta, c.view_mut(c_layout)?),
            Routine::Syrk => syrk(handle, triangle, alpha, a, beta, c.view_mut(c_layout)?),
            Routine::Herk => herk(handle, triangle, alpha.re(), a, beta.re(), c.view_mut(c_layout)?),
            Routine::Trsm => trsm(handle, side, triangle, diagonal, alpha, a, b.view_mut(b_layout)?),
        }?)
    }

    fn measure(mut self) -> Result<Measurement> {
        let Entries { problem, grids, .. } = self.entries;
        let pass = |operand: usize| grids[operand].bytes(problem.precision, problem.triangle_of(operand));
        let used = [A, B, C].into_iter().filter(|&operand| pass(operand) > 0);
        let mut bytes = used.map(|operand| pass(operand) + grids[operand].placement.table_bytes()).sum();
        if problem.routine == Routine::Trsm || problem.beta != Complex64::ZERO {
            bytes += pass(problem.output());
        }
        // Rounding errors add up like a random walk.
        let tolerance = 4.0 * (problem.depth() as f64 + 2.0).sqrt() * problem.precision.epsilon();
        let mut measurement = Measurement::new(self.time(&mut Self::ours)?, tolerance, bytes);
        self.add_peers(&mut measurement);
        Ok(measurement)
    }

    /// Times one implementation, and checks what it left.
    fn time(&mut self, call: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<Timing> {
        let (problem, output) = (self.entries.problem, self.entries.problem.output());
        let us = self.bench.time(self, |trial| trial.operands[output].restore(), call)?;
        let (Grid { rows, columns, placement, .. }, mut error) = (self.entries.grids[output], 0.0);
        for member in placement.sample().into_iter().filter(|_| rows > 0 && columns > 0) {
            let stored = self.operands[output].read(self.bench, member, usize::MAX)?;
            let corners = [(0, 0), (rows - 1, 0), (0, columns - 1), (rows - 1, columns - 1)];
            let places = (0..CHECKED_ELEMENTS).map(|_| (fastrand::usize(..rows), fastrand::usize(..columns)));
            let used = places.chain(corners).filter(|&(row, column)| problem.uses(output, row, column));
            error = used.map(|place| self.entries.error(member, place, &stored)).fold(error, worse);
        }
        Ok(Timing { us, error })
    }
}
