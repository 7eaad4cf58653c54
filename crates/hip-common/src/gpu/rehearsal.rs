//! Loading all the kernels of a call before its first launch, so that a failure to compile changes no operand.

use std::cell::{Cell, RefCell};

use super::{Stream, Variant};
use crate::Result;

thread_local! {
    static REHEARSING: Cell<bool> = const { Cell::new(false) };
    static MISSING: RefCell<Vec<Variant>> = const { RefCell::new(Vec::new()) };
}

/// Whether this thread's work is only to be noted, not queued or logged.
#[inline]
pub fn is_rehearsing() -> bool {
    REHEARSING.get()
}

impl Stream {
    /// Runs `work` twice: with nothing queued, to find and load its kernels, and then in earnest.
    ///
    /// So `work` must do nothing but queue launches, fills and unbroken copies within the device.
    pub fn rehearsed(&self, work: impl Fn() -> Result<()>) -> Result<()> {
        /// Ends the rehearsal even if `work` unwinds.
        struct Rehearsal;
        impl Drop for Rehearsal {
            fn drop(&mut self) {
                REHEARSING.set(false);
            }
        }

        if !REHEARSING.replace(true) {
            let rehearsal = Rehearsal;
            let outcome = work();
            drop(rehearsal);
            let missing = MISSING.take();
            outcome.and_then(|()| self.prepare_all(missing))?;
        }
        work()
    }

    /// Stands in for a launch during a rehearsal.
    pub(super) fn note(&self, variant: &Variant) {
        if self.context().loaded(variant).is_none() {
            MISSING.with_borrow_mut(|missing| missing.extend((!missing.contains(variant)).then(|| variant.clone())));
        }
    }
}
