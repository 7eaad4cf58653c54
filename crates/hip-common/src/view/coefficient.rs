//! Scalar arguments, on the host or the device.

use crate::raw::RawCoefficient;
use crate::{Buffer, Handle, Result, Scalar, Span};

/// A scalar such as `alpha`: a number, or the first element of some device memory, read when the call runs.
#[derive(Clone, Copy, Debug)]
pub enum Coefficient<'a, T> {
    /// Known now.
    Value(T),
    /// Perhaps the result of a call that is still queued.
    OnDevice(Span<'a, T>),
}

impl<T: Scalar> Coefficient<'_, T> {
    /// The argument for a raw call on `handle`.
    ///
    /// # Errors
    /// If the memory is empty, or is another device's or handle's.
    #[inline]
    #[doc(hidden)]
    pub fn raw_on(&self, handle: &Handle, argument: &'static str) -> Result<RawCoefficient> {
        match self {
            Self::Value(value) => Ok(RawCoefficient::Value(value.widen())),
            Self::OnDevice(span) => span.raw_on(handle, argument, 1).map(RawCoefficient::Device),
        }
    }
}

impl<T: Scalar> From<T> for Coefficient<'_, T> {
    fn from(value: T) -> Self {
        Self::Value(value)
    }
}

impl<'a, T> From<Span<'a, T>> for Coefficient<'a, T> {
    fn from(span: Span<'a, T>) -> Self {
        Self::OnDevice(span)
    }
}

impl<'a, T> From<&'a Buffer<T>> for Coefficient<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Self::OnDevice(buffer.into())
    }
}
