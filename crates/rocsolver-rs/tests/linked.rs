//! The HIP runtime comes from the linker. This needs an AMD card, or the emulator in the place of ROCm's libraries.

use rocsolver_rs::{posv, prelude::*};

#[test]
fn posv_runs_through_the_linked_runtime() -> Result<()> {
    let mapped = std::fs::read_to_string("/proc/self/maps").unwrap();
    assert!(mapped.contains("libamdhip64"), "the runtime is there before anything asks for a device");

    let handle = Handle::on(Device::of(Vendor::Amd)?[0])?;
    let mut a = handle.upload(&[4.0, 2.0, 2.0, 2.0, 10.0, 7.0, 2.0, 7.0, 21.0])?;
    let mut b = handle.upload(&[14.0_f64, 43.0, 79.0])?;
    posv(&handle, Lower, a.matrices_mut(3, 3)?, b.matrices_mut(3, 1)?)?.check()?;
    let x = b.download()?;
    assert!(x.iter().zip([1.0, 2.0, 3.0]).all(|(x, exact)| (x - exact).abs() < 1e-14), "{x:?}");
    Ok(())
}
