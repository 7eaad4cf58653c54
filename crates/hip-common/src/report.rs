//! Numerical failures, which stay on the device until they are asked for.

use std::fmt;

use crate::memory::Lease;
use crate::raw::Address;
use crate::{Error, Handle, Result};

/// A member of a batch that could not be solved. The others are not affected by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The member's place in the batch, from 0.
    pub item: usize,
    /// The pivot at which it failed, from 1 as in LAPACK's `info`.
    pub pivot: usize,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "system {} breaks down at pivot {}", self.item, self.pivot)
    }
}

/// Which members of a call failed. Reading it waits for the call.
#[derive(Debug)]
#[must_use = "a member may have failed: call `check` or `wait`"]
pub struct Report<'handle> {
    handle: &'handle Handle,
    info: Lease<'handle>,
    count: usize,
}

impl<'handle> Report<'handle> {
    /// Runs a call that writes an `i32` for each of `count` members: 0, or the pivot that failed.
    ///
    /// The integers come from the handle's pool, so a warm call allocates nothing.
    ///
    /// # Safety
    /// Unless it fails or a size query is open, `call` must write every integer, since they start uninitialised.
    pub unsafe fn of(handle: &'handle Handle, count: usize, call: impl FnOnce(Address) -> Result<()>) -> Result<Self> {
        let count = if handle.workspace().is_querying() { 0 } else { count };
        let bytes =
            count.checked_mul(size_of::<i32>()).ok_or_else(|| Error::overflow(format!("a batch of {count}")))?;
        let info = handle.reports().lease(handle.backend(), bytes)?;
        call(info.address())?;
        Ok(Self { handle, info, count })
    }

    /// Waits for the call, and lists the members that failed, in order.
    pub fn wait(&self) -> Result<Vec<Failure>> {
        // SAFETY: the lease holds `count` integers.
        let info: Vec<i32> = unsafe { self.handle.backend().read_vec(self.info.address(), self.count) }?;
        let failed = info.into_iter().enumerate().filter(|&(_, pivot)| pivot != 0);
        Ok(failed.map(|(item, pivot)| Failure { item, pivot: pivot as usize }).collect())
    }

    /// Waits for the call.
    ///
    /// # Errors
    /// [`Error::Numerical`] if any member failed.
    pub fn check(&self) -> Result<()> {
        let failures = self.wait()?;
        match failures.first() {
            None => Ok(()),
            Some(&first) => Err(Error::Numerical { first, failures: failures.len(), count: self.count }),
        }
    }
}
