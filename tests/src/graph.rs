//! Capturing calls in a graph on a real GPU, through the driver, as a program of its own would.

use std::ffi::c_void;
use std::ptr;

use hip_common::{Handle, Result, Vendor};
use libloading::Library;

use crate::devices::alone;

type Raw = *mut c_void;

/// The strictest capture: any call that allocates or waits makes it fail.
const GLOBAL_MODE: u32 = 0;

/// Calls the driver's function of either name, which must succeed.
macro_rules! driver {
    ($graph:expr, $hip:literal / $cuda:literal ($($argument:expr => $type:ty),*)) => {{
        let name = if $graph.vendor == Vendor::Amd { $hip } else { $cuda };
        // SAFETY: both vendors' functions have this signature, and the handles passed are alive.
        let function = unsafe { $graph.driver.get::<extern "C" fn($($type),*) -> i32>(name) }.expect(name);
        let status = function($($argument),*);
        assert!(status == 0 || std::thread::panicking(), "{name} failed with {status}");
    }};
}

/// Calls that were captured instead of run.
pub struct Graph<'handle> {
    handle: &'handle Handle,
    vendor: Vendor,
    driver: Library,
    executable: Raw,
}

impl<'handle> Graph<'handle> {
    /// Captures what `calls` queues on the handle, and returns its result too.
    ///
    /// # Safety
    /// The operands of the calls must be alive, and not otherwise in use, at each launch.
    pub unsafe fn capture<R>(handle: &'handle Handle, calls: impl FnOnce() -> Result<R>) -> Result<(Self, R)> {
        let vendor = handle.device().target().expect("graphs need a GPU").vendor;
        let name = if vendor == Vendor::Amd { "libamdhip64.so" } else { "libcuda.so.1" };
        // SAFETY: this is the vendor's driver.
        let driver = unsafe { Library::new(name) }.expect("the driver opens");
        let mut this = Self { handle, vendor, driver, executable: ptr::null_mut() };
        let (stream, mut context, mut graph) = (handle.stream(), ptr::null_mut(), ptr::null_mut());
        if vendor == Vendor::Nvidia {
            driver!(this, "" / "cuDevicePrimaryCtxRetain"(&mut context => *mut Raw, 0 => i32));
            driver!(this, "" / "cuCtxSetCurrent"(context => Raw));
        }
        // Another thread's allocation or wait would break the capture.
        let result = alone(|| {
            driver!(this, "hipStreamBeginCapture" / "cuStreamBeginCapture_v2"(stream => Raw, GLOBAL_MODE => u32));
            let result = calls().inspect_err(|error| println!("while capturing: {error}"));
            driver!(this, "hipStreamEndCapture" / "cuStreamEndCapture"(stream => Raw, &mut graph => *mut Raw));
            result
        });
        driver!(this, "hipGraphInstantiateWithFlags" / "cuGraphInstantiateWithFlags"
            (&mut this.executable => *mut Raw, graph => Raw, 0 => u64));
        driver!(this, "hipGraphDestroy" / "cuGraphDestroy"(graph => Raw));
        Ok((this, result?))
    }

    /// Queues the captured calls on the handle's stream.
    pub fn launch(&self) {
        driver!(self, "hipGraphLaunch" / "cuGraphLaunch"(self.executable => Raw, self.handle.stream() => Raw));
    }
}

impl Drop for Graph<'_> {
    fn drop(&mut self) {
        driver!(self, "hipGraphExecDestroy" / "cuGraphExecDestroy"(self.executable => Raw));
    }
}
