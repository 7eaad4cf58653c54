//! What a test can see and change. All of it belongs to the calling thread, so tests may run side by side.

use std::cell::RefCell;
use std::ffi::CStr;

use crate::status::{Failure, Outcome};

/// The emulator's state for one thread, which the exported function `emulator_probe` points at.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Probe {
    /// What this thread has asked of the drivers.
    pub counts: Counts,
    /// The call that takes [`Counts::calls`] to this number fails and does nothing. Zero for none.
    pub failing_call: u64,
    /// The drivers find no device.
    pub no_devices: bool,
    /// The cards have an architecture that the compilers do not know.
    pub unknown_architecture: bool,
}

/// Calls that a thread has made.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Calls that can be made to fail: all but those that give something back, name an error or switch devices.
    pub calls: u64,
    /// Kernels launched.
    pub launches: u64,
    /// Allocations of device memory.
    pub allocations: u64,
    /// Calls that make the host wait for the device.
    pub waits: u64,
    /// Copies and fills.
    pub copies: u64,
    /// Kernels compiled.
    pub compiles: u64,
    /// Allocations, streams, events and programs made, less those given back.
    pub live: i64,
    /// Modules loaded, less those unloaded.
    pub modules: i64,
}

impl std::ops::Sub for Counts {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            calls: self.calls - earlier.calls,
            launches: self.launches - earlier.launches,
            allocations: self.allocations - earlier.allocations,
            waits: self.waits - earlier.waits,
            copies: self.copies - earlier.copies,
            compiles: self.compiles - earlier.compiles,
            live: self.live - earlier.live,
            modules: self.modules - earlier.modules,
        }
    }
}

/// The name of an `extern "C" fn() -> *mut Probe`.
pub const PROBE_SYMBOL: &CStr = c"emulator_probe";

thread_local! {
    static PROBE: RefCell<Probe> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn emulator_probe() -> *mut Probe {
    PROBE.with(RefCell::as_ptr)
}

pub(crate) fn current() -> Probe {
    PROBE.with_borrow(|probe| *probe)
}

pub(crate) fn count(change: impl FnOnce(&mut Counts)) {
    PROBE.with_borrow_mut(|probe| change(&mut probe.counts));
}

/// Counts a call, and fails it if its turn has come.
pub(crate) fn admit() -> Outcome {
    count(|counts| counts.calls += 1);
    let Probe { counts, failing_call, .. } = current();
    if counts.calls == failing_call { Err(Failure::INJECTED) } else { Ok(()) }
}
