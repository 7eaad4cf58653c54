//! Host slices on any device.

use bytemuck::Pod;

use crate::error::log_failure;
use crate::{Backend, Buffer, Handle, Result, Span, SpanMut};

/// A host slice that a handle can use: the slice itself on the CPU, and a copy of it on a GPU.
///
/// A copy made by [`Handle::stage_mut`] goes back to the slice in [`Staged::finish`], or when dropped.
#[derive(Debug)]
pub struct Staged<Borrow: Lent> {
    host: Borrow,
    copy: Option<Buffer<Borrow::Element>>,
}

/// A shared or exclusive slice.
pub trait Lent {
    type Element: Pod;

    fn slice(&self) -> &[Self::Element];
    fn restore(&mut self, copy: &Buffer<Self::Element>) -> Result<()>;
}

impl<T: Pod> Lent for &[T] {
    type Element = T;

    fn slice(&self) -> &[T] {
        self
    }

    fn restore(&mut self, _: &Buffer<T>) -> Result<()> {
        Ok(())
    }
}

impl<T: Pod> Lent for &mut [T] {
    type Element = T;

    fn slice(&self) -> &[T] {
        self
    }

    fn restore(&mut self, copy: &Buffer<T>) -> Result<()> {
        copy.download_into(self)
    }
}

impl Handle {
    /// Lets calls on this handle read `values`.
    pub fn stage<'a, T: Pod>(&self, values: &'a [T]) -> Result<Staged<&'a [T]>> {
        Staged::new(self, values)
    }

    /// Lets calls on this handle read and write `values`.
    pub fn stage_mut<'a, T: Pod>(&self, values: &'a mut [T]) -> Result<Staged<&'a mut [T]>> {
        Staged::new(self, values)
    }
}

impl<Borrow: Lent> Staged<Borrow> {
    fn new(handle: &Handle, host: Borrow) -> Result<Self> {
        let copy = match handle.backend() {
            Backend::Cpu => None,
            Backend::Gpu(_) => Some(handle.upload(host.slice())?),
        };
        Ok(Self { host, copy })
    }

    /// The elements on the handle's device.
    pub fn span(&self) -> Span<'_, Borrow::Element> {
        self.copy.as_ref().map_or_else(|| self.host.slice().into(), Buffer::span)
    }

    fn restore(&mut self) -> Result<()> {
        self.copy.take().map_or(Ok(()), |copy| self.host.restore(&copy))
    }
}

impl<T: Pod> Staged<&mut [T]> {
    /// The elements on the handle's device, to write.
    pub fn span_mut(&mut self) -> SpanMut<'_, T> {
        self.copy.as_mut().map_or_else(|| self.host.into(), Buffer::span_mut)
    }

    /// Waits for queued work, and leaves the results in the slice.
    pub fn finish(mut self) -> Result<()> {
        self.restore()
    }
}

impl<Borrow: Lent> Drop for Staged<Borrow> {
    fn drop(&mut self) {
        log_failure("copy staged results back", self.restore());
    }
}
