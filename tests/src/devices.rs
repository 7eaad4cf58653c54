//! Running one test body on the devices that are present.
//!
//! `ROC_TEST_DEVICES` lists the kinds to use, from `cpu`, `emulated` and `gpu`. A kind that it names must be there.

use std::cell::RefCell;
use std::io::Write;
use std::sync::LazyLock;
use std::{env, io, thread};

use hip_common::{Device, Handle, Result, Vendor};
use parking_lot::{RwLock, RwLockReadGuard};

use crate::emulator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Cpu,
    Emulated,
    Gpu,
}

static CHOSEN: LazyLock<Option<Vec<Kind>>> = LazyLock::new(|| {
    let kinds = env::var("ROC_TEST_DEVICES").ok().filter(|kinds| !kinds.is_empty())?;
    let parse = |name: &str| match name.trim() {
        "cpu" => Kind::Cpu,
        "emulated" => Kind::Emulated,
        "gpu" => Kind::Gpu,
        _ => panic!("ROC_TEST_DEVICES lists `{name}`, which is not cpu, emulated or gpu"),
    };
    Some(kinds.split(',').map(parse).collect())
});

/// Shared by the tests that are using a real GPU, so that one of them can have it alone.
static REAL_GPUS: RwLock<()> = RwLock::new(());

thread_local! {
    static SHARE: RefCell<Option<RwLockReadGuard<'static, ()>>> = const { RefCell::new(None) };
}

impl Kind {
    /// The first card of each vendor.
    fn devices(self) -> Vec<Device> {
        match self {
            _ if CHOSEN.as_ref().is_some_and(|chosen| !chosen.contains(&self)) => Vec::new(),
            Self::Cpu => vec![Device::CPU],
            Self::Emulated => Vendor::ALL.map(|vendor| emulator::cards(vendor)[0]).into(),
            Self::Gpu => {
                let found = Vendor::ALL.map(Device::of);
                let cards = found.iter().flatten().map(|cards| cards[0]);
                let real: Vec<Device> = cards.filter(|&card| !emulator::plays(card)).collect();
                assert!(CHOSEN.is_none() || !real.is_empty(), "ROC_TEST_DEVICES asks for a GPU: {found:?}");
                real
            }
        }
    }
}

/// Runs `body` with a new handle on the CPU, on both emulated cards and on real GPUs.
#[track_caller]
pub fn on_every_device(mut body: impl FnMut(&Handle) -> Result<()>) {
    run(&[Kind::Cpu, Kind::Emulated, Kind::Gpu], &mut body);
}

/// [`on_every_device`] without the CPU.
#[track_caller]
pub fn on_every_gpu(mut body: impl FnMut(&Handle) -> Result<()>) {
    run(&[Kind::Emulated, Kind::Gpu], &mut body);
}

/// For cases that are too slow to emulate: the CPU and real GPUs.
#[track_caller]
pub fn on_real_devices(mut body: impl FnMut(&Handle) -> Result<()>) {
    run(&[Kind::Cpu, Kind::Gpu], &mut body);
}

/// For the largest cases, and graphs.
#[track_caller]
pub fn on_real_gpus(mut body: impl FnMut(&Handle) -> Result<()>) {
    run(&[Kind::Gpu], &mut body);
}

/// For tests that count or break the driver's calls.
#[track_caller]
pub fn on_emulators(mut body: impl FnMut(&Handle) -> Result<()>) {
    run(&[Kind::Emulated], &mut body);
}

/// Whether a body can afford its largest sizes.
pub fn is_real_gpu(handle: &Handle) -> bool {
    handle.device().is_gpu() && !emulator::is_emulated(handle)
}

/// Says that the running test did nothing, past the capture of its output.
pub fn skip(reason: &str) {
    let line = format!("skipped {}: {reason}\n", thread::current().name().unwrap_or("a test"));
    io::stderr().write_all(line.as_bytes()).ok();
}

/// Runs `act` while no other test is using a real GPU.
pub(crate) fn alone<R>(act: impl FnOnce() -> R) -> R {
    let had_share = SHARE.take().is_some();
    let whole = REAL_GPUS.write();
    let result = act();
    drop(whole);
    SHARE.set(had_share.then(|| REAL_GPUS.read()));
    result
}

#[track_caller]
fn run(kinds: &[Kind], body: &mut dyn FnMut(&Handle) -> Result<()>) {
    /// Gives up the share even if the body panics.
    struct Turn;
    impl Drop for Turn {
        fn drop(&mut self) {
            SHARE.take();
        }
    }

    let mut ran = false;
    for &kind in kinds {
        for device in kind.devices() {
            println!("on {device:?}");
            SHARE.set((kind == Kind::Gpu).then(|| REAL_GPUS.read()));
            let _turn = Turn;
            let result = Handle::on(device).and_then(|handle| body(&handle).and_then(|()| handle.synchronize()));
            if let Err(error) = result {
                panic!("on {device:?}: {error}");
            }
            ran = true;
        }
    }
    if !ran {
        skip(&format!("no device of the kinds {kinds:?}"));
    }
}

/// Whether to run a test that uses the emulator without a handle. If not, this says that it was skipped.
pub fn is_wanted() -> bool {
    let wanted = !Kind::Emulated.devices().is_empty();
    if !wanted {
        skip("it needs the emulator");
    }
    wanted
}
