//! The one path that every routine takes, whether it was called from Rust or from C.

use crate::logging::{Description, Width};
pub use crate::memory::{Lasting, Scratch, Workspace, WorkspacePolicy, scratch_bytes};
use crate::raw::Address;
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
    /// What logs say of the call, whose arguments may be wrong. Without a description it is not logged.
    fn describe(&self) -> Option<Description> {
        None
    }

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

    /// Does the inspection's work between scans of the operands. Only BLAS routines scan, if their handle says to.
    ///
    /// # Safety
    /// As for [`Call::execute`].
    unsafe fn check_numerics(&self, inspection: &Inspection) -> Result<()> {
        (inspection.work)()
    }
}

/// What [`Call::check_numerics`] is given.
pub struct Inspection<'a> {
    /// The handle, whose [mode](Handle::check_numerics) asks for scans.
    pub handle: &'a Handle,
    /// The name of the C function, for messages.
    pub function: String,
    /// [`Self::FINDINGS_BYTES`] of device memory that is no part of the workspace.
    pub findings: Address,
    /// Executes the call.
    pub work: &'a dyn Fn() -> Result<()>,
}

impl Inspection<'_> {
    /// The size of [`Self::findings`].
    pub const FINDINGS_BYTES: usize = 256;
}

impl Handle {
    /// Takes a call through the size query, logging, its checks, its quick return, check_numerics and its work.
    ///
    /// # Safety
    /// If the call passes its checks, its operands must be memory of this handle's device, as large as its sizes say
    /// and valid until the work is done. Nothing else may write them, or read its outputs, in that time. Its scalars
    /// in device memory must be valid even if it does not pass, since logs show them.
    #[inline]
    pub unsafe fn run(&self, call: &impl Call) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.run_as(call, Width::Narrow) }
    }

    /// [`Self::run`] for a C function that may be a `_64` twin, which only messages and logs can tell.
    ///
    /// # Safety
    /// As for [`Self::run`].
    #[inline]
    pub unsafe fn run_as(&self, call: &impl Call, width: Width) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { if self.logger.is_on() { self.run_logged(call, width) } else { self.carry_out(call, width) } }
    }

    /// Everything but the logging.
    ///
    /// # Safety
    /// As for [`Self::run`].
    #[inline]
    pub(crate) unsafe fn carry_out(&self, call: &(impl Call + ?Sized), width: Width) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.admit(call, width, |work| work()) }
    }

    /// Hands the work of a call that is neither refused nor only sized to `around`, which must do it.
    ///
    /// # Safety
    /// As for [`Self::run`].
    #[inline]
    pub(crate) unsafe fn admit(
        &self,
        call: &(impl Call + ?Sized),
        width: Width,
        around: impl FnOnce(&dyn Fn() -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        if self.workspace().is_querying() {
            self.workspace().note(call.workspace(self)?);
            return Ok(());
        }
        // SAFETY: the caller vouches for the operands.
        if unsafe { call.check(self) }? == Work::Nothing {
            return around(&|| Ok(()));
        }
        let reserved = self.workspace().reserve(self.backend(), call.workspace(self)?)?;
        // SAFETY: the caller vouches for the operands, and the checks have passed.
        around(&|| unsafe {
            let work = || call.execute(self, reserved.scratch());
            if self.check_numerics().scans() { self.inspect(call, width, &work) } else { work() }
        })
    }

    /// # Safety
    /// As for [`Call::execute`].
    #[cold]
    unsafe fn inspect(&self, call: &(impl Call + ?Sized), width: Width, work: &dyn Fn() -> Result<()>) -> Result<()> {
        let Some(description) = call.describe().filter(Description::is_of_blas) else { return work() };
        let findings = self.reports().lease(self.backend(), Inspection::FINDINGS_BYTES)?;
        let function = description.through(width).function();
        // SAFETY: the caller's promise is the same.
        unsafe { call.check_numerics(&Inspection { handle: self, function, findings: findings.address(), work }) }
    }
}
