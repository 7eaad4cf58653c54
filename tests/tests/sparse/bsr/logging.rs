//! The trace and bench lines.

use roc_tests::*;
use rocsparse_rs::{BlockLayout, bsrilu0, bsrmv, bsrsm, bsrsm_analysis};

use super::fixture::{HostMatrix, band};

fn calls<T: Field>(handle: &Handle, alpha: T) -> Result<()> {
    let mut a =
        HostMatrix::<T>::dominant(&mut Random::new(1), &band(4, 1), BlockLayout::column_major(2)).upload(handle)?;
    let (b, mut x) = (handle.zeros::<T>(24)?, handle.zeros::<T>(24)?);
    let lower = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
    bsrsm(handle, &lower, Diagonal::NonUnit, alpha, &a, b.matrices(8, 3)?, x.matrices_mut(8, 3)?)?.check()?;
    let upper = bsrsm_analysis(handle, &a, Upper, Operation::ConjugateTranspose)?;
    bsrsm(handle, &upper, Diagonal::Unit, alpha, &a, b.matrices(8, 3)?, x.matrices_mut(3, 8)?.transposed())?.check()?;
    bsrmv(handle, alpha, &a, b.span().part(0..8)?.vector(), T::zero(), x.span_mut().part(0..8)?.vector_mut())?;
    bsrilu0(handle, &lower, &mut a)?.check()
}

#[test]
fn the_rust_functions() -> Result<()> {
    insta::assert_snapshot!(Log::of(Device::CPU, 1, |handle| {
        calls(handle, 1.5_f64)?;
        calls(handle, Complex32::new(2.0, -0.25))
    })?);
    Ok(())
}
