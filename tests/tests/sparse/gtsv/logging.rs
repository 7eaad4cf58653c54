//! The trace and bench lines.

use hip_common::raw::Address;
use rocsparse_rs::raw::{Gtsv, GtsvCaller};

use super::*;

#[test]
fn every_layout_and_caller_is_logged_as_it_was_called() -> Result<()> {
    let log = Log::of(Device::CPU, 1, |handle| {
        let (ones, mut x) = ([1.0_f32; 12], [1.0_f32; 12]);
        for (elimination, layout) in
            [(Thomas, Layout::interleaved(3, 4)), (Lu, Layout::vectors(3)), (Qr, Layout::vectors(12))]
        {
            let ones = ones.view(layout)?;
            drop(gtsv(handle, elimination, ones, ones, ones, x.view_mut(layout)?)?);
        }
        let (ones, mut first, mut second) = ([Complex64::ONE; 3], [Complex64::ONE; 3], [Complex64::ONE; 3]);
        let (shared, mut table) = (ones.vector().shared(2)?, handle.table_mut([&mut first[..], &mut second[..]])?);
        drop(gtsv(handle, Qr, shared, shared.reversed(), shared, table.vectors_mut(3)?)?);

        let (mut bytes, null) = (0_usize, Address::NULL);
        let query = GtsvCaller::BufferSize { buffer_size: Address::of(&raw mut bytes) };
        // SAFETY: the query reads no operand, and the solve is refused.
        unsafe {
            handle.run(&Gtsv::interleaved(Precision::F64, 0, 16, [Address(64); 4], 5, 8, query))?;
            let refused =
                Gtsv::interleaved(Precision::F64, 7, -1, [null; 4], 5, 8, GtsvCaller::Solve { temp_buffer: null });
            assert!(handle.run(&refused).is_err());
        }
        Ok(())
    })?;
    insta::assert_snapshot!(log);
    Ok(())
}
