//! Turns a hardware fault in a kernel into a failed launch.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use crate::fiber::{self, Offer, Reason, Running};
use crate::memory;

const SIGNALS: [c_int; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP];

static EARLIER_ACTIONS: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

thread_local! {
    static RUNNING: Cell<*mut Running> = const { Cell::new(ptr::null_mut()) };
}

/// Runs fibers of the module that owns `running`. One that faults suspends itself with [`Reason::Trap`].
pub fn catching<R>(running: *mut Running, run_fibers: impl FnOnce() -> R) -> R {
    EARLIER_ACTIONS.get_or_init(|| SIGNALS.map(install));
    RUNNING.set(running);
    let result = run_fibers();
    RUNNING.set(ptr::null_mut());
    result
}

/// What happened to the thread that made this offer.
pub fn explain([signal, address]: Offer) -> String {
    match signal as c_int {
        libc::SIGFPE => "divided an integer by zero".into(),
        libc::SIGILL | libc::SIGTRAP => "used a misaligned pointer, or an index past the end of an array".into(),
        _ => format!("touched {}", memory::describe(address as usize)),
    }
}

fn install(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeros is a valid action, and `handle` has the signature that SA_SIGINFO asks for.
    unsafe {
        let (mut action, mut earlier): (libc::sigaction, libc::sigaction) = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        // The handler never returns to a kernel, so it must not leave the signal blocked.
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER;
        libc::sigaction(signal, &action, &mut earlier);
        earlier
    }
}

unsafe extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, _context: *mut c_void) {
    let running = RUNNING.get();
    if !running.is_null() {
        // SAFETY: the fault interrupted a fiber, which is abandoned as by `siglongjmp`.
        unsafe { fiber::suspend(running, Reason::Trap, 0, signal as u64, (*info).si_addr() as u64) };
    }
    // Not a kernel's fault: it recurs on return, and then goes where it used to.
    for (&signal, earlier) in SIGNALS.iter().zip(EARLIER_ACTIONS.get().into_iter().flatten()) {
        // SAFETY: this action was in place before.
        unsafe { libc::sigaction(signal, earlier, ptr::null_mut()) };
    }
}
