//! The emulated cards, and watching or breaking this thread's calls to their drivers.

use std::env;
use std::path::PathBuf;
use std::sync::{LazyLock, OnceLock};

use hip_common::{Device, Handle, Result, Vendor};
use libloading::Library;
pub use roc_emulator::{CAPACITY, Counts, Probe};

pub use crate::devices::is_wanted;

/// The emulator's library, which cargo builds beside the tests. It serves as any driver or compiler.
pub fn library() -> PathBuf {
    let path =
        env::current_exe().expect("the test's path").with_file_name(libloading::library_filename("roc_emulator"));
    assert!(path.exists(), "{} is missing; set ROC_TEST_DEVICES=cpu,gpu to do without it", path.display());
    path
}

/// A vendor's two emulated cards.
pub fn cards(vendor: Vendor) -> &'static [Device] {
    static CARDS: [OnceLock<Vec<Device>>; 2] = [OnceLock::new(), OnceLock::new()];
    CARDS[vendor as usize].get_or_init(|| load(vendor).expect("the emulator loads"))
}

/// The cards as a new process would find them, with no kernel loaded.
pub fn load(vendor: Vendor) -> Result<Vec<Device>> {
    // SAFETY: the emulator behaves like both libraries.
    unsafe { Device::load(vendor, &library(), &library()) }
}

/// Whether the handle is on an emulated card.
pub fn is_emulated(handle: &Handle) -> bool {
    plays(handle.device())
}

pub(crate) fn plays(device: Device) -> bool {
    device.name().starts_with("Emulated")
}

/// Reads or changes the emulator's state for this thread.
pub fn probe<R>(act: impl FnOnce(&mut Probe) -> R) -> R {
    // SAFETY: the library is the emulator.
    static LIBRARY: LazyLock<Library> =
        LazyLock::new(|| unsafe { Library::new(library()) }.expect("the emulator loads"));
    // SAFETY: the function has this signature, and points at a variable of this thread.
    unsafe {
        let place = LIBRARY.get::<extern "C" fn() -> *mut Probe>(roc_emulator::PROBE_SYMBOL).expect("the probe")();
        let mut probe = place.read();
        let result = act(&mut probe);
        place.write(probe);
        result
    }
}

/// What `calls` asks of the emulated drivers from this thread.
pub fn counted(calls: impl FnOnce() -> Result<()>) -> Result<Counts> {
    let before = probe(|probe| probe.counts);
    calls()?;
    Ok(probe(|probe| probe.counts) - before)
}

/// Runs `calls` with its `nth` call to the drivers failing, counted from 1. Also says whether it made that many.
pub fn with_failure<R>(nth: u64, calls: impl FnOnce() -> R) -> (R, bool) {
    probe(|probe| probe.failing_call = probe.counts.calls + nth);
    let result = calls();
    (result, probe(|probe| probe.counts.calls >= std::mem::take(&mut probe.failing_call)))
}

/// Makes each call to the drivers fail in turn, in as many runs of `calls`, and then lets one run through.
///
/// A run may return the injected error or, if that was harmless, succeed. It must not panic or leak.
#[track_caller]
pub fn fail_each_call(mut calls: impl FnMut() -> Result<()>) {
    for nth in 1.. {
        let before = probe(|probe| probe.counts);
        let (result, failed) = with_failure(nth, &mut calls);
        if let Err(error) = result {
            assert!(failed && error.to_string().contains("INJECTED"), "with call {nth} failing: {error}");
        }
        assert_eq!(probe(|probe| probe.counts).live, before.live, "resources alive, with call {nth} failing");
        if !failed {
            assert!(nth > 1, "no call reached the emulator");
            return;
        }
    }
}
