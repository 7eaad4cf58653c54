//! The checks must pass right answers in any layout, and catch wrong ones.

use hip_common::prelude::{Complex32, Device, Order, Upper};

use super::*;
use crate::measure::Effort;

#[test]
fn only_real_work_passes() -> Result<()> {
    let bench = Bench::new(Device::CPU, Effort::Once)?;
    let rows = Spacing { order: Order::RowMajor, ld: Some(11), stride: Some(100), form: None };
    for routine in [Routine::Posv, Routine::Potrf, Routine::Potrs, Routine::Potri] {
        let packed = Problem::new(routine, Precision::C32, 9, 20);
        for problem in [packed, Problem { triangle: Upper, form: Form::Pointers, nrhs: 3, a: rows, b: rows, ..packed }]
        {
            let measurement = problem.measure(&bench)?;
            measurement.verify()?;
            let mut trial = Trial::<Complex32, _>::new(&bench, problem, Random::new::<Complex32>(problem.n))?;
            assert!(trial.time(&mut |_| Ok(()))?.error > 100.0 * measurement.tolerance, "{problem}");
        }
    }
    Ok(())
}

#[test]
fn the_floor_counts_sectors_of_one_triangle() -> Result<()> {
    // Of the 16 sectors of an 8×8 matrix of f64, four lie above the diagonal.
    let measurement =
        Problem::new(Routine::Posv, Precision::F64, 8, 10).measure(&Bench::new(Device::CPU, Effort::Once)?)?;
    assert_eq!(measurement.bytes, 10 * (2 * 12 * 32 + 2 * 64 + 4));
    Ok(())
}
