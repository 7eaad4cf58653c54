//! Finding and choosing a device.

use std::path::Path;
use std::str::FromStr;
use std::{env, fmt, ptr};

use crate::gpu::{Card, Installation, Target};
use crate::{Error, Result};

/// A maker of GPUs, and so a driver and a run-time compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vendor {
    /// HIP and hipRTC.
    Amd,
    /// CUDA and NVRTC.
    Nvidia,
}

impl Vendor {
    /// Both vendors, in order of preference.
    pub const ALL: [Self; 2] = [Self::Amd, Self::Nvidia];
}

/// As `ROC_RS_DEVICE` spells it.
impl fmt::Display for Vendor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Amd => "hip",
            Self::Nvidia => "cuda",
        })
    }
}

/// The CPU or one GPU. It prints and parses as `cpu`, `cuda:N` or `hip:N`.
#[derive(Clone, Copy)]
pub struct Device(pub(crate) Option<&'static Card>);

impl Device {
    /// The host's processor, which is always there.
    pub const CPU: Self = Self(None);

    /// The device that `ROC_RS_DEVICE` names; without it, the first usable GPU, or else the CPU.
    ///
    /// # Errors
    /// Only if the variable names no device, or one that cannot be used.
    pub fn best() -> Result<Self> {
        if let Some(requested) = Self::requested()? {
            return Ok(requested);
        }
        for installation in Vendor::ALL.map(Installation::system) {
            match installation.first_usable() {
                Ok(device) => return Ok(device),
                Err(error) if installation.has_cards() => log::warn!("{error}"),
                Err(error) => log::debug!("{error}"),
            }
        }
        Ok(Self::CPU)
    }

    /// Every usable device: the GPUs, then the CPU.
    pub fn list() -> Vec<Self> {
        let gpus = Vendor::ALL.into_iter().flat_map(Self::of).flatten();
        gpus.filter(|gpu| gpu.0.is_some_and(|card| card.check_usable().is_ok())).chain([Self::CPU]).collect()
    }

    /// One vendor's GPUs, of which there is at least one.
    ///
    /// # Errors
    /// [`Error::Unavailable`], saying what is missing and how to get it.
    pub fn of(vendor: Vendor) -> Result<Vec<Self>> {
        Installation::system(vendor).devices()
    }

    /// [`Device::of`] with a driver and a run-time compiler that are not where the system looks.
    ///
    /// # Safety
    /// Files that exist must be those libraries, or behave like them: their code will run.
    pub unsafe fn load(vendor: Vendor, driver: &Path, compiler: &Path) -> Result<Vec<Self>> {
        // SAFETY: the caller's promise is the same.
        unsafe { Installation::at(vendor, driver, compiler) }.devices()
    }

    /// The device that `ROC_RS_DEVICE` names, if it is set.
    pub(crate) fn requested() -> Result<Option<Self>> {
        let name = env::var_os("ROC_RS_DEVICE").filter(|name| !name.is_empty());
        name.map(|name| name.to_string_lossy().parse()).transpose()
    }

    /// Whether this is a GPU.
    pub fn is_gpu(self) -> bool {
        self.0.is_some()
    }

    /// The product's name, such as `NVIDIA H100 80GB HBM3`.
    pub fn name(self) -> &'static str {
        self.0.map_or("CPU", |card| &card.name)
    }

    /// A GPU's architecture and limits.
    #[doc(hidden)]
    pub fn target(self) -> Option<&'static Target> {
        self.0.map(|card| &card.target)
    }

    pub(crate) fn no_room(self, bytes: usize) -> Error {
        Error::OutOfMemory { device: self.to_string(), bytes }
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let unknown = || Error::UnknownDevice { name: name.into() };
        let lower_case = name.trim().to_lowercase();
        if lower_case == "cpu" {
            return Ok(Self::CPU);
        }
        let (kind, ordinal) = lower_case.split_once(':').unwrap_or((&lower_case, "0"));
        let vendor = Vendor::ALL.into_iter().find(|vendor| vendor.to_string() == kind).ok_or_else(unknown)?;
        let ordinal: usize = ordinal.parse().map_err(|_| unknown())?;
        let devices = Self::of(vendor)?;
        let absent = || Error::unavailable(name, format!("the last card is {vendor}:{}", devices.len() - 1));
        devices.get(ordinal).copied().ok_or_else(absent)
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.0.map(ptr::from_ref) == other.0.map(ptr::from_ref)
    }
}

impl Eq for Device {}

impl fmt::Display for Device {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            None => out.pad("cpu"),
            Some(card) => out.pad(&format!("{}:{}", card.target.vendor, card.ordinal)),
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self} ({})", self.name())
    }
}
