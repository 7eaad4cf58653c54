//! Where a routine that gives a number for each member leaves them.

use hip_common::prelude::*;
use hip_common::raw::Address;

/// The place for one number a member. Any beyond the batch are left alone.
#[derive(Debug)]
pub enum Results<'a, T> {
    /// The call waits for the device, and fills these before it returns.
    OnHost(&'a mut [T]),
    /// The call does not wait, and a later one can take a result as its [`Coefficient`].
    OnDevice(SpanMut<'a, T>),
}

/// [`Results`] in a raw call.
#[derive(Clone, Copy, Debug)]
pub struct RawResults {
    /// The first result.
    pub address: Address,
    /// Whether that is in the host's memory.
    pub on_host: bool,
}

impl<T> Results<'_, T> {
    #[inline]
    pub(crate) fn raw_on(&mut self, handle: &Handle, needed: usize) -> Result<RawResults> {
        match self {
            Self::OnHost(results) if results.len() < needed => {
                Err(Error::ShortBuffer { what: "results".into(), needed, length: results.len() })
            }
            Self::OnHost(results) => Ok(RawResults { address: Address::of(results.as_mut_ptr()), on_host: true }),
            Self::OnDevice(span) => Ok(RawResults { address: span.raw_on(handle, "results", needed)?, on_host: false }),
        }
    }
}

impl<'a, T: Scalar> From<&'a mut T> for Results<'a, T> {
    fn from(result: &'a mut T) -> Self {
        Self::OnHost(std::slice::from_mut(result))
    }
}

impl<'a, T> From<&'a mut [T]> for Results<'a, T> {
    fn from(results: &'a mut [T]) -> Self {
        Self::OnHost(results)
    }
}

impl<'a, T> From<&'a mut Vec<T>> for Results<'a, T> {
    fn from(results: &'a mut Vec<T>) -> Self {
        Self::OnHost(results)
    }
}

impl<'a, T> From<SpanMut<'a, T>> for Results<'a, T> {
    fn from(span: SpanMut<'a, T>) -> Self {
        Self::OnDevice(span)
    }
}

impl<'a, T> From<&'a mut Buffer<T>> for Results<'a, T> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        Self::OnDevice(buffer.into())
    }
}
