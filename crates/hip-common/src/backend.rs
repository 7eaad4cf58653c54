//! The two code paths, and the copies and fills that both offer.

use bytemuck::Pod;

use crate::gpu::Stream;
use crate::raw::Address;
use crate::{Device, Error, Result};

/// Where a handle's work runs.
#[derive(Clone, Debug)]
pub enum Backend {
    /// On the host, finishing before the call returns.
    Cpu,
    /// On a GPU, in this stream's order.
    Gpu(Stream),
}

/// The queue whose order protects a piece of memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    device: Device,
    stream: u64,
}

impl Home {
    pub const HOST: Self = Self { device: Device::CPU, stream: 0 };

    /// Refuses memory that `backend` cannot use in order.
    #[inline]
    pub fn check(self, argument: &'static str, backend: &Backend) -> Result<()> {
        if self.stream == backend.home().stream {
            return Ok(());
        }
        self.check_device(argument, backend)?;
        Err(Error::OtherHandle { argument })
    }

    pub fn check_device(self, argument: &'static str, backend: &Backend) -> Result<()> {
        if self.device == backend.device() {
            return Ok(());
        }
        Err(Error::OtherDevice { argument, home: self.device.to_string(), device: backend.device().to_string() })
    }
}

impl Backend {
    /// The device that does the work.
    #[inline]
    pub fn device(&self) -> Device {
        self.home().device
    }

    #[inline]
    pub(crate) fn home(&self) -> Home {
        match self {
            Self::Cpu => Home::HOST,
            Self::Gpu(stream) => Home { device: stream.device(), stream: stream.id() },
        }
    }

    /// Waits for all queued work.
    pub fn synchronize(&self) -> Result<()> {
        match self {
            Self::Cpu => Ok(()),
            Self::Gpu(stream) => stream.synchronize(),
        }
    }

    /// Copies `from` to the device, and waits.
    ///
    /// # Safety
    /// `to` must be that much writable memory of this device.
    pub unsafe fn write<T: Pod>(&self, to: Address, from: &[T]) -> Result<()> {
        // SAFETY: the caller vouches for `to`, and `from` outlives the wait.
        unsafe { self.copy(Direction::ToDevice, to, Address::of(from.as_ptr()), size_of_val(from)) }?;
        self.synchronize()
    }

    /// Copies from the device to `to`, after all queued work, and waits.
    ///
    /// # Safety
    /// `from` must be that much memory of this device.
    pub unsafe fn read<T: Pod>(&self, to: &mut [T], from: Address) -> Result<()> {
        // SAFETY: the caller vouches for `from`, `to` outlives the wait, and any bits are a `T`.
        unsafe { self.copy(Direction::ToHost, Address::of(to.as_mut_ptr()), from, size_of_val(to)) }?;
        self.synchronize()
    }

    /// [`Self::read`] into a new vector.
    ///
    /// # Safety
    /// `from` must be `length` elements of this device's memory.
    pub unsafe fn read_vec<T: Pod>(&self, from: Address, length: usize) -> Result<Vec<T>> {
        let mut values = Vec::new();
        values.try_reserve_exact(length).map_err(|_| Device::CPU.no_room(length.saturating_mul(size_of::<T>())))?;
        values.resize(length, T::zeroed());
        // SAFETY: the caller's promise is the same.
        unsafe { self.read(&mut values, from) }?;
        Ok(values)
    }

    /// Queues a copy within the device.
    ///
    /// # Safety
    /// Both must be `bytes` of this device's memory, apart from each other and valid until the copy is done.
    pub unsafe fn copy_within(&self, to: Address, from: Address, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.copy(Direction::WithinDevice, to, from, bytes) }
    }

    /// Queues a copy.
    ///
    /// # Safety
    /// Both must be `bytes` of the memory that `direction` says, apart and valid until the copy is done.
    pub unsafe fn copy(&self, direction: Direction, to: Address, from: Address, bytes: usize) -> Result<()> {
        match self {
            _ if bytes == 0 => {}
            // SAFETY: on the CPU all memory is the host's.
            Self::Cpu => unsafe { to.pointer::<u8>().copy_from_nonoverlapping(from.pointer(), bytes) },
            // SAFETY: the caller's promise is the same.
            Self::Gpu(stream) => unsafe { stream.copy(direction, to, from, bytes) }?,
        }
        Ok(())
    }

    /// Queues the setting of `bytes` bytes to `value`.
    ///
    /// # Safety
    /// `to` must be that much writable memory of this device, valid until the fill is done.
    pub unsafe fn fill(&self, to: Address, value: u8, bytes: usize) -> Result<()> {
        match self {
            _ if bytes == 0 => {}
            // SAFETY: on the CPU all memory is the host's.
            Self::Cpu => unsafe { to.pointer::<u8>().write_bytes(value, bytes) },
            // SAFETY: the caller's promise is the same.
            Self::Gpu(stream) => unsafe { stream.fill(to, value, bytes) }?,
        }
        Ok(())
    }
}

/// Which memories a copy is between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the host.
    ToDevice,
    /// From the device.
    ToHost,
    /// Both ends are the device's.
    WithinDevice,
}
