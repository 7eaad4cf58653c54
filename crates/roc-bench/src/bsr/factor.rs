//! Incomplete LU.

use anyhow::Result;
use hip_common::prelude::{Complex64, Field, Lower, Operation};
use rocsparse_rs::{BsrMatrix, bsrilu0, bsrsm_analysis};

use super::cusparse::{Cusparse, POLICIES};
use super::matrix::{Matrix, Residual};
use crate::measure::{Bench, Measurement, Timing};

/// Each checked row takes several reads from the device, so only one in so many of the usual sample is.
const CHECKED_STEP: usize = 16;

pub fn measure<T: Field>(bench: &Bench, matrix: &Matrix<T>) -> Result<Measurement> {
    let (handle, a) = (&bench.handle, &matrix.device);
    let plan = bsrsm_analysis(handle, a, Lower, Operation::None)?;
    let mut factors = a.duplicate(handle)?;
    bsrilu0(handle, &plan, &mut factors)?.check()?;
    let restore = |factors: &mut BsrMatrix<T>| Ok(factors.values_mut().copy_from(a.values())?);
    let us = bench.time(&mut factors, restore, |factors| Ok(bsrilu0(handle, &plan, factors).map(drop)?))?;
    let bytes = matrix.bytes(a.pattern().columns().len()) + size_of_val(&matrix.values[..]);
    let mut measurement =
        Measurement::new(Timing { us, error: error(bench, matrix, &factors)? }, matrix.tolerance(), bytes);

    if let Some(cusparse) = Cusparse::new(bench, &factors)? {
        for policy in POLICIES {
            let us = cusparse.bsrilu02(policy).and_then(|call| bench.time(&mut factors, restore, |_| call()));
            let timing = us.and_then(|us| Ok(Timing { us, error: error(bench, matrix, &factors)? }));
            measurement.add_peer("cuSPARSE bsrilu02", timing);
        }
    }
    Ok(measurement)
}

/// The backward error of `L U = A` where `A` has blocks, in some block rows.
fn error<T: Field>(bench: &Bench, matrix: &Matrix<T>, factors: &BsrMatrix<T>) -> Result<f64> {
    let (pattern, layout) = (matrix.pattern(), factors.layout());
    let (size, area) = (layout.size, layout.area());
    let read_row =
        |row| bench.read(factors.values(), pattern.entries(row).start * area..pattern.entries(row).end * area);
    let mut residuals = Vec::new();
    for row in (0..pattern.height()).rev().filter(|&row| matrix.is_checked(row)).step_by(CHECKED_STEP) {
        let (first, own) = (residuals.len(), read_row(row)?);
        for value in &matrix.values[pattern.entries(row).start * area..][..own.len()] {
            residuals.push_mut(Residual::default()).add(-value.widen());
        }
        for (link, &middle) in pattern.row(row).iter().enumerate().take_while(|&(_, &middle)| middle as usize <= row) {
            let theirs = read_row(middle as usize)?;
            for (source, &column) in
                pattern.row(middle as usize).iter().enumerate().filter(|&(_, &column)| column >= middle)
            {
                let Ok(target) = pattern.row(row).binary_search(&column) else { continue };
                let l = |down, k| match (middle as usize == row, k) {
                    (true, k) if k >= down => Complex64::from(f64::from(k == down)),
                    _ => own[link * area + layout.place(down, k)].widen(),
                };
                for (down, across) in (0..area).map(|at| (at / size, at % size)) {
                    let residual = &mut residuals[first + target * area + layout.place(down, across)];
                    let terms = if column == middle { across + 1 } else { size };
                    (0..terms).for_each(|k| {
                        residual.add(l(down, k) * theirs[source * area + layout.place(k, across)].widen())
                    });
                }
            }
        }
    }
    Ok(Residual::worst::<T>(residuals))
}
