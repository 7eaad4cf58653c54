//! The checks must pass right answers in any layout, and catch wrong ones.

use hip_common::prelude::{Complex32, Device, Order, Upper};

use super::*;
use crate::measure::Effort;

#[test]
fn only_real_work_passes() -> Result<()> {
    let bench = Bench::new(Device::CPU, Effort::Once)?;
    let rows = Spacing { order: Order::RowMajor, ld: Some(11), stride: Some(100), form: None };
    for routine in [Routine::Gemm, Routine::Syrk, Routine::Herk, Routine::Trsm] {
        let packed = Problem::new(routine, Precision::C32, 9, 20);
        let turned = if routine == Routine::Syrk { Operation::Transpose } else { Operation::ConjugateTranspose };
        let unusual = Problem {
            form: Form::Pointers,
            m: 5,
            k: 7,
            operations: [turned; 2],
            side: Side::Right,
            triangle: Upper,
            diagonal: Diagonal::Unit,
            alpha: Complex64::new(2.0, -1.0),
            beta: Complex64::new(0.5, 3.0),
            spacings: [rows; 3],
            ..packed
        };
        for problem in [packed, unusual] {
            let measurement = problem.measure(&bench)?;
            measurement.verify()?;
            let idle = Trial::<Complex32>::new(&bench, problem)?.time(&mut |_| Ok(()))?;
            assert!(idle.error > 100.0 * measurement.tolerance, "{problem}");
        }
    }
    Ok(())
}
