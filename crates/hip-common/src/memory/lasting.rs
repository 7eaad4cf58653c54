//! Memory that outlives calls and belongs to no stream.

use super::allocation::Allocation;
use crate::gpu::Release;
use crate::raw::Address;
use crate::{Backend, Result};

/// Device memory, with any contents, for a plan that any handle on the device may use.
///
/// Dropping it waits until the device is idle, so no queued call can outlive it.
#[derive(Debug)]
pub struct Lasting(Allocation);

impl Lasting {
    /// `bytes` on the device of `backend`.
    pub fn new(backend: &Backend, bytes: usize) -> Result<Self> {
        Allocation::new(backend, bytes, Release::WhenDeviceIsIdle).map(Self)
    }

    /// Where it starts.
    ///
    /// # Errors
    /// [`Error::OtherDevice`](crate::Error::OtherDevice), naming `argument`, if `backend` is on another device.
    pub fn address_on(&self, backend: &Backend, argument: &'static str) -> Result<Address> {
        self.0.backend.home().check_device(argument, backend)?;
        Ok(self.0.address)
    }
}
