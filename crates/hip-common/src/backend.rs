//! The two code paths, and the copies and fills that both offer.

use std::ffi::c_void;

use bytemuck::Pod;

use crate::gpu::{Installation, Stream, is_rehearsing};
use crate::raw::Address;
use crate::{Device, Error, Result, Vendor};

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
    /// A stream of the caller's, on the device that [`Handle::on_current_device`](crate::Handle::on_current_device)
    /// takes.
    ///
    /// # Safety
    /// The stream must be null or belong to the current context, and both must outlive what is returned.
    pub unsafe fn current(stream: *mut c_void) -> Result<Self> {
        let device = match Device::requested()? {
            Some(device) => device,
            None => match Vendor::ALL.into_iter().map(Installation::system).find(|found| found.has_cards()) {
                Some(installation) => installation.first_usable()?,
                None => Device::CPU,
            },
        };
        Ok(match device.0 {
            None => Self::Cpu,
            Some(card) => Self::Gpu(Stream::borrow(card.current_context()?, stream)),
        })
    }

    /// # Errors
    /// [`Error::InvalidValue`] if the driver rejects a caller's stream. The CPU takes any.
    ///
    /// # Safety
    /// The driver may follow the pointer.
    pub unsafe fn check_stream(&self, stream: *mut c_void) -> Result<()> {
        match self {
            // SAFETY: the caller's promise is the same.
            Self::Gpu(own) if !unsafe { own.accepts(stream) } => {
                Err(Error::InvalidValue { argument: "stream", value: stream.addr() as i64 })
            }
            _ => Ok(()),
        }
    }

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
            Self::Gpu(_) if is_rehearsing() => {}
            // SAFETY: on the CPU all memory is the host's.
            Self::Cpu => unsafe { to.pointer::<u8>().copy_from_nonoverlapping(from.pointer(), bytes) },
            // SAFETY: the caller's promise is the same.
            Self::Gpu(stream) => unsafe { stream.copy(direction, to, from, bytes) }?,
        }
        Ok(())
    }

    /// Queues a copy of `runs` runs of `bytes` each, which leaves the gaps between them alone.
    ///
    /// # Safety
    /// As for [`Self::copy`], for each run. No pitch may be under `bytes`.
    pub unsafe fn copy_runs(
        &self,
        direction: Direction,
        to: Pitched,
        from: Pitched,
        bytes: usize,
        runs: usize,
    ) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe {
            match self {
                _ if runs <= 1 || [to.pitch, from.pitch] == [bytes; 2] => {
                    self.copy(direction, to.start, from.start, bytes * runs)
                }
                Self::Gpu(stream) if to.pitch.max(from.pitch) <= Stream::LONGEST_PITCH => {
                    stream.copy_runs(direction, to, from, bytes, runs)
                }
                _ => (0..runs).try_for_each(|run| self.copy(direction, to.run(run), from.run(run), bytes)),
            }
        }
    }

    /// Queues the setting of `bytes` bytes to `value`.
    ///
    /// # Safety
    /// `to` must be that much writable memory of this device, valid until the fill is done.
    pub unsafe fn fill(&self, to: Address, value: u8, bytes: usize) -> Result<()> {
        match self {
            _ if bytes == 0 => {}
            Self::Gpu(_) if is_rehearsing() => {}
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

/// Evenly spaced runs of bytes, such as the columns of a matrix.
#[derive(Clone, Copy, Debug)]
pub struct Pitched {
    /// The first run.
    pub start: Address,
    /// The bytes from the start of one run to that of the next.
    pub pitch: usize,
}

impl Pitched {
    fn run(self, index: usize) -> Address {
        self.start.plus(index * self.pitch)
    }
}
