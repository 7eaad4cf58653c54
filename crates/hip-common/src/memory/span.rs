//! Borrowed runs of memory: the slices of any device.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

use crate::backend::Home;
use crate::raw::Address;
use crate::{Buffer, Error, Handle, Result};

/// Consecutive elements on some device, borrowed as `Borrow` is.
#[derive(Clone, Copy, Debug)]
pub struct Region<Borrow> {
    pub(crate) address: Address,
    pub(crate) length: usize,
    pub(crate) home: Home,
    borrow: PhantomData<Borrow>,
}

/// Part of a buffer or of a host slice, to read.
pub type Span<'a, T> = Region<&'a [T]>;
/// Part of a buffer or of a host slice, to write.
pub type SpanMut<'a, T> = Region<&'a mut [T]>;

impl<T, Borrow: std::ops::Deref<Target = [T]>> Region<Borrow> {
    fn new(address: Address, length: usize, home: Home) -> Self {
        Self { address, length, home, borrow: PhantomData }
    }

    /// Memory that another library owns.
    ///
    /// # Safety
    /// `first` must point to `length` elements on the handle's device. They must stay valid until the handle's work
    /// on them is done, and other use of them must be ordered with that work as the borrow's kind demands.
    pub unsafe fn from_raw(handle: &Handle, first: *const T, length: usize) -> Self {
        Self::new(Address::of(first), length, handle.backend().home())
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// The elements in `range`.
    pub fn part(self, range: Range<usize>) -> Result<Self> {
        let needed = range.start.max(range.end);
        if needed > self.length {
            return Err(Error::ShortBuffer { what: format!("the range {range:?}"), needed, length: self.length });
        }
        Ok(self.unchecked_part(range))
    }

    /// Consecutive parts of `length` elements (at least one); the last may be shorter.
    pub fn chunks(self, length: usize) -> impl Iterator<Item = Self> {
        let length = length.max(1);
        let starts = (0..self.length).step_by(length);
        starts.map(move |start| self.unchecked_part(start..self.length.min(start.saturating_add(length))))
    }

    fn unchecked_part(&self, range: Range<usize>) -> Self {
        Self::new(self.address.plus(range.start * size_of::<T>()), range.len(), self.home)
    }

    /// The first element, for a raw call on `handle`.
    ///
    /// # Errors
    /// If the memory is another device's or handle's, or has fewer than `needed` elements.
    #[doc(hidden)]
    pub fn raw_on(&self, handle: &Handle, argument: &'static str, needed: usize) -> Result<Address> {
        self.home.check(argument, handle.backend())?;
        if self.length < needed {
            return Err(Error::ShortBuffer { what: argument.into(), needed, length: self.length });
        }
        Ok(self.address)
    }
}

impl<T> SpanMut<'_, T> {
    /// The same elements, for a shorter time.
    pub fn reborrow(&mut self) -> SpanMut<'_, T> {
        Region::new(self.address, self.length, self.home)
    }
}

impl<T: Pod> Buffer<T> {
    /// The whole buffer, to read or divide.
    pub fn span(&self) -> Span<'_, T> {
        self.into()
    }

    /// The whole buffer, to write or divide.
    pub fn span_mut(&mut self) -> SpanMut<'_, T> {
        self.into()
    }
}

impl<'a, T> From<&'a Buffer<T>> for Span<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Self::new(buffer.address(), buffer.len(), buffer.home())
    }
}

impl<'a, T> From<&'a mut Buffer<T>> for SpanMut<'a, T> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        Self::new(buffer.address(), buffer.len(), buffer.home())
    }
}

impl<'a, T> From<&'a [T]> for Span<'a, T> {
    fn from(slice: &'a [T]) -> Self {
        Self::new(Address::of(slice.as_ptr()), slice.len(), Home::HOST)
    }
}

impl<'a, T> From<&'a mut [T]> for SpanMut<'a, T> {
    fn from(slice: &'a mut [T]) -> Self {
        Self::new(Address::of(slice.as_mut_ptr()), slice.len(), Home::HOST)
    }
}

impl<'a, T> From<&'a Vec<T>> for Span<'a, T> {
    fn from(vector: &'a Vec<T>) -> Self {
        vector.as_slice().into()
    }
}

impl<'a, T> From<&'a mut Vec<T>> for SpanMut<'a, T> {
    fn from(vector: &'a mut Vec<T>) -> Self {
        vector.as_mut_slice().into()
    }
}
