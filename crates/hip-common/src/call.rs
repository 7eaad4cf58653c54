//! The one path that every routine takes, whether it was called from Rust or from C.

pub use crate::memory::{Scratch, Workspace, WorkspacePolicy, scratch_bytes};
use crate::{Handle, Result};

/// What is left to do once a call has passed its checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// A quick return.
    Nothing,
    /// The call is to be executed.
    Needed,
}

impl Work {
    /// [`Work::Nothing`] if `empty`.
    pub fn unless(empty: bool) -> Self {
        if empty { Self::Nothing } else { Self::Needed }
    }
}

/// A routine with its arguments, which nothing has checked yet.
pub trait Call {
    /// The workspace that [`Call::execute`] takes, from [`scratch_bytes`].
    ///
    /// A size query calls this alone, so it makes the checks that a query is to make, and looks at no pointer.
    fn workspace(&self, _handle: &Handle) -> Result<usize> {
        Ok(0)
    }

    /// Checks the arguments, in the order that decides which status C sees.
    ///
    /// # Safety
    /// As for [`Handle::run`]: a check may read a scalar in device memory.
    unsafe fn check(&self, handle: &Handle) -> Result<Work>;

    /// Does the work, or queues it on the handle's stream.
    ///
    /// # Safety
    /// As for [`Handle::run`], and the call must have passed its checks.
    unsafe fn execute(&self, handle: &Handle, scratch: Scratch<'_>) -> Result<()>;
}

impl Handle {
    /// Takes a call through the size query, its checks, its quick return and its work.
    ///
    /// # Safety
    /// If the call passes its checks, its operands must be memory of this handle's device, as large as its sizes say
    /// and valid until the work is done. Nothing else may write them, or read its outputs, in that time.
    pub unsafe fn run(&self, call: &impl Call) -> Result<()> {
        if self.workspace().is_querying() {
            self.workspace().note(call.workspace(self)?);
            return Ok(());
        }
        // SAFETY: the caller vouches for the operands.
        if unsafe { call.check(self) }? == Work::Nothing {
            return Ok(());
        }
        let reserved = self.workspace().reserve(self.backend(), call.workspace(self)?)?;
        // SAFETY: the caller vouches for the operands, and the checks have passed.
        unsafe { call.execute(self, reserved.scratch()) }
    }
}
