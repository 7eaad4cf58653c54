//! Two more rules, which a program that drives the emulator from one thread can turn on.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::memory;
use crate::status::{Failure, Outcome};

static HIDES_MEMORY: AtomicBool = AtomicBool::new(false);
static FORBIDS_DEFAULT_STREAM: AtomicBool = AtomicBool::new(false);

/// From now on the host faults if it touches device memory, as it would beside a real card.
#[unsafe(no_mangle)]
extern "C" fn roc_emulator_hide_memory() {
    HIDES_MEMORY.store(true, Ordering::Relaxed);
}

/// Makes work on the default stream fail, which shows any that should have gone to another.
#[unsafe(no_mangle)]
extern "C" fn roc_emulator_forbid_default_stream(forbids: bool) {
    FORBIDS_DEFAULT_STREAM.store(forbids, Ordering::Relaxed);
}

/// Runs one of the driver's functions, which alone may touch hidden memory.
pub fn as_driver<R>(function: impl FnOnce() -> R) -> R {
    if !HIDES_MEMORY.load(Ordering::Relaxed) {
        return function();
    }
    memory::set_accessible(true);
    let result = function();
    memory::set_accessible(false);
    result
}

pub fn admit_stream(stream: usize) -> Outcome {
    if stream == 0 && FORBIDS_DEFAULT_STREAM.load(Ordering::Relaxed) {
        return Err(Failure::INVALID_HANDLE.because("the default stream is forbidden"));
    }
    Ok(())
}
