//! A device, a stream on it, and what calls on that stream share.

use std::ffi::c_void;

use crate::gpu::Stream;
use crate::logging::Logger;
use crate::memory::{Pool, Workspace};
use crate::{Backend, Buffer, CheckNumerics, Device, Error, Result};

/// What every routine is called with.
///
/// On a GPU a call returns once its work is queued, and calls on one handle run in order. A handle can move between
/// threads but serves one at a time: give each thread its own.
#[derive(Debug)]
pub struct Handle {
    workspace: Workspace,
    reports: Pool,
    backend: Backend,
    /// Keeps the first stream alive while another is set, so that it can be set again.
    first: Backend,
    pub(crate) logger: Logger,
    check_numerics: CheckNumerics,
}

impl Handle {
    /// A handle on [`Device::best`].
    pub fn new() -> Result<Self> {
        Self::on(Device::best()?)
    }

    /// A handle with a stream of its own on `device`.
    pub fn on(device: Device) -> Result<Self> {
        Ok(Self::with(match device.0 {
            None => Backend::Cpu,
            Some(card) => Backend::Gpu(Stream::create(card.primary_context()?)?),
        }))
    }

    /// A handle as AMD's libraries make one: on the default stream of this thread's current device and context.
    ///
    /// `ROC_RS_DEVICE` can name the CPU or a vendor, and the card to use if the thread has no context yet.
    ///
    /// # Errors
    /// [`Error::Unavailable`] if there is a GPU that cannot be used: its pointers would mean nothing to the CPU.
    ///
    /// # Safety
    /// The current context must outlive the handle and its buffers.
    pub unsafe fn on_current_device() -> Result<Self> {
        // SAFETY: the caller's promise is the same.
        unsafe { Backend::current(std::ptr::null_mut()) }.map(Self::with)
    }

    fn with(backend: Backend) -> Self {
        Self {
            workspace: Workspace::default(),
            reports: Pool::default(),
            first: backend.clone(),
            backend,
            logger: Logger::from_environment(),
            check_numerics: CheckNumerics::from_environment(),
        }
    }

    /// Queues later calls on a `hipStream_t` or `CUstream` of the caller's. The CPU ignores it.
    ///
    /// Buffers made before keep their stream, and must be [adopted](Self::adopt).
    ///
    /// # Safety
    /// The stream must belong to this handle's device and context, and outlive its use by the handle and its
    /// buffers. Work queued so far must end before the new stream's begins, since they share a workspace.
    pub unsafe fn set_stream(&mut self, stream: *mut c_void) {
        if let (Backend::Gpu(current), Backend::Gpu(first)) = (&mut self.backend, &self.first)
            && current.raw() != stream
        {
            *current = if first.raw() == stream { first.clone() } else { Stream::borrow(first.context(), stream) };
        }
    }

    /// The `hipStream_t` or `CUstream` on which calls are queued; null on the CPU.
    pub fn stream(&self) -> *mut c_void {
        match &self.backend {
            Backend::Cpu => std::ptr::null_mut(),
            Backend::Gpu(stream) => stream.raw(),
        }
    }

    /// The device that does the work.
    pub fn device(&self) -> Device {
        self.backend.device()
    }

    /// Waits for every call made so far.
    pub fn synchronize(&self) -> Result<()> {
        self.backend.synchronize()
    }

    /// Replaces the mode that `ROCBLAS_CHECK_NUMERICS` gave the handle.
    pub fn set_check_numerics(&mut self, mode: CheckNumerics) {
        self.check_numerics = mode;
    }

    /// What BLAS routines do about NaN, infinite and subnormal values.
    #[inline]
    pub fn check_numerics(&self) -> CheckNumerics {
        self.check_numerics
    }

    /// The workspace that the calls in `calls` need. They do no work, and write nothing.
    pub fn workspace_for<R>(&self, calls: impl FnOnce() -> Result<R>) -> Result<usize> {
        /// Ends the query even if `calls` unwinds.
        struct Query<'a>(&'a Workspace);
        impl Drop for Query<'_> {
            fn drop(&mut self) {
                self.0.stop_query();
            }
        }

        if !self.workspace.start_query() {
            return Err(Error::Unsupported { what: "a size query within another".into() });
        }
        let query = Query(&self.workspace);
        calls()?;
        Ok(query.0.queried().unwrap_or(0))
    }

    /// Gives the handle exactly `bytes` of workspace. A call that needs more is refused.
    pub fn fix_workspace(&mut self, bytes: usize) -> Result<()> {
        self.workspace.fix(&self.backend, bytes)
    }

    /// Makes `buffer` the whole workspace. A call that needs more is refused.
    pub fn give_workspace(&mut self, buffer: Buffer<u8>) -> Result<()> {
        buffer.home().check("the workspace", &self.backend)?;
        self.workspace.keep(buffer.into_allocation());
        Ok(())
    }

    /// Frees the workspace and lets it grow as calls need, which is how a handle starts.
    ///
    /// Graphs captured from earlier calls must not be launched again.
    pub fn free_workspace(&mut self) {
        self.workspace.free();
    }

    /// The workspace, for the size query and borrowing that the C ABI needs.
    #[inline]
    #[doc(hidden)]
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// The code path that routines take.
    #[inline]
    #[doc(hidden)]
    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    pub(crate) fn reports(&self) -> &Pool {
        &self.reports
    }
}
