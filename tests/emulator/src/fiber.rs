//! One GPU thread as a fiber, and what it shares with the compiled kernel (see `prelude.h`).

use std::ffi::c_void;

use corosensei::stack::{Stack, StackPointer};
use corosensei::{Coroutine, CoroutineResult, Yielder};

use crate::module::Call;

/// Why a thread hands control back.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "the kernel makes these values")]
pub enum Reason {
    Pause,
    Barrier,
    WaveSync,
    Shuffle,
    Vote,
    Matrix,
    /// The thread met a hardware fault, whose signal and address are its offer. It is never resumed.
    Trap,
}

/// A place in the kernel where threads wait for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    pub reason: Reason,
    pub line: u32,
}

/// What a thread brings to a meeting, or takes from it.
pub type Offer = [u64; 2];

/// The module's view of the thread that is running.
#[repr(C)]
pub struct Running {
    pub thread: u32,
    pub block: u32,
    pub block_size: u32,
    pub grid_size: u32,
    pub dynamic_bytes: *mut u8,
    pub suspend: unsafe extern "C" fn(*mut Running, Reason, u32, u64, u64) -> *const Offer,
    fiber: *const c_void,
}

type Suspender = Yielder<*const Offer, (Meeting, Offer)>;

/// Returns to the scheduler until the meeting has taken place.
///
/// # Safety
/// The caller is the fiber that `running` describes.
pub unsafe extern "C" fn suspend(
    running: *mut Running,
    reason: Reason,
    line: u32,
    first: u64,
    second: u64,
) -> *const Offer {
    // SAFETY: each fiber names itself in `running` whenever it gains control.
    unsafe {
        let fiber = (*running).fiber;
        let results = (*fiber.cast::<Suspender>()).suspend((Meeting { reason, line }, [first, second]));
        (*running).fiber = fiber;
        results
    }
}

/// The bytes of one stack. The odd part keeps the tops of the stacks from sharing a set of the cache.
pub const STACK_BYTES: usize = (128 << 10) + 320;

/// A stack, by its lowest address.
struct Borrowed(StackPointer);

// SAFETY: `Fiber::new` is given the memory. There is no guard page, which would cost a mapping for each thread: the
// stack is far larger than the private memory of any kernel worth running.
unsafe impl Stack for Borrowed {
    fn base(&self) -> StackPointer {
        self.0.saturating_add(STACK_BYTES)
    }

    fn limit(&self) -> StackPointer {
        self.0
    }
}

pub struct Fiber(Coroutine<*const Offer, (Meeting, Offer), (), Borrowed>);

impl Fiber {
    /// # Safety
    /// `stack` has `STACK_BYTES` for this fiber alone, and `call` stays valid while it runs.
    pub unsafe fn new(stack: *mut u8, call: Call) -> Self {
        let stack = Borrowed(StackPointer::new(stack as usize).expect("a mapped stack"));
        Self(Coroutine::with_stack(stack, move |suspender: &Suspender, _| {
            // SAFETY: as the caller promised.
            unsafe {
                (*call.running).fiber = std::ptr::from_ref(suspender).cast();
                call.run();
            }
        }))
    }

    /// Runs to the next meeting, or to the end.
    #[inline(always)]
    pub fn resume(&mut self, results: *const Offer) -> Option<(Meeting, Offer)> {
        match self.0.resume(results) {
            CoroutineResult::Yield(request) => Some(request),
            CoroutineResult::Return(()) => None,
        }
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        // SAFETY: nothing on a kernel's stack needs dropping.
        unsafe { self.0.force_reset() }
    }
}
