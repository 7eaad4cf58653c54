//! The product with a vector.

use anyhow::Result;
use hip_common::prelude::{Buffer, Field, Storage, StorageMut};
use rocsparse_rs::bsrmv;

use super::cusparse::Cusparse;
use super::matrix::{Matrix, Residual};
use super::{Problem, random_buffer};
use crate::measure::{Bench, Measurement, Timing};

pub fn measure<T: Field>(bench: &Bench, problem: &Problem, matrix: &Matrix<T>) -> Result<Measurement> {
    let (a, alpha, beta) = (&matrix.device, T::narrow(problem.alpha), T::narrow(problem.beta));
    let ((x, of_x), (old_y, of_y)) = (random_buffer::<T>(bench, a.columns())?, random_buffer::<T>(bench, a.rows())?);
    let error = |y: &Buffer<T>| -> Result<f64> {
        let mut residuals = vec![Residual::default(); a.rows()];
        for (row, y) in
            y.download()?.into_iter().enumerate().filter(|(row, _)| matrix.is_checked(row / a.layout().size))
        {
            residuals[row].add(-y.widen());
            residuals[row].add(beta.widen() * of_y.at::<T>(row).widen());
        }
        let blocks = matrix.blocks().filter(|&(row, ..)| matrix.is_checked(row));
        for (row, column, value) in blocks.flat_map(|block| matrix.entries(block)) {
            residuals[row].add(alpha.widen() * value * of_x.at::<T>(column).widen());
        }
        Ok(Residual::worst::<T>(residuals))
    };
    let mut y = bench.handle.zeros(a.rows())?;
    let mut time = |call: &dyn Fn(&mut Buffer<T>) -> Result<()>| {
        let us = bench.time(&mut y, |y| Ok(y.copy_from(&old_y)?), call)?;
        anyhow::Ok(Timing { us, error: error(&y)? })
    };

    let ours = time(&|y| Ok(bsrmv(&bench.handle, alpha, a, x.vector(), beta, y.vector_mut())?))?;
    let vectors = a.columns() + a.rows() * if beta.is_zero() { 1 } else { 2 };
    let bytes = matrix.bytes(a.pattern().columns().len()) + vectors * size_of::<T>();
    let mut measurement = Measurement::new(ours, matrix.tolerance(), bytes);
    if let Some(cusparse) = Cusparse::new(bench, a)? {
        measurement.add_peer("cuSPARSE bsrmv", time(&|y| cusparse.bsrmv([alpha, beta], x.address(), y.address())));
    }
    Ok(measurement)
}
