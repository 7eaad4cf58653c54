//! One vendor's driver and compiler, and the cards that they can use.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Card, Compiler};
use crate::driver::hip::hipErrorNoDevice;
use crate::driver::runtime::{Runtime, checked};
use crate::driver::search::{self, Library};
use crate::{Device, Error, Result, Vendor};

/// It lasts as long as the process, like the libraries behind it.
pub struct Installation {
    has_cards: bool,
    cards: Result<&'static [Card]>,
}

/// What the cards of an installation share.
pub struct Tools {
    pub runtime: Runtime,
    pub driver_version: u32,
    pub compiler: Compiler,
    pub cards: OnceLock<Vec<Card>>,
}

impl Installation {
    /// What is installed in the usual places. It is looked for once.
    pub fn system(vendor: Vendor) -> &'static Self {
        static FOUND: [OnceLock<Installation>; 2] = [OnceLock::new(), OnceLock::new()];
        FOUND[vendor as usize].get_or_init(|| {
            let runtime = match vendor {
                #[cfg(feature = "hip-runtime-sys")]
                Vendor::Amd => Runtime::linked(),
                // SAFETY: libraries of these names are the vendor's.
                _ => unsafe { open_runtime(vendor, &search::runtime_paths(vendor)) },
            };
            // SAFETY: as above.
            unsafe { Self::new(vendor, runtime, |version| search::compiler_paths(vendor, version)) }
        })
    }

    /// # Safety
    /// Files that exist must be the vendor's driver and run-time compiler.
    pub unsafe fn at(vendor: Vendor, driver: &Path, compiler: &Path) -> Self {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::new(vendor, open_runtime(vendor, &[driver.into()]), |_| vec![compiler.into()]) }
    }

    /// # Safety
    /// The paths must be the vendor's run-time compiler.
    unsafe fn new(vendor: Vendor, runtime: Result<Runtime, String>, compiler: impl Fn(u32) -> Vec<PathBuf>) -> Self {
        let started = runtime.map_err(|cause| no_driver(vendor, &cause)).and_then(|runtime| {
            let (count, version) = start(&runtime).map_err(|cause| Error::unavailable(vendor, cause))?;
            Ok((runtime, count, version))
        });
        let has_cards = started.is_ok();
        let cards = started.and_then(|(runtime, count, driver_version)| {
            // SAFETY: the caller vouches for the paths.
            let compiler = unsafe { Compiler::open(vendor, &compiler(driver_version)) }?;
            let tools: &'static Tools =
                Box::leak(Box::new(Tools { runtime, driver_version, compiler, cards: OnceLock::new() }));
            let cards = (0..count).map(|ordinal| Card::describe(tools, ordinal)).collect::<Result<Vec<Card>>>()?;
            Ok(tools.cards.get_or_init(|| cards).as_slice())
        });
        Self { has_cards, cards }
    }

    /// Whether the driver has a card, usable or not.
    pub fn has_cards(&self) -> bool {
        self.has_cards
    }

    /// At least one device, or why there is none.
    pub fn devices(&self) -> Result<Vec<Device>> {
        Ok(self.cards.clone()?.iter().map(|card| Device(Some(card))).collect())
    }
}

/// # Safety
/// The paths must be the vendor's runtime.
unsafe fn open_runtime(vendor: Vendor, paths: &[PathBuf]) -> Result<Runtime, String> {
    // SAFETY: the caller vouches for the library, which is never unloaded.
    unsafe {
        let library = Library::open(paths)?;
        Runtime::load(vendor, &|name| library.function(name))
    }
}

fn no_driver(vendor: Vendor, cause: &str) -> Error {
    let remedy = match vendor {
        Vendor::Amd => "install the HIP runtime of ROCm 6 or later, or set ROCM_PATH to it",
        Vendor::Nvidia => "install an NVIDIA driver for CUDA 12 or later",
    };
    Error::unavailable(vendor, format!("no usable driver ({cause}); {remedy}"))
}

/// The number of cards, which is not 0, and the driver's version.
fn start(runtime: &Runtime) -> Result<(i32, u32), String> {
    let (common, mut count, mut version) = (&runtime.common, 0, 0);
    // SAFETY: the outputs are integers.
    let started = unsafe {
        checked!(runtime, common.init(0))
            .and_then(|()| checked!(runtime, common.device_count(&mut count)))
            .and_then(|()| checked!(runtime, common.version(&mut version)))
    };
    match started {
        Ok(()) if count > 0 => Ok((count, version as u32)),
        Err(error) if !matches!(error, Error::Driver { status, .. } if status == hipErrorNoDevice) => {
            Err(format!("the driver does not start: {error}"))
        }
        _ => Err("the driver has no device".into()),
    }
}
