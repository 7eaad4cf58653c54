//! Untyped memory that frees itself.

use std::alloc::{self, Layout};

use crate::error::log_failure;
use crate::gpu::Release;
use crate::raw::Address;
use crate::{Backend, Result};

/// A cache line, and the widest SIMD register. A GPU's driver aligns more.
pub const ALIGNMENT: usize = 64;

#[derive(Debug)]
pub struct Allocation {
    pub address: Address,
    pub bytes: usize,
    /// The queue that all use of this memory goes through.
    pub backend: Backend,
    release: Release,
}

impl Allocation {
    /// Memory with any contents.
    pub fn new(backend: &Backend, bytes: usize, release: Release) -> Result<Self> {
        let no_room = || backend.device().no_room(bytes);
        let layout = Layout::from_size_align(bytes, ALIGNMENT).map_err(|_| no_room())?;
        let address = match backend {
            // Aligned and not null, like an empty slice.
            _ if bytes == 0 => Address(ALIGNMENT),
            // SAFETY: the size is not zero.
            Backend::Cpu => Address::of(unsafe { alloc::alloc(layout) }),
            Backend::Gpu(stream) => stream.allocate(bytes, release)?,
        };
        if address.is_null() {
            return Err(no_room());
        }
        Ok(Self { address, bytes, backend: backend.clone(), release })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        match &self.backend {
            _ if self.bytes == 0 => {}
            // SAFETY: `new` allocated with this layout, and work on the CPU never outlives its call.
            Backend::Cpu => unsafe {
                alloc::dealloc(self.address.pointer(), Layout::from_size_align_unchecked(self.bytes, ALIGNMENT));
            },
            // SAFETY: `new` allocated it with this `release`, and no more work can be queued on it.
            Backend::Gpu(stream) => log_failure("free memory", unsafe { stream.free(self.address, self.release) }),
        }
    }
}
