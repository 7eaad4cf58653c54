//! A queue of work on a GPU.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::context::{Context, within};
use super::{Grid, Instance, Target, Variant, is_rehearsing};
use crate::driver::hip::{hipErrorOutOfMemory, hipStream_t, hipStreamNonBlocking};
use crate::driver::runtime::{Cuda, Own, checked};
use crate::error::log_failure;
use crate::logging::around_launch;
use crate::raw::Address;
use crate::{Device, Direction, Error, Result};

/// A `hipStream_t` or `CUstream`. One of our own lasts until its last buffer is gone.
#[derive(Clone, Debug)]
pub struct Stream(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    context: &'static Context,
    raw: Address,
    /// Never 0 and, unlike `raw`, never used again.
    id: u64,
    owned: bool,
}

/// When memory goes back to the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Release {
    /// After the stream's queued work, which only a card without memory pools waits for.
    InStreamOrder,
    /// After waiting for every stream: for memory that graphs use, or that outlives a borrowed stream.
    WhenDeviceIsIdle,
}

impl Stream {
    pub(crate) fn create(context: &'static Context) -> Result<Self> {
        let mut raw = ptr::null_mut();
        // SAFETY: the output is a pointer. The flag has the same value in CUDA.
        unsafe { within!(context, stream_create(&mut raw, hipStreamNonBlocking)) }?;
        Ok(Self::new(context, Address::of(raw), true))
    }

    pub(crate) fn borrow(context: &'static Context, raw: *mut c_void) -> Self {
        Self::new(context, Address::of(raw), false)
    }

    fn new(context: &'static Context, raw: Address, owned: bool) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self(Arc::new(Inner { context, raw, id: NEXT_ID.fetch_add(1, Ordering::Relaxed), owned }))
    }

