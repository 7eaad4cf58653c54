//! Views of host memory on any device.

use std::ops::Deref;

use super::shape::Axis;
use super::{Batch, Shape};
use crate::error::log_failure;
use crate::raw::{Form, Origin};
use crate::{Backend, Buffer, Device, Error, Handle, Result, Scalar};

/// A batch in host memory that a handle can use: the batch itself on the CPU, and a packed copy of it on a GPU.
///
/// Only its own elements are read or written, never the gaps between them. The copy of a batch that can be written
/// goes back in [`StagedBatch::finish`], or when dropped.
#[derive(Debug)]
pub struct StagedBatch<'a, T: Scalar, S: Shape, const WRITTEN: bool> {
    host: Batch<&'a [T], S>,
    copy: Option<Buffer<T>>,
}

impl Handle {
    /// Lets calls on this handle read a view of host memory, such as part of a split batch or an `ndarray` array.
    ///
    /// # Errors
    /// [`Error::OtherDevice`] if the memory is not the host's.
    pub fn stage_batch<'a, T: Scalar, S: Shape>(
        &self,
        batch: Batch<&'a [T], S>,
    ) -> Result<StagedBatch<'a, T, S, false>> {
        StagedBatch::new(self, batch)
    }

    /// [`Self::stage_batch`], to read and write.
    pub fn stage_batch_mut<'a, T: Scalar, S: Shape>(
        &self,
        batch: Batch<&'a mut [T], S>,
    ) -> Result<StagedBatch<'a, T, S, true>> {
        StagedBatch::new(self, batch.borrowed_as())
    }
}

impl<'a, T: Scalar, S: Shape, const WRITTEN: bool> StagedBatch<'a, T, S, WRITTEN> {
    fn new(handle: &Handle, host: Batch<&'a [T], S>) -> Result<Self> {
        host.home.check_device("the batch to stage", &Backend::Cpu)?;
        let mut staged = Self { host, copy: None };
        if handle.device().is_gpu() {
            let length =
                staged.members().checked_mul(staged.member_length()?).ok_or_else(|| Error::overflow(host.shape))?;
            let mut packed = Vec::new();
            packed.try_reserve_exact(length).map_err(|_| Device::CPU.no_room(length.saturating_mul(size_of::<T>())))?;
            // SAFETY: the batch borrows each of these elements.
            staged.elements().for_each(|element| packed.push(unsafe { element.read() }));
            staged.copy = Some(handle.upload(&packed)?);
        }
        Ok(staged)
    }

    /// The batch on the handle's device.
    pub fn view(&self) -> Batch<&[T], S> {
        self.on_device()
    }

    fn on_device<Borrow: Deref<Target = [T]>>(&self) -> Batch<Borrow, S> {
        let mut batch = self.host.borrowed_as();
        if let Some(copy) = &self.copy {
            let stride = if self.is_shared() { 0 } else { copy.len() / self.members().max(1) };
            let form = self.host.origin.form.min(Form::Strided);
            batch.origin = Origin { form, ..Origin::strided(copy.address(), stride as i64) };
            (batch.shape, batch.home) = (self.host.shape.packed(), copy.home());
        }
        batch
    }

    fn is_shared(&self) -> bool {
        self.host.origin.form == Form::Strided && self.host.origin.stride == 0
    }

    /// The members that differ.
    fn members(&self) -> usize {
        if self.is_shared() { self.host.count().min(1) } else { self.host.count() }
    }

    fn member_length(&self) -> Result<usize> {
        let [along, across] = self.host.shape.axes();
        along.length.checked_mul(across.length).ok_or_else(|| Error::overflow(self.host.shape))
    }

    /// Where the host's elements are, in the order of the copy.
    fn elements(&self) -> impl Iterator<Item = *mut T> {
        let ([along, across], origin) = (self.host.shape.axes(), self.host.origin);
        let steps =
            |first: *mut T, axis: Axis| (0..axis.length).map(move |index| first.wrapping_add(index * axis.step));
        let members = if along.length == 0 || across.length == 0 { 0 } else { self.members() };
        // SAFETY: a table of the host's has an entry for each member.
        let members = (0..members).map(move |member| unsafe { origin.member::<T>(member) });
        members.flat_map(move |member| steps(member, across)).flat_map(move |line| steps(line, along))
    }

    fn restore(&mut self) -> Result<()> {
        if let Some(copy) = self.copy.take().filter(|_| WRITTEN) {
            // SAFETY: the batch was an exclusive borrow of each of these elements.
            self.elements().zip(copy.download()?).for_each(|(element, value)| unsafe { element.write(value) });
        }
        Ok(())
    }
}

impl<T: Scalar, S: Shape> StagedBatch<'_, T, S, true> {
    /// The batch on the handle's device, to write.
    pub fn view_mut(&mut self) -> Batch<&mut [T], S> {
        self.on_device()
    }

    /// Waits for queued work, and leaves the results in host memory.
    pub fn finish(mut self) -> Result<()> {
        self.restore()
    }
}

impl<T: Scalar, S: Shape, const WRITTEN: bool> Drop for StagedBatch<'_, T, S, WRITTEN> {
    fn drop(&mut self) {
        log_failure("copy staged results back", self.restore());
    }
}
