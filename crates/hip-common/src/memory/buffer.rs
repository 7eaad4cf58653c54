//! Typed memory owned by the program.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::allocation::{ALIGNMENT, Allocation};
use crate::backend::Home;
use crate::gpu::Release;
use crate::raw::{Address, same};
use crate::{Device, Error, Handle, Result};

/// An array in a device's memory, used through the handle that made it.
///
/// It can be dropped while calls on it are still queued: the memory is freed after them.
#[derive(Debug)]
pub struct Buffer<T> {
    allocation: Allocation,
    length: usize,
    element: PhantomData<T>,
}

impl Handle {
    /// A buffer with a copy of `values`.
    pub fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer<T>> {
        let mut buffer = Buffer::unwritten(self, values.len())?;
        buffer.upload(values)?;
        Ok(buffer)
    }

    /// A buffer of `length` zeros.
    pub fn zeros<T: Pod>(&self, length: usize) -> Result<Buffer<T>> {
        let buffer = Buffer::unwritten(self, length)?;
        // SAFETY: the buffer is that large, and is freed after the fill.
        unsafe { self.backend().fill(buffer.address(), 0, buffer.allocation.bytes) }?;
        Ok(buffer)
    }

    /// Takes over a buffer from another handle on this device. Later calls start after that handle's work so far.
    pub fn adopt<T>(&self, buffer: &mut Buffer<T>) -> Result<()> {
        buffer.home().check_device("the buffer", self.backend())?;
        self.follow(&buffer.allocation.backend.record()?)?;
        buffer.allocation.backend = self.backend().clone();
        Ok(())
    }
}

impl<T: Pod> Buffer<T> {
    /// The caller fills it before anything else sees it.
    fn unwritten(handle: &Handle, length: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let bytes = length.checked_mul(size_of::<T>());
        let bytes = bytes.ok_or_else(|| Error::overflow(format!("a buffer of {length} elements")))?;
        let allocation = Allocation::new(handle.backend(), bytes, Release::InStreamOrder)?;
        Ok(Self { allocation, length, element: PhantomData })
    }

    /// Replaces the contents with `values`, after all queued work, and waits.
    pub fn upload(&mut self, values: &[T]) -> Result<()> {
        same("elements", ("the buffer", self.length), ("the slice", values.len()))?;
        // SAFETY: the lengths agree.
        unsafe { self.allocation.backend.write(self.address(), values) }
    }

    /// Waits for all queued work, and returns the contents.
    pub fn download(&self) -> Result<Vec<T>> {
        // SAFETY: the buffer is that long.
        unsafe { self.allocation.backend.read_vec(self.address(), self.length) }
    }

    /// [`Self::download`] into a slice of the same length.
    pub fn download_into(&self, values: &mut [T]) -> Result<()> {
        same("elements", ("the buffer", self.length), ("the slice", values.len()))?;
        // SAFETY: the lengths agree.
        unsafe { self.allocation.backend.read(values, self.address()) }
    }

    /// Queues a copy from a buffer of the same length and handle.
    pub fn copy_from(&mut self, source: &Self) -> Result<()> {
        same("elements", ("the buffer", self.length), ("the source", source.length))?;
        source.home().check("the source", &self.allocation.backend)?;
        // SAFETY: the buffers are distinct and equally long, and are freed after the copy.
        unsafe { self.allocation.backend.copy_within(self.address(), source.address(), self.allocation.bytes) }
    }
}

impl<T> Buffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// The device that holds the memory.
    pub fn device(&self) -> Device {
        self.allocation.backend.device()
    }

    /// Where the first element is, for other libraries.
    pub fn address(&self) -> Address {
        self.allocation.address
    }

    pub(crate) fn home(&self) -> Home {
        self.allocation.backend.home()
    }

    pub(crate) fn into_allocation(self) -> Allocation {
        self.allocation
    }
}
