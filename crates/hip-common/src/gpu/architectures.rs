//! The architectures that a run-time compiler knows. They must be asked for: hipRTC crashes when given another.

use std::ptr;

use crate::driver::compiler::{AmdArchitectures, NvidiaArchitectures};
use crate::driver::hip::HIPRTC_SUCCESS;
use crate::driver::search::{self, Library};
use crate::{Vendor, driver};

/// Names such as `sm_90` and `gfx942`, or `None` if the compiler does not say.
///
/// # Safety
/// `compiler` must be the vendor's run-time compiler.
pub unsafe fn known_to(vendor: Vendor, compiler: &Library) -> Option<Vec<String>> {
    // SAFETY: a library of one of these names beside the compiler is its code object manager.
    unsafe {
        match vendor {
            Vendor::Nvidia => of_nvrtc(compiler),
            Vendor::Amd => {
                of_manager(compiler).or_else(|| of_manager(&Library::open(&search::manager_paths(compiler)).ok()?))
            }
        }
    }
}

/// # Safety
/// `library` must be NVRTC.
unsafe fn of_nvrtc(library: &Library) -> Option<Vec<String>> {
    // SAFETY: the outputs are integers, as many as it said.
    unsafe {
        let (table, mut count) = (NvidiaArchitectures::load(Vendor::Nvidia, &|name| library.function(name)).ok()?, 0);
        ((table.count.function)(&mut count) == HIPRTC_SUCCESS).then_some(())?;
        let mut numbers = vec![0; count as usize];
        ((table.numbers.function)(numbers.as_mut_ptr()) == HIPRTC_SUCCESS).then_some(())?;
        Some(numbers.iter().map(|number| format!("sm_{number}")).collect())
    }
}

/// # Safety
/// If `library` has the code object manager's names, they must be its functions.
unsafe fn of_manager(library: &Library) -> Option<Vec<String>> {
    // SAFETY: the outputs are an integer and static strings, such as `amdgcn-amd-amdhsa--gfx942`.
    unsafe {
        let (table, mut count) = (AmdArchitectures::load(Vendor::Amd, &|name| library.function(name)).ok()?, 0);
        ((table.count.function)(&mut count) == HIPRTC_SUCCESS).then_some(())?;
        let name = |index| {
            let mut name = ptr::null();
            ((table.name.function)(index, &mut name) == HIPRTC_SUCCESS).then_some(())?;
            Some(driver::text(name).split_once("--")?.1.to_owned())
        };
        (0..count).map(name).collect()
    }
}
