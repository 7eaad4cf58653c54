//! Loaded kernels, and the checks that a driver makes of a launch.

use std::ffi::{CStr, c_void};
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};

use libloading::Library;
use parking_lot::Mutex;

use crate::card::{Card, PLAIN_SHARED_BYTES, Vendor};
use crate::compiler::Image;
use crate::fiber::Running;
use crate::grid::{self, Grid, MOST_THREADS};
use crate::status::{Failure, Outcome};

/// The twin of the struct in `epilogue.h`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Exports {
    running: *mut Running,
    call: unsafe extern "C" fn(entry: *const c_void, parameters: *mut *mut c_void),
    shared_start: *mut u8,
    shared_end: *mut u8,
    most_threads: u32,
    wave: u32,
}

/// A module has one entry, so it serves as the handle of its function too.
pub struct Module {
    library: Library,
    exports: Exports,
    card: Card,
    /// Locked during a launch, since the running thread and the shared memory are globals of the library.
    entry: Mutex<(String, *const c_void)>,
    /// CUDA gives more than 48 KiB only to a function that asked for it.
    dynamic_bytes_asked: AtomicUsize,
}

/// What each thread of a launch runs.
#[derive(Clone, Copy)]
pub struct Call {
    pub running: *mut Running,
    pub static_shared: *mut [u8],
    pub wave: u32,
    call: unsafe extern "C" fn(*const c_void, *mut *mut c_void),
    entry: *const c_void,
    parameters: *mut *mut c_void,
}

impl Call {
    /// # Safety
    /// The caller is a fiber of the launch that made this.
    pub unsafe fn run(self) {
        // SAFETY: the launch vouches for the parameters.
        unsafe { (self.call)(self.entry, self.parameters) }
    }
}

impl Module {
    /// # Safety
    /// `image` is as [`Image::read`] needs it.
    pub unsafe fn load(card: Card, image: *const u8) -> Outcome<Self> {
        let load = || -> Result<_, Box<dyn std::error::Error>> {
            let mut file = tempfile::NamedTempFile::new()?;
            // SAFETY: as the caller promised.
            file.write_all(unsafe { Image::read(image) }.ok_or("the emulator did not compile it")?)?;
            // SAFETY: the library has no initialisers, and `epilogue.h` defines the symbol.
            unsafe {
                let library = Library::new(file.path())?;
                let exports = **library.get::<*const Exports>("emulator_exports")?;
                Ok((library, exports))
            }
        };
        let (library, exports) = load().map_err(|error| Failure::INVALID_IMAGE.because(format!("{error:?}")))?;
        if exports.wave != card.vendor.wave() {
            return Err(Failure::INVALID_IMAGE.because(format!("compiled for a wave of {}", exports.wave)));
        }
        Ok(Self { library, exports, card, entry: Mutex::default(), dynamic_bytes_asked: AtomicUsize::new(0) })
    }

    pub fn select_entry(&self, name: &CStr) -> Outcome {
        // SAFETY: only the address is taken.
        let entry = unsafe { self.library.get::<*const c_void>(name) }.map_err(|_| Failure::NOT_FOUND)?;
        *self.entry.lock() = (name.to_string_lossy().into_owned(), *entry);
        Ok(())
    }

    pub fn static_shared(&self) -> *mut [u8] {
        let Exports { shared_start, shared_end, .. } = self.exports;
        std::ptr::slice_from_raw_parts_mut(shared_start, shared_end as usize - shared_start as usize)
    }

    pub fn ask_for_dynamic_bytes(&self, bytes: usize) -> Outcome {
        within("bytes of shared memory", self.static_shared().len() + bytes, self.card.vendor.shared_bytes())?;
        self.dynamic_bytes_asked.store(bytes, Ordering::Relaxed);
        Ok(())
    }

    /// # Safety
    /// `parameters` points at the kernel's, and the memory that they name is the kernel's to use.
    pub unsafe fn launch(&self, card: Card, grid: Grid, parameters: *mut *mut c_void) -> Outcome {
        if card != self.card {
            return Err(Failure::INVALID_HANDLE.because("the function was loaded on another device"));
        }
        self.check_limits(grid)?;
        let entry = self.entry.lock();
        let Exports { running, call, wave, .. } = self.exports;
        let call = Call { running, static_shared: self.static_shared(), wave, call, entry: entry.1, parameters };
        // SAFETY: the lock is held, and the caller vouches for the parameters.
        unsafe { grid::run(call, grid) }
            .map_err(|cause| Failure::LAUNCH_FAILED.because(format!("{}: {cause}", entry.0)))
    }

    fn check_limits(&self, Grid { blocks, threads, dynamic_bytes }: Grid) -> Outcome {
        if blocks == 0 || threads == 0 {
            return Err(Failure::INVALID_VALUE.because("an empty launch"));
        }
        within("threads in a block", threads as usize, self.exports.most_threads.min(MOST_THREADS) as usize)?;
        let fixed = self.static_shared().len();
        match self.card.vendor {
            Vendor::Amd => {
                within("threads in a grid", blocks as usize * threads as usize, u32::MAX as usize)?;
                within("bytes of shared memory", fixed + dynamic_bytes, Vendor::Amd.shared_bytes())
            }
            Vendor::Nvidia => {
                within("blocks", blocks as usize, i32::MAX as usize)?;
                within("bytes of static shared memory", fixed, PLAIN_SHARED_BYTES)?;
                let asked = self.dynamic_bytes_asked.load(Ordering::Relaxed);
                let allowed = if asked == 0 { PLAIN_SHARED_BYTES - fixed } else { asked };
                within("bytes of dynamic shared memory", dynamic_bytes, allowed)
            }
        }
    }
}

fn within(what: &str, wanted: usize, limit: usize) -> Outcome {
    if wanted > limit {
        return Err(Failure::INVALID_VALUE.because(format!("{wanted} {what}, but the limit is {limit}")));
    }
    Ok(())
}
