//! The block-sparse routines: their problems, their checks and their peers.

mod bands;
pub mod command;
mod cusparse;
mod factor;
mod matrix;
mod product;
pub mod replay;
mod solve;
mod source;

use std::fmt;

use anyhow::{Result, ensure};
pub use bands::{BANDS, tour};
use hip_common::prelude::{Buffer, Complex64, Diagonal, Field, Lower, Operation, Order, Precision, Triangle};
use hip_common::with_field;
use matrix::Matrix;
use rocsparse_rs::BlockLayout;
use source::Source;

use crate::measure::{Bench, Case, Measurement, Noise, label};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Routine {
    Bsrsm,
    /// The analysis that bsrsm and bsrilu0 need
    Analysis,
    Bsrilu0,
    Bsrmv,
    Csr2bsr,
}

/// One call. A routine ignores the options that it lacks.
#[derive(Clone)]
pub struct Problem {
    routine: Routine,
    precision: Precision,
    source: Source,
    layout: BlockLayout,
    sides: usize,
    triangle: Triangle,
    operation: Operation,
    diagonal: Diagonal,
    /// Of B and of X.
    orders: [Order; 2],
    alpha: Complex64,
    beta: Complex64,
}

impl Problem {
    fn new(routine: Routine, precision: Precision, source: Source, block_size: usize) -> Self {
        Self {
            routine,
            precision,
            source,
            layout: BlockLayout::row_major(block_size),
            sides: 1,
            triangle: Lower,
            operation: Operation::None,
            diagonal: Diagonal::NonUnit,
            orders: [Order::ColumnMajor; 2],
            alpha: Complex64::ONE,
            beta: Complex64::ZERO,
        }
    }

    /// Whether this is `L X = B` with nothing transposed, the solve for which there are peers.
    fn is_plain(&self) -> bool {
        let options = (self.triangle, self.operation, self.diagonal, self.orders);
        options == (Lower, Operation::None, Diagonal::NonUnit, [Order::ColumnMajor; 2]) && self.alpha == Complex64::ONE
    }

    fn case(self) -> Case {
        Case::new(self.to_string(), move |bench| with_field!(self.precision, T => self.measure::<T>(bench)))
    }

    fn measure<T: Field>(&self, bench: &Bench) -> Result<Measurement> {
        let solves = matches!(self.routine, Routine::Bsrsm | Routine::Analysis);
        if let Source::File { contents, .. } = &self.source
            && (solves || self.routine == Routine::Bsrilu0)
        {
            // Padding to whole blocks could hide it.
            let (rows, columns) = (contents.pattern.height(), contents.pattern.width());
            ensure!(rows == columns, "the matrix must be square, but is {rows} by {columns}");
        }
        let matrix = Matrix::<T>::new(bench, &self.source, self.layout, !solves || self.triangle != Lower)?;
        match self.routine {
            Routine::Bsrsm => solve::measure(bench, self, &matrix),
            Routine::Analysis => solve::measure_analysis(bench, self, &matrix),
            Routine::Bsrilu0 => factor::measure(bench, &matrix),
            Routine::Bsrmv => product::measure(bench, self, &matrix),
            Routine::Csr2bsr => matrix.measure_conversion(bench),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let routine = format!("{:?}", self.routine).to_lowercase();
        write!(out, "{routine} {} {} block={}", label(self.precision), self.source, self.layout.size)?;
        if self.routine == Routine::Bsrsm {
            write!(out, " nrhs={}", self.sides)?;
        }
        let unusual = [
            (self.layout.order == Order::ColumnMajor, "column-major-blocks"),
            (self.triangle != Lower, "upper"),
            (self.operation != Operation::None, "transposed"),
            (self.diagonal == Diagonal::Unit, "unit"),
            (self.orders[1] == Order::RowMajor, "row-major-x"),
        ];
        unusual.iter().filter(|(holds, _)| *holds).try_for_each(|(_, word)| write!(out, " {word}"))
    }
}

/// Drops the last timed call's result, outside the timer.
fn discard<T>(result: &mut Option<T>) -> Result<()> {
    *result = None;
    Ok(())
}

/// Fresh random numbers on the device, and where to look them up.
fn random_buffer<T: Field>(bench: &Bench, length: usize) -> Result<(Buffer<T>, Noise)> {
    let noise = Noise::fresh();
    let fill = |first, piece: &mut [T]| (first..).zip(piece).for_each(|(at, value)| *value = noise.at(at));
    Ok((bench.generate(length, &fill)?, noise))
}
