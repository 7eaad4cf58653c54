//! One vendor's driver and compiler, and the cards that they can use.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Card, Compiler};
use crate::driver::Lookup;
use crate::driver::hip::{hipErrorNoDevice, hipSuccess};
use crate::driver::runtime::{Census, Runtime, checked};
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
            let compiler = |version| search::compiler_paths(vendor, version);
            // SAFETY: libraries of these names are the vendor's, and a linked one lasts as long as the program.
            unsafe {
                match vendor {
                    #[cfg(feature = "hip-runtime-sys")]
                    Vendor::Amd => Self::new(vendor, &crate::driver::runtime::linked, compiler),
                    _ => Self::open(vendor, &search::runtime_paths(vendor), compiler),
                }
            }
        })
    }

    /// # Safety
    /// Files that exist must be the vendor's driver and run-time compiler.
    pub unsafe fn at(vendor: Vendor, driver: &Path, compiler: &Path) -> Self {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::open(vendor, &[driver.into()], |_| vec![compiler.into()]) }
    }

    /// # Safety
    /// As for [`Self::at`].
    unsafe fn open(vendor: Vendor, driver: &[PathBuf], compiler: impl Fn(u32) -> Vec<PathBuf>) -> Self {
        // SAFETY: the caller vouches for the libraries, which are never unloaded.
        unsafe {
            let library = Library::open(driver);
            Self::new(vendor, &|name| library.as_ref()?.function(name), compiler)
        }
    }

    /// # Safety
    /// `driver` must give the vendor's functions for good, and the paths must be its run-time compiler.
    unsafe fn new(vendor: Vendor, driver: Lookup, compiler: impl Fn(u32) -> Vec<PathBuf>) -> Self {
        // SAFETY: the caller's promise is the same.
        let count = unsafe { count_cards(vendor, driver) };
        let has_cards = count.is_ok();
        let cards = count.and_then(|count| {
            let mut version = 0;
            // SAFETY: the caller vouches for the libraries, and the output is an integer.
            let tools: &'static Tools = unsafe {
                let runtime = Runtime::load(vendor, driver).map_err(|cause| no_driver(vendor, &cause))?;
                checked!(runtime, runtime.common.version(&mut version))?;
                let driver_version = version as u32;
                let compiler = Compiler::open(vendor, &compiler(driver_version))?;
                Box::leak(Box::new(Tools { runtime, driver_version, compiler, cards: OnceLock::new() }))
            };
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

    /// The first card that kernels can be compiled for, or why the first of all is not one.
    pub fn first_usable(&self) -> Result<Device> {
        let cards = self.cards.clone()?;
        let card = cards.iter().find(|card| card.check_usable().is_ok()).unwrap_or(&cards[0]);
        card.check_usable().map(|()| Device(Some(card)))
    }
}

fn no_driver(vendor: Vendor, cause: &str) -> Error {
    let remedy = match vendor {
        Vendor::Amd => "install the HIP runtime of ROCm 6 or later, or set ROCM_PATH to it",
        Vendor::Nvidia => "install an NVIDIA driver for CUDA 12 or later",
    };
    Error::unavailable(vendor, format!("no usable driver ({cause}); {remedy}"))
}

/// The number of cards, which is not 0. Even a driver that is too old to use can say.
///
/// # Safety
/// `driver` must give the vendor's functions for good.
unsafe fn count_cards(vendor: Vendor, driver: Lookup) -> Result<i32> {
    let mut count = 0;
    // SAFETY: the caller vouches for the functions, and the output is an integer.
    let status = unsafe {
        let census = Census::load(vendor, driver).map_err(|cause| no_driver(vendor, &cause))?;
        let status = (census.init.function)(0);
        if status == hipSuccess { (census.device_count.function)(&mut count) } else { status }
    };
    if status != hipSuccess && status != hipErrorNoDevice {
        return Err(Error::unavailable(vendor, format!("the driver does not start (status {status})")));
    }
    if status == hipSuccess && count > 0 {
        Ok(count)
    } else {
        Err(Error::unavailable(vendor, "the driver has no device"))
    }
}
