//! The triangular solve and its analysis.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use faer::sparse::linalg::triangular_solve as faer_solve;
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use faer::{Conj, MatMut, Par};
use hip_common::prelude::{Buffer, Complex64, Diagonal, Field, Layout, Lower, Operation, Order, Storage, StorageMut};
use rayon::prelude::*;
use rocsparse_rs::{Pivots, Plan, bsrsm, bsrsm_analysis};

use super::cusparse::{Call, Cusparse, POLICIES};
use super::matrix::{Matrix, Residual, Scalars};
use super::{Problem, Source, discard, random_buffer};
use crate::measure::{Bench, Measurement, Noise, Timing, worse};

/// A problem with its right sides.
struct System<'a, T> {
    bench: &'a Bench,
    problem: &'a Problem,
    matrix: &'a Matrix<T>,
    b: Buffer<T>,
    noise: Noise,
}

impl<'a, T: Field> System<'a, T> {
    /// The system, and room for X.
    fn new(bench: &'a Bench, problem: &'a Problem, matrix: &'a Matrix<T>) -> Result<(Self, Buffer<T>)> {
        let length = matrix.device.rows().checked_mul(problem.sides).context("the right sides are too many")?;
        let (b, noise) = random_buffer(bench, length)?;
        Ok((Self { bench, problem, matrix, b, noise }, bench.handle.zeros(length)?))
    }

    fn analyse(&self) -> Result<Plan> {
        Ok(bsrsm_analysis(&self.bench.handle, &self.matrix.device, self.problem.triangle, self.problem.operation)?)
    }

    fn solve(&self, plan: &Plan, x: &mut Buffer<T>) -> Result<Pivots<'a>> {
        let (&Problem { sides, diagonal, orders, alpha, .. }, a) = (self.problem, &self.matrix.device);
        let [of_b, of_x] = orders.map(|order| Layout::matrices(a.rows(), sides).order(order));
        Ok(bsrsm(&self.bench.handle, plan, diagonal, T::narrow(alpha), a, self.b.view(of_b)?, x.view_mut(of_x)?)?)
    }

    fn is_in_triangle(&self, row: usize, column: usize) -> bool {
        row == column || (column < row) == (self.problem.triangle == Lower)
    }

    /// The backward error of some rows of the first and last right sides.
    fn error(&self, x: &Buffer<T>) -> Result<f64> {
        let (rows, sides) = (self.matrix.device.rows(), self.problem.sides);
        let column = |side: usize| -> Result<Vec<T>> {
            match self.problem.orders[1] {
                Order::ColumnMajor => self.bench.read(x, side * rows..(side + 1) * rows),
                Order::RowMajor => Ok(x.download()?.into_iter().skip(side).step_by(sides).collect()),
            }
        };
        let mut checked = (0..sides).filter(|&side| side == 0 || side + 1 == sides);
        checked.try_fold(0.0, |error, side| Ok(worse(error, self.error_of(side, &column(side)?))))
    }

    fn error_of(&self, side: usize, x: &[T]) -> f64 {
        let (&Problem { operation, diagonal, sides, orders, alpha, .. }, matrix) = (self.problem, self.matrix);
        let oriented = |row, column| if operation == Operation::None { (row, column) } else { (column, row) };
        let mut residuals = HashMap::<usize, Residual>::new();
        for row in (0..x.len()).filter(|row| matrix.is_checked(row / self.problem.layout.size)) {
            let b: T =
                self.noise.at(if orders[0] == Order::RowMajor { row * sides + side } else { side * x.len() + row });
            let residual = residuals.entry(row).or_default();
            residual.add(-T::narrow(alpha).widen() * b.widen());
            residual.add(if diagonal == Diagonal::Unit { x[row].widen() } else { Complex64::ZERO });
        }
        let blocks = matrix.blocks().filter(|&(row, column, _)| matrix.is_checked(oriented(row, column).0));
        for (row, column, value) in blocks.flat_map(|block| matrix.entries(block)) {
            if self.is_in_triangle(row, column) && (row != column || diagonal == Diagonal::NonUnit) {
                let (row, column) = oriented(row, column);
                let value = if operation == Operation::ConjugateTranspose { value.conj() } else { value };
                residuals.entry(row).or_default().add(value * x[column].widen());
            }
        }
        Residual::worst::<T>(residuals.into_values())
    }

    /// Times a peer that writes X, which starts as zero.
    fn time_peer<'c>(&self, x: &mut Buffer<T>, prepare: impl FnOnce(&Buffer<T>) -> Result<Call<'c>>) -> Result<Timing> {
        *x = self.bench.handle.zeros(x.len())?;
        let call = prepare(x)?;
        Ok(Timing { us: self.bench.time(&mut (), |_| Ok(()), |_| call())?, error: self.error(x)? })
    }
}

