//! How the composed routines show in the nested trace and the profile.

use roc_tests::*;
use rocsolver_rs::{posv, potri};

/// Identity matrices, which every routine leaves as they are.
fn identities(handle: &Handle, n: usize, count: usize) -> Result<Buffer<f32>> {
    handle.upload(&(0..n * n).map(|at| f32::from(at % (n + 1) == 0)).collect::<Vec<_>>().repeat(count))
}

#[test]
fn a_blocked_posv_shows_its_steps() {
    on_emulators(|handle| {
        let log = Log::of(handle.device(), 3, |handle| {
            let (mut a, mut b) = (identities(handle, 230, 1)?, handle.zeros(230)?);
            posv(handle, Lower, a.matrices_mut(230, 230)?, b.matrices_mut(230, 1)?)?.check()
        })?;
        insta::allow_duplicates!(insta::assert_snapshot!(log));
        Ok(())
    });
}

#[test]
fn potri_shows_its_steps() -> Result<()> {
    let log = Log::of(Device::CPU, 2, |handle| {
        potri(handle, Lower, identities(handle, 130, 2)?.matrices_mut(130, 130)?)?.check()
    })?;
    insta::assert_snapshot!(log);
    Ok(())
}
