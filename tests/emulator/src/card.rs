//! The emulated cards, and which of them a thread is using.

use std::cell::Cell;
use std::ffi::CStr;

use crate::probe;
use crate::status::{Failure, Outcome};

/// Of each vendor: enough to use memory on the wrong one. The second has no memory pools.
const CARDS: i32 = 2;

/// Few, so that small problems fill the card.
pub const MULTIPROCESSORS: usize = 2;

/// What an NVIDIA block may use without asking.
pub const PLAIN_SHARED_BYTES: usize = 48 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vendor {
    Amd,
    Nvidia,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Card {
    pub vendor: Vendor,
    pub ordinal: i32,
}

thread_local! {
    pub static HIP_DEVICE: Cell<i32> = const { Cell::new(0) };
    /// The card whose primary context is current.
    pub static CUDA_CONTEXT: Cell<Option<i32>> = const { Cell::new(None) };
}

impl Vendor {
    pub fn wave(self) -> u32 {
        match self {
            Self::Amd => 64,
            Self::Nvidia => 32,
        }
    }

    pub fn shared_bytes(self) -> usize {
        match self {
            Self::Amd => 64 << 10,
            Self::Nvidia => 227 << 10,
        }
    }

    pub fn name(self) -> &'static CStr {
        match self {
            Self::Amd => c"Emulated gfx942",
            Self::Nvidia => c"Emulated sm_90",
        }
    }

    pub fn cards(self) -> Outcome<i32> {
        if probe::current().no_devices { Err(Failure::NO_DEVICE) } else { Ok(CARDS) }
    }

    pub fn card(self, ordinal: i32) -> Outcome<Card> {
        if (0..self.cards()?).contains(&ordinal) {
            Ok(Card { vendor: self, ordinal })
        } else {
            Err(Failure::INVALID_DEVICE)
        }
    }

    pub fn current(self) -> Outcome<Card> {
        let ordinal = match self {
            Self::Amd => HIP_DEVICE.get(),
            Self::Nvidia => CUDA_CONTEXT.get().ok_or(Failure::INVALID_CONTEXT)?,
        };
        Ok(Card { vendor: self, ordinal })
    }
}

impl Card {
    /// The numbers are those of `hipDeviceAttribute_t` and `CUdevice_attribute`, written apart from the driver table's.
    pub fn attribute(self, number: u32) -> Outcome<i32> {
        let value = match (self.vendor, number) {
            (Vendor::Amd, 87) | (Vendor::Nvidia, 10) => self.vendor.wave() as usize,
            (Vendor::Amd, 63) | (Vendor::Nvidia, 16) => MULTIPROCESSORS,
            (Vendor::Amd, 74) | (Vendor::Nvidia, 97) => self.vendor.shared_bytes(),
            // Whether there are memory pools.
            (Vendor::Nvidia, 115) => usize::from(self.ordinal == 0),
            // The major and minor compute capability.
            (Vendor::Nvidia, 75) if probe::current().unknown_architecture => 99,
            (Vendor::Nvidia, 75) => 9,
            (Vendor::Nvidia, 76) => 0,
            _ => return Err(Failure::INVALID_VALUE.because(format!("attribute {number} is not emulated"))),
        };
        Ok(value as i32)
    }
}