    /// The card's architecture and limits.
    #[inline]
    pub fn target(&self) -> &'static Target {
        &self.0.context.card.target
    }

    /// Compiles kernels side by side, and loads them. [`Self::rehearsed`] finds those of a call by itself.
    pub fn prepare_all(&self, variants: impl IntoIterator<Item = Variant>) -> Result<()> {
        let context = self.context();
        let missing: Vec<Variant> = variants.into_iter().filter(|variant| context.loaded(variant).is_none()).collect();
        missing.par_iter().try_for_each(|variant| context.function(variant).map(drop))
    }

    /// Queues a kernel, compiling it on first use.
    ///
    /// # Safety
    /// The kernel must be sound for this grid and these arguments, whose memory must be valid until it is done.
    #[inline]
    pub unsafe fn launch<Arguments>(
        &self,
        kernel: &Instance<Arguments>,
        grid: Grid,
        arguments: &Arguments,
    ) -> Result<()> {
        let (variant, arguments) = (kernel.as_ref(), ptr::from_ref(arguments).cast());
        if is_rehearsing() {
            self.note(variant);
            return Ok(());
        }
        // SAFETY: the instance's type ties the arguments to the kernel; the caller vouches for the rest.
        around_launch(self, variant, || unsafe { self.launch_untyped(variant, grid, arguments) })
    }

    unsafe fn launch_untyped(&self, variant: &Variant, grid: Grid, arguments: *const c_void) -> Result<()> {
        let function = self.context().function(variant)?;
        let Grid { blocks, threads, shared_bytes } = grid;
        let (most, mut first_block) = (self.target().most_blocks(threads), 0);
        while first_block < blocks {
            let now = most.min(blocks - first_block);
            let mut parameters: [*mut c_void; 2] = [arguments.cast_mut(), (&raw mut first_block).cast()];
            let (parameters, stream, extra) = (parameters.as_mut_ptr(), self.handle(), ptr::null_mut());
            // SAFETY: `ENTRY` declares these two parameters, which the driver copies before it returns.
            unsafe {
                within!(
                    self.context(),
                    launch(function, now as u32, 1, 1, threads, 1, 1, shared_bytes, stream, parameters, extra)
                )
            }?;
            first_block += now;
        }
        Ok(())
    }

    /// Asks the driver something that it answers for any live stream, even during a capture.
    ///
    /// # Safety
    /// The driver may follow `raw`, and not every driver notices that it is no stream.
    pub(crate) unsafe fn accepts(&self, raw: *mut c_void) -> bool {
        // SAFETY: the output is an integer, and the caller vouches for the rest.
        raw.is_null() || unsafe { within!(self.context(), stream_is_capturing(raw.cast(), &mut 0)) }.is_ok()
    }

    pub(crate) fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is alive.
        unsafe { within!(self.context(), stream_synchronize(self.handle())) }
    }

    pub(crate) fn allocate(&self, bytes: usize, release: Release) -> Result<Address> {
        let mut memory = ptr::null_mut();
        // SAFETY: the output is a pointer.
        let allocated = unsafe {
            match self.pools(release) {
                Some(cuda) => {
                    let current = self.context().enter()?;
                    checked!(current.runtime, cuda.allocate_in_order(&mut memory, bytes, self.handle()))
                }
                None => self.context().beside_capture(|| within!(self.context(), allocate(&mut memory, bytes))),
            }
        };
        match allocated {
            Err(Error::Driver { status, .. }) if status == hipErrorOutOfMemory => Err(self.device().no_room(bytes)),
            _ => allocated.map(|()| Address::of(memory)),
        }
    }

    /// # Safety
    /// The memory must come from `allocate` with this `release`, and no more work may be queued on it.
    pub(crate) unsafe fn free(&self, memory: Address, release: Release) -> Result<()> {
        // SAFETY: either way the memory goes after the work that was queued on it.
        unsafe {
            if let Some(cuda) = self.pools(release) {
                let current = self.context().enter()?;
                return checked!(current.runtime, cuda.free_in_order(memory.void(), self.handle()));
            }
            let idle = within!(self.context(), device_synchronize());
            within!(self.context(), free(memory.void())).and(idle)
        }
    }

    /// The functions of memory pools, if this memory is to come from one.
    fn pools(&self, release: Release) -> Option<&'static Cuda> {
        let card = self.context().card;
        match &card.tools.runtime.own {
            Own::Cuda(cuda) if card.has_pools && release == Release::InStreamOrder => Some(cuda),
            _ => None,
        }
    }

    /// # Safety
    /// As for [`Backend::copy`](crate::Backend::copy).
    pub(crate) unsafe fn copy(&self, direction: Direction, to: Address, from: Address, bytes: usize) -> Result<()> {
        let (context, to, from, stream) = (self.context(), to.void(), from.void(), self.handle());
        // SAFETY: the caller vouches for both ends.
        unsafe {
            match direction {
                Direction::ToDevice => within!(context, copy_to_device(to, from, bytes, stream)),
                Direction::ToHost => within!(context, copy_to_host(to, from, bytes, stream)),
                Direction::WithinDevice => within!(context, copy_within_device(to, from, bytes, stream)),
            }
        }
    }

    /// # Safety
    /// As for [`Backend::fill`](crate::Backend::fill).
    pub(crate) unsafe fn fill(&self, to: Address, value: u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for the memory.
        unsafe { within!(self.context(), fill(to.void(), value, bytes, self.handle())) }
    }

    #[inline]
    pub(crate) fn device(&self) -> Device {
        self.context().device()
    }

    #[inline]
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn context(&self) -> &'static Context {
        self.0.context
    }

    pub(crate) fn raw(&self) -> *mut c_void {
        self.0.raw.void()
    }

    pub(super) fn handle(&self) -> hipStream_t {
        self.0.raw.pointer()
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: the stream is ours, and the driver lets its queued work finish.
            log_failure("destroy a stream", unsafe { within!(self.context, stream_destroy(self.raw.pointer())) });
        }
    }
}