pub fn measure<T: Field>(bench: &Bench, problem: &Problem, matrix: &Matrix<T>) -> Result<Measurement> {
    let (system, mut x) = System::new(bench, problem, matrix)?;
    let plan = system.analyse()?;
    let us = bench.time(&mut x, |_| Ok(()), |x| system.solve(&plan, x).map(drop))?;
    system.solve(&plan, &mut x)?.check()?;
    let blocks = matrix.blocks().filter(|&(row, column, _)| system.is_in_triangle(row, column)).count();
    let bytes = matrix.bytes(blocks) + 2 * x.len() * size_of::<T>();
    let mut measurement = Measurement::new(Timing { us, error: system.error(&x)? }, matrix.tolerance(), bytes);
    // Unlike a generated triangle, a file's need not be dominant, and its solution can grow past any range.
    let overflows = matches!(problem.source, Source::File { .. }) && measurement.ours.error.is_nan();
    ensure!(!overflows, "the solution is not finite: this triangle may amplify random right sides past the range");
    if !problem.is_plain() || x.is_empty() {
        return Ok(measurement);
    }

    if let Some(cusparse) = Cusparse::new(bench, &matrix.device)? {
        let (b, sides) = (system.b.address(), problem.sides);
        for policy in POLICIES {
            let timing = system.time_peer(&mut x, |x| cusparse.bsrsm2(policy, sides, b, x.address()));
            measurement.add_peer("cuSPARSE bsrsm2", timing);
        }
        if sides == 1 {
            measurement.add_peer("cuSPARSE bsrsv2", system.time_peer(&mut x, |x| cusparse.bsrsv2(b, x.address())));
        }
        let spsm = |x: &Buffer<T>| cusparse.spsm(&matrix.scalars(|row| row + 1)?, sides, b, x.address());
        measurement.add_peer("cuSPARSE SpSM", system.time_peer(&mut x, spsm));
    }
    if bench.wants_cpu_peers() && T::PRECISION == hip_common::Precision::F64 {
        add_faer(&system, &mut x, &mut measurement)?;
    }
    Ok(measurement)
}

/// faer's solves by rows and by columns, in `f64`, with the right sides shared among threads.
fn add_faer<T: Field>(system: &System<T>, x: &mut Buffer<T>, measurement: &mut Measurement) -> Result<()> {
    let Scalars { offsets, columns, values } = system.matrix.scalars(|row| row + 1)?;
    let (rows, b) = (offsets.len() - 1, system.b.download()?);
    let indices = |indices| bytemuck::cast_slice::<i32, u32>(indices);
    let structure = SymbolicSparseColMatRef::new_checked(rows, rows, indices(&offsets), None, indices(&columns));
    let transpose = SparseColMatRef::new(structure, bytemuck::cast_slice::<T, f64>(&values));
    let lower = transpose.transpose().to_col_major()?;

    let share = rows * system.problem.sides.div_ceil(rayon::current_num_threads());
    for by_rows in [true, false] {
        let solve = |part: &mut [T]| {
            let sides = part.len() / rows;
            let part = MatMut::from_column_major_slice_mut(bytemuck::cast_slice_mut(part), rows, sides);
            match by_rows {
                true => faer_solve::solve_upper_triangular_transpose_in_place(transpose, Conj::No, part, Par::Seq),
                false => faer_solve::solve_lower_triangular_in_place(lower.as_ref(), Conj::No, part, Par::Seq),
            }
        };
        let restore = |solution: &mut Vec<T>| {
            solution.clone_from(&b);
            Ok(())
        };
        let mut solution = Vec::new();
        let us = system.bench.time(&mut solution, restore, |all| {
            all.par_chunks_mut(share).for_each(solve);
            Ok(())
        })?;
        x.upload(&solution)?;
        measurement.add_peer("faer", Ok(Timing { us, error: system.error(x)? }));
    }
    Ok(())
}

/// An analysis is right if a solve with it is.
pub fn measure_analysis<T: Field>(bench: &Bench, problem: &Problem, matrix: &Matrix<T>) -> Result<Measurement> {
    let (system, mut x) = System::new(bench, problem, matrix)?;
    let mut plan = None;
    let us = bench.time(&mut plan, discard, |plan| system.analyse().map(|made| *plan = Some(made)))?;
    system.solve(&plan.context("nothing was timed")?, &mut x)?.check()?;
    let bytes = size_of_val(matrix.pattern().offsets()) + size_of_val(matrix.pattern().columns());
    let mut measurement = Measurement::new(Timing { us, error: system.error(&x)? }, matrix.tolerance(), bytes);

    if let Some(cusparse) = Cusparse::new(bench, &matrix.device)?.filter(|_| problem.is_plain() && !x.is_empty()) {
        let (b, sides) = (system.b.address(), problem.sides);
        let solved = system.time_peer(&mut x, |x| cusparse.bsrsm2(POLICIES[1], sides, b, x.address()));
        let timing = solved.and_then(|solved| Ok(Timing { us: cusparse.time_bsrsm2_analysis(sides)?, ..solved }));
        measurement.add_peer("cuSPARSE bsrsm2", timing);
    }
    Ok(measurement)
}
